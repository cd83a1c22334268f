"""A whole run of fine-tuning on texts, as `mwe train` needs it."""

import tempfile
import warnings
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import torch
import transformers

from mwe_align.base.errors import InputError
from mwe_align.hf import head
from mwe_align.hf.collating import BioCopyCollator, PairCollator
from mwe_align.hf.text_model import TextModel
from mwe_align.hf.training import BioCopyTrainer, TokenMeanTrainer
from mwe_align.spans.labels import chunks, find_spans, tag_ids


def encode_pairs(
    loaded: TextModel, pairs: Sequence[Sequence[str]], settings: head.CopySettings
) -> list[dict[str, Any]]:
    """The ids and copy labels of pairs, as rows to train on.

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
    loaded.notice_losses([row["input_ids"] for row in rows], "source")
    loaded.notice_losses([row["labels"] for row in rows], "target")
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
    settings: head.CopySettings | None,
    tag_weight: float,
    arguments: dict[str, Any],
    report: Callable[[int, int, dict[str, float]], None],
) -> None:
    """Fine-tune the model on rows from `encode_pairs`, with a tag head unless `settings` is None.

    `arguments` go to transformers' `TrainingArguments`. `report` gets the step, the total and, now and
    then, the losses and the head's accuracies.
    """
    if arguments.get("bf16") and torch.cuda.is_available() and not torch.cuda.is_bf16_supported():
        raise InputError("this GPU does not support --bf16; leave it out")
    with tempfile.TemporaryDirectory() as scratch:
        options = transformers.Seq2SeqTrainingArguments(
            scratch,
            save_strategy="no",
            report_to="none",
            disable_tqdm=True,
            use_cpu=not torch.accelerator.is_available(),
            dataloader_pin_memory=torch.cuda.is_available(),
            train_sampling_strategy="group_by_length",
            logging_nan_inf_filter=False,
            **arguments,
        )
        options._n_gpu = min(options.n_gpu, 1)  # or the trainer would split each batch over all GPUs
        trainer: Any
        if settings:
            collator = BioCopyCollator(loaded.tokenizer, head.add_tag_head(loaded.model, **asdict(settings)))
            trainer = BioCopyTrainer(loaded.model, options, collator, rows, tag_weight=tag_weight)
        else:
            trainer = TokenMeanTrainer(
                loaded.model, options, PairCollator(loaded.tokenizer, loaded.model), rows
            )
        trainer.remove_callback(transformers.PrinterCallback)
        trainer.add_callback(_Reporter(report))
        trainer.train()


class _Reporter(transformers.TrainerCallback):
    def __init__(self, report: Callable[[int, int, dict[str, float]], None]) -> None:
        self._report = report

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._report(state.global_step, state.max_steps, {})

    def on_log(self, args: Any, state: Any, control: Any, **given: Any) -> None:
        figures = {name: each for name, each in given["logs"].items() if "loss" in name or "accuracy" in name}
        if not np.isfinite(list(figures.values())).all():
            raise InputError(f"the loss is not a number by step {state.global_step}; lower --learning-rate")
        figures.pop("train_loss", None)
        self._report(state.global_step, state.max_steps, figures)
