"""Copy labels as text: tags, CoNLL columns, and coloured for a human."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.formats.corpora.tables import TableRow
from mwe_align.formats.escaping import printable
from mwe_align.spans.labels import Spans, comparable, tag_strings
from mwe_align.spans.tokens import TextTokens, Tokenized, without_spaces

_COLOURS = (32, 36, 35, 33, 34)  # ANSI green, cyan, magenta, yellow and blue
_SHOWN_CONTEXT = 40  # characters of a long source that are kept on each side of a span


@dataclass(frozen=True)
class Labelled:
    """Some pairs with their tokens and their copied spans."""

    rows: Sequence[TableRow]
    tokenized: Tokenized
    spans: Spans

    def tags(self) -> list[str]:
        return tag_strings(self.spans, self.tokenized.targets)

    @cached_property
    def details(self) -> list[tuple[TextTokens, ...]]:
        """The tokens of each source, and those of each target."""
        return list(zip(*map(self.tokenized.details, range(len(self.rows))), strict=True))

    def span_table(self) -> tuple[Ints, Ints]:
        """A row for each span, and the bounds of each pair's rows.

        A row has four ranges: its tokens in the source and in the target, then its characters in each.
        """
        spans, (sources, targets, *_) = self.spans, self.tokenized
        bounds = spans.target.searchsorted(targets.bounds)
        pairs = np.repeat(np.arange(len(self.rows)), np.diff(bounds))
        table = np.empty((len(pairs), 4, 2), np.int64)
        for side, (first, own) in enumerate(
            [(spans.source, sources), (spans.target - targets.bounds[pairs], targets)]
        ):
            offsets = np.concatenate(
                [each.offsets for each in self.details[side] if len(each.offsets)] or [[(0, 0)]]
            )
            table[:, side, 0], table[:, side, 1] = first, first + spans.length
            table[:, 2 + side] = offsets[own.bounds[pairs, None] + table[:, side] - [0, 1], [0, 1]]
            for row, pair in enumerate(pairs.tolist() if self.details[side][0].ids is not None else ()):
                table[row, 2 + side] = without_spaces(
                    self.rows[pair].texts[side], *table[row, 2 + side].tolist()
                )
        return table.reshape(-1, 8), bounds


def as_tags(labelled: Labelled) -> str:
    """A line for each pair, such as `O B I`."""
    return "".join([" ".join(tags) + "\n" for tags in labelled.tags()])


def as_conll(labelled: Labelled) -> str:
    """A line with a token and its tag for each target token, and an empty line after each pair."""
    lines = []
    for pair, (row, tags) in enumerate(zip(labelled.rows, labelled.tags(), strict=True)):
        tokens = token_texts(row.texts[1], labelled.details[1][pair])
        lines += [f"{printable(token)}\t{tag}\n" for token, tag in zip(tokens, tags, strict=True)]
        lines.append("\n")
    return "".join(lines)


def token_texts(text: str, tokens: TextTokens) -> list[str]:
    """A text's tokens as strings."""
    return tokens.pieces or [text[start:end] for start, end in comparable(tokens.offsets)]


def for_a_human(labelled: Labelled, coloured: bool) -> Iterator[str]:
    """Each pair's texts, with each copied span in a colour of its own, or else in brackets."""
    table, bounds = labelled.span_table()
    for row, (low, high) in zip(labelled.rows, pairwise(bounds.tolist()), strict=True):
        source = _painted(row.texts[0], table[low:high, 4:6].tolist(), coloured, shorten=True)
        target = _painted(row.texts[1], table[low:high, 6:].tolist(), coloured, shorten=False)
        yield f"line {row.line}\n  source: {source}\n  target: {target}\n"


def _painted(text: str, spans: list[list[int]], coloured: bool, shorten: bool) -> str:
    def paint(part: str, number: int) -> str:
        return f"\x1b[4;{_COLOURS[number % len(_COLOURS)]}m{part}\x1b[0m" if coloured else f"[{part}]"

    def between(start: int, end: int) -> str:
        part = text[start:end]
        if shorten and len(part) > 3 * _SHOWN_CONTEXT:
            part = f"{part[:_SHOWN_CONTEXT]} … {part[-_SHOWN_CONTEXT:]}"
        return _one_line(part)

    parts, done = [], 0
    for number, (start, end) in sorted(enumerate(spans), key=lambda span: span[1]):
        if end > max(start, done):  # fragments can take the same source text twice
            parts += [between(done, start), paint(_one_line(text[max(start, done) : end]), number)]
            done = end
    return "".join([*parts, between(done, len(text))])


def _one_line(text: str) -> str:
    return printable(text.replace("\n", " "))
