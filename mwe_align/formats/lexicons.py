"""Lists of expressions: the output of `extract`, a list that somebody typed, or those of a .cupt file."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise
from typing import NamedTuple

from mwe_align.base.errors import InputError
from mwe_align.formats.cells import SAMPLE_LINES, Cells, quoted_cells, tab_cells
from mwe_align.formats.conllu import ConlluRow, looks_like_conllu
from mwe_align.formats.cupt import read_cupt
from mwe_align.formats.reading import display_name, format_suffix, read_lines
from mwe_align.formats.table_shape import DELIMITERS, filled_cells, find_delimiter, find_header
from mwe_align.formats.tables import json_rows

_TITLE_ROWS = 10  # how far down a header may stand
_OWN_TITLES = ("expression", "pattern")
_OTHER_TITLES = ("expressions", "term", "terms", "mwe", "mwes", "phrase", "phrases")
_HAS_WORDS = re.compile(r"[^\W\d_]")
_HAS_TWO_WORDS = re.compile(r"[^\W_][^\w,;]+[^\W\d_]|[^\W\d_]_[^\W\d_]")
_MISREAD_SLOT = ("â€¦", "‚Ä¶")  # UTF-8 opened as Windows or Mac text, then saved again


class LexiconRow(NamedTuple):
    """One entry as its file has it. Only `expression` is never empty."""

    expression: str
    pattern: str = ""
    kind: str = ""


@dataclass(frozen=True)
class Lexicon:
    """A list of expressions, and the name by which messages call it."""

    name: str
    entries: Sequence[LexiconRow]  # in the file's order
    cupt: Sequence[str] = ()  # the file's lines, if its entries are marked in sentences
    numbers: Mapping[tuple[str, ...], int] = field(default_factory=dict)  # of those, by `lemma_set`


def read_lexicon(path: str, encoding: str = "utf-8") -> Lexicon:
    """The lexicon in a file of any of its formats. Raises InputError if it has no entry."""
    return parse_lexicon(path, list(read_lines(path, encoding)))


def is_cupt(path: str, lines: Sequence[str]) -> bool:
    """Whether a file is CoNLL-U or .cupt, by its suffix or its first lines."""
    return format_suffix(path) in ("cupt", "conllu", "conllup") or looks_like_conllu(lines[:SAMPLE_LINES])


def parse_lexicon(path: str, lines: Sequence[str]) -> Lexicon:
    """`read_lexicon`, for a file whose lines have been read."""
    name = display_name(path)
    if is_cupt(path, lines):
        return cupt_lexicon(name, lines)
    for number, line in enumerate(lines, 1):
        if not line.isascii() and any(mark in line for mark in _MISREAD_SLOT):
            raise InputError(
                f"{name}:{number}: … is garbled, so the file was once opened in the wrong encoding; "
                "import the original into the spreadsheet as UTF-8 and save it again"
            )
    first = next((line.strip() for line in lines if line.strip()), "")
    if first.lower().startswith(("<!doctype html", "<html")):
        raise InputError(f"{name}: is a web page; in a report, tick the rows and download them as a lexicon")
    is_json = format_suffix(path) == "jsonl" or re.match(r'[\[{]\s*["{]|[\[{]$', first)
    entries = [entry for entry in (_from_json if is_json else _from_table)(name, lines) if entry.expression]
    if not entries:
        raise InputError(f"{name}: lists no expression; give one on each line, or the output of mwe extract")
    return Lexicon(name, entries)


def cupt_lexicon(name: str, lines: Sequence[str]) -> Lexicon:
    """The lexicon of the expressions that a .cupt file marks.

    There is one entry for each set of lemmas, in its commonest order, with a slot wherever that had a gap.
    """
    seen: dict[tuple[str, ...], Counter[LexiconRow]] = {}
    for sentence in read_cupt(name, lines):
        for category, places in sentence.marked:
            rows = [sentence.words[place] for place in places]
            slots = [*(" …" * (after > place + 1) for place, after in pairwise(places)), ""]
            lemmas = [_lemma(row) for row in rows]
            pattern = " ".join(lemma + slot for lemma, slot in zip(lemmas, slots, strict=True))
            seen.setdefault(lemma_set(rows), Counter())[LexiconRow(pattern, pattern, category)] += 1
    if not seen:
        raise InputError(f"{name}: marks no expression; give a .cupt file with codes such as 1:VID")
    entries = [min(each, key=lambda entry: (-each[entry], entry)) for each in seen.values()]
    return Lexicon(name, entries, lines, {lemmas: number for number, lemmas in enumerate(seen)})


def lemma_set(rows: Iterable[ConlluRow]) -> tuple[str, ...]:
    """The sorted lemmas of some words, by which all orders of an expression are one entry."""
    return tuple(sorted(map(_lemma, rows)))


def _lemma(row: ConlluRow) -> str:
    lemma = row.get("LEMMA", "_")
    return (row["FORM"] if lemma in ("_", "") else lemma).lower()


def _from_json(name: str, lines: Sequence[str]) -> Iterator[LexiconRow]:
    key = "expression" if any('"expression"' in line.lower() for line in lines[:SAMPLE_LINES]) else "pattern"
    for row in json_rows(name, iter(lines), [key]):
        fields = {title.lower(): value for title, value in row.fields.items() if isinstance(value, str)}
        yield _entry(row.texts[0], fields.get("pattern", ""), fields.get("kind", ""))


def _from_table(name: str, lines: Sequence[str]) -> Iterator[LexiconRow]:
    lines = ["" if _is_comment(line) else line for line in lines]
    sample = list(islice(filter(str.strip, lines), SAMPLE_LINES))
    delimiter = find_delimiter(name, sample, _has_own_title, ragged=True)
    rows = (row for row in _split(name, lines, delimiter) if filled_cells(row[1]))
    header, above = find_header(rows, _is_header, _TITLE_ROWS)
    if header is None:
        body = [cells for _, cells in chain(above, rows)]
        column = _text_column(body[:SAMPLE_LINES])
        return (_entry(_cell(cells, column)) for cells in body)
    titles = list(map(_title, header[1]))
    shown = next((title for title in ("expression", *_OTHER_TITLES) if title in titles), "pattern")
    places = [titles.index(title) if title in titles else None for title in (shown, "pattern", "kind")]
    # Files that were joined repeat their header.
    return (_entry(*(_cell(cells, place) for place in places)) for _, cells in rows if cells != header[1])


def _title(cell: str) -> str:
    return cell.strip().strip('"\ufeff').strip().lower()


def _has_own_title(cells: Sequence[str]) -> bool:
    return any(_title(cell) in _OWN_TITLES for cell in cells)


def _is_comment(line: str) -> bool:
    return line.startswith("#") and not _has_own_title(re.split(f"[{DELIMITERS}]", line))


def _is_header(cells: Sequence[str], above: Sequence[Cells]) -> bool:
    """Whether a row names the columns. In a list of one column, `term` below an entry is an entry too."""
    titles = list(map(_title, cells))
    if "expression" in titles:
        return True
    is_wider = all(filled_cells(titles) > filled_cells(row) for _, row in above)
    return is_wider and any(title in titles for title in (*_OWN_TITLES, *_OTHER_TITLES))


def _split(name: str, lines: Sequence[str], delimiter: str | None) -> Iterator[Cells]:
    if delimiter is None:
        return enumerate(([re.sub(r'^\s*"(.*)"\s*$', r"\1", line).rstrip(DELIMITERS)] for line in lines), 1)
    return tab_cells(name, iter(lines), True) if delimiter == "\t" else quoted_cells(name, lines, delimiter)


def _text_column(rows: Sequence[Sequence[str]]) -> int:
    """Without a header: the first column that is mostly phrases, or else the first that is mostly words."""
    width = min(max(map(len, rows), default=0), SAMPLE_LINES)
    for test in (_HAS_TWO_WORDS, _HAS_WORDS):
        for column in range(width):
            if sum(bool(test.search(_cell(row, column))) for row in rows) > len(rows) / 3:
                return column
    return 0


def _cell(row: Sequence[str], place: int | None) -> str:
    return row[place] if place is not None and place < len(row) else ""


def _entry(expression: str, pattern: str = "", kind: str = "") -> LexiconRow:
    # The apostrophe is the one that keeps a spreadsheet from running the cell.
    expression, pattern, kind = (
        re.sub(r"^'(?=[=+@-])", "", " ".join(cell.split())) for cell in (expression, pattern, kind)
    )
    return LexiconRow(expression or pattern, pattern, kind)
