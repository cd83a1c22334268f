"""The options that `bio-tag`, `train` and `generate` share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from mwe_align.base.errors import InputError, notices
from mwe_align.base.settings import TABLE_FORMATS
from mwe_align.cli.console import encoding_option
from mwe_align.formats.pairs import PairFiles
from mwe_align.formats.reading import STDIN, format_suffix
from mwe_align.formats.suffixes import format_by_suffix
from mwe_align.formats.tables import TABLE_SUFFIXES
from mwe_align.formats.writing import STDOUT, check_output

_Decorated = TypeVar("_Decorated", bound=Callable[..., Any])


def _together(*options: Callable[[Any], Any]) -> Callable[[_Decorated], _Decorated]:
    def decorate(command: _Decorated) -> _Decorated:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


source_field_option = click.option(
    "--source-field",
    metavar="FIELD",
    help="A table's source column, by name or number from 1.  [default: source]",
)
target_field_option = click.option(
    "--target-field", metavar="FIELD", help="A table's target column.  [default: target]"
)
table_options = _together(
    click.option("--header", is_flag=True, help="The table has a header row, though fields are numbers."),
    click.option(
        "--input-format",
        type=click.Choice(TABLE_FORMATS),
        help="The table's format; raw-tsv has no quoting.  [default: from its name or content]",
    ),
    click.option("--delimiter", metavar="CHAR", help="What parts a CSV file's columns.  [default: detected]"),
    encoding_option,
)
seed_option = click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    default=0,
    metavar="N",
    show_default=True,
    help="Seed of all that is random.",
)
label_options = _together(
    click.option(
        "--method",
        type=click.Choice(["lcs", "reference", "fragments"]),
        default="lcs",
        show_default=True,
        help="lcs: a longest common subsequence with the fewest spans. reference: one with the BioCopy "
        "authors' tie rule. fragments: greedy longest matches in any order.",
    ),
    click.option("--min-span", type=click.IntRange(1), default=1, metavar="N", help="Label shorter spans O."),
    click.option("--ignore-case", is_flag=True, help="Tokens that differ only in case are copies."),
    click.option(
        "--prefix",
        default="",
        metavar="TEXT",
        help="A model's prompt, put before each source and never copied.",
    ),
)


def pair_files(paths: Sequence[str], sides: Sequence[str], options: dict[str, Any]) -> PairFiles:
    """Take the input's options out of `options`. `sides` is "source", then "target" if one is needed."""
    fields = [options.pop(f"{side}_field") for side in sides]
    table_format, delimiter, header = (options.pop(name) for name in ("input_format", "delimiter", "header"))
    encoding = options.pop("encoding")
    table_asked = any(each is not None for each in (*fields, table_format, delimiter)) or header
    if len(paths) > 2:
        raise click.UsageError(
            f"got {len(paths)} files; give SRC and TGT, or one table of pairs, or a folder of shards"
        )
    if len(paths) == 2:
        if table_asked:
            raise click.UsageError("SRC and TGT hold one text a line; options for fields need a single table")
        if paths[0] == paths[1] == STDIN:
            raise click.UsageError("only one of SRC and TGT can be stdin")
        if all(TABLE_SUFFIXES.get(format_suffix(path)) == "jsonl" for path in paths):
            notices.warning(
                "two files are read as SRC and TGT, line by line; put shards of pairs in a folder"
            )
        return PairFiles(paths, encoding=encoding)
    if len(sides) == 1 and not table_asked and format_suffix(paths[0]) not in TABLE_SUFFIXES:
        return PairFiles(paths, encoding=encoding)
    if delimiter is not None:
        delimiter, table_format = delimiter.replace("\\t", "\t"), table_format or "csv"
        if len(delimiter) != 1 or delimiter in '"\r\n' or table_format != "csv":
            raise click.UsageError("--delimiter takes one character, such as ';', and is for CSV alone")
    names = [field or side for field, side in zip(fields, sides, strict=True)]
    return PairFiles(paths, names, encoding, table_format, delimiter, header)


def check_output_is_apart(output: str, paths: Sequence[str]) -> None:
    check_output(output, paths)
    for path in paths:
        if output != STDOUT and Path(path).resolve() in Path(output).resolve().parents:
            raise InputError(f"{output}: is inside the input folder {path}; give -o another place")


def output_format(chosen: str | None, output: str, formats: Sequence[str]) -> str:
    """The chosen format, or else the one that the output's suffix names, or else the first."""
    suffixes = {"txt": formats[0]} | {name: name for name in formats if name != "text"} | {"ndjson": "jsonl"}
    return chosen or format_by_suffix(output, suffixes, formats[0])
