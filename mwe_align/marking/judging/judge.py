"""The judge: how likely each candidate is an expression, by the weights that ship or by a user's own file."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints, blocks
from mwe_align.kernels.cues import cells_of, fit_weights, hash_cues, weigh_cues
from mwe_align.marking.judging.candidates import NO_KIND, Group
from mwe_align.marking.judging.cues import cue_list, evidence_of
from mwe_align.marking.judging.scene import Scene
from mwe_align.marking.judging.stock import weights_of

_SEEN_ODDS = 2.0  # in logarithms, what it adds that the user's file marks the words
_LEAST_EXAMPLES = 5  # of a kind, for the user's file to show that it marks that kind
_LEAST_BLOCK = 100_000  # candidates, of which a list of names has seven for each word
_COUNT_STEPS = (1, 2, 3, 5, 10)


class Examples(NamedTuple):
    """Labelled candidates, as `fit_weights` takes them."""

    cells: Ints
    labels: Flags
    offset: Floats
    importance: Floats

    @staticmethod
    def of(scene: Scene, labels: Flags, importance: float) -> "Examples":
        cells = cells_of(hash_cues(cue_list().cues, evidence_of(scene)))
        return Examples(cells, labels, np.zeros(len(cells)) + scene.offset, np.full(len(cells), importance))


def fit(prior: Floats, parts: Sequence[Examples]) -> Floats:
    """The weights to which these examples move the prior ones."""
    cells, labels, offset, importance = map(np.concatenate, zip(*parts, strict=True))
    return fit_weights(prior, cells, labels, offset, importance, cue_list().variance)


class Memory:
    """How often a .cupt file marks each of its entries, and how often it passes over their words."""

    def __init__(self, views: Sequence[tuple[Scene, Ints]], marked: Ints) -> None:
        """`views` are from `Lesson.scenes`, and `marked` has the number of each entry's examples."""
        self._marked, self._passed = np.append(marked, 0), np.zeros(len(marked) + 1)
        for scene, entry in views:
            seen = scene.candidates.seen
            np.add.at(self._passed, seen[(seen >= 0) & (entry < 0)], 1 / len(views))

    def recalled(self, scene: Scene, is_marked: Flags | None = None) -> Scene:
        """The scene with these counts. `is_marked` has the labels of a scene from the file itself.

        There, each place is described as if the file lacked it, or every marked one would look familiar.
        """
        found = scene.candidates
        marked, passed = self._marked[found.seen], self._passed[found.seen]
        if is_marked is not None:
            marked, passed = np.maximum(marked - is_marked, 0), np.maximum(passed - ~is_marked, 0)
        groups = np.where(marked > 0, found.groups, found.groups & ~Group.SEEN.value)
        counts = {"marked": np.digitize(marked, _COUNT_STEPS), "passed": np.digitize(passed, _COUNT_STEPS)}
        offset = (marked > 0) * (_SEEN_ODDS + np.log((marked + 1) / (passed + 1)))
        return scene._replace(candidates=found.adding(groups=groups), own=scene.own | counts, offset=offset)


class Judge:
    """Weighs the cues of `cues.txt`."""

    def __init__(self, lang: str) -> None:
        self._weights = weights_of(lang)

    def log_odds(self, scene: Scene) -> Floats:
        """For each candidate, the log odds that it is an expression."""
        parts = map(scene.only, blocks(len(scene.candidates), max(len(scene.words) // 2, _LEAST_BLOCK)))
        odds = [weigh_cues(cue_list().cues, evidence_of(part), self._weights) + part.offset for part in parts]
        return np.concatenate(odds)


class TaughtJudge(Judge):
    """A Judge whose weights a .cupt file has moved. It accepts only the kinds that the file marks.

    `categories` has the file's usual name for each of those kinds, such as `LVC.full`.
    """

    def __init__(
        self, lang: str, views: Sequence[tuple[Scene, Ints]], marked: Ints, names: Sequence[str]
    ) -> None:
        """As for Memory. `names` has each entry's category."""
        super().__init__(lang)
        self._memory, by_kind = Memory(views, marked), defaultdict[int, Counter[str]](Counter)
        for scene, entry in views:
            for row in np.flatnonzero(entry >= 0).tolist():
                by_kind[int(scene.candidates.kind[row])][names[entry[row]]] += 1
        self.categories = {
            kind: min(each, key=lambda name: (-each[name], name))
            for kind, each in by_kind.items()
            if each.total() >= _LEAST_EXAMPLES * len(views) and kind != NO_KIND
        }
        parts = []
        for scene, entry in views:
            rows = self._is_eligible(scene := self._memory.recalled(scene, entry >= 0))
            parts.append(Examples.of(scene.only(rows), entry[rows] >= 0, 1 / len(views)))
        self._weights = fit(self._weights, parts)

    def log_odds(self, scene: Scene) -> Floats:
        scene = self._memory.recalled(scene)
        return np.where(self._is_eligible(scene), super().log_odds(scene), -np.inf)

    def _is_eligible(self, scene: Scene) -> Flags:
        found = scene.candidates
        is_eligible: Flags = (found.groups & Group.SEEN > 0) | np.isin(found.kind, list(self.categories))
        return is_eligible
