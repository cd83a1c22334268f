"""What is known of each lemma over the whole corpus."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints
from mwe_align.base.settings import Mining, min_count_for
from mwe_align.base.tags import CONTENT_TAGS, Tag
from mwe_align.extraction.candidates import Candidates
from mwe_align.languages.frequencies import general_rates
from mwe_align.languages.profile import Profile, known_profiles, profile_of
from mwe_align.patterns.pattern import NO_WORD, POSSESSIVE
from mwe_align.patterns.words import BARRIER

_SPELLED = re.compile(r"[^\W\d_]\D*")
_LEAST_COVERED, _UNLISTED_RATE = 0.75, 5e-7
_ROMAN_ORDINAL = re.compile("[ivx]+(?:e|ème)?")


@dataclass(frozen=True)
class Lemmas:
    """A row for each lemma. Ids go by count and then by spelling, so shards and threads change none."""

    lang: str
    tagged: bool
    size: int  # words in the whole corpus
    min_count: int
    strings: list[str]
    count: Ints
    as_verb: Ints  # those of the occurrences that are tagged as a verb
    # Only lemmas that reach the minimum count can be part of a pattern, and only they have a row in these.
    tags: Ints  # [lemma, tag]: occurrences in distinct sentences
    next_tags: Ints  # likewise, for the tag of the word or barrier that follows
    # These have a row for every lemma.
    usual_tag: Ints
    may_start: Flags
    may_end: Flags

    @property
    def frequent(self) -> int:
        """How many lemmas reach the minimum count. Theirs are the lowest ids."""
        return len(self.tags)

    @cached_property
    def is_content(self) -> Flags:
        return np.isin(self.usual_tag, CONTENT_TAGS)

    @cached_property
    def is_determiner(self) -> Flags:
        """Whether a lemma is usually a determiner. POSSESSIVE is not, as it stays in its pattern."""
        is_determiner: Flags = (self.usual_tag == Tag.DET) & ~self.listed([POSSESSIVE])
        return is_determiner

    @cached_property
    def is_possessive(self) -> Flags:
        is_possessive: Flags = self.listed(self.profile.possessives) & (self.usual_tag == Tag.DET)
        return is_possessive

    @cached_property
    def opens_noun(self) -> Flags:
        """Whether a lemma is an article, a possessive, or another determiner that never ends a clause."""
        is_listed = self.listed([*self.profile.articles, *self.profile.possessives, POSSESSIVE])
        opens: Flags = is_listed & np.isin(self.usual_tag, (Tag.DET, Tag.STOP))
        is_open = 50 * self.next_tags[:, Tag.PUNCT] < self.next_tags.sum(axis=1)
        opens[: self.frequent] |= is_open & (self.usual_tag[: self.frequent] == Tag.DET)
        return opens

    @cached_property
    def is_spelled(self) -> Flags:
        """Whether each frequent lemma has letters and no digit. A last cell serves NO_WORD, which is -1."""
        return np.array([*(bool(_SPELLED.fullmatch(each)) for each in self.strings[: self.frequent]), True])

    @cached_property
    def possessive(self) -> int:
        """The id of POSSESSIVE, which counts all possessives."""
        return self.strings.index(POSSESSIVE)

    @cached_property
    def ids(self) -> dict[str, int]:
        """The id of each lemma."""
        return {string: number for number, string in enumerate(self.strings)}

    @cached_property
    def has_digit(self) -> Flags:
        """Whether each frequent lemma has a digit. A last cell serves NO_WORD, which is -1."""
        strings = self.strings[: self.frequent]
        return np.array([*(not each.isalpha() and any(map(str.isdigit, each)) for each in strings), False])

    @cached_property
    def letters(self) -> Ints:
        """The length of each frequent lemma."""
        return np.fromiter(map(len, self.strings[: self.frequent]), np.int64)

    @cached_property
    def occurrences(self) -> Ints:
        """How often each frequent lemma occurs in distinct sentences: 0 for POSSESSIVE, a placeholder."""
        occurrences: Ints = self.tags.sum(axis=1) * (np.arange(self.frequent) != self.possessive)
        return occurrences

    @cached_property
    def general_bits(self) -> Floats | None:
        """The logarithm to base 2 of each frequent lemma's rate in general language.

        It is None if there is no list, or if that lacks too much of the text, as it cuts words otherwise.
        """
        rates_of, dictionary = general_rates(self.profile.code, "small"), self.profile.dictionary
        if dictionary and not rates_of:  # a copy of a language's folder may have any name
            alike = (each.code for each in known_profiles() if each.dictionary == dictionary)
            rates_of = general_rates(next(alike, self.profile.code), "small")
        rates = np.array(rates_of(self.strings[: self.frequent]) if rates_of else [0.0] * self.frequent)
        uses = self.occurrences * self.is_spelled[:-1]
        is_covered = (uses * (rates > 0)).sum() > _LEAST_COVERED * uses.sum()
        return np.log2(np.maximum(rates, _UNLISTED_RATE)) if is_covered else None

    def verb_counts(self, words: Iterable[str]) -> Ints:
        """How often each of these lemmas is a verb."""
        return np.array([self.as_verb[self.ids[word]] if word in self.ids else 0 for word in words], np.int64)

    def counts_of(self, words: Ints) -> Ints:
        """The count of each word of a table of patterns, and 0 for its padding."""
        return np.where(words < 0, 0, self.count[words])

    def word_counts(self, table: Candidates) -> Ints:
        """[row, word]: how often each word occurs, or 0. `anfangen` counts for both `fangen` and `an`."""
        counts: Ints = self.counts_of(table.words) + table.joined[:, None] * table.is_word
        return counts

    @property
    def profile(self) -> Profile:
        return profile_of(self.lang)

    def listed(self, words: Iterable[str]) -> Flags:
        """For each lemma, whether it is one of these words."""
        flags = np.zeros(len(self.strings), np.bool_)
        flags[[self.ids[word] for word in words if word in self.ids]] = True
        return flags


def rank_lemmas(
    strings: Sequence[str], counts: Ints, by_tag: Ints, lang: str, settings: Mining
) -> tuple[Lemmas, Ints]:
    """The Lemmas of a corpus, from the results of `count_lemmas` and the string for each old id.

    Also returns the new id for each old one, with BARRIER at the end.
    """
    count, possessive = counts[:, 0], strings.index(POSSESSIVE)
    used = {*np.flatnonzero(count).tolist(), possessive}
    by_spelling = np.array(sorted(used, key=strings.__getitem__), np.int64)
    order = by_spelling[np.argsort(-count[by_spelling], kind="stable")]
    new_id = np.full(len(count) + 1, BARRIER, np.int32)
    new_id[order] = np.arange(len(order))
    ordered = [strings[old] for old in order.tolist()]
    # A lemma is judged by its commonest tag, so that one mistagged occurrence changes nothing.
    usual_tag = by_tag[:, 0].argmax(axis=1)[order]
    # An auxiliary that is often a full verb may open an expression: `avoir lieu`.
    as_verb, as_auxiliary = (by_tag[order, 0, tag] for tag in (Tag.VERB, Tag.AUX))
    edge_tag = np.where((usual_tag == Tag.AUX) & (10 * as_verb >= as_auxiliary), Tag.VERB, usual_tag)

    adjectives = np.flatnonzero(usual_tag == Tag.ADJ).tolist()
    edge_tag[[lemma for lemma in adjectives if _ROMAN_ORDINAL.fullmatch(ordered[lemma])]] = Tag.NUM
    profile = profile_of(lang)

    def allowed(replacement: frozenset[str] | None, built_in: frozenset[str]) -> Flags:
        banned = built_in | profile.never_first_or_last if replacement is None else replacement
        words = {word.lower() for word in banned if word not in Tag.__members__} | {POSSESSIVE}
        for_tag = np.isin(edge_tag, [Tag[word] for word in banned if word in Tag.__members__])
        return ~(for_tag | np.fromiter(map(words.__contains__, ordered), np.bool_, len(ordered)))

    size = int(count.sum() - count[possessive])
    min_count = settings.min_count or min_count_for(size)
    frequent = by_tag[order[count[order] >= min_count]]
    lemmas = Lemmas(
        lang,
        not by_tag[:, 0, Tag.WORD :].any(),
        size,
        min_count,
        ordered,
        count[order],
        counts[order, 1],
        frequent[:, 0],
        frequent[:, 1],
        usual_tag,
        allowed(settings.never_first, profile.never_first | profile.never_first_tags),
        allowed(settings.never_last, profile.never_last | profile.never_last_tags),
    )
    return lemmas, new_id


def passes_filters(words: Ints, lemmas: Lemmas) -> Flags:
    """Which rows of lemmas pass the paper's filters.

    They have two words or more, one of them a content word, and words that may stand at the two edges.
    """
    is_word = words != NO_WORD
    length = np.count_nonzero(is_word, axis=1)
    last = words[np.arange(len(words)), length - 1]
    has_content = (lemmas.is_content[words] & is_word).any(axis=1)
    passes: Flags = (length >= 2) & has_content & lemmas.may_start[words[:, 0]] & lemmas.may_end[last]
    return passes
