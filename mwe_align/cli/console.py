"""Notices and progress bars on stderr, and the options that most commands share."""

import logging
import sys
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

import click

from mwe_align.base.errors import notices
from mwe_align.formats.escaping import printable

if TYPE_CHECKING:
    from mwe_align.base.parallel import Workers


class _StderrHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        wipe_progress_bar = "\r\x1b[K" if sys.stderr.isatty() else ""
        with suppress(OSError):  # that nobody reads the notices is no reason to stop the work
            click.echo(f"{wipe_progress_bar}mwe: {printable(record.getMessage())}", err=True)


def _start_notices(ctx: click.Context, _: click.Parameter, quiet: bool) -> None:
    handler, level = _StderrHandler(), notices.level
    notices.addHandler(handler)
    notices.setLevel(logging.ERROR if quiet else logging.INFO)

    def stop_notices() -> None:
        notices.removeHandler(handler)
        notices.setLevel(level)

    ctx.find_root().call_on_close(stop_notices)


quiet_option = click.option(
    "-q", "--quiet", is_flag=True, expose_value=False, callback=_start_notices, help="No progress or notices."
)
output_option = click.option("-o", "--output", default="-", metavar="FILE", help="Write here, not to stdout.")
encoding_option = click.option(
    "--encoding",
    default="utf-8",
    show_default=True,
    is_eager=True,
    metavar="NAME",
    help="Encoding of the input.",
)
jobs_option = click.option(
    "-j", "--jobs", type=click.IntRange(1, 1024), metavar="N", help="Cores to use.  [default: all]"
)


def workers(jobs: int | None) -> "Workers":
    """Workers that draw progress bars, if stderr is a terminal and the user did not ask for quiet."""
    from mwe_align.base.parallel import Workers, progress_bar

    watched = sys.stderr.isatty() and notices.isEnabledFor(logging.INFO)
    return Workers(jobs, partial(progress_bar, delay=0.3) if watched else None)
