"""The one compiler: from a lexicon's rows, a typed query or a file's examples to patterns.

A row's patterns depend on that row alone. Its cells decide which it gets:

    expression          pattern             patterns
    make a decision     make … decision     just that one, which matches what `extract` counted
    make a decision     (none)              `make a decision`, and `make … decision` where `make` is a verb
    Leben im Dorf       leben im dorf       that one, and `leben in der dorf`, since our lemmas are others
    safety valve        buffer tank         `safety valve`, since somebody has corrected the expression
    [ADJ] decision      (none)              an OpenPattern, whose words are conditions
"""

from collections.abc import Callable, Container, Iterator, Sequence
from functools import cache, partial
from operator import ne
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Flags, Ints, firsts
from mwe_align.base.errors import notices
from mwe_align.base.settings import FRAME_KIND, IDIOM_KIND, VERBAL_KINDS, WORD_KIND, Mining
from mwe_align.base.tags import Tag
from mwe_align.formats.lists.lexicons import Lexicon, LexiconRow
from mwe_align.patterns.columns import among, at, for_each_word, respelled, slots_after, without
from mwe_align.patterns.fit import Fit, fit_of, is_separable_verb
from mwe_align.patterns.guesses import (
    all_separated,
    in_other_persons,
    loosened,
    needs_of,
    with_spaced_words,
    with_verbs_first,
)
from mwe_align.patterns.letters import as_letters
from mwe_align.patterns.migration import as_once_written, in_our_tokens, with_slots_of
from mwe_align.patterns.notation import (
    contracted_or_not,
    has_wide_slot,
    is_long_as_frame,
    mark_slots,
    most_words,
    plain_pattern,
    spelling_key,
    with_possessive,
    words_in,
)
from mwe_align.patterns.open_words import OpenPattern, compile_open
from mwe_align.patterns.pattern import NO_WORD, POSSESSIVE, SLOT, Needs, Patterns, Reading, keys_of
from mwe_align.patterns.tokens import as_nouns, inflected_verbs, split_at_spaces, tokenise
from mwe_align.text.analysis.external_lemmas import dictionary_lemma, untagged_lemma
from mwe_align.text.analysis.language import Language
from mwe_align.text.corpus import Vocabulary
from mwe_align.text.spelling import LINKS

_LONG_ROW = 50  # characters; longer rows are compiled apart, so that they widen no matrix of the others


class Target(NamedTuple):
    """The text in which patterns will be looked for."""

    language: Language
    external: bool = False  # a file or a spaCy pipeline gave its lemmas
    moves: bool = True  # words may stand in another order
    usual_lemma: Callable[[str], str] | None = None  # of a form in lower case, if the corpus is at hand
    lemmas: Container[str] | None = None  # likewise, all of them

    @property
    def any_lemmas(self) -> bool:
        """Only with a morphology do our lemmas go by the tag, and so differ from the dictionary's."""
        return self.external or self.language.morphology is None


class Compiled(NamedTuple):
    """A lexicon's patterns, by row and with each row's most literal first."""

    patterns: Patterns
    vocabulary: Vocabulary  # of their words
    corrected: list[LexiconRow]  # the rows whose expression overrules their pattern
    open: dict[int, OpenPattern]  # by row, for those with open words, which have none of `patterns`


def compile_rows(rows: Sequence[LexiconRow], target: Target, min_length: int = Mining.min_length) -> Compiled:
    """The patterns that each row stands for.

    There are none for a row with fewer words than `min_length`, or with too many. At the usual length, a row
    of the kind `word` may have just one.
    """
    is_long = _flags([len(row.expression) > _LONG_ROW for row in rows])
    opened = compile_open(rows, target.language, target.any_lemmas)
    is_plain = ~np.isin(np.arange(len(rows)), list(opened))
    vocabulary, parts, is_corrected = Vocabulary(), [Patterns.of([], len)], np.zeros(len(rows), np.bool_)
    for numbers in filter(len, map(np.flatnonzero, (~is_long & is_plain, is_long & is_plain))):
        compiler = Compiler([rows[number] for number in numbers.tolist()], target, vocabulary)
        patterns = compiler.patterns(min_length)
        parts.append(patterns.adding(row=numbers[patterns.row].astype(np.int32)))
        is_corrected[numbers] = compiler.fit == Fit.OTHER_WORDS
    patterns = Patterns.join(parts)
    corrected = [rows[number] for number in np.flatnonzero(is_corrected).tolist()]
    return Compiled(patterns[patterns.row.argsort(kind="stable")], vocabulary, corrected, opened)


def tell_corrected(lexicon: Lexicon, corrected: Sequence[LexiconRow]) -> None:
    """Give one notice for all the rows whose expression overrules their pattern, if there are any."""
    if corrected:
        first, rows = corrected[0], f"{len(corrected):,} rows" if len(corrected) > 1 else "1 row"
        notices.warning(
            f"{lexicon.name}: in {rows} the expression has other words than the pattern, and is used in its "
            f"place: {first.expression[:60]!r}, not {first.pattern[:60]!r}"
        )


class Compiler:
    """Applies each rule to all of some rows at once. Its arrays have a cell for each row."""

    def __init__(self, rows: Sequence[LexiconRow], target: Target, vocabulary: Vocabulary) -> None:
        self._rows, self._target, self._vocabulary = rows, target, vocabulary
        language, profile = self._language, self._profile = target.language, target.language.profile
        self._any_lemmas = target.any_lemmas
        self._dictionary_lemma = cache(
            partial(untagged_lemma if target.external else dictionary_lemma, language)
        )
        expressions, cells, kinds, *_ = zip(*rows, strict=True)
        texts = [with_possessive(each, profile) for each in expressions]
        self._has_possessive = _flags(list(map(ne, texts, expressions)))
        self._lines, self._kinds = (
            list(map(mark_slots, texts)),
            np.array(list(map(cache(str.lower), kinds)), object),
        )
        tokens = self.tokens = tokenise(self._lines, language, vocabulary)
        own = split_at_spaces((cell and plain_pattern(cell) for cell in cells), vocabulary)
        self.fit = fit_of(expressions, self._kinds, tokens, own, language, vocabulary)
        self._is_typed = np.isin(self.fit, (Fit.NO_PATTERN, Fit.OTHER_WORDS))
        broken = tokens.broken
        self.frame = (self._kinds == FRAME_KIND) | is_long_as_frame(tokens.length, broken)
        self.frame |= _have_wide_slots(expressions) | (_have_wide_slots(cells) & ~self._is_typed)
        self.frame |= self._is_typed & broken & (tokens.slots > 0)  # `the more …, the more`
        self._is_punctuated = broken & self._is_typed & ~self.frame
        self._own = own.adding(
            frame=self.frame, row=np.arange(len(rows), dtype=np.int32), reading=Reading.EXACT
        )

    def patterns(self, min_length: int) -> Patterns:
        """The distinct patterns of the rows, with each row's most literal first."""
        parts = (
            *self._exact(),
            *self._migrated(),
            *self._with_possessive(),
            *self._typed(),
            *self._by_letters(),
        )
        found = Patterns.join(parts)
        if self._profile.separable_verbs:
            found = self._with_verbs_in_parts(found)
        if self._target.moves and self._profile.reflexives:
            others = in_other_persons(found[self._is_typed[found.row]], self._language, self._vocabulary)
            found = Patterns.join([found, others])
        least = np.where((self._kinds == WORD_KIND) & (min_length == Mining.min_length), 1, min_length)
        is_letters = found.reading == Reading.LETTERS  # which count as long as their row's finest cut
        is_short = found.length < least[found.row]
        if is_letters.any():
            is_short[is_letters] = (self._most_words() < least)[found.row[is_letters]]
        most = np.where(found.frame, most_words(True), most_words(False))
        kept = firsts(found.identities(found.row, found.reading == Reading.EXACT, is_letters))
        found = found[kept[(~is_short & (found.length <= most))[kept]]]
        needs = np.where(self._is_punctuated[found.row], Needs.PUNCTUATION, found.needs)
        return found.adding(slots=found.slots.astype(np.int32), needs=needs.astype(np.int8))

    def spellings(self) -> list[Ints]:
        """The rows' words, by each way of finding their lemmas that suits the target."""
        tokens, usual = self.tokens, self._target.usual_lemma
        ways = [tokens.lemmas]
        if usual:
            ways.append(respelled(tokens.forms, self._vocabulary, usual))
        if self._any_lemmas:
            ways.append(respelled(tokens.written, self._vocabulary, self._dictionary_lemma))
        return [*ways, tokens.forms] if usual or self._any_lemmas else ways

    def _literal(self, words: Ints, rows: Flags) -> Patterns:
        """These rows' expressions in one spelling. One with a contraction is there with and without it."""
        shown = self._own.adding(words=words, slots=self.tokens.slots, reading=Reading.LITERAL)[rows]
        if (is_punctuated := self._is_punctuated[shown.row]).any():
            marked = shown[is_punctuated]
            cells = np.dstack([marked.words, self.tokens.marks[marked.row]]).reshape(len(marked), -1)
            marked = marked.adding(words=without(cells, cells == NO_WORD)[:, : 2 * marked.length.max() - 1])
            shown = Patterns.join([shown[~is_punctuated], marked])
        has_contraction = self._has_contraction(shown.words)
        both = shown[has_contraction].derived(
            partial(contracted_or_not, profile=self._profile), self._vocabulary
        )
        return Patterns.join([shown[~has_contraction], both])

    def _has_contraction(self, words: Ints) -> Flags:
        sizes = for_each_word(words, self._vocabulary, lambda word: len(words_in(word, self._profile)), 1)
        return np.asarray((sizes != 1).any(axis=1))

    def _by_spelling(self, rows: Flags) -> Iterator[Patterns]:
        """The rows' very forms, so that a wrong tag, in the entry or in the text, loses no match."""
        if not self._any_lemmas:
            shown, key = self._literal(self.tokens.forms, rows), partial(spelling_key, profile=self._profile)
            yield shown.adding(words=respelled(shown.words, self._vocabulary, key), reading=Reading.OTHER)

    def _by_letters(self) -> Iterator[Patterns]:
        """The letters of both cells, unless the row and the text are both in our tokens."""
        if self._profile.cuts_words:
            rows = (self.fit != Fit.OUR_LEMMAS) | self._target.external
            if self._profile.prefixes:  # an earlier tagger may have chosen among our lemmas otherwise
                rows |= keys_of(self._own.words) != keys_of(self.tokens.lemmas)
            rows &= self.tokens.length > 0
            shown = self._own.adding(words=self.tokens.forms, slots=self.tokens.slots)
            own = self._own[rows & ~self._is_typed].derived(
                partial(as_once_written, profile=self._profile), self._vocabulary
            )
            both = Patterns.join([shown[rows & (self.frame | ~self.tokens.broken)], own])
            both = both.derived(lambda each: [as_letters(each, self._profile)], self._vocabulary)
            yield both.adding(reading=Reading.LETTERS)

    def _most_words(self) -> Ints:
        """Each row's most words by our tokens, its pattern or its spaces. Without spaces, two letters do."""
        pieces = [line.replace(SLOT, " ").split() for line in self._lines]
        sizes = [len(each) if self._profile.spaces else min(len("".join(each)), 2) for each in pieces]
        most: Ints = np.max([self.tokens.length, self._own.length * ~self._is_typed, np.array(sizes)], axis=0)
        return most

    def _exact(self) -> Iterator[Patterns]:
        """The column `pattern`."""
        needs = np.isin(self._kinds, VERBAL_KINDS) * np.int8(Needs.VERB)
        own = self._own.adding(needs=needs)[~self._is_typed]
        if self._profile.spaces_in_words:
            own = own.derived(partial(with_spaced_words, lemmas=self._target.lemmas), self._vocabulary)
        if self._profile.separable_verbs:
            own = own.adding(joined=self._joined_verbs(own))
        yield own
        if self._target.external:  # there, `im` may be one word, whose lemma by our analyser is `in der`
            rows = (self.fit == Fit.OUR_LEMMAS) & self._has_contraction(self.tokens.lemmas)
            yield self._with_own_slots(
                self._own.adding(words=self.tokens.lemmas, slots=self.tokens.slots)[rows]
            )

    def _joined_verbs(self, own: Patterns) -> Ints:
        """The column `joined`: the id of `anfangen` for the row that cites `fangen … an` so."""
        joined = np.full(len(own), NO_WORD, np.int32)
        rows = np.flatnonzero(among(at(own.words, -1), self._profile.particles, self._vocabulary))
        for row, pattern in zip(rows.tolist(), own[rows].unpacked(self._vocabulary.strings), strict=True):
            if is_separable_verb(self._lines[own.row[row]], pattern, self._profile):
                joined[row] = self._vocabulary.add("".join(pattern.words[::-1]))
        return joined

    def _migrated(self) -> Iterator[Patterns]:
        """For a pattern in the lemmas of another analyser or an earlier release, the same in ours."""
        is_untagged = self.fit == Fit.UNTAGGED
        rows = is_untagged | (self.fit == Fit.OTHER_LEMMAS)
        if rows.any():
            own = self._own[rows].derived(partial(in_our_tokens, profile=self._profile), self._vocabulary)
            rows &= self.frame | ~(self.tokens.broken | self._has_possessive)
            shown = [self._literal(self.tokens.lemmas, rows), *self._by_spelling(rows)]
            for each in own, *map(self._with_own_slots, shown):
                yield each.adding(reading=np.where(is_untagged[each.row], Reading.UNTAGGED, Reading.MIGRATED))

    def _with_own_slots(self, shown: Patterns) -> Patterns:
        has_slots = (self._own.slots[shown.row] > 0) & ~shown.frame
        own = iter(self._own[shown.row[has_slots]].unpacked(self._vocabulary.strings))
        fitted = shown[has_slots].derived(lambda each: [with_slots_of(each, next(own))], self._vocabulary)
        return Patterns.join([shown[~has_slots], fitted])

    def _with_possessive(self) -> Iterator[Patterns]:
        """The patterns with POSSESSIVE for `one's`, and then also with a slot after it: `his own mind`."""
        rows = self._has_possessive & self._is_typed & ~self.frame
        if rows.any():
            is_placeholder = among(self.tokens.forms, [min(self._profile.possessives)], self._vocabulary)
            slots = slots_after(is_placeholder, self.tokens.forms)
            for words in self.spellings():
                shown = self._literal(np.where(is_placeholder, self._vocabulary.add(POSSESSIVE), words), rows)
                plain = shown[~self._is_punctuated[shown.row]]
                yield plain.adding(slots=plain.slots | slots[plain.row], reading=Reading.LOOSENED)
                yield shown

    def _typed(self) -> Iterator[Patterns]:
        """The patterns of the rows that have just an expression, read as a dictionary means it."""
        tokens, vocabulary, moves = self.tokens, self._vocabulary, self._target.moves
        rows = self._is_typed & (self.frame | ~self._has_possessive)
        if moves and self._profile.omits_slots:
            tokens = with_verbs_first(tokens, self._kinds == "verb-object")
        needs = needs_of(tokens) * moves
        # As in `fait divers` and `été indien`.
        nominal = as_nouns(tokens, inflected_verbs(tokens, 0), 0, self._language, vocabulary).lemmas
        # A verb is cited as its lemma, though that of `in slaap vallen` looks like the plural of `val`.
        place = np.where(self._profile.verb_last & (tokens.slots & 1 == 0), tokens.length - 1, 0)
        is_verb = np.isin(self._kinds, (*VERBAL_KINDS, IDIOM_KIND)) & bool(self._language.morphology)
        is_cited = is_verb[:, None] & (np.arange(tokens.forms.shape[1]) == place[:, None])
        for words in *self.spellings(), nominal, np.where(is_cited, tokens.forms, tokens.lemmas):
            is_new = (words != tokens.lemmas).any(axis=1) | (words is tokens.lemmas)
            shown = self._literal(words, rows & is_new)
            yield shown.adding(needs=needs[shown.row])
            yield loosened(shown[~self._is_punctuated[shown.row]], tokens, self._profile, vocabulary, moves)
        spaced = (
            rows & ~(self._has_possessive & bool(self._target.usual_lemma)) & (not self._profile.syllabic)
        )
        for shown in *self._by_spelling(rows), *self._as_spaced(np.flatnonzero(spaced)):
            yield shown.adding(needs=needs[shown.row])

    def _as_spaced(self, rows: Ints) -> Iterator[Patterns]:
        """For tokenised input that keeps `long-term` whole."""
        lines, usual = self._lines, self._target.usual_lemma
        if self._any_lemmas and not self._profile.lower_case:
            rows = rows[~self._is_cut_at_spaces(rows)]
        elif not (self._any_lemmas or usual):
            rows = rows[_flags([any(map(lines[row].__contains__, LINKS)) for row in rows.tolist()])]
        spaced = split_at_spaces([lines[row] for row in rows.tolist()], self._vocabulary)
        spaced = spaced.adding(row=rows.astype(np.int32), frame=self.frame[rows], reading=Reading.LITERAL)
        lower = respelled(spaced.words, self._vocabulary, str.lower)
        if usual:
            yield spaced.adding(words=respelled(lower, self._vocabulary, usual))
        yield spaced.adding(words=lower)
        if self._any_lemmas and not usual:
            yield spaced.adding(words=respelled(spaced.words, self._vocabulary, self._dictionary_lemma))

    def _is_cut_at_spaces(self, rows: Ints) -> Flags:
        """Whether each of these rows has plain words, one to a token, so that its spellings are all there."""
        pieces = (self._lines[row].replace(SLOT, "").split() for row in rows.tolist())
        words = np.array([len(each) if "".join(each).isalpha() else -1 for each in pieces], np.int64)
        is_cut: Flags = (self.tokens.length[rows] == words) & ~self._has_contraction(self.tokens.forms[rows])
        return is_cut

    def _with_verbs_in_parts(self, found: Patterns) -> Patterns:
        """The typed patterns with their separable verbs in two parts, before or in place of the others."""
        vocabulary, knows = self._vocabulary, self._language.knows
        may_be_verb = (at(self.tokens.tags, -1) != Tag.NOUN) | bool(self._target.usual_lemma)
        parted = all_separated(found[(self._is_typed & may_be_verb)[found.row]], self._profile, vocabulary)
        # `fangen … an` is a verb in two parts, but `verfügen … über` is none.
        is_verb = for_each_word(parted.joined, vocabulary, lambda verb: not knows or knows(verb)) > 0
        replaced = parted.row[is_verb & (self.tokens.slots[parted.row] > 0)]
        is_first = parted.joined != NO_WORD
        return Patterns.join([parted[is_first], found[~np.isin(found.row, replaced)], parted[~is_first]])


def _flags(cells: Sequence[bool]) -> Flags:
    return np.array(cells, np.bool_)


def _have_wide_slots(texts: Sequence[str]) -> Flags:
    return _flags(["[" in text and has_wide_slot(text) for text in texts])
