"""Keyword-in-context lines."""

from collections.abc import Sequence

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.formats.results.concordances import ConcordanceLine, DescribedLine
from mwe_align.text.analysis.unwrapping import plain_text
from mwe_align.text.fields import FieldValues
from mwe_align.text.spelling import fold_case
from mwe_align.workbench.exploration.open_matches import AnyMatches

_SORTED_TOKENS = 5
_LONGEST_WORD = 20  # a cut inside a longer run of characters stays, as in Chinese


def lines_of(
    matches: AnyMatches,
    context: int,
    sort: str = "position",
    shown: Sequence[FieldValues] = (),
    cut_mark: str = "",
) -> list[ConcordanceLine]:
    """A line for each match, in the order `sort`, with at most `context` characters on either side.

    `cut_mark` stands where the sentence goes on.
    """
    quoter, corpus = matches.quoter, matches.quoter.corpus
    first, last = matches.tokens[:, 0], matches.tokens[:, -1]
    opening, closing = quoter.sentences(first)[0], quoter.sentences(last)[1]
    start, end = corpus.start[first].astype(np.int64), corpus.end[last].astype(np.int64)
    # Twice as much is read, because wrapped text is padded with spaces that are not shown.
    lefts = quoter.raw(first, np.maximum(corpus.start[opening], start - 2 * context - 1), start)
    rights = quoter.raw(first, end, np.minimum(corpus.end[closing], end + 2 * context + 1))
    lines = [
        ConcordanceLine(
            *place,
            _cut(plain_text(left, corpus.lang)[::-1], context, cut_mark, len(left) > 2 * context)[::-1],
            match,
            _cut(plain_text(right, corpus.lang), context, cut_mark, len(right) > 2 * context),
            filler,
        )
        for place, left, (match, filler), right in zip(
            quoter.places(first), lefts, matches.texts(), rights, strict=True
        )
    ]
    if shown:
        cells = zip(*([each.values[at] for at in each.at(first).tolist()] for each in shown), strict=True)
        titles = list(map(column_of, shown))
        lines = [
            DescribedLine(**vars(line), fields=dict(zip(titles, own, strict=True)))
            for line, own in zip(lines, cells, strict=True)
        ]
    if sort == "position":
        return lines
    keys = _neighbours(matches, *((first, opening, -1) if sort == "left" else (last, closing, 1)))
    if sort == "filler":
        keys = [[fold_case(line.filler), *key] for line, key in zip(lines, keys, strict=True)]
    return [lines[row] for row in sorted(range(len(lines)), key=keys.__getitem__)]


def column_of(field: FieldValues) -> str:
    """The title of a field's column, which is `doc.line` for one that has the name of ours."""
    return f"doc.{field.name}" if field.name in ConcordanceLine.__match_args__ else field.name


def _cut(text: str, most: int, mark: str, goes_on: bool) -> str:
    if len(text) <= most:
        return text + mark * goes_on
    space = text.rfind(" ", max(most - _LONGEST_WORD, 0), most + 1)
    return text[: most if space < 0 else space] + mark


def _neighbours(matches: AnyMatches, edge: Ints, limit: Ints, step: int) -> list[list[str]]:
    """The forms beside each occurrence, nearest first, as far as its sentence goes."""
    corpus = matches.quoter.corpus
    tokens = edge[:, None] + step * np.arange(1, _SORTED_TOKENS + 1)
    forms = corpus.form[tokens.clip(0, len(corpus.form) - 1)].tolist()
    return [
        [fold_case(corpus.forms.strings[form]) for form in row[:room]]
        for row, room in zip(forms, np.abs(limit - edge).tolist(), strict=True)
    ]
