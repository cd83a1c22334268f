"""From seeds to patterns: local alignment with repair, consistent sets and star alignment."""
