"""Counts and scores the words that stand in a relation to one word, or near it."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Ints, run_bounds
from mwe_align.base.settings import NO_GAPS
from mwe_align.base.tags import Tag
from mwe_align.extraction.measures import log_dice, log_likelihood, pmi, t_score
from mwe_align.languages.profile import profile_of, rewrite
from mwe_align.patterns.matcher import without_punctuation
from mwe_align.patterns.words import Words, parts_of, words_of
from mwe_align.text.corpus import Corpus
from mwe_align.workbench.sketch.node import NOUN, OTHER_POS, POS_OF_TAG, VERB, Node, sentences_with
from mwe_align.workbench.sketch.relations import Relations, find_relations
from mwe_align.workbench.sketch.rules import Role

# In the order of the output: each relation's name, its role, and whether the node is the head.
RELATIONS = (
    ("object of", Role.OBJECT, False),
    ("subject of", Role.SUBJECT, False),
    ("object", Role.OBJECT, True),
    ("subject", Role.SUBJECT, True),
    ("modifier", Role.MODIFIER, True),
    ("modifies", Role.MODIFIER, False),
    ("and/or", Role.AND_OR, True),
    ("and/or", Role.AND_OR, False),
    ("particle", Role.PARTICLE, True),
    ("preposition", Role.PREPOSITION, True),
)
WINDOW = "window"  # in place of a relation
_POS_COUNT = OTHER_POS + 1


class Collocation(NamedTuple):
    """A collocate or an expression, with the places where it goes with the node."""

    relation: str
    key: int  # tells the collocates of a relation apart
    text: str
    total: int
    measures: Mapping[str, float]  # by the names of COLLOCATION_MEASURES; an expression has just `logdice`
    tokens: Ints  # [occurrence, word], each row ascending; the first is typical


class Collocations(ABC):
    """The collocations of one node, and its `frequency`. `corpus` is a result of `with_compounds`.

    A key is a lemma and a part of speech as one number.
    """

    frequency: int
    _words: Words
    _frequencies: Ints  # of each key
    _size: int  # of the corpus, in words

    def __init__(self, corpus: Corpus, lemma: int, pos: int, pos_of_tag: Ints) -> None:
        self._corpus, self._profile, self._node = corpus, profile_of(corpus.lang), lemma * _POS_COUNT + pos
        parts_of(corpus)  # which may add lemmas, and must do so before they are counted
        self._keys = corpus.lemma * np.int32(_POS_COUNT) + pos_of_tag[corpus.tag]
        self.word = self._spellings([self._node])[self._node]

    def all(self) -> list[Collocation]:
        """Every collocation, in no order."""
        groups = [(name, *each) for name, *pairs in self._pairs() for each in self._grouped(name, *pairs)]
        spellings = self._spellings([key for _, key, _, _ in groups])
        counts = np.array([len(tokens) for _, _, tokens, _ in groups])
        frequencies = np.array([[self.frequency, self._frequencies[key]] for _, key, _, _ in groups])
        scores = _measures(counts, self._marginals(counts, frequencies.reshape(-1, 2)), self._size)
        return [
            Collocation(name, key, form or spellings[key], len(tokens), own, tokens)
            for (name, key, tokens, form), own in zip(groups, scores, strict=True)
        ]

    def _marginals(self, counts: Ints, frequencies: Ints) -> Ints:
        return frequencies

    @abstractmethod
    def _pairs(self) -> Iterator[tuple[str, Ints, Ints, Ints]]:
        """Each relation, with the key of every word, and the positions of the node and of its partners."""

    def _grouped(self, relation: str, keys: Ints, own: Ints, other: Ints) -> Iterator[tuple[int, Ints, str]]:
        """Each collocate's key and occurrences, and its usual form if it is a verb that modifies a noun."""
        words = self._words
        _, setting, usual = np.unique(keys[other] << 16 | (other - own) & 0xFFFF, False, True, True)
        order = np.lexsort((own, -usual[setting], keys[other]))
        own, other = own[order], other[order]
        tokens = words.token[np.sort(np.column_stack([own, other]))]
        for low, high in pairwise(run_bounds(keys[other]).tolist() if len(other) else []):
            key, form = int(keys[other[low]]), ""
            if relation == "modifier" and key % _POS_COUNT == VERB:
                forms = self._corpus.form[words.token[other[low:high]]].tolist()
                form = self._profile.lower(self._corpus.forms.strings[Counter(forms).most_common(1)[0][0]])
            yield key, tokens[low:high], form

    def _spellings(self, keys: list[int]) -> dict[int, str]:
        """Each lemma as the corpus mostly spells it: `Maßnahme` for `massnahme`."""
        corpus, profile = self._corpus, self._profile
        is_wanted = np.zeros(len(corpus.lemmas) * _POS_COUNT, np.bool_)
        is_wanted[keys] = True
        tokens = np.flatnonzero(is_wanted[self._keys])
        tokens = tokens[corpus.tag[tokens - 1] != 0]  # after punctuation, a capital says nothing
        spelled = self._keys[tokens].astype(np.int64) << 32 | corpus.form[tokens]
        pairs, counts = np.unique(spelled, return_counts=True)
        forms = defaultdict(list)
        for pair, count in zip(pairs.tolist(), counts.tolist(), strict=True):
            forms[pair >> 32].append((-count, corpus.forms.strings[pair & 0xFFFFFFFF]))
        spellings = {}
        for key in keys:
            lemma, pos = corpus.lemmas.strings[key // _POS_COUNT], key % _POS_COUNT
            usual = (form for _, form in sorted(forms[key]))
            bare = (form for form in usual if profile.fold(profile.lower(form)) == profile.fold(lemma))
            plain = lemma.title() if pos == NOUN and profile.capital_nouns else lemma
            spellings[key] = rewrite(next(bare, plain), profile.infinitive if pos == VERB else ())
        return spellings


class RelatedWords(Collocations):
    """The words that stand in a grammatical relation to the node."""

    def __init__(self, corpus: Corpus, node: Node) -> None:
        super().__init__(corpus, *node, POS_OF_TAG)
        self._frequencies = np.bincount(self._keys, minlength=len(corpus.lemmas) * _POS_COUNT)
        self._size = int(np.count_nonzero((corpus.tag != Tag.PUNCT) & (corpus.tag != Tag.HYPHEN)))
        lemmas = [node.lemma, *self._stems(node)]
        self._words = words_of(corpus, NO_GAPS, sentences_with(corpus, lemmas).astype(np.int64))
        places = np.flatnonzero(np.isin(self._words.lemma, lemmas))
        self._relations = find_relations(corpus, self._words, places)
        self._word_keys = self._keys_of(self._relations)
        self.frequency = int(self._frequencies[self._node])

    def _pairs(self) -> Iterator[tuple[str, Ints, Ints, Ints]]:
        roles, dependents, heads = self._relations
        for relation, own_rules in groupby(RELATIONS, itemgetter(0)):
            keys = self._word_keys[int(relation != "particle")]
            pairs = np.hstack(
                [
                    np.stack([heads, dependents] if is_head else [dependents, heads])[:, roles == role]
                    for _, role, is_head in own_rules
                ]
            )
            own, other = pairs[:, keys[pairs[0]] == self._node]
            yield relation, keys, own, other

    def _marginals(self, counts: Ints, frequencies: Ints) -> Ints:
        """A treebank's `au` is a preposition that no token has as its lemma."""
        return np.maximum(frequencies, counts[:, None])

    def _stems(self, node: Node) -> list[int]:
        """The lemma `fangen` for `anfangen`, which may stand apart from its particle."""
        lemmas, word = self._corpus.lemmas, self._corpus.lemmas.strings[node.lemma]
        particles = self._profile.particles if self._profile.separable_verbs and node.pos == VERB else ()
        return [lemmas.ids[stem] for each in particles if (stem := word.removeprefix(each)) in lemmas.ids]

    def _keys_of(self, relations: Relations) -> Ints:
        """Each word's lemma and part of speech as one number, twice: row 1 has `fängt … an` as `anfangen`."""
        words, lemmas = self._words, self._corpus.lemmas
        keys = np.tile(words.lemma.astype(np.int64) * _POS_COUNT + POS_OF_TAG[words.tag], (2, 1))
        is_particle = relations.role == Role.PARTICLE
        particles, verbs = relations.word[is_particle], relations.head[is_particle]
        keys[:, particles] = words.lemma[particles] * _POS_COUNT + OTHER_POS
        for particle, verb in zip(particles, verbs, strict=True) if self._profile.separable_verbs else ():
            as_one = lemmas.strings[words.lemma[particle]] + lemmas.strings[words.lemma[verb]]
            if joined := lemmas.ids.get(as_one):
                keys[1, verb] = joined * _POS_COUNT + VERB
                self._frequencies[keys[1, verb]] += 1
        return keys


class NearWords(Collocations):
    """The lemmas within so many words of the node, in its sentence, whatever their part of speech."""

    def __init__(self, corpus: Corpus, node: Node, window: int) -> None:
        super().__init__(corpus, node.lemma, OTHER_POS, np.full_like(POS_OF_TAG, OTHER_POS))
        words = words_of(corpus, NO_GAPS)
        self._words, self._window = (words := words[without_punctuation(words)]), window
        self._word_keys = words.lemma * np.int64(_POS_COUNT) + OTHER_POS
        self._frequencies = np.bincount(self._word_keys[words.token >= 0])
        has_pos = (POS_OF_TAG[words.tag] == node.pos) | (node.pos == OTHER_POS)
        self._places = np.flatnonzero((words.lemma == node.lemma) & has_pos)
        self.frequency, self._size = len(self._places), int(self._frequencies.sum())

    def _pairs(self) -> Iterator[tuple[str, Ints, Ints, Ints]]:
        pairs = []
        for step in -1, 1:
            own = self._places
            for distance in range(step, step * (self._window + 1), step):
                own = own[self._words.token[own + distance] >= 0]
                pairs.append([own, own + distance])
        own, other = np.hstack(pairs)
        yield WINDOW, self._word_keys, own, other


def _measures(counts: Ints, frequencies: Ints, size: int) -> list[dict[str, float]]:
    """Each pair's measures, from its count and its two words'."""
    # Windows may overlap, and G² is undefined for a pair that is commoner than one of its words.
    table = np.column_stack([np.full(len(counts), size), np.maximum(frequencies, counts[:, None]), counts])
    columns = {
        "logdice": log_dice(counts, frequencies),
        "pmi": pmi(counts, frequencies, size),
        "tscore": t_score(counts, frequencies, size),
        "loglik": log_likelihood(table),
    }
    return [dict(zip(columns, row, strict=True)) for row in np.column_stack(list(columns.values())).tolist()]
