"""A stream of analysed passages, gathered into stretches that are worth a round of matching."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from mwe_align.base.arrays import Int32s
from mwe_align.base.errors import InputError
from mwe_align.text.corpus import Corpus, Vocabulary, join_corpora

STRETCH_TOKENS = 50_000


class Cutter:
    """Says where stretches end. That goes by the passages alone, and not by the parts in which they come.

    What is marked can depend on the rest of its stretch, so every way of running must cut alike.
    """

    def __init__(self) -> None:
        self._analyser, self._tokens = "", 0  # of the open stretch

    def cuts(self, analyser: str, sizes: Iterable[int]) -> list[int]:
        """After how many of the next passages, which have these numbers of tokens, a stretch ends."""
        cuts = []
        if analyser != self._analyser:
            cuts, self._analyser, self._tokens = [0], analyser, 0
        for count, size in enumerate(sizes, 1):
            self._tokens += size
            if self._tokens >= STRETCH_TOKENS:
                cuts.append(count)
                self._tokens = 0
        return cuts


def join_small_parts(parts: Iterable[Corpus]) -> Iterator[Corpus]:
    """Yield the stretches, so that many short files are as quick as one long file."""
    cutter, held = Cutter(), list[Corpus]()
    for part in parts:
        low = 0
        for high in cutter.cuts(part.analyser, np.diff(part.passage_bounds).tolist()):
            if held := held + passages_between(part, low, high):
                yield join_corpora(held)
            held, low = [], high
        held += passages_between(part, low, len(part.passages))
    if held:
        yield join_corpora(held)


def passages_between(corpus: Corpus, first: int, end: int) -> list[Corpus]:
    """The corpus of a half-open range of passages, in a list that is empty if the range is."""
    if first >= end:
        return []
    bounds = corpus.passage_bounds[first : end + 1]
    low, high = bounds[0], bounds[-1]
    opening, closing = corpus.sentence_bounds.searchsorted([low, high])
    part = replace(
        corpus,
        passages=[corpus.passages[number] for number in range(first, end)],
        passage_bounds=bounds - low,
        sentence_bounds=corpus.sentence_bounds[opening : closing + 1] - low,
        **{name: getattr(corpus, name)[low:high] for name in ("form", "lemma", "tag", "start", "end")},
    )
    return [part]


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
