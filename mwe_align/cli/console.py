"""What depends on the terminal: notices and progress bars on stderr, and whether stdout is a screen."""

import logging
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from mwe_align.base.errors import notices
from mwe_align.base.parallel import Workers, progress_bar
from mwe_align.formats.escaping import printable
from mwe_align.formats.writing import STDOUT

if TYPE_CHECKING:
    from mwe_align.api.corpus import Loader


class _StderrHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        wipe_progress_bar = "\r\x1b[K" if sys.stderr.isatty() else ""
        with suppress(OSError):  # that nobody reads the notices is no reason to stop the work
            click.echo(f"{wipe_progress_bar}mwe: {printable(record.getMessage())}", err=True)


def start_notices(ctx: click.Context, _: click.Parameter, quiet: bool) -> None:
    """Print the library's notices until the command ends, unless it is `quiet`."""
    handler, level = _StderrHandler(), notices.level
    notices.addHandler(handler)
    notices.setLevel(logging.ERROR if quiet else logging.INFO)

    def stop_notices() -> None:
        notices.removeHandler(handler)
        notices.setLevel(level)

    ctx.find_root().call_on_close(stop_notices)


def is_screen(output: str) -> bool:
    """Whether `-o` leads to a terminal."""
    return output == STDOUT and sys.stdout.isatty()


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
