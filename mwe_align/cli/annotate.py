"""`mwe annotate`"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import click

from mwe_align.base.errors import notices
from mwe_align.base.settings import ANNOTATION_FORMATS, FOUND_KINDS
from mwe_align.cli import console, mining_options, options
from mwe_align.cli.help import Command
from mwe_align.formats.escaping import for_screen
from mwe_align.formats.writing import open_output

if TYPE_CHECKING:
    from mwe_align.base.arrays import Ints

marking_options = options.together(
    options.output_in(
        ANNOTATION_FORMATS, "[default: by -o's suffix, with .txt for joined; text on a terminal; or cupt]"
    ),
    click.option(
        "--kind", multiple=True, metavar="KINDS", help=f"Only {', '.join(FOUND_KINDS)}, or a list's own."
    ),
    click.option("--close-gaps", is_flag=True, help="In joined text, make `gave it up` into `gave_up it`."),
    click.option("--join-with", default="_", show_default=True, metavar="TEXT", help="What joins the words."),
    click.option("--lemmas", is_flag=True, help="In joined text, make `took place` into `take_place`."),
    mining_options.min_length,
    mining_options.gaps,
    options.lexicon,
    options.corpus,
    options.scheduler,
    options.quiet,
)


@click.command(
    "annotate",
    cls=Command,
    common="lang output format kind close-gaps join-with lemmas",
    examples=[
        "mwe annotate list.tsv corpus.txt -o marked.html",
        "mwe annotate list.tsv corpus.txt --format joined --close-gaps",
    ],
)
@click.argument("lexicon")
@click.argument("corpus", nargs=-1, required=True)
@marking_options
def command(lexicon: str, corpus: tuple[str, ...], **flags: Any) -> None:
    """Mark the expressions of your own list in a text.

    LEXICON is the output of extract, a list with one expression on each line, or a .cupt file to learn from.
    Of two matches that overlap, one that holds the other wins, then the higher score, then the longer.
    """
    counts = run(lexicon, corpus, flags)
    listed, others = counts[:-1], f", and {counts[-1]:,} that it lacks" * int(counts[-1] > 0)
    notices.info(
        f"{(listed > 0).sum():,} of {len(listed):,} entries matched, {listed.sum():,} times in all{others}"
    )


def run(lexicon: str | None, corpus: Sequence[str], flags: Mapping[str, Any]) -> "Ints":
    """Write the marked corpus, and return `Marker.counts`."""
    from mwe_align.api.annotate import Joining, annotated_files, marking_of, search_of

    output, joining = flags["output"], Joining(flags["close_gaps"], flags["join_with"], flags["lemmas"])
    is_screen = console.is_screen(output)
    chosen = flags["output_format"] or ("text" if is_screen else None)
    marking = marking_of(search_of(flags), chosen, output, corpus, joining, console.has_colours(is_screen))
    loader = console.loader_of({**flags, "keeps_fields": marking.output_format == "jsonl"})
    annotated = annotated_files(lexicon, corpus, output, loader, marking, flags["scheduler"])
    with annotated as (texts, counts), open_output(output) as file:
        file.writelines(map(for_screen, texts) if is_screen and chosen != "text" else texts)
    return counts
