"""Precision, recall and F from three counts."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tally:
    """A zero denominator gives 0."""

    gold: int
    predicted: int
    correct: int

    @property
    def precision(self) -> float:
        return self.correct / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.correct / max(self.gold, 1)

    @property
    def f(self) -> float:
        return 2 * self.correct / max(self.gold + self.predicted, 1)
