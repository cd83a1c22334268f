"""`mwe extract` as a Python function."""

from collections.abc import Iterable
from os import PathLike, fspath

from mwe_align.analysis.analyser import analyse_passages
from mwe_align.base.entry import Entry
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import (
    Analysis,
    Gaps,
    Mining,
    Ranking,
    Scoring,
    check_jobs,
    check_reference,
    edge_words,
)
from mwe_align.formats.corpora import passages_from_texts
from mwe_align.formats.lexicons import LexiconRow
from mwe_align.mining.stages import mine
from mwe_align.mining.store import LocalStore
from mwe_align.ranking.entries import ranked_entries
from mwe_align.ranking.glossary import glossary_of
from mwe_align.ranking.keyness import reference_settings
from mwe_align.ranking.order import rank
from mwe_align.text.corpus import Corpus


def extract(
    texts: Iterable[str],
    *,
    top: int | None = None,
    min_count: int = Mining.min_count,
    lang: str = Analysis.lang,
    model: str | PathLike[str] | None = None,
    kind: str | Iterable[str] = (),
    gappy: bool = False,
    terms: bool = False,
    rank_by: str = Ranking.rank_by,
    known: Iterable[str] | None = None,
    reference: Iterable[str] | None = None,
    layout: str = "auto",
    pretokenized: bool = False,
    max_gap: int = Gaps.max_gap,
    max_length: int = Mining.max_length,
    grammar: str | PathLike[str] | None = None,
    never_first: Iterable[str] | None = None,
    never_last: Iterable[str] | None = None,
    method: str = Mining.method,
    exhaustive: bool = False,
    repair: bool = True,
    unpruned: bool = False,
    content_match: int = Scoring.content_match,
    function_match: int = Scoring.function_match,
    mismatch: int = Scoring.mismatch,
    gap_open: int = Scoring.gap_open,
    gap_extend: int = Scoring.gap_extend,
    repair_penalty: int = Scoring.repair_penalty,
    min_score: int = Mining.min_score,
    jobs: int | None = None,
) -> list[Entry]:
    """The multi-word expressions of `texts`, best first.

    Each text is a sentence, a paragraph or a document. The keywords are the flags of `mwe extract`, except
    that `known`, `reference`, `never_first` and `never_last` take strings instead of files.
    Bad input raises `InputError`, and notices go to the logger `mwe_align`.
    """
    analysis = Analysis(lang, None if model is None else fspath(model), pretokenized)
    ranking = Ranking(rank_by, top, tuple(_strings(kind)), gappy, terms)
    mining = Mining(
        min_count,
        max_length,
        min_score,
        method,
        exhaustive,
        unpruned,
        None if never_first is None else edge_words(_strings(never_first)),
        None if never_last is None else edge_words(_strings(never_last)),
        Gaps(max_gap, repair, None if grammar is None else fspath(grammar)),
        Scoring(content_match, function_match, mismatch, gap_open, gap_extend, repair_penalty),
    )
    check_reference(ranking, reference is not None)
    check_jobs(jobs)
    workers = Workers(jobs)

    def corpus_of(strings: Iterable[str]) -> Corpus:
        return analyse_passages(passages_from_texts(strings, layout), analysis, workers)

    mined = mine(corpus_of(texts), mining, workers)
    compared = glossary = None
    if reference is not None:
        compared = LocalStore(corpus_of(reference), reference_settings(mining), workers)
    if known is not None:
        glossary = glossary_of([LexiconRow(entry) for entry in _strings(known)], mined.lemmas.lang)
    _, entries = ranked_entries(mined, ranking, lambda: rank(mined, ranking, workers, compared, glossary))
    return [Entry(**row) for row in entries.rows()]


def _strings(value: str | Iterable[str]) -> Iterable[str]:
    return [value] if isinstance(value, str) else value
