"""From patterns to the candidates that are kept: counts, kinds, soft filters and pruning."""
