"""`mwe train`: fine-tune a seq2seq model with BioCopy's tag head."""

import math
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from mwe_align.base.errors import InputError, notices
from mwe_align.cli import console, pair_options

_COUNT = click.IntRange(1)
# From an option's name to that of transformers' `TrainingArguments`.
_TRAINING_ARGUMENTS = {
    "epochs": "num_train_epochs",
    "max_steps": "max_steps",
    "batch_size": "per_device_train_batch_size",
    "gradient_accumulation": "gradient_accumulation_steps",
    "learning_rate": "learning_rate",
    "warmup": "warmup_steps",
    "weight_decay": "weight_decay",
    "label_smoothing": "label_smoothing_factor",
    "bf16": "bf16",
    "seed": "seed",
}


def _setting(name: str, kind: click.ParamType[Any], default: float | None, text: str) -> Callable[[Any], Any]:
    metavar = "N" if kind is _COUNT else "X"
    return click.option(name, type=kind, default=default, show_default=True, metavar=metavar, help=text)


@click.command("train", short_help="Fine-tune a seq2seq model to copy whole spans.")
@click.argument("paths", nargs=-1, required=True, metavar="SRC TGT | PAIRS")
@click.option("--base", required=True, metavar="NAME_OR_PATH", help="The Hugging Face model to start from.")
@click.option("-o", "--output", required=True, metavar="DIR", help="A new or empty folder for the model.")
@click.option("--no-copy", is_flag=True, help="Train the plain model, without a tag head, as a baseline.")
@pair_options.label_options
@_setting("--tag-weight", click.FloatRange(0), 1.0, "Weight of the tag loss beside the token loss.")
@_setting("--epochs", click.FloatRange(0, min_open=True), 3.0, "Passes over the pairs.")
@_setting("--max-steps", _COUNT, None, "Train for this many updates, whatever --epochs is.")
@_setting("--batch-size", _COUNT, 16, "Pairs in a batch.")
@_setting("--gradient-accumulation", _COUNT, 1, "Batches in an update.")
@_setting(
    "--learning-rate", click.FloatRange(0, min_open=True), 1e-4, "AdamW's peak rate; it decays linearly."
)
@_setting("--warmup", click.FloatRange(0), 0.05, "Updates of warm-up or, below 1, their share.")
@_setting("--weight-decay", click.FloatRange(0), 0.0, "AdamW's weight decay.")
@_setting("--label-smoothing", click.FloatRange(0, 1, max_open=True), 0.0, "Smoothing of the token loss.")
@_setting("--max-source-length", _COUNT, 512, "Cut each source to this many tokens.")
@_setting("--max-target-length", _COUNT, 128, "Cut each target to this many tokens.")
@click.option("--bf16", is_flag=True, help="Mixed precision, for a GPU or CPU with bfloat16 instructions.")
@pair_options.seed_option
@pair_options.source_field_option
@pair_options.target_field_option
@pair_options.table_options
@console.jobs_option
@console.quiet_option
def command(
    paths: tuple[str, ...], base: str, output: str, no_copy: bool, jobs: int | None, **options: Any
) -> None:
    """Fine-tune a Hugging Face encoder-decoder model with BioCopy's tag head, on a GPU if there is one.

    Reads pairs as bio-tag does. Needs the extra `model`.

    \b
      mwe train train.src train.tgt --base google-t5/t5-small -o model
    """
    files = pair_options.pair_files(paths, ["source", "target"], options)
    if any(isinstance(value, float) and not math.isfinite(value) for value in options.values()):
        raise click.UsageError("training options must be finite numbers")
    folder = _check_folder(output)
    pairs = [row.texts for shard in files.shards() for row in shard.rows()]
    usable = [pair for pair in pairs if all(map(str.strip, pair))]
    if not usable:
        raise InputError(f"{paths[0]}: no pair has both a source and a target; check the files and fields")
    if len(usable) < len(pairs):
        notices.warning(f"left out {len(pairs) - len(usable):,} of {len(pairs):,} pairs for an empty side")
    pair_options.require_model_extra()

    from tqdm import tqdm

    from mwe_align.hf.head import CopySettings
    from mwe_align.hf.runs import TextLimits, TextModel

    settings = CopySettings(options["method"], options["min_span"], options["ignore_case"], options["prefix"])
    model = TextModel(base, jobs, options["seed"], dtype="float32")
    model.limits = TextLimits(*(options[name] for name in TextLimits._fields))
    rows = model.encode(usable, settings)
    arguments = {
        theirs: options[ours] for ours, theirs in _TRAINING_ARGUMENTS.items() if options[ours] is not None
    }
    notices.info(pair_options.signature("train", {"base": base, "no_copy": no_copy, **options}))
    with tqdm(desc="training", unit=" steps", leave=False, disable=not console.workers(jobs).progress) as bar:

        def report(step: int, total: int, losses: dict[str, float]) -> None:
            bar.total = total
            bar.update(step - bar.n)
            if losses:
                shown = ", ".join(f"{name.replace('_', ' ')} {loss:.4f}" for name, loss in losses.items())
                notices.info(f"step {step:,} of {total:,}: {shown}")

        model.train(
            rows,
            None if no_copy else settings,
            options["tag_weight"],
            arguments | {"logging_steps": 0.05},
            report,
        )
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".mwe-") as scratch:
        draft = Path(scratch, "model")
        model.save(draft)
        draft.replace(folder)
    notices.info(f"trained on {len(rows):,} pairs, on {model.model.device.type}; saved in {output}")


def _check_folder(output: str) -> Path:
    folder = Path(output).resolve()
    if (
        output == "-"
        or folder.is_mount()
        or (folder.exists() and (not folder.is_dir() or any(folder.iterdir())))
    ):
        raise InputError(f"{output}: is in use; give -o a new or empty folder")
    if not folder.parent.is_dir():
        raise InputError(f"{output}: the folder {Path(output).parent} does not exist; create it first")
    if not os.access(folder.parent, os.W_OK):
        raise InputError(f"{output}: its folder is not writable; give -o another place")
    return folder
