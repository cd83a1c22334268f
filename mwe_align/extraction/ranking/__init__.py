"""From kept candidates to scores: association measures, features, the fitted model and the final order."""
