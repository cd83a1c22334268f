"""The fitted model: boosted trees that give the log odds of a candidate being in a dictionary."""

import functools
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from mwe_align.base.arrays import Floats, Ints
from mwe_align.extraction.candidates import Features
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.kernels.forest import sum_leaves
from mwe_align.languages.profile import Profile

PHRASES_MODEL = "phrases"  # it makes up for the formulas that the model "few-formulas" never saw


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
        """For each candidate, the log odds that a dictionary would list it."""
        columns = np.stack([features[name] for name in self.names])
        return sum_leaves(columns, self.feature, self.threshold, self.leaves) + self.bias


@functools.cache
def built_in_forest(name: str) -> Forest:
    """One of the models that ship."""
    path = Path(__file__).with_name("models") / f"{name}.json"
    return Forest.from_data(json.loads(path.read_bytes()))


def built_in_odds(features: Features, lemmas: Lemmas) -> Floats:
    """Each candidate's log odds, by the model that suits the corpus."""
    return built_in_forest(model_name(lemmas.tagged, lemmas.profile)).log_odds(features)


def model_name(tagged: bool, profile: Profile) -> str:
    """The model that ranks a corpus."""
    return "untagged" if not tagged else "few-formulas" if profile.few_formulas_listed else "general"
