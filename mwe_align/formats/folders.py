"""The text files in a folder and the folders below it."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

from mwe_align.base.errors import InputError
from mwe_align.formats.reading import STDIN, describe_document, file_system, is_url, make_decoder, read_bytes

_SAMPLE_BYTES = 8192
_CONTROL = re.compile("[\x01-\x06\x0e-\x19\x1c-\x1f]")  # not those of terminal logs or of DOS


def entries_at(path: str) -> list[str] | None:
    """What `folder_entries` finds at a path or a URL, or None if that names a file."""
    if is_url(path):
        return _url_entries(path)
    if path and path != STDIN and Path(path).is_dir():
        return list(map(str, folder_entries(Path(path))))
    return None


def size_of(path: str) -> int:
    """In bytes as stored, or 0 if a server does not say."""
    if not is_url(path):
        return Path(path).stat().st_size
    with file_system(path) as (system, place):
        return int(system.size(place) or 0)


def _url_entries(url: str) -> list[str] | None:
    if url.startswith(("http://", "https://")):  # to fsspec, any page that answers is a folder of its links
        return None
    with file_system(url) as (system, root):
        if system.info(root)["type"] != "directory":
            return None
        # Object stores may keep an empty object, whose name ends in a slash, for each folder.
        files = [file for file in system.find(root) if not file.endswith("/")]
    entries = {_to_first_hidden(file.removeprefix(root).strip("/").split("/")) for file in files}
    return ["/".join([url.removesuffix("/"), *entry]) for entry in sorted(entries)]


def _to_first_hidden(names: list[str]) -> tuple[str, ...]:
    hidden = (depth for depth, name in enumerate(names, 1) if is_hidden(name))
    return tuple(names[: next(hidden, None)])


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


def is_hidden(entry: str | Path) -> bool:
    """Also what macOS, Windows and Spark leave in folders."""
    name = Path(entry).name
    return name.startswith((".", "~$")) or name.lower() in ("__macosx", "desktop.ini", "_success")


def is_binary(entry: str, encoding: str) -> bool:
    """Text in another encoding is not binary: skipping it would lose it silently."""
    if not is_url(entry) and not Path(entry).is_file():
        return True
    start = next(read_bytes(entry), b"")[:_SAMPLE_BYTES]
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return False
    make_decoder(encoding)
    text = start.decode(encoding, "replace")
    return bool(describe_document(start)) or "\0" in text or len(_CONTROL.findall(text)) > len(text) / 50
