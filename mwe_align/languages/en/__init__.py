"""English, the one language whose lexicon and suffix rules need code beside its profile."""
