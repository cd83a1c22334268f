"""`mwe extract`"""

from typing import Any

import click

from mwe_align.base.errors import notices
from mwe_align.base.settings import ENTRY_FORMATS, REPORT_ROWS, RESULT_FORMATS
from mwe_align.cli import console, mining_options, options
from mwe_align.cli.help import Command
from mwe_align.formats.writing import open_output, screen_width

_DEFAULT_ROWS = {"table": 40, "html": REPORT_ROWS}


@click.command(
    "extract",
    cls=Command,
    common="lang output top min-count min-length gappy terms frames bundles",
    examples=[
        "mwe extract corpus.txt",
        "mwe extract artikel/ --lang de -o list.xlsx",
        "mwe extract reviews.csv --text-field review -o report.html",
        "mwe extract manuals/ --terms --min-length 1",
    ],
    notes=[mining_options.MEASURE_NOTES],
    epilog=mining_options.PAPER,
)
@click.argument("corpus", nargs=-1, required=True)
@options.output_in(ENTRY_FORMATS)
@mining_options.ranking
@mining_options.mining
@options.scheduler
@options.quiet
def command(corpus: tuple[str, ...], output: str, output_format: str | None, **flags: Any) -> None:
    """List the multi-word expressions of a corpus, best first.

    CORPUS is files, folders, or - for stdin. A terminal gets the top rows. A file or a pipe gets all, with a
    score and three classic measures: tmi (total mutual information), me (mutual expectation) and rankratio.
    The suffix of -o sets the format: .tsv, .csv, .jsonl, .xlsx, .tbx or .html.
    """
    from mwe_align.api.saving import save_result
    from mwe_align.formats.results.screens import expression_table
    from mwe_align.formats.results.writers import result_format

    extraction = mining_options.extraction_of(corpus, flags)
    loader, ranking = extraction.loader, extraction.ranking
    is_table = console.is_screen(output) and not output_format
    output_format = "table" if is_table else result_format(output_format, output)
    if extraction.scheduler is not None and output_format == "html":
        raise click.UsageError("a report needs the corpus on this machine; leave out --scheduler")
    extraction.check(output)
    default_top = _DEFAULT_ROWS.get(output_format)
    with extraction.run(default_top, for_report=output_format == "html") as listing:
        mined = listing.mined
        if output_format in RESULT_FORMATS:
            save_result(listing.batches(), output, output_format, loader.stated_language(mined.lemmas.lang))
        elif output_format == "html":
            with open_output(output) as file:
                extraction.write_report(listing, file)
        elif len(listing):
            rows = listing.entries(), listing.split_examples(), ranking.rank_by
            console.write_lines(expression_table(*rows, screen_width(), console.highlight), output)
    if len(listing):
        is_cut = len(listing) == default_top and not ranking.top
        is_ended = ranking.ends_at_cut and len(listing.below_cut) > 0
        more = "; --top N shows more, and -o FILE.tsv saves the list" * is_cut
        more = more or "; --keep-all adds those that are more likely noise" * is_ended
        lemmas = mined.lemmas
        notices.info(
            f"{len(listing):,} of {len(mined.kept):,} candidates that occur {lemmas.min_count} times or more "
            f"in {lemmas.size:,} words{more}"
        )
