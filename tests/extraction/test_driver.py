"""Futures stay in the driver, so that each stage is a plain function that can be called by hand."""

import re
from pathlib import Path

import mwe_align
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Analysis, Mining
from mwe_align.extraction.alignment.consistent import consistent_sets
from mwe_align.extraction.alignment.seed import find_seeds
from mwe_align.extraction.alignment.star import star_patterns
from mwe_align.extraction.index import build_index
from mwe_align.extraction.mining.count import count_candidates
from mwe_align.extraction.mining.kinds import Kind
from mwe_align.extraction.mining.prune import PruneReason, prune, soft_filter
from mwe_align.extraction.spelling.display import expressions
from mwe_align.formats.corpora.sources import passages_from_texts
from mwe_align.patterns.pattern import Patterns
from mwe_align.text.analysis.analyser import analyse_passages

PACKAGE = Path(mwe_align.__file__).parent


def folders_that_mention(pattern, folder):
    paths = (path for path in folder.rglob("*.py") if re.search(pattern, path.read_text("utf-8")))
    return {path.parent.relative_to(PACKAGE).as_posix() for path in paths}


def test_only_the_driver_and_the_cluster_import_futures():
    importers = folders_that_mention(r"mwe_align\.base(\.| import .*)futures", PACKAGE)
    assert importers == {"extraction/driver", "cluster"}


def test_no_stage_waits_for_a_future():
    waiting = r"Future|PartitionedTable|\.(result|fetch|gather|submit)\("
    assert folders_that_mention(waiting, PACKAGE / "extraction") == {"extraction/driver"}
    assert not folders_that_mention(waiting, PACKAGE / "workbench")


def test_the_stages_by_hand():
    texts = [
        "She took the costs into account.",
        "They take it into account.",
        "We took all risks into account.",
    ]
    corpus, settings = (
        analyse_passages(passages_from_texts(texts), Analysis(), Workers(1)),
        Mining(min_count=3),
    )
    index = build_index(corpus, settings, Workers(1))
    lemmas = index.lemmas
    seeds = list(find_seeds(index, (0, lemmas.frequent), settings.gaps.max_gap))
    patterns = Patterns.join([star_patterns(index, consistent_sets(index, each)) for each in seeds])
    table = count_candidates(index, patterns)
    reasons = prune(soft_filter(table, lemmas), lemmas).reason
    kept = table[reasons == PruneReason.KEPT]
    assert kept.patterns.spell(lemmas.strings) == ["take … into account"]
    assert (kept.count.tolist(), kept.kind.tolist()) == ([3], [Kind.VERB_PREPOSITION])
    assert expressions(kept, corpus, index) == ["take … into account"]
