"""The collator and the trainer that teach a model its tags."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from transformers import DataCollatorForSeq2Seq, LogitsProcessorList, Seq2SeqTrainer

from mwe_align.base.errors import InputError
from mwe_align.biocopy.labels import comparable, find_spans, number_pairs, tag_ids
from mwe_align.hf.decoding import BioCopyLogitsProcessor
from mwe_align.hf.head import copy_settings, tag_head, vocabulary_of

_IGNORED = -100


class BioCopyCollator(DataCollatorForSeq2Seq):
    """Batches rows of `input_ids` and `labels`, and pads their `copy_labels` to match.

    Rows that have no `copy_labels` are labelled here, with the settings given to `add_tag_head`.
    Other fields are dropped, so the rows of `mwe bio-tag --tokenizer hf:NAME` serve as they are.
    `options` go to `DataCollatorForSeq2Seq`.
    """

    def __init__(self, tokenizer: Any, model: Any, **options: Any) -> None:
        super().__init__(tokenizer, model, **options)
        self._settings = copy_settings(model)
        self._vocabulary = vocabulary_of(tokenizer, self._settings)

    def __call__(self, features: Sequence[Mapping[str, Any]], return_tensors: str | None = None) -> Any:
        wanted = ("input_ids", "attention_mask", "labels")
        batch = super().__call__([{key: row[key] for key in wanted if key in row} for row in features], "pt")
        if batch.get("labels") is None:
            return batch
        copy_labels = torch.full_like(batch["labels"], _IGNORED)
        for padded, row in zip(copy_labels, features, strict=True):
            tags = row["copy_labels"] if "copy_labels" in row else self._label(row)
            if len(tags) != len(row["labels"]):
                raise InputError(
                    f"a row has {len(tags)} copy_labels for {len(row['labels'])} labels; cut both alike"
                )
            start = len(padded) - len(tags) if self.tokenizer.padding_side == "left" else 0
            padded[start : start + len(tags)] = torch.as_tensor(tags)
        batch["copy_labels"] = copy_labels.masked_fill(batch["labels"] == self.label_pad_token_id, _IGNORED)
        return batch

    def _label(self, row: Mapping[str, Any]) -> Any:
        source = self._vocabulary.source_keys(comparable(row["input_ids"]))
        sources, targets = number_pairs([(source, self._vocabulary.keys(comparable(row["labels"])))])
        return tag_ids(find_spans(sources, targets, self._settings.method, self._settings.min_span), targets)


class TokenMeanTrainer(Seq2SeqTrainer):
    """Gives every target token of an update the same weight, however the update is split into batches.

    T5 and BART return a batch's mean, and ignore the token count that the trainer offers them.
    """

    loss_is_scaled_for_ga = True

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.model_accepts_loss_kwargs = False
        self._update_tokens = 0

    def get_batch_samples(self, *arguments: Any, **options: Any) -> Any:
        batches, count = super().get_batch_samples(*arguments, **options)
        self._update_tokens = sum(map(_count_tokens, batches))
        return batches, count

    def _share(self, inputs: Any) -> float:
        """The part of the current update that this batch is."""
        counted = self.model.training and self._update_tokens
        return _count_tokens(inputs) / self._update_tokens if counted else 1.0

    def compute_loss(
        self, model: Any, inputs: Any, return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        share = 1.0 if self.compute_loss_func else self._share(inputs)  # such a function scales its own loss
        loss, outputs = super().compute_loss(model, dict(inputs), True, num_items_in_batch)
        return (share * loss, outputs) if return_outputs else share * loss


def _count_tokens(batch: Any) -> int:
    return int((batch["labels"] != _IGNORED).sum())


class BioCopyTrainer(TokenMeanTrainer):
    """A `Seq2SeqTrainer` whose loss is the token loss plus `tag_weight` times the tag loss.

    That is equation 3 of the paper when `tag_weight` is 1. It logs `tag_loss`, and with
    `predict_with_generate` it decodes under the mask.
    """

    def __init__(self, *arguments: Any, tag_weight: float = 1.0, **options: Any) -> None:
        super().__init__(*arguments, **options)
        tag_head(self.model)
        if not isinstance(self.data_collator, BioCopyCollator):
            raise InputError("BioCopyTrainer needs data_collator=BioCopyCollator(tokenizer, model)")
        self.tag_weight = tag_weight
        self.args.remove_unused_columns = False  # it would remove `copy_labels`; the collator chooses instead
        # The head runs after the model's forward pass, where this search would take it for unused.
        if self.args.ddp_find_unused_parameters is None:
            self.args.ddp_find_unused_parameters = False
        self._tag_losses: list[torch.Tensor] = []

    def compute_loss(
        self, model: Any, inputs: Any, return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        inputs = dict(inputs)
        copy_labels = inputs.pop("copy_labels")
        states: list[torch.Tensor] = []
        projection = self.model.get_output_embeddings()
        with projection.register_forward_pre_hook(lambda _, given: states.append(given[0])):
            loss, outputs = super().compute_loss(model, inputs, True, num_items_in_batch)
        if len(states) != 1:
            raise InputError("BioCopyTrainer drives one GPU a process; start several with torchrun")
        logits = tag_head(self.model)(states[0]).float()
        tag_loss = torch.nn.functional.cross_entropy(logits.flatten(0, 1), copy_labels.flatten())
        if model.training:
            self._tag_losses.append(tag_loss.detach())
        loss = loss + self.tag_weight * self._share(inputs) * tag_loss
        return (loss, outputs) if return_outputs else loss

    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        if "loss" in logs and self._tag_losses:
            logs["tag_loss"] = torch.stack(self._tag_losses).mean().item()
            self._tag_losses.clear()
        super().log(logs, start_time)

    def prediction_step(
        self, model: Any, inputs: Any, prediction_loss_only: bool, ignore_keys: Any = None, **options: Any
    ) -> Any:
        if not self.args.predict_with_generate or prediction_loss_only:
            return super().prediction_step(model, inputs, prediction_loss_only, ignore_keys)
        options = dict(options or getattr(self, "_gen_kwargs", {}))
        mask = BioCopyLogitsProcessor(self.model, self.data_collator.tokenizer, inputs["input_ids"])
        options["logits_processor"] = LogitsProcessorList([*(options.get("logits_processor") or ()), mask])
        inputs = {key: value for key, value in inputs.items() if key != "copy_labels"}
        return super().prediction_step(model, inputs, False, ignore_keys, **options)
