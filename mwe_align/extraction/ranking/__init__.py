"""The default ranking: features, the fitted model, and the scores made from it."""
