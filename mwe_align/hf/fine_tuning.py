"""A whole run of fine-tuning on texts, as `mwe train` needs it."""

import tempfile
import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import torch
import transformers

from mwe_align.base.errors import InputError
from mwe_align.hf import head
from mwe_align.hf.checkpoints import Checkpoint
from mwe_align.hf.collating import BioCopyCollator, PairCollator
from mwe_align.hf.text_model import TextModel
from mwe_align.hf.training import BioCopyTrainer, TokenMeanTrainer, allow_targets
from mwe_align.spans.labels import chunks, find_spans, tag_ids

_REPORTS, _EVALUATIONS = 20, 5  # in a run
_LONGEST_SILENCE = 600  # seconds without a report, and so without a checkpoint


def encode_pairs(
    loaded: TextModel, pairs: Sequence[Sequence[str]], settings: head.CopySettings, kind: str = ""
) -> list[dict[str, Any]]:
    """The ids and copy labels of pairs, as rows to train on. Notices say `kind` before "sources".

    They are the same with a tag head and without, so that the two compare fairly.
    """
    subwords, rows = loaded.subwords(settings, loaded.layout), []
    for chunk in chunks(pairs, lambda pair: pair):
        tokenized = subwords([pair[0] for pair in chunk], [pair[1] for pair in chunk])
        spans = find_spans(tokenized.sources, tokenized.targets, settings.method, settings.min_span)
        for pair, tags in enumerate(
            np.split(tag_ids(spans, tokenized.targets), tokenized.targets.bounds[1:-1])
        ):
            source, target = tokenized.details(pair)
            rows.append({"input_ids": source.ids, "labels": target.ids, "copy_labels": tags})
    loaded.notice_losses([row["input_ids"] for row in rows], "source", kind=kind)
    loaded.notice_losses([row["labels"] for row in rows], "target", kind=kind)
    return rows


def choose_weights(loaded: TextModel, rank: int | None, has_head: bool) -> None:
    """Prepare to train a LoRA adapter of this rank or, with None, every weight.

    A model that came as an adapter goes on with that one.
    """
    if loaded.is_adapted() and not rank:
        loaded.model = loaded.model.merge_and_unload().requires_grad_()
    if not has_head:
        head.remove_tag_head(loaded.model)
    if rank and not loaded.is_adapted():
        import peft

        task = "SEQ_2_SEQ_LM" if loaded.model.config.is_encoder_decoder else "CAUSAL_LM"
        config = peft.LoraConfig(task_type=task, r=rank, lora_alpha=2 * rank, target_modules="all-linear")
        with warnings.catch_warnings(action="ignore"):  # about GPT-2's layers, which it then handles
            loaded.model = peft.get_peft_model(loaded.model, config)
        # A set would be saved in another order each time.
        loaded.model.active_peft_config.target_modules = sorted(
            loaded.model.active_peft_config.target_modules
        )


def fine_tune(
    loaded: TextModel,
    rows: list[dict[str, Any]],
    held_out: list[dict[str, Any]],
    settings: head.CopySettings | None,
    tag_weight: float,
    arguments: dict[str, Any],
    checkpoint: Checkpoint,
    report: Callable[[int, int, dict[str, float]], None],
) -> dict[str, float]:
    """Fine-tune the model on rows from `encode_pairs`, with a tag head unless `settings` is None.

    `arguments` go to transformers' `TrainingArguments`. `report` gets the step, the total and, now and
    then, the losses and the head's accuracies, whose names start with `eval_` if they are of `held_out`.
    Returns the last of those of `rows`.
    """
    if arguments.get("bf16") and torch.cuda.is_available() and not torch.cuda.is_bf16_supported():
        raise InputError("this GPU does not support --bf16; leave it out")
    # The trainer does this batch by batch, but a resumed run skips batches.
    allow_targets(loaded.model.generation_config, (row["labels"] for row in rows))
    with tempfile.TemporaryDirectory() as scratch:
        options = transformers.Seq2SeqTrainingArguments(
            scratch,
            save_strategy="no",
            logging_strategy="no",
            report_to="none",
            disable_tqdm=True,
            use_cpu=not torch.accelerator.is_available(),
            dataloader_pin_memory=torch.cuda.is_available(),
            train_sampling_strategy="group_by_length",
            per_device_eval_batch_size=arguments["per_device_train_batch_size"],
            logging_nan_inf_filter=False,
            **arguments,
        )
        options._n_gpu = min(options.n_gpu, 1)  # or the trainer would split each batch over all GPUs
        trainer: Any
        if settings:
            collator = BioCopyCollator(loaded.tokenizer, head.add_tag_head(loaded.model, **asdict(settings)))
            head.set_tag_rule(loaded.model, None)  # it was chosen for other weights
            trainer = BioCopyTrainer(loaded.model, options, collator, rows, held_out, tag_weight=tag_weight)
        else:
            trainer = TokenMeanTrainer(
                loaded.model, options, PairCollator(loaded.tokenizer, loaded.model), rows, held_out
            )
        reporter = _Reporter(report, bool(held_out))
        trainer.remove_callback(transformers.PrinterCallback)
        trainer.add_callback(checkpoint)
        trainer.add_callback(reporter)
        try:
            trainer.train(checkpoint.for_trainer(scratch))
        except FloatingPointError as error:
            checkpoint.discard()  # it leads to the same end
            raise InputError(f"the loss is not a number by step {error}; lower --learning-rate") from None
        trainer.accelerator.unwrap_model(loaded.model, keep_fp32_wrapper=False)  # to decode as it will later
    return reporter.last


class _Reporter(transformers.TrainerCallback):
    """Says when the trainer logs and evaluates, and passes on its figures."""

    def __init__(self, report: Callable[[int, int, dict[str, float]], None], evaluates: bool) -> None:
        self._report, self._evaluates, self._logged = report, evaluates, time.monotonic()
        self.last: dict[str, float] = {}

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        def ends_one_of(parts: int) -> bool:
            return bool(parts * state.global_step % state.max_steps < parts)

        control.should_log = ends_one_of(_REPORTS) or time.monotonic() - self._logged > _LONGEST_SILENCE
        control.should_evaluate = self._evaluates and ends_one_of(_EVALUATIONS)
        self._report(state.global_step, state.max_steps, {})

    def on_log(self, args: Any, state: Any, control: Any, **given: Any) -> None:
        figures = {name: each for name, each in given["logs"].items() if "loss" in name or "accuracy" in name}
        if not np.isfinite(list(figures.values())).all():
            raise FloatingPointError(state.global_step)
        figures.pop("train_loss", None)
        if "loss" in figures:
            self.last, self._logged = figures, time.monotonic()
        self._report(state.global_step, state.max_steps, figures)
