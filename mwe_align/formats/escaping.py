"""Keeps users' text from acting as a command in a terminal or a formula in a spreadsheet."""

import json
import re
from typing import Any

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_NOT_IN_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def printable(text: str) -> str:
    r"""Spell out control characters, so that an escape code shows as `\x1b`."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def xml_text(text: str) -> str:
    """`printable`, without the other characters that XML cannot hold."""
    return _NOT_IN_XML.sub("\ufffd", printable(text))


def spreadsheet_text(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would otherwise run."""
    return f"'{cell}" if cell.startswith(FORMULA_STARTS) else cell


# Python's `splitlines` and some editors would break a JSONL row at these.
_LINE_BREAKS = {"\x85": "\\u0085", "\u2028": "\\u2028", "\u2029": "\\u2029"}


def json_line(record: dict[str, Any]) -> str:
    """A record as one line of JSON, with its line end."""
    line = json.dumps(record, ensure_ascii=False)
    for character, escape in _LINE_BREAKS.items():
        line = line.replace(character, escape)
    return line + "\n"
