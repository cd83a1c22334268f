"""Analysed text as flat columns, with the way back from any token to the original text."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mwe_align.base.arrays import Ints
from mwe_align.base.errors import InputError
from mwe_align.base.tags import Tag

MAX_TOKENS = 1_000_000_000  # positions, and the barriers added between sentences, must fit 31 bits
MAX_FORMS = 100_000_000  # so that the ids of their lemmas, three a form at most, fit 31 bits
PASSAGE_CHARACTERS = 1 << 20  # the size at which readers close a passage

Fields = Mapping[str, Any]  # of a document, such as a table's row, by name
_BOUNDS = ("passage_bounds", "sentence_bounds")
_COLUMNS = dict.fromkeys(_BOUNDS, "i8") | {"form": "i4", "lemma": "i4", "tag": "u1", "start": "i4"}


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

    source: str  # the file's name in output
    text: str  # as it stands in the source, not normalised
    first_line: int = 1
    offset: int = 0  # characters of the source's text before this passage
    wrapped: bool = False  # a single line end is a space, and only an empty line is a boundary
    line_numbers: Sequence[int] | None = None  # of each line of `text`, if they are not consecutive
    sentences: Sequence[Sequence[GivenToken]] | None = None  # if the input is tokenised already
    conllu: Sequence[ConlluSentence] | None = None  # one for each line of `text`, if that was the format
    documents: Sequence[int] | None = None  # the lines of `text` that open one, if its file may hold several
    path: str = ""  # the file as the user typed it, once `source` no longer is
    fields: Sequence[Fields] = ()  # for each line of `text`, those of its document, if they are kept
    folder: str = ""  # its file's, as the field `folder` has it

    @property
    def place(self) -> str:
        """What messages call the file."""
        return self.path or self.source

    def line_number(self, line: int) -> int:
        """The number that the file has for a line of `text`. Those of `text` count from 0."""
        return self.line_numbers[line] if self.line_numbers else self.first_line + line


class Vocabulary:
    """Dense ids for strings, in order of arrival. No result may depend on an id's value."""

    def __init__(self, strings: Iterable[str] = ()) -> None:
        self.strings = list(strings)
        self._parts: dict[int, list[int]] = {}
        self._parted = 0  # how many strings `parts` has looked at

    @cached_property
    def ids(self) -> dict[str, int]:
        """The id of each string. It takes more memory than they do, so it is made when first needed."""
        return {string: number for number, string in enumerate(self.strings)}

    def shrink(self) -> None:
        """Forget `ids` until it is needed again."""
        vars(self).pop("ids", None)

    def add(self, string: str) -> int:
        """The string's id, which is a new one if it had none."""
        number = self.ids.setdefault(string, len(self.strings))
        if number == len(self.strings):
            self.strings.append(string)
        return number

    def add_all(self, strings: Iterable[str]) -> list[int]:
        """`add` for each string."""
        ids = self.ids
        numbers = [ids.setdefault(string, len(ids)) for string in strings]
        self.strings += reversed(list(islice(reversed(ids), len(ids) - len(self.strings))))
        return numbers

    def parts(self) -> Mapping[int, Sequence[int]]:
        """For each string that holds spaces, the ids of its words: `à le` has those of `à` and `le`.

        Words that are new are added.
        """
        size = len(self.strings)
        for number, string in enumerate(self.strings[self._parted :], self._parted):
            if not string.isalpha() and len(words := string.split()) > 1:
                self._parts[number] = self.add_all(words)
        self._parted = size
        return self._parts

    def __len__(self) -> int:
        return len(self.strings)


@dataclass(frozen=True, eq=False)
class Ends:
    """The column `end` of a Corpus, indexed like an array. It keeps the tokens' lengths, to save memory."""

    start: NDArray[np.int32]
    length: Ints

    def __getitem__(self, tokens: Any) -> NDArray[np.int32]:
        ends: NDArray[np.int32] = self.start[tokens] + self.length[tokens].astype(np.int32)
        return ends

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[np.int32]:
        return self[:]

    def __len__(self) -> int:
        return len(self.length)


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
    end: NDArray[np.int32] | Ends
    matches_overlap: bool = False  # as those of a bundle do: `ha ha` is twice in `ha ha ha`

    def passage_of(self, token: int) -> Passage:
        """The passage that holds a token."""
        return self.passages[int(self.passage_bounds.searchsorted(token, "right")) - 1]

    def text(self, first: int, last: int) -> str:
        """The original text from token `first` to token `last` of one sentence, both included."""
        return self.passage_of(first).text[self.start[first] : self.end[last]]


def join_corpora(parts: Iterable[Corpus]) -> Corpus:
    """Concatenate one or more parts that share their vocabularies."""
    # A bytearray grows in place, so the corpus is never held twice.
    columns = {name: bytearray() for name in _COLUMNS}
    lengths, length_type = bytearray(), np.dtype(np.uint8)
    passages: list[Passage] = []
    analysers: dict[str, None] = {}
    size = 0
    for part in parts:
        if size + len(part.form) > MAX_TOKENS:
            raise InputError(
                f"{part.passages[-1].place}: the corpus is past the limit of {MAX_TOKENS:,} tokens; "
                "split it and run on each part"
            )
        for name, kind in _COLUMNS.items():
            values = getattr(part, name)[:-1] + size if name in _BOUNDS else getattr(part, name)
            columns[name] += np.ascontiguousarray(values, kind).data
        length = part.end[:] - part.start
        if (wider := np.promote_types(length_type, np.min_scalar_type(length.max(initial=0)))) != length_type:
            lengths, length_type = bytearray(np.frombuffer(lengths, length_type).astype(wider).data), wider
        lengths += length.astype(length_type).data
        passages += part.passages
        analysers[part.analyser] = None
        size += len(part.form)
    for name in _BOUNDS:
        columns[name] += np.int64(size).tobytes()
    arrays: dict[str, Any] = {name: np.frombuffer(columns[name], kind) for name, kind in _COLUMNS.items()}
    arrays["end"] = Ends(arrays["start"], np.frombuffer(lengths, length_type))
    return Corpus(part.lang, " + ".join(analysers), part.forms, part.lemmas, passages, **arrays)


def by_passage(corpus: Corpus) -> Iterator[Corpus]:
    """The reverse of `join_corpora`: one corpus for each passage."""
    for passage, (low, high) in zip(corpus.passages, pairwise(corpus.passage_bounds.tolist()), strict=True):
        first, last = corpus.sentence_bounds.searchsorted([low, high])
        yield replace(
            corpus,
            passages=[passage],
            passage_bounds=np.array([0, high - low]),
            sentence_bounds=corpus.sentence_bounds[first : last + 1] - low,
            **{name: getattr(corpus, name)[low:high] for name in ("form", "lemma", "tag", "start", "end")},
        )


def name_order(source: str) -> list[str]:
    """The key by which files are sorted, folder by folder: `./a/b.txt` gives `["a", "b.txt"]`."""
    return source.replace(os.sep, "/").removeprefix("./").split("/")


def passage_order(corpus: Corpus) -> list[int]:
    """The numbers of the passages, sorted by the paths of their files."""
    # An index knows this without decoding its text.
    if order := getattr(corpus.passages, "order", None):
        return list(order)
    keys = [name_order(each.place) for each in corpus.passages]
    return sorted(range(len(keys)), key=keys.__getitem__)


def in_name_order(corpus: Corpus) -> Corpus:
    """The corpus with its files sorted by name.

    Mining samples occurrences and measures their spread, so it must not see the order in which files came.
    """
    order = passage_order(corpus)
    if order == list(range(len(order))):
        return corpus
    return join_corpora(map(list(by_passage(corpus)).__getitem__, order))
