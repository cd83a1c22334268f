"""Judges whether words that occur together are the expression, by a logistic model of named cues.

The weights below are used as they stand for a small .cupt file. A larger file moves them towards what its
own marked and unmarked places show.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints
from mwe_align.base.logistic import fit_logistic, probability
from mwe_align.base.tags import Tag
from mwe_align.marking.syntax import APART, FUNCTION, LINKED, NEAR, SUBJECT
from mwe_align.marking.variants import Variant
from mwe_align.patterns.matcher import Matches
from mwe_align.patterns.words import Words

# The log odds that each cue adds before any fitting. "New" means that no example in the file is like that.
PRIOR_WEIGHTS = {
    "bias": 2.5,
    "has a gap": -0.5,
    "log gap length, without tags": -1.0,
    "gap length": -0.2,
    "log gap length": 0.0,
    "new gap": -0.5,
    "new gap away from the verb": -2.0,
    "new gap, and no verb": -3.0,
    "hyphen after the verb": -4.0,
    "verb moved, and no noun": -4.0,
    "verb moved, with a noun": -0.5,
    "verb moved, in three words or more": -2.0,
    "log times marked": 0.7,
    "log times passed over": -1.0,
    "new light verb": -1.5,
    "new light verb, and not linked in the tree": -5.0,
    "newly apart in the tree": -3.0,
    "newly near in the tree": -1.0,
    "gap, and apart in the tree": -2.0,
    "gap, and linked in the tree": 1.0,
    "verb is newly a function word": -4.0,
    "a word is newly a subject": -3.0,
    "comma in a gap": -6.0,
    "gap that the language's rules allow": 0.5,
    "moved as the language's rules allow": 1.0,
    # These need tags.
    "verb tag gained or lost": -4.0,
    "any tag differs": -1.0,
    "gap is no base phrase": -1.0,
    "verb in a gap": -3.0,
    "conjunction in a gap": -2.0,
    "subordinator in a gap": -2.0,
    "preposition in a gap, verb not last": -1.5,
    "preposition in a gap, verb last": -0.5,
    "noun in a gap, noun last": -0.5,
    "noun in a gap, verb last": -0.5,
    "auxiliary in a gap, verb not last": -1.5,
    "auxiliary in a gap, verb last": 1.0,
    "pronoun in a gap": 0.0,
    "gap, and noun phrase after the particle": -1.5,
    "noun phrase after the particle": 0.0,
    "punctuation after the particle": 1.0,
    "noun after the last noun": -1.0,
    "gap, and determiner after the last verb": -0.5,
}
LEAST_ODDS = -1.5  # in logarithms; a guess raises F if its chance is above half of F

# Where the tree joins the words, what stands between them says little, so such cues are scaled by these.
_DOUBT_IF_LINKED, _DOUBT_IF_NEAR = 0.2, 0.6
_RIDGE = 20.0  # how hard a weight is held to its prior
_MOST_CATEGORIES = 20
_VERBS, _NOUNS = (Tag.VERB, Tag.AUX), (Tag.NOUN, Tag.PROPN)

Cues = dict[str, np.ndarray]  # by name, a value for each match


class Evidence(NamedTuple):
    """Matches to be judged, with what is known about their places in the text."""

    words: Words
    matches: Matches  # in the order of the text; its patterns number the variants
    order: Ints  # [match, word]: which word of the variant that is
    is_ruled: Flags  # whether the language's grammar and moves allow it, as they must for a typed list
    tagged: bool
    links: Ints  # by `linkage`
    roles: Ints  # [match, word]


class Judge:
    """Learns from a .cupt file which matches of its expressions are real. Call `fit`, then `accepts`."""

    def __init__(self, variants: Sequence[Variant], categories: Sequence[str], width: int) -> None:
        """`categories` has one for each entry, such as `VID`. No variant has more words than `width`."""
        self.entry = np.array([variant.entry for variant in variants], np.int64)
        self._examples = np.array([variant.examples for variant in variants], np.int64)
        self._tags, self._gapped = np.zeros((2, len(variants), width), np.int64)
        for row, variant in enumerate(variants):
            self._tags[row, : len(variant.words)] = [word.tag for word in variant.words]
            self._gapped[row, list(variant.gapped)] = list(variant.gapped.values())
        names, self._category = np.unique(categories, return_inverse=True)
        self._categories = min(len(names), _MOST_CATEGORIES)
        self._marked: Ints = np.zeros(len(categories), np.int64)
        self._passed_over = np.zeros(len(categories))
        self._ever_apart = np.zeros(len(categories), np.int64)
        self._roles = np.zeros((len(categories), 2), np.int64)  # examples with each of `_roles_of`
        self._weights: Floats = np.zeros(0)

    def fit(self, evidence: Evidence, is_marked: Flags, marked: Ints) -> None:
        """Learn from the matches in the file itself, of which it marks those with `is_marked`.

        `marked` counts each entry's examples. A match is described as if the file lacked it, or every marked
        one would look familiar.
        """
        entry = self.entry[evidence.matches.pattern]
        self._marked = marked
        self._ever_apart = np.bincount(
            entry[is_marked & np.isin(evidence.links, (APART, NEAR))], minlength=len(marked)
        )
        np.add.at(self._roles, entry[is_marked], self._roles_of(evidence)[is_marked])
        prior, values = self._table(evidence, is_marked, np.zeros(len(entry)))
        # To be passed over counts against an entry only as far as the place looked right.
        against = ~is_marked * probability(prior @ values)
        self._passed_over = np.bincount(entry, against, len(marked)).astype(np.float64)
        known = marked[entry] > is_marked
        values = self._table(evidence, is_marked, against)[1][:, known]
        self._weights = prior + fit_logistic(values, is_marked[known], prior @ values, _RIDGE)

    def accepts(self, evidence: Evidence) -> Flags:
        """Whether each match is likely enough to be its expression."""
        nothing = np.zeros(len(evidence.matches.pattern), np.bool_)
        return self._weights @ self._table(evidence, nothing, nothing * 0.0)[1] > LEAST_ODDS

    def _table(self, evidence: Evidence, own: Flags, own_against: Floats) -> tuple[Floats, Floats]:
        """The prior weight of each cue, and the values as [cue, match].

        `own` and `own_against` are what each match itself added to the counts of marked and passed over.
        """
        cues = self._cues(evidence, own, own_against)
        prior, values = [PRIOR_WEIGHTS[name] for name in cues], list(cues.values())
        # Each category also gets weights of its own for a few cues, which start at 0.
        variant = evidence.matches.pattern
        varying = [cues[name] for name in ("bias", "has a gap", "log gap length")]
        varying += self._is_moved(evidence, own), np.isin(self._seen_tags(evidence)[:, 0], _VERBS)
        for category in range(self._categories):
            values += [(self._category[self.entry[variant]] == category) * each for each in varying]
        return np.pad(prior, (0, len(values) - len(prior))), np.stack(values, dtype=np.float64)

    def _seen_tags(self, evidence: Evidence) -> Ints:
        """[match, word]: the tags that the words have in the file's example, and 0 for padding."""
        matches = evidence.matches
        tags = np.take_along_axis(self._tags[matches.pattern], evidence.order, axis=1)
        return np.where(np.arange(tags.shape[1]) < matches.length[:, None], tags, 0)

    def _is_moved(self, evidence: Evidence, own: Flags) -> Flags:
        """Whether the words stand in an order that no other example has."""
        moved: Flags = _is_turned(evidence) | (own & (self._examples[evidence.matches.pattern] <= 1))
        return moved

    def _roles_of(self, evidence: Evidence) -> Flags:
        """[match, 2]: whether the verb works as a function word, and whether a word is a subject."""
        roles, is_verb = evidence.roles, np.isin(self._seen_tags(evidence), _VERBS)
        return np.column_stack(
            [each.any(axis=1) for each in ((roles == FUNCTION) & is_verb, roles == SUBJECT)]
        )

    def _cues(self, evidence: Evidence, own: Flags, own_against: Floats) -> Cues:
        words, matches, _, is_ruled, tagged, links, _ = evidence
        variant, positions, gap = matches.pattern, matches.positions, matches.gap
        entry, seen_tags = self.entry[variant], self._seen_tags(evidence)
        gaps = np.maximum(np.diff(positions, axis=1) - 1, 0)
        is_verb = np.isin(seen_tags, _VERBS)
        has_noun, has_gap = np.isin(seen_tags, _NOUNS).any(axis=1), gap > 0
        moved = self._is_moved(evidence, own)
        new_gaps = (gaps > 0) & ((self._gapped[variant, :-1] <= own[:, None]) | _is_turned(evidence)[:, None])
        away_from_verb = ~is_verb[:, :-1] & ~is_verb[:, 1:] & is_verb.any(axis=1, keepdims=True)
        may_have_verb = (is_verb | (seen_tags >= Tag.WORD)).any(axis=1)
        is_hyphenated = (np.diff(words.token[positions], axis=1) > 1) & (gaps == 0)
        compounded = is_hyphenated & is_verb[:, :-1] & (seen_tags[:, 1:] != Tag.PRON)  # `mark-up`
        commas = np.cumsum((words.tag == Tag.PUNCT) & (words.token >= 0))
        has_role = self._roles_of(evidence)
        new_role = has_role & (self._roles[entry] <= has_role * own[:, None])
        never_apart = self._ever_apart[entry] <= own
        doubt = np.select([links == LINKED, links == NEAR], [_DOUBT_IF_LINKED, _DOUBT_IF_NEAR], 1.0)
        cues: Cues = {
            "bias": np.ones(len(variant)),
            "has a gap": has_gap,
            "log gap length, without tags": np.log1p(gap) * (not tagged),
            "gap length": gap * doubt,
            "log gap length": np.log1p(gap),
            "new gap": new_gaps.any(axis=1),
            "new gap away from the verb": (new_gaps & away_from_verb).any(axis=1),
            "new gap, and no verb": new_gaps.any(axis=1) & ~may_have_verb,
            "hyphen after the verb": compounded.any(axis=1),
            "verb moved, and no noun": moved & ~has_noun,
            "verb moved, with a noun": moved & has_noun,
            "verb moved, in three words or more": moved & (matches.length > 2),
            "log times marked": np.log(np.maximum(self._marked[entry] - own, 1)),
            "log times passed over": np.log1p(self._passed_over[entry] - own_against),
            "new light verb": self._marked[entry] == 0,
            "new light verb, and not linked in the tree": (self._marked[entry] == 0) & (links != LINKED),
            "newly apart in the tree": (links == APART) & never_apart,
            "newly near in the tree": (links == NEAR) & never_apart,
            "gap, and apart in the tree": (links == APART) & has_gap,
            "gap, and linked in the tree": (links == LINKED) & has_gap,
            "verb is newly a function word": new_role[:, 0],
            "a word is newly a subject": new_role[:, 1],
            "comma in a gap": (commas[positions[:, -1]] > commas[positions[:, 0]]) * doubt,
            "gap that the language's rules allow": has_gap & is_ruled,
            "moved as the language's rules allow": moved & is_ruled,
        }
        if tagged:
            cues |= {name: cue * doubt for name, cue in _tag_cues(words, matches, seen_tags, gaps).items()}
        return cues


def _is_turned(evidence: Evidence) -> Flags:
    return np.asarray((np.diff(evidence.order) < 0).any(axis=1))


def _tag_cues(words: Words, matches: Matches, seen_tags: Ints, gaps: Ints) -> Cues:
    """`seen_tags` are those of the file's example, and `gaps` the length of the gap after each word."""
    positions = matches.positions
    inside = np.arange(positions.shape[1]) < matches.length[:, None]
    tags, first, last = words.tag[positions], positions[:, 0], positions[:, -1]
    differs = (tags != seen_tags) & inside
    verb_differs = differs & (np.isin(seen_tags, _VERBS) != np.isin(tags, _VERBS))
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
    return {
        "verb tag gained or lost": verb_differs.any(axis=1),
        "any tag differs": differs.any(axis=1),
        "gap is no base phrase": ~is_phrase.all(axis=1),
        "verb in a gap": in_gap(Tag.VERB),
        "conjunction in a gap": in_gap(Tag.CCONJ),
        "subordinator in a gap": in_gap(Tag.SCONJ),
        "preposition in a gap, verb not last": in_gap(Tag.ADP) & ~verb_last,
        "preposition in a gap, verb last": in_gap(Tag.ADP) & verb_last,
        "noun in a gap, noun last": in_gap(*_NOUNS) & noun_last,
        "noun in a gap, verb last": in_gap(*_NOUNS) & verb_last,
        "auxiliary in a gap, verb not last": in_gap(Tag.AUX) & ~verb_last,
        "auxiliary in a gap, verb last": in_gap(Tag.AUX) & verb_last,
        "pronoun in a gap": in_gap(Tag.PRON),
        "gap, and noun phrase after the particle": particle_last & opens_noun_phrase & (matches.gap > 0),
        "noun phrase after the particle": particle_last & opens_noun_phrase,
        "punctuation after the particle": particle_last & (following == Tag.PUNCT),
        "noun after the last noun": noun_last & np.isin(following, _NOUNS),
        "gap, and determiner after the last verb": verb_last & (following == Tag.DET) & (matches.gap > 0),
    }
