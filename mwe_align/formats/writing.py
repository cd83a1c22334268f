"""Output that is either whole or absent."""

import io
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

from xopen import xopen

from mwe_align.base.errors import InputError
from mwe_align.formats.reading import STDIN, is_url

STDOUT = "-"
_drafts: set[str] = set()  # the folders of output that is being written


def check_output(path: str, inputs: Iterable[str]) -> None:
    """Refuse, before any work is done, a path that cannot be written or that names an input."""
    if path == STDOUT:
        return
    if is_url(path):
        raise InputError(f"{path}: output cannot go to a URL; give -o a local file, and copy that")
    target = Path(path)
    if target.is_dir() or not path or path.endswith(os.sep):
        raise InputError(f"{path}: is a folder; give -o a file name")
    if not target.parent.is_dir():
        raise InputError(f"{path}: the folder {target.parent} does not exist; create it first")
    if not _is_stream(target) and not os.access(target.resolve().parent, os.W_OK):
        raise InputError(f"{path}: its folder is not writable; give -o another place")
    if target.is_file():
        sources = (Path("/dev/stdin" if name == STDIN else name.removeprefix("file://")) for name in inputs)
        if any(source.exists() and target.samefile(source) for source in sources):
            raise InputError(f"{path}: is also an input; give -o another name")
        if not os.access(target, os.W_OK):
            raise InputError(f"{path}: is read-only; give -o another name")


def discard_drafts() -> None:
    """Delete all half-written output. For a process that must end at once, as on Ctrl-C."""
    for folder in list(_drafts):
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def open_binary_output(path: str) -> Iterator[BinaryIO]:
    """A file that replaces `path` only when the block ends without an error. Its suffix may compress it."""
    if path == STDOUT:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    try:
        if _is_stream(Path(path)):
            with Path(path).open("wb") as stream:
                yield stream
            return
        target = Path(path).resolve()
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".mwe-") as folder:
            draft = Path(folder, target.name)
            _drafts.add(folder)
            with xopen(draft, "wb", threads=0) as file:
                yield file
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
            _drafts.discard(folder)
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


def _is_stream(path: Path) -> bool:
    return path.exists() and not path.is_file()
