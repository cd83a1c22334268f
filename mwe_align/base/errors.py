"""How the library tells its user that something is wrong or worth knowing."""

import logging

# INFO is a status line; WARNING is something that the user may want to act on.
notices = logging.getLogger("mwe_align")
notices.addHandler(logging.NullHandler())  # or Python would print the warnings of a library call


class InputError(ValueError):
    """Bad input or settings. The message is one line: the place, the cause and the remedy."""


class UsageError(InputError):
    """Arguments that do not go together. A command shows its usage line with the message."""


def install_command(extra: str) -> str:
    """The remedy for a missing extra."""
    return f'run pip install ".[{extra}]" in mwe-align\'s folder'
