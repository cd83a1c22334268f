"""The flags that say how a corpus is read and analysed, for every command that takes one."""

import functools
from collections.abc import Callable
from dataclasses import fields
from typing import Any

import click

from mwe_align.base.settings import INPUT_FORMATS, LAYOUTS, Analysis
from mwe_align.cli.console import encoding_option

_OPTIONS = (
    click.option(
        "--lang",
        metavar="CODE",
        help="Language, such as fr or zh, or its folder.  [default: en, or the model's]",
    ),
    click.option("--model", metavar="NAME_OR_PATH", help="Analyse with this spaCy pipeline."),
    click.option("--text-field", metavar="FIELD", help="Name or number of the text's column in a table."),
    encoding_option,
    click.option(
        "--layout",
        type=click.Choice(LAYOUTS),
        default="auto",
        help="lines: a line end is a boundary. wrapped: only an empty line is.  [default: auto]",
    ),
    click.option("--pretokenized", is_flag=True, help="Tokens are separated by spaces already."),
    click.option(
        "--input-format",
        type=click.Choice(INPUT_FORMATS),
        default="auto",
        metavar="FORMAT",
        help=f"One of {', '.join(INPUT_FORMATS[1:])}.  [default: by suffix and content]",
    ),
    click.option("--delimiter", metavar="CHAR", help="Of a CSV file.  [default: detected]"),
    click.option("--header", is_flag=True, help="With a numbered --text-field: skip the header row."),
    click.option(
        "--columns", metavar="NAMES", help="Of a vertical file, such as word,tag,lemma.  [default: detected]"
    ),
)


def corpus_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the flags, and pass them to `command` as `reading` and `analysis`."""

    @functools.wraps(command)
    def gather(*arguments: Any, lang: str | None, model: str | None, pretokenized: bool, **rest: Any) -> Any:
        from mwe_align.formats.corpora.sources import Reading

        analysis = Analysis(lang or Analysis.lang, model, pretokenized)
        rest["lang"] = analysis.lang
        reading = Reading(**{field.name: rest.pop(field.name, None) for field in fields(Reading)})
        return command(*arguments, reading=reading, analysis=analysis, **rest)

    for option in reversed(_OPTIONS):
        gather = option(gather)
    return gather


def lexicon_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the flags for lists. They are eager, as a flag such as --never-first reads its list at once."""
    field = click.option(
        "--lexicon-field",
        is_eager=True,
        metavar="FIELD",
        help="Name or number of a list's column in a table.",
    )
    encoding = click.option(
        "--lexicon-encoding", is_eager=True, metavar="NAME", help="Encoding of lists.  [default: --encoding]"
    )
    return field(encoding(command))
