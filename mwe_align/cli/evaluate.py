"""`mwe evaluate`"""

import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from mwe_align.base.errors import InputError, notices
from mwe_align.base.settings import Analysis, Gaps, Mining
from mwe_align.cli.console import jobs_option, output_option, quiet_option, workers
from mwe_align.cli.corpus_options import corpus_options
from mwe_align.cli.mining_options import GroupedCommand, gap_options

if TYPE_CHECKING:
    from mwe_align.evaluation.tally import Tally
    from mwe_align.formats.corpora import Reading


class _Command(GroupedCommand):
    GROUPS = (("Common options", "output top at corpus min-count lang quiet help"),)


def _read_depths(_: click.Context, __: click.Parameter, value: str) -> list[int]:
    depths = value.replace(",", " ").split()
    if not depths or not all(each.isdecimal() and len(each) < 13 and int(each) for each in depths):
        raise click.BadParameter("give numbers of rows, such as 50,500")
    return list(dict.fromkeys(map(int, depths)))


@click.command("evaluate", cls=_Command)
@click.argument("gold")
@click.argument("result")
@output_option
@click.option("--top", type=click.IntRange(1), metavar="N", help="Score only a list's first N rows.")
@click.option(
    "--at",
    "depths",
    default="10,100,1000",
    show_default=True,
    callback=_read_depths,
    metavar="K,K...",
    help="Give the precision of a list's first K rows.",
)
@click.option("--corpus", multiple=True, metavar="CORPUS", help="Keep only the gold that occurs here.")
@click.option(
    "--min-count",
    type=click.IntRange(1),
    default=Mining.min_count,
    show_default=True,
    metavar="N",
    help="Fewest occurrences in --corpus.",
)
@gap_options
@corpus_options
@jobs_option
@quiet_option
def command(
    gold: str,
    result: str,
    output: str,
    top: int | None,
    depths: list[int],
    corpus: tuple[str, ...],
    min_count: int,
    gaps: Gaps,
    reading: "Reading",
    analysis: Analysis,
    jobs: int | None,
) -> None:
    """Score a ranked list, or a .cupt file, against gold.

    For a list, best first, GOLD is a list, a .cupt file or the word wordnet.
    For a .cupt file, GOLD is a .cupt file of the same text, and the scores are PARSEME's.
    """
    from mwe_align.formats.corpora import corpus_files
    from mwe_align.formats.lexicons import is_cupt, parse_lexicon
    from mwe_align.formats.reading import STDIN, display_name, read_lines
    from mwe_align.formats.writing import check_output

    if [gold, result, *corpus].count(STDIN) > 1:
        raise click.UsageError("only one input can be stdin")
    if _is_given("min_count") and not corpus:
        raise click.UsageError("--min-count needs --corpus")
    check_output(output, corpus_files((gold, result, *corpus)))
    lines = list(read_lines(result, reading.encoding))
    if is_cupt(result, lines):
        from mwe_align.evaluation.parseme import score_cupt

        if corpus or top or _is_given("depths"):
            raise click.UsageError("--corpus, --top and --at are for ranked lists, not for a .cupt RESULT")
        gold_lines = [] if gold.lower() == "wordnet" else list(read_lines(gold, reading.encoding))
        if not is_cupt(gold, gold_lines):
            raise InputError(f"{display_name(gold)}: is no .cupt file, but RESULT is; give gold of that text")
        _write(score_cupt(display_name(gold), gold_lines, display_name(result), lines), {}, output)
        return

    from mwe_align.analysis.language import language_code
    from mwe_align.api.loading import stream_batches
    from mwe_align.evaluation.gold import WORDNET, attested, gold_of, read_wordnet
    from mwe_align.evaluation.ranked import score_list
    from mwe_align.formats.lexicons import read_lexicon

    ranked = parse_lexicon(result, lines).entries[:top]
    lexicon = read_wordnet() if gold.lower() == WORDNET else read_lexicon(gold, reading.encoding)
    if corpus:
        lang, parts = stream_batches(corpus, reading, analysis, workers(jobs))
        whole = gold_of(lexicon, lang)
        wanted = attested(whole, parts, min_count, gaps)
        notices.info(
            f"{len(wanted.entries):,} of {len(whole.entries):,} gold entries occur {min_count} times or more"
        )
    else:
        wanted = gold_of(lexicon, language_code(analysis.lang))
    scores = score_list(wanted, ranked)
    extra = {f"p@{depth}": [each.precision_at(depth) for each in scores.values()] for depth in depths}
    _write(scores, extra | {"ap": [each.average_precision for each in scores.values()]}, output)


def _is_given(name: str) -> bool:
    return click.get_current_context().get_parameter_source(name) != ParameterSource.DEFAULT


def _write(scores: Mapping[str, "Tally"], extra: Mapping[str, Sequence[float]], output: str) -> None:
    from mwe_align.formats.grid import aligned, tsv_line
    from mwe_align.formats.writing import STDOUT, open_output

    rows: list[list[object]] = [["scope", "gold", "predicted", "correct", "precision", "recall", "f", *extra]]
    for number, (scope, tally) in enumerate(scores.items()):
        shares = [tally.precision, tally.recall, tally.f, *(column[number] for column in extra.values())]
        rows.append([scope, tally.gold, tally.predicted, tally.correct, *(f"{each:.4f}" for each in shares)])
    on_screen = output == STDOUT and sys.stdout.isatty()
    with open_output(output) as file:
        file.writelines(f"{line}\n" for line in (aligned(rows, "<>") if on_screen else map(tsv_line, rows)))
