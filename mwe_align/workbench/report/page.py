"""A lexicon as one web page that needs no other file. The page's script sets all corpus text as text."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple, TextIO

import numpy as np

from mwe_align.base.entry import Entries
from mwe_align.base.errors import InputError
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import BUNDLE_KIND, KINDS, Scoring
from mwe_align.base.tags import Tag
from mwe_align.extraction.candidates import Candidates
from mwe_align.extraction.mining.kinds import Kind, is_gappy
from mwe_align.extraction.ranking.dispersion import words_by
from mwe_align.formats.lists.lexicons import LexiconRow
from mwe_align.formats.naming import bare_name
from mwe_align.formats.results.web_pages import page_ends, subject_of
from mwe_align.text.corpus import Corpus, Vocabulary
from mwe_align.text.fields import grouped_by
from mwe_align.workbench.exploration.matches import PatternMatches
from mwe_align.workbench.report.details import details_of

# Each uses only those before it. The last ties them to the page's controls.
_SCRIPTS = (
    "elements.js",
    "rows.js",
    "search.js",
    "decisions.js",
    "review_file.js",
    "legend.js",
    "panels.js",
    "table.js",
    "view.js",
    "review.js",
    "keys.js",
    "page.js",
)


class Report(NamedTuple):
    """All that a page shows."""

    corpus: Corpus
    entries: Entries
    matches: Sequence[PatternMatches]  # for each entry, with at least one match
    found: int  # how many entries there are in all, if only the first are shown
    signature: str
    scoring: Scoring  # for the star alignments
    decided: Sequence[LexiconRow] = ()  # an earlier review, whether or not its rows are among the entries


def write_report(report: Report, workers: Workers, file: TextIO) -> None:
    """Write the page. `workers` only shows progress."""
    report = _without_repeats(report)
    corpus, sources = report.corpus, Vocabulary()
    sources.add_all(passage.source for passage in corpus.passages)
    # In the shape that decisions.js describes, which has no score.
    decided = [dict(zip(row._fields, row[:4], strict=False)) for row in report.decided]
    # Browsers have stored this digest, with a flag in each row, to take in a `--known` file only once.
    digest = _digest([row | {"extracted": bool(row["pattern"])} for row in decided])
    data = {
        "signature": report.signature,
        "sources": sources.strings,
        "lang": bare_name(corpus.lang),
        "words": int(np.count_nonzero((corpus.tag != Tag.PUNCT) & (corpus.tag != Tag.HYPHEN))),
        "found": report.found,
        "review": _review_name(report),
        "known": {"digest": digest, "decisions": decided},
        "columns": {
            name: [float(f"{value:.6g}") if isinstance(value, float) else value for value in values]
            for name, values in report.entries.columns.items()
            if name != "example"
        },
        "by": _groups(report),
        "gappy": _gappy_rows(report),
        "details": [
            details_of(matches, report.scoring, sources.ids)
            for matches in workers.track(report.matches, "reporting", len(report.matches))
        ],
    }
    start, end = page_ends(__package__, "Multi-word expressions", subject_of(sources.strings), _SCRIPTS)
    as_json = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    file.write(start + as_json.replace("<", "\\u003c") + end)


def _without_repeats(report: Report) -> Report:
    """Only the first row of each pattern. Lists that a caller has joined may repeat some."""
    first: dict[str, int] = {}
    for row, pattern in enumerate(report.entries.columns["pattern"]):
        first.setdefault(pattern, row)
    rows, columns = first.values(), report.entries.columns
    return report._replace(
        entries=Entries({name: [values[row] for row in rows] for name, values in columns.items()}),
        matches=[report.matches[row] for row in rows],
        found=report.found - len(report.entries) + len(rows),
    )


def _groups(report: Report) -> dict[str, Any] | None:
    """For the columns of `--by`: the field, and each value with its column and its number of words."""
    if not (titles := report.entries.counts_by):
        return None
    by = grouped_by(report.corpus, titles[0][: titles[0].find("=", 1)])
    if by.titles != titles:
        raise InputError(
            f"the corpus has other values of {by.name} than the entries; give the one of extract"
        )
    groups = zip(by.values, titles, words_by(report.corpus, by).tolist(), strict=True)
    is_ordered = all(value[:1].isdecimal() for value in by.values if value)  # such as years, or decades
    return {"field": by.name, "groups": list(groups), "ordered": is_ordered}


def _gappy_rows(report: Report) -> list[int]:
    """The rows that `--gappy` would keep."""
    columns = report.entries.columns
    table = Candidates(
        **{name: np.array(columns[name], np.int64) for name in ("count", "gapped", "reordered")}
    )
    kinds = [KINDS.index(kind) if kind in KINDS else Kind.OTHER for kind in columns["kind"]]
    length = np.array([len(matches.pattern.words) for matches in report.matches], np.int64)
    return np.flatnonzero(is_gappy(table.adding(length=length), np.array(kinds, np.int64))).tolist()


def _review_name(report: Report) -> str:
    """The key under which a browser keeps the decisions: a hash of the text, not of file names or settings.

    Bundles are reviewed apart, since their patterns are not lemmas.
    """
    files: defaultdict[str, Any] = defaultdict(hashlib.sha256)
    for passage in report.corpus.passages:
        files[passage.source].update(passage.text.encode("utf-8", "surrogatepass"))
    has_bundles = BUNDLE_KIND in report.entries.columns["kind"]
    return _digest([has_bundles, sorted(each.hexdigest() for each in files.values())])


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]
