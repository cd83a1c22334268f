"""Universal Dependencies treebanks, as examples for `fit_tagger.py`."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mwe_align.base.tags import CONTENT_TAGS, Tag
from mwe_align.formats.corpora.conllu import conllu_passages, read_rows
from mwe_align.formats.reading import read_lines
from mwe_align.text.analysis.builtin import BuiltinAnalyser, UntaggedTokens
from mwe_align.text.corpus import GivenToken, Passage
from mwe_align.text.spelling import normalise


class Word(NamedTuple):
    """A word of a treebank. Its offsets are into its sentence's text, and `head` is -1 at the root."""

    form: str
    lemma: str
    tag: Tag
    features: dict[str, str]
    head: int
    relation: str
    start: int
    end: int


class Sentence(NamedTuple):
    text: str
    words: list[Word]


def read_treebanks(paths: Sequence[str]) -> list[Sentence]:
    """The sentences that have tags, each once, as two releases of a treebank may share some."""
    sentences = (sentence for path in paths for sentence in _read(path))
    return list(
        {each.text: each for each in sentences if any(word.tag != Tag.X for word in each.words)}.values()
    )


def _read(path: str) -> Iterator[Sentence]:
    for passage in conllu_passages(path, read_lines(path)):
        for tokens, sentence in zip(passage.sentences, passage.conllu, strict=True):
            rows = [row for _, row in read_rows(path, sentence) if row["ID"].isdecimal()]
            low = tokens[0].start
            words = [_word(token, row, low) for token, row in zip(tokens, rows, strict=True)]
            yield Sentence(passage.text[low : tokens[-1].end], words)


def _lemma(token: GivenToken) -> str:
    """Some treebanks mark where the parts of a lemma meet."""
    marks = {ord(mark): None for mark in "#_+" if mark not in token.form}
    return normalise((token.lemma or token.form).translate(marks))


def _word(token: GivenToken, row: dict[str, str], low: int) -> Word:
    return Word(
        normalise(token.form) or token.form,
        _lemma(token),
        Tag.X if token.tag is None else token.tag,
        dict(pair.split("=", 1) for pair in row.get("FEATS", "").split("|") if "=" in pair),
        int(row["HEAD"]) - 1 if row.get("HEAD", "").isdecimal() else -1,
        row.get("DEPREL", ""),
        token.start - low,
        token.end - low,
    )


def with_participles_as_adjectives(sentence: Sentence) -> Sentence:
    """Treebanks waver over `pays développés`, and a tagger that wavers would split its count."""
    heads = {word.head for word in sentence.words}

    def is_attribute(place: int, word: Word) -> bool:
        is_bare = word.relation == "acl" and word.features.get("VerbForm") == "Part" and place not in heads
        return word.tag == Tag.VERB and (word.relation == "amod" or (is_bare and abs(word.head - place) == 1))

    words = [
        word._replace(tag=Tag.ADJ, lemma="") if is_attribute(place, word) else word
        for place, word in enumerate(sentence.words)
    ]
    return Sentence(sentence.text, words)


def with_contractions(sentence: Sentence, contractions: Collection[str]) -> Sentence:
    """Some treebanks write the two words of a contraction apart even in their text: `σ το` for `στο`."""
    text, words = sentence.text, list(sentence.words)
    for place in range(1, len(words)):
        first, second = words[place - 1 : place + 1]
        is_cut = first.tag == Tag.ADP and first.form.lower() != first.lemma and second.start == first.end + 1
        if is_cut and (first.form + second.form).lower() in contractions:
            text = text[: first.end] + text[second.start :]
            words[place:] = [word._replace(start=word.start - 1, end=word.end - 1) for word in words[place:]]
    return Sentence(text, words)


def verbs_with_clitics(sentence: Sentence) -> Iterator[Word]:
    """Yield each verb again with the pronouns that are written onto it: `darse`."""
    for place, word in enumerate(sentence.words):
        end = word.end
        for later in sentence.words[place + 1 : place + 3]:
            end = later.end if later.tag == Tag.PRON and later.start <= end else end
        written = sentence.text[word.start : end]
        if word.tag in (Tag.VERB, Tag.AUX) and written != word.form and written.isalpha():
            yield word._replace(form=written)


def given_passage(sentences: Sequence[Sentence]) -> Passage:
    """The sentences in the treebank's own words."""
    offsets = np.cumsum([0, *(len(each.text) + 1 for each in sentences)]).tolist()
    tokens = [
        [GivenToken(low + word.start, low + word.end, word.form, None, None) for word in sentence.words]
        for sentence, low in zip(sentences, offsets, strict=False)
    ]
    return Passage("treebank", "\n".join(each.text for each in sentences), sentences=tokens)


def as_given(sentences: Sequence[Sentence], analyser: BuiltinAnalyser):
    """The treebank's words as tokens, with the tag and the sentence's number for each."""
    tags = [word.tag for sentence in sentences for word in sentence.words]
    numbers = np.repeat(np.arange(len(sentences)), [len(each.words) for each in sentences])
    return analyser.untagged(given_passage(sentences)), np.array(tags, np.uint8), numbers


def as_written(sentences: Sequence[Sentence], analyser: BuiltinAnalyser):
    """The same for our own tokens of the text. One that holds several words has its main word's tag."""
    text = "\n".join(each.text for each in sentences)
    tokens: UntaggedTokens = analyser.untagged(Passage("treebank", text))
    tag_at, number_at, low = np.full(len(text) + 1, Tag.X, np.uint8), np.zeros(len(text) + 1, np.int64), 0
    for number, sentence in enumerate(sentences):
        last_first = sentence.words[::-1]
        for word in sorted(last_first, key=lambda word: word.tag in CONTENT_TAGS):
            tag_at[low + word.start : low + word.end] = word.tag
        number_at[low : low + len(sentence.text)] = number
        low += len(sentence.text) + 1
    spans = zip(tokens.start.tolist(), tokens.end.tolist(), strict=True)
    tags = [
        max(tag_at[start:end].tolist(), key=CONTENT_TAGS.__contains__, default=Tag.X) for start, end in spans
    ]
    return tokens, np.array(tags, np.uint8), number_at[tokens.start]
