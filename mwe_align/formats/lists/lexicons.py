"""Lists of expressions: the output of `extract`, a list that somebody typed, or those of a .cupt file."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import pairwise, starmap
from typing import NamedTuple

from mwe_align.base.errors import InputError, notices
from mwe_align.base.settings import ACCEPTED, REJECTED
from mwe_align.formats.cells import SAMPLE_LINES
from mwe_align.formats.corpora.conllu import ConlluRow, looks_like_conllu
from mwe_align.formats.corpora.cupt import read_cupt
from mwe_align.formats.corpora.sources import Reading
from mwe_align.formats.corpora.tables import json_rows
from mwe_align.formats.documents.catalogue import document_format, read_with, tell_guess
from mwe_align.formats.documents.document import Document
from mwe_align.formats.lists.cql import has_tokens, parse_cql
from mwe_align.formats.lists.lexicon_tables import ListTable
from mwe_align.formats.reading import decode_blocks, display_name, format_suffix, peek_bytes, split_lines

NO_SCORE = float("-inf")
_TBX_TITLES = ("expression", "pattern", "kind", "score")
_GROUPING = re.compile(r"[\s'’]|[.,](?=.*[.,])")  # of thousands, as in `1.234,5`
_MISREAD_SLOT = ("â€¦", "‚Ä¶")  # UTF-8 opened as Windows or Mac text, then saved again


class LexiconRow(NamedTuple):
    """One entry as its file has it. Only `expression` is never empty."""

    expression: str
    pattern: str = ""
    kind: str = ""
    status: str = ""  # ACCEPTED, REJECTED, or empty if the row has not been reviewed
    score: float = NO_SCORE  # of two matches that overlap, the higher stands


def open_text(row: LexiconRow) -> str:
    """The cell of a lexicon's row that holds CQL, or nothing."""
    if "[" not in row.expression + row.pattern:
        return ""
    if has_tokens(row.pattern):
        return row.pattern
    if not has_tokens(row.expression):
        return ""
    # In tokenised text, `[NUM]` may be a word, which `extract` lists with the pattern `[num]`.
    is_extracted = set(re.findall(r"\[.*?\]", row.expression.lower())) <= set(row.pattern.split())
    return "" if row.pattern and is_extracted else row.expression


def score_of(cell: object) -> float:
    """The number in a cell such as `1,5`, or NO_SCORE. It has six digits, so that it ties as in a file."""
    try:
        score = float(_GROUPING.sub("", str(cell)).replace(",", ".") or NO_SCORE)
    except ValueError:
        return NO_SCORE
    return float(f"{score:.6g}") if NO_SCORE < score < -NO_SCORE else NO_SCORE


@dataclass(frozen=True)
class Lexicon:
    """A list of expressions, and the name by which messages call it."""

    name: str
    entries: Sequence[LexiconRow]  # in the file's order, without the rejected ones
    cupt: Sequence[str] = ()  # the file's lines, if its entries are marked in sentences
    numbers: Mapping[tuple[str, ...], int] = field(default_factory=dict)  # of those, by `lemma_set`
    rejected: Sequence[LexiconRow] = ()

    @property
    def decided(self) -> list[LexiconRow]:
        """The rows that a review accepted or rejected."""
        return [*(entry for entry in self.entries if entry.status), *self.rejected]


NO_LEXICON = Lexicon("", ())
_DEFAULT = Reading()


def read_lexicon(path: str, reading: Reading = _DEFAULT, among_others: bool = False) -> Lexicon:
    """The lexicon in a file of any of its formats. Raises InputError if it has no entry.

    If it is read `among_others`, the lexicon field is not meant for a plain list or the output of `extract`.
    """
    return parse_lexicon(path, read_list_lines(path, reading), reading.lexicon_field, among_others)


def read_list_lines(path: str, reading: Reading) -> list[str]:
    """The lines of any list, in the encoding for lists. XLSX and TBX become TSV, and Parquet JSONL."""
    start, pieces = peek_bytes(path)
    encoding = reading.lexicon_encoding or reading.encoding
    document, form = (
        Document(display_name(path), pieces, encoding, reading.lang),
        document_format(path, start),
    )
    if form in ("parquet", "tbx") and not document_format(path):
        tell_guess(document.name, form)
    if form == "parquet":
        return list(read_with("parquet.parquet_lines", form, document))
    if form == "xlsx":
        return _sheet_lines(document)
    if form == "tbx":
        return list(map(_tsv_line, [_TBX_TITLES, *read_with("termbase.tbx_rows", form, document)]))
    return list(split_lines(decode_blocks(document.name, pieces, encoding, flag="--lexicon-encoding")))


def _sheet_lines(document: Document) -> list[str]:
    """The first sheet that has a column of terms, or else the first."""
    sheets = {
        title: [_tsv_line(cells) for _, cells in rows]
        for title, rows in read_with("sheets.xlsx_sheets", "xlsx", document)
    }
    titled = (
        title
        for title, lines in sheets.items()
        if ListTable.of(document.name, lines[:SAMPLE_LINES]).has_usual_title
    )
    chosen = next(titled, next(iter(sheets), ""))
    if len(sheets) > 1:
        notices.warning(f"{document.name}: read only the sheet {chosen!r}")
    return sheets.get(chosen, [])


def _tsv_line(cells: Sequence[str]) -> str:
    """It ends in a tab, so that no comma in a lone column is taken for the delimiter."""
    texts = (" ".join(cell.split()).replace('"', '""') for cell in cells)
    return "".join(f'"{text}"\t' if '"' in text else f"{text}\t" for text in texts)


def is_cupt(path: str, lines: Sequence[str]) -> bool:
    """Whether a file is CoNLL-U or .cupt, by its suffix or its first lines."""
    return format_suffix(path) in ("cupt", "conllu", "conllup") or looks_like_conllu(lines[:SAMPLE_LINES])


def parse_lexicon(
    path: str, lines: Sequence[str], field: str | None = None, among_others: bool = False
) -> Lexicon:
    """`read_lexicon`, for a file whose lines have been read."""
    name = display_name(path)
    if is_cupt(path, lines):
        if not is_cupt(path, []):
            tell_guess(name, "conllu")
        return cupt_lexicon(name, lines)
    for number, line in enumerate(lines, 1):
        if not line.isascii() and any(map(line.__contains__, _MISREAD_SLOT)):
            raise InputError(
                f"{name}:{number}: … is garbled, so the file is or was once opened in the wrong encoding; "
                "give --lexicon-encoding utf-8, or import the original into the spreadsheet as UTF-8"
            )
    first = next((line.strip() for line in lines if line.strip()), "")
    if first.lower().startswith(("<!doctype html", "<html")):
        raise InputError(f"{name}: is a web page; in a report, accept rows and download them as a lexicon")
    is_json = format_suffix(path) == "jsonl" or re.match(r'[\[{]\s*["{]|[\[{]$', first)
    rows = (_from_json if is_json else _from_table)(name, lines, field, among_others)
    entries = [entry for entry in rows if entry.expression]
    if not entries:
        raise InputError(f"{name}: lists no expression; give one on each line, or the output of mwe extract")
    for text in filter(None, map(open_text, entries)):
        _check_cql(name, lines, text)
    return _reviewed(name, entries) if any(entry.status for entry in entries) else Lexicon(name, entries)


def _check_cql(name: str, lines: Sequence[str], text: str) -> None:
    """Refuse CQL that is not supported now, while its line is known."""
    try:
        parse_cql(text)
    except InputError as error:
        bare = partial(re.compile(r'[\s"\\]').sub, "")  # as each format quotes in its own way
        places = (f":{number}" for number, line in enumerate(lines, 1) if bare(text) in bare(line))
        raise InputError(f"{name}{next(places, '')}: {error}") from None


def _reviewed(name: str, rows: Sequence[LexiconRow]) -> Lexicon:
    """Set the rejected rows apart. Of two decisions on one row, as in joined files, the later holds."""
    if others := [row.status for row in rows if row.status not in ("", ACCEPTED, REJECTED)]:
        notices.warning(
            f"{name}: ignored the status of {len(others):,} rows, such as {others[0][:30]!r}; "
            f"only {ACCEPTED} and {REJECTED} have a meaning"
        )
    last = {(row.expression, row.pattern): row.status for row in rows if row.status in (ACCEPTED, REJECTED)}
    rows = [row._replace(status=last.get((row.expression, row.pattern), "")) for row in rows]
    if rejected := [row for row in rows if row.status == REJECTED]:
        notices.info(f"{name}: {len(rejected):,} of {len(rows):,} rows are rejected, and so left out")
    return Lexicon(name, [row for row in rows if row.status != REJECTED], rejected=rejected)


def cupt_lexicon(name: str, lines: Sequence[str]) -> Lexicon:
    """The lexicon of the expressions that a .cupt file marks.

    There is one entry for each set of lemmas, in its commonest order, with a slot wherever that had a gap.
    """
    seen: dict[tuple[str, ...], Counter[LexiconRow]] = {}
    for sentence in read_cupt(name, lines):
        for category, places in sentence.marked:
            rows = [sentence.words[place] for place in places]
            pattern = with_slots([_lemma(row) for row in rows], places)
            seen.setdefault(lemma_set(rows), Counter())[LexiconRow(pattern, pattern, category)] += 1
    if not seen:
        raise InputError(f"{name}: marks no expression; give a .cupt file with codes such as 1:VID")
    entries = [min(each, key=lambda entry: (-each[entry], entry)) for each in seen.values()]
    return Lexicon(name, entries, lines, {lemmas: number for number, lemmas in enumerate(seen)})


def with_slots(words: Sequence[str], places: Sequence[int]) -> str:
    """Words that stand at these places, with a slot for each gap: `give … up` for the places 1 and 3."""
    slots = [*(" …" * (after > place + 1) for place, after in pairwise(places)), ""]
    return " ".join(word + slot for word, slot in zip(words, slots, strict=False))


def lemma_set(rows: Iterable[ConlluRow]) -> tuple[str, ...]:
    """The sorted lemmas of some words, by which all orders of an expression are one entry."""
    return tuple(sorted(map(_lemma, rows)))


def _lemma(row: ConlluRow) -> str:
    lemma = row.get("LEMMA", "_")
    return (row["FORM"] if lemma in ("_", "") else lemma).lower()


def _from_json(
    name: str, lines: Sequence[str], field: str | None, among_others: bool
) -> Iterator[LexiconRow]:
    start = "".join(lines[:SAMPLE_LINES]).lower()
    own = "expression" if '"expression"' in start else "pattern"
    key = (
        own if field is None or (among_others and '"expression"' in start and '"pattern"' in start) else field
    )
    for row in json_rows(name, iter(lines), [key]):
        fields = {title.lower(): value for title, value in row.fields.items() if isinstance(value, str)}
        yield _entry(
            row.texts[0],
            fields.get("pattern", "") * (key.lower() == own),
            fields.get("kind", ""),
            fields.get("status", ""),
            next((str(value) for title, value in row.fields.items() if title.lower() == "score"), ""),
        )
    notices.info(f"{name}: read field {key!r}")


def _from_table(
    name: str, lines: Sequence[str], field: str | None, among_others: bool
) -> Iterator[LexiconRow]:
    table = ListTable.of(name, lines, field)
    if not table.rows or (among_others and (table.is_plain or table.is_own)):
        field = None
    return starmap(_entry, table.entries(field))


def _entry(term: str, pattern: str = "", kind: str = "", status: str = "", score: str = "") -> LexiconRow:
    text = _cleaned(term)
    pattern = text if pattern == term else pattern and _cleaned(pattern)
    return LexiconRow(text or pattern, pattern, kind and _kind(kind), status.strip().lower(), score_of(score))


def _cleaned(cell: str) -> str:
    """With single spaces, and without the apostrophe that keeps a spreadsheet from running it."""
    text = " ".join(cell.split())
    return text[1:] if "'" in text and text.startswith(("'=", "'+", "'@", "'-")) else text


_kind = lru_cache(maxsize=100)(_cleaned)  # so that rows of one kind share its string
