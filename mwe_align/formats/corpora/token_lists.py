"""A list of tokens as pretokenized text, with the way back."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate

_WORD = re.compile(r"[^\s\u200b\x1b]+")  # the analyser cuts at zero-width spaces and colour codes too


class TokenList(str):
    """The tokens with a space after each. One inside a token becomes a hyphen, so that it stays one token."""

    tokens: list[str]
    _ends: list[int]  # of each token's space

    def __new__(cls, tokens: Sequence[str]) -> "TokenList":
        words = [each if each.isalpha() else "-".join(_WORD.findall(each)) for each in tokens]
        text = super().__new__(cls, " ".join([*words, ""]))
        text.tokens, text._ends = list(tokens), list(accumulate(len(word) + 1 for word in words))
        return text

    def span(self, start: int, end: int) -> tuple[int, int]:
        """The tokens that have some of these characters: 3:5 of `a bc d ` gives `(1, 2)`."""
        return bisect_right(self._ends, start + 1), bisect_left(self._ends, end) + 1

    def edited(self, edits: Sequence[tuple[int, int, str]]) -> list[str]:
        """The tokens after these edits of the text, which are in its order. A blank token is never lost."""
        tokens = list(self.tokens)
        for start, end, new in reversed(edits):
            if new != self[start:end]:
                own = slice(*self.span(start, end))
                tokens[own] = [new] * bool(new) + [each for each in tokens[own] if not _WORD.search(each)]
        return tokens
