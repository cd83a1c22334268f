"""The flags of alignment, matching and mining, each set as a decorator that passes on one object."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import fields
from typing import Any

import click

from mwe_align.base.settings import (
    KEYNESS_MEASURES,
    KINDS,
    MAX_GAP,
    MAX_LENGTH,
    MAX_POINTS,
    MEASURES,
    MINING_METHODS,
    Gaps,
    Mining,
    Ranking,
    Scoring,
)
from mwe_align.cli.corpus_options import lexicon_options

Command = Callable[..., Any]


def _gathered(
    name: str, settings: Any, *options: Callable[[Command], Command]
) -> Callable[[Command], Command]:
    """A decorator that adds `options` and hands their values to the command as one `settings` object."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gather(*arguments: Any, **rest: Any) -> Any:
            gathered = settings(**{field.name: rest.pop(field.name) for field in fields(settings)})
            return command(*arguments, **rest, **{name: gathered})

        decorated: Command = gather
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


def _number(flag: str, settings: type, low: int, high: int | None, text: str) -> Callable[[Command], Command]:
    default = getattr(settings, flag.lstrip("-").replace("-", "_"))
    return click.option(
        flag, type=click.IntRange(low, high), default=default, show_default=True, metavar="N", help=text
    )


def _read_words(ctx: click.Context, _: click.Parameter, path: str | None) -> frozenset[str] | None:
    if path is None:
        return None
    from mwe_align.api.keywords import read_edge_words, reading_of

    flags = {name: ctx.params.get(name) for name in ("encoding", "lexicon_encoding", "lexicon_field")}
    return read_edge_words(
        path, reading_of({name: each for name, each in flags.items() if isinstance(each, str)})
    )


def _read_kinds(_: click.Context, __: click.Parameter, values: Sequence[str]) -> tuple[str, ...]:
    kinds = tuple(kind.strip().lower() for value in values for kind in value.split(","))
    if unknown := [kind for kind in kinds if kind not in KINDS]:
        raise click.BadParameter(f"{unknown[0]!r} is not one of {', '.join(KINDS)}")
    return kinds


gap_options = _gathered(
    "gaps",
    Gaps,
    _number("--max-gap", Gaps, 0, MAX_GAP, "Most words in a slot."),
    click.option(
        "--grammar", metavar="FILE", help="Base phrases as an NLTK grammar, instead of the built-in one."
    ),
    click.option(
        "--no-repair",
        "repair",
        flag_value=False,
        default=True,
        help="No grammar: a slot holds any two words.",
    ),
    click.option(
        "--fixed-order",
        is_flag=True,
        help="Only the pattern's own word order: no passives, no verb brackets.",
    ),
)

scoring_options = _gathered(
    "scoring",
    Scoring,
    _number("--content-match", Scoring, 1, MAX_POINTS, "Points for a shared content word."),
    _number("--function-match", Scoring, 1, MAX_POINTS, "Points for a shared function word."),
    _number("--mismatch", Scoring, 1, MAX_POINTS, "Penalty for two different words."),
    _number("--gap-open", Scoring, 0, MAX_POINTS, "Penalty for a gap."),
    _number("--gap-extend", Scoring, 1, MAX_POINTS, "Penalty for each word of a gap."),
    _number("--repair-penalty", Scoring, 0, MAX_POINTS, "Penalty for a gap of base phrases."),
)

ranking_options = _gathered(
    "ranking",
    Ranking,
    click.option("--top", type=click.IntRange(1), metavar="N", help="Only the best N.  [default: all]"),
    click.option(
        "--rank-by",
        type=click.Choice(MEASURES + KEYNESS_MEASURES, case_sensitive=False),
        default=Ranking.rank_by,
        metavar="MEASURE",
        help=f"One of {', '.join(MEASURES + KEYNESS_MEASURES)}.  [default: {Ranking.rank_by}]",
    ),
    click.option(
        "--kind",
        "kinds",
        multiple=True,
        callback=_read_kinds,
        metavar="KINDS",
        help=f"Only {', '.join(KINDS)}.",
    ),
    click.option("--gappy", is_flag=True, help="Only expressions that often have a gap."),
    click.option("--terms", is_flag=True, help="Rank for terminologists: domain terms and names."),
    click.option(
        "--range", is_flag=True, help="Add how many documents (files, or a table's rows) hold each."
    ),
    click.option("--min-range", type=click.IntRange(1), metavar="N", help="Only what N documents hold."),
)

min_length_option = _number("--min-length", Mining, 1, None, "Fewest words; 1 lets single words in.")
known_option = click.option(
    "--known",
    metavar="FILE",
    help="Refit the ranking to this glossary or review, and mark the rows that are new.",
)
reference_option = click.option(
    "--reference", multiple=True, metavar="CORPUS", help="Add counts, rates and keyness against this corpus."
)

_own_mining_options = _gathered(
    "mining",
    Mining,
    _number("--min-count", Mining, 1, None, "Fewest occurrences."),
    min_length_option,
    _number("--max-length", Mining, 2, MAX_LENGTH, "Most words in an expression."),
    _number("--min-score", Mining, 0, None, "Lowest score of an alignment that counts."),
    click.option(
        "--method",
        type=click.Choice(MINING_METHODS),
        default=Mining.method,
        show_default=True,
        help="ngram knows no gaps.",
    ),
    click.option(
        "--frames", is_flag=True, help="List frames, such as `not only […] but also`, and nothing else."
    ),
    click.option("--bundles", is_flag=True, help="List all recurring runs of word forms, by frequency."),
    click.option("--exhaustive", is_flag=True, help="Align all pairs of sentences; for small corpora."),
    click.option("--unpruned", is_flag=True, help="Only the paper's filters: keep variants and fragments."),
    click.option(
        "--never-first", callback=_read_words, metavar="FILE", help="Lemmas or tags that may not start one."
    ),
    click.option(
        "--never-last", callback=_read_words, metavar="FILE", help="Lemmas or tags that may not end one."
    ),
)


def mining_options(command: Command) -> Command:
    """Adds all the flags of `Mining`, which arrive as `mining`, and those that say how its lists are read."""
    return gap_options(scoring_options(_own_mining_options(lexicon_options(command))))


class GroupedCommand(click.Command):
    """Lists options under headings, the common ones first."""

    GROUPS: tuple[tuple[str, str], ...] = (
        (
            "Common options",
            "output format top min-count min-length lang model kind gappy terms frames bundles quiet help",
        ),
        ("Ranking and comparing", "rank-by known reference range min-range"),
        ("Shape of an expression", "max-gap max-length fixed-order grammar never-first never-last"),
        ("The paper's switches", "method exhaustive no-repair unpruned"),
        (
            "Alignment scores",
            "content-match function-match mismatch gap-open gap-extend repair-penalty min-score",
        ),
        ("Running", "jobs scheduler"),
    )

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        records = {
            max(parameter.opts, key=len).lstrip("-"): record
            for parameter in self.get_params(ctx)
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(ctx))
        }
        sections = [
            (heading, [records.pop(name) for name in names.split() if name in records])
            for heading, names in self.GROUPS
        ]
        sections.insert(1, ("Other options", list(records.values())))
        for heading, listed in sections:
            if listed:
                with formatter.section(heading):
                    formatter.write_dl(listed)
