"""A lexicon as one web page that needs no other file. The page's script sets all corpus text as text."""

import json
from collections.abc import Sequence
from typing import NamedTuple, TextIO

import numpy as np

from mwe_align.base.entry import Entries
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Scoring
from mwe_align.base.tags import Tag
from mwe_align.exploration.matches import PatternMatches
from mwe_align.formats.web_pages import page_ends
from mwe_align.report.details import details_of
from mwe_align.text.corpus import Corpus, Vocabulary


class Report(NamedTuple):
    """All that a page shows."""

    corpus: Corpus
    entries: Entries
    matches: Sequence[PatternMatches]  # for each entry, with at least one match
    found: int  # how many entries there are in all, if only the first are shown
    signature: str
    scoring: Scoring  # for the star alignments


def write_report(report: Report, workers: Workers, file: TextIO) -> None:
    """Write the page. `workers` only shows progress."""
    corpus, entries, all_matches, found, signature, scoring = report
    sources = Vocabulary()
    sources.add_all(passage.source for passage in corpus.passages)
    columns = {name: values for name, values in entries.columns.items() if name != "example"}
    data = {
        "signature": signature,
        "sources": sources.strings,
        "words": int(np.count_nonzero((corpus.tag != Tag.PUNCT) & (corpus.tag != Tag.HYPHEN))),
        "found": found,
        "columns": {
            name: [float(f"{value:.6g}") if isinstance(value, float) else value for value in values]
            for name, values in columns.items()
        },
        "details": [
            details_of(matches, scoring, sources.ids)
            for matches in workers.track(all_matches, "reporting", len(all_matches))
        ],
    }
    start, end = page_ends("mwe_align.report")
    file.write(
        start + json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c") + end
    )
