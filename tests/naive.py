"""Slow, obvious twins of the mining kernels. Nothing here imports the package."""

import functools
from collections import Counter, defaultdict
from itertools import pairwise, permutations


def best_score(s, t, points, mismatch, h, g, local):
    """By trying every length of gap at every cell, with no E or F table."""

    @functools.cache
    def ending_at(i, j):
        options = [0] if local or i == j == 0 else []
        if i and j:
            options.append(
                ending_at(i - 1, j - 1) + (points[s[i - 1]] if s[i - 1] == t[j - 1] else -mismatch)
            )
        options += [ending_at(i - k, j) - h - g * k for k in range(1, i + 1)]
        options += [ending_at(i, j - k) - h - g * k for k in range(1, j + 1)]
        return max(options)

    if local:
        return max(ending_at(i, j) for i in range(len(s) + 1) for j in range(len(t) + 1))
    return ending_at(len(s), len(t))


def path_score(s, t, pairs, points, mismatch, h, g):
    """Of the alignment in which these pairs of positions face each other."""
    score = sum(points[s[i]] if s[i] == t[j] else -mismatch for i, j in pairs)
    gaps = (
        after - before - 1 for one, other in pairwise(pairs) for before, after in zip(one, other, strict=True)
    )
    return score - sum(h + g * length for length in gaps if length)


def matches(words, slots, stream, may_fill):
    """The leftmost, shortest matches that do not overlap, as (first, last). A negative word is a barrier."""

    def ends(place, at):
        if stream[at] < 0 or stream[at] != words[place]:
            return
        if place == len(words) - 1:
            yield at
            return
        for gap in range(8 if slots >> place & 1 else 1):
            if min(stream[at + 1 : at + gap + 2]) >= 0 and (not gap or may_fill(at + 1, gap)):
                yield from ends(place + 1, at + 1 + gap)

    found = []
    for start in range(len(stream)):
        if stream[start] == words[0] and (not found or start > found[-1][1]):
            found += [(start, last) for last in sorted(ends(0, start))[:1]]
    return found


def open_matches(elements, sentence):
    """The matches of a pattern with open words, as (first, end), by trying every way at every start.

    An element is (test, least, most), or None for a slot of up to two words. A mark is the word None.
    """
    needed = max((at for at, each in enumerate(elements) if each and each[1]), default=0)

    def ways(place, at):
        """Where each remaining element starts, and then the end."""
        if place == len(elements):
            yield [at]
            return
        test, least, most = elements[place] or (lambda word: True, 0, 2)
        for size in range(least, most + 1):
            own = sentence[at : at + size]
            if len(own) == size and all(word and test(word) for word in own):
                yield from ([at, *rest] for rest in ways(place + 1, at + size))

    found = []
    for start in range(len(sentence)):
        best = sorted((way[needed], -way[-1]) for way in ways(0, start) if way[-1] > start)
        if best and (not found or start >= found[-1][1]):
            found.append((start, -best[0][1]))
    return found


def reordered_matches(words, stream, heads, is_linked):
    """Every way to place the words of a pattern without slots in runs that belong to one verb, out of order.

    `is_linked(at, verb)` says whether a word has a link to that side.
    """
    for places in permutations([at for at, word in enumerate(stream) if word >= 0], len(words)):
        if tuple(stream[at] for at in places) != words or min(stream[min(places) : max(places)]) < 0:
            continue
        runs = [[places[0]]]
        for before, at in pairwise(places):
            runs += [] if at == before + 1 else [[]]
            runs[-1].append(at)
        for verb in heads.intersection(places) if len(runs) > 1 else ():

            def belongs(at, verb=verb):
                is_nearest = not any(min(at, verb) < head < max(at, verb) for head in heads)
                return at == verb or (is_nearest and is_linked(at, verb))

            if all(any(map(belongs, run)) for run in runs):
                yield places


def frame_matches(runs, stream, widest=20):
    """The places of each match's runs. Each takes the nearest place, and matches do not overlap."""

    def stands(run, at):
        return tuple(stream[at : at + len(run)]) == run

    found, start = [], 0
    while start < len(stream):
        places = [start] * stands(runs[0], start)
        for before, run in pairwise(runs):
            end = places[-1] + len(before) if places else len(stream)
            later = [
                at for at in range(end + 1, end + widest + 1) if stands(run, at) and min(stream[end:at]) >= 0
            ]
            places = [*places, later[0]] if later else []
        if places:
            if len(runs) > 1:
                places[0] = max(at for at in range(start, places[1] - len(runs[0])) if stands(runs[0], at))
            found.append(places)
        start = places[-1] + len(runs[-1]) if places else start + 1
    return found


def partners(stream, places, step, width):
    """For each word, at how many places it stands within a slot of that width, and not next to the place."""
    counts = Counter()
    for place in places:
        beside = stream[place + step :: step][: width + 1]
        beside = beside[: [*beside, -1].index(-1)]
        counts.update(set(beside[1:]) - set(beside[:1]))
    return counts


def seed_pairs(stream, max_gap, min_count):
    """Each frequent pair of words, unless the same words always stand between them, with its occurrences."""
    spans, fillers = defaultdict(dict), defaultdict(set)
    for first, word in enumerate(stream):
        for last in range(first + 1, min(first + max_gap + 2, len(stream))):
            if min(stream[first : last + 1]) >= 0 and first not in spans[word, stream[last]]:
                spans[word, stream[last]][first] = last
                fillers[word, stream[last]].add(tuple(stream[first + 1 : last]))
    return {
        pair: list(found.items())
        for pair, found in spans.items()
        if len(found) >= min_count and (len(fillers[pair]) > 1 or fillers[pair] == {()})
    }


def agreeing_words(rows, percent):
    """`rows` are equally long, with None for a blank."""
    columns = (Counter(word for word in column if word is not None) for column in zip(*rows, strict=True))
    return [
        word for counts in columns for word, count in counts.items() if count * 100 >= percent * len(rows)
    ]


def forest_sum(row, features, thresholds, leaves):
    total = 0
    for feature, threshold, leaf in zip(features, thresholds, leaves, strict=True):
        node = 0
        while node < len(feature):
            node = 2 * node + (2 if row[feature[node]] > threshold[node] else 1)
        total += leaf[node - len(feature)]
    return total


def link_counts(segments, model, unlinked, pull, alone):
    """For each pair of words, its expected links forward and backward."""
    counts = defaultdict(lambda: [0, 0])
    for source, target in segments:

        def weight(i, j, direction, source=source, target=target):
            distance = abs((i + 0.5) / len(source) - (j + 0.5) / len(target))
            return model[source[i], target[j]][direction] / (1 + pull * distance)

        for i, word in enumerate(source):
            for j, other in enumerate(target):
                forward = weight(i, j, 0) / (unlinked + sum(weight(k, j, 0) for k in range(len(source))))
                backward = weight(i, j, 1) / (unlinked + sum(weight(i, k, 1) for k in range(len(target))))
                counts[word, other][0] += forward * (backward + alone)
                counts[word, other][1] += backward * (forward + alone)
    return counts
