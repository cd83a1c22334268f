"""Affine-gap alignment of word sequences: local with repair, outwards from an anchor, and star.

Words are lemma ids. A match of lemma x earns `points[x]`; `costs` is (mismatch, h, g, repair), where a
gap of k words costs h + g * k. The recurrence is that of Duan et al. (2006), with d the pair's score:

    G[i,j] = d(s_i, t_j) + max(G[i-1,j-1], E[i-1,j-1], F[i-1,j-1], 0)
    E[i,j] = max(G[i,j-1] - h - g, E[i,j-1] - g,     F[i,j-1] - h - g, 0)      a blank in s
    F[i,j] = max(G[i-1,j] - h - g, E[i-1,j] - h - g, F[i-1,j] - g,     0)      a blank in t

The global form drops the zeros. Ties go to the first best cell in row order, then to stopping, G, E and F.
"""

from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Flags, Ints
from mwe_align.kernels.instructions import prefetch
from mwe_align.kernels.jit import inline, kernel, lean, plain

Costs = tuple[int, int, int, int]
KEY_BASE = 0x2545F4914F6CDD1D  # a sequence's key is key * KEY_BASE + lemma + 1, word by word
WINDOW = 128  # no window of a corpus is longer
_G, _E, _F = range(3)
_NEVER = -(1 << 29)
_USED_IN_S, _USED_IN_T = -2, -3

# Rows of the scratch array, which holds a pair's result. S and T are copies of the two windows.
# PARTNER and FRAGMENT run over the words of s: the matched word of t and the fragment, or -1.
# The others run over fragments: the score, the ends in s, and the fragment that repair put next, or -1.
_S, _T, _PATH, PARTNER, FRAGMENT, SCORE, FIRST_WORD, LAST_WORD, NEXT, _IS_JOINED = range(10)


class Rules(NamedTuple):
    """What turns a fragment into a candidate. The flags are indexed by lemma."""

    may_start: Flags
    may_end: Flags
    is_determiner: Flags
    min_score: int
    repair: bool


def scratch_for(length: int) -> tuple[Ints, Ints]:
    """The `table` and `work` arrays with which the kernels align ranges of up to `length` words."""
    return np.empty((length + 1, length + 1, 3), np.int32), np.empty((10, length), np.int32)


@plain
def _align(
    box: tuple[int, int, int, int], points: Ints, costs: Costs, local: bool, table: Ints, work: Ints
) -> int:
    """Align work[S] with work[T] inside `box`, two half-open ranges, and return the score.

    Sets work[PATH, i] to the j that faces word i, as a match or a mismatch, or to -1.
    """
    top, bottom, left, right = box
    mismatch, opening, extending = costs[0], costs[1] + costs[2], costs[2]
    # Along the two edges, a gap of k words scores -(edge + slope * k). No traceback reads the left edge.
    floor, edge, slope = (0, 0, 0) if local else (_NEVER, costs[1], extending)
    g, e, f = floor, 0, floor
    for j in range(left + 1, right + 1):
        e = -edge - slope * (j - left)
        table[top, j, _G], table[top, j, _E], table[top, j, _F] = floor, e, floor
    best, best_i, best_j = 0, top, left
    for i in range(top + 1, bottom + 1):
        word = work[_S, i - 1]
        work[_PATH, i - 1] = -1
        reward = points[word] if word >= 0 else 0
        g, e, f = floor, floor, -edge - slope * (i - top)
        diagonal = f + slope if i > top + 1 else 0
        for j in range(left + 1, right + 1):
            g_above, e_above, f_above = table[i - 1, j, _G], table[i - 1, j, _E], table[i - 1, j, _F]
            e = max(max(g, f) - opening, e - extending, floor)
            f = max(max(g_above, e_above) - opening, f_above - extending, floor)
            g = diagonal + (reward if word == work[_T, j - 1] else -mismatch)
            diagonal = max(g_above, e_above, f_above)
            table[i, j, _G], table[i, j, _E], table[i, j, _F] = g, e, f
            if g > best:
                best, best_i, best_j = g, i, j
    i, j, score = (best_i, best_j, best) if local else (bottom, right, max(g, e, f))
    value = score
    charge = from_e = 0  # what the state that we came from charged for following a G, and an E
    while i > top and j > left and not (local and value + charge <= 0):
        if table[i, j, _G] - charge == value:
            work[_PATH, i - 1] = j - 1
            same = work[_S, i - 1] == work[_T, j - 1]
            value = table[i, j, _G] - (points[work[_S, i - 1]] if same else -mismatch)
            i, j, charge, from_e = i - 1, j - 1, 0, 0
        elif table[i, j, _E] - from_e == value:
            value, j, charge, from_e = table[i, j, _E], j - 1, opening, extending
        else:
            value, i, charge, from_e = table[i, j, _F], i - 1, opening, opening
    return score


@plain
def _load(lemma: Ints, s: tuple[int, int], t: tuple[int, int], work: Ints) -> None:
    for i in range(s[1] - s[0]):
        work[_S, i] = lemma[s[0] + i]
    for j in range(t[1] - t[0]):
        work[_T, j] = lemma[t[0] + j]


@inline
def find_fragments(
    lemma: Ints, s: tuple[int, int], t: tuple[int, int], points: Ints, costs: Costs, table: Ints, work: Ints
) -> int:
    """Find the best local alignment of two ranges of `lemma`, then the best of the words left, and so on.

    Returns the number of fragments; see the rows of `work`. Positions count from each range's start.
    """
    _load(lemma, s, t, work)
    top, bottom, left, right = 0, s[1] - s[0], 0, t[1] - t[0]
    for i in range(bottom):
        work[PARTNER, i] = work[FRAGMENT, i] = -1
    count = 0
    while True:
        # A local alignment starts and ends with a match, so only the box around the matches is filled.
        box = (bottom, top, right, left)
        for i in range(top, bottom):
            for j in range(left, right):
                if work[_S, i] == work[_T, j]:
                    box = (min(box[0], i), i + 1, min(box[2], j), max(box[3], j + 1))
        top, bottom, left, right = box
        if top >= bottom or left >= right:
            return count
        work[SCORE, count] = _align(box, points, costs, True, table, work)
        work[FIRST_WORD, count], work[NEXT, count], work[_IS_JOINED, count] = -1, -1, 0
        for i in range(top, bottom):
            j = work[_PATH, i]
            if j >= 0 and work[_S, i] == work[_T, j]:
                work[PARTNER, i], work[FRAGMENT, i], work[LAST_WORD, count] = j, count, i
                work[_S, i], work[_T, j] = _USED_IN_S, _USED_IN_T
                if work[FIRST_WORD, count] < 0:
                    work[FIRST_WORD, count] = i
        count += 1


@inline
def repair_gaps(count: int, fill: Ints, s_start: int, t_start: int, costs: Costs, work: Ints) -> None:
    """Algorithm 2: link each fragment to the nearest one after it if both gaps are empty or base phrases.

    Bit k of `fill[p]` says that the k words from p may fill a slot. Better fragments choose first.
    """
    for earlier in range(count):
        nearest = 1 << 30
        i = work[LAST_WORD, earlier] + 1
        j = work[PARTNER, i - 1] + 1
        for later in range(count):
            s_gap, t_gap = work[FIRST_WORD, later] - i, work[PARTNER, work[FIRST_WORD, later]] - j
            if (
                0 <= s_gap < 8
                and 0 <= t_gap < 8
                and s_gap + t_gap < nearest
                and not work[_IS_JOINED, later]
                and fill[s_start + i] >> s_gap & fill[t_start + j] >> t_gap & 1
                and min(work[SCORE, earlier], work[SCORE, later]) > costs[3]
            ):
                nearest, work[NEXT, earlier] = s_gap + t_gap, later
        if work[NEXT, earlier] >= 0:
            work[_IS_JOINED, work[NEXT, earlier]] = 1


@inline
def _shared_keys(
    lemma: Ints,
    fill: Ints,
    pair: tuple[tuple[int, int], tuple[int, int]],
    points: Ints,
    costs: Costs,
    rules: Rules,
    scratch: tuple[Ints, Ints],
    keys: Ints,
) -> int:
    """Write the keys of a pair's repaired fragments, less the words that may not stand at an edge.

    A fragment with determiners inside has a second key without them: `play a key role` and `play a big role`
    vouch for `play role` too.
    """
    (s, t), (table, work) = pair, scratch
    count = find_fragments(lemma, s, t, points, costs, table, work)
    if rules.repair and count > 1:
        repair_gaps(count, fill, s[0], t[0], costs, work)
    found = 0
    for head in range(count):
        if work[_IS_JOINED, head]:
            continue
        fragment, score, key, bare_key, whole_key, whole_bare_key = head, costs[3], 0, 0, 0, 0
        while fragment >= 0:
            score += work[SCORE, fragment] - costs[3]
            for i in range(work[FIRST_WORD, fragment], work[LAST_WORD, fragment] + 1):
                word = lemma[s[0] + i]
                if work[FRAGMENT, i] == fragment and (key or rules.may_start[word]):
                    is_first = key == 0
                    key = key * KEY_BASE + word + 1
                    if is_first or not rules.is_determiner[word]:
                        bare_key = bare_key * KEY_BASE + word + 1
                    if rules.may_end[word] and not is_first:
                        whole_key, whole_bare_key = key, bare_key
            fragment = work[NEXT, fragment]
        if whole_key and score >= rules.min_score:
            keys[found], keys[found + 1] = whole_key, whole_bare_key
            found += 1 + (whole_key != whole_bare_key)
    return found


@plain
def _window(lemma: Ints, first: int, last: int, margin: int) -> tuple[int, int]:
    low, high = first, last + 1
    while low > first - margin and lemma[low - 1] >= 0:
        low -= 1
    while high <= last + margin and lemma[high] >= 0:
        high += 1
    return low, high


@plain
def _runs_on(lemma: Ints, one: int, other: int, step: int, margin: int, may_close: Flags) -> bool:
    """Whether the same words go on from both places, so that an alignment would give more than the seed."""
    distance = step
    while abs(distance) <= margin and lemma[one + distance] == lemma[other + distance] >= 0:
        if may_close[lemma[one + distance]]:
            return True
        distance += step
    return False


@lean
def align_seeds(
    lemma: Ints,
    fill: Ints,
    weight: Ints,
    seeds: tuple[Ints, Ints, Ints, Ints],
    points: Ints,
    costs: Costs,
    rules: Rules,
    effort: tuple[int, int],
    scratch: tuple[Ints, Ints],
    keys: Ints,
    confirmed: Flags,
) -> None:
    """Set in `confirmed` whether aligning two occurrences of each seed gives exactly the seed's words.

    `seeds` is (key, low, high) for each seed and then the (first, last) rows that low:high selects.
    `effort` is the most pairs to try and the words of context. Pairs far apart in the corpus come first.
    """
    key, low, high, spans = seeds
    attempts, margin = effort
    for seed in range(len(key)):
        if seed + 1 < len(key):
            prefetch(lemma, spans[low[seed + 1], 0])
            prefetch(lemma, spans[(low[seed + 1] + high[seed + 1] - 1) // 2, 0])
        size = high[seed] - low[seed]
        pairs = size * (size - 1) // 2
        for attempt in range(attempts):
            if attempt < min(pairs, attempts - 1):
                # Each turn of the members pairs them at another distance; together the turns cover all pairs.
                turn, place = divmod(attempt, size)
                one = place * max(size // attempts, 1)
                other = (one + ((size - 1) // 2 - turn or size // 2)) % size
            else:
                one = other = attempt - min(pairs, attempts - 1)
                if one >= size:
                    break
                if weight[spans[low[seed] + one, 0]] < 2:  # only a repeated sentence meets its copy
                    continue
            one, other = low[seed] + min(one, other), low[seed] + max(one, other)
            if _runs_on(lemma, spans[one, 0], spans[other, 0], -1, margin, rules.may_start) or _runs_on(
                lemma, spans[one, 1], spans[other, 1], 1, margin, rules.may_end
            ):
                continue
            s = _window(lemma, spans[one, 0], spans[one, 1], margin)
            t = _window(lemma, spans[other, 0], spans[other, 1], margin)
            for found in range(_shared_keys(lemma, fill, (s, t), points, costs, rules, scratch, keys)):
                confirmed[seed] |= keys[found] == key[seed]
            if confirmed[seed]:
                break


@kernel
def align_all_pairs(
    lemma: Ints,
    fill: Ints,
    weight: Ints,
    windows: Ints,
    share: tuple[int, int],
    points: Ints,
    costs: Costs,
    rules: Rules,
    scratch: tuple[Ints, Ints],
) -> Ints:
    """Algorithm 1: the keys from aligning each of the windows `share` with every later window.

    A window whose sentence is repeated is also aligned with its copy.
    """
    keys = np.empty(WINDOW, np.int64)
    seen_in = np.full(len(points), -1, np.int64)
    found = {0}
    for one in range(share[0], share[1]):
        s = (windows[one, 0], windows[one, 1])
        for at in range(s[0], s[1]):
            seen_in[lemma[at]] = one
        for other in range(one + (weight[s[0]] < 2), len(windows)):
            t = (windows[other, 0], windows[other, 1])
            shared = 0
            for at in range(t[0], t[1]):
                shared += seen_in[lemma[at]] == one
            if shared >= 2:
                for key in range(_shared_keys(lemma, fill, (s, t), points, costs, rules, scratch, keys)):
                    found.add(keys[key])
    found.remove(0)
    result = np.empty(len(found), np.int64)
    for at, key in enumerate(found):
        result[at] = key
    return result


@plain
def _extend(
    texts: tuple[Ints, Ints],
    i: int,
    j: int,
    step: int,
    stops: tuple[int, int],
    group: int,
    points: Ints,
    costs: Costs,
    scratch: tuple[Ints, Ints],
    links: tuple[Ints, Ints],
) -> tuple[int, int, int, int]:
    """Align from s[i] and t[j] in one direction, a window at a time, for as long as that gains.

    Returns the first i and j that were not reached, the score, and the number of matches.
    """
    (s, t), (table, work), (partner, taken) = texts, scratch, links
    score = matches = 0
    while True:
        while i != stops[0] and j != stops[1] and s[i] == t[j] and taken[i] != group:
            partner[i], taken[i] = j, group
            i, j, score, matches = i + step, j + step, score + points[s[i]], matches + 1
        # Both windows open with a token that outweighs the rest, so the local alignment starts there.
        work[_S, 0] = work[_T, 0] = len(points) - 1
        height, width = 1, min(work.shape[1], 1 + abs(stops[1] - j))
        for at in range(i, stops[0], step):
            if height == work.shape[1] or taken[at] == group:
                break
            work[_S, height], height = s[at], height + 1
        for column in range(1, width):
            work[_T, column] = t[j + step * (column - 1)]
        gain = _align((0, height, 0, width), points, costs, True, table, work) - points[-1]
        if gain <= costs[3]:
            return i, j, score, matches
        while work[_PATH, height - 1] < 0:
            height -= 1
        for row in range(1, height):
            facing = work[_PATH, row]
            is_match = facing >= 0 and work[_S, row] == work[_T, facing]
            partner[i], taken[i] = j + step * (facing - 1) if is_match else -1, group
            i, matches = i + step, matches + is_match
        j, score = j + step * work[_PATH, height - 1], score + gain


@lean
def extend_anchors(
    texts: tuple[Ints, Ints],
    anchors: Ints,
    points: Ints,
    costs: Costs,
    scratch: tuple[Ints, Ints],
    links: tuple[Ints, Ints],
    found: Ints,
) -> None:
    """Align the two `texts`, s and t, outwards from each anchor in turn, in time that is linear in length.

    A row of `anchors` is a group, a place in s with the range that it may not leave, and the same for t. Its
    row of `found` gets the range in s, the range in t, the score and the matches. Within a group no token of
    s is aligned twice: `links` has the place in t that each matches, or -1, and the last group that took it.
    `scratch` sets the window, which must gain more than the last of `costs`. The last of `points` is no
    token's, and outweighs any window.
    """
    for row in range(len(anchors)):
        group, i, j = anchors[row, 0], anchors[row, 1], anchors[row, 4]
        found[row, 0], found[row, 1], found[row, 2], found[row, 3], found[row, 4], found[row, 5] = (
            i,
            i,
            j,
            j,
            0,
            0,
        )
        for side in range(2 * (links[1][i] != group)):
            back = 1 - side
            stops = anchors[row, 2 + side] - back, anchors[row, 5 + side] - back
            last_i, last_j, score, matches = _extend(
                texts, i - back, j - back, side - back, stops, group, points, costs, scratch, links
            )
            found[row, side], found[row, 2 + side] = last_i + back, last_j + back
            found[row, 4] += score
            found[row, 5] += matches


@inline
def _align_whole(
    lemma: Ints, segments: Ints, one: int, other: int, points: Ints, costs: Costs, table: Ints, work: Ints
) -> int:
    s, t = (segments[one, 0], segments[one, 1]), (segments[other, 0], segments[other, 1])
    _load(lemma, s, t, work)
    # Most members of a set are the same words, and those need no table.
    length, same, score = s[1] - s[0], 0, 0
    while same < length == t[1] - t[0] and work[_S, same] == work[_T, same]:
        work[_PATH, same] = same
        score, same = score + points[work[_S, same]], same + 1
    if same == length:
        return score
    return _align((0, length, 0, t[1] - t[0]), points, costs, False, table, work)


def star_align(
    lemma: Ints, segments: Ints, bounds: Ints, points: Ints, costs: Costs, jury: int
) -> tuple[Ints, Ints, Ints]:
    """Star-align each set `bounds[k]:bounds[k + 1]` of `segments`, which are rows of (start, end).

    The centre is the first to score best against the others, among `jury` evenly spaced members.
    A blank put into the centre stays. Returns the column of every word, segment after segment;
    each set's centre; and the sum of its members' scores against that centre.
    """
    lengths = segments[:, 1] - segments[:, 0]
    longest = int(lengths.max(initial=1))
    column = np.empty(lengths.sum(), np.int32)
    centres, scores = np.zeros((2, len(bounds) - 1), np.int64)
    scratch = *scratch_for(longest), np.empty(jury, np.int64), np.empty(longest + 2, np.int64)
    _star(lemma, segments, bounds, points, costs, scratch, column, centres, scores)
    return column, centres, scores


@lean
def _star(
    lemma: Ints,
    segments: Ints,
    bounds: Ints,
    points: Ints,
    costs: Costs,
    scratch: tuple[Ints, Ints, Ints, Ints],
    column: Ints,
    centres: Ints,
    scores: Ints,
) -> None:
    table, work, standing, blanks = scratch
    stride, done = len(blanks), 0
    for group in range(len(centres)):
        low, size = bounds[group], bounds[group + 1] - bounds[group]
        for member in range(low, low + size):
            prefetch(lemma, segments[member, 0])
        jurors, leader = min(len(standing), size), 0
        for one in range(jurors):
            standing[one] = 0
        for one in range(jurors):
            for other in range(one + 1, jurors):
                a, b = low + one * size // jurors, low + other * size // jurors
                score = _align_whole(lemma, segments, a, b, points, costs, table, work)
                standing[one] += score
                standing[other] += score
            if standing[one] > standing[leader]:
                leader = one
        centre = centres[group] = low + leader * size // jurors
        width = segments[centre, 1] - segments[centre, 0]

        # Columns are first noted as the centre's words passed so far, and the place in the blanks after them.
        for word in range(width + 2):
            blanks[word] = 0
        at = done
        for member in range(low, low + size):
            score = _align_whole(lemma, segments, member, centre, points, costs, table, work)
            scores[group] += score * (member != centre)
            before = run = 0
            for i in range(segments[member, 1] - segments[member, 0]):
                if work[_PATH, i] >= 0:
                    before, run = work[_PATH, i] + 1, 0
                else:
                    run += 1
                    blanks[before + 1] = max(blanks[before + 1], run)
                column[at] = before * stride + run
                at += 1
        for word in range(1, width + 2):
            blanks[word] += blanks[word - 1]
        for word in range(done, at):
            before, run = divmod(column[word], stride)
            column[word] = before - 1 + blanks[before] + run
        done = at
