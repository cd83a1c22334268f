"""The text files in a folder and the folders below it."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

from mwe_align.base.errors import InputError
from mwe_align.formats.reading import (
    STDIN,
    describe_document,
    file_system,
    is_url,
    make_decoder,
    read_bytes,
    split_chain,
)

_SAMPLE_BYTES = 8192
_GLOB = re.compile(r"[*?[]")
_FROM_GLOB = re.compile(r"(?<![^/])[^/]*[*?[].*")  # from the first name that has a wildcard
_CONTROL = re.compile("[\x01-\x06\x0e-\x19\x1c-\x1f]")  # not those of terminal logs or of DOS


def entries_at(path: str) -> list[str] | None:
    """What `folder_entries` finds at a path or a URL, which may be a glob, or None if that names a file."""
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
    file, way = split_chain(url)
    with file_system(url) as (system, root):
        if is_glob := bool(_GLOB.search(root)) and not system.exists(root):
            found = [each for match in system.glob(root) for each in system.find(match)]
            file, root = _FROM_GLOB.sub("", file), _FROM_GLOB.sub("", root)
        elif system.info(root)["type"] == "directory":
            found = system.find(root)
        else:
            return None
    if is_glob and not found:
        raise InputError(f"{url}: no file matches; check the pattern")
    # Object stores may keep an empty object, whose name ends in a slash, for each folder.
    files = (each.removeprefix(root).strip("/") for each in found if not each.endswith("/"))
    folder = file if file.endswith("/") else f"{file}/"
    entries = {_to_first_hidden(each.split("/")) for each in files}
    return [folder + "/".join(entry) + way for entry in sorted(entries)]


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
    name = Path(split_chain(str(entry))[0]).name
    return name.startswith((".", "~$")) or name.lower() in ("__macosx", "desktop.ini", "_success")


def start_of(entry: str) -> bytes:
    """The first bytes of a folder's entry. What is no plain file is not opened, and gives a NUL."""
    return (
        next(read_bytes(entry, _SAMPLE_BYTES), b"") if is_url(entry) or Path(entry).is_file() else b"\0" * 4
    )


def is_binary(start: bytes, encoding: str) -> bool:
    """Whether a file that starts so is binary. Text in another encoding is not, or it would be lost."""
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return False
    make_decoder(encoding)
    text = start.decode(encoding, "replace")
    return bool(describe_document(start)) or "\0" in text or len(_CONTROL.findall(text)) > len(text) / 50
