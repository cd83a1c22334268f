"""The frame of a web page that needs no other file."""

import base64
import hashlib
from importlib.resources import files
from string import Template


def page_ends(package: str) -> tuple[str, str]:
    """What stands before and after `$content` in a package's page.html, with its page.css and page.js in it.

    The page names its script's hash, so that a browser runs no other script.
    """
    page, style, script = (
        (files(package) / f"page.{suffix}").read_text("utf-8") for suffix in ("html", "css", "js")
    )
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    start, end = (
        Template(part).substitute(style=style, script=script, script_hash=script_hash)
        for part in page.split("$content")
    )
    return start, end
