"""The object on each line of JSONL, with the line's number."""

import io
import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from mwe_align.base.errors import InputError
from mwe_align.formats.reading import BLOCK_BYTES, decode_blocks

NumberedObject = tuple[int, dict[str, Any]]

_JSON = json.JSONDecoder(strict=False)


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


def objects_in_utf8(name: str, pieces: Iterator[bytes], encoding: str) -> Iterator[NumberedObject]:
    """`objects_in_lines` for a file's bytes, and faster. `encoding` is the user's name for UTF-8.

    msgspec reads for as long as each piece has whole lines of strict JSON. The rest goes the usual way, so
    that alone decides what is accepted, and words the errors.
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
