"""Cuts text into tokens, in any language that puts spaces between words."""

import re
from collections.abc import Callable, Iterable

import regex

from mwe_align.languages.profile import Profile
from mwe_align.text.analysis.symbols import keep_symbols

Splitter = Callable[[str], list[tuple[int, int]]]  # token spans of normalised text that holds no space

_TOKEN = r"""(?:https?://|www\.)\S*[\w/]
    | (?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+
    | (?<!INNER)(?i:ELISION)
    | (?:LETTER{1,2}\.)(?:LETTER\.)+ | LETTER(?:\.LETTER)+(?!INNER)
    | \d+(?:[.,:/]\d+)+INNER*
    | (?<!INNER)'[sS](?!INNER|')
    | FIRSTINNER*(?:[JOINER]INNER+)*
    | (\S)\1*"""
# A mark on a pictograph, such as the frame of a keycap, is no part of the word after it.
_ANY_SCRIPT = {"LETTER": r"\p{L}", "FIRST": r"[\p{L}\p{N}]", "INNER": r"[\p{L}\p{Mn}\p{Mc}\p{N}]"}
_ASCII = {"LETTER": "[a-zA-Z]", "FIRST": "[a-zA-Z0-9]", "INNER": "[a-zA-Z0-9]"}


class ProfileTokenizer:
    """A Splitter by a language's profile: `don't` gives `do` and `n't`, and `l'eau` gives `l'` and `eau`.

    It never cuts a piece that has only letters.
    """

    def __init__(self, profile: Profile) -> None:
        self._abbreviations = profile.abbreviations
        initial = r"\p{L}" if profile.small_initials else r"(?!I)\p{Lu}"
        self._dotted = regex.compile(rf"(?:{initial}{'|[0-9]{1,3}|[IVX]+' * profile.dotted_ordinals})\.")
        own = {"ELISION": _any_of(profile.elisions), "JOINER": re.escape(profile.joiners)}
        self._any_token = regex.compile(_filled(_ANY_SCRIPT | own), regex.X)
        # The same tokens from the standard library's engine, which is several times as fast.
        self._ascii_token = re.compile(_filled(_ASCII | own), re.X | re.A)
        self._clitic = re.compile(f"(?<=.)(?:{_any_of(profile.clitics)})$", re.IGNORECASE)

    def may_hold_full_stop(self, form: str) -> bool:
        """Whether a form is an initial or an ordinal, whose full stop may turn out to be the sentence's."""
        return form[-1] == "." and self._dotted.fullmatch(form) is not None

    def __call__(self, piece: str) -> list[tuple[int, int]]:
        if piece.isalpha() or self.may_hold_full_stop(piece):
            return [(0, len(piece))]
        if piece[-1] in ".,;:!?)»" and (word := piece[:-1]).isalpha():
            if piece[-1] == "." and word.lower() in self._abbreviations:
                return [(0, len(piece))]
            return [(0, len(word)), (len(word), len(piece))]
        spans = []
        for token in (self._ascii_token if piece.isascii() else self._any_token).finditer(piece):
            start, end = token.span()
            if "'" in token[0] and (clitic := self._clitic.search(token[0])):
                spans += [(start, start + clitic.start()), (start + clitic.start(), end)]
            else:
                spans.append((start, end))
        return keep_symbols(piece, spans)


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, reverse=True))) or "(?!)"


def _filled(parts: dict[str, str]) -> str:
    return re.sub("|".join(parts), lambda name: parts[name[0]], _TOKEN)
