"""The built-in English tagger: a word's entries in TextBlob's lexicon, weighed against its neighbours."""

import functools
from importlib.util import find_spec
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from mwe_align.base.arrays import Ints
from mwe_align.base.tags import Tag
from mwe_align.kernels.tagger import FAMILY, LEXICON, OPEN, SHAPE, SUFFIX, WORD, tag_tokens
from mwe_align.languages.files import language_file

WEIGHTS = language_file("en", "tagger.npz")
ATTRIBUTES = 6


def read_word_tags() -> dict[str, str]:
    """TextBlob's words, each with its commonest Penn tag.

    The file is read directly, since importing TextBlob would take longer than tagging a book.
    """
    package = find_spec("textblob")
    assert package and package.origin
    lines = (Path(package.origin).parent / "en" / "en-lexicon.txt").read_text("utf-8").splitlines()
    return {word: tag for word, _, tag in (line.partition(" ") for line in lines)}


class EnglishTagger:
    """Gives universal tags to English tokens, by the fitted weights in `languages/en`."""

    def __init__(self, lexicon: dict[str, str]) -> None:
        self._lexicon = lexicon

    @functools.cached_property
    def _weights(self) -> Ints:
        with WEIGHTS.open("rb") as file:
            weights: Ints = np.load(file)["weights"]
        return weights

    def attributes(self, forms: list[str], lemmas: list[str], fixed: list[Tag | None]) -> Ints:
        """A row of what the tagger knows for each form. `fixed` holds the tags that spelling gives."""
        entry, has = self._lexicon.get, self._lexicon.__contains__
        lowers = list(map(str.lower, forms))
        entries = list(map(entry, lowers))
        # Capitals on a word that the lexicon has are for emphasis, and make no acronym.
        forms = [
            lower if own and form.isupper() and len(form) > 1 and form != "US" else form
            for form, lower, own in zip(forms, lowers, entries, strict=True)
        ]
        known = [
            entry(form) or own or lower[-1] for form, lower, own in zip(forms, lowers, entries, strict=True)
        ]
        inflects = [has(f"{lemma.removesuffix('e')}ed") or has(f"{lemma}{lemma[-1]}ed") for lemma in lemmas]
        plurals = [entry(f"{lemma}s") for lemma in lemmas]
        rows = np.full((len(forms), ATTRIBUTES), OPEN, np.uint32)
        rows[:, WORD] = _hashes(lowers)
        rows[:, LEXICON] = _hashes(known)
        rows[:, FAMILY] = list(map(_family, entries, map(entry, lemmas), plurals, inflects))
        rows[:, SUFFIX] = _hashes([lower[-3:] for lower in lowers])
        rows[:, SHAPE] = [
            (1 if form.isalpha() else 5) + form[0].isupper() + 2 * form.isupper() for form in forms
        ]
        if marks := [row for row, tag in enumerate(fixed) if tag is not None]:
            rows[marks] = [_fixed_row(fixed[row], forms[row] == "-") for row in marks]
        return rows

    def tag(self, attributes: Ints, forms: Ints, opens: Ints) -> NDArray[np.uint8]:
        """A tag for each token.

        `forms` are their rows in `attributes`, and `opens` is set where a clause starts.
        """
        tags = np.empty(len(forms), np.uint8)
        tag_tokens(attributes, forms, opens, self._weights, tags)
        return tags


def _hashes(texts: list[str]) -> list[int]:
    return list(map(crc32, map(str.encode, texts)))


@functools.cache
def _family(*entries: str | bool | None) -> int:
    return crc32(" ".join(map(str, entries)).encode())


@functools.cache
def _fixed_row(tag: Tag, is_hyphen: bool) -> tuple[int, ...]:
    return int(tag), *_hashes([f"{tag.name}{is_hyphen}"]) * (ATTRIBUTES - 1)
