"""Slow and obvious copy labels. Each method gives every target token's source position, or -1."""

from itertools import combinations, pairwise


def tags(positions):
    return [
        "O" if place < 0 else "I" if before >= 0 and place == before + 1 else "B"
        for before, place in pairwise([-1, *positions])
    ]


def brute_force(source, target):
    """Tries every common subsequence: longest first, then fewest spans, then the tie rule."""
    for size in range(min(len(source), len(target)), -1, -1):
        found = [
            dict(zip(columns, rows, strict=True))
            for rows in combinations(range(len(source)), size)
            for columns in combinations(range(len(target)), size)
            if all(source[i] == target[j] for i, j in zip(rows, columns, strict=True))
        ]
        if found:
            candidates = [[matches.get(j, -1) for j in range(len(target))] for matches in found]
            return min(candidates, key=lambda each: (tags(each).count("B"), _span_ends(each)))
    raise AssertionError("the empty subsequence is always common")


def _span_ends(positions):
    """From the last span back: its end in the source, its end in the target, its length."""
    spans = []
    for j, tag in enumerate(tags(positions)):
        if tag != "O":
            spans.append((positions[j], j, spans.pop()[2] + 1 if tag == "I" else 1))
    return spans[::-1]


def length_and_spans(source, target):
    """The length of a longest common subsequence and its least number of spans, from a full table."""
    best, ending = [(0, 0)] * (len(target) + 1), [None] * (len(target) + 1)
    for token in source:
        above, ending_above = best, ending
        best, ending = [(0, 0)], [None]
        for j, other in enumerate(target):
            here = None
            if token == other:
                here = (above[j][0] + 1, above[j][1] - 1)
                if ending_above[j]:
                    here = max(here, (ending_above[j][0] + 1, ending_above[j][1]))
            ending.append(here)
            best.append(max(above[j + 1], best[j], here or (0, 0)))
    return best[-1][0], -best[-1][1]


def reference(source, target):
    table = [[0] * (len(target) + 1) for _ in range(len(source) + 1)]
    for i, token in enumerate(source):
        for j, other in enumerate(target):
            table[i + 1][j + 1] = table[i][j] + 1 if token == other else max(table[i][j + 1], table[i + 1][j])
    positions, i, j = [-1] * len(target), len(source), len(target)
    while i and j:
        if source[i - 1] == target[j - 1]:
            i, j = i - 1, j - 1
            positions[j] = i
        elif table[i][j - 1] > table[i - 1][j]:
            j -= 1
        else:
            i -= 1
    return positions


def fragments(source, target):
    positions = []
    while rest := target[len(positions) :]:
        matches = (
            range(start, start + size)
            for size in range(len(rest), 0, -1)
            for start in range(len(source))
            if source[start : start + size] == rest[:size]
        )
        positions += next(matches, [-1])
    return positions
