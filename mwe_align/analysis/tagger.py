"""The built-in English tagger: a word's entries in TextBlob's lexicon, weighed against its neighbours."""

import functools
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from zlib import crc32

import numpy as np

from mwe_align.arrays import Flags, Ints
from mwe_align.kernels.tagger import OPEN, tag_tokens
from mwe_align.tags import Tag

WEIGHTS = files("mwe_align") / "resources" / "tagger.npz"
ATTRIBUTES = 6
EDGE = np.zeros((1, ATTRIBUTES), np.int64)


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

    def attributes(self, form: str, lemma: str, fixed: Tag | None) -> tuple[int, ...]:
        """What the tagger knows of a form, in the kernel's column order. `fixed` is a tag by spelling."""
        if fixed is not None:
            mark = _hash(f"{fixed.name}{form == '-'}")
            return fixed, mark, mark, mark, mark, mark
        entry, lower = self._lexicon.get, form.lower()
        if len(form) > 1 and form.isupper() and lower in self._lexicon and form != "US":
            form = lower  # capitals for emphasis, not an acronym
        stem = lemma.removesuffix("e")
        inflects = any(f"{base}ed" in self._lexicon for base in (stem, lemma + lemma[-1]))
        family = f"{entry(lower)} {entry(lemma)} {entry(lemma + 's')} {inflects}"
        shape = form[0].isupper() + 2 * form.isupper() + 4 * (not form.isalpha()) + 1
        known = entry(form) or entry(lower) or lower[-1]
        return OPEN, _hash(lower), _hash(known), _hash(family), _hash(lower[-3:]), shape

    def tag(self, attributes: Ints, forms: Ints, opens: Flags) -> Ints:
        """Tag tokens whose rows in `attributes` are `forms`. No context crosses a token that `opens`."""
        return tag_tokens(np.vstack([attributes, EDGE]), forms, stretch_bounds(opens), self._weights)


def stretch_bounds(opens: Flags) -> Ints:
    return np.flatnonzero(np.append(opens, True))


def _hash(text: str) -> int:
    return crc32(text.encode("utf-8", "surrogatepass"))
