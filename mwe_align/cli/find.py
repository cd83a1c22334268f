"""`mwe find`"""

from typing import Any

import click

from mwe_align.base.errors import notices
from mwe_align.cli import annotate
from mwe_align.cli.help import Command


@click.command(
    "find",
    cls=Command,
    common="lang output format kind lexicon",
    examples=[
        'echo "They called the whole thing off." | mwe find -',
        "mwe find novel.txt -o marked.html",
        "mwe find roman.txt --lang de --kind idiom",
    ],
)
@click.argument("corpus", nargs=-1, required=True)
@click.option("--lexicon", metavar="FILE", help="Also find these entries, and never its rejected ones.")
@annotate.marking_options
def command(lexicon: str | None, corpus: tuple[str, ...], **flags: Any) -> None:
    """Mark the idioms, phrasal verbs, compounds and names of a text.

    It needs no list and no large corpus: a lexicon is built in, and a fitted judge passes over literal uses.
    Try -o FILE.html for a page with a glossary.
    """
    counts = annotate.run(lexicon, corpus, flags | {"built_in": True})
    notices.info(f"marked {counts.sum():,} expression{'s' * int(counts.sum() != 1)}")
