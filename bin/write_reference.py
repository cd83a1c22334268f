#!/usr/bin/env python3
"""Prints docs/reference/commands.md, from the commands' own help. `make reference` saves it."""

import inspect
import re
from collections import Counter
from collections.abc import Iterable, Iterator

import click

from mwe_align.cli import COMMANDS, JOBS, main
from mwe_align.cli.help import Command

_SHARED_BY = 3  # commands, from which an option is described once for all
_OPENING = """# Commands

`make reference` writes this page from the commands' help. `mwe COMMAND -h` prints a command's examples and
common options, and `mwe COMMAND --help` all of them.

Results go to stdout or `-o`, and progress and notices to stderr. The exit code is 0 for success, 1 for bad
input, 2 for bad usage and 130 for an interrupt. A run that fails leaves an existing `-o` file as it was.

A run states its version and settings on stderr, in a line called its signature. A terminal is told the
language and the settings that are not defaults. A log file or a report gets all. `NO_COLOR=1` turns colours
off. The same input and settings give the same bytes, whatever `--jobs` is, except in `mwe train`.
"""


def blocks() -> Iterator[str]:
    """The page's headings, paragraphs and tables."""
    root = click.Context(main, info_name="mwe")
    contexts = {name: click.Context(main.get_command(root, name) or main, root, name) for name in COMMANDS}
    uses = Counter(record for ctx in contexts.values() for record in _options(ctx))
    names = {job: ", ".join(f"[`{name}`](#mwe-{name})" for name in own) for job, own in JOBS.items()}
    yield _OPENING.rstrip()
    yield _table("To", "Use", names.items())
    notes = {}
    for name, ctx in contexts.items():
        command = ctx.command
        assert isinstance(command, Command)
        notes |= dict(command.notes)
        yield f"## `mwe {name}`"
        paragraphs = [*inspect.cleandoc(command.help or "").split("\n\n"), *filter(None, [command.epilog])]
        yield from map(_markdown, paragraphs)
        usage = " ".join([ctx.command_path, *command.collect_usage_pieces(ctx)])
        yield "\n".join(["```sh", f"# {usage}", *command.examples, "```"])
        if own := [record for record in _options(ctx) if uses[record] < _SHARED_BY]:
            yield _terms("Option", own)
        shared = (re.findall(r"--[\w-]+", each[0])[0] for each in _options(ctx) if each not in own)
        yield f"[Shared options](#shared-options): {', '.join(f'`{flag}`' for flag in shared)}."
    yield "## Shared options"
    yield _terms("Option", [record for record, count in uses.items() if count >= _SHARED_BY])
    for heading, records in notes.items():
        yield f"## {heading}"
        yield _terms("Name", records)


def _options(ctx: click.Context) -> list[tuple[str, str]]:
    assert isinstance(ctx.command, Command)
    return [record for _, records in ctx.command.option_sections(ctx) for record in records]


def _terms(title: str, records: Iterable[tuple[str, str]]) -> str:
    return _table(title, "Meaning", ((f"`{term}`", _markdown(text)) for term, text in records))


def _table(left: str, right: str, rows: Iterable[tuple[str, str]]) -> str:
    lines = ("| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows)
    return "\n".join([f"| {left} | {right} |", "|---|---|", *lines])


def _markdown(text: str) -> str:
    """Help text on one line, with nothing that Markdown would take for markup."""
    return re.sub(r"[*<]", r"\\\g<0>", " ".join(text.split()))


if __name__ == "__main__":
    print("\n\n".join(blocks()))
