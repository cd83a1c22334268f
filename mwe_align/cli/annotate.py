"""`mwe annotate`"""

import re
import sys
from typing import TYPE_CHECKING

import click

from mwe_align.base.errors import notices
from mwe_align.base.settings import ANNOTATION_FORMATS, Analysis, Gaps
from mwe_align.cli.console import jobs_option, output_option, quiet_option, workers
from mwe_align.cli.corpus_options import corpus_options, lexicon_options
from mwe_align.cli.mining_options import GroupedCommand, gap_options, min_length_option
from mwe_align.cli.scheduler_option import scheduler_option
from mwe_align.formats.escaping import printable

if TYPE_CHECKING:
    from mwe_align.formats.corpora.sources import Reading


class _Command(GroupedCommand):
    GROUPS = (
        ("Common options", "output format close-gaps min-length lang model quiet help"),
        ("What may fill a slot", "max-gap grammar no-repair fixed-order"),
    )


@click.command("annotate", cls=_Command)
@click.argument("lexicon")
@click.argument("corpus", nargs=-1, required=True)
@output_option
@click.option(
    "--format",
    "output_format",
    type=click.Choice(ANNOTATION_FORMATS, case_sensitive=False),
    help="[default: by -o's suffix, with .txt for joined; or cupt]",
)
@click.option("--close-gaps", is_flag=True, help="In joined text, make `gave it up` into `gave_up it`.")
@min_length_option
@gap_options
@lexicon_options
@corpus_options
@jobs_option
@scheduler_option
@quiet_option
def command(
    lexicon: str,
    corpus: tuple[str, ...],
    output: str,
    output_format: str | None,
    close_gaps: bool,
    min_length: int,
    gaps: Gaps,
    reading: "Reading",
    analysis: Analysis,
    jobs: int | None,
    scheduler: str | None,
) -> None:
    """Mark a lexicon's expressions in text.

    LEXICON is the output of extract, a list with one expression on each line, or a .cupt file.
    Of two matches that overlap, the one with more words wins, then the one with less gap, then the first.
    """
    from mwe_align.api.annotate import annotated_files, marking_of
    from mwe_align.api.corpus import Loader
    from mwe_align.formats.writing import STDOUT, open_output

    marking = marking_of(gaps, min_length, output_format, output, close_gaps)
    loader = Loader(reading, analysis, workers(jobs))
    with annotated_files(lexicon, corpus, output, loader, marking, scheduler) as (texts, counts):
        if output == STDOUT and sys.stdout.isatty():
            texts = (re.sub(r"[^\t\n]+(?<!\r)", lambda found: printable(found[0]), text) for text in texts)
        with open_output(output) as file:
            file.writelines(texts)
    notices.info(f"{(counts > 0).sum():,} of {len(counts):,} entries matched, {counts.sum():,} times in all")
