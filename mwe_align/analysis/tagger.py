"""The built-in English tagger: a word's entries in TextBlob's lexicon, weighed against its neighbours."""

import functools
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from zlib import crc32

import numpy as np

from mwe_align.arrays import Ints
from mwe_align.kernels.tagger import OPEN, tag_tokens
from mwe_align.tags import Tag

WEIGHTS = files("mwe_align") / "resources" / "tagger.npz"
ATTRIBUTES = 6


def read_lexicon() -> dict[str, str]:
    """Words and their commonest Penn tags. Importing TextBlob would take longer than tagging a book."""
    package = find_spec("textblob")
    assert package and package.origin
    lines = (Path(package.origin).parent / "en" / "en-lexicon.txt").read_text("utf-8").splitlines()
    return {word: tag for word, _, tag in (line.partition(" ") for line in lines)}


class EnglishTagger:
    def __init__(self, lexicon: dict[str, str]) -> None:
        self._lexicon = lexicon

    @functools.cached_property
    def _weights(self) -> Ints:
        with WEIGHTS.open("rb") as file:
            weights: Ints = np.load(file)["weights"]
        return weights

    def attributes(self, forms: list[str], lemmas: list[str], fixed: list[Tag | None]) -> list[int]:
        """What the tagger knows of each form, row after row. `fixed` holds the tags that spelling gives."""
        lexicon, entry = self._lexicon, self._lexicon.get
        rows: list[int] = []
        for form, lemma, tag in zip(forms, lemmas, fixed, strict=True):
            if tag is not None:
                rows += tag, *[_hash_of(tag.name, form == "-")] * 5
                continue
            lower = form.lower()
            own = known = entry(lower)
            shape = 1 if form.isalpha() else 5
            # Capitals on a word that the lexicon has are for emphasis, and make no acronym.
            if form != lower and not (own and form.isupper() and len(form) > 1 and form != "US"):
                known, shape = entry(form) or own, shape + form[0].isupper() + 2 * form.isupper()
            inflects = f"{lemma.removesuffix('e')}ed" in lexicon or f"{lemma}{lemma[-1]}ed" in lexicon
            family = _hash_of(own, " ", entry(lemma), " ", entry(f"{lemma}s"), " ", inflects)
            rows += (
                OPEN,
                crc32(lower.encode()),
                crc32((known or lower[-1]).encode()),
                family,
                crc32(lower[-3:].encode()),
                shape,
            )
        return rows

    def tag(self, attributes: Ints, forms: Ints, opens: Ints) -> Ints:
        """Tag tokens whose rows in `attributes` are `forms`. No context crosses a token that `opens`."""
        tags = np.empty(len(forms), np.uint8)
        tag_tokens(attributes, forms, opens, self._weights, tags)
        return tags


@functools.cache
def _hash_of(*parts: object) -> int:
    return crc32("".join(map(str, parts)).encode())
