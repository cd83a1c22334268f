"""Finds a lexicon's expressions in any text."""
