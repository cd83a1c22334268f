"""`mwe bio-tag`: copy labels for pairs of texts."""

import os
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from mwe_align.cli import console, pair_options
from mwe_align.errors import notices
from mwe_align.formats.tables import Row
from mwe_align.formats.writing import check_output, open_output

if TYPE_CHECKING:
    from mwe_align.biocopy.tokens import Tokenizer

_FORMATS = ("tags", "conll", "jsonl")
_SHOWN_PAIRS = 5
_COLOURS = ("green", "cyan", "magenta", "yellow", "blue")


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
@console.quiet_option
def command(paths: tuple[str, ...], output: str, show: bool, jobs: int | None, **options: Any) -> None:
    """Give each target token a tag: B begins a span copied from the source, I continues it, O is not copied.

    Reads two parallel files with one text a line, or one JSONL, CSV or TSV file of pairs. Files may be
    compressed, and - is stdin.

    \b
      mwe bio-tag train.src train.tgt -o train.tags
      mwe bio-tag pairs.csv --source-field article --target-field summary --show
      mwe bio-tag pairs.jsonl --tokenizer hf:google-t5/t5-small -o train.jsonl
    """
    files = pair_options.pair_files(paths, ["source", "target"], options)
    chosen_format = pair_options.output_format(options.pop("chosen_format"), output, _FORMATS)
    check_output(output, paths)

    from mwe_align.biocopy.labels import chunks, find_spans
    from mwe_align.biocopy.summary import Summary, summarise
    from mwe_align.formats.labels import WRITERS, Labelled, for_a_human

    tokenize = _tokenizer(options)

    def label(rows: list[Row]) -> Labelled:
        tokenized = tokenize([row.texts[0] for row in rows], [row.texts[1] for row in rows])
        spans = find_spans(
            tokenized.sources,
            tokenized.targets,
            options["method"],
            options["min_span"],
            lambda pair: files.place(rows[pair]),
        )
        return Labelled(rows, tokenized, spans)

    def render(rows: list[Row]) -> tuple[str, Summary]:
        labelled = label(rows)
        return WRITERS[chosen_format](labelled), summarise(labelled.tokenized, labelled.spans)

    first_rows: list[Row] = []

    def parts() -> Iterator[list[Row]]:
        for rows in chunks(files.rows(), lambda row: row.texts):
            if not first_rows and options["tokenizer"] == "whitespace":
                _advise(rows)
            first_rows.extend(rows[: _SHOWN_PAIRS - len(first_rows)])
            yield rows

    total = Summary()
    with open_output(output) as file:
        for text, summary in console.workers(jobs).map(render, parts(), "labelling"):
            file.write(text)
            total += summary
    if show and first_rows:
        for shown in for_a_human(label(first_rows), _paint):
            click.echo(shown, err=True)
    for line in [*total.lines(), pair_options.signature("bio-tag", options)]:
        notices.info(line)


def _tokenizer(options: dict[str, Any]) -> "Tokenizer":
    from mwe_align.biocopy.subwords import load_subwords
    from mwe_align.biocopy.tokens import text_tokenizer

    name, ignore_case, most = options["tokenizer"], options["ignore_case"], options["max_source_length"]
    if name.startswith("hf:") and name != "hf:":
        os.environ["TOKENIZERS_PARALLELISM"] = "false"  # --jobs decides how many threads run
        return load_subwords(name.removeprefix("hf:"), ignore_case, most, options["prefix"])
    if name not in ("whitespace", "word", "char"):
        raise click.UsageError(f"unknown --tokenizer {name!r}; give whitespace, word, char or hf:NAME")
    if options["prefix"]:
        raise click.UsageError("--prefix is part of a model's input, so it needs --tokenizer hf:NAME")
    return text_tokenizer(name, ignore_case, most)


def _advise(rows: list[Row]) -> None:
    from mwe_align.biocopy.tokens import whitespace_advice

    if advice := whitespace_advice([text for row in rows for text in row.texts]):
        notices.warning(advice)


def _paint(text: str, number: int) -> str:
    if sys.stderr.isatty() and not os.environ.get("NO_COLOR"):
        return click.style(text, fg=_COLOURS[number % len(_COLOURS)], underline=True)
    return f"[{text}]"
