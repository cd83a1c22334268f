"""The stretches of a target segment that may translate one occurrence of an entry."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement, pairwise
from typing import NamedTuple

import numpy as np

from mwe_align.base.settings import MAX_LENGTH, Scoring
from mwe_align.base.tags import CONTENT_TAGS, Tag
from mwe_align.extraction.alignment.ranges import align_pair, points_of
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.kernels.alignment import WINDOW
from mwe_align.kernels.word_links import BACKWARD, FORWARD
from mwe_align.patterns.guesses import separated
from mwe_align.patterns.pattern import Pattern
from mwe_align.text.analysis.language import language_of
from mwe_align.workbench.equivalents.linking import WordLinks
from mwe_align.workbench.equivalents.occurrences import Occurrence
from mwe_align.workbench.equivalents.sides import Side

MOST_WORDS, LEAST_CHANCE = 7, 0.1  # of the target words that are looked at
LIKELY = 0.5
LONE_WEIGHT = 0.1  # of a target word that no other segment of the entry has
FLOOR = 0.05  # added to a link's chance, so that no one link has a veto
FUNCTION_WEIGHT = 0.4  # of an entry's function word, against 1
INNER_FIT = 0.85  # of a function word inside a translation, whatever its links
CUT_FIT = 0.3  # of an edge that lies inside a hyphenated word or a contraction
NO_FIT = 0.02  # takes its share of the vote like a pattern
WELL_LINKED = 0.6  # the mean chance that both directions agree on a source word's link
LEAST_SHARE = 0.01
_ENDS_BRACKET = (Tag.PUNCT, Tag.CCONJ, Tag.SCONJ, Tag.VERB)


class _Evidence(NamedTuple):
    """What the links say of the target words that have to do with an occurrence, by their positions."""

    belongs: dict[int, float]  # the chance that the word translates some of the entry
    covers: dict[int, list[float]]  # for each word of the entry, the chance that this word translates it
    weights: list[float]  # of the entry's words
    trust: float  # up to 1; less where the two sides of the segment do not say the same


class Proposer:
    """Lets each occurrence share out one vote among the patterns that may translate it."""

    def __init__(self, source: Side, target: Side, lemmas: Lemmas, links: WordLinks) -> None:
        self._source, self._target, self._lemmas, self._links = source, target, lemmas, links
        self._lemma: list[int] = target.words.lemma.tolist()
        self._is_content: list[bool] = np.isin(target.words.tag, CONTENT_TAGS).tolist()
        articles = [lemmas.ids[each] for each in lemmas.profile.articles if each in lemmas.ids]
        self._is_article: list[bool] = np.isin(target.words.lemma, articles).tolist()
        self._is_linked: list[bool] = target.is_linked.tolist()
        self._source_content = np.isin(source.words.tag, (*CONTENT_TAGS, Tag.NUM))
        self._knows = language_of(target.corpus.lang).knows or lemmas.ids.__contains__
        self._points = points_of(lemmas.is_content, Scoring())

    def votes(self, occurrences: Sequence[Occurrence], for_usual: bool) -> list[dict[Pattern, float]]:
        """For each occurrence, its patterns' shares. They add up to little if none fits.

        `for_usual` favours the words that the target segments share, which a small memory needs.
        """
        bounds = self._target.bounds
        segments = [self._lemma[bounds[each.segment] : bounds[each.segment + 1]] for each in occurrences]
        spread = Counter(lemma for own in segments for lemma in set(own))
        lone = LONE_WEIGHT if for_usual and len(segments) > 1 else 1.0
        evidence = [
            self._evidence(each, [1.0 if spread[lemma] > 1 else lone for lemma in own])
            for each, own in zip(occurrences, segments, strict=True)
        ]
        choices = [set(self._runs(each)) for each in evidence]
        windows = zip(choices, map(self._window, evidence), strict=True)
        apart = [(own, window) for own, window in windows if window]
        for (own, window), (others, other_window) in pairwise(apart):
            fragments = align_pair(self._target.words, window, other_window, self._points, Scoring())
            shared = sorted(pair for fragment in fragments for pair in fragment.pairs)
            for positions, side in zip(zip(*shared, strict=True), (own, others), strict=False):
                if len(positions) <= MAX_LENGTH:
                    side.add(tuple(sorted(positions)))
        return list(map(self._shares, evidence, choices))

    def _evidence(self, occurrence: Occurrence, weights: list[float]) -> _Evidence:
        segment, positions = occurrence[:2]
        chances, low = self._links.chances(segment), self._source.bounds[segment]
        agreed = (chances[FORWARD] * chances[BACKWARD]).sum(axis=1)
        chances = chances[:, np.array(positions) - low]
        before = chances[BACKWARD].sum(axis=1, keepdims=True)
        chances *= weights
        chances[BACKWARD] *= before / (chances[BACKWARD].sum(axis=1, keepdims=True) + 1e-12)
        belongs, covers = chances[FORWARD].sum(axis=0), chances[BACKWARD]
        first = int(self._target.bounds[segment])
        is_word = self._target.words.lemma[first : first + len(belongs)] >= 0
        strength = np.maximum(belongs, covers.max(axis=0)) * is_word
        places = np.sort(np.argsort(-strength, kind="stable")[:MOST_WORDS])
        places = places[strength[places] >= LEAST_CHANCE]
        at = (places + first).tolist()
        return _Evidence(
            dict(zip(at, belongs[places].tolist(), strict=True)),
            dict(zip(at, covers.T[places].tolist(), strict=True)),
            np.where(self._source_content[positions], 1, FUNCTION_WEIGHT).tolist(),
            min(float(agreed.mean()) / WELL_LINKED, 1),
        )

    def _runs(self, evidence: _Evidence) -> Iterator[tuple[int, ...]]:
        """Each stretch of a clause from one word that may belong to another."""
        for first, last in combinations_with_replacement(evidence.belongs, 2):
            while self._is_linked[first] and not self._is_content[first - 1]:  # the `en` of `en-tête`
                first -= 1
            is_short = last - first < min(2 * len(evidence.weights) + 3, MAX_LENGTH)
            # In a small memory, nothing else tells an article from the noun that it always comes with.
            is_extra = (
                self._is_article[first] and not self._is_linked[first + 1] and min(evidence.weights) == 1
            )
            if is_short and not is_extra and min(self._lemma[first : last + 1]) >= 0:
                yield tuple(range(first, last + 1))

    def _window(self, evidence: _Evidence) -> tuple[int, int] | None:
        """The stretch of a clause that holds the words which likely belong, if other words part them."""
        likely = [at for at, chance in evidence.belongs.items() if chance >= LIKELY]
        if len(likely) < 2 or likely[-1] - likely[0] >= WINDOW:
            return None
        inside = range(likely[0], likely[-1] + 1)
        is_apart = len(inside) > len(likely) and Tag.VERB in self._target.words.tag[likely].tolist()
        is_apart = is_apart or any(self._is_content[at] and at not in likely for at in inside)
        is_one_clause = min(self._lemma[inside.start : inside.stop]) >= 0
        return (inside.start, inside.stop) if is_apart and is_one_clause else None

    def _shares(self, evidence: _Evidence, choices: set[tuple[int, ...]]) -> dict[Pattern, float]:
        fits = {each: self._fit(evidence, each) for each in sorted(choices)}
        total, shares = sum(fits.values()) + NO_FIT, defaultdict[Pattern, float](float)
        for positions, fit in fits.items():
            if fit >= LEAST_SHARE * total:
                shares[self._pattern(self._with_particle(positions))] += evidence.trust * fit / total
        return shares

    def _fit(self, evidence: _Evidence, positions: tuple[int, ...]) -> float:
        """The chance, roughly, that these words translate all of the entry, and nothing but the entry."""
        belongs, covers, weights, _ = evidence
        fit, first, last = 1.0, positions[0], positions[-1]
        edges = first * (not self._is_linked[first + 1]), last * (not self._is_linked[last])
        for weight, *chances in zip(weights, *(covers[at] for at in positions if at in covers), strict=True):
            fit *= (FLOOR + sum(chances)) ** weight
        for at in positions:
            fit *= FLOOR + belongs.get(at, 0) if self._is_content[at] or at in edges else INNER_FIT
        if not self._is_content[first] and first in edges and min(weights) == 1:
            fit *= FLOOR  # as the entry has no function word
        for at, chance in belongs.items():
            if at not in positions:
                fit *= 1 + FLOOR - chance
        return float(fit * CUT_FIT ** (self._is_linked[first] + self._is_linked[last + 1]))

    def _with_particle(self, positions: tuple[int, ...]) -> tuple[int, ...]:
        """A separable verb is whole only with the particle that ends its clause: `schaltet … aus`."""
        tag, profile, end = self._target.words.tag, self._lemmas.profile, positions[-1] + 1
        if not profile.separable_verbs or int(tag[positions[0]]) != Tag.VERB:
            return positions
        while int(tag[end]) not in _ENDS_BRACKET:
            end += 1
        is_particle = (
            end - 1 > positions[-1] and self._lemmas.strings[self._lemma[end - 1]] in profile.particles
        )
        return (*positions, end - 1) if is_particle and int(tag[end]) != Tag.VERB else positions

    def _pattern(self, positions: tuple[int, ...]) -> Pattern:
        slots = sum(1 << place for place, (at, after) in enumerate(pairwise(positions)) if after > at + 1)
        pattern = Pattern(tuple(self._lemmas.strings[self._lemma[at]] for at in positions), slots)
        if len(positions) <= 2 and int(self._target.words.tag[positions[0]]) == Tag.VERB:
            apart = pattern._replace(slots=len(positions) - 1)
            parted = separated(apart, self._lemmas.profile)
            return next((each for each in parted if each.joined and self._knows(each.joined)), pattern)
        return pattern
