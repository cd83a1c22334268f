"""Text made ready for mining: each distinct sentence once, and an index from lemma to positions."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import repeat
from operator import itemgetter

import numpy as np

from mwe_align.analysis.written_words import as_written
from mwe_align.base.arrays import Flags, Ints, expand_ranges, split_groups
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import NO_GAPS, Gaps, Mining
from mwe_align.base.tags import Tag
from mwe_align.kernels.links import ALWAYS, HEAD, IF_SLOT, IS_OWNER, TO_EARLIER, TO_LATER
from mwe_align.kernels.seeds import group_by_value
from mwe_align.kernels.statistics import (
    AFTER_HYPHEN,
    ARTICLE,
    CAPITALISED,
    ENDING,
    IN_TOKEN,
    IS_LEMMA,
    PERSONAL_REFLEXIVE,
    POSSESSIVE,
    REFLEXIVE,
    Text,
)
from mwe_align.kernels.stream import count_lemmas, hash_sentences
from mwe_align.languages.profile import Profile, profile_of
from mwe_align.mining.lemmas import SHARE_WORDS, Lemmas, Share, rank_lemmas
from mwe_align.patterns.pattern import OWNER
from mwe_align.patterns.words import Words, words_of
from mwe_align.text.corpus import Corpus


@dataclass(frozen=True)
class Pool:
    """The words that are mined: those of a whole corpus, a shard, or the excerpts around some lemmas."""

    lemmas: Lemmas
    words: Words  # with the ids of `lemmas`
    general: Ints  # their lemmas as seeding and alignment see them, with OWNER for each possessive
    form: Ints
    marks: Ints
    skips: Ints  # the part of `words.fill` that seeding may use
    positions: Ints  # of the frequent words, ordered by lemma
    position_bounds: Ints
    origin: Ints | None = None  # in excerpts: each word's position in the whole corpus's stream

    @property
    def text(self) -> Text:
        return Text(self.words.lemma, self.words.tag, self.form, self.marks)

    @cached_property
    def shares(self) -> list[Share]:
        """Ranges of frequent lemmas that divide the work on these words."""
        return split_groups(self.position_bounds, SHARE_WORDS)

    @cached_property
    def heads(self) -> Ints:
        """The positions of the verbs that words may be linked to."""
        return np.flatnonzero(self.words.links & HEAD)

    @cached_property
    def verb_links(self) -> tuple[Ints, Ints]:
        """The lemmas of each verb and a frequent word that is linked to it, as its object or its particle."""
        words, lemmas, profile = self.words, self.lemmas, self.lemmas.profile
        holds, pairs = ALWAYS if profile.verb_last else IF_SLOT, []
        is_wanted = lemmas.listed(profile.particles) if profile.verb_last else lemmas.usual_tag == Tag.NOUN
        is_wanted = is_wanted & lemmas.may_end & (np.arange(len(is_wanted)) < lemmas.frequent)
        for shift, side, step in (TO_EARLIER, "left", -1), (TO_LATER, "right", 0):
            at = np.flatnonzero(words.links & holds << shift)
            at = at[is_wanted[words.lemma[at]]]
            pairs.append(words.lemma[np.stack([self.heads[self.heads.searchsorted(at, side) + step], at])])  # type: ignore[call-overload]
        verb, word = np.hstack(pairs)
        return verb, word

    def positions_of(self, lemmas: Ints) -> tuple[Ints, Ints]:
        """Where each of these lemmas occurs, and the bounds of each one's run."""
        low = self.position_bounds[lemmas]
        rows, bounds = expand_ranges(low, self.position_bounds[lemmas + 1] - low)
        return self.positions[rows], bounds

    def in_corpus(self, positions: Ints) -> Ints:
        """Positions in this pool as positions among the words of the whole corpus."""
        return positions if self.origin is None else self.origin[positions]


def build_pool(
    corpus: Corpus,
    settings: Mining,
    workers: Workers,
    merge_repeats: bool = True,
    sentences: Flags | None = None,
) -> Pool:
    """The Pool of a corpus. With `merge_repeats`, a repeated sentence is there once, with a weight.

    With `sentences`, it has only the words of those that are flagged, but still the Lemmas of all.
    """

    def count_words() -> tuple[Words, tuple[list[str], Ints, Ints]]:
        hashes = hash_sentences(corpus.form, corpus.lemma, corpus.tag, corpus.sentence_bounds)
        copies = copies_of(hashes) if merge_repeats else np.ones(len(hashes), np.int64)
        words = words_of(
            corpus, gaps_of(settings), copies if sentences is None else copies * sentences, workers.jobs
        )
        return words, lemma_counts(corpus, words if sentences is None else words_of(corpus, NO_GAPS, copies))

    # Each step pairs work on arrays with work on strings, so that the two do not both want the GIL.
    counted = workers.start(count_words)
    facts = form_facts(corpus)
    words, counts = counted()
    spelled = workers.start(partial(spelling_of, corpus, facts, words))
    lemmas, new_id = rank_lemmas(*counts, corpus.lang, settings)
    words = replace(words, lemma=new_id[words.lemma])
    return index_words(lemmas, words, *spelled(), settings)


def lemma_counts(corpus: Corpus, words: Words) -> tuple[list[str], Ints, Ints]:
    """The corpus's lemmas with OWNER among them, and `count_lemmas` of its words for those."""
    strings = [*corpus.lemmas.strings, *[OWNER] * (OWNER not in corpus.lemmas.ids)]
    owner = corpus.lemmas.ids.get(OWNER, len(strings) - 1)
    return strings, *count_lemmas((words.lemma, words.tag, words.weight, words.links), len(strings), owner)


def index_words(lemmas: Lemmas, words: Words, form: Ints, marks: Ints, settings: Mining) -> Pool:
    """The Pool of some words that have the ids of `lemmas` already."""
    skips, general = words.fill, words.lemma
    if lemmas.tagged and not settings.unpruned:
        # An expression has a slot only after a verb, so other gaps are not worth aligning.
        skips = skips & 1
        np.copyto(skips[1:], words.fill[1:], where=words.tag[:-1] == Tag.VERB)
        general = np.where(words.links & IS_OWNER, np.int32(lemmas.owner), general)
    return Pool(lemmas, words, general, form, marks, skips, *group_by_value(words.lemma, lemmas.frequent))


def as_mined(corpus: Corpus, settings: Mining) -> Corpus:
    """The corpus in the tokens that these settings count."""
    return as_written(corpus) if settings.bundles else corpus


def gaps_of(settings: Mining) -> Gaps:
    """What may fill a slot under these settings. With "ngram" nothing may, and frames need no rules."""
    return NO_GAPS if settings.method == "ngram" or settings.frames else settings.gaps


def copies_of(hashes: Ints) -> Ints:
    """A weight for each sentence, from their hashes: `[7, 9, 7]` gives `[2, 1, 0]`."""
    _, first, count = np.unique(hashes, return_index=True, return_counts=True)
    copies = np.zeros(len(hashes), np.int64)
    copies[first] = count
    return copies


def form_facts(corpus: Corpus) -> tuple[Ints, Ints]:
    """For each form, the marks that its spelling gives, and the lemma that is spelled like it or -1."""
    lower = list(map(str.lower, corpus.forms.strings))
    profile, ids = profile_of(corpus.lang), corpus.lemmas.ids
    roles = dict.fromkeys(profile.personal_reflexives, PERSONAL_REFLEXIVE) | dict.fromkeys(
        profile.reflexives, REFLEXIVE
    )
    roles |= {word: roles.get(word, 0) | POSSESSIVE for word in profile.possessives}
    roles |= {word: roles.get(word, 0) | ARTICLE for word in profile.articles}
    if endings := tuple(profile.reflexive_endings):
        roles = {word: REFLEXIVE for word in lower if word.endswith(endings)} | roles

    def column(values: Iterable[int]) -> Ints:
        return np.fromiter(values, np.int32, len(lower))

    capitals = column(map(str.isupper, map(itemgetter(slice(1)), corpus.forms.strings)))
    last_letters = column(ord(form[-1:] or " ") for form in lower) & 15
    marks = column(map(roles.get, lower, repeat(0))) + CAPITALISED * capitals + ENDING * last_letters
    return marks.astype(np.uint16), column(map(ids.get, lower, repeat(-1)))


def spelling_of(corpus: Corpus, facts: tuple[Ints, Ints], words: Words) -> tuple[Ints, Ints]:
    """The form and the marks of each word of a stream. Those of barriers mean nothing."""
    token = words.token
    if not len(corpus.form):
        return np.zeros(len(token), np.int32), np.zeros(len(token), np.uint16)
    marks, same_lemma = (column[corpus.form] for column in facts)
    marks |= (same_lemma == corpus.lemma) * np.uint8(IS_LEMMA)
    marks[1:] |= (corpus.tag[:-1] == Tag.HYPHEN) * np.uint8(AFTER_HYPHEN)
    marks = marks[token]
    marks[1:] |= (token[1:] == token[:-1]) * np.uint16(IN_TOKEN)
    if (profile := profile_of(corpus.lang)).reflexives:
        _move_reflexives(marks, words, profile)
    return corpus.form[token], marks


def _move_reflexives(marks: Ints, words: Words, profile: Profile) -> None:
    """Move each reflexive's mark to its verb: the one before it if that is in reach, or else the next."""
    both = REFLEXIVE | PERSONAL_REFLEXIVE
    is_verb, is_barrier = words.tag == Tag.VERB, words.token < 0
    found = np.flatnonzero((marks & both > 0) & ~is_verb)
    taken = marks[found] & both
    marks[found] ^= taken
    is_pronoun = np.isin(words.tag[found], (Tag.PRON, Tag.PART))
    found, taken = found[is_pronoun], taken[is_pronoun]
    stops = np.flatnonzero(is_verb | is_barrier)
    place = stops.searchsorted(found)
    earlier, later = stops[place - 1], stops[place]
    before, after = profile.reflexive_reach
    has_earlier = is_verb[earlier] & (found - earlier <= after)
    has_verb = has_earlier | (is_verb[later] & (later - found <= before))
    np.bitwise_or.at(marks, np.where(has_earlier, earlier, later)[has_verb], taken[has_verb])
