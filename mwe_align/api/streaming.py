"""Files as one stream of analysed parts: text to analyse, indexes that are analysed already, or both."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np

from mwe_align.base.errors import InputError
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Analysis
from mwe_align.formats.corpora import Reading, read_passages
from mwe_align.formats.folders import size_of
from mwe_align.formats.index import is_index, open_index
from mwe_align.formats.reading import BLOCK_BYTES
from mwe_align.text.corpus import Corpus, Vocabulary, by_passage, join_corpora

_BATCH_TOKENS = 50_000


def stream_files(
    paths: Sequence[str], reading: Reading, analysis: Analysis, workers: Workers
) -> Iterator[Corpus]:
    """One corpus for each passage, in order. They share two vocabularies, which grow as the text goes by."""
    first: Corpus | None = None
    for name, parts in _sources(paths, reading, analysis, workers):
        form_ids, lemma_ids = _Translation(), _Translation()
        for part in parts:
            first = first or part
            if part.lang != first.lang:
                raise InputError(
                    f"{name}: is read as {part.lang}, but what comes before it as {first.lang}; "
                    "give one language at a time, and name it with --lang"
                )
            if part.forms is not first.forms:
                part = replace(
                    part,
                    forms=first.forms,
                    lemmas=first.lemmas,
                    form=form_ids.between(part.forms, first.forms)[part.form],
                    lemma=lemma_ids.between(part.lemmas, first.lemmas)[part.lemma],
                )
            yield part


def join_small_parts(parts: Iterable[Corpus]) -> Iterator[Corpus]:
    """Yield the parts with small ones joined, so that many short files are as quick as one long file."""
    held: list[Corpus] = []
    size = 0
    for part in parts:
        if held and part.analyser != held[0].analyser:
            yield join_corpora(held)
            held, size = [], 0
        held.append(part)
        size += len(part.form)
        if size >= _BATCH_TOKENS:
            yield join_corpora(held)
            held, size = [], 0
    if held:
        yield join_corpora(held)


def _sources(
    paths: Sequence[str], reading: Reading, analysis: Analysis, workers: Workers
) -> Iterator[tuple[str, Iterable[Corpus]]]:
    for indexed, group in groupby(paths, is_index):
        if indexed:
            yield from ((path, by_passage(open_index(path, analysis))) for path in group)
        else:
            from mwe_align.analysis.analyser import Analyser  # an index needs none of its tools

            files, analyser = list(group), Analyser(analysis)
            passages = read_passages(
                files, replace(reading, lang=analyser.lang) if analysis.model else reading
            )
            # A pipe is never read ahead, since a thread would wait on it for ever.
            if all(Path(file).is_file() and size_of(file) > BLOCK_BYTES for file in files):
                passages = workers.ahead(passages)
            yield files[0], analyser.stream(passages, workers)


class _Translation:
    """The ids of one growing vocabulary in another."""

    def __init__(self) -> None:
        self._ids = np.zeros(0, np.int32)

    def between(self, source: Vocabulary, target: Vocabulary) -> np.ndarray:
        if new := [target.add(string) for string in source.strings[len(self._ids) :]]:
            self._ids = np.append(self._ids, np.array(new, np.int32))
        return self._ids
