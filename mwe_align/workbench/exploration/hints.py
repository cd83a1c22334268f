"""Tells somebody who typed `ADJ decision` or `decid*` how to write that."""

import re

from mwe_align.base.errors import notices
from mwe_align.formats.lists.cql import UNIVERSAL_TAGS, has_tokens
from mwe_align.patterns.notation import mark_slots

_EDGE_SLOT = re.compile(r"^\s*(?:\*+|…|\.{3})(?=\s)|(?<=\s)(?:\*+|…|\.{3})\s*$")
_EDGE_STAR = re.compile(r"^\*|\*$")
_OTHER_TAG = re.compile(r"\[[A-Z$]{2,5}\]")
_IN_TOKEN = re.compile(r'\[(?:"[^"]*"|[^\]"])*\]\S*|"[^"]*"\S*')


def give_hints(text: str, count: int) -> None:
    """Say if a slot at the edge was dropped, or if a query that found nothing looks like CQL."""
    pieces = re.findall(rf"{_IN_TOKEN.pattern}|\S+", _EDGE_SLOT.sub("[]", text))
    meant = " ".join(map(_as_token, pieces))
    if count:
        if _EDGE_SLOT.search(text) or (_EDGE_STAR.search(text) and not _EDGE_STAR.search(mark_slots(text))):
            notices.warning(f"a slot at the edge is left out; for an open word there, type '{meant[:300]}'")
    elif meant != " ".join(text.split()):
        notices.warning(f"nothing has just these words; if some are meant to be open, type '{meant[:300]}'")
    elif _OTHER_TAG.search(text) and not has_tokens(text):
        notices.warning(
            f"nothing has just these words; a tag in brackets is one of {', '.join(UNIVERSAL_TAGS)}"
        )
    elif re.search(r'\bword\s*=\s*"[^"]*[^\W\d][\s\'’][^\W\d]', text):
        notices.warning("a value is one word, and `don't` is two; type such words without brackets")


def _as_token(piece: str) -> str:
    """The token that a typed word may be meant as, or else the word."""
    names = piece.strip("[]<>{}_")
    if set((names if names == piece else names.upper()).split("|")) <= set(UNIVERSAL_TAGS):
        return f"[{names.upper()}]"
    if found := re.fullmatch(r"""(word|lemma|pos)(!?=)["']?([^"']+)["']?""", piece):
        return f'[{found[1]}{found[2]}"{found[3]}"]'
    if _IN_TOKEN.fullmatch(piece) and not re.fullmatch(r'"[^"]*[*|][^"]*"', piece):
        return piece
    word = piece.strip('"')
    if any(map(str.isalpha, word)) and re.search(r"\*|\.\+|\w\?\w|\w\[\w+\]", word):
        return '[word="' + re.sub(r"(?<![.\]])\*", ".*", word) + '"]'
    return f'[lemma="{word.strip("()")}"]' if re.fullmatch(r"\(?\w+(?:\|\w+)+\)?", word) else piece
