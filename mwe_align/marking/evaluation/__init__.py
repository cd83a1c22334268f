"""Scores a ranked list, or marked text, against gold."""
