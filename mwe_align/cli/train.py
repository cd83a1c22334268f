"""`mwe train`: fine-tune a model with BioCopy's tag head."""

import functools
import math
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from mwe_align.api.copy_models import train
from mwe_align.base.errors import notices
from mwe_align.cli import console, options, pair_options
from mwe_align.cli.help import Command, Number
from mwe_align.formats.corpora.pairs import PairFiles
from mwe_align.formats.corpora.tables import TABLE_SUFFIXES
from mwe_align.formats.reading import format_suffix

_LORA_RANK = 16


def _real(flag: str, kind: click.FloatRange, default: float | None, text: str) -> options.Option:
    return click.option(
        flag, cls=Number, type=kind, default=default, show_default=True, metavar="X", help=text
    )


@click.command(
    "train",
    cls=Command,
    common="base output validation resume lora epochs batch-size",
    examples=[
        "mwe train train.src train.tgt --base google-t5/t5-small -o model",
        "mwe train train.jsonl --validation dev.jsonl --base google-t5/t5-small -o out",
        "mwe train pairs.jsonl --base HuggingFaceTB/SmolLM2-135M-Instruct \\\n"
        "    --lora --whole-words -o adapter",
    ],
    epilog=pair_options.PAPER,
)
@click.argument("paths", nargs=-1, required=True, metavar="SRC TGT | PAIRS")
@click.option("--base", required=True, metavar="NAME_OR_PATH", help="The Hugging Face model to start from.")
@click.option("-o", "--output", required=True, metavar="DIR", help="A new or empty folder for the model.")
@click.option(
    "--validation",
    multiple=True,
    metavar="PAIRS",
    help="Held-out pairs, to report on and to choose the tag rule by. For SRC and TGT, give it twice.",
)
@click.option("--resume", is_flag=True, help="Go on from the last checkpoint of the same command.")
@click.option("--no-copy", is_flag=True, help="Train the plain model, without a tag head, as a baseline.")
@click.option(
    "--lora", is_flag=True, help="Train and save a LoRA adapter, and leave the base model as it is."
)
@options.number("--lora-rank", f"The adapter's rank; implies --lora.  [default: {_LORA_RANK}]")
@pair_options.labels
@_real("--tag-weight", click.FloatRange(0), 1.0, "Weight of the tag loss beside the token loss.")
@_real("--epochs", click.FloatRange(0, min_open=True), 3.0, "Passes over the pairs.")
@options.number("--max-steps", "Train for this many updates, whatever --epochs is.")
@options.number("--batch-size", "Pairs in a batch.", 16)
@options.number("--gradient-accumulation", "Batches in an update.", 1)
@_real(
    "--learning-rate",
    click.FloatRange(0, min_open=True),
    None,
    "AdamW's peak rate; it decays linearly.  [default: 0.0001, or 0.0005 with --lora]",
)
@_real("--warmup", click.FloatRange(0), 0.05, "Updates of warm-up or, below 1, their share.")
@_real("--weight-decay", click.FloatRange(0), 0.0, "AdamW's weight decay.")
@_real("--label-smoothing", click.FloatRange(0, 1, max_open=True), 0.0, "Smoothing of the token loss.")
@options.number("--max-source-length", "Cut each source to this many tokens.  [default: 512]")
@options.number("--max-target-length", "Cut each target to this many tokens.  [default: 128]")
@click.option("--bf16", is_flag=True, help="Mixed precision, for a GPU or CPU with bfloat16 instructions.")
@pair_options.languages
@pair_options.seed
@pair_options.source_field
@pair_options.target_field
@pair_options.table
@options.jobs
@options.quiet
def command(paths: tuple[str, ...], output: str, jobs: int | None, **flags: Any) -> None:
    """Fine-tune a Hugging Face model to copy whole spans (BioCopy).

    The model learns bio-tag's labels beside its text, on a GPU if there is one. Reads pairs as bio-tag does.
    Needs the extra `model`.

    The model may be an encoder-decoder or decoder-only. One that was trained here keeps the labels, prefix
    and lengths that you do not give.
    """
    files, validation = _pair_files(paths, flags.pop("validation"), flags)
    if flags.pop("lora"):
        flags["lora_rank"] = flags["lora_rank"] or _LORA_RANK
    if flags["learning_rate"] is None:
        flags["learning_rate"] = 5e-4 if flags["lora_rank"] else 1e-4
    if any(isinstance(value, float) and not math.isfinite(value) for value in flags.values()):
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

        judged = train(files, validation, output, flags, console.workers(jobs), report)
    if judged:
        click.echo("tag rule  target's words (F1)  copied spans in no source  score")
    for rule, each in judged.items():
        strays = f"{each.stray_spans:,} of {each.spans:,}"
        click.echo(f"{rule:<8}  {each.word_f1:>19.1f}  {strays:>25}  {each.score:>5.1f}")


def _pair_files(
    paths: Sequence[str], held_out: Sequence[str], flags: dict[str, Any]
) -> tuple[PairFiles, PairFiles | None]:
    """The pairs to train on and those held out. If only one of them is a table, the fields are its own."""
    if not held_out:
        return pair_options.pair_files(paths, flags), None
    has_fields = any(flags[name] for name in pair_options.NO_TABLE)
    is_text = Path(held_out[0]).is_file() and format_suffix(held_out[0]) not in TABLE_SUFFIXES
    if len(paths) > len(held_out) and (len(paths) > 2 or (is_text and not has_fields)):
        raise click.UsageError("--validation takes a table of pairs; for SRC and TGT, put it before each")

    def flags_for(these: Sequence[str], others: Sequence[str]) -> dict[str, Any]:
        return flags | pair_options.NO_TABLE if len(these) > len(others) else dict(flags)

    files = pair_options.pair_files(paths, flags_for(paths, held_out))
    validation = pair_options.pair_files(held_out, flags_for(held_out, paths))
    for name in *pair_options.NO_TABLE, "encoding":
        del flags[name]
    return files, validation


def _shown(figures: dict[str, float]) -> str:
    """Such as `loss 0.5000, tag loss 0.1000, tag accuracy O 91.0% B 62.5% I 99.0%`."""
    stage = "held-out " * ("eval_loss" in figures)
    figures = {name.removeprefix("eval_"): value for name, value in figures.items()}
    losses = [f"{name.replace('_', ' ')} {value:.4f}" for name, value in figures.items() if "loss" in name]
    tags = [f"{name[-1]} {value:.1%}" for name, value in figures.items() if "accuracy" in name]
    return stage + ", ".join([*losses, " ".join(["tag accuracy", *tags])] if tags else losses)
