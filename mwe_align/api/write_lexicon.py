"""`write_lexicon`: entries to a file, in any format of `mwe extract`."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, pairwise
from os import fspath
from typing import Any, Unpack

import numpy as np

from mwe_align.api.corpus import CorpusLike, Loader, check_files, paths_of
from mwe_align.api.inputs import FilePath
from mwe_align.api.keywords import MiningKeywords, mining_of, with_keywords
from mwe_align.api.saving import save_result
from mwe_align.api.signature import analysis_signature
from mwe_align.base.entry import Entries, Entry, Equivalent
from mwe_align.base.errors import InputError, notices
from mwe_align.base.settings import REPORT_ROWS, RESULT_FORMATS, Analysis, Gaps, check_choice, check_range
from mwe_align.extraction.words import as_mined, gaps_of
from mwe_align.formats.lists.lexicons import Lexicon, LexiconRow
from mwe_align.formats.results.writers import result_format
from mwe_align.formats.writing import open_output
from mwe_align.patterns.compiler import Target, compile_rows, tell_corrected
from mwe_align.patterns.pattern import Reading
from mwe_align.text.analysis.language import language_of
from mwe_align.text.corpus import Corpus
from mwe_align.workbench.exploration.matches import PatternMatches, match_each
from mwe_align.workbench.report.page import Report, write_report

# Other readings serve only a list that another analyser made.
_AS_WRITTEN = (Reading.EXACT, Reading.LITERAL, Reading.LOOSENED)


@with_keywords
def write_lexicon(
    entries: Iterable[Entry] | Iterable[Equivalent],
    path: FilePath,
    *,
    format: str | None = None,
    top: int | None = None,
    corpus: CorpusLike | None = None,
    target_lang: str | None = None,
    **keywords: Unpack[MiningKeywords],
) -> None:
    """Write rows of `extract` or `equivalents`, in their order, as the command's `-o PATH` does.

    `format` is "tsv", "csv", "jsonl", "xlsx", "tbx" or "html", by default the one that the suffix names. TBX
    needs `lang` or `corpus`, and `target_lang` for translations. The HTML report quotes the `corpus` that the
    entries came from. The other keywords are for it alone: give those that you gave `extract`.
    """
    output = fspath(path)
    format = result_format(format, output)
    if top is not None:
        check_range("top", top, 1, 10**12)
    rows: list[Any] = list(entries)
    lang = str(keywords.get("lang") or getattr(corpus, "_stated_lang", "") or Analysis.lang)
    if (rows or target_lang) and all(isinstance(row, Equivalent) for row in rows):
        check_choice("format", format, RESULT_FORMATS)
        if format == "tbx" and not target_lang:
            raise InputError(
                f"{output}: a termbase names its languages; give target_lang=, and lang= unless en"
            )
        check_files(output, [])
        save_result([Entries.of(rows[:top], Equivalent)], output, format, lang, target_lang or "")
        return
    if not all(isinstance(row, Entry) for row in rows):
        raise InputError(
            "entries: holds something other than Entry; give the result of extract, or some of it"
        )
    check_files(output, paths_of(corpus))
    if format != "html":
        save_result([Entries.of(rows[:top])], output, format, lang)
        return
    if corpus is None:
        raise InputError(f"{output}: a report quotes the text; give corpus=, or write .tsv, .csv or .jsonl")
    loader, mining = Loader.of(keywords, corpus), mining_of(keywords)
    text, shown = as_mined(loader.load_for_mining(corpus), mining), rows[: top or REPORT_ROWS]
    matches = list(_matches_of(shown, text, gaps_of(mining)))
    facts = len(rows), analysis_signature(text.lang, text.analyser), mining.scoring
    with open_output(output) as file:
        write_report(Report(text, Entries.of(shown), matches, *facts), loader.workers, file)
    if len(shown) < len(rows) and not top:
        notices.info(f"{output}: shows {len(shown):,} of {len(rows):,} entries; top= shows more")


def _matches_of(entries: Sequence[Entry], corpus: Corpus, gaps: Gaps) -> Iterator[PatternMatches]:
    """Each entry's matches, by its own pattern unless its expression has been corrected."""
    lexicon = Lexicon("entries", [LexiconRow(each.expression, each.pattern, each.kind) for each in entries])
    target = Target(language_of(corpus.lang), moves=gaps.moves, lemmas=corpus.lemmas.ids)
    patterns, vocabulary, corrected, _ = compile_rows(lexicon.entries, target, min_length=1)
    tell_corrected(lexicon, corrected)
    patterns = patterns[np.isin(patterns.reading, (*_AS_WRITTEN, Reading.MIGRATED, Reading.UNTAGGED))]
    found = match_each(corpus, patterns.unpacked(vocabulary.strings), gaps)
    bounds = pairwise(patterns.row.searchsorted(np.arange(len(entries) + 1)).tolist())
    for entry, (low, high) in zip(entries, bounds, strict=True):
        if not any(found[low:high]):
            raise InputError(
                f"{entry.expression[:60]!r} does not occur in the corpus; "
                "give the corpus and the settings that you gave extract"
            )
        is_own = np.isin(patterns.reading[low:high], _AS_WRITTEN).tolist()
        yield max(list(filter(None, compress(found[low:high], is_own))) or found[low:high], key=len)
