"""How a candidate is printed: as a dictionary would, and in one real sentence."""

import numpy as np

from mwe_align.base.arrays import Flags, Ints
from mwe_align.base.settings import MAX_GAP, Mining
from mwe_align.base.tags import NOUNS, Tag
from mwe_align.extraction.candidates import Candidates
from mwe_align.extraction.index import InvertedIndex
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.extraction.mining.kinds import capital_share, joined_lemmas
from mwe_align.extraction.spelling.citation import NO_VERB, changed_words, needs_reflexive, verb_places
from mwe_align.extraction.spelling.speller import EMPTY_SLOT, NO_SLOT, SLOT_MARK, Models, as_headwords, spell
from mwe_align.kernels.statistics import ARTICLE, IS_LEMMA, Stat
from mwe_align.languages.profile import rewrite
from mwe_align.patterns.pattern import SLOT, WIDE_SLOT
from mwe_align.patterns.words import Words
from mwe_align.text.analysis.quoting import Quoter
from mwe_align.text.analysis.unwrapping import plain_text
from mwe_align.text.corpus import Corpus

CONTEXT_TOKENS = 6
SHOWN_GAP_SHARE = 0.35  # `give up` has a slot, but `let … down` shows it


def expressions(table: Candidates, corpus: Corpus, index: InvertedIndex) -> list[str]:
    """Each candidate as a dictionary would print it: `make a decision` for `make … decision`.

    That is its commonest spelling, with a verb in the infinitive, a noun phrase in the nominative, and each
    slot as its usual article or a mark.
    """
    lemmas, profile = index.lemmas, index.lemmas.profile
    verb, has_reflexive = verb_places(table, lemmas), needs_reflexive(table, lemmas)
    is_pair = (table.length == 2) & ~lemmas.listed(profile.particles)[table.words[:, 1]]
    # Where the verb goes last or has a reflexive, what stands before its preposition is no object.
    has_no_object = (is_pair & profile.verb_last) | ((table.length == 2) & has_reflexive)
    after, slotted = np.full(table.words.shape, NO_SLOT, np.int32), np.flatnonzero(table.slots)
    after[slotted] = _in_slots(table[slotted], corpus, index.words, has_no_object[slotted])
    # A verb goes last, but before a preposition that it governs or a particle: `Rücksicht nehmen auf`.
    is_trailing = (table.at_end(table.tags) == Tag.ADP) | ((table.length == 2) & ~is_pair)
    moves_past = np.where((verb == 0) & profile.verb_last, table.length - 1 - is_trailing, 0)
    is_apart = (table.slots != 0) | (table.stat(Stat.DESCRIBED_REORDERED) > 0)
    models = Models(table.model, table.length, table.tags, after, is_apart, verb == 0, moves_past)
    texts = spell(models, changed_words(table, corpus, index, verb), corpus, index.words)
    for row, text in joined_lemmas(table, lemmas).items():
        texts[row] = text
    for row in np.flatnonzero(_has_idle_capital(index, table) & (verb != 0)).tolist():
        if texts[row][1:2].islower() or not texts[row][1:2].isalpha():
            texts[row] = profile.lower(texts[row][0]) + texts[row][1:]
    for row in np.flatnonzero(has_reflexive & (verb != NO_VERB) & (table.length > 1)).tolist():
        texts[row] = rewrite(texts[row], profile.with_reflexive)
    return texts


def _in_slots(table: Candidates, corpus: Corpus, words: Words, has_no_object: Flags) -> Ints:
    """`Models.after`: whether each slot is shown as its model's article, as a mark, or not at all."""
    nearest, following = table.model + 1, np.roll(table.model, -1, axis=1)
    for distance in range(2, MAX_GAP + 1):  # a later article is the noun's: `give him a chance`
        filler = np.minimum(table.model + distance, following)
        nearest = np.where((filler < following) & (words.marks[filler] & ARTICLE > 0), filler, nearest)
    has_article = (words.tag[nearest] == Tag.DET) & (nearest < following) & (following - nearest <= MAX_GAP)
    # The article of `make a few changes` does not belong to the noun.
    has_article &= (nearest + 1 == following) | (words.marks[following] & IS_LEMMA > 0)
    article = np.where(has_article, corpus.form[words.token[nearest]], EMPTY_SLOT)
    # Before a noun a slot holds its modifiers; elsewhere it holds a phrase of its own.
    next_tags = np.roll(table.tags, -1, axis=1)
    holds_modifiers = np.isin(next_tags, NOUNS) | ((next_tags == Tag.ADJ) & (table.length > 2)[:, None])
    shows_mark = table.share(Stat.DISTINCT_GAPPED) >= SHOWN_GAP_SHARE
    shows_mark |= np.isin(table.tags[:, 2:], NOUNS).any(axis=1)
    mark = np.where(shows_mark & ~has_no_object, SLOT_MARK, EMPTY_SLOT)[:, None]
    is_slot = table.slots[:, None] >> np.arange(table.words.shape[1]) & 1
    return np.where(is_slot, np.where(holds_modifiers, article, mark), NO_SLOT)


def _has_idle_capital(index: InvertedIndex, table: Candidates) -> Flags:
    """Whether the first word may owe its capital to the start of a clause."""
    first_tags = index.lemmas.tags[table.words[:, 0]]
    # With every occurrence at the start of a clause, only the word's use elsewhere tells its case.
    is_name = (capital_share(table) >= 0.5) | (first_tags[:, Tag.PROPN] * 2 > first_tags.sum(axis=1))
    is_noun = np.isin(table.tags[:, 0], (*NOUNS, Tag.WORD))
    if index.lemmas.profile.capital_nouns:  # there, a capital on the last word says nothing
        is_name = is_noun | (is_name & (table.stat(Stat.MID_CLAUSE) > 0))
    is_idle: Flags = (index.words.lemma[table.model[:, 0] - 1] < 0) & ~is_name
    return is_idle


def frame_expressions(table: Candidates, corpus: Corpus, index: InvertedIndex) -> list[str]:
    """Each frame as its model spells it, with the punctuation inside its runs."""
    texts = []
    columns = index.words.token[table.model], table.slots, table.length
    for tokens, slots, length in zip(*(each.tolist() for each in columns), strict=True):
        lasts = [place for place in range(length) if slots >> place & 1 or place == length - 1]
        runs = zip([0, *(last + 1 for last in lasts)], lasts, strict=False)
        spelled = (plain_text(corpus.text(tokens[low], tokens[high]), corpus.lang) for low, high in runs)
        texts.append(f" {WIDE_SLOT} ".join(spelled))
    return as_headwords(texts, index.lemmas.profile)


def pattern_texts(table: Candidates, lemmas: Lemmas, settings: Mining) -> list[str]:
    """Each candidate's lemmas and slots: `make … decision`, or `not only […] but` for a frame."""
    return table.patterns.spell(lemmas.strings, WIDE_SLOT if settings.frames else SLOT)


def examples(table: Candidates, corpus: Corpus, index: InvertedIndex) -> list[str]:
    """An occurrence of each candidate, with a few words of its sentence on either side."""
    first, last = index.words.token[table.example.T]
    return Quoter(corpus).tokens(*with_context(corpus, first, last))


def split_examples(table: Candidates, corpus: Corpus, index: InvertedIndex) -> list[str]:
    """`examples`, each as three lines: the text before the occurrence, the occurrence, and the rest."""
    first, last = index.words.token[table.example.T]
    low, high = with_context(corpus, first, last)
    stretches = (Quoter(corpus).tokens(*ends) for ends in ((low, high), (low, last), (first, last)))
    return [
        f"{start[: len(start) - len(match)]}\n{match}\n{whole[len(start) :]}"
        for whole, start, match in zip(*stretches, strict=True)
    ]


def with_context(corpus: Corpus, first: Ints, last: Ints) -> tuple[Ints, Ints]:
    """The first and last tokens of each stretch once it has a few words of its sentence on either side."""
    opening, closing = Quoter(corpus).sentences(first)
    low, high = np.maximum(first - CONTEXT_TOKENS, opening), np.minimum(last + CONTEXT_TOKENS, closing)
    for _ in range(2):  # so as not to cut `long-term` or `company's`
        low += (low < first) & (low > opening) & (corpus.start[low] <= corpus.end[low - 1])
        following = np.minimum(high + 1, closing)
        high = np.where(corpus.start[following] <= corpus.end[high], following, high)
    return low, high
