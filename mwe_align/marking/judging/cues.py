"""Reads the cues in `cues.txt`, and gathers the facts that they name."""

import functools
import re
from importlib.resources import files
from typing import NamedTuple
from zlib import crc32

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints
from mwe_align.base.tags import Tag
from mwe_align.kernels import cues as kernel
from mwe_align.kernels.links import TO_EARLIER, TO_LATER
from mwe_align.marking.judging.candidates import Group
from mwe_align.marking.judging.scene import Scene
from mwe_align.marking.judging.syntax import NO_TREE, linkage
from mwe_align.marking.judging.traits import ABSTRACT, CONCRETE, Trait

# One word each. `other` is the word of a pair that is not its `head`, and the two nouns are the nearest.
ROLES = (
    *("first", "second", "penult", "last", "before", "before2", "after", "after2"),
    *("head", "other", "before_other", "after_other", "next_noun", "earlier_noun"),
)
# All the candidate's words, in order, as a set or by the highest value; and those in its gaps.
_SEVERAL = {
    "all": kernel.IN_ORDER,
    "set": kernel.ANY_ORDER,
    "highest": kernel.HIGHEST,
    "gap": kernel.GAP_IN_ORDER,
    "worst": kernel.GAP_HIGHEST,
}
OWN = (
    *("kind", "groups", "doubt"),  # as in Candidates
    *("size", "gap", "turned"),  # its words, those in its gaps, and whether its head is not the first
    *("linked", "tree"),  # how the language's rules, and the input's own tree, join its words
    *("sources", "dictionary"),  # of its built-in entry; whether a separable verb is a known word
    *("setting", "language"),
    "concreteness",  # by how many the sentence's other concrete nouns outnumber its abstract ones
    "style",  # whose labels these are, while the judge is fitted on several teams' files
    *("marked", "passed"),  # roughly how often the user's file marks it, and passes it over
)
_LONGEST_COUNTED, _FARTHEST_NOUN = 6, 5


class CueList(NamedTuple):
    """The cues as the kernels take them, with the variance of each one's weights."""

    cues: kernel.Cues
    variance: Floats


@functools.cache
def cue_list() -> CueList:
    """The cues of `cues.txt`."""
    facts: dict[str, int] = {}  # with the groups that need each
    lines = []
    for line in (files(__package__) / "cues.txt").read_text("utf-8").splitlines():
        if heading := re.fullmatch(r"\[(.+)\] (.+)", line):
            groups, variance = sum(Group[name].value for name in heading[1].split()), float(heading[2])
        elif line and not line.startswith("#"):
            lines.append((line, groups, variance))
            facts |= {name: facts.get(name, 0) | groups for name in line.split()}
    numbers, padding = list(facts), [len(facts)] * kernel.CUE_FACTS
    members = [[*map(numbers.index, line.split()), *padding][: kernel.CUE_FACTS] for line, _, _ in lines]
    texts, applies, variances = zip(*lines, strict=True)
    rows = np.array([(*_place_of(name), needing) for name, needing in facts.items()], np.int64)
    seeds = np.array([crc32(text.encode()) for text in texts], np.int64)
    cues = kernel.Cues(rows, np.array(members, np.uint32), np.array(applies, np.int64), seeds)
    return CueList(cues, np.array(variances))


def _place_of(fact: str) -> tuple[int, int]:
    role, _, trait = fact.partition(".")
    if not trait:
        return kernel.OWN, OWN.index(role)
    return _SEVERAL[role] if role in _SEVERAL else ROLES.index(role), Trait[trait.upper()]


def evidence_of(scene: Scene) -> kernel.Evidence:
    """The facts about a scene's candidates."""
    candidates, words, traits = scene.candidates, scene.words, scene.traits
    first, last, head, rest = candidates.first, candidates.last, candidates.head, candidates.shape & ~1
    is_end = words.ends_sentence
    other, size = np.where(head == first, last, first), np.bitwise_count(candidates.shape)
    # No role lies beyond the sentence, or the verdict would depend on the next.
    is_stop = is_end | (words.tag == Tag.NOUN)
    stops, counted = np.flatnonzero(is_stop), np.cumsum(is_stop)
    next_noun, earlier_noun = stops[counted[last]], stops[counted[first - 1] - 1]
    roles = (
        *(first, first + np.frexp(rest & -rest)[1].clip(1) - 1, np.maximum(last - 1, first), last),
        *(first - 1, first - 2 + is_end[first - 1], last + 1, last + 2 - is_end[last + 1]),
        *(head, other, other - 1, other + 1),
        next_noun * (next_noun - last <= _FARTHEST_NOUN),
        earlier_noun * (first - earlier_noun <= _FARTHEST_NOUN),
    )
    own = {
        "kind": candidates.kind,
        "groups": candidates.groups,
        "doubt": candidates.doubt,
        "size": np.minimum(size, _LONGEST_COUNTED),
        "gap": np.minimum(last + 1 - first - size, _LONGEST_COUNTED),
        "turned": head != first,
        "linked": words.links[other] >> np.where(head == first, TO_EARLIER, TO_LATER) & 7 > 0,
        "tree": linkage(scene.parent, candidates.positions()) if scene.parent.max() > NO_TREE else 0,
        "setting": traits[first, Trait.SETTING],
        "concreteness": _concreteness(traits[:, Trait.MATTER], is_end, first, last),
    }
    values = np.zeros((len(OWN), len(first)), np.int32)
    for name, column in (own | scene.own).items():
        values[OWN.index(name)] = column
    first, shape, groups = (each.astype(np.int64) for each in (first, candidates.shape, candidates.groups))
    return kernel.Evidence(traits, first, shape, groups, np.array(roles, np.int32), values)


def _concreteness(matter: Ints, is_end: Flags, first: Ints, last: Ints) -> Ints:
    so_far = np.cumsum((matter == CONCRETE).astype(np.int32) - (matter == ABSTRACT))
    ends, sentence = np.flatnonzero(is_end), np.cumsum(is_end)[first]
    balance: Ints = so_far[ends[sentence]] - so_far[last] + so_far[first - 1] - so_far[ends[sentence - 1]]
    return balance.clip(-2, 3)
