"""What an opened row of the report shows, in short lists, since a page holds thousands of them."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

import numpy as np

from mwe_align.base.settings import Scoring
from mwe_align.workbench.exploration.concordance import lines_of
from mwe_align.workbench.exploration.matches import PatternMatches
from mwe_align.workbench.exploration.usage import choose_members, fillers_of, forms_of, orders_of, star_of

_MEMBERS, _EXAMPLES, _FILLERS = 5, 3, 50
_CONTEXT_WORDS, _CONTEXT_CHARACTERS, _LONGEST_WORD = 3, 45, 30
_BLANK = " "


def details_of(matches: PatternMatches, scoring: Scoring, sources: Mapping[str, int]) -> list[Any]:
    """The six lists that panels.js shows of one row.

    They are its forms, its slots, some examples, the members of a star alignment, that alignment's agreeing
    columns, and its word orders if there are several. No form is left out, because the page searches them.
    """
    every, matches = matches, matches.in_one_order()
    members = choose_members(matches, _MEMBERS)
    star = star_of(matches, members, scoring).tolist()
    quoted = [matches[[*members[:-1][: _EXAMPLES - 1], members[-1]]]]
    if every.reordered.any() and not every.reordered.all():
        quoted.append(every[np.flatnonzero(every.reordered)[:1]])
    examples = [example for each in quoted for example in _examples(each, sources)]
    own, letters = matches.positions[members].tolist(), dict[int, str]()
    rows = (
        [*matches.beside(words[0], -_CONTEXT_WORDS), *row, *matches.beside(words[-1], _CONTEXT_WORDS)]
        for row, words in zip(star, own, strict=True)
    )
    aligned = [_member(matches, row, letters) for row in rows]
    agreeing = [star[0].index(position) + _CONTEXT_WORDS for position in own[0]]
    orders = orders_of(every) if every.reordered.any() else []
    return [forms_of(every), _slots(every), examples, aligned, agreeing, orders]


def _examples(matches: PatternMatches, sources: Mapping[str, int]) -> Iterator[list[Any]]:
    """Each match's file and line, then its text in pieces with their spaces. The odd pieces are its own."""
    lines, edges = lines_of(matches, _CONTEXT_CHARACTERS, cut_mark="…"), matches.spaced_edges()
    for line, pieces, is_spaced in zip(lines, matches.pieces(), edges, strict=True):
        others = [line.left, *pieces[1::2], line.right]
        for at, text in enumerate(others):
            before, after = [False, *is_spaced, False][2 * at : 2 * at + 2]
            others[at] = f"{' ' * before}{text}{' ' * after}" if text else " " * (before and after)
        yield [sources[line.file], line.line, others[0], *chain(*zip(pieces[::2], others[1:], strict=True))]


def _slots(matches: PatternMatches) -> list[list[Any]]:
    """Each slot that is ever filled: the words around it, its commonest fillers, and how many it has."""
    words, mark = matches.pattern.words, matches.pattern.slot_mark
    return [
        [f"{words[place]} {mark} {words[place + 1]}", fillers[:_FILLERS], len(fillers)]
        for place in matches.slots
        if (fillers := fillers_of(matches, place))
    ]


def _member(matches: PatternMatches, row: list[int], letters: dict[int, str]) -> list[str]:
    """A row's cells with tabs between, and a letter for each cell, which is the same for the same lemma."""
    lemmas = matches.words.lemma[row].tolist()
    keys = [
        _BLANK if position < 0 else letters.setdefault(lemma, chr(ord("A") + len(letters)))
        for position, lemma in zip(row, lemmas, strict=True)
    ]
    return ["\t".join(form[:_LONGEST_WORD] for form in matches.forms_at(row, "")), "".join(keys)]
