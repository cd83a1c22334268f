"""`mwe annotate`"""

import re
import sys
from typing import TYPE_CHECKING

import click

from mwe_align.base.errors import notices
from mwe_align.base.settings import Analysis, Gaps
from mwe_align.cli.console import jobs_option, output_option, quiet_option, workers
from mwe_align.cli.corpus_options import corpus_options
from mwe_align.cli.mining_options import GroupedCommand, gap_options
from mwe_align.formats.escaping import printable

if TYPE_CHECKING:
    from mwe_align.formats.corpora import Reading

FORMATS = ("cupt", "bio", "jsonl", "joined")
_BY_SUFFIX = {"bio": "bio", "dimsum": "bio", "jsonl": "jsonl", "ndjson": "jsonl", "txt": "joined"}


class _Command(GroupedCommand):
    GROUPS = (
        ("Common options", "output format close-gaps lang model quiet help"),
        ("What may fill a slot", "max-gap grammar no-repair"),
    )


@click.command("annotate", cls=_Command)
@click.argument("lexicon")
@click.argument("corpus", nargs=-1, required=True)
@output_option
@click.option(
    "--format",
    "output_format",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="[default: by -o's suffix, with .txt for joined; or cupt]",
)
@click.option("--close-gaps", is_flag=True, help="In joined text, make `gave it up` into `gave_up it`.")
@gap_options
@corpus_options
@jobs_option
@quiet_option
def command(
    lexicon: str,
    corpus: tuple[str, ...],
    output: str,
    output_format: str | None,
    close_gaps: bool,
    gaps: Gaps,
    reading: "Reading",
    analysis: Analysis,
    jobs: int | None,
) -> None:
    """Mark a lexicon's expressions in text.

    LEXICON is the output of extract, a list with one expression on each line, or a .cupt file.
    Of two matches that overlap, the one with more words wins, then the one with less gap, then the first.
    """
    from mwe_align.annotation import writers
    from mwe_align.annotation.marked import mark
    from mwe_align.annotation.marker import Marker
    from mwe_align.api.loading import stream_batches
    from mwe_align.formats.corpora import corpus_files
    from mwe_align.formats.lexicons import read_lexicon
    from mwe_align.formats.reading import STDIN, format_suffix
    from mwe_align.formats.writing import STDOUT, check_output, open_output

    output_format = output_format or _BY_SUFFIX.get(format_suffix(output), "cupt")
    if close_gaps and output_format != "joined":
        raise click.UsageError("--close-gaps needs --format joined")
    if [lexicon, *corpus].count(STDIN) > 1:
        raise click.UsageError("only one input can be stdin")
    check_output(output, corpus_files((lexicon, *corpus)))
    listing = read_lexicon(lexicon, reading.encoding)
    lang, parts = stream_batches(corpus, reading, analysis, workers(jobs))
    annotator = Marker(listing, lang, gaps)
    if unusable := annotator.unusable:
        notices.warning(
            f"{listing.name}: {len(unusable):,} entries, such as {unusable[0].expression[:60]!r}, "
            "cannot match: they have one word, too many, or punctuation inside"
        )
    marked = mark(parts, annotator)
    texts = writers.joined(marked, close_gaps) if close_gaps else getattr(writers, output_format)(marked)
    if output == STDOUT and sys.stdout.isatty():
        texts = (re.sub(r"[^\t\n]+(?<!\r)", lambda found: printable(found[0]), text) for text in texts)
    with open_output(output) as file:
        file.writelines(texts)
    counts = annotator.counts
    notices.info(f"{(counts > 0).sum():,} of {len(counts):,} entries matched, {counts.sum():,} times in all")
