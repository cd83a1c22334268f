"""`mwe annotate`"""

import re
from typing import Any

import click

from mwe_align.base.errors import notices
from mwe_align.base.settings import ANNOTATION_FORMATS
from mwe_align.cli import console, mining_options, options
from mwe_align.formats.escaping import printable
from mwe_align.formats.writing import open_output

_GROUPS = {
    "Common options": "output format close-gaps min-length lang model quiet help",
    "What may fill a slot": "max-gap grammar no-repair fixed-order",
}


@click.command("annotate", cls=options.GroupedCommand, groups=_GROUPS)
@click.argument("lexicon")
@click.argument("corpus", nargs=-1, required=True)
@options.output_in(ANNOTATION_FORMATS, "[default: by -o's suffix, with .txt for joined; or cupt]")
@click.option("--close-gaps", is_flag=True, help="In joined text, make `gave it up` into `gave_up it`.")
@mining_options.min_length
@mining_options.gaps
@options.lexicon
@options.corpus
@options.scheduler
@options.quiet
def command(lexicon: str, corpus: tuple[str, ...], output: str, scheduler: str | None, **flags: Any) -> None:
    """Mark a lexicon's expressions in text.

    LEXICON is the output of extract, a list with one expression on each line, or a .cupt file.
    Of two matches that overlap, the one with more words wins, then the one with less gap, then the first.
    """
    from mwe_align.api.annotate import annotated_files, marking_of
    from mwe_align.api.keywords import gaps_of

    loader, gaps = console.loader_of(flags), gaps_of(flags)
    marking = marking_of(gaps, flags["min_length"], flags["output_format"], output, flags["close_gaps"])
    with annotated_files(lexicon, corpus, output, loader, marking, scheduler) as (texts, counts):
        if console.is_screen(output):
            texts = (re.sub(r"[^\t\n]+(?<!\r)", lambda found: printable(found[0]), text) for text in texts)
        with open_output(output) as file:
            file.writelines(texts)
    notices.info(f"{(counts > 0).sum():,} of {len(counts):,} entries matched, {counts.sum():,} times in all")
