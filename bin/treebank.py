"""Universal Dependencies treebanks, as examples for `fit_tagger.py`."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from mwe_align.base.tags import CONTENT_TAGS, Tag
from mwe_align.formats.corpora.conllu import conllu_passages, read_rows
from mwe_align.formats.reading import read_lines
from mwe_align.languages.profile import Profile
from mwe_align.text.analysis.builtin import BuiltinAnalyser, UntaggedTokens
from mwe_align.text.corpus import GivenToken, Passage
from mwe_align.text.spelling import normalise

# The universal tags of the Korean treebank say how a word is used. These are its classes of stems.
_KAIST = {
    **dict.fromkeys(["pv", "xsv"], Tag.VERB),
    **dict.fromkeys(["pa", "xsm"], Tag.ADJ),
    **dict.fromkeys(["px", "jp"], Tag.AUX),
    **dict.fromkeys(["maj", "jcj"], Tag.CCONJ),
    **dict.fromkeys(["ma", "xsa"], Tag.ADV),
    **{"nq": Tag.PROPN, "np": Tag.PRON, "nn": Tag.NUM, "n": Tag.NOUN, "mm": Tag.DET, "j": Tag.ADP},
}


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
    morphemes: list[tuple[str, str]]  # with their tags, if the treebank joins them by `+`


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
        list(zip(row.get("LEMMA", "").split("+"), row.get("XPOS", "").split("+"), strict=False)),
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


def _written_words(sentence: Sentence) -> Iterator[list[Word]]:
    """Yield the words that are written as one, without punctuation."""
    run: list[Word] = []
    for word in sentence.words:
        if run and (word.start > run[-1].end or Tag.PUNCT in (word.tag, run[-1].tag)):
            yield run
            run = []
        run.append(word)
    yield run


def with_prefixes(sentence: Sentence, profile: Profile) -> Iterator[tuple[str, list[str], bool]]:
    """Yield each written word, folded, with its prefixes, and whether the rest has the article."""
    article = profile.bound_article
    for run in _written_words(sentence):
        written = rest = profile.fold(sentence.text[run[0].start : run[-1].end])
        cut, (word, *later) = [], run
        # A preposition and its pronoun stay one word.
        while later and (form := profile.fold(word.form)) in profile.prefixes and len(rest) > len(form):
            if len(later) == 1 and later[0].tag == Tag.PRON and word.tag == Tag.ADP and len(rest) < 4:
                break
            word, *later = later
            with_article = form + article[1:]  # which may lose its first letter
            if (
                with_article in profile.prefixes
                and rest.startswith(with_article)
                and _is_inflected(word, rest[len(form) :], profile)
            ):
                form = with_article
            cut, rest = [*cut, form], rest[len(form) :]
        is_word = profile.fold(word.form) == article and bool(later)
        yield written, cut, rest.startswith(article) and (is_word or _is_inflected(word, rest, profile))


def _is_inflected(word: Word, written: str, profile: Profile) -> bool:
    """Whether a noun or an adjective is written with letters before its lemma."""
    lemma = normalize("NFKD", profile.fold(word.lemma)).replace("\u0671", "\u0627")
    lemma = "".join(filter(str.isalpha, lemma))
    is_nominal = word.tag in (Tag.NOUN, Tag.PROPN, Tag.ADJ, Tag.NUM, Tag.ADV)
    return is_nominal and len(profile.bound_article) > 1 and not lemma.startswith(written[:2])


def as_we_cut(sentence: Sentence, profile: Profile) -> Sentence:
    """The sentence in the units that we aim at, where the treebank's are others by design.

    An article stays on its word. A word whose morphemes are listed loses its particles, and has its
    stem's tag.
    """
    words: list[Word] = []
    for word in sentence.words:
        if words and words[-1].form == profile.bound_article and word.start <= words[-1].end:
            word = word._replace(start=words.pop().start)
        words += _without_particles(word) if profile.analyser and profile.spaces else [word]
    return Sentence(sentence.text, words)


def _without_particles(word: Word) -> list[Word]:
    def tag_of(kind: str) -> Tag:
        return next((tag for start, tag in _KAIST.items() if kind.startswith(start)), word.tag)

    (_, first), *later = word.morphemes
    words, end = [], word.end
    while later and later[-1][1][0] == "j" and word.form[1 : end - word.start].endswith(later[-1][0]):
        form, kind = later.pop()
        words.insert(0, word._replace(start=end - len(form), end=end, tag=tag_of(kind)))
        end -= len(form)
    kinds = [first, *(kind for _, kind in later)]
    if "jp" in kinds[1:]:  # the copula, with its endings
        stem = "".join(form for form, _ in word.morphemes[: kinds.index("jp", 1)])
        if word.form.startswith(stem) and word.start + len(stem) < end:
            words.insert(0, word._replace(start=word.start + len(stem), end=end, tag=Tag.AUX))
            end = word.start + len(stem)
    derived = [kind for kind in kinds if kind in ("xsv", "xsm", "xsa")]
    return [word._replace(end=end, tag=tag_of([first, *derived][-1])), *words]


def given_passage(sentences: Sequence[Sentence]) -> Passage:
    """The sentences in the treebank's own words."""
    offsets = np.cumsum([0, *(len(each.text) + 1 for each in sentences)]).tolist()
    tokens = [
        [GivenToken(low + word.start, low + word.end, word.form, None, word.tag) for word in sentence.words]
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
    prefixes = analyser.language.profile.prefixes  # of which one may hold the next word's article
    tags = [
        tag_at[start]
        if text[start:end] in prefixes
        else max(tag_at[start:end].tolist(), key=CONTENT_TAGS.__contains__, default=Tag.X)
        for start, end in spans
    ]
    return tokens, np.array(tags, np.uint8), number_at[tokens.start]
