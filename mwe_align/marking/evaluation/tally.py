"""Precision, recall and F from three counts."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tally:
    """How many items are gold, predicted and both. A score whose denominator is zero is 0."""

    gold: int
    predicted: int
    correct: int

    def figures(self) -> dict[str, float]:
        """The counts and the three scores, by the names of their columns."""
        return {
            name: getattr(self, name) for name in ("gold", "predicted", "correct", "precision", "recall", "f")
        }

    @property
    def precision(self) -> float:
        return self.correct / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.correct / max(self.gold, 1)

    @property
    def f(self) -> float:
        return 2 * self.correct / max(self.gold + self.predicted, 1)
