"""The `mwe` command. Only this package prints, draws progress bars or chooses exit codes.

A command's module imports the library inside the command, so that `--help` stays quick.
"""

import atexit
import gc
import io
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from copy import copy
from difflib import get_close_matches
from functools import partial
from importlib import import_module
from typing import Any, NoReturn

import click

from mwe_align import __version__
from mwe_align.base.errors import InputError, UsageError, is_out_of_memory
from mwe_align.base.garbage import hoard_less_memory
from mwe_align.formats.escaping import printable

# Each command is the function `command` in the module of the same name.
JOBS = {
    "List a corpus's expressions": ("extract", "equivalents", "evaluate"),
    "Mark them in a text": ("find", "annotate"),
    "Look into a corpus": ("sketch", "concordance", "explain", "align", "index"),
    "Trace copied text": ("bio-tag", "reuse"),
    "Make a model copy exactly": ("train", "generate"),
}
COMMANDS = [name for names in JOBS.values() for name in names]

_WITH_OWN_THREADS = ("bio-tag", "train", "generate")  # their libraries would wait for a shared heap
_INTERRUPTED = 128 + signal.SIGINT
_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_SECONDS_TO_STOP = 1
_NEW_OBJECTS = 400_000  # between collections: more than the imports make, none of which are garbage


def _sparing_inputs(command: Callable[..., None] | None, /, **flags: Any) -> None:
    """Run a command, unless its output would overwrite a file that any argument or option names."""
    from mwe_align.api.overwriting import check_apart, files_named
    from mwe_align.formats.writing import STDOUT

    assert command
    check_apart(flags.get("output", STDOUT), files_named(flags))
    command(**flags)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = copy(import_module(f"{__name__}.{cmd_name.replace('-', '_')}").command)
        command.callback = partial(_sparing_inputs, command.callback)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            alike = get_close_matches(args[0].lower(), COMMANDS, 1)
            remedy = f"Did you mean {alike[0]!r}?" if alike else "Start with one, as in: mwe extract FILE"
            ctx.fail(f"No such command {args[0]!r}. {remedy}")
        return super().resolve_command(ctx, args)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for job, names in JOBS.items():
            summaries = [
                (name, (self.get_command(ctx, name) or self).get_short_help_str(99)) for name in names
            ]
            with formatter.section(job):
                formatter.write_dl([(name.ljust(max(map(len, COMMANDS))), text) for name, text in summaries])
        click.Command.format_options(self, ctx, formatter)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UsageError as error:
            name = ctx.invoked_subcommand or ""
            command = self.get_command(ctx, name) or self
            raise click.UsageError(str(error), click.Context(command, ctx, name)) from None
        except InputError as error:
            raise click.ClickException(printable(str(error))) from None
        except BrokenPipeError:
            ctx.exit(0)  # the reader has all that it wanted, as in `mwe … | head`
        except Exception as error:
            if is_out_of_memory(error):
                raise click.ClickException("out of memory; try a smaller input") from None
            if not isinstance(error, OSError):
                raise
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(printable(f"{place}{error.strerror or error}")) from None
        except KeyboardInterrupt:
            ctx.exit(_INTERRUPTED)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="\b\nmwe COMMAND -h gives examples. To complete commands and options with Tab:\n"
    '  eval "$(_MWE_COMPLETE=bash_source mwe)"    # or zsh_source',
)
@click.version_option(__version__, prog_name="mwe-align")
@click.pass_context
def main(ctx: click.Context) -> None:
    """Find multi-word expressions and copied text. Try: mwe extract corpus.txt"""
    if ctx.invoked_subcommand not in _WITH_OWN_THREADS:
        hoard_less_memory()


def _stop_now() -> NoReturn:
    if writing := sys.modules.get("mwe_align.formats.writing"):
        writing.discard_drafts()
    os._exit(_INTERRUPTED)


def _enforce_interrupts() -> None:
    """End the process soon after Ctrl-C, even if it is inside a kernel or the compiler swallows the error."""
    for number in _ENDING_SIGNALS:  # so that none leaves a draft file
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, signal.default_int_handler)
    receiver, sender = socket.socketpair()
    sender.setblocking(False)
    signal.set_wakeup_fd(sender.detach())
    if hasattr(os, "register_at_fork"):  # a child's signals are its own
        os.register_at_fork(after_in_child=lambda: signal.set_wakeup_fd(-1))

    def watch() -> None:
        while receiver.recv(1)[0] not in (signal.SIGINT, *_ENDING_SIGNALS):
            pass
        time.sleep(_SECONDS_TO_STOP)
        _stop_now()

    def on_unraisable(event: Any) -> None:
        if event.exc_type is KeyboardInterrupt:  # it struck in a finaliser; Python would print it and go on
            _stop_now()
        sys.__unraisablehook__(event)

    sys.unraisablehook = on_unraisable
    threading.Thread(target=watch, daemon=True).start()


def _replace_closed_streams() -> None:
    """Put the null device in their place, before the next file that is opened gets their numbers."""
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode))


def run() -> NoReturn:
    # Exit handlers run last to first. After the others, Python would only free its objects one by one.
    atexit.register(lambda: isinstance(status, int) and os._exit(status))
    status: object = None
    _replace_closed_streams()
    if isinstance(sys.stdout, io.TextIOWrapper):  # results are UTF-8, but --help is in the stream's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    _enforce_interrupts()
    sys.setswitchinterval(0.001)  # a thread that leaves a kernel should not idle while another holds the GIL
    gc.set_threshold(_NEW_OBJECTS)  # never restored, which would set off a collection before the exit
    try:
        main(prog_name="mwe")
    except SystemExit as stop:
        for stream in (sys.stdout, sys.stderr):
            try:
                if not stream.closed:  # as stdout is once its reader has gone
                    stream.flush()
            except OSError:  # already dealt with; Python would complain again as it exits
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if stop.code == _INTERRUPTED:
            _stop_now()  # without waiting for threads that are inside a kernel
        status = stop.code
        raise
    raise SystemExit(0)
