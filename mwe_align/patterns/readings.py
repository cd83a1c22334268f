"""The patterns that the rows of a lexicon may stand for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from mwe_align.base.arrays import Flags, Ints, find
from mwe_align.base.settings import FRAME_KIND, WORD_KIND, Mining
from mwe_align.base.tags import Tag
from mwe_align.formats.lists.lexicons import LexiconRow
from mwe_align.patterns.columns import PatternColumns
from mwe_align.patterns.guesses import (
    all_loosened,
    all_separated,
    as_verbs_in_a_list_of_verbs,
    in_other_persons,
)
from mwe_align.patterns.parser import (
    as_nouns,
    contracted_or_not,
    dictionary_lemma,
    has_wide_slot,
    inflected_verbs,
    is_long_as_frame,
    mark_slots,
    most_words,
    plain_pattern,
    spelling_key,
    split_all,
    tokenise_all,
    with_possessive,
    words_in,
)
from mwe_align.patterns.pattern import POSSESSIVE, SLOT, Needs, Pattern, keys_of
from mwe_align.patterns.ragged import Ragged, among, for_each_word
from mwe_align.text.analysis.language import Language
from mwe_align.text.spelling import LINKS

_LINK = re.compile("|".join(map(re.escape, LINKS)))


def readings_of(
    entries: Sequence[LexiconRow], language: Language, min_length: int = Mining.min_length
) -> list[list[Pattern]]:
    """`LexiconReader.patterns` for any analyser's lemmas, row by row, with each row's own pattern first."""
    columns = LexiconReader(entries, language).patterns(min_length)
    patterns = [pattern for _, pattern in columns.numbered()]
    bounds = columns.row.searchsorted(np.arange(len(entries) + 1)).tolist()
    return [patterns[low:high] for low, high in pairwise(bounds)]


class LexiconReader:
    """Works out the patterns of all rows at once. Flags have a cell for each row.

    With `foreign` the patterns are for any analyser's lemmas. Without, they are for the built-in ones, and
    for the row's very spelling, so that a wrong tag loses no match. `moves` is whether words may move.
    With `settles`, a row that `extract` wrote with our own analyser's lemmas `is_settled`: it has no pattern
    but its own.
    """

    def __init__(
        self,
        entries: Sequence[LexiconRow],
        language: Language,
        foreign: bool = True,
        moves: bool = True,
        settles: bool = False,
    ) -> None:
        self._entries, self._language, self._foreign, self._moves = entries, language, foreign, moves
        profile = self._profile = language.profile
        texts = [with_possessive(each.expression, profile)[0] for each in entries]
        self._has_owner = _flags([text != each.expression for text, each in zip(texts, entries, strict=True)])
        self._lines = list(map(mark_slots, texts))
        tokens = tokenise_all(self._lines, language, foreign)
        self._tokens = as_verbs_in_a_list_of_verbs(tokens) if moves and profile.omits_slots else tokens
        self._vocabulary = tokens.vocabulary
        self._frame = self._of_kind(FRAME_KIND) | is_long_as_frame(tokens.tags.length, tokens.broken)
        both = (f"{each.pattern} {each.expression}" for each in entries)
        self._frame |= _flags(["[" in text and has_wide_slot(text) for text in both])
        cells = (each.pattern and plain_pattern(each.pattern) for each in entries)
        self._own = replace(split_all(cells, self._vocabulary), frame=self._frame)
        self._is_typed = self._own.words.length == 0
        self.is_settled = _flags([settles and each.is_extracted for each in entries])
        if self.is_settled.any():
            self.is_settled &= self._has_own_lemmas()

    def patterns(self, min_length: int) -> PatternColumns:
        """The distinct patterns of each row, by row and with its own one first.

        There are none for a row that cannot match: fewer words than `min_length`, too many, or words parted
        by punctuation. At the usual length, a row of the kind `word` may have just one.
        """
        found = PatternColumns.join([self._own[~self._is_typed], *self._with_owner(), *self._as_written()])
        if self._profile.separable_verbs:
            found = self._with_verbs_in_parts(found)
        if self._moves and self._profile.reflexives:
            others = in_other_persons(found[self._is_typed[found.row]], self._language)
            found = PatternColumns.join([found, others])
        least = np.where(self._of_kind(WORD_KIND) & (min_length == Mining.min_length), 1, min_length)
        length, most = found.words.length, np.where(found.frame, most_words(True), most_words(False))
        keys = keys_of(np.column_stack([found.keys(), found.row, found.needs, found.joined + 1]))
        is_first = np.zeros(len(found), np.bool_)
        is_first[np.unique(keys, return_index=True)[1]] = True
        kept = np.flatnonzero(is_first & (least[found.row] <= length) & (length <= most))
        return found[kept[found.row[kept].argsort(kind="stable")]]

    def _of_kind(self, kind: str) -> Flags:
        return _flags([each.kind.lower() == kind for each in self._entries])

    def _has_own_lemmas(self) -> Flags:
        """Whether each word of a row's pattern is a lemma of its expression, or a part of one."""
        own, lemmas, parts = self._own.words, self._tokens.lemmas, self._vocabulary.parts()
        given = lemmas.row << 32 | lemmas.values
        wholes = given[np.isin(lemmas.values, list(parts))].tolist()
        given = np.append(
            given,
            np.array([each >> 32 << 32 | part for each in wholes for part in parts[each & 0xFFFFFFFF]], int),
        )
        is_given = find(own.row << 32 | own.values, given) >= 0
        return ~own.any(~is_given & ~among(own.values, [POSSESSIVE], self._vocabulary))

    def _shown(self, words: Ragged) -> PatternColumns:
        """A pattern for each row, of one spelling of its tokens."""
        return PatternColumns.for_each_row(self._vocabulary, words, self._tokens.slots, self._frame)

    def _spellings(self) -> list[Ragged]:
        tokens = self._tokens
        return [tokens.lemmas, tokens.plain, tokens.forms] if self._foreign else [tokens.lemmas]

    def _with_owner(self) -> Iterator[PatternColumns]:
        """The patterns with POSSESSIVE in place of its stand-in, and a slot after it: `his own mind`."""
        tokens = self._tokens
        rows = self._has_owner & self._is_typed & ~self._frame & ~tokens.broken
        if not rows.any():
            return
        is_owner = among(tokens.forms.values, [min(self._profile.possessives)], self._vocabulary)
        slots = tokens.slots | tokens.forms.bits(is_owner)
        for words in self._spellings():
            owned = words.holding(np.where(is_owner, self._vocabulary.add(POSSESSIVE), words.values))
            yield replace(self._shown(owned), slots=slots)[rows]

    def _as_written(self) -> Iterator[PatternColumns]:
        """The patterns of the rows' expressions, by each way of finding their lemmas."""
        tokens, own, profile = self._tokens, self._own.words, self._profile
        rows = ~self.is_settled & ~own.any(among(own.values, [POSSESSIVE], self._vocabulary))
        rows &= self._frame | ~(self._has_owner | tokens.broken)
        typed, needs = rows & self._is_typed, self._needs()
        # As in `fait divers` and `été indien`.
        nominal = as_nouns(tokens, inflected_verbs(tokens, 0), 0, self._language).lemmas
        spellings = [*((words, rows) for words in self._spellings()), (nominal, typed)]
        for number, (words, chosen) in enumerate(spellings):
            is_new = words.any(words.values != tokens.lemmas.values) | (number == 0)
            for shown in self._contracted_or_not(words, chosen & is_new):
                yield from self._fitted_to_own(shown[~self._is_typed[shown.row]])
                shown = shown[self._is_typed[shown.row]]
                yield replace(shown, needs=needs[shown.row])
                yield all_loosened(shown, tokens, profile, self._moves)
        if not self._foreign:
            for shown in self._contracted_or_not(tokens.forms, rows):
                yield replace(shown.respelled(partial(spelling_key, profile=profile)), needs=needs[shown.row])
        for spaced in self._as_spaced(np.flatnonzero(typed & ~tokens.broken)):
            yield replace(spaced, needs=needs[spaced.row])

    def _needs(self) -> Ints:
        """`deal with` is not in `a deal with`, nor is `have questions` in `has questioned`."""
        tokens = self._tokens
        first, second, is_pair = tokens.tags.at(0), tokens.tags.at(1), (tokens.tags.length == 2) & self._moves
        is_verbal = (first == Tag.VERB) & (tokens.forms.at(0) == tokens.lemmas.at(0))
        has_particle = is_pair & is_verbal & np.isin(second, (Tag.ADP, Tag.ADV))
        has_object = is_pair & np.isin(first, (Tag.VERB, Tag.AUX)) & (second == Tag.NOUN)
        return np.select([has_object, has_particle], [Needs.NO_AUXILIARY, Needs.NO_NOUN])

    def _contracted_or_not(self, words: Ragged, rows: Flags) -> Iterator[PatternColumns]:
        """These rows' patterns, in parts that have at most one for each row."""
        if not rows.any():
            return
        shown, profile = self._shown(words)[rows & (words.length > 0)], self._profile
        sizes = for_each_word(shown.words.values, self._vocabulary, lambda word: len(words_in(word, profile)))
        has_contraction = shown.words.any(sizes != 1)
        yield shown[~has_contraction]
        both = [(row, contracted_or_not(each, profile)) for row, each in shown[has_contraction].numbered()]
        for at in range(2 if both else 0):
            yield PatternColumns.of(
                ((row, each[at]) for row, each in both if at < len(each)), self._vocabulary
            )

    def _fitted_to_own(self, shown: PatternColumns) -> Iterator[PatternColumns]:
        has_slots = (self._own.slots[shown.row] > 0) & ~shown.frame
        yield shown[~has_slots]
        pairs = zip(shown[has_slots].numbered(), self._own[shown.row[has_slots]].numbered(), strict=True)
        yield PatternColumns.of(
            ((row, _fitted(each, own)) for (row, each), (_, own) in pairs), self._vocabulary
        )

    def _as_spaced(self, rows: Ints) -> Iterator[PatternColumns]:
        """For tokenised input that keeps `long-term` whole, and Chinese that the user cut into words."""
        entries, lines = self._entries, self._lines.copy()
        if not self._foreign and self._profile.spaces:
            rows = rows[_flags([bool(_LINK.search(entries[row].expression)) for row in rows.tolist()])]
        for row in rows[self._has_owner[rows]].tolist():
            lines[row] = mark_slots(entries[row].expression)
        if self._foreign and not self._profile.lower_case:
            rows = rows[~self._is_cut_at_spaces(rows, lines)]
        spaced = split_all([lines[row] for row in rows.tolist()], self._vocabulary)
        spaced = replace(spaced, row=rows, frame=self._frame[rows])
        yield spaced.respelled(str.lower)
        if self._foreign:
            yield spaced.respelled(partial(dictionary_lemma, self._language))

    def _is_cut_at_spaces(self, rows: Ints, lines: Sequence[str]) -> Flags:
        """Whether each of these rows has plain words, one to a token, so that its spellings are all there."""
        plain = self._tokens.plain
        has_parts = plain.any(for_each_word(plain.values, self._vocabulary, lambda word: " " in word) > 0)
        pieces = (lines[row].replace(SLOT, "").split() for row in rows.tolist())
        words = np.array([len(each) if "".join(each).isalpha() else -1 for each in pieces], np.int64)
        is_cut: Flags = (plain.length[rows] == words) & ~has_parts[rows]
        return is_cut

    def _with_verbs_in_parts(self, found: PatternColumns) -> PatternColumns:
        """The patterns with their separable verbs in two parts, before or in place of the others."""
        own, tokens, knows = self._own, self._tokens, self._language.knows
        is_one_word = _flags([" " not in each.expression for each in self._entries]) & ~self._is_typed
        joined = [
            (row, each)
            for row, each in own[is_one_word].numbered()
            if self._entries[row].expression.lower() == "".join(each.words[::-1])
        ]
        of_own = all_separated(PatternColumns.of(joined, self._vocabulary), self._profile)
        may_be_verb = self._is_typed & (tokens.tags.at(-1) != Tag.NOUN)
        parted = all_separated(found[may_be_verb[found.row]], self._profile)
        # `fangen … an` is a verb in two parts, but `verfügen … über` is none.
        is_verb = for_each_word(parted.joined, self._vocabulary, lambda verb: not knows or knows(verb)) > 0
        replaced = np.append(of_own.row, parted.row[is_verb & (tokens.slots[parted.row] > 0)])
        return PatternColumns.join([of_own, parted, found[~np.isin(found.row, replaced)]])


def _flags(cells: Sequence[bool]) -> Flags:
    return np.array(cells, np.bool_)


def _fitted(shown: Pattern, pattern: Pattern) -> Pattern:
    """`shown` with the slots of `pattern`. In `make a decision`, one takes the place of the article."""
    extra = len(shown.words) - len(pattern.words)
    if extra < 0:
        return shown
    words: list[str] = []
    at = 0
    for place in range(len(pattern.words)):
        words.append(shown.words[at])
        spelled_out = extra > 0 and pattern.slots >> place & 1 and not shown.slots >> at & 1
        at, extra = at + 1 + spelled_out, extra - spelled_out
    return shown if extra else Pattern(tuple(words), pattern.slots)
