"""`align`: what a few sentences share."""

import shutil
from collections.abc import Iterable, Sequence
from typing import Unpack

from mwe_align.api.inputs import texts_of
from mwe_align.api.keywords import (
    GapKeywords,
    LanguageKeywords,
    ScoreKeywords,
    given_for,
    mining_of,
    with_keywords,
    workers_of,
)
from mwe_align.base.errors import UsageError
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import ALIGNMENT_METHODS, Analysis, Mining, check_choice
from mwe_align.extraction.index import build_index
from mwe_align.text.analysis.analyser import analyse_passages
from mwe_align.text.corpus import Passage
from mwe_align.workbench.align import Alignment, Comparison


class AlignKeywords(LanguageKeywords, GapKeywords, ScoreKeywords, total=False):
    progress: bool


@with_keywords
def align(
    sentences: Iterable[str], *, method: str | None = None, **keywords: Unpack[AlignKeywords]
) -> Alignment:
    """Align two or more sentences by their lemmas.

    `method` is "local", "lcs" or "star". By default it is "local" for two sentences, and "star" for more.
    """
    if method is not None:
        check_choice("method", method, ALIGNMENT_METHODS)
    analysis, workers = Analysis(**given_for(Analysis, keywords)), workers_of({**keywords, "jobs": 1})
    return align_sentences(
        list(texts_of(sentences, "sentences")), method, analysis, mining_of(keywords), workers
    )


def align_sentences(
    sentences: Sequence[str], method: str | None, analysis: Analysis, mining: Mining, workers: Workers
) -> Alignment:
    """`align`, with the keywords as settings."""
    method = method or ("local" if len(sentences) == 2 else "star")
    if len(sentences) < 2 or (method != "star" and len(sentences) > 2):
        raise UsageError("give two sentences, each in quotes, or more for a star alignment")
    corpus = analyse_passages([Passage("arguments", sentence) for sentence in sentences], analysis, workers)
    index = build_index(corpus, mining, workers)
    lemmas, width = index.lemmas, shutil.get_terminal_size().columns
    comparison = Comparison(corpus, index.words, lemmas.strings, lemmas.is_content, mining.scoring, width)
    return {"local": comparison.local, "lcs": comparison.lcs, "star": comparison.star}[method]()
