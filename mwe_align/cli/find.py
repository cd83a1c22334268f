"""`mwe find`"""

from typing import Any

import click

from mwe_align.base.errors import notices
from mwe_align.cli import annotate, options


@click.command("find", cls=options.GroupedCommand, groups=annotate.GROUPS)
@click.argument("corpus", nargs=-1, required=True)
@click.option("--lexicon", metavar="FILE", help="Also find these entries, and never its rejected ones.")
@annotate.marking_options
def command(lexicon: str | None, corpus: tuple[str, ...], **flags: Any) -> None:
    """Mark the idioms, phrasal verbs, compounds and names in any text.

    It needs no list and no large corpus: a lexicon is built in, and a fitted judge passes over literal uses.
    Try -o FILE.html for a page with a glossary.
    """
    counts = annotate.run(lexicon, corpus, flags | {"built_in": True})
    notices.info(f"marked {counts.sum():,} expression{'s' * int(counts.sum() != 1)}")
