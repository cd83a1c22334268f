"""Finds a corpus's expressions as Duan et al. (2006) do: align sentences, count what they share, rank it."""
