"""`explain` and `concordance`: a closer look at one expression."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple, Unpack

from mwe_align.api.corpus import CorpusLike, CorpusSource, Loader
from mwe_align.api.extract import Extraction, KnownExpressions
from mwe_align.api.inputs import texts_of
from mwe_align.api.keywords import MiningKeywords, RankingKeywords, mining_of, with_keywords
from mwe_align.base.errors import InputError
from mwe_align.base.settings import (
    CONCORDANCE_CONTEXT,
    CONCORDANCE_SORTS,
    MAX_CONTEXT,
    Mining,
    Ranking,
    check_choice,
    check_range,
)
from mwe_align.extraction.driver.mined import Mined
from mwe_align.extraction.driver.mining import mine
from mwe_align.extraction.driver.ranking import rank
from mwe_align.extraction.words import as_mined, gaps_of
from mwe_align.formats.lists.cql import has_tokens, parse_cql
from mwe_align.formats.results.concordances import ConcordanceLine
from mwe_align.formats.writing import screen_width
from mwe_align.patterns.query import open_query
from mwe_align.text.corpus import Corpus, in_name_order
from mwe_align.text.fields import values_of
from mwe_align.workbench.exploration.concordance import column_of, lines_of
from mwe_align.workbench.exploration.explanation import Explanation, explanation_of, open_explanation
from mwe_align.workbench.exploration.hints import give_hints
from mwe_align.workbench.exploration.lookup import (
    as_typed,
    is_ambiguous,
    may_be_cited_otherwise,
    query_of,
    resolve,
)
from mwe_align.workbench.exploration.matches import PatternMatches
from mwe_align.workbench.exploration.open_matches import AnyMatches, match_open


@with_keywords
def explain(
    expression: str,
    corpus: CorpusLike,
    *,
    known: KnownExpressions | None = None,
    reference: CorpusLike | None = None,
    **keywords: Unpack[RankingKeywords],
) -> Explanation:
    """An expression's counts and rank, or why `extract` does not list it.

    Type it in any inflection, with `...` or `*` for a slot. With the keywords that you gave `extract`, the
    numbers are those of its entry. Any word may be open, as in `[ADJ] decision`.
    """
    _check_expression(expression)
    extraction = Extraction.of(corpus, known, reference, keywords)
    extraction.check()
    return explain_in(extraction, expression)


def explain_in(extraction: Extraction, expression: str) -> Explanation:
    """`explain`, for a run that has been checked."""
    _check_cql(expression)
    corpus, by, width = extraction.corpus, extraction.by, screen_width()
    if pattern := open_query(expression, corpus, extraction.mining):
        found = match_open(corpus, pattern, extraction.mining.gaps)
        give_hints(expression, len(found))
        return open_explanation(found, by)
    query = query_of(expression, corpus, extraction.mining)
    if query.is_broken:
        give_hints(expression, 0)
        raise InputError(
            f"{expression[:60]!r} holds punctuation, which no extracted expression crosses; "
            "look for each part, or for the whole with concordance"
        )
    if query.literal[0].frame and not extraction.mining.frames:
        extraction.mining = replace(extraction.mining, frames=True)
        extraction.check()
    ranked = extraction.rank(extraction.mine(), replace(extraction.ranking, top=None, keep_all=True))
    row, matches = resolve(query, corpus, ranked.mined)
    give_hints(expression, len(matches))
    return explanation_of(matches, row, extraction.ranking, ranked, by, width)


@with_keywords
def concordance(
    expression: str,
    corpus: CorpusLike,
    *,
    sort: str = "position",
    context: int = CONCORDANCE_CONTEXT,
    exact: bool = False,
    show: str | Iterable[str] = (),
    **keywords: Unpack[MiningKeywords],
) -> list[ConcordanceLine]:
    """One line for each occurrence of an expression that `extract` would count, with these keywords.

    `sort` is "position", "left", "right" or "filler". `context` is the most characters on each side. With
    `exact`, just the words and slots that you type are looked for, as they are if a word is open:
    `[ADJ] decision`. `show` names the fields of its document that each line is to have.
    """
    _check_expression(expression)
    check_choice("sort", sort, CONCORDANCE_SORTS)
    check_range("context", context, 0, MAX_CONTEXT)
    loader, mining = Loader.of(keywords, corpus), mining_of(keywords)
    return concordance_in(
        loader, corpus, expression, mining, sort, context, exact, texts_of(show, "show")
    ).lines


class Concordance(NamedTuple):
    """The lines, the matches behind them, and the titles of the lines' fields."""

    lines: list[ConcordanceLine]
    matches: AnyMatches
    titles: list[str]


def concordance_in(
    loader: Loader,
    source: CorpusSource,
    expression: str,
    mining: Mining,
    sort: str,
    context: int,
    exact: bool,
    show: Iterable[str],
) -> Concordance:
    """`concordance`, for any source of a corpus."""
    _check_cql(expression)
    corpus = as_mined(loader.load(source), mining)
    shown = [values_of(corpus, name) for name in show]
    pattern = open_query(expression, corpus, mining)
    matches = (
        match_open(corpus, pattern, mining.gaps)
        if pattern
        else _matches_of(expression, corpus, mining, loader, exact)
    )
    give_hints(expression, len(matches))
    return Concordance(lines_of(matches, context, sort, shown), matches, list(map(column_of, shown)))


def _matches_of(
    expression: str, corpus: Corpus, mining: Mining, loader: Loader, exact: bool
) -> PatternMatches:
    """Only the first word is mined, if that is enough."""
    query = query_of(expression, corpus, mining)
    if mining.frames and not exact:
        _, matches = resolve(query, corpus, _whole_run(in_name_order(corpus), mining, loader))
    elif exact or mining.bundles or query.is_broken or query.literal[0].frame:
        matches = as_typed(query, corpus, gaps_of(mining))
    else:
        ordered = in_name_order(corpus)
        mined = mine(ordered, mining, loader.workers, query.first_words)
        _, matches = resolve(query, corpus, mined)
        if is_ambiguous(query, mined) or (not len(matches) and may_be_cited_otherwise(corpus)):
            _, matches = resolve(query, corpus, _whole_run(ordered, mining, loader))
    return matches


def _whole_run(corpus: Corpus, mining: Mining, loader: Loader) -> Mined:
    """The candidates, with it settled which of those that are written alike is listed."""
    return rank(mine(corpus, mining, loader.workers), Ranking(keep_all=True)).mined


def _check_expression(expression: object) -> None:
    if not isinstance(expression, str):
        raise InputError(
            f"the expression is {type(expression).__name__}, not a string; give it first, then the corpus"
        )


def _check_cql(expression: str) -> None:
    """Refuse what is not supported before the corpus is read."""
    if has_tokens(expression):
        parse_cql(expression)
