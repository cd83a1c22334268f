"""Analysed text as flat columns, with the way back from any token to the original text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mwe_align.errors import InputError
from mwe_align.tags import Tag

MAX_TOKENS = 1_000_000_000  # positions, and the barriers added between sentences, must fit 31 bits
MAX_FORMS = 100_000_000  # so that the ids of their lemmas, three a form at most, fit 31 bits
PASSAGE_CHARACTERS = 1 << 20  # the size at which readers close a passage


class GivenToken(NamedTuple):
    """A token that the input itself marks out. Offsets are into its passage's text."""

    start: int
    end: int
    form: str
    lemma: str | None
    tag: Tag | None


class ConlluSentence(NamedTuple):
    """A sentence as its file has it, so that it can be written back."""

    first_line: int
    columns: tuple[str, ...]
    lines: str  # comments, ranges and empty nodes too, joined by LF


@dataclass(frozen=True)
class Passage:
    """Whole sentences from one source, about a megabyte at most, which can be analysed on their own."""

    source: str
    text: str  # as it stands in the source, not normalised
    first_line: int = 1
    offset: int = 0  # characters of the source's text before this passage
    wrapped: bool = False  # a single line end is a space, and only an empty line is a boundary
    line_numbers: Sequence[int] | None = None  # of each line of `text`, if they are not consecutive
    sentences: Sequence[Sequence[GivenToken]] | None = None  # if the input is tokenised already
    conllu: Sequence[ConlluSentence] | None = None  # one for each line of `text`, if that was the format

    def line_at(self, offset: int) -> int:
        lines_before = self.text.count("\n", 0, offset)
        return self.line_numbers[lines_before] if self.line_numbers else self.first_line + lines_before


class Vocabulary:
    """Dense ids for strings, in order of arrival. No result may depend on an id's value."""

    def __init__(self, strings: Iterable[str] = ()) -> None:
        self.strings = list(strings)
        self.ids = {string: number for number, string in enumerate(self.strings)}

    def add(self, string: str) -> int:
        number = self.ids.setdefault(string, len(self.strings))
        if number == len(self.strings):
            self.strings.append(string)
        return number

    def add_all(self, strings: Iterable[str]) -> list[int]:
        ids = self.ids
        numbers = [ids.setdefault(string, len(ids)) for string in strings]
        self.strings += reversed(list(islice(reversed(ids), len(ids) - len(self.strings))))
        return numbers

    def __len__(self) -> int:
        return len(self.strings)


@dataclass(frozen=True)
class Corpus:
    """One row per token, punctuation included. Positions are 0-based and half-open."""

    lang: str
    analyser: str  # its name and version, for the run's signature
    forms: Vocabulary  # normalised, with their case
    lemmas: Vocabulary  # normalised, in lower case
    passages: Sequence[Passage]
    passage_bounds: NDArray[np.int64]  # first token of each passage, then the number of tokens
    sentence_bounds: NDArray[np.int64]  # likewise; no sentence is empty
    form: NDArray[np.int32]
    lemma: NDArray[np.int32]
    tag: NDArray[np.uint8]
    start: NDArray[np.int32]  # character offsets into the token's passage
    end: NDArray[np.int32]

    def passage_of(self, token: int) -> Passage:
        return self.passages[int(self.passage_bounds.searchsorted(token, "right")) - 1]

    def sentence_of(self, token: int) -> range:
        number = int(self.sentence_bounds.searchsorted(token, "right"))
        return range(self.sentence_bounds[number - 1], self.sentence_bounds[number])

    def text(self, first: int, last: int) -> str:
        """The original text from token `first` to token `last` of one sentence, both included."""
        return self.passage_of(first).text[self.start[first] : self.end[last]]


def join_corpora(parts: Iterable[Corpus]) -> Corpus:
    """Concatenate one or more parts that share their vocabularies."""
    kept: list[Corpus] = []
    offsets = [0]
    for part in parts:
        kept.append(part)
        offsets.append(offsets[-1] + len(part.form))
        if offsets[-1] > MAX_TOKENS:
            raise InputError(
                f"{part.passages[-1].source}: the corpus is past the limit of {MAX_TOKENS:,} tokens; "
                "split it and run on each part"
            )

    def bounds(name: str) -> NDArray[np.int64]:
        shifted = [getattr(part, name)[:-1] + offset for part, offset in zip(kept, offsets, strict=False)]
        return np.concatenate([*shifted, offsets[-1:]])

    first = kept[0]
    return Corpus(
        first.lang,
        " + ".join(dict.fromkeys(part.analyser for part in kept)),
        first.forms,
        first.lemmas,
        [passage for part in kept for passage in part.passages],
        bounds("passage_bounds"),
        bounds("sentence_bounds"),
        *(
            np.concatenate([getattr(part, name) for part in kept])
            for name in ("form", "lemma", "tag", "start", "end")
        ),
    )
