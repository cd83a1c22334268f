"""What TextBlob's lexicon says about English forms, as the attributes that the tagger weighs."""

import functools
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path


def read_word_tags() -> dict[str, str]:
    """TextBlob's words, each with its commonest Penn tag.

    The file is read directly, since importing TextBlob would take longer than tagging a book.
    """
    package = find_spec("textblob")
    assert package and package.origin
    lines = (Path(package.origin).parent / "en" / "en-lexicon.txt").read_text("utf-8").splitlines()
    return {word: tag for word, _, tag in (line.partition(" ") for line in lines)}


def lexicon_entries(
    lexicon: Mapping[str, str], forms: Sequence[str], lemmas: Sequence[str]
) -> tuple[list[str], list[str], list[str]]:
    """For each form: its spelling without capitals for emphasis, its entry, and those of its relatives."""
    entry, has = lexicon.get, lexicon.__contains__
    lowers = list(map(str.lower, forms))
    entries = list(map(entry, lowers))
    plain = [
        lower if own and form.isupper() and len(form) > 1 and form != "US" else form
        for form, lower, own in zip(forms, lowers, entries, strict=True)
    ]
    known = [entry(form) or own or lower[-1] for form, lower, own in zip(plain, lowers, entries, strict=True)]
    inflects = [has(f"{lemma.removesuffix('e')}ed") or has(f"{lemma}{lemma[-1]}ed") for lemma in lemmas]
    plurals = [entry(f"{lemma}s") for lemma in lemmas]
    return plain, known, list(map(_family, entries, map(entry, lemmas), plurals, inflects))


@functools.cache
def _family(*entries: str | bool | None) -> str:
    return " ".join(map(str, entries))
