"""Gathers a text's candidates from all sources, with what the judge must know of their words."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple
from zlib import crc32

import numpy as np

from mwe_align.base.arrays import Finder, Flags, Floats, Ints
from mwe_align.base.settings import IDIOM_KIND, Gaps
from mwe_align.base.tags import Tag
from mwe_align.formats.lists.lexicons import Lexicon, LexiconRow
from mwe_align.marking.judging.candidates import (
    KIND,
    NO_KIND,
    Candidates,
    Group,
    merged,
    of_matches,
    of_pairs,
    spans,
    verb_pairs,
)
from mwe_align.marking.judging.stock import Source, stock_of
from mwe_align.marking.judging.syntax import parents_of
from mwe_align.marking.judging.traits import Trait, TraitTable
from mwe_align.marking.listed import ListedFinder
from mwe_align.patterns.words import Words, words_of
from mwe_align.text.analysis.language import language_of
from mwe_align.text.corpus import Corpus
from mwe_align.text.parts import Lookup

_LIGHT, _PARTICLE = 1, 2
_SEEN_REACH = 20  # words between a verb and its partner, if the user's file marks the two


class Scene(NamedTuple):
    """A text with its candidates."""

    corpus: Corpus
    words: Words
    traits: Ints
    parent: Ints  # of each word, in the input's own tree
    candidates: Candidates
    own: dict[str, Ints | int]  # further facts about those
    offset: Floats | float = 0.0  # the log odds that they have before any cue

    def only(self, rows: Flags | slice) -> "Scene":
        own = {name: each if isinstance(each, int) else each[rows] for name, each in self.own.items()}
        offset = np.broadcast_to(self.offset, len(self.candidates))[rows]
        return self._replace(candidates=self.candidates[rows], own=own, offset=offset)


class Seen(NamedTuple):
    """What a .cupt file marks. Both rows and pairs lead to the numbers of their entries."""

    rows: Mapping[LexiconRow, int]  # those with a verb have a kind
    pairs: Mapping[tuple[str, str], int]  # the lemmas of a verb and one other word
    light_verbs: Iterable[str]


_NOTHING = Seen({}, {}, ())


class Scout:
    """Finds the candidates in one corpus after another."""

    def __init__(self, lang: str, gaps: Gaps, seen: Seen = _NOTHING) -> None:
        self._language, self._gaps, self.stock = language_of(lang), gaps, stock_of(lang)
        profile = self._profile = self._language.profile
        self._traits = TraitTable(profile, self.stock.words)
        self._listed = ListedFinder(self.stock.sought, lang, gaps, keeps_literal=True)
        self._kinds = np.array([KIND[entry.kind] for entry in self.stock.entries], np.int32)
        self._sources = np.append(self.stock.sources, 0)
        rows = Lexicon("examples", list(seen.rows))
        self._seen = ListedFinder(rows, lang, gaps, min_length=1, keeps_literal=True)
        self._seen_entries = np.array(list(seen.rows.values()), np.int32)
        self._has_verb = np.array([bool(row.kind) for row in seen.rows], np.bool_)
        keys = [self._traits.key(verb) << 31 | self._traits.key(other) for verb, other in seen.pairs]
        self._seen_pairs = Finder(np.array(keys, np.int64))
        self._pair_entries = np.array([*seen.pairs.values(), -1], np.int32)
        light, particles = {*profile.light_verbs, *seen.light_verbs}, profile.particles
        reflexives = profile.reflexives | profile.personal_reflexives
        self._by_lemma = Lookup(lambda word: (word in light) * _LIGHT | (word in particles) * _PARTICLE)
        self._by_form = Lookup(lambda word: word.lower() in reflexives)

    def scene(self, corpus: Corpus, trees: bool = True) -> Scene:
        """Without `trees`, those of the input are not looked at."""
        words = words_of(corpus, self._gaps)
        traits, parts = self._traits(corpus, words), []
        parent = parents_of(corpus if trees else replace(corpus, passages=()), words)
        if len(self._kinds):
            parts.append(self._from_stock(corpus, words, traits))
        parts += spans(words, traits, self._profile), self._pairs(corpus, words, traits, parent)
        if len(self._seen_entries):
            parts.append(self._from_file(corpus, words))
        found = merged(parts)
        found = found[(words.token[found.first] != words.token[found.last]) | (found.seen >= 0)]
        own: dict[str, Ints | int] = {
            "sources": self._sources[found.entry],
            "language": crc32(self._profile.code.encode()) >> 1,
            "dictionary": self._is_one_word(corpus, words, found),
        }
        return Scene(corpus, words, traits, parent, found, own)

    def _from_stock(self, corpus: Corpus, words: Words, traits: Ints) -> Candidates:
        """The built-in lexicon's matches. They leave their TIE in `traits`."""
        _, matches, entry, is_literal, *_ = self._listed.find(corpus, words)
        kind, sources = self._kinds[entry], self._sources[entry]
        is_sure = sources & (Source.WRITTEN | Source.WORDNET | Source.WIKTIONARY).value > 0
        steps = np.diff(positions := np.sort(matches.positions, axis=1))
        for tie, rows in enumerate([steps > 1, steps == 1, (steps == 1) & is_sure[:, None]], 1):
            traits[positions[:, 1:][rows], Trait.TIE] = tie
        groups = Group.LISTED.value | Group.IDIOM.value * (kind == KIND[IDIOM_KIND])
        found = of_matches(matches, is_literal, groups, kind, entry=entry)
        return found[np.lexsort((found.doubt, found.entry))]  # the file has its surest entries first

    def _from_file(self, corpus: Corpus, words: Words) -> Candidates:
        """The matches of the user's examples. Where one has a verb, so must its match."""
        _, matches, row, is_literal, *_ = self._seen.find(corpus, words)
        kept = words.is_verb(matches.positions).any(axis=1) | ~self._has_verb[row]
        seen = self._seen_entries[row[kept]]
        return of_matches(matches[kept], is_literal[kept], Group.SEEN.value, NO_KIND, seen=seen)

    def _pairs(self, corpus: Corpus, words: Words, traits: Ints, parent: Ints) -> Candidates:
        """A verb with its particle, reflexive or light noun, or with any word that the user's file has."""
        reach, moves = self._gaps.max_gap, not self._gaps.fixed_order
        verb, other = verb_pairs(words, parent, reach, moves)
        of_lemma, tag = self._by_lemma(corpus.lemmas)[words.lemma], words.tag[other]
        is_reflexive = (self._by_form(corpus.forms)[corpus.form[words.token[other]]] > 0) & (tag == Tag.PRON)
        cases = {
            "verb-particle": (of_lemma[other] & _PARTICLE > 0) & (verb < other) & (tag > Tag.ADJ),
            "verb-object": (of_lemma[verb] & _LIGHT > 0) & (tag == Tag.NOUN),
            "other": is_reflexive,
        }
        kind = np.select(list(cases.values()), [KIND[name] for name in cases], NO_KIND)
        found = of_pairs(verb[rows := kind != NO_KIND], other[rows], Group.PAIR.value, kind[rows])
        if len(self._pair_entries) > 1:
            verb, other = verb_pairs(words, parent, _SEEN_REACH, moves)
            lemma = traits[:, Trait.LEMMA].astype(np.int64)
            seen = self._pair_entries[self._seen_pairs(lemma[verb] << 31 | lemma[other])]
            known = of_pairs(verb, other, (Group.PAIR | Group.SEEN).value, NO_KIND).adding(seen=seen)
            found = Candidates.join([found, known[seen >= 0]])
        return found

    def _is_one_word(self, corpus: Corpus, words: Words, found: Candidates) -> Ints:
        """Whether the dictionary has each verb with its particle: `anfangen` for `fängt … an`."""
        is_known, knows, lemmas = np.zeros(len(found), np.int32), self._language.knows, corpus.lemmas.strings
        if self._profile.separable_verbs and knows:
            rows = np.flatnonzero((found.kind == KIND["verb-particle"]) & (found.groups & Group.PAIR > 0))
            pairs = words.lemma[np.column_stack([found.last, found.first])[rows]].tolist()
            is_known[rows] = [1 + knows(lemmas[particle] + lemmas[verb]) for particle, verb in pairs]
        return is_known
