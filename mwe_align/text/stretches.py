"""A stream of analysed passages, in parts: how they are batched, and kept in one language and vocabulary."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np

from mwe_align.base.arrays import Int32s
from mwe_align.base.errors import InputError
from mwe_align.base.parallel import in_batches
from mwe_align.base.tags import Tag
from mwe_align.text.corpus import Corpus, Vocabulary, join_corpora

_BATCH_TOKENS = 50_000


def join_small_parts(parts: Iterable[Corpus]) -> Iterator[Corpus]:
    """The parts in batches, so that many short files are marked as quickly as one long file.

    Text is matched according to how it was analysed, so a batch holds only parts that are alike in that.
    """

    def analysis_of(part: Corpus) -> tuple[object, ...]:
        return part.analyser, bool(part.passages[0].conllu), part.tag.max(initial=0) < Tag.WORD

    for _, alike in groupby(parts, analysis_of):
        yield from map(join_corpora, in_batches(alike, lambda part: len(part.form), _BATCH_TOKENS))


def in_vocabularies(parts: Iterable[Corpus], forms: Vocabulary, lemmas: Vocabulary) -> Iterator[Corpus]:
    """Yield the parts with their words numbered in these vocabularies, which grow."""
    form_ids, lemma_ids = _Translation(forms), _Translation(lemmas)
    for part in parts:
        if part.forms is not forms:
            form, lemma = form_ids.of(part.forms)[part.form], lemma_ids.of(part.lemmas)[part.lemma]
            part = replace(part, forms=forms, lemmas=lemmas, form=form, lemma=lemma)
        yield part


def check_same_language(name: str, lang: str, earlier: str) -> None:
    """Refuse the file `name` if it is read in another language than the text before it."""
    if lang != earlier:
        raise InputError(
            f"{name}: is read as {lang}, but what comes before it as {earlier}; "
            "give one language at a time, and name it with --lang"
        )


class _Translation:
    """The ids in `target` of one growing vocabulary after another."""

    def __init__(self, target: Vocabulary) -> None:
        self._target, self._source, self._ids = target, target, np.zeros(0, np.int32)

    def of(self, source: Vocabulary) -> Int32s:
        if source is not self._source:
            self._source, self._ids = source, self._ids[:0]
        if new := self._target.add_all(source.strings[len(self._ids) :]):
            self._ids = np.append(self._ids, np.array(new, np.int32))
        return self._ids
