"""Multi-word expressions and copy labels, by sequence alignment.

    corpus = read_corpus("articles/")      # or analyse(strings)
    entries = extract(corpus)              # then explain, concordance, evaluate or write_lexicon
    Annotator(entries).join("I like ice cream.")

The names in `__all__`, here and in `mwe_align.hf`, are the public API. Every other module is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mwe_align.api.align import align as align
    from mwe_align.api.annotator import Annotator as Annotator
    from mwe_align.api.annotator import Match as Match
    from mwe_align.api.corpus import AnalysedCorpus as AnalysedCorpus
    from mwe_align.api.corpus import analyse as analyse
    from mwe_align.api.corpus import read_corpus as read_corpus
    from mwe_align.api.equivalents import equivalents as equivalents
    from mwe_align.api.evaluate import evaluate as evaluate
    from mwe_align.api.explore import concordance as concordance
    from mwe_align.api.explore import explain as explain
    from mwe_align.api.extract import extract as extract
    from mwe_align.api.sketch import Sketch as Sketch
    from mwe_align.api.sketch import sketch as sketch
    from mwe_align.api.write_lexicon import write_lexicon as write_lexicon
    from mwe_align.base.entry import Collocate as Collocate
    from mwe_align.base.entry import Entry as Entry
    from mwe_align.base.entry import Equivalent as Equivalent
    from mwe_align.base.errors import InputError as InputError
    from mwe_align.formats.results.concordances import ConcordanceLine as ConcordanceLine
    from mwe_align.spans.attribution import Attribution as Attribution
    from mwe_align.spans.attribution import copy_spans as copy_spans
    from mwe_align.spans.labels import bio_tags as bio_tags
    from mwe_align.spans.labels import bio_tags_batch as bio_tags_batch
    from mwe_align.spans.mask import allowed_tokens as allowed_tokens
    from mwe_align.workbench.align import Alignment as Alignment
    from mwe_align.workbench.exploration.explanation import Explanation as Explanation

__version__ = "0.1.0"

# Loaded on first use, so that `mwe --help` does not wait for NumPy and Numba.
_HOMES = {
    "Alignment": "workbench.align",
    "AnalysedCorpus": "api.corpus",
    "Annotator": "api.annotator",
    "Attribution": "spans.attribution",
    "Collocate": "base.entry",
    "ConcordanceLine": "formats.results.concordances",
    "Entry": "base.entry",
    "Equivalent": "base.entry",
    "Explanation": "workbench.exploration.explanation",
    "InputError": "base.errors",
    "Match": "api.annotator",
    "Sketch": "api.sketch",
    "align": "api.align",
    "allowed_tokens": "spans.mask",
    "analyse": "api.corpus",
    "bio_tags": "spans.labels",
    "bio_tags_batch": "spans.labels",
    "concordance": "api.explore",
    "copy_spans": "spans.attribution",
    "equivalents": "api.equivalents",
    "evaluate": "api.evaluate",
    "explain": "api.explore",
    "extract": "api.extract",
    "read_corpus": "api.corpus",
    "sketch": "api.sketch",
    "write_lexicon": "api.write_lexicon",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
