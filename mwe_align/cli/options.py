"""The options that most commands share."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

from mwe_align.base.settings import INPUT_FORMATS, LAYOUTS, Analysis
from mwe_align.cli.console import start_notices
from mwe_align.cli.help import Number

_Function = TypeVar("_Function", bound=Callable[..., Any])
Option = Callable[[Any], Any]


def together(*options: Option) -> Callable[[_Function], _Function]:
    """One decorator that adds all these options, in this order."""

    def decorate(command: _Function) -> _Function:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def number(flag: str, text: str, default: int | None = None, low: int = 1, high: int | None = None) -> Option:
    """An option that takes a whole number. Its help shows the default, if it has one."""
    kind = click.IntRange(low, high)
    return click.option(
        flag, cls=Number, type=kind, default=default, show_default=True, metavar="N", help=text
    )


def output_in(
    formats: Sequence[str], text: str = "[default: by -o's suffix, or tsv; a table on a terminal]"
) -> Option:
    """`-o` and `--format`. `text` ends the help of the latter."""
    kind = click.Choice(formats, case_sensitive=False)
    text = f"One of {', '.join(formats)}.  {text}"
    return together(output, click.option("--format", "output_format", type=kind, metavar="FORMAT", help=text))


def language(flag: str, text: str, **settings: Any) -> Option:
    """An option that takes a language's code, which the shell completes."""
    return click.option(flag, metavar="CODE", help=text, shell_complete=_complete_language, **settings)


def _complete_language(_: click.Context, __: click.Parameter, typed: str) -> list[CompletionItem]:
    from mwe_align.api.languages import named_languages

    names = named_languages().items()
    return [CompletionItem(code, help=name) for code, name in names if code.startswith(typed.lower())]


output = click.option("-o", "--output", default="-", metavar="FILE", help="Write here, not to stdout.")
quiet = click.option(
    "-q", "--quiet", is_flag=True, expose_value=False, callback=start_notices, help="No progress or notices."
)
jobs = click.option(
    "-j", "--jobs", type=click.IntRange(1, 1024), metavar="N", help="Cores to use.  [default: all]"
)
scheduler = click.option(
    "--scheduler",
    metavar="ADDRESS",
    help="Run on the Dask cluster at tcp://HOST:PORT, or with `local` on --jobs worker processes. "
    "Needs the extra `cluster`.",
)
model = click.option("--model", metavar="NAME_OR_PATH", help="Analyse with this spaCy pipeline.")
pretokenized = click.option("--pretokenized", is_flag=True, help="Tokens are separated by spaces already.")
delimiter = click.option("--delimiter", metavar="CHAR", help="Of a CSV file.  [default: detected]")
header = click.option("--header", is_flag=True, help="The table has a header row, though fields are numbers.")

encoding = click.option(
    "--encoding", default="utf-8", show_default=True, metavar="NAME", help="Encoding of the input."
)
lexicon = together(
    click.option("--lexicon-field", metavar="FIELD", help="Name or number of a list's column in a table."),
    click.option("--lexicon-encoding", metavar="NAME", help="Encoding of lists.  [default: --encoding]"),
)

# How a corpus is read and analysed. `console.loader_of` takes their values.
corpus = together(
    language(
        "--lang",
        "Language, such as fr or zh, or its folder.  [default: en, or the model's]",
        callback=lambda _, __, lang: lang or Analysis.lang,
    ),
    model,
    click.option(
        "--where",
        multiple=True,
        metavar="CONDITION",
        help='Only documents with genre=news, "year>=2000" or the like.',
    ),
    click.option("--text-field", metavar="FIELD", help="Name or number of the text's column in a table."),
    encoding,
    click.option(
        "--layout",
        type=click.Choice(LAYOUTS),
        help="lines: a line end is a boundary. wrapped: only an empty line is.  [default: auto]",
    ),
    pretokenized,
    click.option(
        "--input-format",
        type=click.Choice(INPUT_FORMATS),
        metavar="FORMAT",
        help=f"One of {', '.join(INPUT_FORMATS[1:])}.  [default: by suffix and content]",
    ),
    delimiter,
    click.option("--header", is_flag=True, help="With a numbered --text-field: skip the header row."),
    click.option(
        "--columns", metavar="NAMES", help="Of a vertical file, such as word,tag,lemma.  [default: detected]"
    ),
    jobs,
)
