"""How a candidate is printed: as a dictionary would, and in one real sentence."""

from collections.abc import Iterator

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.base.tags import Tag
from mwe_align.kernels.profile import IS_LEMMA, Stat
from mwe_align.languages.files import UNSPACED_LANGUAGES, word_list
from mwe_align.mining.kinds import NOMINAL, VERBAL, Kind, capital_share
from mwe_align.mining.pool import Pool
from mwe_align.mining.table import Candidates
from mwe_align.patterns.pattern import SLOT
from mwe_align.text.corpus import Corpus
from mwe_align.text.spelling import plain_text

CONTEXT_TOKENS = 6
SHOWN_GAP_SHARE = 0.35  # `give up` has a slot, but `let … down` shows it


def expressions(corpus: Corpus, pool: Pool, table: Candidates, kinds: Ints) -> list[str]:
    """Each candidate as a dictionary would print it: `make a decision` for `make … decision`.

    That is its commonest spelling, with a verb in its base form, and each slot as its usual article or a
    mark.
    """
    words = pool.words
    tokens = words.token[table.model]
    first_tags = pool.lemmas.tags[table.words[:, 0]]
    is_frozen = (table.share(Stat.FIRST_FORM_TOP) >= 0.9) & (table.distinct >= 20)  # `based on`
    as_lemma = (np.isin(kinds, VERBAL) | ((kinds == Kind.OTHER) & (table.slots != 0))) & (
        table.tags[:, 0] == Tag.VERB
    )
    as_lemma &= (kinds != Kind.VERB_PREPOSITION) | ~is_frozen
    # With every occurrence at the start of a clause, only the word's use elsewhere tells its case.
    is_name = (capital_share(table) >= 0.5) | (first_tags[:, Tag.PROPN] * 2 > first_tags.sum(axis=1))
    is_noun_in_capitals = (corpus.lang == "de") & np.isin(table.tags[:, 0], (Tag.NOUN, Tag.WORD))
    lower_first = (words.lemma[table.model[:, 0] - 1] < 0) & ~is_name & ~is_noun_in_capitals

    texts = _slices(corpus, tokens[:, 0], tokens[:, -1])
    for row in np.flatnonzero(lower_first).tolist():
        if texts[row][1:2].islower() or not texts[row][1:2].isalpha():
            texts[row] = texts[row][0].lower() + texts[row][1:]
    rebuilt = np.flatnonzero(as_lemma | (table.slots != 0))
    for row, text in zip(
        rebuilt.tolist(), _rebuild(corpus, pool, table[rebuilt], as_lemma[rebuilt].tolist()), strict=True
    ):
        texts[row] = text
    return texts


def examples(corpus: Corpus, pool: Pool, table: Candidates) -> list[str]:
    """An occurrence of each candidate, with a few words of its sentence on either side."""
    first, last = pool.words.token[table.example[:, 0]], pool.words.token[table.example[:, -1]]
    after = corpus.sentence_bounds.searchsorted(first, "right")
    low = np.maximum(first - CONTEXT_TOKENS, corpus.sentence_bounds[after - 1])
    high = np.minimum(last + CONTEXT_TOKENS, corpus.sentence_bounds[after] - 1)
    for _ in range(2):  # so as not to cut `long-term` or `company's`
        low += (
            (low < first)
            & (low > corpus.sentence_bounds[after - 1])
            & (corpus.start[low] <= corpus.end[low - 1])
        )
        following = np.minimum(high + 1, corpus.sentence_bounds[after] - 1)
        high = np.where(corpus.start[following] <= corpus.end[high], following, high)
    return _slices(corpus, low, high)


def _slices(corpus: Corpus, first: Ints, last: Ints) -> list[str]:
    passages = corpus.passages
    numbers = corpus.passage_bounds.searchsorted(first, "right") - 1
    spans = zip(numbers.tolist(), corpus.start[first].tolist(), corpus.end[last].tolist(), strict=True)
    texts = (passages[number].text[start:end] for number, start, end in spans)
    return [
        text if text.isascii() and text.isprintable() and "  " not in text else plain_text(text)
        for text in texts
    ]


def _rebuild(corpus: Corpus, pool: Pool, table: Candidates, as_lemma: list[bool]) -> Iterator[str]:
    """Spell candidates word by word."""
    words, lemmas = pool.words, pool.lemmas.strings
    possessives = word_list(corpus.lang, "possessives")
    tokens = words.token[table.model]
    after = table.model + 1  # where a gap would open
    following = np.roll(table.model, -1, axis=1)
    opens_with_determiner = (words.tag[after] == Tag.DET) & (after < following)
    # The article of `make a few changes` does not belong to the noun.
    opens_with_determiner &= (after + 1 == following) | (pool.marks[following] & IS_LEMMA > 0)
    gap_share = table.share(Stat.DISTINCT_GAPPED)[:, None]
    # Before a noun a slot holds its modifiers; elsewhere it holds a phrase of its own.
    holds_modifiers = (
        np.isin(np.roll(table.tags, -1, axis=1), (*NOMINAL, Tag.ADJ)) & (table.length > 2)[:, None]
    )
    holds_modifiers |= np.isin(np.roll(table.tags, -1, axis=1), NOMINAL)
    shows_mark = (gap_share >= SHOWN_GAP_SHARE) | np.isin(table.tags[:, 2:], NOMINAL).any(
        axis=1, keepdims=True
    )
    columns = (
        table.words,
        corpus.form[tokens],
        table.slots[:, None] >> np.arange(tokens.shape[1]) & 1,
        holds_modifiers,
        np.where(opens_with_determiner, corpus.form[words.token[after]], -1),
        np.roll(corpus.start[tokens], -1, axis=1) - corpus.end[tokens],  # below 0 inside one written word
        corpus.tag[np.minimum(tokens + 1, len(corpus.tag) - 1)] == Tag.HYPHEN,
    )
    forms, space = corpus.forms.strings, "" if corpus.lang in UNSPACED_LANGUAGES else " "
    rows = zip(
        table.length.tolist(),
        as_lemma,
        shows_mark[:, 0].tolist(),
        *(each.tolist() for each in columns),
        strict=True,
    )
    for row, (
        length,
        is_verb,
        marks,
        lemma,
        form,
        slot,
        modifiers,
        determiner,
        distance,
        hyphen,
    ) in enumerate(rows):
        parts = [lemmas[lemma[0]] if is_verb else forms[form[0]]]
        for place in range(length - 1):
            word = forms[form[place + 1]]
            if not slot[place]:
                if distance[place] < 0:
                    shared = int(tokens[row, place])
                    parts[-1] = plain_text(corpus.text(shared, shared))
                    continue
                parts.append("-" if hyphen[place] and not is_verb else space if distance[place] else "")
            elif not modifiers[place]:
                parts.append(f" {SLOT} " if marks else space)
            elif determiner[place] < 0:
                parts.append(space)
            else:
                article = _determiner(forms[determiner[place]].lower(), word, possessives, corpus.lang)
                parts.append(f"{space}{article}{space}")
            parts.append(word)
        yield "".join(parts)


def _determiner(form: str, noun: str, possessives: frozenset[str], lang: str) -> str:
    if form in possessives:
        return "one's"
    if lang == "en" and form in ("a", "an"):
        sounds_like_vowel = noun.startswith((*"aeiou", "hour", "hono")) and not noun.startswith(
            ("uni", "us", "eu")
        )
        return "an" if sounds_like_vowel else "a"
    return form
