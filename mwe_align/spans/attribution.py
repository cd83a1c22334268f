"""Which words of a text came from which of its sources, and which came from none."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby, pairwise

from mwe_align.base.arguments import items_of, plain, texts_unless_files
from mwe_align.base.errors import InputError
from mwe_align.base.settings import language_code
from mwe_align.kernels import copy_matching
from mwe_align.spans.fuzzy import Links, grow
from mwe_align.spans.labels import NEVER, comparable, number_pairs
from mwe_align.spans.support import unsupported_words
from mwe_align.spans.words import (
    CLOSING_MARK,
    LETTER_OR_DIGIT,
    LOOSE_LETTER,
    OPENING_MARK,
    WORD_OR_MARK,
    Chars,
    unspaced_joints,
    word_ranges,
)
from mwe_align.text.spelling import fold_case, is_normalised, normalise

_LOOSE_WORD = 3  # letters of Thai or hiragana that are as unlikely to match by chance as a word


@dataclass(frozen=True)
class Difference:
    """Where a fuzzy span departs from its source. `kind` is "changed", "dropped" or "added"."""

    kind: str
    source_text: str
    text: str
    source_chars: Chars
    target_chars: Chars


@dataclass(frozen=True)
class SourcedSpan:
    """A stretch of the target that is also in the source whose index is `source`."""

    text: str
    source: int
    source_chars: Chars
    target_chars: Chars
    differences: list[Difference]


@dataclass(frozen=True)
class UnsupportedWord:
    """A content word or a number of the target that no source has."""

    text: str
    target_chars: Chars


@dataclass(frozen=True)
class Attribution:
    """The result of `copy_spans`. `coverage` is the share of the target's words that were copied."""

    spans: list[SourcedSpan]
    coverage: float
    unsupported: list[UnsupportedWord]


def copy_spans(
    sources: str | Iterable[str],
    target: str,
    *,
    fuzzy: bool = False,
    ignore_case: bool = False,
    min_span: int = 1,
    lang: str | None = None,
) -> Attribution:
    """Find the whole words that `target` copies, in any order, from one source or several.

    With `fuzzy`, a span goes on across changed, dropped and added words, and lists them as `differences`.
    Spans of fewer than `min_span` words are left out. `lang` says whose function words are never
    unsupported; by default the texts tell.

    >>> result = copy_spans("The bridge opened in 1932.", "It opened in 1933.")
    >>> [span.text for span in result.spans], result.coverage, result.unsupported[0].text
    (['opened in'], 0.5, '1933')
    """
    is_several = isinstance(sources, Iterable) and not isinstance(sources, str)
    texts = list(map(plain, items_of(sources, "sources") if is_several else [sources]))
    for text in *texts, target:
        if not isinstance(text, str):
            raise InputError(f"got a {type(text).__name__}; give strings as the sources and as the target")
    texts_unless_files(texts, "sources")
    texts_unless_files([target], "target")
    return Tracing(texts, target, ignore_case).attribution(fuzzy, min_span, lang and language_code(lang))


class Tracing:
    """Traces one target to its sources, for `copy_spans`.

    The sources' tokens lie end to end, with one that equals nothing after each source. A copy is held as
    Links: for each of its tokens, the place in the target and the place among the sources' tokens.
    """

    def __init__(self, sources: Sequence[str], target: str, ignore_case: bool) -> None:
        self._sources, self._target = sources, target
        self._ranges = word_ranges(target)
        tokens = [_tokens(source) for source in sources]
        self._source_tokens = [token for each in tokens for token in each]
        self._starts = list(accumulate((len(each) + 1 for each in tokens), initial=0))
        fold = fold_case if ignore_case else None
        keys = [key for each in tokens for key in (*comparable(each, fold), NEVER)]
        self._sides = number_pairs([(keys, comparable(_tokens(target), fold))])
        self._source_numbers, self._target_numbers = (side.numbers.tolist() for side in self._sides)
        joints = unspaced_joints(target)
        firsts = [at for at, (start, _) in enumerate(self._ranges) if start not in joints]
        # Each word or mark of the target, as the places of its tokens, by the first of them.
        self._units = {first: range(first, end) for first, end in pairwise([*firsts, len(self._ranges)])}
        self._words = {first for first in firsts if LETTER_OR_DIGIT.search(target, *self._ranges[first])}
        self._loose = {first for first in self._words if LOOSE_LETTER.match(target, self._ranges[first][0])}

    def attribution(self, fuzzy: bool, min_span: int, lang: str | None, spans: bool = True) -> Attribution:
        """The result. Without `spans` it lists none, which spares finding their places in the sources."""
        copies = list(filter(None, map(self._whole_words, self._exact_copies())))
        if fuzzy:
            copies = grow(
                copies, self._source_numbers, self._target_numbers, self._source_range, self._whole_words
            )
        copies = [links for links in copies if self._is_long_enough(links, min_span)]
        copied = {place for links in copies for place, _ in links}
        return Attribution(
            [self._span(self._trimmed(links)) for links in copies] if spans else [],
            len(copied & self._words) / max(len(self._words), 1),
            self._unsupported(copied, lang),
        )

    def _exact_copies(self) -> list[Links]:
        """The copies that a greedy search finds: from the left, always the longest match in any source."""
        source, target = self._sides
        origins = copy_matching.match_pairs(*source, *target, copy_matching.FRAGMENTS).tolist()
        for unit in self._units.values():
            # A match may have run into the start of a Chinese word, and the next one have taken the rest.
            first, end = origins[unit[-1]] + 1 - len(unit), origins[unit[-1]] + 1
            if first >= 0 and self._source_numbers[first:end] == self._target_numbers[unit.start : unit.stop]:
                origins[unit.start : unit.stop] = range(first, end)
        diagonals = groupby(enumerate(origins), lambda link: None if link[1] < 0 else link[1] - link[0])
        return [list(links) for shift, links in diagonals if shift is not None]

    def _source_number(self, place: int) -> int:
        return bisect_right(self._starts, place) - 1

    def _source_range(self, place: int) -> range:
        number = self._source_number(place)
        return range(self._starts[number], self._starts[number + 1] - 1)

    def _whole_words(self, links: Links) -> Links:
        """The links, less those of a word of several tokens, as in Chinese, that is only partly copied."""
        origins = dict(links)
        return [
            (place, origins[place])
            for first, origin in links
            if (unit := self._units.get(first)) and all(origins.get(at) == origin + at - first for at in unit)
            for place in unit
        ]

    def _is_long_enough(self, links: Links, min_span: int) -> bool:
        """Whether a copy has `min_span` words, and is more than a letter or two out of Thai or hiragana."""
        words = [place for place, _ in links if place in self._words]
        if len(words) < max(min_span, 1):
            return False
        is_scrap = self._loose.issuperset(words) and not self._loose.isdisjoint((words[0] - 1, words[-1] + 1))
        return not is_scrap or len(words) >= _LOOSE_WORD

    @cached_property
    def _source_ranges(self) -> list[Chars]:
        return [each for source in self._sources for each in (*word_ranges(source), (-1, -1))]

    def _trimmed(self, links: Links) -> Links:
        """A copy without the punctuation at its ends. A mark that is written onto a word stays: `$5`."""

        def belongs(link: tuple[int, int], step: int) -> bool:
            sides = zip(link, (self._ranges, self._source_ranges), strict=True)
            touches = all(
                ranges[min(at, at - step)][1] == ranges[max(at, at - step)][0] for at, ranges in sides
            )
            marks = OPENING_MARK if step < 0 else CLOSING_MARK
            return touches and bool(marks.match(self._target, self._ranges[link[0]][0]))

        words = [
            at for at, (place, _) in enumerate(links) if place in self._words or place not in self._units
        ]
        first, last = words[0], words[-1]
        while first and belongs(links[first - 1], -1):
            first -= 1
        while last + 1 < len(links) and belongs(links[last + 1], 1):
            last += 1
        return links[first : last + 1]

    def _span(self, links: Links) -> SourcedSpan:
        number, differences = self._source_number(links[0][1]), []
        for before, after in pairwise(links):
            here = _between(self._ranges, before[0], after[0])
            there = _between(self._source_ranges, before[1], after[1])
            text, source_text = self._target[slice(*here)], self._sources[number][slice(*there)]
            if text or source_text:
                kind = "changed" if text and source_text else "added" if text else "dropped"
                differences.append(Difference(kind, source_text, text, there, here))
        here = self._ranges[links[0][0]][0], self._ranges[links[-1][0]][1]
        there = self._source_ranges[links[0][1]][0], self._source_ranges[links[-1][1]][1]
        return SourcedSpan(self._target[slice(*here)], number, there, here, differences)

    def _unsupported(self, copied: set[int], lang: str | None) -> list[UnsupportedWord]:
        words = list(self._word_ranges(copied))
        found = unsupported_words(self._target, words, self._sources, self._source_tokens, lang)
        return [UnsupportedWord(self._target[slice(*chars)], chars) for chars in found]

    def _word_ranges(self, copied: set[int]) -> Iterator[Chars]:
        """The start and end of each word of the target. In Thai or hiragana, an uncopied run is a word."""
        for is_loose, group in groupby(self._units.values(), lambda unit: unit[0] in self._loose):
            units = [unit for unit in group if unit[0] in self._words]
            if is_loose:
                runs = (
                    list(run)
                    for was_copied, run in groupby(units, lambda unit: unit[0] in copied)
                    if not was_copied
                )
                units = [range(run[0].start, run[-1].stop) for run in runs if len(run) >= _LOOSE_WORD]
            yield from ((self._ranges[unit[0]][0], self._ranges[unit[-1]][1]) for unit in units)


def _tokens(text: str) -> list[str]:
    tokens = WORD_OR_MARK.findall(text, concurrent=False)
    return tokens if is_normalised(text) else list(map(normalise, tokens))


def _between(ranges: Sequence[Chars], before: int, after: int) -> Chars:
    """The characters of the tokens between two places. If there are none, the empty range after the first."""
    if after == before + 1:
        return ranges[before][1], ranges[before][1]
    return ranges[before + 1][0], ranges[after - 1][1]
