"""Text from a file, a URL or stdin, plain or compressed. Every reader starts here."""

# Making a Path takes longer than reading a small file.
# ruff: noqa: PTH119, PTH123

import codecs
import io
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from itertools import chain
from typing import Any, BinaryIO

from xopen import xopen

from mwe_align.base.errors import InputError, check_memory, install_command

STDIN = "-"
BLOCK_BYTES = 1 << 20
MAX_LINE_CHARACTERS = 500_000_000  # offsets within a passage must fit 31 bits
CONTROL_SHARE = 1 / 50  # of its characters; scraped text has a stray NUL, and UTF-16 one for each space
_COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
_COMPRESSION_SIGNATURE = re.compile(rb"\x1f\x8b|BZh[1-9](?:1AY&SY|\x17rE8P)|\xfd7zXZ|\x28\xb5\x2f\xfd")
INDEX_SIGNATURE = b"\x89mwe-align index"
OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
PDF_SIGNATURE = rb"%PDF-\d\.\d\s*+(?:%|\d+ \d+ obj|$)"
QUOTED = re.compile(r'"[^"]*"')
_DOCUMENT_SIGNATURES = {  # regular expressions
    INDEX_SIGNATURE: "an index, which is read only as a corpus, and not through a pipe; give its file's name",
    PDF_SIGNATURE: "a PDF file, which is read only as a corpus, and not as plain text; save its text",
    b"PK\x03\x04": "a Word, Excel or other zip file; unpack it, or name it .docx (a corpus) or .xlsx",
    OLD_OFFICE_SIGNATURE: "an old Word or Excel file; save it as .docx or .xlsx",
    rb"\{\\rtf1?\s*\\": "an RTF file from a word processor; save it as .docx or plain text",
}


def display_name(path: str) -> str:
    """What messages call a path."""
    return "stdin" if path == STDIN else path


def file_name(path: str) -> str:
    """The last part of a path or a URL."""
    return os.path.basename(path.rstrip("/"))


def format_suffix(path: str) -> str:
    """The suffix that tells the format, in lower case: `csv` for `Pairs.CSV.gz`."""
    stem, _, suffix = file_name(split_chain(path)[0]).lower().rpartition(".")
    if f".{suffix}" in _COMPRESSION_SUFFIXES:
        stem, _, suffix = stem.rpartition(".")
    return suffix if stem else ""


def is_url(path: str) -> bool:
    return "://" in path


def split_chain(path: str) -> tuple[str, str]:
    """`zip://a.txt::b.zip` gives the file, `zip://a.txt`, and the way to it, `::b.zip`. Most have no way."""
    file, link, rest = path.partition("::")
    is_chain = link and is_url(file) and file.count("[") == file.count("]")  # `::` is also in IPv6
    return (file, link + rest) if is_chain else (path, "")


@contextmanager
def file_system(url: str) -> Iterator[tuple[Any, str]]:
    """fsspec's file system for `url`, and the path within it. Its failures in the block become one line."""
    try:
        import fsspec
    except ImportError:
        raise InputError(f"{url}: a URL needs an extra; {install_command('cluster')}") from None
    try:
        yield fsspec.url_to_fs(url)
    except FileNotFoundError:
        raise InputError(f"{url}: No such file or directory; check the URL") from None
    except ImportError as error:  # fsspec names the package to install
        raise InputError(f"{url}: {' '.join(str(error).split())}") from None
    except Exception as error:  # each file system has its own
        check_memory(error)
        cause = " ".join(str(error).split())[:300]
        raise InputError(f"{url}: cannot be opened ({cause}); check the URL and its credentials") from None


def read_bytes(path: str, size: int | None = None) -> Iterator[bytes]:
    """Yield the uncompressed content in pieces of `size`, by default BLOCK_BYTES."""
    size = size or BLOCK_BYTES
    with _open(path) as raw:
        try:
            file = _uncompressed(path, raw)
            while piece := file.read(size):
                yield piece
                if file is raw and len(piece) < size:  # which spares a small file a second read
                    break
        except Exception as error:  # each decompressor has its own, and xopen picks among several
            check_memory(error)
            raise InputError(
                f"{display_name(path)}: cannot be read ({error}); check that the file is whole"
            ) from None


def first_bytes(path: str, size: int) -> bytes:
    """The first `size` bytes, uncompressed. Not for a pipe, as it may open the file twice."""
    with suppress(OSError), open(path, "rb", io.DEFAULT_BUFFER_SIZE) as file:
        if not _may_be_compressed(path, start := file.read(size)):
            return start
    return next(read_bytes(path, size), b"")


def peek_bytes(path: str) -> tuple[bytes, Iterator[bytes]]:
    """The first piece of `read_bytes`, and an iterator that still gives all of them."""
    pieces = read_bytes(path)
    start = next(pieces, b"")
    return start, chain([start], pieces)


def _open(path: str) -> AbstractContextManager[BinaryIO]:
    if path == STDIN:
        return nullcontext(sys.stdin.buffer)
    if is_url(path):
        return _open_url(path)
    try:
        return open(path, "rb", io.DEFAULT_BUFFER_SIZE)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; check the path") from None


@contextmanager
def _open_url(url: str) -> Iterator[BinaryIO]:
    with file_system(url) as (system, place):  # an archive stays open only while `system` lives
        file = io.BufferedReader(system.open(place, "rb"))
    with file:
        yield file


def _may_be_compressed(path: str, start: bytes) -> bool:
    return path.endswith(_COMPRESSION_SUFFIXES) or bool(_COMPRESSION_SIGNATURE.match(start))


def _uncompressed(path: str, raw: BinaryIO) -> BinaryIO:
    if isinstance(raw, io.BufferedReader):
        start = raw.peek()
    else:  # a stand-in for stdin
        start, raw = (content := raw.read()), io.BytesIO(content)
    # xopen takes longer to know plain text than a small file takes to read, and goes by fewer bytes.
    return xopen(raw, "rb", threads=0) if _may_be_compressed(path, start) else raw


def decode_blocks(
    name: str,
    pieces: Iterable[bytes],
    encoding: str,
    flag: str = "--encoding",
    lines_before: int = 0,
) -> Iterator[str]:
    """Yield the text in blocks of whole lines, with their line ends and without a byte order mark.

    If its lines end in CR alone, as from an old Mac, each CR becomes an LF.
    For messages, `flag` is the one that sets the encoding, and `lines_before` counts the lines already read.
    """
    decoder = make_decoder(encoding)
    open_length, old_mac = 0, False
    open_line: list[str] = []
    try:
        for number, piece in enumerate(pieces):
            if number == lines_before == 0 and (description := describe_document(piece)):
                raise InputError(f"{name}: this is {description}")
            text = decoder.decode(piece)
            if number == 0:
                text = text.removeprefix("\ufeff")
                old_mac = not lines_before and _has_cr_ends(text)
            if old_mac:
                text = text.replace("\r", "\n")
            if "\0" in text and text.count("\0") > len(text) * CONTROL_SHARE:
                line = lines_before + text.count("\n", 0, text.index("\0")) + 1
                raise InputError(
                    f"{name}:{line}: holds a NUL, so it is not {encoding} text; "
                    f"if it is text, name its encoding, such as {flag} utf-16-le"
                )
            if open_length + len(text.partition("\n")[0]) > MAX_LINE_CHARACTERS:
                raise InputError(
                    f"{name}:{lines_before + 1}: the line is past the limit of {MAX_LINE_CHARACTERS:,} "
                    "characters; break it up, for example with fold -s -w 10000"
                )
            lines_before += text.count("\n")
            if cut := text.rfind("\n") + 1:
                yield "".join([*open_line, text[:cut]])
                open_line, open_length = [], 0
            open_line.append(text[cut:])
            open_length += len(text) - cut
        open_line.append(decoder.decode(b"", final=True))
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(encoding, "replace")
        line = lines_before + (before.count("\n") or before.count("\r")) + 1
        raise InputError(
            f"{name}:{line}: byte 0x{error.object[error.start]:02x} is not {encoding}; "
            f"name the file's encoding, such as {flag} cp1252 or {flag} utf-16"
        ) from None
    except UnicodeError as error:
        raise InputError(f"{name}:{lines_before + 1}: {error}; try another {flag}") from None
    if last := "".join(open_line):
        yield last


def _has_cr_ends(start: str) -> bool:
    """Whether a text has CRs, and no LF but within quotes, as in a spreadsheet's cell."""
    if start.find("\r", 0, -1) < 0 or "\r\n" in start:
        return False
    return "\n" not in start or ("\n" not in (outside := QUOTED.sub("", start)) and "\r" in outside)


def read_lines(path: str, encoding: str = "utf-8") -> Iterator[str]:
    """Yield lines without their ends. A line ends at LF, and a CR before that is dropped."""
    return split_lines(decode_blocks(display_name(path), read_bytes(path), encoding))


def split_lines(blocks: Iterable[str]) -> Iterator[str]:
    """Yield the lines of blocks from `decode_blocks`, without their ends."""
    for block in blocks:
        yield from block.replace("\r\n", "\n").removesuffix("\n").split("\n")


def make_decoder(encoding: str) -> codecs.IncrementalDecoder:
    """A decoder for an encoding. Raises InputError if there is no such encoding of text."""
    try:
        "".encode(encoding)  # also refuses codecs that are not for text, such as base64
        return codecs.getincrementaldecoder(encoding)()
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding {encoding!r}; try utf-8, cp1252 or utf-16") from None


def describe_document(start: bytes) -> str | None:
    """For the start of a file that is no text, what it is and what to do, as in a message. Else None."""
    if start[257:263] in (b"ustar\0", b"ustar ") and b"\0" in start[:257]:
        return "a tar archive; unpack it and give the folder"
    for signature, description in _DOCUMENT_SIGNATURES.items():
        if re.match(signature, start):
            return description
    return None
