"""The frame of a web page that needs no other file."""

import base64
import hashlib
from collections.abc import Sequence
from importlib.resources import files
from string import Template


def page_ends(package: str, libraries: Sequence[str] = ()) -> tuple[str, str]:
    """What stands before and after `$content` in a package's page.html, with its page.css and page.js in it.

    `libraries` are more script files of the package, which go before page.js in one script. The page names
    that script's hash, so that a browser runs no other.
    """
    names = "page.html", "page.css", *libraries, "page.js"
    page, style, *scripts = ((files(package) / name).read_text("utf-8") for name in names)
    script = "\n".join(scripts)
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    start, end = (
        Template(part).substitute(style=style, script=script, script_hash=script_hash)
        for part in page.split("$content")
    )
    return start, end
