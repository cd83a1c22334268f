"""A lexicon's tokens and patterns as columns, so that a rule is applied to all of its rows at once."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mwe_align.base.arrays import Flags, Ints
from mwe_align.base.settings import MAX_FRAME_WORDS
from mwe_align.patterns.pattern import NO_WORD, Needs, Pattern, keys_of
from mwe_align.patterns.ragged import Ragged, for_each_word
from mwe_align.text.corpus import Vocabulary

_NEEDS = [Needs(bits) for bits in range(2 * max(Needs))]


@dataclass(frozen=True)
class TokenColumns:
    """Many `ExpressionTokens`, with each word as its id in `vocabulary`."""

    vocabulary: Vocabulary
    forms: Ragged
    lemmas: Ragged
    plain: Ragged
    tags: Ragged
    slots: Ints
    broken: Flags

    def __getitem__(self, rows: Ints) -> "TokenColumns":
        taken = self.tags.holding(np.arange(len(self.tags.values)))[rows]
        columns = self.forms, self.lemmas, self.plain, self.tags
        forms, lemmas, plain, tags = (taken.holding(column.values[taken.values]) for column in columns)
        return TokenColumns(self.vocabulary, forms, lemmas, plain, tags, self.slots[rows], self.broken[rows])


@dataclass(frozen=True)
class PatternColumns:
    """Many `Pattern`s, with each word as its id in `vocabulary`, and the lexicon's row that each is for."""

    vocabulary: Vocabulary
    row: Ints
    words: Ragged
    slots: Ints
    needs: Ints
    frame: Flags
    joined: Ints  # or NO_WORD

    @staticmethod
    def of(numbered: Iterable[tuple[int, Pattern]], vocabulary: Vocabulary) -> "PatternColumns":
        """From patterns, each with its row."""
        pairs = list(numbered)
        reachable = (1 << MAX_FRAME_WORDS) - 1
        cells = [
            (row, slots & reachable, needs, frame, vocabulary.add(joined) if joined else NO_WORD)
            for row, (_, slots, needs, frame, joined) in pairs
        ]
        row, slots, needs, frame, joined = np.array(cells, np.int32).reshape(-1, 5).T
        words = Ragged.of([pattern.words for _, pattern in pairs], vocabulary)
        return PatternColumns(vocabulary, row, words, slots, needs, frame > 0, joined)

    @staticmethod
    def for_each_row(vocabulary: Vocabulary, words: Ragged, slots: Ints, frame: Flags) -> "PatternColumns":
        """One pattern for each row, which needs nothing and is no separable verb."""
        row = np.arange(len(words), dtype=np.int32)
        needs, joined = np.zeros(len(row), np.uint8), np.full_like(row, NO_WORD)
        return PatternColumns(vocabulary, row, words, slots, needs, frame, joined)

    @staticmethod
    def join(parts: Sequence["PatternColumns"]) -> "PatternColumns":
        """One or more parts that share their vocabulary, end to end."""
        names = "row", "slots", "needs", "frame", "joined"
        columns = {name: np.concatenate([getattr(part, name) for part in parts]) for name in names}
        return PatternColumns(
            parts[0].vocabulary, words=Ragged.join([each.words for each in parts]), **columns
        )

    def __len__(self) -> int:
        return len(self.row)

    def __getitem__(self, at: Ints | Flags) -> "PatternColumns":
        columns = self.slots[at], self.needs[at], self.frame[at], self.joined[at]
        return PatternColumns(self.vocabulary, self.row[at], self.words[at], *columns)

    def numbered(self) -> list[tuple[int, Pattern]]:
        """The reverse of `of`."""
        strings = self.vocabulary.strings
        needs = map(_NEEDS.__getitem__, self.needs.tolist())
        joined = ("" if each == NO_WORD else strings[each] for each in self.joined.tolist())
        columns = self.words.tuples(strings), self.slots.tolist(), needs, self.frame.tolist(), joined
        return list(zip(self.row.tolist(), map(Pattern, *columns), strict=True))

    def derived(self, rule: Callable[[Pattern], Iterable[Pattern]]) -> "PatternColumns":
        """What a rule makes of each pattern. This goes one by one, so choose the patterns first."""
        made = ((row, each) for row, pattern in self.numbered() for each in rule(pattern))
        return PatternColumns.of(made, self.vocabulary)

    def respelled(self, spell: Callable[[str], str]) -> "PatternColumns":
        """The patterns with each word replaced."""
        ids = for_each_word(self.words.values, self.vocabulary, lambda word: self.vocabulary.add(spell(word)))
        return replace(self, words=self.words.holding(ids))

    def keys(self) -> Ints:
        """A 64-bit hash of what each pattern matches: its words and slots, and whether it is a frame."""
        return keys_of(np.column_stack([self.words.keys(), self.slots, self.frame]))
