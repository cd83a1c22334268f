"""What depends on the terminal: notices and progress bars on stderr, and whether stdout is a screen."""

import logging
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from mwe_align.base.errors import Signature, notices
from mwe_align.base.parallel import Workers, progress_bar
from mwe_align.cli.help import flag_name
from mwe_align.formats.escaping import printable
from mwe_align.formats.writing import STDOUT, open_output

if TYPE_CHECKING:
    from mwe_align.api.corpus import Loader


_NO_SETTINGS = ("output", "output_format", "jobs", "scheduler", "show", "lang")  # `lang` is stated


class _StderrHandler(logging.Handler):
    def __init__(self, command: click.Context) -> None:
        super().__init__()
        self._command = command

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if sys.stderr.isatty() and isinstance(record.msg, Signature):
            message = " ".join([record.msg.head, *_changed_settings(self._command)])
        wipe_progress_bar = "\r\x1b[K" if sys.stderr.isatty() else ""
        with suppress(OSError):  # that nobody reads the notices is no reason to stop the work
            click.echo(f"{wipe_progress_bar}mwe: {printable(message)}", err=True)


def _changed_settings(ctx: click.Context) -> Iterator[str]:
    """The options that differ from their defaults and may change a result, such as `max-gap=2`."""
    for option in ctx.command.params:
        if not isinstance(option, click.Option) or option.name in _NO_SETTINGS:
            continue
        name, value = flag_name(option), ctx.params.get(option.name or "")
        is_typed = ctx.get_parameter_source(option.name or "") is ParameterSource.COMMANDLINE
        if is_typed and value != option.default:
            shown = ",".join(value) if isinstance(value, tuple) else value
            yield name if option.is_flag else f"{name}={shown}"


def start_notices(ctx: click.Context, _: click.Parameter, quiet: bool) -> None:
    """Print the library's notices until the command ends, unless it is `quiet`."""
    handler, level = _StderrHandler(ctx), notices.level
    notices.addHandler(handler)
    notices.setLevel(logging.ERROR if quiet else logging.INFO)

    def stop_notices() -> None:
        notices.removeHandler(handler)
        notices.setLevel(level)

    ctx.find_root().call_on_close(stop_notices)


def is_screen(output: str) -> bool:
    """Whether `-o` leads to a terminal."""
    return output == STDOUT and sys.stdout.isatty()


def has_colours(is_terminal: bool) -> bool:
    """Whether a stream gets colours."""
    return is_terminal and not os.environ.get("NO_COLOR")


def highlight(text: str) -> str:
    """A match as a terminal shows it."""
    return click.style(text, bold=True, fg="green" if has_colours(True) else None)


def write_lines(lines: Iterable[str], output: str) -> None:
    """Write a table's lines to where `-o` leads."""
    with open_output(output) as file:
        file.writelines(f"{line}\n" for line in lines)


def workers(jobs: int | None) -> Workers:
    """Workers that draw progress bars, if stderr is a terminal and the user did not ask for quiet."""
    watched = sys.stderr.isatty() and notices.isEnabledFor(logging.INFO)
    return Workers(jobs, partial(progress_bar, delay=0.3) if watched else None)


def loader_of(flags: Mapping[str, Any]) -> "Loader":
    """The Loader that a command's flags ask for, with those progress bars."""
    from mwe_align.api.corpus import Loader

    for name in "where", "by":
        if flags.get(name) and flags.get("scheduler"):
            raise click.UsageError(f"--{name} does not run on a cluster yet; leave out --scheduler")
    given = {name: value for name, value in flags.items() if value is not None}
    return replace(Loader.of(given), workers=workers(flags["jobs"]))
