"""Traces whole words and sentences of a target to its sources, for `copy_spans`, JSONL rows and the page."""
