"""Whether words that occur together are the expression: a logistic model that a .cupt file adjusts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mwe_align.annotation.search import Found
from mwe_align.annotation.syntax import APART, FUNCTION, LINKED, NEAR, SUBJECT
from mwe_align.annotation.variants import Variant
from mwe_align.arrays import Flags, Floats, Ints
from mwe_align.tags import Tag
from mwe_align.words import Words

LEAST_ODDS = -1.5  # in logarithms; a guess raises F if its chance is above half of F
_STIFFNESS = 20.0  # how hard a weight is held to its start
_MOST_CATEGORIES = 20
_VERBS, _NOUNS = (Tag.VERB, Tag.AUX), (Tag.NOUN, Tag.PROPN)


class Candidates(NamedTuple):
    words: Words
    found: Found  # its phrases number the variants
    tagged: bool
    links: Ints  # by `linkage`
    roles: Ints  # [candidate, word]


class Judge:
    """Each weight starts at what holds in general, so a file of one sentence is enough."""

    def __init__(self, variants: Sequence[Variant], categories: Sequence[str], width: int) -> None:
        self.entry = np.array([variant.entry for variant in variants], np.int64)
        self._moved = np.array([variant.moved for variant in variants], np.bool_)
        self._examples = np.array([variant.examples for variant in variants], np.int64)
        self._tags, self._gapped = np.zeros((2, len(variants), width), np.int64)
        for row, variant in enumerate(variants):
            self._tags[row, : len(variant.words)] = [word.tag for word in variant.words]
            self._gapped[row, list(variant.gapped)] = list(variant.gapped.values())
        names, self._category = np.unique(categories, return_inverse=True)
        self._kinds = min(len(names), _MOST_CATEGORIES)
        self._marked: Ints = np.zeros(len(categories), np.int64)
        self._passed_over = np.zeros(len(categories))
        self._ever_apart = np.zeros(len(categories), np.int64)
        self._roles = np.zeros((len(categories), 2), np.int64)  # examples with each of `_roles_of`
        self._weights: Floats = np.zeros(0)

    def fit(self, candidates: Candidates, is_marked: Flags, marked: Ints) -> None:
        """Learn from the file's own candidates. `marked` counts each entry's examples.

        A candidate is described as if the file lacked it, or every marked one would look familiar.
        """
        entry = self.entry[candidates.found.phrase]
        self._marked = marked
        self._ever_apart = np.bincount(
            entry[is_marked & np.isin(candidates.links, (APART, NEAR))], minlength=len(marked)
        )
        np.add.at(self._roles, entry[is_marked], self._roles_of(candidates)[is_marked])
        start, cues = self._cues(candidates, is_marked, np.zeros(len(entry)))
        # To be passed over counts against an entry only as far as the place looked right.
        against = ~is_marked * _chance(cues @ start)
        self._passed_over = np.bincount(entry, against, len(marked)).astype(np.float64)
        _, cues = self._cues(candidates, is_marked, against)
        known = marked[entry] > is_marked
        self._weights = _fit(cues[known], is_marked[known], start)

    def accepts(self, candidates: Candidates) -> Flags:
        nothing = np.zeros(len(candidates.found.phrase), np.bool_)
        return self._cues(candidates, nothing, nothing * 0.0)[1] @ self._weights > LEAST_ODDS

    def _roles_of(self, candidates: Candidates) -> Flags:
        """Whether the verb works as a function word, and whether a word is a subject."""
        roles, is_verb = candidates.roles, np.isin(self._tags[candidates.found.phrase], _VERBS)
        return np.column_stack(
            [each.any(axis=1) for each in ((roles == FUNCTION) & is_verb, roles == SUBJECT)]
        )

    def _cues(self, candidates: Candidates, own: Flags, own_against: Floats) -> tuple[Floats, Floats]:
        """The starting weights, and a row of cues for each candidate."""
        words, found, tagged, links, _ = candidates
        variant, positions, gap = found.phrase, found.positions, found.gap
        entry, seen_tags = self.entry[variant], self._tags[variant]
        gaps = np.maximum(np.diff(positions, axis=1) - 1, 0)
        is_verb = np.isin(seen_tags, _VERBS)
        has_noun, has_gap = np.isin(seen_tags, _NOUNS).any(axis=1), gap > 0
        new_order = self._examples[variant] <= own
        moved = new_order & (self._moved[variant] | own)
        new_gaps = (gaps > 0) & (self._gapped[variant, :-1] <= own[:, None])
        fixed = ~is_verb[:, :-1] & ~is_verb[:, 1:] & is_verb.any(axis=1, keepdims=True)
        is_hyphenated = (np.diff(words.token[positions], axis=1) > 1) & (gaps == 0)
        compounded = is_hyphenated & is_verb[:, :-1] & (seen_tags[:, 1:] != Tag.PRON)  # `mark-up`
        commas = np.cumsum((words.tag == Tag.PUNCT) & (words.token >= 0))
        has_role = self._roles_of(candidates)
        role_is_usual = self._roles[entry] > has_role * own[:, None]
        # Where the tree joins the words, what stands between them says little.
        doubt = np.select([links == LINKED, links == NEAR], [0.2, 0.6], 1.0)
        cues = [
            (2.5, np.ones(len(variant))),
            (-0.5, has_gap),
            (-1.0, np.log1p(gap) * (not tagged)),
            (-0.2, gap * doubt),
            (0.0, np.log1p(gap)),
            (-0.5, new_gaps.any(axis=1)),
            (-2.0, (new_gaps & fixed).any(axis=1)),
            (-3.0, new_gaps.any(axis=1) & ~(is_verb | (seen_tags >= Tag.WORD)).any(axis=1)),
            (-4.0, compounded.any(axis=1)),
            (-4.0, moved & ~has_noun),
            (-0.5, moved & has_noun),
            (-2.0, moved & (found.length > 2)),
            (0.7, np.log(np.maximum(self._marked[entry] - own, 1))),
            (-1.0, np.log1p(self._passed_over[entry] - own_against)),
            (-3.0, (links == APART) & (self._ever_apart[entry] <= own)),
            (-1.0, (links == NEAR) & (self._ever_apart[entry] <= own)),
            (-2.0, (links == APART) & has_gap),
            (1.0, (links == LINKED) & has_gap),
            (-4.0, has_role[:, 0] & ~role_is_usual[:, 0]),
            (-3.0, has_role[:, 1] & ~role_is_usual[:, 1]),
            (-6.0, (commas[positions[:, -1]] > commas[positions[:, 0]]) * doubt),
        ]
        if tagged:
            cues += [(start, cue * doubt) for start, cue in _tag_cues(words, found, seen_tags, gaps)]
        for category in range(self._kinds):
            within = self._category[entry] == category
            cues += [(0.0, within * each) for each in (1, has_gap, np.log1p(gap), moved, is_verb[:, 0])]
        return np.array([start for start, _ in cues]), np.column_stack([cue for _, cue in cues])


def _tag_cues(words: Words, found: Found, seen_tags: Ints, gaps: Ints) -> list[tuple[float, np.ndarray]]:
    positions = found.positions
    inside = np.arange(positions.shape[1]) < found.length[:, None]
    tags, first, last = words.tag[positions], positions[:, 0], positions[:, -1]
    differs = (tags != seen_tags) & inside
    verb_last, noun_last = np.isin(tags[:, -1], _VERBS), np.isin(tags[:, -1], _NOUNS)
    particle_last = np.isin(tags[:, -1], (Tag.ADP, Tag.ADV, Tag.PART))
    following = words.tag[last + 1]
    opens_noun_phrase = np.isin(following, (*_NOUNS, Tag.DET, Tag.ADJ, Tag.NUM, Tag.PRON))

    def in_gap(*wanted: Tag) -> Flags:
        is_wanted = np.isin(words.tag, wanted)
        so_far, own = np.cumsum(is_wanted), (is_wanted[positions] & inside).sum(axis=1)
        holds: Flags = so_far[last] - so_far[first - 1] > own
        return holds

    is_phrase = (words.fill[positions[:, :-1] + 1].astype(np.int64) >> gaps & 1 > 0) | (gaps == 0)
    return [
        (-4.0, (differs & (np.isin(seen_tags, _VERBS) != np.isin(tags, _VERBS))).any(axis=1)),
        (-1.0, differs.any(axis=1)),
        (-1.0, ~is_phrase.all(axis=1)),
        (-3.0, in_gap(Tag.VERB)),
        (-2.0, in_gap(Tag.CCONJ)),
        (-2.0, in_gap(Tag.SCONJ)),
        (-1.5, in_gap(Tag.ADP) & ~verb_last),
        (-0.5, in_gap(Tag.ADP) & verb_last),
        (-0.5, in_gap(*_NOUNS) & noun_last),
        (-0.5, in_gap(*_NOUNS) & verb_last),
        (-1.5, in_gap(Tag.AUX) & ~verb_last),
        (1.0, in_gap(Tag.AUX) & verb_last),
        (0.0, in_gap(Tag.PRON)),
        (-1.5, particle_last & opens_noun_phrase & (found.gap > 0)),
        (0.0, particle_last & opens_noun_phrase),
        (1.0, particle_last & (following == Tag.PUNCT)),
        (-1.0, noun_last & np.isin(following, _NOUNS)),
        (-0.5, verb_last & (following == Tag.DET) & (found.gap > 0)),
    ]


def _chance(odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(odds / 2)


def _fit(cues: Floats, is_marked: Flags, start: Floats) -> Floats:
    from scipy.optimize import minimize

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds, shift = cues @ weights, weights - start
        value = np.logaddexp(0, odds).sum() - odds[is_marked].sum() + _STIFFNESS * shift @ shift / 2
        return value, (_chance(odds) - is_marked) @ cues + _STIFFNESS * shift

    weights: Floats = minimize(loss, start, jac=True, method="L-BFGS-B").x
    return weights
