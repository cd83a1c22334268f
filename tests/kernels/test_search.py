from collections import Counter
from dataclasses import replace

import naive
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from mwe_align.kernels.seeds import extend_seeds, group_by_value
from mwe_align.kernels.statistics import Citing, Stat, Text, gather_statistics
from mwe_align.kernels.stream import measure_reach
from mwe_align.patterns.matcher import Matcher
from mwe_align.patterns.pattern import Patterns
from mwe_align.patterns.words import Words

streams = st.lists(st.sampled_from([0, 0, 1, 1, 2, 2, -1]), max_size=60).map(lambda words: [-1, *words, -1])
pattern = st.lists(st.integers(0, 2), min_size=2, max_size=4).flatmap(
    lambda words: st.tuples(st.just(tuple(words)), st.integers(0, (1 << len(words) - 1) - 1))
)


def words_with(stream, allowed):
    """`allowed(at, gap)` says whether a gap may open at a position."""
    fits = [
        [min(stream[at : at + gap + 1]) >= 0 and (not gap or allowed(at, gap)) for gap in range(8)]
        for at in range(len(stream))
    ]
    ones = np.ones(len(stream), np.int32)
    fill = np.packbits(fits, axis=1, bitorder="little").ravel()
    return Words(
        ones,
        np.array(stream, np.int32),
        ones.astype(np.uint8),
        ones,
        fill,
        np.zeros(len(stream), np.uint16),
        True,
        False,
    )


def table_of(patterns):
    rows = [[*words, -1, -1][:4] for words, _ in patterns]
    return Patterns(np.array(rows, np.int32), np.array([slots for _, slots in patterns], np.int32))


@settings(max_examples=300)
@given(streams, st.lists(pattern, min_size=1, max_size=8, unique=True), st.integers(0, 7), st.integers(2, 9))
def test_the_matcher_equals_its_twin(stream, patterns, max_gap, period):
    def allowed(at, gap):
        return gap <= max_gap and (at + gap) % period > 0

    found = Matcher(table_of(patterns), possessive=9).find(words_with(stream, allowed))
    for number, (words, slots) in enumerate(patterns):
        own = found[found.pattern == number].positions[:, : len(words)]
        assert list(zip(own[:, 0], own[:, -1], strict=True)) == naive.matches(words, slots, stream, allowed)
        assert all(tuple(stream[at] for at in row) == words for row in own)
    words = words_with(stream, allowed)
    starts = np.flatnonzero(words.lemma >= 0).astype(np.int32)
    counts = Matcher(table_of(patterns), possessive=9).count_in_order(
        replace(words, weight=3 * words.weight), starts
    )
    assert counts.tolist() == (3 * np.bincount(found.pattern, minlength=len(patterns))).tolist()


@given(streams, st.integers(0, 4), st.integers(1, 3))
def test_seeds_equal_their_twin(stream, max_gap, min_count):
    words = words_with(stream, lambda at, gap: True)
    order, bounds = group_by_value(words.lemma, 3)
    spans = np.column_stack([order, order])
    seeds = extend_seeds((words.lemma, words.fill, words.weight), bounds, spans, min_count, 3, max_gap)
    found = {
        pair: list(map(tuple, seeds.spans[seeds.bounds[at] : seeds.bounds[at + 1]].tolist()))
        for at, pair in enumerate(zip(seeds.parents.tolist(), seeds.words.tolist(), strict=True))
    }
    assert found == naive.seed_pairs(stream, max_gap, min_count)


@given(streams, st.integers(0, 7))
def test_the_reach_of_a_gap_equals_plain_looking_ahead(stream, max_gap):
    expected = words_with(stream, lambda at, gap: gap <= max_gap).fill
    assert measure_reach(np.array(stream, np.int32), max_gap).tolist() == expected.tolist()


@given(streams)
def test_the_statistics_equal_plain_counting(stream):
    stream = [-1, 0, 1, *stream]
    words = words_with(stream, lambda at, gap: gap <= 3)
    starts = np.flatnonzero(words.lemma == 0).astype(np.int32)
    rows = (
        Matcher(table_of([((0, 1), 1)]), possessive=9)
        .find_packed(words, starts)[0][:, [1, 2, 3, 1]]
        .copy("C")
    )
    text = Text(words.lemma, words.tag, np.zeros(len(stream), np.uint32))
    citing = Citing(
        head_last=True, base_form_votes=3, declines=False, any_possessive=False, commonest_article=-1
    )
    shape = np.zeros((0, 2), np.int32), np.array([0, len(rows)]), np.array([2], np.int32)
    (stats,) = gather_statistics(text, rows, *shape, citing).stats
    spans = naive.matches((0, 1), 1, stream, lambda at, gap: gap <= 3)
    before = Counter(stream[first - 1] for first, _ in spans if stream[first - 1] >= 0)
    gaps = [last - first - 1 for first, last in spans]
    expected = {
        Stat.DESCRIBED: len(spans),
        Stat.DISTINCT_GAPPED: np.count_nonzero(gaps),
        Stat.MID_CLAUSE: before.total(),
        Stat.LEFT_KINDS: len(before),
        Stat.LEFT_TOP: max(before.values(), default=0),
    }
    assert {stat: stats[stat] for stat in expected} == expected
