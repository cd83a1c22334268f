"""A stream of analysed passages, in parts: how they are batched, and kept in one language and vocabulary."""

from collections.abc import Callable, Iterable, Iterator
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
    form_ids, lemma_ids = Lookup(forms.add), Lookup(lemmas.add)
    for part in parts:
        if part.forms is not forms:
            form, lemma = form_ids(part.forms)[part.form], lemma_ids(part.lemmas)[part.lemma]
            part = replace(part, forms=forms, lemmas=lemmas, form=form, lemma=lemma)
        yield part


def check_same_language(name: str, lang: str, earlier: str) -> None:
    """Refuse the file `name` if it is read in another language than the text before it."""
    if lang != earlier:
        raise InputError(
            f"{name}: is read as {lang}, but what comes before it as {earlier}; "
            "give one language at a time, and name it with --lang"
        )


class Lookup:
    """A number for each string of a vocabulary that may still grow, worked out once for each.

    Call it with the vocabulary, and index the result by ids. The id -1, as of a barrier, gives -1.
    """

    def __init__(self, number_of: Callable[[str], int]) -> None:
        self._number_of = number_of
        self._vocabulary: Vocabulary | None = None
        self._numbers = np.array([-1], np.int32)

    def __call__(self, vocabulary: Vocabulary) -> Int32s:
        if vocabulary is not self._vocabulary:
            self._vocabulary, self._numbers = vocabulary, self._numbers[-1:]
        if new := vocabulary.strings[len(self._numbers) - 1 :]:
            self._numbers = np.append(
                self._numbers[:-1], np.array([*map(self._number_of, new), -1], np.int32)
            )
        return self._numbers
