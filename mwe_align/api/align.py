"""`align`: what a few sentences share."""

import shutil
from collections.abc import Iterable
from typing import Unpack

from mwe_align.api.corpus import Loader
from mwe_align.api.inputs import texts_of
from mwe_align.api.keywords import GapKeywords, LanguageKeywords, ScoreKeywords, mining_of, with_keywords
from mwe_align.base.arguments import texts_unless_files
from mwe_align.base.errors import UsageError
from mwe_align.base.settings import ALIGNMENT_METHODS, check_choice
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
    loader, mining = Loader.of({**keywords, "jobs": 1}), mining_of(keywords)
    texts = texts_unless_files(texts_of(sentences, "sentences"), "sentences")
    passages = [Passage("arguments", sentence) for sentence in texts]
    method = method or ("local" if len(passages) == 2 else "star")
    if len(passages) < 2 or (method != "star" and len(passages) > 2):
        raise UsageError("give two sentences, each in quotes, or more for a star alignment")
    corpus = analyse_passages(passages, loader.analysis, loader.workers)
    index = build_index(corpus, mining, loader.workers)
    comparison = Comparison(corpus, index, shutil.get_terminal_size().columns)
    return {"local": comparison.local, "lcs": comparison.lcs, "star": comparison.star}[method]()
