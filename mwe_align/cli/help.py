"""How a command presents itself: a short help for `-h`, a full one for `--help`, and shell completion."""

import inspect
from collections.abc import Iterator, Sequence
from typing import Any

import click
from click.shell_completion import CompletionItem
from click.types import OptionHelpExtra, StringParamType

Section = tuple[str, Sequence[tuple[str, str]]]  # a heading, and its terms with their explanations

# The options that a newcomer can pass over, by topic. Each command has some of them.
_TOPICS = {
    "Ranking and comparing": "rank-by known reference by range min-range",
    "Shape of an expression": "max-gap max-length fixed-order grammar no-repair never-first never-last",
    "Alignment": "exhaustive unpruned content-match function-match mismatch gap-open gap-extend "
    "repair-penalty min-score",
    "Reading the input": "where text-field source-field target-field encoding layout pretokenized "
    "input-format delimiter header columns lexicon-field lexicon-encoding",
    "Running": "jobs scheduler quiet",
}
_PATH_METAVARS = ("FILE", "DIR", "CORPUS", "PAIRS", "NAME_OR_PATH")
_TEXT_ARGUMENTS = ("word", "expression", "sentences")
_TERM_WIDTH = 24


def flag_name(option: click.Option) -> str:
    """`output` for `-o, --output`."""
    return max(option.opts, key=len).lstrip("-")


def _names_a_file(parameter: click.Parameter) -> bool:
    if isinstance(parameter, click.Argument):
        return parameter.name not in _TEXT_ARGUMENTS
    return parameter.metavar in _PATH_METAVARS


class Number(click.Option):
    """An option whose help leaves out a range with no upper end, such as `x>=1`."""

    def get_help_extra(self, ctx: click.Context) -> OptionHelpExtra:
        extra = super().get_help_extra(ctx)
        if getattr(self.type, "max", None) is None:
            extra.pop("range", None)
        return extra


class _Path(StringParamType):
    """A string that the shell completes as a file's name."""

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        return [CompletionItem(incomplete, type="file")]


class Command(click.Command):
    """A command with `examples`, and with the `common` options that `-h` lists, named without their dashes.

    `--help` adds the other options and the `notes`.
    """

    def __init__(
        self, *, examples: Sequence[str], common: str, notes: Sequence[Section] = (), **settings: Any
    ) -> None:
        super().__init__(**settings, context_settings={"help_option_names": ["--help"]})
        self.examples, self.notes, self._common = examples, notes, common
        for each in filter(_names_a_file, self.params):
            each.type = _Path()
        click.option(
            "-h", is_flag=True, is_eager=True, expose_value=False, hidden=True, callback=self._show_short_help
        )(self)

    def option_sections(self, ctx: click.Context) -> Iterator[Section]:
        """The common options, then the command's other own ones, then those of each topic."""
        records = {
            flag_name(each): record
            for each in self.params
            if isinstance(each, click.Option) and (record := each.get_help_record(ctx))
        }
        sections = [
            (heading, [records.pop(name) for name in names.split() if name in records])
            for heading, names in {"Common options": self._common, **_TOPICS}.items()
        ]
        sections.insert(1, ("Other options", list(records.values())))
        return (section for section in sections if section[1])

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self._write(formatter, [*self.option_sections(ctx), *self.notes])

    def _write(self, formatter: click.HelpFormatter, sections: Sequence[Section]) -> None:
        with formatter.section("Examples"):
            formatter.write("".join(f"  {line}\n" for each in self.examples for line in each.splitlines()))
        for heading, records in sections:
            with formatter.section(heading):
                formatter.write_dl(records, _TERM_WIDTH)

    def _show_short_help(self, ctx: click.Context, _: click.Parameter, is_given: bool) -> None:
        if not is_given or ctx.resilient_parsing:
            return
        formatter = ctx.make_formatter()
        self.format_usage(ctx, formatter)
        with formatter.indentation():
            for paragraph in inspect.cleandoc(self.help or "").split("\n\n")[:2]:
                formatter.write_paragraph()
                formatter.write_text(paragraph)
        self._write(formatter, [next(self.option_sections(ctx))])
        click.echo(f"{formatter.getvalue()}\n{ctx.command_path} --help has all options, and says more.")
        ctx.exit()
