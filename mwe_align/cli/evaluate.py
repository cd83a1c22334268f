"""`mwe evaluate`"""

from typing import Any

import click
from click.core import ParameterSource

from mwe_align.base.settings import MIN_COUNT, PRECISION_DEPTHS
from mwe_align.cli import console, mining_options, options
from mwe_align.cli.help import Command
from mwe_align.formats.escaping import tsv_cells
from mwe_align.formats.writing import check_output, format_by_suffix


def _read_depths(_: click.Context, __: click.Parameter, value: str) -> list[int]:
    depths = value.replace(",", " ").split()
    if not depths or not all(each.isdecimal() and len(each) < 13 and int(each) for each in depths):
        raise click.BadParameter("give numbers of rows, such as 50,500")
    return list(dict.fromkeys(map(int, depths)))


@click.command(
    "evaluate",
    cls=Command,
    common="lang output top at corpus min-count",
    examples=["mwe evaluate gold.txt list.tsv --corpus corpus.txt", "mwe evaluate gold.cupt marked.cupt"],
)
@click.argument("gold")
@click.argument("result")
@options.output
@options.number("--top", "Score only a list's first N rows.")
@click.option(
    "--at",
    default=",".join(map(str, PRECISION_DEPTHS)),
    show_default=True,
    callback=_read_depths,
    metavar="K,K...",
    help="Give the precision of a list's first K rows.",
)
@click.option("--corpus", multiple=True, metavar="CORPUS", help="Keep only the gold that occurs here.")
@options.number("--min-count", "Fewest occurrences in --corpus.", MIN_COUNT)
@mining_options.min_length
@mining_options.gaps
@options.lexicon
@options.corpus
@options.quiet
def command(gold: str, result: str, output: str, corpus: tuple[str, ...], **flags: Any) -> None:
    """Score a list, or marked text, against a gold standard.

    For a list, best first, GOLD is a list, a .cupt file or the word wordnet.
    For a .cupt file, GOLD is a .cupt file of the same text, and the scores are PARSEME's.
    """
    from mwe_align.api.corpus import CorpusFiles
    from mwe_align.api.evaluate import Evaluation
    from mwe_align.api.keywords import gaps_of
    from mwe_align.formats.results.grid import aligned

    source_of = click.get_current_context().get_parameter_source
    at, min_count = (
        None if source_of(name) == ParameterSource.DEFAULT else flags[name] for name in ("at", "min_count")
    )
    loader, files = console.loader_of(flags), CorpusFiles(corpus) if corpus else None
    evaluation = Evaluation(loader, gaps_of(flags), flags["top"], at, files, min_count, flags["min_length"])
    format_by_suffix(output, {"tsv": "tsv"}, "tsv")
    check_output(output)
    figures = evaluation.figures(gold, result)
    rows = [["scope", *next(iter(figures.values()))]]
    for scope, row in figures.items():
        cells = (f"{each:.4f}" if isinstance(each, float) else str(each) for each in row.values())
        rows.append([scope, *cells])
    lines = aligned(rows, "<>") if console.is_screen(output) else map("\t".join, map(tsv_cells, rows))
    console.write_lines(lines, output)
