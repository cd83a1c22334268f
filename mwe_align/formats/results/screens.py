"""Results as tables for a terminal, fitted to its width."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from os.path import commonprefix, splitext

from wcwidth import ljust, rjust, wcswidth

from mwe_align.base.entry import Entries, SharedPassage
from mwe_align.base.settings import BUNDLE_KIND
from mwe_align.formats.escaping import printable
from mwe_align.formats.results.concordances import ConcordanceLine
from mwe_align.formats.results.grid import aligned, end_of, shortened, start_of
from mwe_align.formats.results.writers import cells_of

Quotation = Sequence[str]  # the text before a match, the match, and the text after it
Highlight = Callable[[str], str]

_LEAST_TEXT, _LEAST_EXAMPLE, _LEAST_CONTEXT = 20, 30, 10  # cells of a terminal
_OPTIONAL = ("kind", "gapped", "score", "reordered")  # they give way to the example, the last first
_TEXT_COLUMNS = ("expression", "kind", "new", "variants")


def expression_table(
    entries: Entries, examples: Sequence[Quotation], rank_by: str, width: int, highlight: Highlight
) -> Iterator[str]:
    """The main columns, and each example centred on its match. One that does not fit gets a line below."""
    examples = [list(map(printable, each)) for each in examples]
    names = _column_names(entries, rank_by, width)
    cells = {name: [name, *cells_of(entries.columns[name], list, ".4g")] for name in names}
    cells = {"#": ["#", *map(str, range(1, len(entries) + 1))], **cells}
    widths = {name: max(wcswidth(printable(cell)) for cell in column) + 2 for name, column in cells.items()}
    longest = max(wcswidth(match) for _, match, _ in examples)
    room = width - sum(size for name, size in widths.items() if name not in _OPTIONAL)
    for name in filter(widths.__contains__, _OPTIONAL):
        if room - widths[name] >= min(max(longest + 2, _LEAST_EXAMPLE), width // 2):
            room -= widths[name]
        else:
            del cells[name]
    sides = "".join("<" if name in _TEXT_COLUMNS else ">" for name in cells)
    header, *lines = aligned(list(zip(*cells.values(), strict=True)), sides)
    used, is_beside = width - room, room >= _LEAST_TEXT
    room = min(
        room, max(2 * max(map(wcswidth, (left, right))) + wcswidth(own) for left, own, right in examples)
    )
    yield ljust(header, used) + "example".center(room).rstrip() if is_beside else header
    for line, example in zip(lines, examples, strict=True):
        if is_beside and wcswidth(example[1]) <= room:
            yield ljust(line, used) + _centred(example, room, highlight)
        else:
            yield line
            yield " " * widths["#"] + _centred(example, width - widths["#"], highlight)


def _column_names(entries: Entries, rank_by: str, width: int) -> list[str]:
    names = ["expression", "kind", "count", "gapped"] + ["reordered"] * any(entries.columns["reordered"])
    names += [rank_by, "keyness", "new", "reference_count", "log_ratio", "range"]
    if sum(wcswidth(printable(name)) + 2 for name in entries.counts_by) <= width // 2:
        names += entries.counts_by
    names += ["dispersion"] + ["variants"] * any(entries.columns.get("variants", ()))
    idle = ("kind", "gapped", "score") if BUNDLE_KIND in entries.columns["kind"] else ()
    return [name for name in dict.fromkeys(names) if name in entries.columns and name not in idle]


def _centred(example: Quotation, width: int, highlight: Highlight) -> str:
    left, match, right = example
    spare = max(width - wcswidth(match), 0)
    before = rjust(end_of(left, spare // 2), spare // 2)
    return before + highlight(match) + start_of(right, spare - spare // 2)


def concordance_table(lines: Sequence[ConcordanceLine], width: int, highlight: Highlight) -> Iterator[str]:
    """Keyword-in-context lines: the place, any fields, and the matches one above the other."""
    place_of = _short_places(line.file for line in lines)
    places = [place_of(line.file, line.line) for line in lines]
    shown = [printable(line.match) for line in lines]
    place_width = min(max(map(wcswidth, places), default=0), width // 7)
    match_width = min(max(map(wcswidth, shown), default=0), width // 3)
    values = [
        [shortened(printable(each), width // 6) for each in getattr(line, "fields", {}).values()]
        for line in lines
    ]
    widths = [max(map(wcswidth, column)) + 2 for column in zip(*values, strict=True)]
    side = max((width - place_width - sum(widths) - match_width - 6) // 2, _LEAST_CONTEXT)
    for line, place, match, own in zip(lines, places, shown, values, strict=True):
        place = rjust(end_of(place, max(place_width, len(str(line.line)) + 2)), place_width)
        spare = match_width - wcswidth(match)
        left, right = (
            end_of(printable(line.left), side),
            start_of(printable(line.right), side + min(spare, 0)),
        )
        before = f"{place}  {''.join(map(ljust, own, widths))}{rjust(left, side)}  "
        yield f"{before}{highlight(match)}{' ' * spare}  {right}".rstrip()


def equivalents_table(entries: Entries, width: int) -> Iterator[str]:
    """The result of `equivalents`, without its examples."""
    names = ["expression", "translation", "count", "share", "alternatives"]
    cells = (cells_of(entries.columns[name], list, ".2f") for name in names)
    return (shortened(line, width) for line in aligned([names, *zip(*cells, strict=True)], "<<>><"))


def passage_table(passages: Iterable[SharedPassage], width: int) -> Iterator[str]:
    """The result of `reuse`, with as much of the start of each text as fits."""
    passages = [
        replace(each, text=" ".join(each.text[: 2 * width].split()), other_text="") for each in passages
    ]
    place_of = _short_places(file for each in passages for file in (each.file, each.other_file))
    rows = [
        (
            each.cluster,
            place_of(each.file, each.line),
            place_of(each.other_file, each.other_line),
            each.words,
            f"{each.identity:.2f}",
        )
        for each in passages
    ]
    lines = list(aligned([("cluster", "file", "other_file", "words", "identity"), *rows], "><<>"))
    used = max(map(wcswidth, lines)) + 2
    for line, text in zip(lines, ["text", *(each.text for each in passages)], strict=True):
        is_shown = width - used >= _LEAST_TEXT
        yield ljust(line, used) + start_of(printable(text), width - used) if is_shown else line


def _short_places(files: Iterable[str]) -> Callable[[str, int], str]:
    """What names a file's line, without the folders and the suffix that all these files share.

    Among `news/a.txt` and `news/b.txt`, that is `a:3`. A lone file needs no name, so there it is `3`.
    """
    parts = {file: file.split("/") for file in files}
    shared = len(commonprefix(list(parts.values())))  # noqa: RUF071 (of lists)
    names = {file: splitext("/".join(own[shared:])) for file, own in parts.items()}  # noqa: PTH122
    keeps_suffix = len({suffix for _, suffix in names.values()}) > 1
    short = {file: printable(stem + suffix * keeps_suffix) for file, (stem, suffix) in names.items()}
    return lambda file, line: f"{short[file]}:{line}".lstrip(":")
