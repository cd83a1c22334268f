"""Analysed text in memory: the corpus, its tags and its spelling."""
