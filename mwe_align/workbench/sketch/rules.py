"""Parses the rules for grammatical relations. `languages/any/relations.txt` explains their notation."""

import functools
import re
from collections.abc import Iterator, Mapping
from enum import IntEnum
from typing import NamedTuple

from mwe_align.base.errors import InputError
from mwe_align.base.tags import Tag
from mwe_align.languages.profile import GENERAL, Profile

GENERAL_RELATIONS = GENERAL / "relations.txt"
_OWN_CLASSES = ("EDGE", "QUOTE", "BASE", "PARTICLE", "REFLEXIVE", "CAPITAL")
_MOST_NESTED = 8

_LINE = re.compile(r"(?P<name>\S+?)(?P<mark>:| =) (?P<body>.*?)(?: if (?P<negated>not )?(?P<key>\w+))?")
_ITEM = re.compile(r"(?P<mark>[<\[]?)(?P<tests>[^\s<>\[\]*?]+)[>\]]?(?P<times>[*?]?)")
_IS_PHRASE = re.compile(r"[\s&!]")  # and not just a list of classes


class Role(IntEnum):
    """What a word is to its head."""

    NONE = 0  # a rule for it keeps later rules from linking the word
    OBJECT = 1
    SUBJECT = 2
    MODIFIER = 3
    AND_OR = 4
    PARTICLE = 5
    PREPOSITION = 6


_ROLES = {role.name.lower().replace("_", "/"): role for role in Role}


class WordTest(NamedTuple):
    """A word passes if it is in one of the classes that are named or, if `negated`, in none."""

    negated: bool
    names: tuple[str, ...]


class RuleItem(NamedTuple):
    """A word that passes some `tests`, or else a group that is one of some `choices`."""

    tests: tuple[WordTest, ...] = ()
    choices: tuple[tuple["RuleItem", ...], ...] = ()
    times: str = ""  # or `*` or `?`
    mark: str = ""  # `[` for the rule's word and `<` for its head


class RelationRule(NamedTuple):
    """A rule's items in the order of the text, and the places among them of its word and its head."""

    role: Role
    items: tuple[RuleItem, ...]
    word: int
    head: int  # the word's own, if it has none


@functools.cache
def relation_rules(profile: Profile) -> list[RelationRule]:
    """The profile's own rules, and then the general ones. Raises InputError for a fault in them."""
    phrases: dict[str, str] = {}
    lines = []
    try:
        for line in f"{profile.relations}\n{GENERAL_RELATIONS.read_text('utf-8')}".splitlines():
            if not (line := line.strip()) or line.startswith("#"):
                continue
            found = _LINE.fullmatch(line)
            if not found or not hasattr(profile, found["key"] or "lang"):
                raise ValueError(f"{line[:60]!r} is no rule")
            if found["key"] and bool(getattr(profile, found["key"])) == bool(found["negated"]):
                continue
            if found["mark"] == ":":
                lines.append((found["name"], found["body"]))
            else:
                phrases.setdefault(found["name"], found["body"])
        return [_rule(role, body, phrases) for role, body in lines]
    except ValueError as error:
        raise InputError(
            f"the relations of {profile.lang}: {error}; {GENERAL_RELATIONS} shows their form"
        ) from None


def _rule(role: str, body: str, phrases: Mapping[str, str]) -> RelationRule:
    items, *others = _phrase(body, phrases, 0).choices
    marks = [item.mark if not item.times else "" for item in items]
    wanted = ["["] if role == "none" else ["<", "["]
    if role not in _ROLES or others or sorted(filter(None, marks)) != wanted:
        raise ValueError(f"{role}: {body[:60]} is no rule")
    return RelationRule(_ROLES[role], items, marks.index("["), marks.index(wanted[0]))


def _phrase(text: str, phrases: Mapping[str, str], depth: int) -> RuleItem:
    pieces = iter([*text.split(), ")"])
    group = _group(pieces, phrases, depth)
    if next(pieces, None):
        raise ValueError(f"{text[:60]!r} closes a group that it did not open")
    return group


def _group(pieces: Iterator[str], phrases: Mapping[str, str], depth: int) -> RuleItem:
    """The group that the pieces go on with, as far as its bracket."""
    if depth > _MOST_NESTED:
        raise ValueError("a phrase holds itself")
    choices: list[list[RuleItem]] = [[]]
    for piece in pieces:
        if piece in (")", ")*", ")?"):
            return RuleItem(choices=tuple(map(tuple, choices)), times=piece[1:])
        if piece == "/":
            choices.append([])
        else:
            choices[-1].append(
                _group(pieces, phrases, depth + 1) if piece == "(" else _item(piece, phrases, depth)
            )
    raise ValueError("a group is not closed")


def _item(piece: str, phrases: Mapping[str, str], depth: int) -> RuleItem:
    if not (found := _ITEM.fullmatch(piece)):
        raise ValueError(f"{piece[:60]!r} is no item")
    if _IS_PHRASE.search(phrase := phrases.get(found["tests"], "")):
        return _phrase(phrase, phrases, depth + 1)._replace(times=found["times"])
    tests = (
        WordTest(test.startswith("!"), tuple(_names(test.removeprefix("!"), phrases, depth)))
        for test in found["tests"].split("&")
    )
    return RuleItem(tuple(tests), (), found["times"], found["mark"])


def _names(text: str, phrases: Mapping[str, str], depth: int) -> Iterator[str]:
    for name in filter(None, text.split("|")):
        if name in phrases and depth <= _MOST_NESTED and not _IS_PHRASE.search(phrases[name]):
            yield from _names(phrases[name], phrases, depth + 1)
        elif name.isupper() and name not in Tag.__members__ and name not in _OWN_CLASSES:
            raise ValueError(f"{name[:60]} is no class")
        else:
            yield name
