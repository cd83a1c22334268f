"""A closer look at single expressions: where they occur, and how they vary."""
