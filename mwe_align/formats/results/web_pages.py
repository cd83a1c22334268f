"""The frame of a web page that needs no other file."""

import base64
import hashlib
from collections.abc import Sequence
from importlib.resources import files
from string import Template


def page_ends(package: str, scripts: Sequence[str] = ("page.js",), **fields: str) -> tuple[str, str]:
    """The HTML before and after `$content` in a package's page.html, with its page.css and scripts inside.

    The script files become one script, whose hash the page names, so that a browser runs no other.
    `fields` is the HTML for any further `$name`.
    """
    page, style, *parts = (
        (files(package) / name).read_text("utf-8") for name in ("page.html", "page.css", *scripts)
    )
    script = "\n".join(parts)
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    start, end = (
        Template(part).substitute(style=style, script=script, script_hash=script_hash, **fields)
        for part in page.split("$content")
    )
    return start, end
