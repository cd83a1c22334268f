"""Keeps output off a run's inputs, and out of the folders that the next run would read."""

# Unlike Path's methods, these functions never raise.
# ruff: noqa: PTH110, PTH113, PTH207

import os
import stat
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from glob import glob
from pathlib import Path

from mwe_align.base.errors import InputError, UsageError
from mwe_align.base.settings import PROFILE_FILE
from mwe_align.formats.corpora.sources import corpus_files
from mwe_align.formats.folders import is_hidden, leads_to
from mwe_align.formats.reading import STDIN, is_url
from mwe_align.formats.writing import STDOUT

# Any other argument is taken for an input, so that a new one is safe without a word about it.
NO_INPUTS = frozenset(
    """output expression word versus sentences prefix prompt opener closer scheduler encoding lexicon_encoding
    text_field lexicon_field source_field target_field delimiter columns format output_format input_format
    layout method rank_by kind sort pos tag_rule join_with lemmas where by show""".split()
)


def files_named(arguments: Mapping[str, object]) -> list[str]:
    """The paths and URLs among a command's or a function's arguments. A tuple may hold several."""
    files = []
    for name in arguments.keys() - NO_INPUTS:
        value = arguments[name]
        for each in value if isinstance(value, tuple) else [value]:
            path = os.fspath(each) if isinstance(each, str | os.PathLike) else ""
            if name == "tokenizer":
                path = path.partition("hf:")[2]
            # A language's code may also be the name of a folder of texts.
            if path and (not name.endswith("lang") or os.path.isfile(Path(path, PROFILE_FILE))):
                files.append(path)
    return files


def anchored(paths: Iterable[str]) -> list[str]:
    """The paths, but for stdin, spelled so that they hold in any working folder."""
    return [path if is_url(path) else str(Path(path).absolute()) for path in paths if path != STDIN]


def check_apart(output: str, inputs: Sequence[str]) -> None:
    """Refuse stdin named twice, and an output that is one of the inputs, or is read in a folder of them."""
    if inputs.count(STDIN) > 1:
        raise UsageError("only one input can be stdin")
    if (file := _file_behind(output)) and stat.S_ISREG(file.st_mode):
        places = ["/dev/stdin" if place == STDIN else place for place in _on_this_machine(inputs)]
        # In a folder, the file behind stdout is skipped, so there is no need to search for it.
        files = places if output == STDOUT else corpus_files(places, same_as=file)
        if any(leads_to(each, file) for each in files):
            remedy = "redirect it to another file" if output == STDOUT else "give -o another name"
            raise InputError(f"{_shown(output)}: is also an input; {remedy}")


def check_outside(output: str, corpus: Sequence[str]) -> None:
    """Refuse an output that a later run over this corpus would find in one of its folders."""
    file, target = _file_behind(output), Path(os.path.realpath(output))
    if not stat.S_ISREG(file.st_mode) if file else output == STDOUT:
        return
    for folder in _on_this_machine(corpus):
        for place, names in _folders_read(folder):
            entries = (f"{place}{os.sep}{name}" for name in names)
            if file:
                is_read = any(leads_to(entry, file) for entry in entries)
            else:  # a link may lead to a file that is yet to be written
                is_read = place == target.parent and not is_hidden(target.name)
                is_read = is_read or str(target) in map(os.path.realpath, filter(os.path.islink, entries))
            if is_read:
                raise InputError(
                    f"{_shown(output)}: lies in the corpus folder {folder}, so the next run would read it "
                    "and double the counts; write the text elsewhere"
                )


def _shown(output: str) -> str:
    return "stdout" if output == STDOUT else output


def _file_behind(output: str) -> os.stat_result | None:
    with suppress(OSError, ValueError):
        return os.fstat(sys.stdout.fileno()) if output == STDOUT else Path(output).stat()
    return None


def _on_this_machine(paths: Iterable[str]) -> Iterator[str]:
    """The local paths that these stand for: `zip://*.txt::a.zip` gives `a.zip`, and `s3://a` nothing."""
    for path in paths:
        place = path.rpartition("::")[2] if is_url(path) else path
        scheme, _, rest = place.partition("://")
        if not is_url(place):
            yield place
        elif scheme in ("file", "local"):
            yield from [rest] if os.path.exists(rest) else glob(rest, recursive=True)


def _folders_read(top: str) -> Iterator[tuple[Path, list[str]]]:
    """The real path of each folder that reading `top` enters, with the names of its visible files."""
    seen = set()
    for folder, below, names in os.walk(top, followlinks=True):
        place = Path(folder).resolve()
        below[:] = [name for name in below if place not in seen and not is_hidden(name)]
        seen.add(place)
        yield place, [name for name in names if not is_hidden(name)]
