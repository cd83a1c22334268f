"""How a candidate is printed: as a dictionary would, and in one real sentence."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from mwe_align.base.arrays import Flags, Ints
from mwe_align.base.settings import MAX_GAP, Mining
from mwe_align.base.tags import Tag
from mwe_align.extraction.candidates import Candidates
from mwe_align.extraction.index import InvertedIndex
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.extraction.mining.kinds import NOMINAL, capital_share, joined_lemmas
from mwe_align.extraction.spelling.citation import (
    NO_VERB,
    base_forms,
    is_declined,
    needs_reflexive,
    nominative_forms,
    verb_places,
)
from mwe_align.kernels.statistics import IS_LEMMA, Stat
from mwe_align.languages.profile import Profile, rewrite
from mwe_align.patterns.pattern import SLOT, WIDE_SLOT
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
    words, lemmas, profile = index.words, index.lemmas, index.lemmas.profile
    tokens = words.token[table.model]
    verb = verb_places(table, lemmas)
    changed: dict[int, dict[int, str]] = defaultdict(dict)
    # A last `du` or `d'` is printed as `de`.
    last = table.at_end(table.model)
    is_cut = (words.token[last + 1] == words.token[last]) & (words.tag[last] == Tag.ADP)
    if profile.elisions:
        spellings = map(corpus.forms.strings.__getitem__, corpus.form[words.token[last]].tolist())
        is_cut |= np.fromiter(map(profile.elisions.__contains__, spellings), np.bool_)
    for has_lemma, places, rewrites in (
        (verb != NO_VERB, verb, profile.infinitive),
        (is_cut, table.length - 1, ()),
    ):
        rows = np.flatnonzero(has_lemma)
        for row, place, lemma in np.column_stack(
            [rows, places[rows], table.words[rows, places[rows]]]
        ).tolist():
            changed[row][place] = rewrite(lemmas.strings[lemma], rewrites)
    # The same goes for a first `le` that is the second half of `au`.
    first = table.model[:, 0]
    for row in np.flatnonzero(words.token[first - 1] == words.token[first]).tolist():
        changed[row][0] = lemmas.strings[table.words[row, 0]]
    if profile.any_possessive:
        for row, place in np.argwhere(table.words == lemmas.possessive).tolist():
            changed[row][place] = profile.any_possessive
    declined = np.flatnonzero(is_declined(table, profile))
    for row, forms in zip(declined.tolist(), nominative_forms(corpus, index, table[declined]), strict=True):
        if forms:
            changed[row] |= forms
    single = np.flatnonzero((table.length == 1) & (verb == NO_VERB))
    for row, form in zip(single.tolist(), base_forms(corpus, index, table[single]), strict=True):
        if form:
            changed[row][0] = form
    is_reflexive = needs_reflexive(table, lemmas) & (verb != NO_VERB) & (table.length > 1)

    texts = Quoter(corpus).tokens(tokens[:, 0], tokens[:, -1])
    is_apart = (table.slots != 0) | (table.stat(Stat.DESCRIBED_REORDERED) > 0)
    rebuilt = np.union1d(np.flatnonzero(is_apart), np.array(list(changed), np.int64))
    spelled = _rebuild(
        corpus, index, table[rebuilt], verb[rebuilt], [changed[row] for row in rebuilt.tolist()]
    )
    for row, text in zip(rebuilt.tolist(), spelled, strict=True):
        texts[row] = text
    for row, text in joined_lemmas(table, lemmas).items():
        texts[row] = text
    for row in np.flatnonzero(_has_idle_capital(index, table) & (verb != 0)).tolist():
        if texts[row][1:2].islower() or not texts[row][1:2].isalpha():
            texts[row] = profile.lower(texts[row][0]) + texts[row][1:]
    for row in np.flatnonzero(is_reflexive).tolist():
        texts[row] = rewrite(texts[row], profile.with_reflexive)
    return texts


def _has_idle_capital(index: InvertedIndex, table: Candidates) -> Flags:
    """Whether the first word may owe its capital to the start of a clause."""
    first_tags = index.lemmas.tags[table.words[:, 0]]
    # With every occurrence at the start of a clause, only the word's use elsewhere tells its case.
    is_name = (capital_share(table) >= 0.5) | (first_tags[:, Tag.PROPN] * 2 > first_tags.sum(axis=1))
    is_noun = np.isin(table.tags[:, 0], (*NOMINAL, Tag.WORD))
    if index.lemmas.profile.capital_nouns:  # there, a capital on the last word says nothing
        is_name = is_noun | (is_name & (table.stat(Stat.MID_CLAUSE) > 0))
    is_idle: Flags = (index.words.lemma[table.model[:, 0] - 1] < 0) & ~is_name
    return is_idle


def frame_expressions(table: Candidates, corpus: Corpus, index: InvertedIndex) -> list[str]:
    """Each frame as its model spells it, with the punctuation inside its runs."""
    texts = []
    rows = zip(
        index.words.token[table.model].tolist(), table.slots.tolist(), table.length.tolist(), strict=True
    )
    for tokens, slots, length in rows:
        lasts = [place for place in range(length) if slots >> place & 1 or place == length - 1]
        runs = zip([0, *(last + 1 for last in lasts)], lasts, strict=False)
        spelled = (plain_text(corpus.text(tokens[low], tokens[high]), corpus.lang) for low, high in runs)
        texts.append(f" {WIDE_SLOT} ".join(spelled))
    return texts


def pattern_texts(table: Candidates, lemmas: Lemmas, settings: Mining) -> list[str]:
    """Each candidate's lemmas and slots: `make … decision`, or `not only […] but` for a frame."""
    return table.patterns.spell(lemmas.strings, WIDE_SLOT if settings.frames else SLOT)


def examples(table: Candidates, corpus: Corpus, index: InvertedIndex) -> list[str]:
    """An occurrence of each candidate, with a few words of its sentence on either side."""
    first, last = index.words.token[table.example.T]
    return Quoter(corpus).tokens(*with_context(corpus, first, last))


def with_context(corpus: Corpus, first: Ints, last: Ints) -> tuple[Ints, Ints]:
    """The first and last tokens of each stretch once it has a few words of its sentence on either side."""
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
    return low, high


def _rebuild(
    corpus: Corpus, index: InvertedIndex, table: Candidates, verb: Ints, changed: list[dict[int, str]]
) -> Iterator[str]:
    """Spell candidates word by word. `changed` has the words that are not printed as in the model."""
    words, profile = index.words, index.lemmas.profile
    tokens = words.token[table.model]
    after = table.model + 1  # where a gap would open
    following = np.roll(table.model, -1, axis=1)
    opens_with_determiner = (words.tag[after] == Tag.DET) & (after < following)
    # The article of `make a few changes` does not belong to the noun.
    opens_with_determiner &= (after + 1 == following) | (index.words.marks[following] & IS_LEMMA > 0)
    opens_with_determiner &= following - after <= MAX_GAP
    gap_share = table.share(Stat.DISTINCT_GAPPED)[:, None]
    # Before a noun a slot holds its modifiers; elsewhere it holds a phrase of its own.
    holds_modifiers = (
        np.isin(np.roll(table.tags, -1, axis=1), (*NOMINAL, Tag.ADJ)) & (table.length > 2)[:, None]
    )
    holds_modifiers |= np.isin(np.roll(table.tags, -1, axis=1), NOMINAL)
    shows_mark = (gap_share >= SHOWN_GAP_SHARE) | np.isin(table.tags[:, 2:], NOMINAL).any(
        axis=1, keepdims=True
    )
    # Where the verb goes last or has a reflexive, what stands before its preposition is no object.
    is_pair = (table.length == 2) & ~index.lemmas.listed(profile.particles)[table.words[:, 1]]
    is_reflexive = (table.length == 2) & needs_reflexive(table, index.lemmas)
    shows_mark &= ~((is_pair & profile.verb_last) | is_reflexive)[:, None]
    distances = np.roll(corpus.start[tokens], -1, axis=1) - corpus.end[tokens]
    # Below 0 inside one token, and 1 where the model has another order.
    distances = np.where(np.roll(tokens, -1, axis=1) < tokens, 1, distances)
    next_tokens = np.minimum(tokens + 1, len(corpus.tag) - 1)
    hyphens = (corpus.tag[next_tokens] == Tag.HYPHEN) & (following == after)
    columns = (
        corpus.form[tokens],
        table.slots[:, None] >> np.arange(tokens.shape[1]) & 1,
        holds_modifiers,
        np.where(opens_with_determiner, corpus.form[words.token[after]], -1),
        distances,
        np.where(hyphens, corpus.form[next_tokens], -1),
        hyphens & (distances > 1) & (np.roll(table.tags, -1, axis=1) == Tag.CCONJ),  # `Ein- und`
    )
    forms, space = corpus.forms.strings, " " * profile.spaces
    # A verb goes last, but before a preposition that it governs or a particle: `Rücksicht nehmen auf`.
    is_trailing = table.at_end(table.tags) == Tag.ADP
    is_trailing |= (table.length == 2) & ~is_pair
    moves_past = np.where((verb == 0) & profile.verb_last, table.length - 1 - is_trailing, 0)
    facts = table.length, verb == 0, moves_past, shows_mark[:, 0]
    rows = zip(changed, *(each.tolist() for each in (*facts, *columns)), strict=True)
    for row, (own, length, is_verb, past, marks, *cells) in enumerate(rows):
        form, slot, modifiers, determiner, distance, hyphen, suspended = cells
        parts = [own.get(0) or forms[form[0]]]  # each word, with what stands before it
        for place in range(length - 1):
            word = own.get(place + 1) or forms[form[place + 1]]
            if distance[place] < 0:
                shared = int(tokens[row, place])
                parts[-1] = parts[-1].removesuffix(forms[form[place]]) + plain_text(
                    corpus.text(shared, shared), corpus.lang
                )
                parts.append("")
            elif not slot[place]:
                link = forms[hyphen[place]].replace("–", "-") if hyphen[place] >= 0 else space
                joint = f"{link} " if suspended[place] else space if is_verb and link == "-" else link
                parts.append(joint * bool(distance[place]) + word)
            elif not modifiers[place]:
                parts.append((f" {SLOT} " if marks else space) + word)
            elif determiner[place] < 0:
                parts.append(space + word)
            else:
                parts.append(space + _with_article(profile.lower(forms[determiner[place]]), word, profile))
        if past:
            parts = [parts[1].lstrip(f" {SLOT}"), *parts[2 : past + 1], space + parts[0], *parts[past + 1 :]]
        yield "".join(parts)


def _with_article(article: str, word: str, profile: Profile) -> str:
    if article in profile.possessives:
        article = profile.any_possessive or article
    space = " " * (profile.spaces and article not in profile.elisions)
    return rewrite(f"{article}{space}{word}", profile.article_sounds)
