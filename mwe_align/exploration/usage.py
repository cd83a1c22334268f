"""How the occurrences of an expression vary: forms, fillers, files, and the star alignment of a few."""

from collections import Counter
from collections.abc import Iterable
from itertools import zip_longest

import numpy as np

from mwe_align.alignment.ranges import align_star, points_of
from mwe_align.base.arrays import Ints
from mwe_align.base.settings import Scoring
from mwe_align.base.tags import CONTENT_TAGS
from mwe_align.exploration.matches import PatternMatches
from mwe_align.patterns.pattern import SLOT

Counts = list[tuple[str, int]]  # commonest first, and then in the order of the corpus


def forms_of(matches: PatternMatches) -> Counts:
    """How the matches are written, without their fillers: `took … into account`."""
    return _tally(map(f" {SLOT} ".join, zip(*matches.runs(), strict=True)))


def fillers_of(matches: PatternMatches, place: int) -> Counts:
    """What stands in the slot after the pattern's word `place`."""
    return _tally(filter(None, matches.fillers(place)))


def files_of(matches: PatternMatches) -> Counts:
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
    wordings = [
        text.casefold() for text in matches.quoter.tokens(matches.tokens[:, 0], matches.tokens[:, -1])
    ]
    first = dict(zip(reversed(wordings), reversed(range(len(matches))), strict=True))
    has_gap = (matches.gaps.sum(axis=1) > 0).tolist()
    typical = [first[wording] for wording, _ in Counter(wordings).most_common()]
    by_turns = zip_longest(*([row for row in typical if has_gap[row] == wanted] for wanted in (False, True)))
    rows = [row for pair in by_turns for row in pair if row is not None][:most]
    rows += [(2 * step + 1) * len(matches) // (2 * most) for step in range(most)] + [
        *range(min(len(matches), most))
    ]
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
    positions = np.concatenate(spans)
    _, first, lemma = np.unique(matches.words.lemma[positions], return_index=True, return_inverse=True)
    is_content = np.isin(matches.words.tag[positions[first]], CONTENT_TAGS)
    ends = np.cumsum([len(span) for span in spans]).tolist()
    segments = list(zip([0, *ends], ends, strict=False))
    rows = align_star(lemma.astype(np.int32), segments, points_of(is_content, scoring), scoring).rows
    return np.where(rows < 0, -1, positions[rows])


def _tally(texts: Iterable[str]) -> Counts:
    """Texts that differ only in case are one, in their commonest spelling."""
    spelling: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for text, count in Counter(texts).most_common():
        counts[spelling.setdefault(text.casefold(), text)] += count
    return counts.most_common()
