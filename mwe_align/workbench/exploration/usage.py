"""How the occurrences of an expression vary: forms, fillers, files, and the star alignment of a few."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain, pairwise, zip_longest

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.base.settings import MAX_POINTS, Scoring
from mwe_align.base.tags import CONTENT_TAGS
from mwe_align.extraction.alignment.ranges import align_star, points_of
from mwe_align.patterns.pattern import Pattern
from mwe_align.text.spelling import fold_case
from mwe_align.workbench.exploration.matches import PatternMatches
from mwe_align.workbench.exploration.open_matches import AnyMatches

FURTHER_APART = "(further apart)"

Counts = list[tuple[str, int]]  # commonest first, and then in the order of the corpus


def forms_of(matches: PatternMatches) -> Counts:
    """How the matches are written, without their fillers: `took … into account`."""
    slot = f" {matches.pattern.slot_mark} "
    in_order = zip(*matches[~matches.reordered].runs(), strict=True)
    reordered = (pieces[::2] for pieces in matches[matches.reordered].pieces())
    return tally(map(slot.join, chain(in_order, reordered)))


def orders_of(matches: PatternMatches) -> Counts:
    """The orders in which the lemmas stand, such as `decision … make`. The pattern's own is first."""
    pattern, positions = matches.pattern, matches.positions[matches.reordered]
    is_joined = positions[:, 0] == positions[:, -1]
    counts = Counter({pattern.joined: int(is_joined.sum())})
    for order, count in Counter(map(tuple, positions[~is_joined].argsort().tolist())).items():
        slots = sum(
            1 << place
            for place, (one, then) in enumerate(pairwise(order))
            if then != one + 1 or pattern.slots >> one & 1
        )
        shown = str(Pattern(tuple(pattern.words[at] for at in order), slots))
        counts[f"{shown} {FURTHER_APART}" if shown == str(pattern) else shown] = count
    own = [(str(pattern), len(matches) - len(positions))]
    return [(order, count) for order, count in own + counts.most_common() if count]


def fillers_of(matches: PatternMatches, place: int) -> Counts:
    """What stands in the slot after the pattern's word `place`."""
    return tally(filter(None, matches.fillers(place)))


def files_of(matches: AnyMatches) -> Counts:
    """How many matches each file has."""
    passages = matches.quoter.corpus.passages
    files: Counter[str] = Counter()
    for number, count in Counter(matches.quoter.passage_numbers(matches.tokens[:, 0]).tolist()).items():
        files[passages[number].source] += count
    return files.most_common()


def choose_members(matches: PatternMatches, most: int) -> list[int]:
    """Occurrences that show the variety: each common wording once, with and without a gap by turns.

    If there are few wordings, the rest come from all over the corpus. A repeated sentence is shown once.
    """
    texts = matches.quoter.tokens(matches.tokens[:, 0], matches.tokens[:, -1])
    wordings = [fold_case(text) for text in texts]
    first = dict(zip(reversed(wordings), reversed(range(len(matches))), strict=True))
    has_gap = (matches.gaps.sum(axis=1) > 0).tolist()
    typical = [first[wording] for wording, _ in Counter(wordings).most_common()]
    by_turns = zip_longest(*([row for row in typical if has_gap[row] == wanted] for wanted in (False, True)))
    rows = [row for pair in by_turns for row in pair if row is not None][:most]
    rows += [(2 * step + 1) * len(matches) // (2 * most) for step in range(most)]
    rows += range(min(len(matches), most))
    lemma, positions = matches.words.lemma, matches.positions
    settings: dict[tuple[str, bytes], int] = {}
    for row in rows:
        around = lemma[max(positions[row, 0] - 3, 0) : positions[row, -1] + 4]
        settings.setdefault((wordings[row], around.tobytes()), row)
    return sorted(list(settings.values())[:most], key=has_gap.__getitem__)


def star_of(matches: PatternMatches, members: list[int], scoring: Scoring) -> Ints:
    """The star alignment of some matches, as [member, column]: a position in the words, or -1 for a blank."""
    if not matches.gaps[members].any():
        return matches.positions[members]
    spans = [np.arange(row[0], row[-1] + 1) for row in matches.positions[members].tolist()]
    spans = [span[matches.words.token[span] >= 0] for span in spans]
    positions = np.concatenate(spans)
    _, first, lemma = np.unique(matches.words.lemma[positions], return_index=True, return_inverse=True)
    is_content = np.isin(matches.words.tag[positions[first]], CONTENT_TAGS)
    points = points_of(is_content, scoring)
    if matches.pattern.frame:  # its long fillers must not pull its own words out of line
        own = np.isin(positions, matches.positions[members])
        lemma[own] = len(points) + np.tile(np.arange(matches.positions.shape[1]), len(members))
        points = np.append(points, np.full(matches.positions.shape[1], 100 * MAX_POINTS, np.int32))
    segments = list(pairwise(np.cumsum([0, *map(len, spans)]).tolist()))
    rows = align_star(lemma.astype(np.int32), segments, points, scoring).rows
    return np.where(rows < 0, -1, positions[rows])


def tally(texts: Iterable[str]) -> Counts:
    """Texts that differ only in case are one, in their commonest spelling."""
    spelling: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for text, count in Counter(texts).most_common():
        counts[spelling.setdefault(fold_case(text), text)] += count
    return counts.most_common()
