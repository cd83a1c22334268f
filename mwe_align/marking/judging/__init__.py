"""Finds what may be an expression, and lets a fitted judge decide on each place."""
