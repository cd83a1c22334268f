"""Spells candidates as a dictionary cites them, and quotes their examples."""
