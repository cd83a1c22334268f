"""Shared passages on the spans page, with their differences."""

import heapq
from collections.abc import Iterable, Iterator

from mwe_align.base.entry import SharedPassage
from mwe_align.base.errors import notices
from mwe_align.base.parallel import in_batches
from mwe_align.formats.results.web_pages import escaped
from mwe_align.spans.page import Figure, Page, Pane, ends_of, section
from mwe_align.spans.tracing.tracer import Tracing

PAGE_ROWS = 2000
_BATCH_WORDS = 50_000
_PAGE = Page("Shared passages", "Passage")


def reuse_page(passages: Iterable[SharedPassage], subject: str, summary: str) -> Iterator[str]:
    """The page in pieces. It has the PAGE_ROWS longest passages, in their order."""
    rows = heapq.nlargest(PAGE_ROWS + 1, enumerate(passages), key=lambda row: row[1].words)
    if len(rows) > PAGE_ROWS:
        summary += f"; the page has the {PAGE_ROWS:,} longest"
        notices.warning(f"the page has the {PAGE_ROWS:,} longest passages; the other formats have all")
    start, end = ends_of(_PAGE, subject, f"<p>{escaped(summary)}.</p>")
    yield start
    for batch in in_batches(
        (row for _, row in sorted(rows[:PAGE_ROWS])), lambda row: row.words, _BATCH_WORDS
    ):
        tracing = Tracing([([row.other_text], row.text) for row in batch], ignore_case=True, fuzzy=True)
        for row, spans in zip(batch, tracing.telling_spans(), strict=True):
            here, there = (
                Pane(f"{row.file}:{row.line}", row.text),
                Pane(f"{row.other_file}:{row.other_line}", row.other_text),
            )
            figures = [
                Figure("Words", row.words, f"{row.words:,}"),
                Figure("Identity", row.identity, f"{row.identity:.0%}"),
                Figure("Cluster", row.cluster, str(row.cluster)),
            ]
            yield section(f"{there.title} → {here.title}", figures, [there], here, spans)
    yield end
