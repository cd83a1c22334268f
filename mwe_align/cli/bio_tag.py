"""`mwe bio-tag`: copy labels for pairs of texts."""

import sys
from logging import INFO
from typing import Any

import click

from mwe_align.base.errors import notices
from mwe_align.base.settings import language_code
from mwe_align.cli import console, options, pair_options
from mwe_align.cli.help import Command

_FORMATS = ("tags", "conll", "jsonl", "html")
_SHOWN_PAIRS = 5


@click.command(
    "bio-tag",
    cls=Command,
    common="output format show source-field target-field tokenizer fuzzy",
    examples=[
        "mwe bio-tag train.src train.tgt -o train.tags",
        "mwe bio-tag pairs.csv --source-field article --target-field summary",
        "mwe bio-tag pairs.jsonl --tokenizer hf:google-t5/t5-small -o train.jsonl",
        "mwe bio-tag pairs.jsonl --fuzzy -o spans.html",
    ],
    epilog=pair_options.PAPER,
)
@click.argument("paths", nargs=-1, required=True, metavar="SRC TGT | PAIRS")
@options.output_in(_FORMATS, "[default: -o's suffix, or tags]")
@click.option(
    "--tokenizer",
    default="whitespace",
    show_default=True,
    metavar="NAME",
    help="whitespace, word, char, or hf:NAME for a Hugging Face model or folder.",
)
@pair_options.labels
@options.number("--max-source-length", "Cut each source to N tokens first, as the model will.")
@pair_options.languages
@click.option("--fuzzy", is_flag=True, help="In JSONL and HTML, trace spans across changed or dropped words.")
@options.language("--lang", "Whose lemmas, numbers and negations count.  [default: detected]")
@click.option(
    "--show",
    is_flag=True,
    help=f"Draw the spans of the first {_SHOWN_PAIRS} pairs, on stderr.  [default: on a terminal]",
)
@pair_options.source_field
@pair_options.target_field
@pair_options.table
@options.jobs
@options.scheduler
@options.quiet
def command(
    paths: tuple[str, ...], output: str, show: bool, jobs: int | None, scheduler: str | None, **flags: Any
) -> None:
    """Label the spans of a text that were copied from its source.

    Each target token gets a tag: B begins a copied span, I continues it, O is not copied. Give two parallel
    files with one text a line, or one JSONL, CSV or TSV file of pairs.

    Files may be compressed, - is stdin, and a folder stands for its files in the order of their names.
    JSONL also has the share of words that were copied, and the words and sentences that no source supports.
    HTML shows those.
    """
    files = pair_options.pair_files(paths, flags)
    _check_tokenizer(flags["tokenizer"], flags)
    pair_options.check_output_is_apart(output, paths)
    chosen_format = pair_options.output_format(flags.pop("output_format"), output, _FORMATS)
    _check_format(chosen_format, flags)
    flags["lang"] = flags["lang"] and language_code(flags["lang"])
    flags |= {"min_span": flags["min_span"] or 1, "prefix": flags["prefix"] or ""}
    flags |= {name: bool(flags[name]) for name in ("ignore_case", "whole_words")}

    from mwe_align.api.copy_labels import write_copy_labels

    coloured = console.has_colours(sys.stderr.isatty())
    show = show or (console.is_screen(output) and chosen_format == "tags" and notices.isEnabledFor(INFO))
    display = {"output_format": chosen_format, "previewed_pairs": _SHOWN_PAIRS * show, "coloured": coloured}
    preview, summary = write_copy_labels(files, output, flags | display, console.workers(jobs), scheduler)
    for shown in preview:
        click.echo(shown, err=True)
    for line in summary:
        notices.info(line)


def _check_tokenizer(name: str, flags: dict[str, Any]) -> None:
    if name.startswith("hf:") and name != "hf:":
        return
    if name not in ("whitespace", "word", "char"):
        raise click.UsageError(f"unknown --tokenizer {name!r}; give whitespace, word, char or hf:NAME")
    for option in "prefix", "source-lang", "target-lang":
        if flags[option.replace("-", "_")]:
            raise click.UsageError(f"--{option} is part of a model's input, so it needs --tokenizer hf:NAME")
    if flags["whole_words"] and name == "char":
        raise click.UsageError("--whole-words is for subwords; use --tokenizer word or hf:NAME")


def _check_format(chosen: str, flags: dict[str, Any]) -> None:
    if chosen not in ("jsonl", "html") and (flags["fuzzy"] or flags["lang"]):
        raise click.UsageError("--fuzzy and --lang change no tag; use them with --format jsonl or html")
    if chosen == "html" and (flags["method"] or flags["tokenizer"] != "whitespace"):
        notices.warning("the page shows whole words in any order, whatever --tokenizer and --method are")
