"""Readers of lexicons: lists of expressions as users type them or `extract` writes them."""
