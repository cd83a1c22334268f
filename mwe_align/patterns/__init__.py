"""Patterns: how they are typed, what may fill their slots, their one compiler and their one matcher."""
