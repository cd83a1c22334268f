"""JSONL that is put together from columns of JSON text, which spares Python an object for each value."""

import functools
import json
from collections.abc import Mapping, Sequence
from itertools import compress, pairwise
from typing import Any

import msgspec
import numpy as np

from mwe_align.base.arrays import Ints, bounds_of
from mwe_align.formats.json_lines import LINE_BREAKS
from mwe_align.kernels.templates import NUMBER, TEXT, fill_templates

_BREAKS = [(character.encode(), escape.encode()) for character, escape in LINE_BREAKS.items()]
_MOST_DIGITS = 19
_encode = msgspec.json.Encoder().encode


def json_text(value: Any) -> bytes:
    """A value as `json_line` writes it, in UTF-8."""
    try:
        # msgspec is quicker, but would write NaN as null, and some other values in its own way.
        return _encode(value) if type(value) is str else json.dumps(value, ensure_ascii=False).encode()
    except UnicodeError:  # half a character
        return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace")


def json_list(values: list[str] | list[int]) -> bytes:
    """`json_text` of a list of strings or of integers."""
    try:
        return msgspec.json.format(_encode(values), indent=0)
    except UnicodeError:
        return json_text(values)


def filled_lists(
    templates: Sequence[str], table: Sequence[Ints], bounds: Ints, texts: Sequence[bytes] = ()
) -> list[bytes]:
    """A JSON list for each group of rows between `bounds`.

    `table` is columns. The first picks a template. The others fill its `%d` with their digits, and its `%s`
    with one of `texts`, which are numbered on from the templates.
    `["[%d, %s]"]`, `[[0], [7], [1]]`, `[0, 1]` and `[b"null"]` give `[b"[[7, null]]"]`.
    """
    pool = [f"{each}, ".replace("%d", chr(NUMBER)).replace("%s", chr(TEXT)).encode() for each in templates]
    sizes = np.fromiter(map(len, [*pool, *texts]), np.int64)
    rows = np.column_stack(table).astype(np.int64)
    room = sizes[rows.clip(0, len(sizes) - 1)].sum() + rows.size * _MOST_DIGITS
    written, ends = np.empty(room, np.uint8), np.zeros(len(rows) + 1, np.int64)
    fill_templates(
        np.frombuffer(b"".join([*pool, *texts]), np.uint8), bounds_of(sizes), rows, written, ends[1:]
    )
    text = written[: ends[-1]].tobytes()
    return [
        b"[%b]" % text[low : high - 2] if high > low else b"[]"
        for low, high in pairwise(ends[bounds].tolist())
    ]


def extended_lines(rows: Sequence[Mapping[str, Any]], columns: Mapping[str, Sequence[bytes | None]]) -> bytes:
    """A line for each row, with its cell of each column that has one, in place of any field of that name."""
    lines = []
    for row, cells in zip(rows, zip(*columns.values(), strict=True), strict=True):
        kept, template = _template(tuple(row), tuple(compress(columns, cells)))
        line = template % (*map(json_text, map(row.get, kept)), *filter(None, cells))
        for code, escape in () if line.isascii() else _BREAKS:
            line = line.replace(code, escape) if code[-1] in line else line  # one byte is quickly looked for
        lines.append(line)
    return b"".join(lines)


@functools.lru_cache(256)
def _template(own: tuple[str, ...], added: tuple[str, ...]) -> tuple[list[str], bytes]:
    """The fields of a row that stay, and its line with a `%b` for each value."""
    kept = [name for name in own if name not in added]
    return kept, b"{%b}\n" % b", ".join(
        json_text(name).replace(b"%", b"%%") + b": %b" for name in [*kept, *added]
    )
