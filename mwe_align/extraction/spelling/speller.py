"""The one speller: writes out an occurrence in the text, with some of its words in their citation forms.

`extract` and `equivalents` each choose the occurrence, which they call a model, and the words that change.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from mwe_align.base.arrays import Flags, Ints
from mwe_align.base.rows import Table
from mwe_align.base.tags import Tag
from mwe_align.languages.profile import Profile, profile_of, rewrite
from mwe_align.patterns.pattern import SLOT
from mwe_align.patterns.words import Words
from mwe_align.text.analysis.quoting import Quoter
from mwe_align.text.analysis.unwrapping import hide_letter_spacing, plain_text
from mwe_align.text.corpus import Corpus

NO_SLOT, SLOT_MARK, EMPTY_SLOT = -3, -2, -1

Changes = Mapping[int, Mapping[int, str]]  # by row and then by place, the words that are not as in the text


@dataclass(frozen=True)
class Models(Table):
    """Occurrences, and how each is to be laid out."""

    positions: Ints  # [row, word], among the Words; the last is repeated to fill the row
    length: Ints
    tags: Ints  # [row, word]
    after: Ints  # [row, word]: NO_SLOT, SLOT_MARK, EMPTY_SLOT, or the form of an article that fills the slot
    is_apart: Flags  # whether other words may stand among its own, so that it cannot be quoted whole
    is_verbal: Flags  # it opens with an infinitive, which no hyphen may follow
    moves_past: Ints  # how many words that verb is moved past: 1 for `spielen Rolle`


def spell(models: Models, changes: Changes, corpus: Corpus, words: Words) -> list[str]:
    """Each model's text: `made a hard decision` gives `make a decision`, if word 0 changes to `make`."""
    tokens = words.token[models.positions]
    texts = Quoter(corpus).tokens(tokens[:, 0], tokens[:, -1])
    rows = np.union1d(np.flatnonzero(models.is_apart), np.array(list(changes), np.int64)).tolist()
    rebuilt = _word_by_word(
        models[np.array(rows, np.int64)], [changes.get(row, {}) for row in rows], corpus, words
    )
    for row, text in zip(rows, rebuilt, strict=True):
        texts[row] = text
    return as_headwords(texts, profile_of(corpus.lang))


def as_headwords(texts: list[str], profile: Profile) -> list[str]:
    """The texts without the vowel marks that show a case in Arabic, or spaces inside Chinese."""
    if marks := {ord(old): None for old, new in profile.same_letters.items() if not new}:
        texts = [each.translate(marks) for each in texts]
    return texts if profile.spaces else [hide_letter_spacing(each, "") for each in texts]


def _word_by_word(
    models: Models, changes: list[Mapping[int, str]], corpus: Corpus, words: Words
) -> Iterator[str]:
    profile, tokens = profile_of(corpus.lang), words.token[models.positions]
    distances = np.roll(corpus.start[tokens], -1, axis=1) - corpus.end[tokens]
    # Below 0 inside one token, and 1 where the model has another order.
    distances = np.where(np.roll(tokens, -1, axis=1) < tokens, 1, distances)
    next_tokens = np.minimum(tokens + 1, len(corpus.tag) - 1)
    is_next = np.roll(models.positions, -1, axis=1) == models.positions + 1
    hyphens = np.where((corpus.tag[next_tokens] == Tag.HYPHEN) & is_next, corpus.form[next_tokens], -1)
    is_suspended = (
        (hyphens >= 0) & (distances > 1) & (np.roll(models.tags, -1, axis=1) == Tag.CCONJ)
    )  # `Ein- und`
    forms, space = corpus.forms.strings, " " * profile.spaces
    facts = models.length, models.is_verbal, models.moves_past
    columns = corpus.form[tokens], models.after, distances, hyphens, is_suspended
    rows = zip(changes, *(each.tolist() for each in (*facts, *columns)), strict=True)
    for row, (own, length, is_verbal, past, form, after, distance, hyphen, suspended) in enumerate(rows):
        parts = [own.get(0) or forms[form[0]]]  # each word, with what stands before it
        for place in range(length - 1):
            word = own.get(place + 1) or forms[form[place + 1]]
            if distance[place] < 0:
                token = int(tokens[row, place])
                whole = plain_text(corpus.text(token, token), corpus.lang)
                parts[-1:] = parts[-1].removesuffix(forms[form[place]]) + whole, ""
            elif after[place] == NO_SLOT:
                link = forms[hyphen[place]].replace("–", "-") if hyphen[place] >= 0 else space
                joint = f"{link} " if suspended[place] else space if is_verbal and link == "-" else link
                parts.append(joint * bool(distance[place]) + word)
            elif after[place] < 0:
                parts.append((f" {SLOT} " if after[place] == SLOT_MARK else space) + word)
            else:
                parts.append(space + _with_article(profile.lower(forms[after[place]]), word, profile))
        if past:
            parts = [parts[1].lstrip(f" {SLOT}"), *parts[2 : past + 1], space + parts[0], *parts[past + 1 :]]
        yield "".join(parts)


def _with_article(article: str, word: str, profile: Profile) -> str:
    if article in profile.possessives:
        article = profile.any_possessive or article
    space = " " * (profile.spaces and article not in profile.elisions)
    return rewrite(f"{article}{space}{word}", profile.article_sounds)
