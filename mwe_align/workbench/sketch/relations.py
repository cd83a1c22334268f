"""Finds the grammatical relations between words, by a language's rules and with no parser.

A rule is followed from many words at once. A *walk* is one way to do so: the place of the word from which it
set out, in the high half of a number, and the place that it has reached, in the low half.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Flags, Ints, run_bounds
from mwe_align.languages.profile import profile_of
from mwe_align.patterns.words import Words
from mwe_align.text.corpus import Corpus
from mwe_align.workbench.sketch.classes import WordClasses
from mwe_align.workbench.sketch.rules import RelationRule, Role, RuleItem, relation_rules

_MOST_WORDS, _MOST_GROUPS = 20, 4  # that one `*` stands for
_HALF, _LOW = 32, 0xFFFFFFFF


class Relations(NamedTuple):
    """A row for each link of a word to a head, in the order of the text. Both are places in a Words."""

    role: Ints
    word: Ints
    head: Ints


def find_relations(corpus: Corpus, words: Words, around: Ints | None = None) -> Relations:
    """The relations between some words of a tagged corpus.

    With `around`, only the relations of the words at these places, and of particles, are sure to be found.
    """
    rules, walker = relation_rules(profile_of(corpus.lang)), _Walker(WordClasses(corpus, words))
    places = np.flatnonzero(words.token >= 0)
    if around is not None:
        near = [walker.words_of_heads(rule, around) for rule in rules if rule.role != Role.NONE]
        particles = [
            walker.passing(rule.items[rule.word], places) for rule in rules if rule.role == Role.PARTICLE
        ]
        places = np.unique(np.concatenate([around, *near, *particles]))
    is_taken, links = np.zeros((2, len(words.token)), np.bool_), []
    for rule in rules:
        own = is_taken[int(rule.role == Role.AND_OR)]  # a word may be in a list, and an object too
        word, head = walker.links(rule, places[~own[places]])
        own[word] = True
        if rule.role != Role.NONE:
            links.append(np.stack([np.full(len(word), rule.role), word, head])[:, words.token[head] >= 0])
    every = np.hstack(links)
    return Relations(*every[:, np.lexsort(every[:2])])


class _Walker:
    """Follows rules through one stream of words. A `step` is 1 to the right, and -1 to the left."""

    def __init__(self, classes: WordClasses) -> None:
        self._classes = classes

    def passing(self, item: RuleItem, places: Ints) -> Ints:
        """The places whose word fits an item."""
        return places[self._classes.passes(item.tests, places)]

    def links(self, rule: RelationRule, places: Ints) -> tuple[Ints, Ints]:
        """Those of the words that a rule fits, and the nearest head that each may have by it."""
        step = 1 if rule.head > rule.word else -1
        items = rule.items[::step]
        word, head = (at if step > 0 else len(items) - 1 - at for at in (rule.word, rule.head))
        walks = self._along(items[word + 1 : head + 1], _setting_out(self.passing(items[word], places)), step)
        walks = walks[self._goes_on(items[head + 1 :], walks & _LOW, step)]
        walks = walks[self._goes_on(items[:word][::-1], walks >> _HALF, -step)]
        walks = walks[np.argsort(np.abs((walks & _LOW) - (walks >> _HALF)), kind="stable")]
        found, nearest = np.unique(walks >> _HALF, return_index=True)
        return found, walks[nearest] & _LOW

    def words_of_heads(self, rule: RelationRule, heads: Ints) -> Ints:
        """The words that a rule may link to these heads, if what stands around the two allows it."""
        step = 1 if rule.word > rule.head else -1
        between = [rule.items[at] for at in range(rule.head + step, rule.word + step, step)]
        return self._along(between, _setting_out(self.passing(rule.items[rule.head], heads)), step) & _LOW

    def _goes_on(self, items: Sequence[RuleItem], places: Ints, step: int) -> Flags:
        """For each place, whether the items stand beside it."""
        return np.isin(places, self._along(items, _setting_out(places), step) >> _HALF)

    def _along(self, items: Sequence[RuleItem], walks: Ints, step: int) -> Ints:
        """Each way in which the walks go on through the items, which are in the order of walking."""
        for item in items:
            if not len(walks):
                break
            if not item.times:
                walks = self._once(item, walks, step)
                continue
            reached = [walks]
            for _ in range(1 if item.times == "?" else _MOST_GROUPS if item.choices else _MOST_WORDS):
                if len(further := self._once(item, reached[-1], step)):
                    reached.append(further)
                else:
                    break
            walks = _united(reached)
        return walks

    def _once(self, item: RuleItem, walks: Ints, step: int) -> Ints:
        if item.choices:
            return _united([self._along(choice[::step], walks, step) for choice in item.choices])
        walks = walks[~self._classes.is_edge[walks & _LOW]] + step
        passed: Ints = walks[self._classes.passes(item.tests, walks & _LOW)]
        return passed


def _setting_out(places: Ints) -> Ints:
    return places.astype(np.int64) << _HALF | places


def _united(walks: Sequence[Ints]) -> Ints:
    if len(walks) == 1:
        return walks[0]
    ordered = np.sort(np.concatenate(walks))
    return ordered[run_bounds(ordered)[:-1]]
