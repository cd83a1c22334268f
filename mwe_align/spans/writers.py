"""Copy labels as text: tags, CoNLL columns, JSONL, a web page, and coloured for a human."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np

from mwe_align.formats.corpora.several_texts import SeveralTexts, source_place
from mwe_align.formats.corpora.tables import TableRow
from mwe_align.formats.escaping import printable
from mwe_align.formats.json_lines import json_line
from mwe_align.spans.attribution import Attribution
from mwe_align.spans.labels import COPY_TAGS, Spans, tag_strings
from mwe_align.spans.page import as_sections
from mwe_align.spans.tokens import TextTokens, Tokenized

_COLOURS = (32, 36, 35, 33, 34)  # ANSI green, cyan, magenta, yellow and blue
_SHOWN_CONTEXT = 40  # characters of a long source that are kept on each side of a span


class Labelled(NamedTuple):
    """Some pairs with their tokens and their copied spans."""

    rows: Sequence[TableRow]
    tokenized: Tokenized
    spans: Spans
    attributions: Sequence[Attribution] = ()  # one for each row, in the formats that show them
    is_fuzzy: bool = False

    def tags(self) -> list[str]:
        return tag_strings(self.spans, self.tokenized.targets)


def as_tags(labelled: Labelled) -> str:
    """A line for each pair, such as `O B I`."""
    return "".join([" ".join(tags) + "\n" for tags in labelled.tags()])


def as_conll(labelled: Labelled) -> str:
    """A line with a token and its tag for each target token, and an empty line after each pair."""
    lines = []
    for pair, (row, tags) in enumerate(zip(labelled.rows, labelled.tags(), strict=True)):
        tokens = _token_texts(row.texts[1], labelled.tokenized.details(pair)[1])
        lines += [f"{printable(token)}\t{tag}\n" for token, tag in zip(tokens, tags, strict=True)]
        lines.append("\n")
    return "".join(lines)


def as_jsonl(labelled: Labelled) -> str:
    """A line of JSON for each pair: its own fields, its tokens, tags and spans, and its words' support."""
    lines = []
    for (row, added), result in zip(_records(labelled), labelled.attributions, strict=True):
        if isinstance(source := row.texts[0], SeveralTexts):
            for span in added["copy_spans"]:
                span |= source_place(source, span["source_chars"])
        added |= {"copy_coverage": result.coverage, "copy_unsupported": list(map(vars, result.unsupported))}
        if labelled.is_fuzzy:
            added["copy_fuzzy_spans"] = list(map(asdict, result.spans))
        lines.append(json_line(row.fields | added))
    return "".join(lines)


def as_html(labelled: Labelled) -> str:
    """The pairs' part of a web page."""
    return as_sections(labelled.rows, labelled.attributions)


WRITERS = {"tags": as_tags, "conll": as_conll, "jsonl": as_jsonl, "html": as_html}


def _records(labelled: Labelled) -> Iterator[tuple[TableRow, dict[str, Any]]]:
    bounds = labelled.tokenized.targets.bounds.tolist()
    spans = np.column_stack(labelled.spans).tolist()
    span_bounds = np.searchsorted(labelled.spans.target, bounds).tolist()
    for pair, (row, tags) in enumerate(zip(labelled.rows, labelled.tags(), strict=True)):
        source, target = labelled.tokenized.details(pair)
        added: dict[str, Any] = {"target_tokens": _token_texts(row.texts[1], target), "copy_tags": list(tags)}
        added["copy_spans"] = [
            {
                "source_tokens": [origin, origin + length],
                "target_tokens": [start - bounds[pair], start - bounds[pair] + length],
                "source_chars": source.characters(row.texts[0], origin, length),
                "target_chars": target.characters(row.texts[1], start - bounds[pair], length),
            }
            for start, origin, length in spans[span_bounds[pair] : span_bounds[pair + 1]]
        ]
        if source.ids is not None:
            added |= {
                "input_ids": source.ids,
                "labels": target.ids,
                "copy_labels": list(map(COPY_TAGS.index, tags)),
            }
        yield row, added


def _token_texts(text: str, tokens: TextTokens) -> list[str]:
    return tokens.pieces or [text[start:end] for start, end in tokens.offsets]


def for_a_human(labelled: Labelled, coloured: bool) -> Iterator[str]:
    """Each pair's texts, with each copied span in a colour of its own, or else in brackets."""
    for row, added in _records(labelled):
        source, target = (
            _painted(
                text, [span[f"{side}_chars"] for span in added["copy_spans"]], coloured, side == "source"
            )
            for side, text in zip(("source", "target"), row.texts, strict=True)
        )
        yield f"line {row.line}\n  source: {source}\n  target: {target}\n"


def _painted(text: str, spans: list[list[int]], coloured: bool, shorten: bool) -> str:
    def paint(part: str, number: int) -> str:
        return f"\x1b[4;{_COLOURS[number % len(_COLOURS)]}m{part}\x1b[0m" if coloured else f"[{part}]"

    def between(start: int, end: int) -> str:
        part = text[start:end]
        if shorten and len(part) > 3 * _SHOWN_CONTEXT:
            part = f"{part[:_SHOWN_CONTEXT]} … {part[-_SHOWN_CONTEXT:]}"
        return _one_line(part)

    parts, done = [], 0
    for number, (start, end) in sorted(enumerate(spans), key=lambda span: span[1]):
        if end > max(start, done):  # fragments can take the same source text twice
            parts += [between(done, start), paint(_one_line(text[max(start, done) : end]), number)]
            done = end
    return "".join([*parts, between(done, len(text))])


def _one_line(text: str) -> str:
    return printable(text.replace("\n", " "))
