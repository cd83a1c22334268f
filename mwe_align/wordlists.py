"""The short lists of function words that ship with the package."""

import functools
from importlib.resources import files


@functools.cache
def word_list(lang: str, heading: str) -> frozenset[str]:
    """The words under `[heading]` in the language's file and, English aside, in the general one."""
    words: set[str] = set()
    for name in [lang] if lang == "en" else [lang, "any"]:
        if (listing := files("mwe_align") / "resources" / f"words_{name}.txt").is_file():
            words.update(listing.read_text("utf-8").partition(f"[{heading}]")[2].partition("[")[0].split())
    return frozenset(words)
