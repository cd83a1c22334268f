"""A user's grammar or language folder inside an index or a pickle, in place of its path."""

import base64
import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path

from mwe_align.base.errors import InputError
from mwe_align.base.settings import PROFILE_FILE
from mwe_align.formats.reading import read_bytes
from mwe_align.formats.writing import draft_of
from mwe_align.languages.profile import TAGGER_FILE

_LANGUAGE_FILES = (PROFILE_FILE, TAGGER_FILE)


def packed_file(path: str) -> str:
    """The content of a file, for JSON."""
    return base64.b64encode(b"".join(read_bytes(path))).decode()


def packed_language(folder: str) -> dict[str, str]:
    """The files of a language's folder, by name. An old index may have outlived them."""
    paths = (Path(folder, name) for name in _LANGUAGE_FILES)
    return {path.name: packed_file(str(path)) for path in paths if path.is_file()}


def unpacked(name: str, content: str | Mapping[str, str]) -> str:
    """The path of a copy of what was packed, in the user's cache. It is the same in every process."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "mwe-align").resolve()
    target = cache / hashlib.sha256(json.dumps([name, content]).encode()).hexdigest()[:32]
    name = Path(name).name.strip(".") or "_"  # it comes from a file that anybody may have written
    if target.is_dir():
        return str(target / name)
    if isinstance(content, str):
        files = {name: content}
    else:
        files = {f"{name}/{each}": content[each] for each in _LANGUAGE_FILES if each in content}
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with draft_of(target) as draft:
            (draft if isinstance(content, str) else draft / name).mkdir(parents=True)
            for file, packed in files.items():
                (draft / file).write_bytes(base64.b64decode(packed))
            draft.rename(target)
    except OSError as error:
        if not target.is_dir():  # or else another process was quicker
            raise InputError(
                f"{cache}: cannot unpack {name} there ({error.strerror}); "
                "set XDG_CACHE_HOME to a writable folder"
            ) from None
    return str(target / name)
