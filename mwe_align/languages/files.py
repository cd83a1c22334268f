"""Reads the files in the languages' folders."""

import functools
from importlib.resources import files
from importlib.resources.abc import Traversable

ANY_LANGUAGE = "any"
UNSPACED_LANGUAGES = ("ja", "th", "zh")  # they put no spaces between words


def language_file(lang: str, name: str) -> Traversable:
    """The file `name` in the folder of the language with this code. It need not exist."""
    return files("mwe_align.languages") / lang / name


def words_under(heading: str, file: Traversable) -> list[str]:
    """The words from the line `[heading]` of a file up to the next heading."""
    return file.read_text("utf-8").partition(f"[{heading}]")[2].partition("[")[0].split()


@functools.cache
def word_list(lang: str, heading: str) -> frozenset[str]:
    """The words under `[heading]` in the language's `words.txt` and, English aside, in the general one."""
    folders = [lang] if lang == "en" else [lang, ANY_LANGUAGE]
    listings = (language_file(folder, "words.txt") for folder in folders)
    return frozenset(word for file in listings if file.is_file() for word in words_under(heading, file))
