"""Readers of documents, each a few lines around a library of the extra `documents`. Start at `catalogue`."""
