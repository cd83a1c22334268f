"""Patterns: how they are typed, what may fill their slots, and the one matcher."""
