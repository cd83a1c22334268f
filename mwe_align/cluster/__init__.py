"""Runs on a Dask cluster. Needs the extra `cluster`, which `connection.connect` asks for if it is missing."""
