"""Grows exact copies across changed, dropped and added words, with the affine-gap aligner."""

from collections.abc import Callable, Sequence
from itertools import takewhile

import numpy as np

from mwe_align.kernels import alignment

# One more equal word pays for one changed, dropped or added word. A gap of k words costs 1 + 2k.
_MATCH, _COSTS = 4, (3, 1, 2, 0)
_WINDOW = 32  # tokens that are aligned at a time
_FIRM_LENGTH = 4  # an exact copy of so many tokens is not chance, so no neighbour may take it apart

Links = list[tuple[int, int]]  # equal tokens in order: each one's place in the target, and in the source


def grow(
    copies: list[Links],
    source: Sequence[int],
    target: Sequence[int],
    source_range: Callable[[int], range],
    whole_words: Callable[[Links], Links],
) -> list[Links]:
    """Extend each exact copy, longest first, on both sides for as long as it aligns with its source.

    So all of `it closed in May` is one span from `it opened in May`. `source` and `target` are tokens as
    numbers. `source_range` gives the range of the one source that holds a place. `whole_words` drops the
    links of words that are only partly linked.
    """
    copy_at = {place: copy for copy in copies for place, _ in copy}
    free = set(range(len(target)))

    def reach(edge: tuple[int, int], step: int) -> Links:
        links = [edge]
        while True:
            (here, there), own = links[-1], source_range(edge[1])
            places = _run(here, step, free.__contains__), _run(there, step, own.__contains__)
            found = _extension(places, target, source)
            while (firm := _broken_copy(found, places[0], copy_at)) is not None:
                places = places[0][: places[0].index(firm)], places[1]
                found = _extension(places, target, source)
            if not found:
                return links[1:]
            links += found

    grown = []
    for copy in sorted(copies, key=len, reverse=True):
        if links := [link for link in copy if link[0] in free]:
            if len(links) > 1:
                links = whole_words([*reversed(reach(links[0], -1)), *links, *reach(links[-1], 1)])
            free.difference_update(range(links[0][0], links[-1][0] + 1))
            grown.append(links)
    return sorted(grown)


def _run(start: int, step: int, is_open: Callable[[int], bool]) -> list[int]:
    return list(takewhile(is_open, range(start + step, start + step * (_WINDOW + 1), step)))


def _extension(places: tuple[list[int], list[int]], target: Sequence[int], source: Sequence[int]) -> Links:
    """The links of the best alignment from the start of both lists of places, if it gains anything."""
    here, there = places
    # Both sides open with a token that is worth more than the rest, so the local alignment starts there.
    tokens = [-2, *(target[place] for place in here), -2, *(source[place] for place in there)]
    numbers = np.unique(tokens, return_inverse=True)[1].astype(np.int32)
    points = np.full(len(tokens), _MATCH, np.int32)
    points[0] = 2 * _MATCH * _WINDOW
    table, work = alignment.scratch_for(_WINDOW + 1)
    middle = len(here) + 1
    alignment.find_fragments(numbers, (0, middle), (middle, len(tokens)), points, _COSTS, table, work)
    matched = np.flatnonzero(work[alignment.FRAGMENT, 1:middle] == 0).tolist()
    return [(here[at], there[work[alignment.PARTNER, at + 1] - 1]) for at in matched]


def _broken_copy(found: Links, places: list[int], copy_at: dict[int, Links]) -> int | None:
    """The first place of a long exact copy that the new links `found` would break up, or None."""
    matched = {place for place, _ in found}
    for place in places[: places.index(found[-1][0]) + 1] if found else ():
        copy = copy_at.get(place, [])
        if len(copy) >= _FIRM_LENGTH and any(each in places and each not in matched for each, _ in copy):
            return place
    return None
