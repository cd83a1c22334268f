"""Lays the lemmas and tags of a file or a spaCy pipeline over the built-in analysis of the same tokens."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mwe_align.base.tags import Tag
from mwe_align.text.corpus import Corpus, Passage
from mwe_align.text.spelling import normalise

Annotation = tuple[str | None, Tag | None]  # a token's lemma and tag, where they are known
_UNKNOWN = -1


def overlay(part: Corpus, annotations: Sequence[Annotation]) -> Corpus:
    """The part with these lemmas and tags, one pair for each token. None keeps what the part had.

    Punctuation stays a barrier whatever its new tag, unless that makes it a possessive or a hyphen.
    """
    ids = {
        lemma: part.lemmas.add(normalise(lemma).lower() or lemma) if lemma else _UNKNOWN
        for lemma in dict.fromkeys(lemma for lemma, _ in annotations)
    }
    lemma = np.array([ids[lemma] for lemma, _ in annotations], np.int32)
    tag = np.array([_UNKNOWN if tag is None else tag for _, tag in annotations], np.int8)
    is_mark = np.isin(part.tag, (Tag.PUNCT, Tag.HYPHEN))
    apostrophe = part.form == part.forms.ids.get("'", _UNKNOWN)
    hyphen = is_mark & (tag == Tag.HYPHEN) & (part.form == part.forms.ids.get("-", _UNKNOWN))
    for token in np.flatnonzero(is_mark & (tag == Tag.HYPHEN) & ~hyphen).tolist():
        hyphen[token] = part.forms.strings[part.form[token]].isspace()
    keeps_tag = (tag == _UNKNOWN) | (tag == Tag.HYPHEN) | (is_mark & ~(apostrophe & (tag == Tag.PART)))
    tag = np.where(hyphen, Tag.HYPHEN, np.where(keeps_tag, part.tag, tag))
    lemma = np.where((lemma == _UNKNOWN) | is_mark | apostrophe, part.lemma, lemma)
    lemma[apostrophe & (tag == Tag.PART)] = part.lemmas.add("'s")
    return replace(part, lemma=lemma, tag=tag.astype(np.uint8))


def is_annotated(passage: Passage) -> bool:
    """Whether every sentence brings lemmas and tags, so that no tool is needed. Punctuation brings none."""
    return passage.sentences is not None and all(
        any(token.tag is not None for token in sentence)
        and (any(token.lemma for token in sentence) or all(token.tag == Tag.PUNCT for token in sentence))
        for sentence in passage.sentences
    )


def apply_given(part: Corpus) -> Corpus:
    """Overlay the lemmas and tags that came in the part's file, if any did. Such a part is one passage.

    Where a sentence has such a column but a word has no value, the word gets its form as lemma, or the tag X.
    """
    passage = part.passages[0]
    if passage.sentences is None:
        return part
    annotations: list[Annotation] = []
    for sentence in passage.sentences:
        has_lemmas = any(token.lemma for token in sentence)
        no_tag = Tag.X if any(token.tag is not None for token in sentence) else None
        annotations += [
            (token.lemma or (token.form if has_lemmas else None), no_tag if token.tag is None else token.tag)
            for token in sentence
        ]
    # The tokens take far more memory as objects than as the columns that now hold them.
    return replace(overlay(part, annotations), passages=[replace(passage, sentences=None)])
