"""Text from a file or stdin, plain or compressed. Every reader starts here."""

import codecs
import lzma
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from xopen import xopen

from mwe_align.errors import InputError

STDIN = "-"
BLOCK_BYTES = 1 << 20
_COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
_DOCUMENT_SIGNATURES = {
    b"%PDF-": "a PDF file; convert it to text first, for example with pdftotext",
    b"PK\x03\x04": "a Word, Excel or other zip file; save it as plain text or CSV, or unpack it",
    b"\xd0\xcf\x11\xe0": "an old Word or Excel file; save it as plain text or CSV",
    b"{\\rtf": "an RTF file from a word processor; save it as plain text",
}


def display_name(path: str) -> str:
    return "stdin" if path == STDIN else path


def format_suffix(path: str) -> str:
    """The suffix that tells the format, in lower case: `csv` for `Pairs.CSV.gz`."""
    name = Path(path.lower())
    if name.suffix in _COMPRESSION_SUFFIXES:
        name = name.with_suffix("")
    return name.suffix.lstrip(".")


def read_bytes(path: str) -> Iterator[bytes]:
    """Yield the uncompressed content in pieces."""
    name = display_name(path)
    with ExitStack() as stack:
        try:
            raw = sys.stdin.buffer if path == STDIN else stack.enter_context(Path(path).open("rb"))
        except OSError as error:
            raise InputError(f"{name}: {error.strerror}; check the path") from None
        try:
            file = xopen(raw, "rb", threads=0)
            while piece := file.read(BLOCK_BYTES):
                yield piece
        except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
            raise InputError(f"{name}: cannot be read ({error}); check that the file is whole") from None


def read_blocks(path: str, encoding: str = "utf-8") -> Iterator[str]:
    """Yield the text in blocks of whole lines, with their line ends and without a byte order mark."""
    name = display_name(path)
    decoder = _decoder(encoding)
    lines_before = 0
    open_line: list[str] = []
    try:
        for number, piece in enumerate(read_bytes(path)):
            if number == 0:
                _refuse_documents(name, piece)
            text = decoder.decode(piece)
            if number == 0:
                text = text.removeprefix("\ufeff")
            if "\0" in text:
                line = lines_before + text.count("\n", 0, text.index("\0")) + 1
                raise InputError(
                    f"{name}:{line}: holds a NUL, so it is not {encoding} text; "
                    "if it is text, name its encoding, such as --encoding utf-16-le"
                )
            lines_before += text.count("\n")
            if cut := text.rfind("\n") + 1:
                yield "".join([*open_line, text[:cut]])
                open_line.clear()
            open_line.append(text[cut:])
        open_line.append(decoder.decode(b"", final=True))
    except UnicodeDecodeError as error:
        line = lines_before + error.object[: error.start].decode(encoding, "replace").count("\n") + 1
        raise InputError(
            f"{name}:{line}: byte 0x{error.object[error.start]:02x} is not {encoding}; "
            "name the file's encoding, such as --encoding cp1252 or --encoding utf-16"
        ) from None
    except UnicodeError as error:
        raise InputError(f"{name}:{lines_before + 1}: {error}; try another --encoding") from None
    if last := "".join(open_line):
        yield last


def read_lines(path: str, encoding: str = "utf-8") -> Iterator[str]:
    """Yield lines without their ends. A line ends at LF only, and a CR before that is dropped."""
    for block in read_blocks(path, encoding):
        yield from block.replace("\r\n", "\n").removesuffix("\n").split("\n")


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "".encode(encoding)  # also refuses codecs that are not for text, such as base64
        return codecs.getincrementaldecoder(encoding)()
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}; try utf-8, cp1252 or utf-16") from None


def _refuse_documents(name: str, start: bytes) -> None:
    for signature, description in _DOCUMENT_SIGNATURES.items():
        if start.startswith(signature):
            raise InputError(f"{name}: this is {description}")
