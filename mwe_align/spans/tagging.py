"""What `mwe bio-tag` does to each chunk of pairs, be it in a thread or on a cluster's worker."""

import functools
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple
from uuid import UUID, uuid4

import numpy as np

from mwe_align.formats.corpora.pairs import PairFiles
from mwe_align.formats.corpora.several_texts import SeveralTexts, separate_texts
from mwe_align.formats.corpora.tables import TableRow
from mwe_align.spans.labels import chunks, find_spans
from mwe_align.spans.page import pair_sections
from mwe_align.spans.subwords import load_subwords
from mwe_align.spans.summary import Summary, summarise
from mwe_align.spans.tokens import Tokenized, Tokenizer, text_tokenizer, whitespace_advice
from mwe_align.spans.writers import Labelled, as_conll, as_tags, for_a_human

_LABEL_WRITERS = {"tags": as_tags, "conll": as_conll}


class Chunk(NamedTuple):
    """Some pairs of one shard, which are labelled together."""

    files: PairFiles
    number: int  # among the chunks of `files`
    rows: list[TableRow]


class Tagged(NamedTuple):
    """A chunk's labels as the text to write, with what to tell the user."""

    text: bytes  # in UTF-8
    summary: Summary
    advice: str | None  # this and `preview` come from the first chunk of a shard
    preview: list[str]


def read_chunks(files: PairFiles) -> Iterator[Chunk]:
    """Yield a shard's pairs in chunks that are small in time and memory."""
    alike = groupby(files.rows(), _has_several_sources)  # which decides the default method
    for number, rows in enumerate(chunk for _, run in alike for chunk in chunks(run, lambda row: row.texts)):
        yield Chunk(files, number, rows)


def _has_several_sources(row: TableRow) -> bool:
    return isinstance(row.texts[0], SeveralTexts)


def default_method(has_several_sources: bool) -> str:
    """ "lcs", or "fragments" for several sources, where a subsequence would depend on their order."""
    return "fragments" if has_several_sources else "lcs"


@dataclass(frozen=True)
class Tagger:
    """Call it on a Chunk to label it. It holds settings alone, so that it is cheap to send to a worker."""

    tokenizer: str
    method: str | None
    min_span: int
    ignore_case: bool
    max_source_length: int | None
    prefix: str
    whole_words: bool
    source_lang: str | None
    target_lang: str | None
    fuzzy: bool
    lang: str | None
    output_format: str
    previewed_pairs: int
    coloured: bool
    run: UUID = field(default_factory=uuid4)  # a worker outlives a run, and a tokenizer's file may change

    def __call__(self, chunk: Chunk) -> Tagged:
        labelled = self._label(chunk.files, chunk.rows)
        advice, preview = None, []
        if chunk.number == 0 and self.tokenizer == "whitespace" and self.output_format != "html":
            advice = whitespace_advice([text for row in chunk.rows for text in row.texts])
        if chunk.number == 0 and self.previewed_pairs:
            first = self._label(chunk.files, chunk.rows[: self.previewed_pairs])
            preview = list(for_a_human(first, self.coloured))
        summary = summarise(labelled.tokenized, labelled.spans)
        summary += Summary(several=len(chunk.rows) * _has_several_sources(chunk.rows[0]))
        if self.output_format in _LABEL_WRITERS:
            text = _LABEL_WRITERS[self.output_format](labelled).encode(errors="backslashreplace")
            return Tagged(text, summary, advice, preview)
        text, traced = self._traced(labelled)
        return Tagged(text, summary + traced, advice, preview)

    def _traced(self, labelled: Labelled) -> tuple[bytes, Summary]:
        """A format that traces whole words too. Tags need none of what it imports."""
        from mwe_align.spans.jsonl import as_jsonl
        from mwe_align.spans.tracing.tracer import Tracing

        pairs = [(separate_texts(row.texts[0]), row.texts[1]) for row in labelled.rows]
        tracing = Tracing(pairs, self.ignore_case, self.fuzzy, self.min_span, self.lang)
        summary = Summary(
            traced=sum(bool(target.strip()) for _, target in pairs),
            word_coverage=sum(tracing.coverages),
            unsupported=len(tracing.unsupported.texts),
            sentences=len(tracing.sentences.support),
            supported=int(tracing.sentences.is_supported.sum()),
        )
        if self.output_format == "jsonl":
            return as_jsonl(labelled, tracing, self.fuzzy), summary
        return pair_sections(labelled.rows, tracing.attributions(), tracing.telling_spans()).encode(), summary

    def load_tokenizer(self) -> Tokenizer:
        """The tokenizer that the settings name, loaded once in each process."""
        return _load_tokenizer(self)

    def _label(self, files: PairFiles, rows: list[TableRow]) -> Labelled:
        tokenized = self.load_tokenizer()([row.texts[0] for row in rows], [row.texts[1] for row in rows])
        sides = tokenized.sources, tokenized.targets
        method = self.method or default_method(_has_several_sources(rows[0]))
        breaks = _source_starts(rows, tokenized)
        spans = find_spans(*sides, method, self.min_span, lambda pair: files.place(rows[pair]), breaks)
        return Labelled(rows, tokenized, spans)


def _source_starts(rows: list[TableRow], tokenized: Tokenized) -> list[int]:
    """Where each source but a pair's first starts, among the tokens of all. No span runs across that."""
    starts = []
    for pair, row in enumerate(rows):
        if isinstance(source := row.texts[0], SeveralTexts):
            tokens = tokenized.details(pair)[0]
            ranges = (tokens.characters(source, place, 1) for place in range(len(tokens.offsets)))
            owners = [source.locate(*characters)[0] for characters in ranges]
            starts += (tokenized.sources.bounds[pair] + 1 + np.flatnonzero(np.diff(owners))).tolist()
    return starts


@functools.lru_cache(maxsize=4)
def _load_tokenizer(tagger: Tagger) -> Tokenizer:
    name, ignore_case, most = tagger.tokenizer, tagger.ignore_case, tagger.max_source_length
    if not name.startswith("hf:"):
        return text_tokenizer(name, ignore_case, most)
    os.environ["TOKENIZERS_PARALLELISM"] = "false"  # --jobs decides how many threads run
    languages = tagger.source_lang, tagger.target_lang
    return load_subwords(
        name.removeprefix("hf:"), ignore_case, most, tagger.prefix, tagger.whole_words, languages
    )
