"""Which pattern somebody means by what they typed."""

from collections.abc import Iterable, Iterator

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.base.settings import Gaps, Mining
from mwe_align.base.tags import Tag
from mwe_align.extraction.driver.mined import Mined
from mwe_align.extraction.mining.prune import DROPPED, PruneReason
from mwe_align.extraction.words import gaps_of
from mwe_align.patterns.notation import parse_pattern
from mwe_align.patterns.pattern import NO_WORD, Pattern
from mwe_align.patterns.query import Query, compile_query
from mwe_align.text.analysis.external_lemmas import has_external_lemmas
from mwe_align.text.analysis.language import language_of
from mwe_align.text.corpus import Corpus
from mwe_align.workbench.exploration.matches import PatternMatches, match_each

# Mining only some first words gives these reasons just as a whole run does, so a choice may rest on them.
_STOOD_FOR = (PruneReason.VARIANT, PruneReason.REORDERED)


def query_of(text: str, corpus: Corpus, mining: Mining) -> Query:
    """`compile_query`, narrowed to the first literal pattern that occurs if our tags decide the lemmas.

    So `en été` is not read as the commoner `en être`.
    """
    query, language = compile_query(text, corpus, mining), language_of(corpus.lang)
    if language.morphology is None or has_external_lemmas(corpus, language):
        return query
    attested = [each.pattern for each in match_each(corpus, query.literal, gaps_of(mining)) if len(each)]
    return query._replace(literal=attested[:1] or query.literal)


def resolve(query: Query, corpus: Corpus, mined: Mined) -> tuple[int | None, PatternMatches]:
    """The row of the candidate that is meant, or None if none fits, and the matches of the pattern."""
    gaps = gaps_of(mined.settings)
    first_words = [mined.lemmas.ids.get(word, NO_WORD) for word in query.first_words]
    rows = np.flatnonzero(np.isin(mined.table.words[:, 0], first_words))
    # Frames are few, and one may be printed with any form of its first word.
    row = _printed_as(query.text, mined, mined.kept if mined.settings.frames else rows)
    if row is None:
        row = _with_words_of(query, mined, rows)
    if row is None:
        matches = _commonest(query, corpus, gaps)
        if len(matches) or not may_be_cited_otherwise(corpus):
            return None, matches
        if (row := _printed_as(query.text, mined, mined.kept)) is None:
            return None, matches
    return row, match_each(corpus, [mined.pattern(row)], gaps)[0]


def may_be_cited_otherwise(corpus: Corpus) -> bool:
    """Whether a row may be printed so that the typed words lead to none of its lemmas."""
    language = language_of(corpus.lang)
    return language.morphology is not None or corpus.analyser != language.description


def as_typed(query: Query, corpus: Corpus, gaps: Gaps) -> PatternMatches:
    """The matches of just the words and slots that were typed, under the reading that has most."""
    return max(match_each(corpus, query.literal, gaps), key=len)


def is_ambiguous(query: Query, mined: Mined) -> bool:
    """Whether several candidates are printed as the text. Only a whole run tells which of them is listed."""
    return len(_all_printed_as(query.text, mined, np.arange(len(mined.table)))) > 1


def _printed_as(text: str, mined: Mined, rows: Ints) -> int | None:
    """The candidate whose pattern or expression is the text: a listed one, or else the commonest."""
    return min(
        _all_printed_as(text, mined, rows), key=lambda row: mined.table.reason[row] in DROPPED, default=None
    )


def _all_printed_as(text: str, mined: Mined, rows: Ints) -> list[int]:
    rows = rows[~np.isin(mined.table.reason[rows], _STOOD_FOR)]
    if not len(rows):
        return []
    rows = rows[np.lexsort((mined.table.position[rows], -mined.table.count[rows]))]
    shown = list(zip(rows.tolist(), mined.expressions(rows), strict=True))
    exact = [
        row for row, pattern in zip(rows.tolist(), mined.pattern_texts(rows), strict=True) if pattern == text
    ]
    exact += [row for row, expression in shown if expression == text and row not in exact]
    wanted = parse_pattern(text)
    return exact or [row for row, expression in shown if parse_pattern(expression) == wanted]


def _with_words_of(query: Query, mined: Mined, rows: Ints) -> int | None:
    by_words = {mined.pattern(row).words: row for row in rows.tolist()}

    def candidates(patterns: Iterable[Pattern]) -> Iterator[int]:
        for pattern in patterns:
            row = by_words.get(pattern.words)
            if row is not None and not pattern.slots & ~mined.table.slots[row]:
                yield row

    literal, opened = list(candidates(query.literal)), list(candidates(query.opened))
    own_rows = (
        [row for row in each if mined.table.reason[row] not in _STOOD_FOR] for each in (literal, opened)
    )
    return max(next(filter(None, own_rows), literal), key=mined.table.count.__getitem__, default=None)


def _commonest(query: Query, corpus: Corpus, gaps: Gaps) -> PatternMatches:
    found = match_each(corpus, list(dict.fromkeys(query.literal + query.loosened)), gaps)
    plausible = (
        matches
        for matches in found
        if matches.pattern in query.literal
        or 2 * (corpus.tag[matches.tokens] == Tag.VERB).any(axis=1).sum() > len(matches)
    )
    return max(plausible, key=len)
