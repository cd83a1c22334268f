"""A corpus as the matcher sees it: words, barriers, and the runs of words that may fill a slot."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mwe_align.base.arrays import Flags, Ints, bounds_of, end_to_end, expand_ranges, split_groups
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Gaps
from mwe_align.base.tags import Tag
from mwe_align.kernels.links import HEAD, INNER, IS_POSSESSIVE, OVERLAPS
from mwe_align.kernels.stream import list_words, measure_phrases, measure_reach
from mwe_align.languages.profile import profile_of
from mwe_align.patterns.grammar import Automaton, load_grammar
from mwe_align.patterns.reordering import ReorderingRules, ids_in_any_case
from mwe_align.text.corpus import Corpus

BARRIER = -1
PLAIN_GAP = 2  # the longest filler where no grammar decides
_PART_TOKENS = 150_000


@dataclass(frozen=True)
class Words:
    """One row per word, without hyphens. One barrier stands before, between and after the clauses.

    A token whose lemma holds spaces is several words: `Ho Chi Minh`, or `au` with the lemma `à le`.
    """

    token: Ints  # the position in the corpus, or BARRIER
    lemma: Ints  # or BARRIER
    tag: Ints
    weight: Ints  # how many identical sentences this one stands for
    fill: Ints  # bit k: the k words from here may fill a slot, and a word follows them
    links: Ints  # the flags of `kernels.links`
    repairs: bool  # whether a grammar decided `fill`
    moves: bool  # whether a match may have another order than its pattern
    marks: Ints = field(default_factory=lambda: np.zeros(0, np.uint32))  # of spelling, only for mining
    is_excerpt: bool = False  # then `token` has each word's position among all words of the corpus

    def __len__(self) -> int:
        return len(self.token)

    def __getitem__(self, rows: Ints | slice) -> "Words":
        columns: dict[str, Any] = {
            name: each[rows] if isinstance(rows, slice) else each.take(rows)
            for name, each in self._columns.items()
        }
        return replace(self, **columns)

    def __sizeof__(self) -> int:
        """By this Dask decides what to move and what to spill."""
        return sum(each.nbytes for each in self._columns.values())

    @property
    def ends_sentence(self) -> Flags:
        """Whether each row is a barrier between sentences, or at an edge."""
        ends: Flags = (self.token < 0) & (self.links & INNER == 0)
        return ends

    def is_verb(self, positions: Ints) -> Flags:
        """Whether each of these words is a verb in its sentence. Without tags, any word may be."""
        tag = self.tag[positions]
        is_verb: Flags = (tag == Tag.VERB) | (tag >= Tag.WORD) | (self.links[positions] & HEAD > 0)
        return is_verb

    @staticmethod
    def join(parts: Sequence["Words"]) -> "Words":
        """One or more stretches of words as one, in which neighbours share a barrier."""
        first, *later = parts
        columns: dict[str, Any] = {
            name: np.concatenate([column, *(getattr(each, name)[1:] for each in later)])
            for name, column in first._columns.items()
        }
        return replace(first, **columns)

    @property
    def _columns(self) -> dict[str, Any]:
        return {name: each for name, each in vars(self).items() if np.ndim(each) and len(each)}


def has_tags(corpus: Corpus) -> bool:
    """Whether every word has a part of speech, and not only WORD or STOP."""
    return int(corpus.tag.max(initial=0)) < Tag.WORD


def grammar_of(gaps: Gaps, lang: str) -> Automaton:
    """The automaton that says which runs of words may fill a slot."""
    return load_grammar(gaps.grammar, profile_of(lang), gaps.max_gap + 1)


def parts_of(corpus: Corpus) -> Mapping[int, Sequence[int]]:
    """For each lemma that stands for several words, their lemmas."""
    return {} if profile_of(corpus.lang).spaces_in_words else corpus.lemmas.parts()


def words_of(corpus: Corpus, gaps: Gaps, copies: Ints | None = None, jobs: int | None = 1) -> Words:
    """A corpus's words, with the gaps that `gaps` allows.

    `copies` gives each sentence a weight, and 0 leaves it out.
    """
    bounds = corpus.sentence_bounds
    copies = np.ones(len(bounds) - 1, np.int64) if copies is None else copies
    weights: Ints = copies.astype(np.uint16 if copies.max(initial=0) < 1 << 16 else np.int32)
    parts = parts_of(corpus)
    grammar = grammar_of(gaps, corpus.lang) if gaps.repair and has_tags(corpus) else None
    profile = profile_of(corpus.lang)
    moves = ReorderingRules(corpus, profile) if grammar and gaps.moves else None
    is_possessive = np.zeros(len(corpus.forms), np.bool_)
    is_possessive[ids_in_any_case(corpus.forms, profile.possessives)] = True

    def columns_of(sentences: tuple[int, int]) -> list[Ints]:
        low, high = sentences
        listed = list_words(corpus.lemma, corpus.tag, bounds[low : high + 1], weights[low:high])
        token, lemma, tag, weight, links = _split(parts, listed) if parts else listed
        determiners = np.flatnonzero(tag == Tag.DET)
        links[determiners[is_possessive[corpus.form[token[determiners]]]]] = IS_POSSESSIVE
        if corpus.matches_overlap:
            links |= OVERLAPS
        if moves and len(token) > 1:
            moves.link(token, lemma, tag, links)
        fill = measure_reach(token, gaps.max_gap)
        if grammar:
            phrases = phrase_lengths(corpus, lemma, tag, grammar)
            # Words that make a phrase with the next are its opening modifiers: `make a hard decision`.
            fill &= (phrases | phrases >> 1 | 1).astype(np.uint8)
        else:
            fill &= (2 << PLAIN_GAP) - 1
        # A part opens with the barrier that closed the one before.
        return [column[low > 0 :] for column in (token, lemma, tag, weight, fill, links)]

    if bounds[-1] - bounds[0] <= _PART_TOKENS:
        token, lemma, tag, weight, fill, links = columns_of((0, len(bounds) - 1))
    else:
        listed = Workers(jobs).map(columns_of, split_groups(bounds - bounds[0], _PART_TOKENS), "listing")
        token, lemma, tag, weight, fill, links = end_to_end(listed, int(bounds[-1] - bounds[0]) + len(bounds))
    return Words(token, lemma, tag, weight, fill, links, grammar is not None, moves is not None)


def _split(parts: Mapping[int, Sequence[int]], columns: Sequence[Ints]) -> Sequence[Ints]:
    """Give each part of a lemma its own row: `au` becomes the preposition `à` and the article `le`."""
    lemma, wholes = columns[1], np.fromiter(parts, np.int32)  # they ascend
    whole = np.minimum(wholes.searchsorted(lemma), len(wholes) - 1)
    rows = np.flatnonzero(wholes[whole] == lemma)
    if len(rows):
        bounds = bounds_of(np.array([len(each) for each in parts.values()]))
        sizes = np.ones(len(lemma), np.int64)
        sizes[rows] = np.diff(bounds)[whole[rows]]
        _, lemma, tag, *_ = columns = [np.repeat(column, sizes) for column in columns]
        places, _ = expand_ranges(bounds_of(sizes)[rows], sizes[rows])
        taken, _ = expand_ranges(bounds[whole[rows]], sizes[rows])
        lemma[places] = np.array([part for each in parts.values() for part in each])[taken]
        later = places[columns[0][places] == columns[0][places - 1]]
        tag[later[tag[later] == Tag.ADP]] = Tag.DET
    return columns


def phrase_lengths(corpus: Corpus, lemma: Ints, tag: Ints, grammar: Automaton) -> Ints:
    """For each word, a number whose bit k says that the k words from there are a base phrase."""
    literal = np.zeros(len(corpus.lemmas), np.uint8)
    for number, word in enumerate(grammar.literals, 1):
        if corpus.lemmas.ids.get(word, len(literal)) < len(literal):
            literal[corpus.lemmas.ids[word]] = number
    return measure_phrases(lemma, tag, literal, grammar.moves, grammar.accepts)
