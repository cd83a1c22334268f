"""What output calls a corpus's files. It gets sent on, so it must not show where they lie.

A relative path stays as it was typed. An absolute path or a URL is named from the folder that was given, or
else by its last part. Where two would get one name, they keep the folders that tell them apart.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import TYPE_CHECKING

from mwe_align.formats.folders import entries_at, is_hidden
from mwe_align.formats.reading import display_name, is_url, split_chain

if TYPE_CHECKING:  # `--help` comes here, and need not load NumPy
    from mwe_align.text.corpus import Corpus, Passage

HERE = "."  # the folder that all of a corpus lies in, where no relative path names it

_Parts = tuple[str, ...]
_GLOB = re.compile(r"[*?[]")
_WEB_QUERY = re.compile(r"[?#].*", re.DOTALL)
_QUERY = re.compile(r"[?#][^/=?#]*=.*", re.DOTALL)  # another question mark is a wildcard


def bare_name(path: str) -> str:
    """The last part of a path or a URL, without any credentials."""
    return _parts(path)[-1]


def is_located(path: str) -> bool:
    """Whether a path tells where a file lies: it is absolute, a URL, or inside an archive that is."""
    if way := split_chain(path)[1]:
        return is_located(way[2:])
    return is_url(path) or os.path.isabs(path)  # noqa: PTH117


def visible_files(path: str) -> list[str] | None:
    """The files in a folder or a glob, each as a path from there, or None if `path` names one file."""
    entries, depth = entries_at(path), len(_folder_parts(path))
    if entries is None:
        return None
    return ["/".join(_parts(entry)[depth:]) for entry in entries if not is_hidden(entry)]


class SourceNames:
    """The names for the files of one corpus.

    `held` has each path that was given, with its `visible_files` or, if it is among `indexes`, the names in
    it. For a path that is the whole corpus, None will do.
    """

    def __init__(self, held: Mapping[str, Sequence[str] | None], indexes: Iterable[str] = ()) -> None:
        indexes = set(indexes)
        # A root is a folder or an index, with the names below it. Files that were typed whole share theirs.
        below = defaultdict[_Parts, dict[str, str]](dict)
        self._roots: dict[str, _Parts] = {}
        self._folders: set[_Parts] = set()
        for path, names in held.items():
            root: _Parts = _folder_parts(path)
            self._folders.add(root)
            if not is_located(path) and path not in indexes:
                typed = [display_name(path)] if names is None else ["/".join([*root, each]) for each in names]
                root, names = (), typed
            elif names is None:
                root, names = _parts(path)[:-1], [bare_name(path)]
            if root and any(below[root].get(name, path) != path for name in names) and is_url(path):
                root = (*root, str(len(self._roots) + 1))  # only their queries or their users differ
            below[root] |= dict.fromkeys(names, path)
            self._roots[path] = root
        self._prefixes = defaultdict(str, _telling_folders(below))
        given = [
            _folder_parts(path)[: None if names is not None or len(held) == 1 else -1]
            for path, names in held.items()
            if path not in indexes
        ]
        self._common, self._given = len(os.path.commonprefix(given)), set(given)  # noqa: RUF071 (of tuples)

    def of_file(self, path: str) -> str:
        """The name of a file that was given, or found in a folder."""
        if not is_located(path):
            return path
        parts = _parts(path)
        if path in self._roots:
            return self._prefixes[self._roots[path]] + parts[-1]
        above = (parts[:depth] for depth in reversed(range(len(parts))))
        root = next(filter(self._folders.__contains__, above), ())
        return self._prefixes[root] + "/".join(parts[len(root) :]) if root else parts[-1]

    def with_folder(self, passage: "Passage") -> "Passage":
        """A file's passage with its folder, from below the one that all given paths share: `news/2020`.

        Of a given path that tells where it lies, it shows at most the last folder.
        """
        path, start = passage.source, self._common
        folders = _parts(path)[:-1]
        if is_located(path):
            above = (depth for depth in range(len(folders), 0, -1) if folders[:depth] in self._given)
            start = max(start, next(above, 0) - 1)
        own = folders[start:] or folders[-1:] * (not is_located(path))
        return replace(passage, folder="/".join(filter(None, own)) or HERE)

    def named(self, part: "Corpus", index: str | None = None) -> "Corpus":
        """A part that was read from files, or from this index, with the names as its passages' sources."""
        if index is None:
            places = [(self.of_file(each.source), each.source) for each in part.passages]
        else:
            prefix = self._prefixes[self._roots[index]]
            places = [(prefix + each.source, f"{index}/{each.source}") for each in part.passages]
        pairs = zip(part.passages, places, strict=True)
        return replace(part, passages=[replace(each, source=name, path=path) for each, (name, path) in pairs])


def _telling_folders(below: Mapping[_Parts, Iterable[str]]) -> dict[_Parts, str]:
    """For each root, as few of its last folders as keep its files apart from all others, such as `2024/`."""
    depths = dict.fromkeys(below, 0)
    while True:
        shown = {root: filter(None, root[len(root) - depth :]) for root, depth in depths.items()}
        prefixes = {root: "".join(f"{each}/" for each in folders) for root, folders in shown.items()}
        sharing = defaultdict[str, list[_Parts]](list)
        for root, names in below.items():
            for name in names:
                sharing[prefixes[root] + name].append(root)
        deeper = set[_Parts]()
        for roots in {tuple(roots) for roots in sharing.values() if len(roots) > 1}:
            common = len(list(takewhile(lambda names: len(set(names)) == 1, zip(*roots, strict=False))))
            deeper |= {root for root in roots if depths[root] < len(root) - common}
        if not deeper:
            return prefixes
        depths |= {root: depths[root] + 1 for root in deeper}


def _parts(path: str) -> _Parts:
    """`/a/b.txt` gives `("", "a", "b.txt")`. A URL starts at its host, and an archive counts as a folder."""
    if not is_url(path):
        names = path.replace(os.sep, "/").split("/")
        return (*[""] * (not names[0]), *(name for name in names if name not in ("", "."))) or (".",)
    link, way = split_chain(path)
    scheme, _, rest = link.partition("://")
    host, _, rest = (
        (_WEB_QUERY if scheme.endswith(("http", "https")) else _QUERY).sub("", rest).partition("/")
    )
    names = [host if way else host.rpartition("@")[2], *rest.split("/")]
    return (*(_parts(way[2:]) if way else [""]), *filter(None, names))


def _folder_parts(path: str) -> _Parts:
    """The `_parts` of a folder, or those of a glob up to its first wildcard."""
    parts = _parts(path)
    if is_url(path):
        return tuple(takewhile(lambda name: not _GLOB.search(name), parts))
    return () if parts == (".",) else parts
