"""The stages of extraction, one to a file. `pool` and `table` hold the data that the others pass on."""
