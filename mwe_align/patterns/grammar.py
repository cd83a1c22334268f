"""The base-phrase grammar, compiled into an automaton over tags so that no parser runs per gap."""

import functools
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mwe_align.base.arrays import Flags, Ints
from mwe_align.base.errors import InputError
from mwe_align.base.tags import Tag
from mwe_align.formats.reading import read_lines
from mwe_align.languages.profile import GENERAL, Profile

MAX_RULES = 1000
MAX_PHRASES = 200_000
MAX_LEMMAS = 200
MAX_STATES = 20_000

GENERAL_GRAMMAR = GENERAL / "base_phrases.cfg"
_SYMBOL = re.compile(r"""'([^']+)'|"([^"]+)"|(\S+)""")

# A left side and its right side, in which a terminal starts with a quote. The first left side is the start.
Rule = tuple[str, Sequence[str]]
Phrases = frozenset[tuple[str, ...]]


@dataclass(frozen=True)
class Automaton:
    """Reads words one at a time, and says when those so far are a base phrase."""

    literals: list[str]  # the lemmas that the grammar names; lemma k is column k + 1 of `moves`
    moves: Ints  # [state, literal, tag]; state 1 is the start and state 0 is dead
    accepts: Flags


def load_grammar(path: str | None, profile: Profile, longest: int) -> Automaton:
    """The automaton for phrases of up to `longest` words, from a file or else the language's grammar."""
    if path is None:
        return _built_in(profile, longest)
    return _compile(_expand(parse_rules(path), longest, path), path)


@functools.cache
def _built_in(profile: Profile, longest: int) -> Automaton:
    name = f"the grammar of {profile.lang}"
    return _compile(_expand(profile_rules(profile, name), longest, name), name)


def profile_rules(profile: Profile, name: str) -> list[Rule]:
    """The general rules and the profile's own, read without NLTK, whose import takes longer than a small run.

    Each line is a comment or a whole rule.
    """
    rules: list[Rule] = []
    for line in map(str.strip, f"{GENERAL_GRAMMAR.read_text('utf-8')}\n{profile.grammar}".splitlines()):
        if line and not line.startswith("#"):
            left, arrow, choices = line.partition("->")
            if not arrow:
                raise InputError(f"{name}: {line[:40]!r} is no rule; write rules such as NP -> 'DET' 'NOUN'")
            for right in map(_SYMBOL.findall, choices.split("|")):
                rules.append((left.strip(), [other or f"'{one or two}" for one, two, other in right]))
    return _checked(rules, name)


def parse_rules(path: str) -> list[Rule]:
    """The rules of a grammar file in NLTK's notation. Raises InputError for a fault in it."""
    from nltk.grammar import read_grammar, standard_nonterm_parser

    lines = list(read_lines(path))
    try:
        start, productions = read_grammar(lines, standard_nonterm_parser)
    except ValueError as error:
        cause = ": ".join(str(error).splitlines())
        raise InputError(f"{path}: {cause}; write rules such as NP -> 'DET' 'NOUN'") from None
    rules: list[Rule] = [
        (str(rule.lhs()), [f"'{symbol}" if isinstance(symbol, str) else str(symbol) for symbol in rule.rhs()])
        for rule in sorted(productions, key=lambda rule: rule.lhs() != start)
    ]
    return _checked(rules, path, str(start))


def _checked(rules: list[Rule], name: str, *needed: str) -> list[Rule]:
    if len(rules) > MAX_RULES:
        raise InputError(f"{name}: has more than the limit of {MAX_RULES:,} rules; remove some")
    defined = {left for left, _ in rules}
    for symbol in (*needed, *(symbol for _, right in rules for symbol in right)):
        if not symbol.startswith("'") and symbol not in defined:
            raise InputError(
                f"{name}: no rule defines {symbol}; add one, or quote it if it is a tag or lemma"
            )
        if symbol.startswith("'") and symbol.isupper() and symbol[1:] not in Tag.__members__:
            raise InputError(
                f"{name}: {symbol[1:]} is not a universal tag; use one such as NOUN, or lower case"
            )
    return rules


def _expand(rules: Sequence[Rule], longest: int, name: str) -> Phrases:
    """Every sequence of terminals that the start symbol derives, up to the length."""
    derived: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for symbol in {symbol for _, right in rules for symbol in right if symbol[0] == "'"}:
        derived[symbol] = {(symbol[1:] if symbol.isupper() else symbol[1:].lower(),)}
    sizes_seen: dict[int, list[int]] = {}
    changed = True
    while changed:
        changed = False
        for number, (left, right) in enumerate(rules):
            sizes = [len(derived[symbol]) for symbol in right]
            if sizes_seen.get(number) == sizes:
                continue
            sizes_seen[number], changed = sizes, True
            phrases: set[tuple[str, ...]] = {()}
            for symbol in right:
                fitting = [
                    [tail for tail in derived[symbol] if len(tail) <= room] for room in range(longest + 1)
                ]
                if sum(len(fitting[longest - len(head)]) for head in phrases) > MAX_PHRASES:
                    raise _too_large(name, f"{MAX_PHRASES:,} phrases")
                phrases = {head + tail for head in phrases for tail in fitting[longest - len(head)]}
            derived[left] |= phrases
    return frozenset(derived[rules[0][0]])


def _compile(phrases: Phrases, name: str) -> Automaton:
    """A state is the set of endings that may still follow."""
    literals = sorted({symbol for phrase in phrases for symbol in phrase} - set(Tag.__members__))
    if len(literals) > MAX_LEMMAS:
        raise _too_large(name, f"{MAX_LEMMAS} lemmas")
    states: list[Phrases] = [frozenset(), phrases]
    numbers = {endings: number for number, endings in reversed(list(enumerate(states)))}

    def number_of(endings: Phrases) -> int:
        if endings not in numbers:
            if len(states) == MAX_STATES:
                raise _too_large(name, f"{MAX_STATES:,} states")
            numbers[endings] = len(states)
            states.append(endings)
        return numbers[endings]

    moves = []
    for endings in states:  # grows as it is read
        after: dict[str, set[tuple[str, ...]]] = defaultdict(set)
        for ending in endings - {()}:
            after[ending[0]].add(ending[1:])
        by_tag = [frozenset(after[tag.name]) for tag in Tag]
        plain = [number_of(rest) for rest in by_tag]
        named = (
            [number_of(rest | after[word]) for rest in by_tag] if after[word] else plain for word in literals
        )
        moves.append(np.array([plain, *named], np.int16))
    return Automaton(literals, np.array(moves), np.array([() in endings for endings in states]))


def _too_large(name: str, limit: str) -> InputError:
    return InputError(f"{name}: expands past the limit of {limit}; simplify it or lower --max-gap")
