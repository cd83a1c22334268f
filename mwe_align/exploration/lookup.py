"""Which pattern somebody means by what they typed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from mwe_align.arrays import Ints
from mwe_align.corpus import Corpus
from mwe_align.errors import InputError
from mwe_align.exploration.hits import Hits, find_hits
from mwe_align.match import NO_WORD
from mwe_align.mining.pool import gaps_of
from mwe_align.mining.prune import Verdict
from mwe_align.mining.stages import Mined, mine
from mwe_align.parallel import Workers
from mwe_align.phrases import (
    MAX_WORDS,
    Phrase,
    analyse_typed,
    language_of,
    loosened,
    mark_slots,
    pattern_phrase,
    split_words,
)
from mwe_align.pipeline import expressions_of
from mwe_align.settings import Gaps, Mining
from mwe_align.tags import Tag
from mwe_align.wordlists import word_list

# Mining only some first words gives these verdicts just as a whole run does, so a choice may rest on them.
_MALFORMED = (Verdict.LOOSE, Verdict.RAGGED, Verdict.CLAUSE, Verdict.VARIANT)


@dataclass(frozen=True)
class Query:
    text: str
    readings: list[Phrase]  # word for word, by each way of finding lemmas
    opened: list[Phrase]  # with a slot in place of each inner article
    guesses: list[Phrase]  # with the slot after a verb that dictionaries leave out
    first_words: set[str]


def read_query(text: str, corpus: Corpus) -> Query:
    (typed,) = analyse_typed([text], language_of(corpus.lang))
    if not 0 < len(typed.forms) <= MAX_WORDS:
        raise InputError(f"{text[:60]!r} has {len(typed.forms)} words; give from 1 to {MAX_WORDS}")
    spaced = split_words(mark_slots(text).lower())
    if typed.broken and not all(word in corpus.lemmas.ids for word in spaced.words if not word.isalpha()):
        raise InputError(f"{text[:60]!r} holds punctuation, which no expression crosses; look for each part")
    usual = _lemmas_in_corpus(corpus, {*typed.forms, *spaced.words})

    def as_in_corpus(forms: Iterable[str]) -> tuple[str, ...]:
        return tuple(usual.get(form, [form])[0] for form in forms)

    spellings = [] if typed.broken else [typed.lemmas, as_in_corpus(typed.forms), typed.plain, typed.forms]
    own = [Phrase(words, typed.slots) for words in spellings]
    # A corpus that came in tokens may keep `long-term` whole.
    readings = [*own, Phrase(as_in_corpus(spaced.words), spaced.slots), spaced]
    readings = [phrase for phrase in dict.fromkeys(readings) if len(phrase.words) <= MAX_WORDS]
    optional = {"a", "an", "the"} | word_list("en", "possessives") if corpus.lang == "en" else set()
    is_article = [
        0 < place < len(typed.forms) - 1 and (form in optional or _is_determiner(corpus, form))
        for place, form in enumerate(typed.forms)
    ]
    return Query(
        text,
        readings,
        [_without(phrase, is_article) for phrase in own if any(is_article)],
        [Phrase(*guess[:2]) for phrase in own for guess in loosened(phrase, typed, corpus.lang)],
        {phrase.words[0] for phrase in readings}.union(usual.get(typed.forms[0], ())),
    )


def look_up(text: str, corpus: Corpus, settings: Mining, workers: Workers) -> Hits:
    """The occurrences that `extract` counts for the text. Only its first word is mined, if that is enough."""
    query = read_query(text, corpus)
    _, hits = resolve(query, corpus, mine(corpus, settings, workers, query.first_words))
    if not len(hits) and corpus.analyser != language_of(corpus.lang).description:
        _, hits = resolve(query, corpus, mine(corpus, settings, workers))
    return hits


def resolve(query: Query, corpus: Corpus, mined: Mined) -> tuple[int | None, Hits]:
    """The candidate that is meant, if there is one, and the occurrences."""
    gaps = gaps_of(mined.settings)
    first_words = [mined.lemmas.ids.get(word, NO_WORD) for word in query.first_words]
    rows = np.flatnonzero(np.isin(mined.table.words[:, 0], first_words))
    row = _printed_as(query.text, mined, rows)
    if row is None:
        row = _with_words_of(query, mined, rows)
    if row is None:
        hits = _commonest(query, corpus, gaps)
        # Another analyser may have cut the first word differently: French `au` is `à le`.
        if len(hits) or corpus.analyser == language_of(corpus.lang).description:
            return None, hits
        if (row := _printed_as(query.text, mined, mined.kept)) is None:
            return None, hits
    return row, find_hits(corpus, [phrase_of(mined, row)], gaps)[0]


def as_typed(query: Query, corpus: Corpus, gaps: Gaps) -> Hits:
    return max(find_hits(corpus, query.readings, gaps), key=len)


def phrase_of(mined: Mined, row: int) -> Phrase:
    words = mined.table.words[row, : mined.table.length[row]].tolist()
    return Phrase(tuple(mined.lemmas.strings[word] for word in words), int(mined.table.slots[row]))


def _printed_as(text: str, mined: Mined, rows: Ints) -> int | None:
    """The commonest well-formed candidate whose pattern, or else whose expression, is the text."""
    rows = rows[~np.isin(mined.verdict[rows], _MALFORMED)]
    if not len(rows):
        return None
    rows = rows[np.lexsort((mined.table.example[rows, 0], -mined.table.count[rows]))]
    patterns = mined.table.patterns[rows].spell(mined.lemmas.strings)
    if text in patterns:
        return int(rows[patterns.index(text)])
    expressions = expressions_of(mined, rows)
    if text in expressions:
        return int(rows[expressions.index(text)])
    wanted = pattern_phrase(text)
    pairs = zip(rows.tolist(), expressions, strict=True)
    return next((row for row, shown in pairs if pattern_phrase(shown) == wanted), None)


def _with_words_of(query: Query, mined: Mined, rows: Ints) -> int | None:
    by_words = {phrase_of(mined, row).words: row for row in rows.tolist()}

    def candidates(phrases: Iterable[Phrase]) -> Iterator[int]:
        for phrase in phrases:
            row = by_words.get(phrase.words)
            if row is not None and not phrase.slots & ~mined.table.slots[row]:
                yield row

    literal, opened = list(candidates(query.readings)), list(candidates(query.opened))
    well_formed = (
        [row for row in each if mined.verdict[row] not in _MALFORMED] for each in (literal, opened)
    )
    return max(next(filter(None, well_formed), literal), key=mined.table.count.__getitem__, default=None)


def _commonest(query: Query, corpus: Corpus, gaps: Gaps) -> Hits:
    found = find_hits(corpus, list(dict.fromkeys(query.readings + query.guesses)), gaps)
    plausible = (
        hits
        for hits in found
        if hits.phrase in query.readings or 2 * np.sum(corpus.tag[hits.tokens[:, 0]] == Tag.VERB) > len(hits)
    )
    return max(plausible, key=len)


def _lemmas_in_corpus(corpus: Corpus, forms: set[str]) -> dict[str, list[str]]:
    """For each form in lower case that occurs, its lemmas, commonest first."""
    is_wanted = np.array([form.lower() in forms for form in corpus.forms.strings], np.bool_)
    tokens = np.flatnonzero(is_wanted[corpus.form])
    pairs, counts = np.unique(
        corpus.form[tokens].astype(np.int64) << 32 | corpus.lemma[tokens], return_counts=True
    )
    lemmas: dict[str, list[str]] = {}
    for _, lemma, form in sorted(
        (-count, corpus.lemmas.strings[pair & 0xFFFFFFFF], corpus.forms.strings[pair >> 32].lower())
        for pair, count in zip(pairs.tolist(), counts.tolist(), strict=True)
    ):
        lemmas.setdefault(form, []).append(lemma)
    return lemmas


def _is_determiner(corpus: Corpus, form: str) -> bool:
    tags = corpus.tag[corpus.form == corpus.forms.ids.get(form, NO_WORD)]
    return 2 * int(np.sum(tags == Tag.DET)) > len(tags)


def _without(phrase: Phrase, is_dropped: list[bool]) -> Phrase:
    words: list[str] = []
    slots = 0
    for place, (word, dropped) in enumerate(zip(phrase.words, is_dropped, strict=True)):
        if not dropped:
            words.append(word)
        slots |= (dropped or phrase.slots >> place & 1) << len(words) - 1
    return Phrase(tuple(words), slots)
