"""Batches of rows to train on, for both kinds of model."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from transformers import BatchEncoding, DataCollatorForSeq2Seq

from mwe_align.base.errors import InputError
from mwe_align.hf.encoding import layout_of, subwords_of, vocabulary_of
from mwe_align.hf.head import copy_settings, keep_head_with_adapter
from mwe_align.spans.labels import OUTSIDE, comparable, find_spans, number_pairs, tag_ids, tokens_of

IGNORED = -100  # a label that has no loss

Row = Mapping[str, Any]


class PairCollator(DataCollatorForSeq2Seq):
    """Batches rows whose `input_ids` are a source, and whose `labels` are its target.

    A decoder-only model gets the two as one sequence, with labels on the target alone.
    """

    def __call__(self, features: Sequence[Row], return_tensors: str | None = None) -> Any:
        if self.model.config.is_encoder_decoder:
            wanted = ("input_ids", "attention_mask", "labels")
            return super().__call__(
                [{key: row[key] for key in wanted if key in row} for row in features], "pt"
            )
        pairs = [
            (list(comparable(row["input_ids"])), list(comparable(row.get("labels", ())))) for row in features
        ]
        columns = {
            "input_ids": ([source + target for source, target in pairs], padding_id(self.tokenizer)),
            "attention_mask": ([[1] * len(source + target) for source, target in pairs], 0),
            "labels": ([[IGNORED] * len(source) + target for source, target in pairs], IGNORED),
        }
        return BatchEncoding({name: padded(*column, "right") for name, column in columns.items()})


def padding_id(tokenizer: Any) -> int:
    """The id to pad with. Many decoder-only models have none of their own."""
    return int((tokenizer.eos_token_id or 0) if tokenizer.pad_token_id is None else tokenizer.pad_token_id)


def padded(sequences: Sequence[Any], value: int, side: str) -> torch.Tensor:
    """Sequences of ids as the rows of one tensor, filled with `value` on the "left" or "right"."""
    rows = [torch.as_tensor(sequence, dtype=torch.long) for sequence in sequences]
    return torch.nn.utils.rnn.pad_sequence(rows, True, value, side)


class BioCopyCollator(PairCollator):
    """Batches rows of `input_ids` and `labels`, and pads their `copy_labels` to match.

    Rows that have no `copy_labels` are labelled here, with the settings given to `add_tag_head`. A row may
    instead have the texts `source` and `target`, which are put in the tokenizer's chat template for a
    decoder-only model. Such a model's rows may also hold both in `input_ids`, with -100 as the prompt's
    labels. Other fields are dropped. `options` go to `DataCollatorForSeq2Seq`.
    """

    def __init__(self, tokenizer: Any, model: Any, **options: Any) -> None:
        super().__init__(tokenizer, model, **options)
        self._settings, self._layout = copy_settings(model), layout_of(model, tokenizer)
        self._vocabulary = vocabulary_of(tokenizer, self._settings, self._layout)
        keep_head_with_adapter(model)

    def __call__(self, features: Sequence[Row], return_tensors: str | None = None) -> Any:
        rows = list(map(self._pair, features))
        batch = super().__call__(rows)
        if "labels" not in rows[0]:
            return batch
        copy_labels = torch.full_like(batch["labels"], IGNORED)
        for target, row in zip(copy_labels, rows, strict=True):
            tags = row["copy_labels"] if "copy_labels" in row else self._label(row)
            if not self.model.config.is_encoder_decoder:
                start = len(row["input_ids"])
            else:
                start = len(target) - len(tags) if self.tokenizer.padding_side == "left" else 0
            target[start : start + len(tags)] = torch.as_tensor(tags)
        batch["copy_labels"] = copy_labels.masked_fill(batch["labels"] == self.label_pad_token_id, IGNORED)
        return batch

    def _pair(self, row: Row) -> Row:
        """The row with a source as its `input_ids` and a target as its `labels`."""
        if "input_ids" not in row:
            subwords = subwords_of(self.tokenizer, self._settings, self._layout)
            source, target = subwords([row["source"]], [row["target"]]).details(0)
            return {"input_ids": source.ids, "labels": target.ids}
        if "labels" not in row:
            return row
        if len(tags := row.get("copy_labels", row["labels"])) != len(row["labels"]):
            raise InputError(
                f"a row has {len(tags)} copy_labels for {len(row['labels'])} labels; cut both alike"
            )
        return row if self.model.config.is_encoder_decoder else self._decoder_pair(row)

    def _decoder_pair(self, row: Row) -> Row:
        ids, labels = comparable(row["input_ids"]), comparable(row["labels"])
        pair = {key: list(comparable(row[key])) for key in ("labels", "copy_labels") if key in row}
        if len(ids) == len(labels) and labels[0] == IGNORED:
            places = [at for at, label in enumerate(labels) if label != IGNORED] or [len(ids)]
            if places[-1] - places[0] >= len(places):
                raise InputError("a row has labels on several turns; give a row for each answer")
            pair = {key: values[places[0] : places[-1] + 1] for key, values in pair.items()}
            ids = ids[: places[0]]
        elif self._layout.end:
            end = self.tokenizer.convert_tokens_to_ids(self._layout.end)
            if end not in labels[1:]:  # without it, the model would never learn to stop
                pair = {key: [*values, end if key == "labels" else OUTSIDE] for key, values in pair.items()}
        is_text = comparable(row.get("attention_mask", [1] * len(ids)))
        return pair | {"input_ids": [token for token, kept in zip(ids, is_text, strict=False) if kept]}

    def _label(self, row: Row) -> Any:
        vocabulary, source, target = (
            self._vocabulary,
            *(tokens_of(row[key], key) for key in ("input_ids", "labels")),
        )
        sources, targets = number_pairs(
            [vocabulary.label_keys(source, vocabulary.source_keys(source), target)]
        )
        return tag_ids(find_spans(sources, targets, self._settings.method, self._settings.min_span), targets)
