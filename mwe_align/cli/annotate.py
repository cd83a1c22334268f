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
    "Common options": "output format close-gaps join-with lemmas min-length lang model quiet help",
    "What may fill a slot": "max-gap grammar no-repair fixed-order",
}


@click.command("annotate", cls=options.GroupedCommand, groups=_GROUPS)
@click.argument("lexicon")
@click.argument("corpus", nargs=-1, required=True)
@options.output_in(ANNOTATION_FORMATS, "[default: by -o's suffix, with .txt for joined; or cupt]")
@click.option("--close-gaps", is_flag=True, help="In joined text, make `gave it up` into `gave_up it`.")
@click.option("--join-with", default="_", show_default=True, metavar="TEXT", help="What joins the words.")
@click.option("--lemmas", is_flag=True, help="In joined text, make `took place` into `take_place`.")
@mining_options.min_length
@mining_options.gaps
@options.lexicon
@options.corpus
@options.scheduler
@options.quiet
def command(lexicon: str, corpus: tuple[str, ...], output: str, scheduler: str | None, **flags: Any) -> None:
    """Mark a lexicon's expressions in text.

    LEXICON is the output of extract, a list with one expression on each line, or a .cupt file.
    Of two matches that overlap, one that holds the other wins, then the higher score, then the longer.
    """
    from mwe_align.api.annotate import Joining, annotated_files, marking_of
    from mwe_align.api.keywords import gaps_of

    joining = Joining(flags["close_gaps"], flags["join_with"], flags["lemmas"])
    marking = marking_of(gaps_of(flags), flags["min_length"], flags["output_format"], output, joining)
    loader = console.loader_of(flags | {"keeps_fields": marking.output_format == "jsonl"})
    with annotated_files(lexicon, corpus, output, loader, marking, scheduler) as (texts, counts):
        if console.is_screen(output):
            texts = (re.sub(r"[^\t\n]+(?<!\r)", lambda found: printable(found[0]), text) for text in texts)
        with open_output(output) as file:
            file.writelines(texts)
    notices.info(f"{(counts > 0).sum():,} of {len(counts):,} entries matched, {counts.sum():,} times in all")
