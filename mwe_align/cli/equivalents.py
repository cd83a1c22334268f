"""`mwe equivalents`"""

import shutil
import sys
from dataclasses import replace

import click

from mwe_align.base.settings import MEMORY_FORMATS, RESULT_FORMATS, TABLE_FORMATS, Analysis, Gaps
from mwe_align.cli.console import encoding_option, jobs_option, output_option, quiet_option, workers
from mwe_align.cli.corpus_options import lexicon_options
from mwe_align.cli.mining_options import GroupedCommand, gap_options


class _Command(GroupedCommand):
    GROUPS = (
        ("Common options", "output format lang target-lang source-field target-field quiet help"),
        ("What may fill a slot of an entry", "max-gap grammar no-repair fixed-order"),
    )


@click.command("equivalents", cls=_Command)
@click.argument("lexicon")
@click.argument("bitext", nargs=-1, required=True)
@output_option
@click.option(
    "--format",
    "output_format",
    type=click.Choice(RESULT_FORMATS, case_sensitive=False),
    help="[default: by -o's suffix, or tsv; a table on a terminal]",
)
@click.option("--lang", default=Analysis.lang, show_default=True, metavar="CODE", help="Language of LEXICON.")
@click.option(
    "--target-lang", metavar="CODE", help="Language of the translations.  [default: the memory's other one]"
)
@click.option("--source-field", metavar="FIELD", help="A table's source column, by name or number from 1.")
@click.option("--target-field", metavar="FIELD", help="A table's target column.")
@click.option("--header", is_flag=True, help="The table has a header row, though fields are numbers.")
@click.option("--delimiter", metavar="CHAR", help="Of a CSV file.  [default: detected]")
@click.option(
    "--input-format",
    type=click.Choice((*MEMORY_FORMATS, *TABLE_FORMATS)),
    metavar="FORMAT",
    help=f"One of {', '.join((*MEMORY_FORMATS, *TABLE_FORMATS))}.  [default: by suffix and content]",
)
@click.option("--pretokenized", is_flag=True, help="Tokens are separated by spaces already.")
@encoding_option
@gap_options
@lexicon_options
@jobs_option
@quiet_option
def command(
    lexicon: str,
    bitext: tuple[str, ...],
    output: str,
    output_format: str | None,
    target_lang: str | None,
    source_field: str | None,
    target_field: str | None,
    gaps: Gaps,
    jobs: int | None,
    **flags: object,
) -> None:
    """Find the translation of each entry of a lexicon.

    BITEXT is one or more TMX, XLIFF or PO files, tables or folders of them, or two parallel text files.
    """
    from mwe_align.api.corpus import Loader, check_files
    from mwe_align.api.equivalents import equivalents_in
    from mwe_align.api.saving import save_result
    from mwe_align.base.entry import Entries, Equivalent
    from mwe_align.formats.corpora.bitexts import Bitext
    from mwe_align.formats.lists.lexicons import read_lexicon
    from mwe_align.formats.results.writers import result_format, write_equivalents_table
    from mwe_align.formats.writing import STDOUT, open_output

    on_screen = output == STDOUT and sys.stdout.isatty() and not output_format
    output_format = result_format(output_format, output, RESULT_FORMATS)
    check_files(output, [lexicon, *bitext])
    given = {name: value for name, value in flags.items() if value is not None}
    loader = replace(Loader.of(given), workers=workers(jobs))
    memory = Bitext(bitext, loader.reading, target_lang, source_field, target_field)
    entries = Entries.of(
        equivalents_in(read_lexicon(lexicon, loader.reading), memory, loader, gaps), Equivalent
    )
    if on_screen:
        with open_output(output) as file:
            write_equivalents_table(entries, file, shutil.get_terminal_size().columns)
    else:
        save_result([entries], output, output_format, loader.reading.lang, memory.target_lang or "")
