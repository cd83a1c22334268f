"""The short lists of function words that ship with the package."""

import functools
from importlib.resources import files


@functools.cache
def word_list(lang: str, heading: str) -> frozenset[str]:
    """The words under `[heading]` in the language's file, or in the general one if it has none."""
    listing = files("mwe_align") / "resources" / f"words_{'en' if lang == 'en' else 'any'}.txt"
    _, _, section = listing.read_text("utf-8").partition(f"[{heading}]")
    return frozenset(section.partition("[")[0].split())
