"""What `mwe bio-tag` does to each chunk of pairs, be it in a thread or on a cluster's worker."""

import functools
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from uuid import UUID, uuid4

from mwe_align.biocopy.labels import chunks, find_spans
from mwe_align.biocopy.subwords import load_subwords
from mwe_align.biocopy.summary import Summary, summarise
from mwe_align.biocopy.tokens import Tokenizer, text_tokenizer, whitespace_advice
from mwe_align.biocopy.writers import LABEL_WRITERS, Labelled, for_a_human
from mwe_align.formats.pairs import PairFiles
from mwe_align.formats.tables import TableRow


class Chunk(NamedTuple):
    """Some pairs of one shard, which are labelled together."""

    files: PairFiles
    number: int  # among the chunks of `files`
    rows: list[TableRow]


class Tagged(NamedTuple):
    """A chunk's labels as the text to write, with what to tell the user."""

    text: str
    summary: Summary
    advice: str | None  # this and `preview` come from the first chunk of a shard
    preview: list[str]


def read_chunks(files: PairFiles) -> Iterator[Chunk]:
    """Yield a shard's pairs in chunks that are small in time and memory."""
    for number, rows in enumerate(chunks(files.rows(), lambda row: row.texts)):
        yield Chunk(files, number, rows)


@dataclass(frozen=True)
class Tagger:
    """Call it on a Chunk to label it. It holds settings alone, so that it is cheap to send to a worker."""

    tokenizer: str
    method: str
    min_span: int
    ignore_case: bool
    max_source_length: int | None
    prefix: str
    output_format: str
    previewed_pairs: int
    coloured: bool
    run: UUID = field(default_factory=uuid4)  # a worker outlives a run, and a tokenizer's file may change

    def __call__(self, chunk: Chunk) -> Tagged:
        labelled = self._label(chunk.files, chunk.rows)
        advice, preview = None, []
        if chunk.number == 0 and self.tokenizer == "whitespace":
            advice = whitespace_advice([text for row in chunk.rows for text in row.texts])
        if chunk.number == 0 and self.previewed_pairs:
            first = self._label(chunk.files, chunk.rows[: self.previewed_pairs])
            preview = list(for_a_human(first, self.coloured))
        summary = summarise(labelled.tokenized, labelled.spans)
        return Tagged(LABEL_WRITERS[self.output_format](labelled), summary, advice, preview)

    def load_tokenizer(self) -> Tokenizer:
        """The tokenizer that the settings name, loaded once in each process."""
        return _load_tokenizer(self)

    def _label(self, files: PairFiles, rows: list[TableRow]) -> Labelled:
        tokenized = self.load_tokenizer()([row.texts[0] for row in rows], [row.texts[1] for row in rows])
        sides = tokenized.sources, tokenized.targets
        spans = find_spans(*sides, self.method, self.min_span, lambda pair: files.place(rows[pair]))
        return Labelled(rows, tokenized, spans)


@functools.lru_cache(maxsize=4)
def _load_tokenizer(tagger: Tagger) -> Tokenizer:
    name, ignore_case, most = tagger.tokenizer, tagger.ignore_case, tagger.max_source_length
    if not name.startswith("hf:"):
        return text_tokenizer(name, ignore_case, most)
    os.environ["TOKENIZERS_PARALLELISM"] = "false"  # --jobs decides how many threads run
    return load_subwords(name.removeprefix("hf:"), ignore_case, most, tagger.prefix)
