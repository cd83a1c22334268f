"""The options that `bio-tag`, `train` and `generate` share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from mwe_align.base.errors import InputError, notices
from mwe_align.base.settings import TABLE_FORMATS
from mwe_align.cli import options
from mwe_align.cli.options import number, together
from mwe_align.formats.corpora.pairs import PairFiles
from mwe_align.formats.corpora.tables import TABLE_SUFFIXES
from mwe_align.formats.reading import format_suffix
from mwe_align.formats.writing import STDOUT, check_output, format_by_suffix

PAPER = (
    'The tags and the mask follow Liu, Zhang, Yu, Su and Pan (2021), "BioCopy: A Plug-And-Play Span Copy '
    'Mechanism in Seq2Seq Models".'
)
source_field = click.option(
    "--source-field",
    multiple=True,
    metavar="FIELD",
    help="A table's source column, by name or number from 1. For several, repeat it or name a list.  "
    "[default: source]",
)
target_field = click.option(
    "--target-field", metavar="FIELD", help="A table's target column.  [default: target]"
)
table = together(
    options.header,
    click.option(
        "--input-format",
        type=click.Choice(TABLE_FORMATS),
        help="The table's format; raw-tsv has no quoting.  [default: from its name or content]",
    ),
    click.option("--delimiter", metavar="CHAR", help="What parts a CSV file's columns.  [default: detected]"),
    options.encoding,
)
NO_TABLE = dict.fromkeys(["target_field", "input_format", "delimiter", "header"]) | {"source_field": ()}
seed = number("--seed", "Seed of all that is random.", 0, 0, 2**32 - 1)
languages = together(
    click.option(
        "--source-lang", metavar="CODE", help="For mBART or NLLB, as in en_XX.  [default: the model's]"
    ),
    click.option("--target-lang", metavar="CODE", help="The same for targets, as in de_DE."),
)
# These have no defaults of their own, as a model that is trained further keeps its settings.
labels = together(
    click.option(
        "--method",
        type=click.Choice(["lcs", "reference", "fragments"]),
        help="lcs: a longest common subsequence with the fewest spans. reference: one with the BioCopy "
        "authors' tie rule. fragments: greedy longest matches in any order.  "
        "[default: lcs, or fragments for several sources]",
    ),
    number("--min-span", "Label shorter spans O."),
    click.option(
        "--ignore-case", is_flag=True, default=None, help="Tokens that differ only in case are copies."
    ),
    click.option(
        "--whole-words", is_flag=True, default=None, help="A subword is a copy only if its whole word is."
    ),
    click.option(
        "--prefix", metavar="TEXT", help="A model's prompt, put before each source and never copied."
    ),
)


def pair_files(paths: Sequence[str], flags: dict[str, Any], prompt_fields: Sequence[str] = ()) -> PairFiles:
    """The input that `paths` and the flags describe. Those flags are taken out of `flags`.

    A row's texts are its source, and then its target or the `prompt_fields`. With a prompt and no
    --source-field, each field of the prompt is a source.
    """
    has_target = "target_field" in flags
    sources, target = flags.pop("source_field"), flags.pop("target_field", None)
    encoding = flags.pop("encoding")
    table_format, delimiter, header = (flags.pop(name) for name in ("input_format", "delimiter", "header"))
    table_asked = any(each is not None for each in (*sources, target, table_format, delimiter)) or header
    if len(paths) > 2:
        raise click.UsageError(
            f"got {len(paths)} files; give SRC and TGT, or one table of pairs, or a folder of shards"
        )
    if len(paths) == 2:
        if table_asked:
            raise click.UsageError("SRC and TGT hold one text a line; options for fields need a single table")
        if all(TABLE_SUFFIXES.get(format_suffix(path)) == "jsonl" for path in paths):
            notices.warning(
                "two files are read as SRC and TGT, line by line; put shards of pairs in a folder"
            )
        return PairFiles(paths, encoding=encoding)
    is_text = not table_asked and format_suffix(paths[0]) not in TABLE_SUFFIXES
    if is_text and not has_target and set(prompt_fields) <= {"source"}:
        return PairFiles(paths, encoding=encoding)
    if delimiter is not None:
        delimiter, table_format = delimiter.replace("\\t", "\t"), table_format or "csv"
        if len(delimiter) != 1 or delimiter in '"\r\n' or table_format != "csv":
            raise click.UsageError("--delimiter takes one character, such as ';', and is for CSV alone")
    sources = [field or "source" for field in sources or dict.fromkeys(prompt_fields) or [""]]
    lists = [*sources, *prompt_fields]
    names = [*lists, target or "target"] if has_target else lists
    return PairFiles(paths, names, encoding, table_format, delimiter, header, lists, len(sources))


def check_output_is_apart(output: str, paths: Sequence[str]) -> None:
    check_output(output)
    for path in paths:
        if output != STDOUT and Path(path).resolve() in Path(output).resolve().parents:
            raise InputError(f"{output}: is inside the input folder {path}; give -o another place")


def output_format(chosen: str | None, output: str, formats: Sequence[str]) -> str:
    """The chosen format, or else the one that the output's suffix names, or else the first."""
    suffixes = {"txt": formats[0]} | {name: name for name in formats if name != "text"} | {"ndjson": "jsonl"}
    return chosen or format_by_suffix(output, suffixes, formats[0])
