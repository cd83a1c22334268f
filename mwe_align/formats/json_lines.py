"""Reads and writes JSONL, which has one JSON object on each line."""

import io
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
_LINE_BREAKS = {"\x85": "\\u0085", "\u2028": "\\u2028", "\u2029": "\\u2029"}


def json_line(record: dict[str, Any], for_screen: bool = False) -> str:
    """A record as one line of JSON, with its line end. Letters such as `é` are written as they are.

    With `for_screen`, a line that holds anything unprintable is escaped to ASCII as a whole.
    """
    line = json.dumps(record, ensure_ascii=False)
    if for_screen:
        return f"{line if line.isprintable() else json.dumps(record)}\n"
    for character, escape in _LINE_BREAKS.items():
        line = line.replace(character, escape)
    return f"{line}\n"


def objects_in_lines(name: str, lines: Iterable[str]) -> Iterator[NumberedObject]:
    """Yield the object of each line that is not blank. NaN and control characters in strings are accepted."""
    for number, line in enumerate(lines, 1):
        if not line or line.isspace():
            continue
        try:
            fields = _JSON.decode(line.removeprefix("\ufeff"))
        except (ValueError, RecursionError) as error:
            cause = f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
            raise InputError(
                f"{name}:{number}: not JSON ({cause}); JSONL has one whole object on each line"
            ) from None
        if not isinstance(fields, dict):
            raise InputError(f"{name}:{number}: not a JSON object; JSONL has one {{…}} on each line")
        yield number, fields


def is_long_utf8(start: bytes, encoding: str) -> bool:
    """Whether a file with this first piece is JSONL that is worth `objects_in_utf8`."""
    is_utf8 = isinstance(make_decoder(encoding), utf_8.IncrementalDecoder)
    return is_utf8 and len(start) == BLOCK_BYTES and start.startswith(b'{"') and start.count(b"\n") > 1


def objects_in_utf8(name: str, pieces: Iterator[bytes], encoding: str) -> Iterator[NumberedObject]:
    """A short cut to `objects_in_lines`, from a file's bytes. `encoding` is the user's name for UTF-8.

    msgspec reads strict JSON three times as fast, which spares `bio-tag` a quarter of its time. From the
    first piece that it refuses, `objects_in_lines` reads on. So that alone accepts or rejects a file.
    """
    import msgspec

    decode = msgspec.json.Decoder(dict[str, Any]).decode
    done, unread = 0, b""
    for piece in pieces:
        unread += piece
        lines = io.BytesIO(unread).readlines()
        open_line = b"" if unread.endswith(b"\n") else lines.pop()
        try:
            objects = list(map(decode, lines))
        except (msgspec.DecodeError, ValueError, RecursionError):
            break
        if not objects:
            break
        yield from enumerate(objects, done + 1)
        done, unread = done + len(objects), open_line
    else:
        if not unread:
            return
    # Blank lines in place of those that are done keep the line numbers.
    blanks = (b"\n" * min(done - at, BLOCK_BYTES) for at in range(0, done, BLOCK_BYTES))
    yield from objects_in_lines(name, lines_with_cr(name, chain(blanks, [unread], pieces), encoding))


def lines_with_cr(name: str, pieces: Iterable[bytes], encoding: str) -> Iterator[str]:
    """Yield the text between LFs. A CR before one stays."""
    for block in decode_blocks(name, pieces, encoding, lf_only=True):
        yield from block.removesuffix("\n").split("\n")
