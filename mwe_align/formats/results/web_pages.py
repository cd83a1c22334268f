"""The frame of a web page that needs no other file."""

import base64
import hashlib
from collections.abc import Sequence
from importlib.resources import files
from string import Template

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'$allowed">
<title>$title</title>
<style>
$style</style>
"""


def page_ends(
    package: str, title: str, scripts: Sequence[str] = ("page.js",), **fields: str
) -> tuple[str, str]:
    """The HTML before and after `$content` in a package's page.html, under a head that holds its page.css.

    The script files become one `$script`, whose hash the head names, so that a browser runs no other.
    `fields` is the HTML for any further `$name`.
    """
    page, style, *parts = (
        (files(package) / name).read_text("utf-8") for name in ("page.html", "page.css", *scripts)
    )
    script = "\n".join(parts)
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    allowed = f"; script-src 'sha256-{script_hash}'" if scripts else ""
    fields |= {"title": title, "style": style, "script": script, "allowed": allowed}
    start, end = (Template(part).substitute(fields) for part in (_HEAD + page).split("$content"))
    return start, end
