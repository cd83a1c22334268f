"""Reads and writes JSONL, which has one JSON object on each line."""

import json
from collections.abc import Iterable, Iterator
from encodings import utf_8
from itertools import chain
from typing import Any

from mwe_align.base.errors import InputError
from mwe_align.formats.reading import BLOCK_BYTES, decode_blocks, make_decoder

NumberedObject = tuple[int, dict[str, Any]]  # a line's number, from 1, and its object

_JSON = json.JSONDecoder(strict=False)
# Python's `splitlines` and some editors would break a line at these.
LINE_BREAKS = {"\x85": "\\u0085", "\u2028": "\\u2028", "\u2029": "\\u2029"}


def json_line(record: dict[str, Any], for_screen: bool = False) -> str:
    """A record as one line of JSON, with its line end. Letters such as `é` are written as they are.

    With `for_screen`, a line that holds anything unprintable is escaped to ASCII as a whole.
    """
    line = json.dumps(record, ensure_ascii=False)
    if for_screen:
        return f"{line if line.isprintable() else json.dumps(record)}\n"
    for character, escape in LINE_BREAKS.items():
        line = line.replace(character, escape)
    return f"{line}\n"


def objects_in_lines(
    name: str, lines: Iterable[str | bytes], encoding: str = "utf-8"
) -> Iterator[NumberedObject]:
    """Yield the object of each line that is not blank. NaN and control characters in strings are accepted.

    Lines in UTF-8 need not be decoded first. `encoding` is then the user's name for it.
    """
    import msgspec

    decode = msgspec.json.Decoder(dict[str, Any]).decode
    for number, line in enumerate(lines, 1):
        try:
            yield number, decode(line)
        except (msgspec.DecodeError, ValueError, RecursionError):
            if isinstance(line, bytes):
                line = "".join(decode_blocks(name, [line], encoding, lines_before=number - 1))
            if line and not line.isspace():
                yield number, _not_strict(f"{name}:{number}", line)


def _not_strict(place: str, line: str) -> dict[str, Any]:
    """The object in a line that is not strict JSON, as Python's own module writes some, or else the error."""
    try:
        fields = _JSON.decode(line.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
        raise InputError(f"{place}: not JSON ({cause}); JSONL has one whole object on each line") from None
    if not isinstance(fields, dict):
        raise InputError(f"{place}: not a JSON object; JSONL has one {{…}} on each line")
    return fields


def is_long_utf8(start: bytes, encoding: str) -> bool:
    """Whether a file with this first piece is JSONL that is worth `undecoded_lines`."""
    is_utf8 = isinstance(make_decoder(encoding), utf_8.IncrementalDecoder)
    return is_utf8 and len(start) == BLOCK_BYTES and start.startswith(b'{"') and start.count(b"\n") > 1


def undecoded_lines(name: str, pieces: Iterator[bytes], encoding: str) -> Iterator[str | bytes]:
    """Yield the lines of a UTF-8 file as bytes, which spares `bio-tag` a quarter of its time.

    From a line that is longer than a piece on, they are text, as only its reader knows the limit of a line.
    """
    done, unread = 0, b""
    for piece in pieces:
        *lines, unread = (unread + piece).split(b"\n")
        if not lines:
            break
        yield from lines
        done += len(lines)
    yield from lines_with_cr(name, chain([unread], pieces), encoding, done)


def lines_with_cr(name: str, pieces: Iterable[bytes], encoding: str, lines_before: int = 0) -> Iterator[str]:
    """Yield the text between LFs. A CR before one stays."""
    for block in decode_blocks(name, pieces, encoding, lines_before=lines_before):
        yield from block.removesuffix("\n").split("\n")
