"""What TextBlob's lexicon says about English forms, as the attributes that the tagger weighs."""

import functools
import sys
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path


def read_word_tags() -> dict[str, str]:
    """TextBlob's words, each with its commonest Penn tag.

    The file is read directly, since importing TextBlob would take longer than tagging a book.
    """
    package = find_spec("textblob")
    assert package and package.origin
    text = (Path(package.origin).parent / "en" / "en-lexicon.txt").read_text("utf-8")
    words_and_tags = text[text.index("\n", text.rindex("\n;;; ") + 1) :].split()  # after the credits
    return dict(zip(words_and_tags[::2], map(sys.intern, words_and_tags[1::2]), strict=True))


def lexicon_entries(
    lexicon: Mapping[str, str], forms: Sequence[str], lowers: Sequence[str], lemmas: Sequence[str]
) -> tuple[list[str], list[str], list[str]]:
    """Three lists with a string for each form.

    They have its spelling without capitals for emphasis, its Penn tag in the lexicon or else its last letter,
    and a key made of the tags of its lemma and its other forms.
    """
    entry = lexicon.get
    plain, known, families = [], [], []
    for form, lower, lemma in zip(forms, lowers, lemmas, strict=True):
        own = entry(lower)
        if own and form.isupper() and len(form) > 1 and form != "US":
            form = lower
        plain.append(form)
        known.append((form != lower and entry(form)) or own or lower[-1])
        inflects = f"{lemma.removesuffix('e')}ed" in lexicon or f"{lemma}{lemma[-1]}ed" in lexicon
        families.append(_family(own, entry(lemma), entry(f"{lemma}s"), inflects))
    return plain, known, families


@functools.cache
def _family(*entries: str | bool | None) -> str:
    return " ".join(map(str, entries))
