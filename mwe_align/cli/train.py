"""`mwe train`: fine-tune a model with BioCopy's tag head."""

import functools
import math
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import click

from mwe_align.api.copy_models import train
from mwe_align.base.errors import notices
from mwe_align.cli import console, pair_options

_COUNT = click.IntRange(1)
_LORA_RANK = 16


def _setting(name: str, kind: click.ParamType[Any], default: float | None, text: str) -> Callable[[Any], Any]:
    metavar = "N" if kind is _COUNT else "X"
    return click.option(name, type=kind, default=default, show_default=True, metavar=metavar, help=text)


@click.command("train", short_help="Fine-tune a model to copy whole spans.")
@click.argument("paths", nargs=-1, required=True, metavar="SRC TGT | PAIRS")
@click.option("--base", required=True, metavar="NAME_OR_PATH", help="The Hugging Face model to start from.")
@click.option("-o", "--output", required=True, metavar="DIR", help="A new or empty folder for the model.")
@click.option("--no-copy", is_flag=True, help="Train the plain model, without a tag head, as a baseline.")
@click.option(
    "--lora", is_flag=True, help="Train and save a LoRA adapter, and leave the base model as it is."
)
@_setting("--lora-rank", _COUNT, None, f"The adapter's rank; implies --lora.  [default: {_LORA_RANK}]")
@pair_options.label_options
@_setting("--tag-weight", click.FloatRange(0), 1.0, "Weight of the tag loss beside the token loss.")
@_setting("--epochs", click.FloatRange(0, min_open=True), 3.0, "Passes over the pairs.")
@_setting("--max-steps", _COUNT, None, "Train for this many updates, whatever --epochs is.")
@_setting("--batch-size", _COUNT, 16, "Pairs in a batch.")
@_setting("--gradient-accumulation", _COUNT, 1, "Batches in an update.")
@_setting(
    "--learning-rate",
    click.FloatRange(0, min_open=True),
    None,
    "AdamW's peak rate; it decays linearly.  [default: 0.0001, or 0.0005 with --lora]",
)
@_setting("--warmup", click.FloatRange(0), 0.05, "Updates of warm-up or, below 1, their share.")
@_setting("--weight-decay", click.FloatRange(0), 0.0, "AdamW's weight decay.")
@_setting("--label-smoothing", click.FloatRange(0, 1, max_open=True), 0.0, "Smoothing of the token loss.")
@_setting("--max-source-length", _COUNT, None, "Cut each source to this many tokens.  [default: 512]")
@_setting("--max-target-length", _COUNT, None, "Cut each target to this many tokens.  [default: 128]")
@click.option("--bf16", is_flag=True, help="Mixed precision, for a GPU or CPU with bfloat16 instructions.")
@pair_options.language_options
@pair_options.seed_option
@pair_options.source_field_option
@pair_options.target_field_option
@pair_options.table_options
@console.jobs_option
@console.quiet_option
def command(paths: tuple[str, ...], output: str, jobs: int | None, **options: Any) -> None:
    """Fine-tune a Hugging Face model with BioCopy's tag head, on a GPU if there is one.

    It may be an encoder-decoder or decoder-only. One that was trained here keeps the labels, prefix and
    lengths that you do not give. Reads pairs as bio-tag does. Needs the extra `model`.

    \b
      mwe train train.src train.tgt --base google-t5/t5-small -o model
      mwe train pairs.jsonl --base HuggingFaceTB/SmolLM2-135M-Instruct --lora --whole-words -o adapter
    """
    files = pair_options.pair_files(paths, options)
    if options.pop("lora"):
        options["lora_rank"] = options["lora_rank"] or _LORA_RANK
    if options["learning_rate"] is None:
        options["learning_rate"] = 5e-4 if options["lora_rank"] else 1e-4
    if any(isinstance(value, float) and not math.isfinite(value) for value in options.values()):
        raise click.UsageError("training options must be finite numbers")
    from tqdm import tqdm

    with ExitStack() as stack:

        @functools.cache
        def bar(total: int) -> "tqdm[Any]":  # made at the first step, so that it does not time the loading
            hidden = not console.workers(jobs).progress
            return stack.enter_context(
                tqdm(desc="training", total=total, unit=" steps", leave=False, disable=hidden)
            )

        def report(step: int, total: int, figures: dict[str, float]) -> None:
            bar(total).update(step - bar(total).n)
            if figures:
                notices.info(f"step {step:,} of {total:,}: {_shown(figures)}")

        train(files, output, options, jobs, report)


def _shown(figures: dict[str, float]) -> str:
    """Such as `loss 0.5000, tag loss 0.1000, tag accuracy O 91.0% B 62.5% I 99.0%`."""
    losses = [f"{name.replace('_', ' ')} {value:.4f}" for name, value in figures.items() if "loss" in name]
    tags = [f"{name[-1]} {value:.1%}" for name, value in figures.items() if "accuracy" in name]
    return ", ".join([*losses, " ".join(["tag accuracy", *tags])] if tags else losses)
