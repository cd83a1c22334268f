"""Cuts off the prepositions and conjunctions that Arabic and Hebrew write onto a word: `ובבית` is `ו ב בית`.

The profile lists them. Whether a word's first letters are one is weighed as a treebank taught, mostly by how
common the rest is in general language, alone and with each of the others. So `בבית` is cut, and `בית` is not.
"""

import math
from collections.abc import Mapping
from functools import cached_property
from zlib import crc32

from mwe_align.base.arrays import Ints
from mwe_align.languages.frequencies import general_list
from mwe_align.languages.profile import Profile
from mwe_align.text.analysis.tokenizer import Splitter

PREFIX_ROWS = 1 << 17  # of the weights
IS_PREFIX = 1  # the column that weighs for a cut, against column 0
_SHORTEST_WORD, _MOST_PREFIXES = 2, 4
_RAREST = 5e-9


class Prefixes:
    """Knows a language's prefixes and its article. Without `weights` it gives only `features`."""

    def __init__(self, profile: Profile, weights: Ints | None = None) -> None:
        self._profile, self._article = profile, profile.bound_article
        self._longest_first = sorted(profile.prefixes, key=lambda each: (-len(each), each))
        self._odds = [] if weights is None else (weights[:, IS_PREFIX].astype(int) - weights[:, 0]).tolist()

    def splitter(self, split: Splitter) -> Splitter:
        """A Splitter that cuts the tokens of another further."""

        def split_piece(piece: str) -> list[tuple[int, int]]:
            spans = []
            for start, end in split(piece):
                before = ""
                for _ in range(_MOST_PREFIXES):
                    if not (before := self._prefix_of(piece[start:end], before)):
                        break
                    spans.append((start, start := self._past(before, piece, start, end)))
                spans.append((start, end))
            return spans

        return split_piece

    def without_article(self, form: str) -> str:
        """`הספר` gives `ספר`, but `הצעה` stays. The article is no token, so that it parts no expression."""
        word = self._profile.fold(form)
        has_article = self._article in self.candidates(word, True) and self._is_cut(word, self._article, "")
        return form[self._past(self._article, form, 0, len(form)) :] if has_article else form

    def candidates(self, word: str, article: bool = False) -> list[str]:
        """The prefixes, or else the article, with which a folded word starts. The longest is first."""
        listed = filter(word.startswith, [self._article] if article else self._longest_first)
        return [
            each for each in listed if each and (word[len(each) + _SHORTEST_WORD - 1 :] or word[-1].isdigit())
        ]

    def features(self, word: str, prefix: str, before: str) -> list[int]:
        """The rows of the weights for cutting `prefix` off a folded word that follows the prefix `before`."""
        rest = word[len(prefix) :]
        (whole, definite, governed), (bare, bare_definite, bare_governed) = map(self._levels, (word, rest))
        size = min(len(rest), 6)
        # A whole word takes the article, and other prefixes. So does what is left after a true cut.
        shared = [
            (size, bare > 0, whole > 0),
            (bare - whole, bare > 0, whole > 0),
            (definite - whole, definite > 0),
            (governed - whole, governed > 0),
            (bare_definite - whole, bare_definite > 0, size > 3),
            (bare_governed - whole, bare_governed > 0, size > 3),
            (bare_governed - governed, size),
            rest[:1].isascii(),
        ]
        own = [
            *shared,
            word,
            rest[:1],
            rest[:2],
            (rest[:1], size),
            (rest[-2:], size),
            (rest[1:2], size),
            before,
        ]
        keys = [*enumerate([*shared, rest, rest[:2]]), *((prefix, *each) for each in enumerate(own))]
        return [crc32(repr(key).encode()) % PREFIX_ROWS for key in keys]

    def _prefix_of(self, form: str, before: str) -> str:
        word = self._profile.fold(form)
        return next((each for each in self.candidates(word) if self._is_cut(word, each, before)), "")

    def _is_cut(self, word: str, prefix: str, before: str) -> bool:
        return bool(sum(map(self._odds.__getitem__, self.features(word, prefix, before))) > 0)

    def _past(self, prefix: str, text: str, start: int, end: int) -> int:
        """The offset after a prefix and its vowel marks."""
        stops = range(start + len(prefix), end)
        return next(
            (at for at in stops if len(self._profile.fold(text[start : at + 1])) > len(prefix)), end - 1
        )

    def _levels(self, word: str) -> list[int]:
        """How common a word is alone, with the article, and with any prefix, as logarithms from 0."""
        rate = self._rates.get
        rates = (
            rate(word, 0),
            rate(self._article + word, 0),
            sum(rate(each + word, 0) for each in self._longest_first),
        )
        return [round(math.log(max(each / _RAREST, 1))) for each in rates]

    @cached_property
    def _rates(self) -> Mapping[str, float]:
        return general_list(self._profile.dictionary.partition(":")[2] or self._profile.code)
