"""`mwe sketch`"""

import sys
from typing import TYPE_CHECKING

import click

from mwe_align.base.settings import PARTS_OF_SPEECH, SKETCH_FORMATS, Analysis
from mwe_align.cli.console import jobs_option, output_option, quiet_option, workers
from mwe_align.cli.corpus_options import corpus_options
from mwe_align.cli.mining_options import GroupedCommand

if TYPE_CHECKING:
    from mwe_align.formats.corpora.sources import Reading

_POS_BY_TAG = {"n": "noun", "v": "verb", "adj": "adjective", "adv": "adverb"}


class _Command(GroupedCommand):
    GROUPS = (("Common options", "pos versus top min-count output format lang model quiet help"),)


class _PartOfSpeech(click.Choice[str]):
    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return super().convert(_POS_BY_TAG.get(value.lower(), value), param, ctx)


@click.command("sketch", cls=_Command)
@click.argument("word")
@click.argument("corpus", nargs=-1, required=True)
@output_option
@click.option(
    "--format",
    "output_format",
    type=click.Choice((*SKETCH_FORMATS, "table"), case_sensitive=False),
    help="[default: by -o's suffix, or tsv; a table on a terminal]",
)
@click.option(
    "--pos", type=_PartOfSpeech(PARTS_OF_SPEECH, case_sensitive=False), help="[default: the word's commonest]"
)
@click.option("--versus", metavar="WORD", help="Show what the two words share, and where they part.")
@click.option("--top", type=click.IntRange(1), metavar="N", help="Most rows in each group.")
@click.option(
    "--min-count", type=click.IntRange(1), metavar="N", help="Fewest occurrences.  [default: by the word's]"
)
@corpus_options
@jobs_option
@quiet_option
def command(
    word: str,
    corpus: tuple[str, ...],
    output: str,
    output_format: str | None,
    pos: str | None,
    versus: str | None,
    top: int | None,
    min_count: int | None,
    reading: "Reading",
    analysis: Analysis,
    jobs: int | None,
) -> None:
    """Show what goes with a word, by grammatical relation.

    WORD may be in any inflection. Its collocates are ranked by logDice, and followed by the expressions and
    frames that hold it. An index (mwe index) answers soonest.
    """
    from mwe_align.api.corpus import CorpusFiles, Loader, check_files
    from mwe_align.api.sketch import sketch_in
    from mwe_align.formats.results.writers import result_format
    from mwe_align.formats.writing import STDOUT, open_output

    check_files(output, corpus)
    is_table = output_format == "table" or (not output_format and output == STDOUT and sys.stdout.isatty())
    output_format = None if is_table else result_format(output_format, output, SKETCH_FORMATS)
    loader = Loader(reading, analysis, workers(jobs))
    sketch = sketch_in(loader, CorpusFiles(corpus), word, pos, versus, top, min_count)
    if is_table:
        with open_output(output) as file:
            file.write(f"{sketch}\n")
    else:
        sketch.save(output, format=output_format)
