"""The results of tracing some pairs: as columns for JSONL, and as objects for `copy_spans` and the page."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints, bounds_of, expand_ranges, run_bounds
from mwe_align.base.parallel import Item
from mwe_align.kernels import roles, support
from mwe_align.spans.tracing.attribution import (
    Attribution,
    Difference,
    Sentence,
    SourcedSpan,
    UnsupportedWord,
)
from mwe_align.spans.tracing.copies import Copies
from mwe_align.spans.tracing.pairs import Pair, Pairs
from mwe_align.spans.tracing.support import SUPPORTED, judge, support_of
from mwe_align.spans.words import CLOSING_MARK, OPENING_MARK, Chars

_Link = tuple[int, int]  # a token of a target, and the one that it is copied from
_TELLING_WORDS = 3  # function words, which then say as much as one content word


class Words(NamedTuple):
    """The UnsupportedWords of all targets as columns, and the bounds of each target's rows."""

    texts: list[str]
    start: Ints
    end: Ints
    bounds: Ints


class Sentences(NamedTuple):
    """Likewise their Sentences. Where `source` is -1, there is none."""

    start: Ints
    end: Ints
    source: Ints
    source_start: Ints
    source_end: Ints
    support: Floats
    is_supported: Flags
    bounds: Ints

    def rows(self) -> Iterator[Sentence]:
        for start, end, source, *rest in zip(*(column.tolist() for column in self[:-1]), strict=True):
            place = (source, (rest[0], rest[1])) if source >= 0 else (None, None)
            yield Sentence((start, end), *place, *rest[2:])


class Tracing:
    """One or more pairs, traced by the settings of `copy_spans`. No pair's result depends on the others."""

    def __init__(
        self,
        pairs: Sequence[Pair],
        ignore_case: bool = False,
        fuzzy: bool = False,
        min_span: int = 1,
        lang: str | None = None,
    ) -> None:
        self._pairs = Pairs(pairs)
        self._judged = judge(self._pairs, lang)
        self._copies = Copies(self._pairs, self._judged.faults, ignore_case, fuzzy, min_span)

    @cached_property
    def coverages(self) -> list[float]:
        """For each target, the share of its words that were copied."""
        copies, bounds = self._copies, self._pairs.targets - self._pairs.split
        copied, words = (
            np.diff(bounds_of(each)[bounds]) for each in (copies.is_word & copies.is_same, copies.is_word)
        )
        shares: list[float] = (copied / np.maximum(words, 1)).tolist()
        return shares

    @cached_property
    def unsupported(self) -> Words:
        pairs, faults = self._pairs, self._judged.faults
        places = pairs.split + np.flatnonzero(faults[pairs.split :])
        goes_on = (faults[places] & support.CONTINUED > 0) | (pairs.tokens.role[places] & roles.JOINED > 0)
        bounds = np.append(np.flatnonzero(~goes_on | (np.diff(places, prepend=-2) > 1)), len(places))
        first, last = places[bounds[:-1]], places[bounds[1:] - 1]
        return Words(pairs.strings(first, last), *pairs.chars(first, last), first.searchsorted(pairs.targets))

    @cached_property
    def sentences(self) -> Sentences:
        pairs, rows = self._pairs, self._judged.sentences
        start, end, there, there_end = rows[:, :4].T
        source, shares = np.where(there < 0, -1, pairs.source_of(there.clip(0))), support_of(rows)
        places = *pairs.chars(start, end - 1), source, *pairs.chars(there.clip(0), there_end.clip(1) - 1)
        return Sentences(*places, shares, shares > SUPPORTED, start.searchsorted(pairs.targets))

    @cached_property
    def spans(self) -> list[list[SourcedSpan]]:
        """For each target, its spans."""
        here, bounds = self._linked
        first = here[bounds[:-1]]
        sources = self._pairs.source_of(self._copies.origin[first]).tolist()
        spans = list(map(self._span, np.split(here, bounds[1:-1]), sources))
        return _in_groups(spans, first.searchsorted(self._pairs.targets - self._pairs.split))

    def telling_spans(self) -> list[list[SourcedSpan]]:
        """`spans`, without those of one or two function words, which any text has."""
        here, bounds = self._linked
        role = self._pairs.tokens.role[self._pairs.split + here]
        weights = self._copies.is_word[here] * np.where(role & roles.FUNCTION, 1, _TELLING_WORDS)
        is_telling = iter((np.diff(bounds_of(weights)[bounds]) >= _TELLING_WORDS).tolist())
        return [[span for span in own if next(is_telling)] for own in self.spans]

    def attributions(self) -> list[Attribution]:
        """For each target, what `copy_spans` gives."""
        texts, starts, ends, bounds = self.unsupported
        words = list(map(UnsupportedWord, texts, zip(starts.tolist(), ends.tolist(), strict=True)))
        sentences = _in_groups(list(self.sentences.rows()), self.sentences.bounds)
        return list(map(Attribution, self.spans, self.coverages, _in_groups(words, bounds), sentences))

    @cached_property
    def _linked(self) -> tuple[Ints, Ints]:
        """The targets' tokens that have an origin, and the bounds of each span's."""
        here = np.flatnonzero(self._copies.origin >= 0)
        return here, run_bounds(self._copies.copy[here])

    @cached_property
    def _signs(self) -> set[int]:
        """The marks that lead up to a number, such as its sign."""
        first, first_mark = self._judged.numbers[:, [roles.FIRST, roles.FIRST_MARK]].T
        return set(expand_ranges(first_mark, first - first_mark)[0].tolist())

    def _span(self, places: Ints, source: int) -> SourcedSpan:
        pairs, (_, start, end, _) = self._pairs, self._pairs.tokens
        links = list(zip((places + pairs.split).tolist(), self._copies.origin[places].tolist(), strict=True))
        offsets = pairs.offsets[pairs.text_of(np.array(links[0]))].tolist()
        first, last = self._trimmed(links)

        def between(before: _Link, after: _Link) -> Iterator[tuple[str, Chars]]:
            """On each side, what lies between two links. If nothing does, the empty range after the first."""
            for one, other, offset in zip(before, after, offsets, strict=True):
                low, high = (start[one + 1], end[other - 1]) if other > one + 1 else (end[one], end[one])
                yield pairs.text[low:high], (int(low) - offset, int(high) - offset)

        edges = (links[first][0] - 1, links[first][1] - 1), (links[last][0] + 1, links[last][1] + 1)
        equal = compress(links[first : last + 1], self._copies.is_same[places[first:]].tolist())
        differences = []
        for before, after in pairwise([edges[0], *equal, edges[1]]):
            if after[0] - before[0] > 1 or after[1] - before[1] > 1:
                (new, here), (old, there) = between(before, after)
                kind = "changed" if new and old else "added" if new else "dropped"
                differences.append(Difference(kind, old, new, there, here))
        (text, here), (_, there) = between(*edges)
        return SourcedSpan(text, source, there, here, differences)

    def _trimmed(self, links: Sequence[_Link]) -> tuple[int, int]:
        """A copy's first and last link, without the marks at its ends. One that is written onto it stays."""
        text, (_, start, end, role) = self._pairs.text, self._pairs.tokens

        def belongs(link: _Link, step: int) -> bool:
            touches = all(end[min(at, at - step)] == start[max(at, at - step)] for at in link)
            is_mark = (OPENING_MARK if step < 0 else CLOSING_MARK).match(text, start[link[0]])
            return (touches and bool(is_mark)) or (step < 0 and link[0] in self._signs)

        first, last = np.flatnonzero(role[[here for here, _ in links]] & roles.WORD)[[0, -1]].tolist()
        while first and belongs(links[first - 1], -1):
            first -= 1
        while last + 1 < len(links) and belongs(links[last + 1], 1):
            last += 1
        return first, last


def _in_groups(items: list[Item], bounds: Ints) -> list[list[Item]]:
    return [items[low:high] for low, high in pairwise(bounds.tolist())]
