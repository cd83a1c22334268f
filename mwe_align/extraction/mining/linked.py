"""Candidates whose words seldom stand in the order of their pattern, found by counting the words' links."""

from collections.abc import Iterator, Sequence

import numpy as np

from mwe_align.base.arrays import expand_ranges, run_bounds
from mwe_align.base.tags import Tag
from mwe_align.extraction.alignment.seed import Seeds
from mwe_align.extraction.index import InvertedIndex, LemmaRange
from mwe_align.kernels.links import ALWAYS, HEAD, IF_LONG, TO_EARLIER, TO_LATER
from mwe_align.patterns.pattern import NO_WORD, Patterns

_PREDICATES = (Tag.ADJ, Tag.ADV)


def linked_patterns(
    index: InvertedIndex, lemma_range: LemmaRange, ngrams: Sequence[Seeds]
) -> Iterator[Patterns]:
    """Those that start with a lemma of the range, whose result of `find_ngrams` is `ngrams`."""
    if index.words.moves:
        yield _verbs_with_linked_word(index, *lemma_range)
        if index.lemmas.profile.verb_last:
            for seeds in ngrams[: min(index.settings.width, len(ngrams)) - 1]:
                yield _with_verb_last(index, seeds)


def _verbs_with_linked_word(index: InvertedIndex, low: int, high: int) -> Patterns:
    """`make … decision` and `fangen … an`, for each verb in `low:high` and each object or particle of it."""
    keys = index.seeding().verb_links
    keys = keys[slice(*keys.searchsorted([low << 32, high << 32]))]
    keys = keys[run_bounds(keys)[:-1]]
    keys = keys[index.lemmas.may_start[keys >> 32]]
    words = np.full((len(keys), index.settings.width), NO_WORD, np.int32)
    words[:, 0], words[:, 1] = keys >> 32, keys & 0xFFFFFFFF
    return Patterns(words, np.ones(len(keys), np.int32))


def _with_verb_last(index: InvertedIndex, seeds: Seeds) -> Patterns:
    """Each n-gram followed by each verb that it is often linked to, in any order: `in kraft treten`.

    The seeds have one length, no gaps, and room for another word.
    """
    lemmas, words, heads = index.lemmas, index.words, index.seeding().heads
    allows_any_first = index.settings.never_first is None
    length = int(np.count_nonzero(seeds.words[:1] != NO_WORD))
    first, last = lemmas.usual_tag[seeds.words[:, 0]], lemmas.usual_tag[seeds.words[:, length - 1]]
    is_phrase = np.isin(last, (Tag.NOUN, *_PREDICATES))
    # A determiner other than an article may belong: `keine Ahnung haben`.
    is_quantifier = ~lemmas.listed(lemmas.profile.articles)[seeds.words[:, 0]]
    is_quantifier &= (first == Tag.DET) & ~lemmas.is_possessive[seeds.words[:, 0]]
    is_phrase &= lemmas.may_start[seeds.words[:, 0]] | (is_quantifier & (last == Tag.NOUN) & allows_any_first)
    is_phrase &= lemmas.may_end[seeds.words[:, length - 1]] & ((length == 1) | (first != Tag.ADV))
    is_phrase &= ~lemmas.listed(lemmas.profile.particles)[seeds.words[:, length - 1]]
    seeds, is_predicate = seeds[is_phrase], (np.isin(last, _PREDICATES) | (first == Tag.ADP))[is_phrase]
    rows, bounds = expand_ranges(seeds.low, seeds.high - seeds.low)
    seed, end = np.repeat(np.arange(len(seeds.words)), np.diff(bounds)), seeds.spans[rows, 1]
    links, holds = words.links[end], ALWAYS | IF_LONG * (length > 1)
    has_earlier = links & holds << TO_EARLIER > 0
    has_later = (links & holds << TO_LATER > 0) | (words.links[end + 1] & HEAD > 0)
    earlier = heads[heads.searchsorted(end[has_earlier]) - 1]
    later = heads[heads.searchsorted(end[has_later], "right")]
    verbs = np.append(earlier, later)
    keys, pair = np.unique(
        np.append(seed[has_earlier], seed[has_later]) << 32 | words.lemma[verbs], return_inverse=True
    )
    keys = keys[np.bincount(pair, words.weight[verbs]) >= lemmas.min_count]
    seed, verb = keys >> 32, keys & 0xFFFFFFFF
    # A copula has a predicate, but no object: `betrunken sein`.
    is_sound = (verb < lemmas.frequent) & (lemmas.may_end[verb] | is_predicate[seed])
    patterns = seeds.words[seed[is_sound]]
    patterns[:, length] = verb[is_sound]
    return Patterns(patterns, np.zeros(len(patterns), np.int32))
