"""Generation under the tag head's mask or the mask for quotes, with the spans that were copied."""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

import torch

from mwe_align.base.errors import InputError, notices
from mwe_align.formats.corpora.prompts import Prompt
from mwe_align.formats.corpora.several_texts import SeveralTexts, separate_texts, source_place
from mwe_align.hf.collating import padded, padding_id
from mwe_align.hf.decoding import BioCopyLogitsProcessor, CopiedSpan
from mwe_align.hf.encoding import shorten
from mwe_align.hf.quotes import QuoteLogitsProcessor
from mwe_align.hf.text_model import TextModel
from mwe_align.spans.quotes import closed_quotes, find_quote
from mwe_align.spans.subwords import encodable
from mwe_align.spans.tokens import TextTokens


class Generated(NamedTuple):
    """One output, with the spans that it copied."""

    text: str
    spans: list[dict[str, Any]]


@dataclass(frozen=True)
class Decoding:
    """How to generate. `search` goes to transformers' `generate`."""

    mask: bool
    tag_rule: str | None
    marks: tuple[str, str] | None  # with these, quotation marks take the tag head's place
    prompt: Prompt | None
    batch_size: int
    search: dict[str, Any]


class Generator:
    """Writes a model's outputs for rows of texts: a source, and then the values of any prompt's fields."""

    def __init__(self, model: TextModel, decoding: Decoding) -> None:
        self._loaded, self._tokenizer, self._decoding = model, model.tokenizer, decoding
        self._model, self._prompt, layout = model.ready_to_generate(), decoding.prompt, model.layout
        self._opener = ""  # what every output starts with
        if self._prompt and not layout.is_chat and not model.is_trained:
            layout = layout._replace(closing="")
        if self._prompt and decoding.marks and self._prompt.texts[-1].endswith(decoding.marks[0]):
            *texts, last = self._prompt.texts
            self._opener, last = decoding.marks[0], last.removesuffix(decoding.marks[0])
            is_apart = layout.closing or self._model.config.is_encoder_decoder
            self._prompt = replace(self._prompt, texts=(*texts, last.rstrip() if is_apart else last))
            if not self._model.config.is_encoder_decoder:
                layout = layout._replace(closing=layout.closing + self._opener)
        self._layout, self._subwords = layout, model.subwords(model.settings(), layout)

    def __call__(self, rows: Sequence[Sequence[str]], quiet: bool = False) -> Iterator[tuple[int, Generated]]:
        """Yield each row's number and its output, shortest first, so that batches need little padding."""
        if not rows:
            return
        inputs = self._fill(self._prompt, rows) if self._prompt else [row[0] for row in rows]
        tokens = self._subwords.encode_sources(inputs)
        if not quiet:
            self._loaded.notice_losses([each.ids for each in tokens], "source", cuts=not self._prompt)
        order = sorted(range(len(rows)), key=lambda number: len(tokens[number].offsets))
        for start in range(0, len(order), self._decoding.batch_size):
            numbers = order[start : start + self._decoding.batch_size]
            outputs = self._decode(
                [tokens[each].ids or [] for each in numbers], [rows[each][0] for each in numbers]
            )
            for number, (output, spans) in zip(numbers, outputs, strict=True):
                if self._decoding.marks:
                    yield number, self._with_quotes(rows[number][0], output, self._decoding.marks)
                else:
                    yield number, self._with_spans(inputs[number], tokens[number], output, spans)

    def _fill(self, prompt: Prompt, rows: Sequence[Sequence[str]]) -> list[str]:
        """Each row's prompt. If it is too long, its longest field is cut, so the instruction stays."""
        layout, limit = self._layout, self._loaded.limits.max_source_length

        def excess(values: list[str]) -> int:
            text = self._subwords.prefix + prompt.fill(values) + layout.closing
            return len(self._tokenizer(text, add_special_tokens=not layout.is_chat).input_ids) - limit

        if excess([""] * len(prompt.fields)) >= 0:
            raise InputError(
                f"--prompt leaves no room for its fields in {limit} tokens; raise --max-source-length"
            )
        filled, cut = [], 0
        for row in rows:
            values = list(map(encodable, row[1:]))
            over = excess(values)
            cut += over > 0
            while over > 0:
                longest = values.index(max(values, key=len))
                values[longest] = shorten(self._tokenizer, values[longest], over)
                over = excess(values)
            filled.append(prompt.fill(values))
        if cut:
            notices.warning(
                f"{cut:,} of {len(rows):,} prompts have a field cut at --max-source-length {limit}"
            )
        return filled

    def _decode(self, ids: list[list[int]], sources: list[str]) -> list[tuple[list[int], list[CopiedSpan]]]:
        """Each input's new tokens, and the spans among them that the tag head's mask copied."""
        model, decoding, padding = self._model, self._decoding, padding_id(self._tokenizer)
        side = "right" if model.config.is_encoder_decoder else "left"
        batch = {
            "input_ids": padded(ids, padding, side),
            "attention_mask": padded([[1] * len(each) for each in ids], 0, side),
        }
        start = batch["input_ids"].shape[1]
        if model.config.is_encoder_decoder:
            if self._opener:
                batch["decoder_input_ids"] = torch.tensor([self._decoder_start()] * len(ids))
            start = len(self._decoder_start()) if self._opener else 1
        search, masks = dict(decoding.search), list[Any]()
        if decoding.mask and decoding.marks:
            masks.append(
                QuoteLogitsProcessor(self._tokenizer, list(map(separate_texts, sources)), *decoding.marks)
            )
            search |= {"no_repeat_ngram_size": 0, "encoder_no_repeat_ngram_size": 0}  # a quote repeats
        elif decoding.mask:
            masks.append(
                BioCopyLogitsProcessor(model, self._tokenizer, batch["input_ids"], tag_rule=decoding.tag_rule)
            )
        sequences = model.generate(
            **{name: tensor.to(model.device) for name, tensor in batch.items()},
            **search,
            logits_processor=masks,
            max_new_tokens=self._loaded.limits.max_target_length,
            pad_token_id=padding,
            use_cache=True,
        )
        outputs = sequences[:, start:].tolist()
        if decoding.marks or not masks:
            return [(output, []) for output in outputs]
        found = []
        for source, output, spans in zip(ids, outputs, masks[0].copied_spans(sequences), strict=True):
            pads = start - len(source) if side == "left" else 0
            shifts = start, start, pads, pads
            found.append((output, [CopiedSpan(*map(int.__sub__, span, shifts)) for span in spans]))
        return found

    def _decoder_start(self) -> list[int]:
        generation = self._model.generation_config
        forced = [generation.decoder_start_token_id, generation.forced_bos_token_id]
        opener = self._tokenizer(self._opener, add_special_tokens=False).input_ids
        return [token for token in forced if token is not None] + list(opener)

    def _text(self, tokens: list[int]) -> str:
        return str(
            self._tokenizer.decode(tokens, skip_special_tokens=True, clean_up_tokenization_spaces=False)
        )

    def _with_quotes(self, source: str, output: list[int], marks: tuple[str, str]) -> Generated:
        text, spans = (self._opener + self._text(output)).strip(), []
        for start, end in closed_quotes(text, *marks):
            for number, part in enumerate(separate_texts(source)):
                if (at := find_quote(part, text[start:end])) is not None:
                    place = {"source": number, "source_chars": [at, at + end - start]}
                    spans.append({"text": text[start:end], **place, "output_chars": [start, end]})
                    break
        return Generated(text, spans)

    def _with_spans(
        self, source: str, tokens: TextTokens, output: list[int], spans: list[CopiedSpan]
    ) -> Generated:
        length = functools.cache(lambda end: len(self._text(output[:end]).strip()))
        text, inside = self._text(output).strip(), self._subwords.vocabulary.inside_character

        def describe(span: CopiedSpan, first: int, last: int) -> tuple[str, list[int], int]:
            end = length(span.output_start + last)
            copied = text[length(span.output_start + first) : end].lstrip()
            return copied, tokens.characters(source, span.source_start + first, last - first), end

        def is_one(copied: str, origin: list[int], _: int) -> bool:
            # The mask takes ` York` and `York` for one token, but `NewYork` is not in the source.
            same_words = len(copied.split()) == len(source[slice(*origin)].split())
            starts = source.starts if isinstance(source, SeveralTexts) else ()
            return same_words and not any(origin[0] < start < origin[1] for start in starts)

        parts = []
        for span in spans:
            sides = (output, span.output_start), (tokens.ids or [], span.source_start)
            edges = [  # of whole characters
                at
                for at in range(span.output_end - span.output_start + 1)
                if all(inside.isdisjoint(ids[start + at : start + at + 1]) for ids, start in sides)
            ]
            first = None
            for middle, last in pairwise(edges):
                if first is not None and is_one(*describe(span, first, last)):
                    parts.pop()
                else:
                    first = middle
                parts.append(describe(span, first, last))
        described = [
            {"text": copied, **source_place(source, origin), "output_chars": [end - len(copied), end]}
            for copied, origin, end in parts
            if copied
        ]
        return Generated(text, described)
