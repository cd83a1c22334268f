"""Which cells of a typed list, or of a saved table, are its entries."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from operator import itemgetter

from mwe_align.base.errors import InputError, notices
from mwe_align.base.settings import ACCEPTED, KINDS, REJECTED
from mwe_align.formats.cells import SAMPLE_LINES, Cells, quoted_cells, tab_cells
from mwe_align.formats.corpora.tables import TABLE_SUFFIXES
from mwe_align.formats.lists.cql import has_tokens
from mwe_align.formats.reading import format_suffix
from mwe_align.formats.table_shape import (
    DELIMITERS,
    column_number,
    filled_cells,
    find_list_delimiter,
    matching_titles,
    title_listing,
)

_TITLE_ROWS = 10  # how far down a header may stand
_OWN_TITLES = ("expression", "pattern")
_OWN_SCORE = 5  # the place of that column in the output of `extract`
_TITLES = ("expression", "expressions", "term", "terms", "mwe", "mwes", "phrase", "phrases", "pattern")
_COMMENT = re.compile(r"#+(?: |$)")  # in a plain list; `#MeToo movement` is an entry
_IN_QUOTES = re.compile(r'\s*"(.*)"\s*')
_HAS_WORDS = re.compile(r"[^\W\d_]")
_HAS_TWO_WORDS = re.compile(r"[^\W_][^\w,;]+[^\W\d_]|[^\W\d_]_[^\W\d_]")


class UnclearColumnError(InputError):
    """Lines that may hold several entries each, or else an entry and a note. `field` is the first's."""

    field = ""


@dataclass(frozen=True)
class ListTable:
    """The rows of a list that are neither empty nor comments. A plain list has one cell in each."""

    name: str
    delimiter: str | None
    lines: Sequence[str]  # with comments emptied

    @staticmethod
    def of(name: str, lines: Sequence[str], field: str | None = None) -> "ListTable":
        """Cut a file's lines into cells. `field` is the column that the user named, if any."""

        def has_title(cells: Sequence[str]) -> bool:
            is_named = field and not column_number(field) and matching_titles(_titles(cells), field)
            return bool(is_named) or any(title.lower() in _OWN_TITLES for title in _titles(cells))

        def is_comment(line: str) -> bool:
            return (
                bool(_COMMENT.match(line))
                and not is_table
                and not has_title(re.split(f"[{DELIMITERS}]", line))
            )

        is_table, delimiter = format_suffix(name) in TABLE_SUFFIXES, None
        sample = list(islice((line for line in lines if line.strip() and not is_comment(line)), SAMPLE_LINES))
        if sample and not has_title(sample[:1]):
            delimiter = find_list_delimiter(name, sample, lambda row: len(row) > 1 and has_title(row))
        lines = ["" if is_comment(line) and not (delimiter and delimiter in line) else line for line in lines]
        return ListTable(name, delimiter, lines)

    def all_rows(self) -> Iterator[Cells]:
        """Every row with its line number. They are cut anew each time, as a long table's take much memory."""
        return (row for row in _split(self.name, self.lines, self.delimiter) if any(map(str.strip, row[1])))

    @cached_property
    def rows(self) -> list[Cells]:
        """The first rows, which show the table's shape."""
        return list(islice(self.all_rows(), SAMPLE_LINES))

    @cached_property
    def is_plain(self) -> bool:
        """Whether no row has a second cell with anything in it."""
        return self.delimiter is None or all(filled_cells(cells) == 1 for _, cells in self.all_rows())

    @property
    def is_own(self) -> bool:
        """Whether it has the columns that `extract` writes."""
        return any(_is_own_header(cells) or _is_own_row(cells) for _, cells in self.rows[:_TITLE_ROWS])

    @property
    def has_usual_title(self) -> bool:
        """Whether a title such as `term` names the column of its entries."""
        return self._titled_column()[0] is not None

    def has_field(self, field: str) -> bool:
        """Whether it has a column of this name or number."""
        if number := column_number(field):
            return any(len(cells) >= number for _, cells in self.all_rows())
        return self._header_with(field) is not None

    def entries(self, field: str | None) -> Iterator[tuple[str, ...]]:
        """Each row's expression and, if the table has them, its pattern, kind, status and score."""
        rows = (cells for _, cells in self.all_rows())
        if field is None and self.rows and all(_is_own_row(cells) for _, cells in self.all_rows()):
            self._report("1", 0, 0)  # as grep and tail leave the output of `extract`
            return ((*cells[:3], _last_status(cells), _cell(cells, _OWN_SCORE)) for cells in rows)
        if field is None and self.is_plain:
            first = "".join(self.rows[0][1]) if self.rows else ""
            title, texts = _titles([first])[0].lower(), map("".join, rows)
            if title not in _TITLES:
                return zip(texts, strict=True)
            notices.info(f"{self.name}: took its first line, {first.strip()!r}, for a title")
            return ((text, text * (title == "pattern")) for text in texts if text != first)
        header, column = self._titled_column() if field is None else self._named_column(field)
        if header is None or column is None:
            return zip(self._without_header(column), strict=True)
        return self._below_header(header, column)

    def _below_header(self, header: int, column: int) -> Iterator[tuple[str, ...]]:
        header_cells = self.rows[header][1]
        titles = _titles(header_cells)
        lower = list(map(str.lower, titles))
        title = _cell(titles, column)
        # The pattern of a row stands for its expression, and for no other column.
        wanted = ("pattern" if title.lower() in _TITLES else None, "kind", "status", "score")
        places = [column, *(lower.index(each) if each in lower else -1 for each in wanted)]
        chosen, empty = itemgetter(*places), 0
        padding = [""] * (max(places) + 1)  # for short rows, and for the place -1 of an absent column
        for _, cells in islice(self.all_rows(), header + 1, None):
            if cells != header_cells:  # files that were joined repeat their header
                entry = chosen(cells + padding)
                empty += not (entry[0].strip() or entry[1].strip())
                yield entry
        self._report(title_listing([title]), header, empty)

    def _header_with(self, title: str) -> int | None:
        top = enumerate(self.rows[:_TITLE_ROWS])
        found = [at for at, (_, cells) in top if matching_titles(_titles(cells), title)]
        return next((at for at in found if self._may_be_header(at)), None)

    def _may_be_header(self, at: int) -> bool:
        """Whether row `at` can be the header: the rows above it are narrower, as a sheet's title is."""
        if not at or _is_own_header(self.rows[at][1]):
            return True
        above = max(filled_cells(cells) for _, cells in self.rows[:at])
        cells, below = self.rows[at][1], self.rows[at + 1 : SAMPLE_LINES]
        is_wide = filled_cells(cells) > above and not any(cell.strip().isdecimal() for cell in cells)
        return is_wide and 2 * sum(len(row) > above for _, row in below) > len(below)

    def _titled_column(self) -> tuple[int | None, int | None]:
        """The place of the header and of the entries' column, if a usual title such as `term` tells them."""
        for at, (_, cells) in enumerate(self.rows[:_TITLE_ROWS]):
            titles = list(map(str.lower, _titles(cells)))
            column = next((titles.index(title) for title in _TITLES if title in titles), None)
            if column is not None and self._may_be_header(at) and not self._is_label(at, column):
                return at, column
        return None, None

    def _is_label(self, at: int, column: int) -> bool:
        """Whether a seeming title is a remark on the entry to its left, as in `ice cream⇥term`."""
        cells = self.rows[at][1]
        if _is_own_header(cells) or not any(map(_HAS_TWO_WORDS.search, cells[:column])):
            return False
        below = [row for _, row in self.rows[at + 1 : SAMPLE_LINES] if row != cells]
        return not _is_mostly(_HAS_TWO_WORDS, below, column)

    def _named_column(self, field: str) -> tuple[int | None, int]:
        if not self.has_field(field):
            line, cells = max(self.rows[:_TITLE_ROWS], key=lambda row: filled_cells(row[1]))
            raise InputError(
                f"{self.name}:{line}: no column {field!r} among {title_listing(cells)}; "
                "give --lexicon-field one of these or its number, or leave it out"
            )
        if number := column_number(field):
            return self._titled_column()[0], number - 1
        header = self._header_with(field) or 0
        line, cells = self.rows[header]
        first, *others = matching_titles(_titles(cells), field)
        if others:
            raise InputError(f"{self.name}:{line}: several columns are called {field!r}; give its number")
        return header, first

    def _without_header(self, column: int | None) -> list[str]:
        rows = (cells for _, cells in self.all_rows())
        if column is not None:
            texts = [_cell(cells, column) for cells in rows]
        else:
            test, column = _text_column([cells for _, cells in self.rows])
            self._check_is_clear(test, column)
            # A row that was indented has its entry further right.
            texts = [
                _cell(cells, column).strip() or next(filter(_HAS_WORDS.search, cells), "") for cells in rows
            ]
        self._report(str(column + 1), 0, len(texts) - filled_cells(texts))
        return texts

    def _check_is_clear(self, test: re.Pattern[str], column: int) -> None:
        """Raise UnclearColumnError for a line such as `ice cream, hot dog`, which may hold two entries."""
        for line, cells in self.all_rows():
            others = list(filter(test.search, cells[column + 1 :]))
            is_typed = self.delimiter != "\t" and any(cell.startswith(" ") for cell in others)
            if others and _cell(cells, column).strip() and (is_typed or len(self.rows) == 1):
                error = UnclearColumnError(
                    f"{self.name}:{line}: {self.delimiter!r} parts several phrases on this line; put each "
                    "entry on a line of its own, in quotes if it holds that mark, or give --lexicon-field"
                )
                error.field = str(column + 1)
                raise error

    def _report(self, column: str, above: int, empty: int) -> None:
        notices.info(f"{self.name}: read column {column}")
        if above:
            notices.warning(
                f"{self.name}: skipped what stands above the header in line {self.rows[above][0]}"
            )
        if empty:
            notices.warning(f"{self.name}: skipped {empty:,} rows that have nothing in column {column}")


def _titles(cells: Sequence[str]) -> list[str]:
    return [cell.strip().strip('"\ufeff').strip() for cell in cells]


def _is_own_header(cells: Sequence[str]) -> bool:
    return set(_OWN_TITLES) <= set(map(str.lower, _titles(cells)))


def _is_own_row(cells: Sequence[str]) -> bool:
    return len(cells) > 3 and cells[2] in KINDS and cells[3].isdecimal()


def _last_status(cells: Sequence[str]) -> str:
    return cells[-1] if cells[-1].strip().lower() in (ACCEPTED, REJECTED) else ""


def _split(name: str, lines: Sequence[str], delimiter: str | None) -> Iterator[Cells]:
    if delimiter is None:
        bare = (_unquoted(line) if '"' in line else line for line in lines)
        return enumerate(([line.rstrip(DELIMITERS)] for line in bare), 1)
    return tab_cells(name, iter(lines), True) if delimiter == "\t" else quoted_cells(name, lines, delimiter)


def _unquoted(line: str) -> str:
    """A lone cell without the quotes around it. Those of `"take" [] "account"` are CQL, and stay."""
    if not (found := _IN_QUOTES.fullmatch(line)):
        return line
    if '"' not in found[1].replace('""', ""):
        return found[1].replace('""', '"')
    return line if has_tokens(line) and not found[1].startswith("[") else found[1]


def _text_column(rows: Sequence[Sequence[str]]) -> tuple[re.Pattern[str], int]:
    """The first column that is mostly phrases, or else mostly words, with the test that it passed."""
    width = min(max(map(len, rows), default=0), SAMPLE_LINES)
    tests = ((test, column) for test in (_HAS_TWO_WORDS, _HAS_WORDS) for column in range(width))
    return next(((test, column) for test, column in tests if _is_mostly(test, rows, column)), (_HAS_WORDS, 0))


def _is_mostly(test: re.Pattern[str], rows: Sequence[Sequence[str]], column: int) -> bool:
    return sum(bool(test.search(_cell(row, column))) for row in rows) > len(rows) / 3


def _cell(row: Sequence[str], place: int | None) -> str:
    return row[place] if place is not None and place < len(row) else ""
