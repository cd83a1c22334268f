"""Running text from sentences that a file gives as lists of words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mwe_align.base.tags import Tag
from mwe_align.text.corpus import PASSAGE_CHARACTERS, ConlluSentence, Fields, GivenToken, Passage
from mwe_align.text.spelling import UNSPACED_LETTER

_UNSPACED = re.compile(UNSPACED_LETTER)


class GivenWord(NamedTuple):
    """A word as a tagged file has it."""

    form: str
    lemma: str | None
    tag: Tag | None


class WrittenToken(NamedTuple):
    """What stands in the text: one word, or several in a contraction such as French `au`."""

    text: str
    words: Sequence[GivenWord]
    space_after: bool


class WrittenSentence(NamedTuple):
    """A sentence's tokens, and the line of its file on which it starts."""

    line: int
    tokens: Sequence[WrittenToken]
    fields: Fields  # of its document
    opens_document: bool
    conllu: ConlluSentence | None = None


def sentence_passages(name: str, sentences: Iterable[WrittenSentence]) -> Iterator[Passage]:
    """Passages with one sentence on each line. A sentence has at least one token."""
    lines: list[str] = []
    numbers: list[int] = []
    tokens: list[list[GivenToken]] = []
    originals: list[ConlluSentence] = []
    fields: list[Fields] = []
    documents: list[int] = []
    offset = length = 0

    def passage() -> Passage:
        return Passage(
            name,
            "".join(lines),
            numbers[0],
            offset,
            False,
            numbers,
            tokens,
            originals or None,
            documents,
            fields=fields,
        )

    for sentence in sentences:
        if length >= PASSAGE_CHARACTERS:
            yield passage()
            lines, numbers, tokens, originals, fields, documents = [], [], [], [], [], []
            offset, length = offset + length, 0
        text, given = _write_out(sentence.tokens, length)
        documents += [len(lines)] * sentence.opens_document
        fields.append(sentence.fields)
        lines.append(f"{text}\n")
        numbers.append(sentence.line)
        tokens.append(given)
        if sentence.conllu:
            originals.append(sentence.conllu)
        length += len(text) + 1
    if lines:
        yield passage()


def _write_out(tokens: Sequence[WrittenToken], at: int) -> tuple[str, list[GivenToken]]:
    """A sentence's text, and its words with their offsets in a passage where that text starts at `at`."""
    parts: list[str] = []
    given = []
    space = False
    for text, words, space_after in tokens:
        if space and not (_UNSPACED.match(text) and _UNSPACED.match(parts[-1][-1])):
            parts.append(" ")
            at += 1
        parts.append(text)
        start, at, space = at, at + len(text), space_after
        # The words of `don't` can each have their own letters; those of `au` share them.
        divisible = len(words) > 1 and "".join(word.form for word in words) == text
        for word in words:
            given.append(GivenToken(start, start + len(word.form) if divisible else at, *word))
            start += len(word.form) * divisible
    return "".join(parts), given
