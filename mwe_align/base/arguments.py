"""What callers hand to the public functions, as plain values. Python would iterate over most mistakes."""

# Unlike Path's methods, these functions never raise.
# ruff: noqa: PTH110, PTH113

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from mwe_align.base.errors import InputError

_LONGEST_PATH, _LONGEST_NAME = 4096, 255  # in bytes, on most systems
_SUFFIX = re.compile(r"\w\.[^\W_]{1,8}\Z")
_FILE_NAME = re.compile(
    r"\S+\.(?:txt|[ct]sv|jsonl?|xlsx|parquet|tbx|tmx|cupt|conllu|docx|pdf|mwi|gz|bz2|xz|zst)", re.IGNORECASE
)


def plain(value: Any) -> Any:
    """Python's own value for a scalar of NumPy, PyTorch, Arrow or the like. Anything else stays."""
    if getattr(value, "ndim", None) == 0 and hasattr(value, "tolist"):
        return value.tolist()
    if getattr(value, "shape", None) == () and hasattr(value, "numpy"):
        return plain(value.numpy())
    return value.as_py() if hasattr(type(value), "as_py") else value


def columns_of(value: Any) -> list[Any] | None:
    """The titles of a data frame, an Arrow table or a dataset, or None for anything else."""
    if isinstance(value, Mapping):
        return None
    found = (getattr(value, each) for each in ("column_names", "columns") if hasattr(type(value), each))
    return next((list(titles) for titles in found if titles is not None), None)


def items_of(value: Any, name: str, usual_column: str = "text", in_any_order: bool = False) -> Iterable[Any]:
    """The items of what should be a sequence. `name` is the argument's, for a message.

    A set is sorted if the items may come `in_any_order`, so that each run gives the same.
    """
    if isinstance(value, list | tuple):
        return value
    if (columns := columns_of(value)) is not None:
        column = columns[0] if columns and usual_column not in columns else usual_column
        key = f'"{column}"' if isinstance(column, str) else column
        raise InputError(f"{name}: is a whole table; give one column of it, such as df[{key}]")
    if isinstance(value, Mapping):
        first = usual_column if usual_column in value else next(iter(value), usual_column)
        is_column = isinstance(held := value.get(first), Iterable) and not isinstance(held, str)
        call = f'{name}["{first}"]' if is_column else f"list({name}.values()) or list({name})"
        raise InputError(f"{name}: is a mapping; give a sequence, such as {call}")
    if isinstance(value, set | frozenset):
        if not in_any_order:
            raise InputError(f"{name}: is a set, which has no order; give a list")
        return sorted(value, key=str)
    if isinstance(value, os.PathLike):
        raise InputError(f"{name}: is a path; give files to read_corpus, or give what the file holds")
    if not (hasattr(value, "__iter__") or hasattr(value, "__getitem__")) or getattr(value, "ndim", 1) == 0:
        raise InputError(f"{name}: is {type(value).__name__}, not a sequence; give a list")
    items: Iterable[Any] = value
    return items


def path_of(value: object, name: str) -> str:
    """A path as a string. Raises InputError for what cannot be one, such as a whole text."""
    path = os.fspath(value) if isinstance(value, str | os.PathLike) else None
    if not isinstance(path, str):
        raise InputError(f"{name}: is {type(value).__name__}, not a path; give a string or a pathlib.Path")
    raw = path.encode("utf-8", "replace")
    is_long = len(raw) > _LONGEST_PATH or max(map(len, raw.split(b"/"))) > _LONGEST_NAME
    is_url = re.fullmatch(r"[\w+:]+://[^\0\n]*", path)
    if not is_url and (is_long or "\0" in path or "\n" in path) and not os.path.exists(path):
        remedy = "give text to analyse" if name == "paths" else "give a file's name"
        raise InputError(f"{name}: {path[:40]!r}… is no path; {remedy}")
    return str(path)


def is_file_name(text: str) -> bool:
    """Whether a string names a file that exists, and has a suffix, so that it is hardly just a word."""
    return len(text) < _LONGEST_PATH and bool(_SUFFIX.search(text[-10:])) and os.path.isfile(text)


def is_meant_as_path(text: str) -> bool:
    """Whether a string names a file or a folder, or reads like a file's name, as `corpus.txt` does."""
    return len(text) < _LONGEST_PATH and (os.path.exists(text) or bool(_FILE_NAME.fullmatch(text)))


def unless_files(
    texts: Iterable[str], name: str, call: str, is_path: Callable[[str], bool] = is_file_name
) -> Iterator[str]:
    """The texts. Raises InputError if they are all paths. `call` is the remedy, with {} for the first."""
    remaining, paths = iter(texts), []
    for text in remaining:
        paths.append(text)
        if not is_path(text):
            return chain(paths, remaining)
    if paths:
        raise InputError(f"{name}: {paths[0]!r} is a path, not text; give {call.format(repr(paths[0]))}")
    return remaining


def texts_unless_files(texts: Iterable[str], name: str) -> list[str]:
    """`unless_files`, for a function that reads no file."""
    return list(unless_files(texts, name, "its text, as in Path({}).read_text()"))
