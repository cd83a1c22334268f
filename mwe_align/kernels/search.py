"""The matcher: a trie of patterns, walked from given positions of a word stream."""

from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.base.tags import Tag
from mwe_align.kernels.instructions import prefetch
from mwe_align.kernels.jit import inline, lean, plain
from mwe_align.kernels.links import (
    ALWAYS,
    CROSSED,
    FARTHEST,
    HEAD,
    IF_LONG,
    IF_SLOT,
    IS_POSSESSIVE,
    LEAD,
    OPENS,
    OVERLAPS,
    TO_EARLIER,
    TO_LATER,
)

ANY_WORD, ANY_POSSESSIVE = -2, -3  # in a pattern, after its first word: any word, and any possessive
GAP_BITS = 3
# Six kinds of edge, a bit each: a lemma, any word or any possessive, each either at once or after a slot.
_LEMMA, _WILD, _POSSESSIVE = 0b000011, 0b001100, 0b110000
_PLAIN, _SLOT = 0b010101, 0b101010
_AHEAD = 16  # starts whose words are on their way from memory
_UNLINKED = 8  # beside IF_SLOT and IF_LONG: what no pattern has
_MOST_STEPS = 2000  # from one word, so that a sentence of one repeated word ends too
_NEED_NOUN = sum(1 << tag for tag in (Tag.ADP, Tag.DET, Tag.ADJ))
_FREE_FROM, _WEIGHT = range(2)  # what is noted for each pattern
# A step of the search in another order.
_NODE, _AT, _DEPTH, _RUN_NEEDS, _NEEDS, _JUMPED = range(6)


class WordStream(NamedTuple):
    """Columns of Words."""

    lemma: Ints
    tag: Ints
    fill: Ints
    links: Ints


class WordClasses(NamedTuple):
    """For a stream that has each word's class in place of its lemma.

    A word of class k matches each of `words[bounds[k]:bounds[k + 1]]` in a pattern.
    """

    bounds: Ints
    words: Ints


class Trie(NamedTuple):
    """Patterns as a tree with a word on each edge, in flat arrays."""

    edges: Ints  # a hash table of rows (key, child); node 0 is the root
    leaving: Ints  # for each node, the kinds of edge that leave it
    sieve: Ints  # for each node, bit `lemma % 64` for each lemma on its edges; it spares most look-ups
    pattern: Ints  # for each node, the pattern that ends there, or -1


def build_trie(words: Ints, slots: Ints) -> Trie:
    """The Trie of some patterns.

    `words` has a row for each, padded with -1, and `slots` a bit for each slot.
    """
    most = 1 + int(np.count_nonzero(words != -1))
    edges = np.zeros((2 << most.bit_length(), 2), np.int64)
    trie = Trie(edges, np.zeros(most, np.uint8), np.zeros(most, np.int64), np.full(most, -1, np.int32))
    _insert(np.ascontiguousarray(words, np.int32), slots.astype(np.int32), *trie)
    return trie


def walk_trie(
    trie: Trie, stream: WordStream, starts: Ints, patterns: int, classes: WordClasses | None
) -> Ints:
    """Rows of (pattern, first, last, gaps) for the matches that start at `starts`.

    Positions of one lemma must ascend. Each pattern's matches are leftmost, shortest and, but for OVERLAPS,
    do not overlap; of equally short ones, that with the earliest words from the right wins. `gaps` holds the
    length of the gap after each word, GAP_BITS to a word. Bit k of `fill[p]` says that the k words from p may
    fill a slot.
    """
    return _walk_all(trie, stream, classes, np.zeros(0, np.int32), starts, patterns, 3 * len(starts))[0]


def count_in_trie(trie: Trie, stream: WordStream, weight: Ints, starts: Ints, patterns: int) -> Ints:
    """For each pattern, the sum of the weights of the matches that `walk_trie` would list."""
    return _walk_all(trie, stream, None, weight[starts].astype(np.int32, copy=False), starts, patterns, 0)[1]


def _walk_all(
    trie: Trie,
    stream: WordStream,
    classes: WordClasses | None,
    weight: Ints,
    starts: Ints,
    patterns: int,
    room: int,
) -> tuple[Ints, Ints]:
    depth = 256
    while True:
        found, states = np.empty((room, 4), np.int64), np.empty((depth, 4), np.int64)
        tally = np.zeros((patterns, 2), np.int64)
        count = _walk(*trie, stream, classes, weight, starts, tally, states, found)
        if 0 <= count <= room:
            return found[:count], tally[:, _WEIGHT]
        room, depth = max(room, count), depth * (8 if count < 0 else 1)


def walk_reordered(trie: Trie, stream: WordStream, starts: Ints, in_order: Ints, shapes: Ints) -> Ints:
    """Rows of (pattern, then each word's position) for the matches that only the words' links allow.

    One word of such a match is a verb. The others are in runs, each matched as `walk_trie` would, that hold
    the verb or a word linked to it. `in_order` is what `walk_trie` found, and `shapes` has each pattern's
    length and slots. A first word or a verb serves a pattern once: in order if it can, or else most closely.
    """
    width = int(shapes[:, 0].max(initial=1))
    has = (IF_SLOT * (shapes[:, 1] > 0) | IF_LONG * (shapes[:, 0] > 2)).astype(np.uint8)
    room = len(starts) // 2 + 16
    while True:
        found, latest = np.empty((room, 1 + width), np.int32), np.full((len(shapes), 5), -1, np.int32)
        scratch = np.empty((width * 8 * (FARTHEST + LEAD + 8) * 2, 6), np.int64), np.empty(width, np.int64)
        count = _walk_reordered(trie, stream, starts, in_order, has, latest, *scratch, found)
        if count <= room:
            return found[:count]
        room = count


@plain
def _key(node: int, word: int, slot: int) -> int:
    return (np.int64(node) << 32 | (word - ANY_POSSESSIVE) << 1 | slot) + 1  # type: ignore[return-value]


@plain
def _cell(edges: Ints, key: int) -> int:
    cell = (key * 0x2545F4914F6CDD1D >> 34) & (len(edges) - 1)
    while edges[cell, 0] != key and edges[cell, 0] != 0:
        cell = (cell + 1) & (len(edges) - 1)
    return cell


@plain
def _kinds_taking(leaving: int, sieve: int, lemma: int, links: int) -> int:
    """Of the kinds of edge that leave a node, those that may take a word."""
    return leaving & (
        _LEMMA * (sieve >> (lemma & 63) & 1) | _WILD | _POSSESSIVE * (links & IS_POSSESSIVE > 0)
    )


@plain
def _child(edges: Ints, node: int, lemma: int, kind: int) -> int:
    """The node that an edge of one kind leads to, or 0."""
    word = lemma if kind & _LEMMA else ANY_WORD if kind & _WILD else ANY_POSSESSIVE
    return edges[_cell(edges, _key(node, word, kind & _SLOT > 0)), 1]  # type: ignore[no-any-return]


@lean
def _insert(words: Ints, slots: Ints, edges: Ints, leaving: Ints, sieve: Ints, ends_here: Ints) -> None:
    nodes = 1
    for pattern in range(len(words)):
        node = 0
        for place in range(words.shape[1]):
            word = words[pattern, place]
            if word == -1:
                break
            slot = slots[pattern] << 1 >> place & 1
            kind = _WILD if word == ANY_WORD else _POSSESSIVE if word == ANY_POSSESSIVE else _LEMMA
            leaving[node] |= kind & (_SLOT if slot else _PLAIN)
            sieve[node] |= 1 << (word & 63)
            key = _key(node, word, slot)
            cell = _cell(edges, key)
            if edges[cell, 0] == 0:
                edges[cell, 0], edges[cell, 1] = key, nodes
                nodes += 1
            node = edges[cell, 1]
        ends_here[node] = pattern


@lean
def _walk(
    edges: Ints,
    leaving: Ints,
    sieve: Ints,
    ends_here: Ints,
    stream: WordStream,
    classes: WordClasses | None,
    weight: Ints,
    starts: Ints,
    tally: Ints,
    states: Ints,
    found: Ints,
) -> int:
    """The number of matches, even if `found` holds only some, or -1 if `states` is too small.

    If each start has a `weight`, the matches are only added up in `tally`. A state is a node, the position
    of its word, the gaps so far and the depth. Without `classes`, Numba compiles their steps away.
    """
    lemma, _, fill, links = stream
    count = 0
    for number in range(len(starts)):
        if number + _AHEAD < len(starts):
            prefetch(lemma, starts[number + _AHEAD])
            prefetch(fill, starts[number + _AHEAD])
            prefetch(links, starts[number + _AHEAD])
        start = starts[number]
        states[0, 0], states[0, 1], states[0, 2], states[0, 3] = 0, start - 1, 0, 0
        oldest, live, at = 0, 1, np.int64(start)
        while oldest < live and lemma[at] >= 0:
            low, ways = 0, 1
            if classes is not None:
                low = classes.bounds[lemma[at]]
                ways = classes.bounds[lemma[at] + 1] - low
            if live + 6 * ways * (live - oldest) > len(states):
                return -1
            before = live
            for step in range(oldest * ways, before * ways):
                state, word = step, lemma[at]
                if classes is not None:
                    state, word = step // ways, classes.words[low + step % ways]
                node, gap, depth = states[state, 0], at - states[state, 1] - 1, states[state, 3]
                kinds = _kinds_taking(leaving[node], sieve[node], word, links[at])
                kinds &= _SLOT * (fill[at - gap] >> gap & 1) | _PLAIN * (gap == 0)
                while kinds:
                    child = _child(edges, node, word, kinds & -kinds)
                    kinds &= kinds - 1
                    for rival in range(before, live):
                        child *= states[rival, 0] != child
                    if child == 0:
                        continue
                    gaps = states[state, 2] | gap << GAP_BITS * depth >> GAP_BITS
                    pattern = ends_here[child]
                    if pattern >= 0 and (tally[pattern, _FREE_FROM] <= start or links[start] & OVERLAPS):
                        if count < len(found):
                            found[count, 0], found[count, 1] = pattern, start
                            found[count, 2], found[count, 3] = at, gaps
                        tally[pattern, _FREE_FROM] = at + 1
                        if len(weight):
                            tally[pattern, _WEIGHT] += weight[number]
                        else:
                            count += 1
                    if leaving[child]:
                        states[live, 0], states[live, 1] = child, at
                        states[live, 2], states[live, 3] = gaps, depth + 1
                        live += 1
            at += 1
            while oldest < live:
                gap = at - states[oldest, 1] - 1
                if gap == 0 or (leaving[states[oldest, 0]] & _SLOT and fill[at - gap] >> gap):
                    break
                oldest += 1
    return count


@lean
def _walk_reordered(
    trie: Trie,
    stream: WordStream,
    starts: Ints,
    in_order: Ints,
    has: Ints,
    latest: Ints,
    steps: Ints,
    path: Ints,
    found: Ints,
) -> int:
    """The number of matches, even if `found` holds only some.

    `latest` has, for each pattern, where its latest match in order ends, and the first word, verb, width and
    row of its latest other match.
    """
    links, count, done = stream.links, 0, 0
    for number in range(len(starts)):
        if number + _AHEAD < len(starts):
            prefetch(links, starts[number + _AHEAD])
        start: int = np.int64(starts[number])  # type: ignore[assignment]  # one type, so helpers compile once
        while done < len(in_order) and in_order[done, 1] == start:
            latest[in_order[done, 0], 0] = in_order[done, 2]
            done += 1
        if not links[start] & OPENS:
            continue
        for side in range(-1, 2):
            verb = _next_head(stream, start, side) if side else start
            if links[verb] & HEAD and links[verb] & OPENS:
                count = _search(trie, stream, start, verb, has, latest, steps, path, found, count)
    return count


@plain
def _next_head(stream: WordStream, at: int, step: int) -> int:
    """The nearest HEAD on one side, or else where the search for it ended."""
    for _ in range(FARTHEST + LEAD + 1):
        at += step
        if stream.links[at] & HEAD or (stream.lemma[at] < 0 and not stream.links[at] & CROSSED):
            break
    return at


@plain
def _needs(links: Ints, at: int, verb: int, low: int, high: int) -> int:
    """What a pattern must have for the word at `at` to belong to the verb."""
    holds = (links[at] >> (TO_EARLIER if verb < at else TO_LATER) & 7) * (low <= at <= high)
    return 0 if at == verb or holds & ALWAYS else holds & -holds if holds else _UNLINKED


@plain
def _may_jump(stream: WordStream, to: int, verb: int, has_verb: bool) -> bool:
    """Whether the word at `to` is the verb and still wanted, or may open a run that is linked to it."""
    nearby = 0
    for lead in range(LEAD + 1):
        if stream.lemma[to + lead] < 0:
            break
        nearby |= stream.links[to + lead]
    return not has_verb if to == verb else nearby >> (TO_EARLIER if verb < to else TO_LATER) & 7 > 0


@inline
def _search(
    trie: Trie,
    stream: WordStream,
    start: int,
    verb: int,
    has: Ints,
    latest: Ints,
    steps: Ints,
    path: Ints,
    found: Ints,
    count: int,
) -> int:
    """Follow the trie from `start`, depth first, by steps as in `_walk` and by jumps between runs."""
    _, leaving, _, ends_here = trie
    lemma, tag, fill, links = stream
    low, high = _next_head(stream, verb, -1), _next_head(stream, verb, 1)
    live = _push(trie, stream, 0, start, _PLAIN, (0, _needs(links, start, verb, low, high), 0, 0), steps, 0)
    for _ in range(_MOST_STEPS):
        if live == 0:
            break
        live -= 1
        node, at, depth = steps[live, _NODE], steps[live, _AT], steps[live, _DEPTH]
        run, needs, jumped = steps[live, _RUN_NEEDS], steps[live, _NEEDS], steps[live, _JUMPED]
        path[depth] = at
        has_verb, is_repeated = at == verb, False
        for earlier in range(depth):
            has_verb |= path[earlier] == verb
            is_repeated |= path[earlier] == at
        if is_repeated:
            continue
        pattern = ends_here[node]
        if pattern >= 0 and jumped and has_verb and not (needs | run) & ~has[pattern]:
            count = _record(pattern, path, depth, verb, latest, found, count)
        if not leaving[node]:
            continue
        if run != _UNLINKED:
            only_verb = _NEED_NOUN >> tag[at] & 1
            for to in range(verb if only_verb else low, verb + 1 if only_verb else high + 1):
                if _may_jump(stream, to, verb, has_verb) and to != at + 1 and lemma[to] >= 0:
                    own = _needs(links, to, verb, low, high)
                    state = depth + 1, own, needs | run, 1
                    live = _push(trie, stream, node, to, _PLAIN | _SLOT, state, steps, live)
        for gap in range(8 if leaving[node] & _SLOT else 1):
            if fill[at + 1] >> gap & 1:
                own = min(run, _needs(links, at + 1 + gap, verb, low, high))
                state = depth + 1, own, needs, jumped
                live = _push(
                    trie, stream, node, at + 1 + gap, _SLOT | _PLAIN * (gap == 0), state, steps, live
                )
    return count


@plain
def _push(
    trie: Trie,
    stream: WordStream,
    node: int,
    at: int,
    usable: int,
    state: tuple[int, ...],
    steps: Ints,
    live: int,
) -> int:
    """Add a step for each usable edge that leaves `node` with the word at `at`. Returns the new height."""
    depth, run, needs, jumped = state
    kinds = usable & _kinds_taking(trie.leaving[node], trie.sieve[node], stream.lemma[at], stream.links[at])
    while kinds:
        child = _child(trie.edges, node, stream.lemma[at], kinds & -kinds)
        kinds &= kinds - 1
        if child:
            steps[live, _NODE], steps[live, _AT], steps[live, _DEPTH] = child, at, depth
            steps[live, _RUN_NEEDS], steps[live, _NEEDS], steps[live, _JUMPED] = run, needs, jumped
            live += 1
    return live


@inline
def _record(pattern: int, path: Ints, depth: int, verb: int, latest: Ints, found: Ints, count: int) -> int:
    first = last = path[0]
    for place in range(depth + 1):
        first, last = min(first, path[place]), max(last, path[place])
    if min(path[0], verb) <= latest[pattern, 0]:
        return count
    row = count
    if latest[pattern, 1] == path[0] or latest[pattern, 2] == verb:
        if last - first >= latest[pattern, 3]:
            return count
        row = latest[pattern, 4]
    latest[pattern, 1], latest[pattern, 2], latest[pattern, 3] = path[0], verb, last - first
    latest[pattern, 4] = row
    if row < len(found):
        found[row, 0] = pattern
        for place in range(found.shape[1] - 1):
            found[row, 1 + place] = path[min(place, depth)]
    return max(count, row + 1)
