"""A corpus as `reuse` compares it: documents of stems, with the way back from any stem to the text."""

import functools
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from zlib import crc32

import numpy as np
import regex

from mwe_align.base.arrays import Flags, Ints, bounds_of, code_points, expand_ranges
from mwe_align.base.errors import InputError
from mwe_align.base.rows import Table
from mwe_align.spans.words import LETTER_OR_DIGIT, UNSPACED_LETTERS
from mwe_align.text.corpus import MAX_TOKENS, Corpus, Passage
from mwe_align.text.documents import document_starts
from mwe_align.text.parts import Lookup
from mwe_align.text.spelling import fold_case, normalise

_STEM_LETTERS = 5  # so that an ending or a misread letter makes no difference where no lemma is known
_MARK, _WORD, _UNSPACED = range(3)
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}\p{Hebrew}\p{Arabic}])\p{Mn}+")


@dataclass(frozen=True)
class Stems(Table):
    """A row for each word, or for each letter of a script that has no spaces."""

    key: Ints  # a hash, which is the same in any process
    start: Ints  # in the characters of its passage
    end: Ints
    counts: Flags  # as a word, which only every second such letter does


@dataclass(frozen=True)
class Documents:
    """Passages with their stems. A document may run over several passages, and a passage hold several."""

    passages: list[Passage]
    passage_sizes: Ints  # in stems
    starts: Ints  # the first stem of each document
    stems: Stems

    @functools.cached_property
    def bounds(self) -> Ints:
        """`starts`, and then the number of stems."""
        return np.append(self.starts, len(self.stems))

    @functools.cached_property
    def words_before(self) -> Ints:
        """For each stem, and for the end, how many words lie before it."""
        return bounds_of(self.stems.counts)

    @staticmethod
    def join(parts: Iterable["Documents"]) -> "Documents":
        """One or more parts, end to end."""
        every = list(parts)
        offsets = bounds_of(np.array([len(part.stems) for part in every]))
        passages = [passage for part in every for passage in part.passages]
        if offsets[-1] > MAX_TOKENS:
            raise InputError(
                f"{passages[-1].place}: the corpus is past the limit of {MAX_TOKENS:,} words; split it"
            )
        return Documents(
            passages,
            np.concatenate([part.passage_sizes for part in every]),
            np.concatenate([part.starts + offset for part, offset in zip(every, offsets, strict=False)]),
            Stems.join([part.stems for part in every]),
        )


def documents_in(parts: Iterable[Corpus]) -> Iterator[Documents]:
    """The stems of each part of an analysed corpus."""
    keys, kinds = Lookup(_stem_key), Lookup(_kind)
    for part in parts:
        kind, start, end = kinds(part.forms)[part.form], part.start, part.end[:]
        sizes = np.where(kind == _UNSPACED, end - start, kind)
        token = np.repeat(np.arange(len(sizes)), sizes)
        is_word = np.ones(len(token), np.bool_)
        stems = Stems(keys(part.lemmas)[part.lemma[token]], start[token], end[token], is_word)
        if len(spelled := np.flatnonzero(kind == _UNSPACED)):
            kept = _spell_out(stems, part, token, spelled, kind[token] == _UNSPACED)
            stems, token = stems[kept], token[kept]
        passages = [replace(each, sentences=None, conllu=None, fields=()) for each in part.passages]
        sizes = np.diff(token.searchsorted(part.passage_bounds))
        yield Documents(passages, sizes, token.searchsorted(document_starts(part)), stems)


def _spell_out(stems: Stems, part: Corpus, token: Ints, spelled: Ints, rows: Flags) -> Flags:
    """Make `rows` the characters of the tokens `spelled`. Returns which stems are words, letters or digits.

    Letters are compared, and not words, since a segmenter cuts an edited text otherwise.
    """
    start = expand_ranges(part.start[spelled], part.end[spelled] - part.start[spelled])[0]
    texts = [passage.text for passage in part.passages]
    offsets = bounds_of(np.array(list(map(len, texts))))[
        part.passage_bounds.searchsorted(token[rows], "right") - 1
    ]
    distinct, which = np.unique(code_points("".join(texts))[offsets + start], return_inverse=True)
    letters = list(map(chr, distinct.tolist()))
    stems.key[rows] = np.array(list(map(_letter_key, letters)))[which]
    stems.start[rows], stems.end[rows] = start, start + 1
    kept = ~rows
    kept[rows] = np.array([bool(LETTER_OR_DIGIT.match(letter)) for letter in letters])[which]
    # Letters are counted from the start of their sentence, so that no count depends on where a part was cut.
    sentence = part.sentence_bounds.searchsorted(token[rows & kept], "right")
    stems.counts[rows & kept] = (np.arange(len(sentence)) - sentence.searchsorted(sentence)) % 2 == 0
    return kept


def _kind(form: str) -> int:
    if not form.isascii() and UNSPACED_LETTERS.search(form):
        return _UNSPACED
    return _WORD if form.isalpha() or LETTER_OR_DIGIT.search(form) else _MARK


def _stem_key(lemma: str) -> int:
    if not lemma.isascii():
        lemma = _ACCENTS.sub("", unicodedata.normalize("NFKD", fold_case(lemma)))
        lemma = unicodedata.normalize("NFC", lemma)
    stem = lemma[:_STEM_LETTERS] if lemma.isalpha() else lemma
    return crc32(stem.encode(errors="replace")) >> 1


@functools.cache
def _letter_key(letter: str) -> int:
    return _stem_key(normalise(letter).lower())
