"""How the library tells its user that something is wrong or worth knowing."""

import logging
import re

# INFO is a status line; WARNING is something that the user may want to act on.
notices = logging.getLogger("mwe_align")
notices.addHandler(logging.NullHandler())  # or Python would print the warnings of a library call

# How libraries in other languages say it: the system, C++, Rust, torch, libxml2, the loader and thread pools.
_NO_MEMORY = re.compile(
    r"out of memory|(cannot|can't|unable to|failed to) allocate|bad_alloc|memory allocation|ERR_NO_MEMORY"
    r"|failed to map segment|failed to launch worker thread|can't start new thread",
    re.IGNORECASE,
)


class Signature(str):
    """A notice that states the version and every setting of a run. A terminal shortens it to its `head`."""

    head: str

    @staticmethod
    def of(head: str, *settings: str) -> "Signature":
        signature = Signature(" ".join([head, *settings]))
        signature.head = head.removesuffix(" analyser=(built-in)")
        return signature


class InputError(ValueError):
    """Bad input or settings. The message is one line: the place, the cause and the remedy."""


class UsageError(InputError):
    """Arguments that do not go together. A command shows its usage line with the message."""


def is_out_of_memory(error: BaseException) -> bool:
    """Whether an error, of whatever type, means that memory ran out."""
    said = f"{error} {getattr(error, 'error_log', '')}"  # lxml names the cause only in its log
    return isinstance(error, MemoryError) or bool(_NO_MEMORY.search(said))


def check_memory(error: BaseException) -> None:
    """Raise MemoryError if that is what an error means. Call it before blaming a file for any error."""
    if is_out_of_memory(error):
        raise MemoryError from error


def install_command(extra: str) -> str:
    """The remedy for a missing extra."""
    return f'run pip install ".[{extra}]" in mwe-align\'s folder, or else pip install "mwe-align[{extra}]"'
