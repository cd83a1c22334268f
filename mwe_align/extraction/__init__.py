"""Finds a corpus's expressions as Duan et al. (2006) do: align sentences, count what they share, rank it.

The files here hold what all stages work on: lemmas, words, their inverted index and the table of candidates.
Each stage is a plain function in a subfolder, and `driver/` runs them in order.
"""
