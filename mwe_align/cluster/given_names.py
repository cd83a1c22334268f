"""The names that a local run gives to files which workers know by their absolute paths."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from mwe_align.base.errors import InputError
from mwe_align.cluster.connection import worker_path
from mwe_align.formats.corpora.sources import Source
from mwe_align.formats.reading import is_url, split_chain


def given_names(sources: Iterable[Source], paths: Iterable[str]) -> dict[str, str]:
    """From each file's absolute path to the name that a local run would print: `/home/a/b.txt` to `b.txt`.

    `sources` are the files that the workers found, and `paths` are what the user typed.
    """
    spellings = defaultdict[str, list[str]](list)
    for path in paths:
        # Of a URL, only the way to an archive is spelled otherwise.
        remote = worker_path(path)
        if is_url(path):
            remote, path = split_chain(remote)[1], split_chain(path)[1]
        spellings[remote].append(path)
    names: dict[str, str] = {}
    for source in sources:
        for name in _names_of(source, spellings):
            if names.setdefault(source.path, name) != name:
                raise InputError(
                    f"{name}: is also given as {names[source.path]}; "
                    "spell it in one way, or leave out --scheduler"
                )
    return names


def _names_of(source: Source, spellings: dict[str, list[str]]) -> Iterator[str]:
    if is_url(source.path):
        file, way = split_chain(source.path)
        yield from (file + given for given in spellings.get(way, ()))
    elif not source.in_folder:
        yield from spellings.get(source.path, ())
    else:
        path = Path(source.path)
        for folder in path.parents:
            yield from (str(each / path.relative_to(folder)) for each in spellings.get(str(folder), ()))
            if folder.name == "..":  # a folder above that does not hold the file
                break
