"""Files as one stream of analysed parts: text to analyse, indexes that are analysed already, or both."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, groupby
from pathlib import Path

from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Analysis
from mwe_align.formats.corpora.index import is_index, names_held, open_index
from mwe_align.formats.corpora.sources import Reading, read_passages
from mwe_align.formats.folders import size_of
from mwe_align.formats.naming import SourceNames
from mwe_align.formats.reading import BLOCK_BYTES
from mwe_align.text.corpus import Corpus, by_passage
from mwe_align.text.parts import check_same_language, in_vocabularies
from mwe_align.text.selection import Selection, Where


def stream_files(
    paths: Sequence[str], reading: Reading, analysis: Analysis, workers: Workers, where: Sequence[Where] = ()
) -> Iterator[Corpus]:
    """The passages in order, a few to a corpus. All share two vocabularies, which grow meanwhile."""
    selection = Selection(where) if where else None
    parts = _in_one_language(_sources(paths, reading, analysis, workers, selection))
    return _sharing_vocabularies(selection.checked(parts) if selection else parts)


def narrowed(corpus: Corpus, where: Sequence[Where]) -> Iterator[Corpus]:
    """The passages of a corpus that is analysed already, with just what meets the conditions."""
    selection = Selection(where)
    return _sharing_vocabularies(selection.checked(selection.parts(by_passage(corpus))))


def _sharing_vocabularies(parts: Iterator[Corpus]) -> Iterator[Corpus]:
    if first := next(parts, None):
        yield from in_vocabularies(chain([first], parts), first.forms, first.lemmas)


def _in_one_language(sources: Iterable[tuple[str, Iterable[Corpus]]]) -> Iterator[Corpus]:
    lang = ""
    for name, parts in sources:
        for part in parts:
            check_same_language(name, part.lang, lang := lang or part.lang)
            yield part


def _sources(
    paths: Sequence[str], reading: Reading, analysis: Analysis, workers: Workers, selection: Selection | None
) -> Iterator[tuple[str, Iterable[Corpus]]]:
    # With a single path, no name can come twice.
    held = {path: names_held(path) if len(paths) > 1 else None for path in paths}
    indexes = set(filter(is_index, paths))
    names = SourceNames(held, indexes)
    for indexed, group in groupby(paths, indexes.__contains__):
        if indexed:
            for path in group:
                parts = map(
                    partial(names.named, index=path),
                    by_passage(open_index(path, analysis, reading.keeps_fields)),
                )
                yield path, selection.parts(parts) if selection else parts
        else:
            from mwe_align.text.analysis.analyser import Analyser  # an index needs none of its tools

            files, analyser = list(group), Analyser(analysis)
            passages = read_passages(
                files, replace(reading, lang=analyser.lang) if analysis.model else reading
            )
            # A pipe is never read ahead, since a thread would wait on it for ever.
            if all(Path(file).is_file() and size_of(file) > BLOCK_BYTES for file in files):
                passages = workers.prefetch(passages)
            passages = map(names.with_folder, passages)
            if selection:  # before the analysis, which takes far longer
                passages = selection.passages(passages)
            yield files[0], map(names.named, analyser.stream(passages, workers))
