"""`mwe equivalents`"""

from typing import Any

import click

from mwe_align.base.entry import Entries, Equivalent
from mwe_align.base.settings import MEMORY_FORMATS, RESULT_FORMATS, TABLE_FORMATS, Analysis
from mwe_align.cli import console, mining_options, options
from mwe_align.cli.help import Command
from mwe_align.formats.writing import check_output, screen_width


@click.command(
    "equivalents",
    cls=Command,
    common="lang target-lang output source-field target-field",
    examples=[
        "mwe equivalents terms.xlsx memory.tmx --target-lang de -o termbase.tbx",
        "mwe equivalents list.tsv text.en text.fr --target-lang fr",
    ],
)
@click.argument("lexicon")
@click.argument("bitext", nargs=-1, required=True)
@options.output_in(RESULT_FORMATS)
@options.language("--lang", "Language of LEXICON.", default=Analysis.lang, show_default=True)
@options.language("--target-lang", "Language of the translations.  [default: the memory's other one]")
@click.option("--source-field", metavar="FIELD", help="A table's source column, by name or number from 1.")
@click.option("--target-field", metavar="FIELD", help="A table's target column.")
@options.header
@options.delimiter
@click.option(
    "--input-format",
    type=click.Choice((*MEMORY_FORMATS, *TABLE_FORMATS)),
    metavar="FORMAT",
    help=f"One of {', '.join((*MEMORY_FORMATS, *TABLE_FORMATS))}.  [default: by suffix and content]",
)
@options.pretokenized
@options.encoding
@mining_options.gaps
@options.lexicon
@options.jobs
@options.quiet
def command(
    lexicon: str, bitext: tuple[str, ...], output: str, output_format: str | None, **flags: Any
) -> None:
    """Find the translation of each entry of a list.

    BITEXT is one or more TMX, XLIFF or PO files, tables or folders of them, or two parallel text files.
    """
    from mwe_align.api.equivalents import equivalents_in
    from mwe_align.api.keywords import gaps_of
    from mwe_align.api.saving import save_result
    from mwe_align.formats.corpora.bitexts import Bitext
    from mwe_align.formats.lists.lexicons import read_lexicon
    from mwe_align.formats.results.screens import equivalents_table
    from mwe_align.formats.results.writers import result_format

    on_screen = console.is_screen(output) and not output_format
    output_format = result_format(output_format, output, RESULT_FORMATS)
    check_output(output)
    loader = console.loader_of(flags)
    memory = Bitext(
        bitext, loader.reading, flags["target_lang"], flags["source_field"], flags["target_field"]
    )
    rows = equivalents_in(read_lexicon(lexicon, loader.reading), memory, loader, gaps_of(flags))
    entries = Entries.of(rows, Equivalent)
    if on_screen:
        console.write_lines(equivalents_table(entries, screen_width()), output)
    else:
        save_result([entries], output, output_format, loader.reading.lang, memory.target_lang or "")
