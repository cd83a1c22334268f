"""`mwe sketch`"""

from typing import Any

import click

from mwe_align.base.settings import COLLOCATION_MEASURES, MAX_WINDOW, PARTS_OF_SPEECH, SKETCH_FORMATS
from mwe_align.cli import console, options
from mwe_align.cli.help import Command
from mwe_align.formats.writing import check_output

_POS_BY_TAG = {"n": "noun", "v": "verb", "adj": "adjective", "adv": "adverb"}


class _PartOfSpeech(click.Choice[str]):
    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return super().convert(_POS_BY_TAG.get(value.lower(), value), param, ctx)


@click.command(
    "sketch",
    cls=Command,
    common="lang output pos versus window top",
    examples=[
        "mwe sketch decision corpus.txt",
        "mwe sketch strong corpus.txt --versus powerful -o sketch.html",
        "mwe sketch decision corpus.txt --window 5",
    ],
)
@click.argument("word")
@click.argument("corpus", nargs=-1, required=True)
@options.output_in((*SKETCH_FORMATS, "table"))
@click.option(
    "--pos",
    type=_PartOfSpeech(PARTS_OF_SPEECH, case_sensitive=False),
    metavar="POS",
    help=f"One of {', '.join(PARTS_OF_SPEECH)}.  [default: the word's commonest]",
)
@click.option("--versus", metavar="WORD", help="Show what the two words share, and where they part.")
@options.number("--window", "No grammar: the words within N on each side.", None, 1, MAX_WINDOW)
@click.option(
    "--rank-by",
    type=click.Choice(COLLOCATION_MEASURES, case_sensitive=False),
    default="logdice",
    show_default=True,
    metavar="MEASURE",
    help=f"One of {', '.join(COLLOCATION_MEASURES)}.",
)
@options.number("--top", "Most rows in each group.")
@options.number("--min-count", "Fewest occurrences.  [default: by the word's]")
@options.corpus
@options.quiet
def command(word: str, corpus: tuple[str, ...], output: str, output_format: str | None, **flags: Any) -> None:
    """Show what goes with a word, by grammatical relation.

    WORD may be in any inflection. Its collocates are followed by the expressions and frames that hold it.
    With --window, the text needs no tags. An index (mwe index) answers soonest.
    """
    from mwe_align.api.corpus import CorpusFiles
    from mwe_align.api.sketch import Sketching, sketch_in
    from mwe_align.formats.results.writers import result_format

    check_output(output)
    is_table = output_format == "table" or (not output_format and console.is_screen(output))
    output_format = None if is_table else result_format(output_format, output, SKETCH_FORMATS)
    choices = Sketching(word, *(flags[name] for name in "pos versus top min_count window rank_by".split()))
    sketch = sketch_in(console.loader_of(flags), CorpusFiles(corpus), choices)
    if is_table:
        console.write_lines([str(sketch)], output)
    else:
        sketch.save(output, format=output_format)
