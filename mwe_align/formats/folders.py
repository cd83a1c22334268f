"""The text files in a folder and the folders below it."""

# Making a Path takes longer than reading a small file.
# ruff: noqa: PTH112, PTH113, PTH116, PTH202

import codecs
import os
import re
from collections.abc import Iterator
from pathlib import Path

from mwe_align.base.errors import InputError
from mwe_align.formats.reading import (
    CONTROL_SHARE,
    STDIN,
    describe_document,
    file_name,
    file_system,
    first_bytes,
    is_url,
    make_decoder,
    split_chain,
)

START_BYTES = 8192
_GLOB = re.compile(r"[*?[]")
_FROM_GLOB = re.compile(r"(?<![^/])[^/]*[*?[].*")  # from the first name that has a wildcard
# Control characters, but not those of terminal logs or of DOS.
_CONTROL = bytes([*range(0x07), *range(0x0E, 0x1A), *range(0x1C, 0x20)])


def entries_at(path: str) -> list[str] | None:
    """The files in the folder or the glob that a path or a URL names, or None if it names one file."""
    if is_url(path):
        return _url_entries(path)
    if path and path != STDIN and os.path.isdir(path):
        return list(folder_entries(Path(path)))
    return None


def size_of(path: str) -> int:
    """In bytes as stored, or 0 if a server does not say."""
    if not is_url(path):
        return os.path.getsize(path)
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


def folder_entries(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[str]:
    """The paths of all files below a folder, by name. A hidden folder is listed, but not entered.

    `above` has the folders that lead here, so that a link back to one is not followed.
    """
    if (place := folder.resolve()) in above:
        return
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}; make it readable or move it away") from None
    for entry in entries:
        # Only a link must be looked up, and it may lead nowhere.
        if (os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()) and not is_hidden(entry.name):
            yield from folder_entries(folder / entry.name, above | {place})
        else:
            yield entry.path if folder.parts else entry.name


def is_hidden(entry: str) -> bool:
    """Whether a name starts with a dot, or is one that Office, macOS, Windows or Spark leaves in folders."""
    name = file_name(split_chain(entry)[0])
    return name.startswith((".", "~$")) or name.lower() in ("__macosx", "desktop.ini", "_success")


def start_of(entry: str) -> bytes:
    """The first START_BYTES of a folder's entry. What is no plain file is not opened, and gives a NUL."""
    return first_bytes(entry, START_BYTES) if is_file(entry) else b"\0" * 4


def is_file(entry: str) -> bool:
    """Whether a path names a plain file. A URL is taken for one."""
    return is_url(entry) or os.path.isfile(entry)


def leads_to(path: str, file: os.stat_result) -> bool:
    """Whether a path is a name of the file that `os.stat` described as `file`."""
    try:
        return os.path.samestat(os.stat(path), file)
    except (OSError, ValueError):
        return False


def is_binary(start: bytes, encoding: str) -> bool:
    """Whether a file with these first bytes is binary. Text in another encoding does not count as such."""
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return False
    make_decoder(encoding)
    text = start.decode(encoding, "replace")
    plain = text.encode(errors="replace")
    controls = len(plain) - len(plain.translate(None, _CONTROL))
    is_garbled = "\0" in text and "\ufffd" in text[:-1]
    return bool(describe_document(start)) or is_garbled or controls > len(text) * CONTROL_SHARE
