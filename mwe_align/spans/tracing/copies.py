"""Which source token each whole word of a target is copied from."""

import numpy as np

from mwe_align.base.arrays import Flags, Int32s, Ints
from mwe_align.kernels import copy_matching, roles, support
from mwe_align.spans.locating import locations
from mwe_align.spans.seeding import Texts
from mwe_align.spans.tracing.fuzzy import drop_parts_of_words, grow
from mwe_align.spans.tracing.pairs import Pairs
from mwe_align.spans.tracing.unspaced import LOOSE_WORD


class Copies:
    """The copies of some pairs that are judged already. Each array has a cell for each token of the targets.

    `origin` is its place among the sources, or -1, and `copy` a number for its span. `is_same` is false for
    one that is linked to another spelling. A changed number is copied from nowhere.
    """

    def __init__(self, pairs: Pairs, faults: Ints, ignore_case: bool, fuzzy: bool, min_span: int) -> None:
        self._pairs, form, split = pairs, pairs.tokens.form, pairs.split
        self._role = pairs.tokens.role[split:]
        self._is_joined = self._role & (roles.JOINED | roles.LOOSE) == roles.JOINED
        self.is_word: Flags = (self._role & roles.WORD > 0) & ~self._is_joined
        keys, numbers = pairs.table.keys(ignore_case), np.empty(len(form), np.int32)
        form[split:][faults[split:] % support.CONTINUED == support.CHANGED] = 0
        support.number_forms(form, keys, pairs.ranges, np.zeros(len(keys), np.int32), numbers)
        for own in pairs.ranges.tolist() if fuzzy else ():
            self._number_misspelt(numbers, faults, *own)
        self.origin = origin = self._exact_origins(numbers)
        self.copy = np.cumsum((origin < 0) | (np.roll(origin, 1) < 0) | (np.diff(origin, prepend=0) != 1))
        for pair in range(len(pairs.ranges) * fuzzy):
            own = slice(*(pairs.targets[pair : pair + 2] - split))
            sources = Texts(numbers, pairs.bounds[pairs.firsts[pair] : pairs.firsts[pair + 1] + 1])
            grow(origin[own], self.copy[own], sources, numbers[split:][own], self._is_joined[own])
        self.is_same: Flags = (origin >= 0) & (keys[form[origin]] == keys[form[split:]])
        is_kept = self._is_long_enough(min(max(min_span, 1), len(form)))[self.copy]
        origin[~is_kept] = -1
        self.is_same &= is_kept

    def _number_misspelt(
        self, numbers: Ints, faults: Ints, low: int, high: int, first: int, last: int
    ) -> None:
        """Give a target's unknown word the number of the sources' word that `locate` finds for it."""
        form, start, end, role = self._pairs.tokens
        is_plain = role[first:last] & (roles.NUMBER | roles.UNSPACED | roles.NEGATION) == 0
        places = first + np.flatnonzero(is_plain & (faults[first:last] == support.UNKNOWN))
        found = locations(self._pairs.text[start[low] : start[high - 1]], self._pairs.strings(places, places))
        for at, (begins, ends) in (
            (at, each.source_chars) for at, each in zip(places, found, strict=True) if each
        ):
            there = low + start[low : high - 1].searchsorted(start[low] + begins)
            if end[there] == start[low] + ends:
                if numbers[there] < 0:
                    numbers[low:high][form[low:high] == form[there]] = numbers[at]
                numbers[at] = numbers[there]

    def _exact_origins(self, numbers: Int32s) -> Ints:
        """From the left of each target, always the longest match in any of its sources."""
        split, bounds = self._pairs.split, self._pairs.targets - self._pairs.split
        sides = numbers[:split], self._pairs.sources, numbers[split:], bounds
        found = copy_matching.match_pairs(*sides, copy_matching.FRAGMENTS)
        origin = np.where(found < 0, -1, found + np.repeat(self._pairs.sources[:-1], np.diff(bounds)))
        if self._is_joined.any():
            # A match may have run into the start of a Chinese word, and the next one have taken the rest.
            # So each word goes by its last letter.
            last = np.flatnonzero(~np.roll(self._is_joined, -1))[np.cumsum(~self._is_joined) - 1]
            origin = origin[last] - (last - np.arange(len(last)))
            origin[(origin < 0) | (numbers[origin.clip(0)] != numbers[split:])] = -1
            drop_parts_of_words(origin, self._is_joined)
        return origin

    def _is_long_enough(self, min_span: int) -> Flags:
        """Whether each copy has so many words, and is more than a letter or two out of Thai or hiragana."""
        copy, is_loose = self.copy, self._role & roles.LOOSE > 0

        def count(wanted: Flags | bool) -> Ints:
            return np.bincount(copy[self.is_same & self.is_word & wanted], minlength=copy[-1] + 1)

        words = count(True)
        is_long: Flags = words >= min_span
        if is_loose.any():
            before, after = (np.roll(is_loose, step) & (np.roll(copy, step) != copy) for step in (1, -1))
            is_long &= (words >= LOOSE_WORD) | (count(~is_loose) > 0) | (count(before | after) == 0)
        return is_long
