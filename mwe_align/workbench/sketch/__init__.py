"""Word sketches: what goes with a word, by grammatical relation."""
