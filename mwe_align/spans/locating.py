"""Finds strings again in a long text, though they were altered a little."""

import functools
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import log2
from typing import NamedTuple

import numpy as np
import regex

from mwe_align.base.arrays import Ints, bounds_of, code_points, expand_ranges, run_bounds, split_groups
from mwe_align.spans.seeding import LONGEST_QUERY, PLACE_BITS, Aligner, Texts, chained, rarity, seeds_of
from mwe_align.spans.words import UNSPACED_SCRIPTS, Chars
from mwe_align.text.spelling import normalise

LEAST_SCORE = 0.8
_BLOCK = 1 << 14  # characters of strings that are looked up together
_MOST_BITS = 10  # of one character
_SEED_SPARE, _SHORTEST_SEED = (
    3,
    6,
)  # bits: a seed has so many fewer than the source's length, but so many at least
_ANCHORS, _FEWEST_HITS = 3000, 8  # for one string, and for each seed of a long one
_CHAINS = 6  # that are aligned for each string
_REACH, _WINDOW = 80, 24  # the longest gap in a chain, and in an alignment
_MATCH, _COSTS = 4, (3, 4, 1, 0)
_GAP, _GAP_SLOPE = 1, 0.1  # in the score, a word that was dropped counts for far less than its length
_SPACE = ord(" ")
_ALIKE = dict.fromkeys("“”„«»", '"') | dict.fromkeys("–—", "-")
_IN_WORD = regex.compile(rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED_SCRIPTS}\p{{Hangul}}]]", regex.VERSION1)
_ACCENTS = regex.compile("[\u0300-\u036f]")


@dataclass(frozen=True)
class Location:
    """Where a string stands in a source, and the `text` there. A `score` of 1 means the same letters."""

    source_chars: Chars
    text: str
    score: float


class _Folded(NamedTuple):
    """A text in small letters, without accents, and with single spaces."""

    text: str
    starts: Ints  # of each character in the original
    ends: Ints


def locations(source: str, strings: Sequence[str]) -> list[Location | None]:
    """The best place of each string in the source, or None if no place scores LEAST_SCORE."""
    folded, wanted = _fold(source), list(map(_fold_string, strings))
    places = [_exact_place(source, folded, *each) for each in zip(strings, wanted, strict=True)]
    missing = [number for number, each in enumerate(wanted) if each and not places[number]]
    if missing and folded.text:
        index = _Index(folded.text)
        for low, high in split_groups(bounds_of(np.array([len(wanted[at]) for at in missing])), _BLOCK):
            for number, near in index.search([wanted[at] for at in missing[low:high]]):
                places[missing[low + number]] = near
    found: list[Location | None] = [None] * len(places)
    for number, place in enumerate(places):
        if place:
            start, end = int(folded.starts[place[0]]), int(folded.ends[place[1] - 1])
            found[number] = Location((start, end), source[start:end], place[2])
    return found


_Place = tuple[int, int, float]  # a range of the folded source, and its score


def _exact_place(source: str, folded: _Folded, string: str, wanted: str) -> _Place | None:
    """The first place with the string as whole words, and if possible in its own letter case."""
    first, text = None, folded.text
    start = text.find(wanted) if wanted else -1
    while start >= 0:
        end = start + len(wanted)
        if not (_is_in_word(text, start) or _is_in_word(text, end)):
            if source.startswith(string.strip(), folded.starts[start]):
                return start, end, 1.0
            first = first or (start, end, 1.0)
        start = text.find(wanted, end)
    return first


def _is_in_word(text: str, at: int) -> bool:
    return 0 < at < len(text) and bool(_IN_WORD.match(text, at - 1) and _IN_WORD.match(text, at))


class _Index:
    """The seeds of a folded source. Its characters are numbered from 1, and all others are 0."""

    def __init__(self, text: str) -> None:
        self._text, codes = text, code_points(text)
        counts = np.append(np.bincount(codes), 0)
        self._numbers = (np.cumsum(counts > 0) * (counts > 0)).astype(np.int32)
        self._texts = Texts(self._numbers[codes], np.array([0, len(text)]))
        self._bits = rarity(np.append(0, counts[counts > 0]), _MOST_BITS)
        self._need = max(round(log2(len(text))) - _SEED_SPARE, _SHORTEST_SEED)
        self._seeds = seeds_of(self._texts, self._bits, self._need)
        self._places = self._seeds.astype(np.int32)
        self._aligner = Aligner.of(np.full(len(self._bits), _MATCH), _COSTS, _WINDOW)

    def search(self, strings: Sequence[str]) -> list[tuple[int, _Place]]:
        """Each string's number with any place that it may have, the best last."""
        tokens = self._numbers.take(code_points("".join(strings)), mode="clip")
        queries = Texts(tokens, bounds_of(np.array(list(map(len, strings)))))
        hits = *self._hits(queries), self._places
        anchors = chained(queries, self._texts, hits, self._bits, self._need, _REACH, 0)
        # A string's chains come best first. Each of its first few is aligned with a copy of it.
        chain = np.cumsum(np.diff(anchors.chain, prepend=-1) != 0)
        anchors = anchors[np.flatnonzero(chain - chain[anchors.pair.searchsorted(anchors.pair)] < _CHAINS)]
        bounds = run_bounds(anchors.chain)
        string = queries.number(anchors.here[bounds[:-1]])
        places, copy_bounds = expand_ranges(queries.bounds[string], np.diff(queries.bounds)[string])
        copies, copy = Texts(tokens[places], copy_bounds), np.repeat(np.arange(len(string)), np.diff(bounds))
        here = anchors.here + (copy_bounds[:-1] - queries.bounds[string])[copy]
        partner = self._aligner.extend(copies, self._texts, copy, here, anchors.there)[1]
        found = sorted(self._scored(copies, partner), key=lambda each: (each[1][2], -each[1][0]))
        return [(int(string[number]), place) for number, place in found]

    def _hits(self, queries: Texts) -> tuple[Ints, Ints]:
        """For each place of the queries, where its seed starts in the index, and how many hits are tried."""
        seeds = seeds_of(queries, self._bits, self._need)
        keys, places = seeds >> PLACE_BITS << PLACE_BITS, seeds.astype(np.int32)
        first, number = self._seeds.searchsorted(keys), queries.number(places)
        hits = self._seeds.searchsorted(keys | (1 << PLACE_BITS) - 1) - first
        most = np.maximum(_ANCHORS // np.diff(queries.bounds), _FEWEST_HITS)[number]
        most[places - queries.bounds[number] >= LONGEST_QUERY] = 0
        low, count = np.zeros((2, len(queries.tokens)), np.int64)
        low[places], count[places] = first, np.minimum(hits, most)
        return low, count

    def _scored(self, queries: Texts, partner: Ints) -> Iterator[tuple[int, _Place]]:
        """A string's score is its matched characters, over its length plus what the source has beyond it."""
        here = np.flatnonzero(partner >= 0)
        reached = np.maximum.accumulate(queries.number(here) << PLACE_BITS | partner[here])
        here = here[np.diff(reached, prepend=-1) > 0]  # no character of the source counts twice
        there, number = partner[here], queries.number(here)
        bounds, extra = run_bounds(number), np.diff(there - here, prepend=0).clip(0)
        extra[bounds[:-1]] = 0
        gaps = np.bincount(number, np.minimum(extra, _GAP + extra * _GAP_SLOPE))
        for low, high in pairwise(bounds.tolist()):
            own = int(number[low])
            first, end = queries.bounds[own : own + 2].tolist()
            if high - low >= LEAST_SCORE * (end - first):
                place = self._whole_words(int(there[low]), int(there[high - 1]) + 1)
                before = there[low] - place[0] - (here[low] - first)
                after = place[1] - there[high - 1] - (end - here[high - 1])
                score = (high - low) / (end - first + gaps[own] + max(before, 0) + max(after, 0))
                if score >= LEAST_SCORE:
                    yield own, (*place, round(float(score), 4))

    def _whole_words(self, start: int, end: int) -> Chars:
        text = self._text
        start, end = start + (text[start] == " "), end - (text[end - 1] == " ")
        low, high = start, end
        while start - low < _WINDOW and _is_in_word(text, low):
            low -= 1
        while high - end < _WINDOW and _is_in_word(text, high):
            high += 1
        return low, high


def _fold(text: str) -> _Folded:
    codes = code_points(text)
    sizes = np.bincount(codes)
    letters = {code: _fold_letter(code) for code in np.flatnonzero(sizes).tolist()}
    sizes[list(letters)] = list(map(len, letters.values()))
    folded, origin = code_points(text.translate(letters)), np.repeat(np.arange(len(text)), sizes[codes])
    kept = np.flatnonzero((folded != _SPACE) | (np.append(_SPACE, folded)[:-1] != _SPACE))
    # A letter ends where the next starts, and so after any accent that was dropped.
    ends = np.append(origin, len(text))[origin.searchsorted(origin[kept], "right")]
    return _Folded(folded[kept].tobytes().decode("utf-32-le"), origin[kept], ends)


def _fold_string(text: str) -> str:
    return " ".join((text.lower() if text.isascii() else "".join(map(_fold_letter, map(ord, text)))).split())


@functools.cache
def _fold_letter(code: int) -> str:
    if (letter := chr(code)).isspace():
        return " "
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", normalise(_ALIKE.get(letter, letter)).casefold()))
