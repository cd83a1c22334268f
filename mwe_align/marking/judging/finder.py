"""Finds expressions with the judge: for `mwe find`, and for `mwe annotate` with a .cupt file."""

from collections.abc import Sequence

import numpy as np

from mwe_align.base.arrays import Floats, Ints, find
from mwe_align.base.settings import FOUND_KINDS, Search
from mwe_align.formats.lists.lexicons import Lexicon, LexiconRow
from mwe_align.marking.judging.candidates import KIND, Candidates, of_matches
from mwe_align.marking.judging.citing import entries_of
from mwe_align.marking.judging.judge import Judge, TaughtJudge
from mwe_align.marking.judging.learning import Lesson
from mwe_align.marking.judging.scene import Scene, Scout
from mwe_align.marking.judging.stock import check_stock
from mwe_align.marking.judging.traits import OPENING, Case, Trait
from mwe_align.marking.listed import Found, ListedFinder
from mwe_align.patterns.matcher import Matches
from mwe_align.text.corpus import Corpus

LEAST_ODDS = -0.7  # in logarithms; a guess raises F if its chance is above half of F
_LEAST_IF_TAUGHT = -1.0  # what a file's labels miss makes the judge too wary
_LEAST_FOR_RUNS = -1.3  # the ways to cut one run of nouns or capitals share its chance
_USERS_SCORE = 100.0  # above any log odds


class BuiltInFinder:
    """Finds what the judge accepts, and the entries of the user's own list, but never its rejected rows."""

    def __init__(self, lexicon: Lexicon, lang: str, search: Search) -> None:
        check_stock(lang)
        self._scout, self._judge, self._min_length = Scout(lang, search.gaps), Judge(lang), search.min_length
        self.entries = [*lexicon.entries, *self._scout.stock.entries]
        self._own = ListedFinder(lexicon, lang, search.gaps, search.min_length)
        rejected = Lexicon(lexicon.name, lexicon.rejected)
        self._rejected = ListedFinder(rejected, lang, search.gaps, keeps_literal=True)
        self._unwanted = {row.expression.lower() for row in lexicon.rejected}

    def check(self) -> list[LexiconRow]:
        """As `ListedFinder.check`, for the user's list."""
        return self._own.check() if self._own.entries else []

    def find(self, corpus: Corpus) -> Found:
        """The matches in a corpus."""
        scene = self._scout.scene(corpus)
        found, odds = _accepted(scene, self._judge, LEAST_ODDS, self._min_length)
        rows, kept = entries_of(scene, found), np.arange(len(found))
        if (
            self._unwanted
        ):  # by the matcher, and by name where the judge allows a gap that the matcher does not
            _, matches, _, is_literal, *_ = self._rejected.find(corpus, scene.words)
            is_free = find(found.identities, of_matches(matches, is_literal, 0, 0).identities) < 0
            kept = kept[
                is_free & np.array([row.expression.lower() not in self._unwanted for row in rows], bool)
            ]
        judged = _as_found(scene, found[kept], kept + len(self._own.entries), odds[kept], rows)
        if not self._own.entries:
            return judged
        own = self._own.find(corpus, scene.words)
        return judged._replace(
            matches=Matches.join([judged.matches, own.matches]),
            entry=np.append(judged.entry, own.entry),
            is_doubtful=np.append(judged.is_doubtful, own.is_doubtful),
            score=np.append(judged.score, _USERS_SCORE + np.arctan(own.score)),
        )


class TaughtFinder:
    """Finds the expressions that a .cupt file marks, and others like them."""

    def __init__(self, lexicon: Lexicon, lang: str, search: Search) -> None:
        self._own, lesson = lexicon.entries, Lesson(lexicon, lang)
        self._scout, self._usable = Scout(lang, search.gaps, lesson.seen()), lesson.usable()
        self.entries = [*self._own, *self._scout.stock.entries]
        views, names = list(lesson.scenes(self._scout)), [row.kind for row in self._own]
        self._judge = TaughtJudge(lang, views, lesson.marked, names)

    def check(self) -> list[LexiconRow]:
        """The entries that can never match."""
        return [entry for number, entry in enumerate(self._own) if number not in self._usable]

    def find(self, corpus: Corpus) -> Found:
        """The matches in a corpus."""
        scene, names = self._scout.scene(corpus), self._judge.categories
        found, odds = _accepted(scene, self._judge, _LEAST_IF_TAUGHT, 1)
        is_new = found.seen < 0
        rows = [
            row._replace(kind=names[FOUND_KINDS.index(row.kind)]) for row in entries_of(scene, found[is_new])
        ]
        entry = np.where(is_new, len(self._own) + np.cumsum(is_new) - 1, found.seen)
        return _as_found(scene, found, entry, odds, rows)


def _accepted(scene: Scene, judge: Judge, least_odds: float, min_length: int) -> tuple[Candidates, Floats]:
    found, odds = scene.candidates, judge.log_odds(scene)
    small = np.cumsum(scene.traits[:, Trait.CASE] % OPENING < Case.CAPITAL)
    is_run = (small[found.last] == small[found.first - 1]) | (found.kind == KIND["noun"])
    least = np.where(is_run, _LEAST_FOR_RUNS, least_odds)
    rows = np.flatnonzero((odds > least) & (np.bitwise_count(found.shape) >= min_length))
    return found[rows], odds[rows]


def _as_found(
    scene: Scene, found: Candidates, entry: Ints, odds: Floats, rows: Sequence[LexiconRow]
) -> Found:
    matches = Matches(entry, found.positions(), np.zeros(len(found), np.bool_))
    return Found(scene.words, matches, entry, odds < 0, odds, rows)
