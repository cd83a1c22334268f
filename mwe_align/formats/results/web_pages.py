"""The frame and the style that all our web pages share. A page needs no other file."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files
from string import Template

from mwe_align import __version__
from mwe_align.formats.escaping import xml_text
from mwe_align.formats.naming import bare_name
from mwe_align.formats.reading import STDIN, display_name

_FRAME = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'$allowed">
<title>$title</title>
<style>
$style</style>
<body>
{}<footer>Made by mwe-align $version</footer>
</html>
"""


def page_ends(
    package: str, name: str, subject: str, scripts: Sequence[str] = ("page.js",), **fields: str
) -> tuple[str, str]:
    """The HTML before and after `$content` in a package's page.html, with the package's page.css.

    The title and `$heading` are the page's `name` and `subject`, as in `Word sketch: decision`. The script
    files become one `$script`, whose hash the head names, so that a browser runs no other. `fields` is the
    HTML for any further `$name`.
    """
    page, style, *parts = (
        (files(package) / file).read_text("utf-8") for file in ("page.html", "page.css", *scripts)
    )
    script = "\n".join(parts)
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    name += ": " * bool(subject)
    fields |= {
        "title": name + escaped(subject),
        "heading": f"<h1>{name}<bdi>{escaped(subject)}</bdi></h1>",
        "style": (files(__package__) / "page.css").read_text("utf-8") + style,
        "script": script,
        "allowed": f"; script-src 'sha256-{script_hash}'" if scripts else "",
        "version": __version__,
    }
    start, end = (Template(part).substitute(fields) for part in _FRAME.format(page).split("$content"))
    return start, end


def subject_of(paths: Iterable[str]) -> str:
    """Files or folders as a page's subject, without where they lie: `a.txt`, or `a.txt and 2 more`."""
    names = [bare_name(path) for path in dict.fromkeys(paths)]
    names = [name for name in names if name not in (STDIN, display_name(STDIN), ".", "..")]
    return f"{names[0]} and {len(names) - 1:,} more" if len(names) > 2 else " and ".join(names)


def escaped(text: str) -> str:
    """A user's text as HTML, with its line ends."""
    return "\n".join(
        escape(xml_text(line.replace("\t", " ").removesuffix("\r"))) for line in text.split("\n")
    )
