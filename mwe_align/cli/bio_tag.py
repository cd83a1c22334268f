"""`mwe bio-tag`: copy labels for pairs of texts."""

import os
import sys
from typing import Any

import click

from mwe_align.api.signature import pair_signature
from mwe_align.base.errors import notices
from mwe_align.cli import console, pair_options
from mwe_align.cli.scheduler_option import scheduler_option

_FORMATS = ("tags", "conll", "jsonl")
_SHOWN_PAIRS = 5


@click.command("bio-tag", short_help="Label the target tokens that are copied from the source.")
@click.argument("paths", nargs=-1, required=True, metavar="SRC TGT | PAIRS")
@console.output_option
@click.option(
    "--format", "chosen_format", type=click.Choice(_FORMATS), help="[default: -o's suffix, or tags]"
)
@click.option(
    "--tokenizer",
    default="whitespace",
    show_default=True,
    metavar="NAME",
    help="whitespace, word, char, or hf:NAME for a Hugging Face model or folder.",
)
@pair_options.label_options
@click.option(
    "--max-source-length",
    type=click.IntRange(1),
    metavar="N",
    help="Cut each source to N tokens first, as the model will.",
)
@click.option("--show", is_flag=True, help=f"Colour the spans of the first {_SHOWN_PAIRS} pairs, on stderr.")
@pair_options.source_field_option
@pair_options.target_field_option
@pair_options.table_options
@console.jobs_option
@scheduler_option
@console.quiet_option
def command(
    paths: tuple[str, ...], output: str, show: bool, jobs: int | None, scheduler: str | None, **options: Any
) -> None:
    """Give each target token a tag: B begins a span copied from the source, I continues it, O is not copied.

    Reads two parallel files with one text a line, or one JSONL, CSV or TSV file of pairs. Files may be
    compressed, - is stdin, and a folder stands for its files in the order of their names.

    \b
      mwe bio-tag train.src train.tgt -o train.tags
      mwe bio-tag pairs.csv --source-field article --target-field summary --show
      mwe bio-tag pairs.jsonl --tokenizer hf:google-t5/t5-small -o train.jsonl
    """
    files = pair_options.pair_files(paths, ["source", "target"], options)
    _check_tokenizer(options["tokenizer"], options["prefix"])
    pair_options.check_output_is_apart(output, paths)
    chosen_format = pair_options.output_format(options.pop("chosen_format"), output, _FORMATS)

    from mwe_align.api.copy_labels import write_copy_labels

    coloured = sys.stderr.isatty() and not os.environ.get("NO_COLOR")
    display = {"output_format": chosen_format, "previewed_pairs": _SHOWN_PAIRS * show, "coloured": coloured}
    total, preview = write_copy_labels(files, output, options | display, console.workers(jobs), scheduler)
    for shown in preview:
        click.echo(shown, err=True)
    for line in [*total.lines(), pair_signature("bio-tag", options)]:
        notices.info(line)


def _check_tokenizer(name: str, prefix: str) -> None:
    if name.startswith("hf:") and name != "hf:":
        return
    if name not in ("whitespace", "word", "char"):
        raise click.UsageError(f"unknown --tokenizer {name!r}; give whitespace, word, char or hf:NAME")
    if prefix:
        raise click.UsageError("--prefix is part of a model's input, so it needs --tokenizer hf:NAME")
