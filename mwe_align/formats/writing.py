"""Output: which format a name asks for, whether it can be written, and writing all or nothing."""

import io
import os
import secrets
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

from xopen import xopen

from mwe_align.base.errors import InputError
from mwe_align.formats.reading import format_suffix, is_url

STDOUT = "-"
_MOST_LINKS = 40
_drafts: set[Path] = set()  # the folders of output that is being written
_WELL_KNOWN = frozenset(
    """csv tsv json jsonl ndjson yaml yml xml html htm xlsx xlsm xls ods parquet feather arrow orc avro h5
    hdf5 sqlite npy npz pkl pickle rds pdf doc docx odt rtf epub pptx zip tar tbx tmx xlf xliff po conllu
    cupt spacy png jpg jpeg svg""".split()
)


def format_by_suffix(path: str, formats: Mapping[str, str], default: str) -> str:
    """The one of `formats` that the path's suffix stands for, or else the default.

    Raises InputError if the suffix promises some other format, so that no `.xlsx` file holds TSV.
    """
    suffix = format_suffix(path)
    if suffix in _WELL_KNOWN and suffix not in formats:
        named = ", ".join(f".{each}" for each in formats)
        choice = ", or name the format with --format" * (len({default, *formats.values()}) > 1)
        raise InputError(
            f"{path}: this command writes no .{suffix} files; use a suffix such as {named}{choice}"
        )
    return formats.get(suffix, default)


def check_output(path: str) -> None:
    """Refuse, before any work is done, a path that cannot be written."""
    if sys.__stdout__ is None and (path == STDOUT or _descriptor(Path(path)) == 1):
        raise InputError("stdout is closed; leave it open, or give -o a file name")
    if path == STDOUT:
        return
    if is_url(path):
        raise InputError(f"{path}: output cannot go to a URL; give -o a local file, and copy that")
    target = Path(path)
    if target.is_dir() or not path or path.endswith(os.sep):
        raise InputError(f"{path}: is a folder; give -o a file name")
    if not target.parent.is_dir():
        raise InputError(f"{path}: the folder {target.parent} does not exist; create it first")
    is_in_place = _is_stream(target) or _descriptor(target) is not None
    if not is_in_place and not os.access(target.resolve().parent, os.W_OK):
        raise InputError(f"{path}: its folder is not writable; give -o another place")
    if not is_in_place and target.is_file() and not os.access(target, os.W_OK):
        raise InputError(f"{path}: is read-only; give -o another name")


def discard_drafts() -> None:
    """Delete all half-written output. For a process that must end at once, as on Ctrl-C."""
    for folder in list(_drafts):
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def draft_of(target: Path) -> Iterator[Path]:
    """A path to write to and then rename, in a hidden folder beside `target` that the block's end deletes."""
    folder = target.parent / f".mwe-{secrets.token_hex(8)}"
    _drafts.add(folder)  # first, as a signal may come at any moment
    try:
        folder.mkdir(0o700)
        yield folder / target.name
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        _drafts.discard(folder)


@contextmanager
def open_binary_output(path: str) -> Iterator[BinaryIO]:
    """A file that replaces `path` only when the block ends without an error. Its suffix may compress it.

    A device, a pipe or an open descriptor is written in place.
    """
    if path == STDOUT:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    try:
        if (descriptor := _descriptor(Path(path))) is not None or _is_stream(Path(path)):
            # To open /dev/stdout anew would empty the file behind it.
            with (
                Path(path).open("wb") if descriptor is None else os.fdopen(os.dup(descriptor), "wb") as stream
            ):
                yield stream
            return
        target = Path(path).resolve()
        with draft_of(target) as draft:
            with xopen(draft, "wb", threads=0) as file:
                yield file
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{path}: cannot write: {error.strerror}; give -o another place") from None


@contextmanager
def open_output(path: str) -> Iterator[TextIO]:
    """As `open_binary_output`, for UTF-8 text whose line ends are left as they are written."""
    with open_binary_output(path) as file:
        # JSON input can hold lone surrogates, which UTF-8 cannot.
        text = io.TextIOWrapper(file, encoding="utf-8", errors="backslashreplace", newline="")
        try:
            yield text
        finally:
            text.detach()


def _descriptor(path: Path) -> int | None:
    """The number of this process's open file that a path leads to, as /dev/stdout leads to 1."""
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and path.parent.resolve() == Path("/dev/fd").resolve():
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _is_stream(path: Path) -> bool:
    return path.exists() and not path.is_file()


def screen_width() -> int:
    """The terminal's width in cells, or 120 if there is none."""
    return shutil.get_terminal_size((120, 24)).columns
