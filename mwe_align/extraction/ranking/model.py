"""The fitted model: boosted trees that give the log odds of a candidate being an expression."""

import functools
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from mwe_align.base.arrays import Floats, Ints
from mwe_align.extraction.candidates import Features
from mwe_align.kernels.forest import sum_leaves


@dataclass(frozen=True)
class Forest:
    """Boosted trees, in the layout of `sum_leaves`. `feature` indexes `names`."""

    names: list[str]
    bias: float
    feature: Ints
    threshold: Floats
    leaves: Floats

    @staticmethod
    def from_data(data: dict[str, Any]) -> "Forest":
        """From a file that `bin/fit_ranking.py` writes."""
        feature, threshold, leaves = zip(*data["trees"], strict=True)
        arrays = np.array(feature, np.uint32), np.array(threshold, np.float32), np.array(leaves)
        return Forest(data["features"], data["bias"], *arrays)

    def log_odds(self, features: Features) -> Floats:
        """For each candidate, the log odds that it is an expression."""
        columns = np.stack([features[name] for name in self.names])
        return sum_leaves(columns, self.feature, self.threshold, self.leaves) + self.bias


@functools.cache
def built_in_forest(tagged: bool) -> Forest:
    """The model that ships for text with tags, or that for text without."""
    path = Path(__file__).with_name("models") / ("tagged.json" if tagged else "untagged.json")
    return Forest.from_data(json.loads(path.read_bytes()))
