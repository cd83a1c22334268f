"""A lexicon as one web page that needs no other file. The page's script sets all corpus text as text."""

import base64
import hashlib
import json
from importlib.resources import files
from string import Template
from typing import TextIO

from mwe_align.base.arrays import Ints
from mwe_align.base.entry import Entries
from mwe_align.base.parallel import Workers
from mwe_align.exploration.lookup import pattern_at
from mwe_align.exploration.matches import match_each
from mwe_align.mining.pool import gaps_of
from mwe_align.mining.stages import Mined
from mwe_align.report.details import details_of
from mwe_align.text.corpus import Corpus, Vocabulary


def write_report(
    corpus: Corpus, mined: Mined, rows: Ints, entries: Entries, signature: str, workers: Workers, file: TextIO
) -> None:
    """`rows` are the lexicon's entries in the mined table."""
    patterns = [pattern_at(mined, row) for row in rows.tolist()]
    all_matches = match_each(corpus, patterns, gaps_of(mined.settings)) if patterns else []
    sources = Vocabulary()
    sources.add_all(passage.source for passage in corpus.passages)
    columns = {name: values for name, values in entries.columns.items() if name != "example"}
    data = {
        "signature": signature,
        "sources": sources.strings,
        "words": mined.lemmas.size,
        "found": len(mined.kept),
        "columns": {
            name: [float(f"{value:.6g}") if isinstance(value, float) else value for value in values]
            for name, values in columns.items()
        },
        "details": [
            details_of(matches, mined.settings.scoring, sources.ids)
            for matches in workers.track(all_matches, "reporting", len(all_matches))
        ],
    }
    page, style, script = (
        (files("mwe_align.report") / name).read_text("utf-8") for name in ("page.html", "page.css", "page.js")
    )
    file.write(
        Template(page).substitute(
            style=style,
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            data=json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
        )
    )
