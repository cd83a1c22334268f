"""The text files in a folder and the folders below it."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

from mwe_align.errors import InputError
from mwe_align.formats.reading import describe_document, make_decoder, read_bytes

_SAMPLE_BYTES = 8192
_CONTROL = re.compile("[\x01-\x06\x0e-\x19\x1c-\x1f]")  # not those of terminal logs or of DOS


def folder_entries(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Files, and hidden entries of any kind, by name. A link back to a folder above is not followed."""
    if (place := folder.resolve()) in above:
        return
    try:
        entries = sorted(folder.iterdir(), key=lambda entry: entry.name)
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}; make it readable or move it away") from None
    for entry in entries:
        if entry.is_dir() and not is_hidden(entry):
            yield from folder_entries(entry, above | {place})
        else:
            yield entry


def is_hidden(entry: Path) -> bool:
    """Also what macOS and Windows leave in folders, and hide there."""
    return entry.name.startswith((".", "~$")) or entry.name.lower() in ("__macosx", "desktop.ini")


def is_binary(entry: Path, encoding: str) -> bool:
    """Text in another encoding is not binary: skipping it would lose it silently."""
    if not entry.is_file():
        return True
    start = next(read_bytes(str(entry)), b"")[:_SAMPLE_BYTES]
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return False
    make_decoder(encoding)
    text = start.decode(encoding, "replace")
    return bool(describe_document(start)) or "\0" in text or len(_CONTROL.findall(text)) > len(text) / 50
