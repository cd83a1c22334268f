"""The JSONL of `bio-tag`: each input row, with its labels and with what its sources support."""

from dataclasses import asdict
from itertools import pairwise

import numpy as np

from mwe_align.formats.corpora.several_texts import SeveralTexts
from mwe_align.formats.corpora.tables import TableRow
from mwe_align.formats.json_columns import extended_lines, filled_lists, json_list, json_text
from mwe_align.spans.labels import COPY_TAGS
from mwe_align.spans.tracing.tracer import Sentences, Tracing, Words
from mwe_align.spans.writers import Labelled, token_texts

_SPAN = ", ".join(
    f'"{side}_{unit}": [%d, %d]' for unit in ("tokens", "chars") for side in ("source", "target")
)
_SPANS = [f"{{{_SPAN}}}", f'{{{_SPAN}, "source": %d}}']
_WORD = '{"text": %s, "target_chars": [%d, %d]}'
_SENTENCES = [
    f'{{"target_chars": [%d, %d], "support": %s, "supported": {supported}, {place}}}'
    for place in ('"source": null, "source_chars": null', '"source": %d, "source_chars": [%d, %d]')
    for supported in ("false", "true")
]


def as_jsonl(labelled: Labelled, tracing: Tracing, fuzzy: bool) -> bytes:
    """A line for each pair."""
    rows, tags, (sources, targets) = labelled.rows, labelled.tags(), labelled.details
    columns: dict[str, list[bytes] | list[bytes | None]] = {
        "target_tokens": [
            json_list(token_texts(row.texts[1], each)) for row, each in zip(rows, targets, strict=True)
        ],
        "copy_tags": [b'["%b"]' % '", "'.join(each).encode() if each else b"[]" for each in tags],
        "copy_spans": _spans(labelled),
    }
    if sources[0].ids is not None:
        for name, side in ("input_ids", sources), ("labels", targets):
            columns[name] = [json_list(each.ids or []) for each in side]
        columns["copy_labels"] = [json_list(list(map(COPY_TAGS.index, each))) for each in tags]
    columns["copy_coverage"] = [b"%r" % each for each in tracing.coverages]
    columns["copy_unsupported"] = _words(tracing.unsupported)
    if fuzzy:
        columns["copy_fuzzy_spans"] = [json_text(list(map(asdict, each))) for each in tracing.spans]
    columns["sentences"] = judged = _sentences(tracing.sentences)
    if any(is_taken := list(map(_has_own_sentences, rows))):
        for name, wanted in ("sentences", False), ("copy_sentences", True):
            columns[name] = [
                each if taken == wanted else None for each, taken in zip(judged, is_taken, strict=True)
            ]
    return extended_lines([row.fields for row in rows], columns)


def _spans(labelled: Labelled) -> list[bytes]:
    """With several sources, a span says which one it lies in."""
    table, bounds = labelled.span_table()
    is_several, source = np.zeros((2, len(table)), np.int64)
    for row, (low, high) in zip(labelled.rows, pairwise(bounds.tolist()), strict=True):
        if isinstance(text := row.texts[0], SeveralTexts):
            is_several[low:high] = 1
            source[low:high] = np.searchsorted(text.starts, table[low:high, 4], "right") - 1
            table[low:high, 4:6] -= np.array(text.starts)[source[low:high], None]
    return filled_lists(_SPANS, [is_several, table, source], bounds)


def _words(words: Words) -> list[bytes]:
    table = [np.zeros_like(words.start), np.arange(len(words.start)) + 1, words.start, words.end]
    return filled_lists([_WORD], table, words.bounds, list(map(json_text, words.texts)))


def _sentences(sentences: Sentences) -> list[bytes]:
    start, end, source, source_start, source_end, support, is_supported, bounds = sentences
    shares, share = np.unique(support, return_inverse=True)
    template = 2 * (source >= 0) + is_supported
    table = [template, start, end, share + len(_SENTENCES), source, source_start, source_end]
    return filled_lists(_SENTENCES, table, bounds, [b"%r" % each for each in shares.tolist()])


def _has_own_sentences(row: TableRow) -> bool:
    """Whether the field `sentences` is the user's, and not from an earlier run."""
    held = row.fields.get("sentences", [])
    return held != [] and not (
        isinstance(held, list) and all(isinstance(each, dict) and "supported" in each for each in held)
    )
