"""The trainers: one for plain models, and one that teaches a model its tags too."""

from collections.abc import Iterable
from typing import Any

import torch
from transformers import LogitsProcessorList, Seq2SeqTrainer

from mwe_align.base.errors import InputError
from mwe_align.hf.collating import IGNORED, BioCopyCollator, padded, padding_id
from mwe_align.hf.decoding import BioCopyLogitsProcessor
from mwe_align.hf.head import keep_head_with_adapter, tag_head
from mwe_align.spans.labels import COPY_TAGS, comparable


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
        for batch in batches:
            allow_targets(self.model.generation_config, batch["labels"])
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
    return int((batch["labels"] != IGNORED).sum())


def allow_targets(generation: Any, labels: Iterable[Any]) -> None:
    """Lift the base model's bans that would forbid these targets, such as BART's least length of 56."""
    if not (generation.min_length or generation.no_repeat_ngram_size):
        return
    for row in labels:
        target = [token for token in comparable(row) if token != IGNORED]
        if len(target) < (generation.min_length or 0):
            generation.min_length = 0
        if size := generation.no_repeat_ngram_size:
            ngrams = [tuple(target[at : at + size]) for at in range(len(target) - size + 1)]
            generation.no_repeat_ngram_size = size if len(set(ngrams)) == len(ngrams) else 0


class BioCopyTrainer(TokenMeanTrainer):
    """A `Seq2SeqTrainer` whose loss is the token loss plus `tag_weight` times the tag loss.

    That is equation 3 of the paper when `tag_weight` is 1. It logs `tag_loss`, and for each tag the share of
    its tokens that the head gets right, as in `tag_accuracy_B`. With `predict_with_generate` it decodes under
    the mask.
    """

    def __init__(self, *arguments: Any, tag_weight: float = 1.0, **options: Any) -> None:
        super().__init__(*arguments, **options)
        tag_head(self.model)
        keep_head_with_adapter(self.model)
        if not isinstance(self.data_collator, BioCopyCollator):
            raise InputError("BioCopyTrainer needs data_collator=BioCopyCollator(tokenizer, model)")
        self.tag_weight = tag_weight
        self.args.remove_unused_columns = False  # it would remove `copy_labels`; the collator chooses instead
        # The head runs after the model's forward pass, where this search would take it for unused.
        if self.args.ddp_find_unused_parameters is None:
            self.args.ddp_find_unused_parameters = False
        # For training and for evaluation since the last log: losses, each tag's tokens, and those right.
        self._tag_losses: dict[str, list[torch.Tensor]] = {"": [], "eval_": []}
        self._tag_counts: dict[str, Any] = {"": 0, "eval_": 0}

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
        if not self.model.config.is_encoder_decoder:  # there a state predicts the label at the next place
            logits, copy_labels = logits[:, :-1], copy_labels[:, 1:]
        logits, tags = logits[copy_labels != IGNORED], copy_labels[copy_labels != IGNORED]
        tag_loss = torch.nn.functional.cross_entropy(logits, tags)
        counts = [each.bincount(minlength=len(COPY_TAGS)) for each in (tags, tags[logits.argmax(1) == tags])]
        stage = "" if model.training else "eval_"
        self._tag_counts[stage] += torch.stack(counts, 1)
        self._tag_losses[stage].append(tag_loss.detach())
        loss = loss + self.tag_weight * self._share(inputs) * tag_loss
        return (loss, outputs) if return_outputs else loss

    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        stage = "" if logs.keys() & {"loss", "train_loss"} else "eval_"
        if losses := self._tag_losses[stage]:
            logs[f"{stage}tag_loss"] = torch.stack(losses).mean().item()
            losses.clear()
        counts, self._tag_counts[stage] = self._tag_counts[stage], 0
        if torch.is_tensor(counts):
            for tag, (total, right) in zip(COPY_TAGS, counts.tolist(), strict=True):
                logs |= {f"{stage}tag_accuracy_{tag}": right / total} if total else {}
        super().log(logs, start_time)

    def prediction_step(
        self, model: Any, inputs: Any, prediction_loss_only: bool, ignore_keys: Any = None, **options: Any
    ) -> Any:
        if not self.args.predict_with_generate or prediction_loss_only:
            return super().prediction_step(model, inputs, prediction_loss_only, ignore_keys)
        options = dict(options or getattr(self, "_gen_kwargs", {}))
        if not self.model.config.is_encoder_decoder:
            loss, _, _ = super().prediction_step(model, inputs, True, ignore_keys)
            return loss, *self._continue_prompts(self._prepare_inputs(inputs), options)
        inputs = {key: value for key, value in inputs.items() if key != "copy_labels"}
        return super().prediction_step(model, inputs, False, ignore_keys, **self._masked(inputs, options))

    def _masked(self, inputs: Any, options: dict[str, Any]) -> dict[str, Any]:
        mask = BioCopyLogitsProcessor(self.model, self.data_collator.tokenizer, inputs["input_ids"])
        return options | {
            "logits_processor": LogitsProcessorList([*(options.get("logits_processor") or ()), mask])
        }

    def _continue_prompts(self, inputs: Any, options: dict[str, Any]) -> tuple[torch.Tensor, torch.Tensor]:
        """A decoder-only model's outputs and targets, both without the prompts."""
        is_target, padding = inputs["labels"] != IGNORED, padding_id(self.data_collator.tokenizer)
        is_prompt = inputs["attention_mask"].bool() & ~is_target
        prompts = {
            name: padded(
                [row[kept] for row, kept in zip(inputs[name], is_prompt, strict=True)], value, "left"
            )
            for name, value in (("input_ids", padding), ("attention_mask", 0))
        }
        options = {name: value for name, value in options.items() if value is not None}
        if "max_length" in options:  # of the output, as for an encoder-decoder
            options["max_new_tokens"] = options.pop("max_length")
        outputs = self.model.generate(**prompts, **self._masked(prompts, {"pad_token_id": padding} | options))
        targets = padded([row[row != IGNORED] for row in inputs["labels"]], IGNORED, "right")
        return outputs[:, prompts["input_ids"].shape[1] :], targets
