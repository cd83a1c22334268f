"""The text that `mwe explain` prints."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from mwe_align.base.settings import KINDS, Ranking, Scoring
from mwe_align.exploration.dropping import why_no_candidate, why_pruned
from mwe_align.exploration.lookup import PatternChoices, resolve
from mwe_align.exploration.matches import PatternMatches
from mwe_align.exploration.usage import Counts, choose_members, files_of, fillers_of, forms_of, star_of
from mwe_align.formats.drawing import BLANK, draw_columns
from mwe_align.formats.escaping import printable
from mwe_align.formats.grid import aligned
from mwe_align.mining.prune import Verdict
from mwe_align.mining.stages import Mined, expressions_of
from mwe_align.patterns.pattern import SLOT
from mwe_align.ranking.order import Ranked
from mwe_align.text.corpus import Corpus

SHOWN = 10  # rows of each list
_CONTEXT_WORDS = 2
_STRETCHES = 10

Fact = tuple[str, str]


class Explanation:
    def __init__(self, choices: PatternChoices, corpus: Corpus, mined: Mined) -> None:
        self._mined = mined
        self._row, self._matches = resolve(choices, corpus, mined)
        self.survives = self._row is not None and mined.verdict[self._row] == Verdict.KEPT

    def lines(self, ranking: Ranking, ranked: Ranked | None, width: int) -> Iterator[str]:
        """`ranked` is the whole list, without a top. It is needed only if the expression survives pruning."""
        matches = self._matches
        yield from aligned([*self._counts(), *self._standing(ranking, ranked)], "<")
        if not len(matches):
            return
        yield from _section("Forms", _listed(forms_of(matches)))
        for place in matches.slots:
            slot = f"{matches.pattern.words[place]} {SLOT} {matches.pattern.words[place + 1]}"
            lengths = sorted(Counter(matches.gaps[:, place].tolist()).items())
            rows = [(count, f"{length} word{'s' * (length != 1)}") for length, count in lengths]
            yield from _section(f"Gap lengths in {slot}", aligned(rows, "><"))
            if fillers := fillers_of(matches, place):
                yield from _section(f"Fillers of {slot}", _listed(fillers))
        yield from _spread(matches)
        yield from _star(matches, self._mined.settings.scoring, width)

    def _counts(self) -> Iterator[Fact]:
        mined, row, matches = self._mined, self._row, self._matches
        if row is not None:
            yield "expression", expressions_of(mined, np.array([row]))[0]
        yield "pattern", str(matches.pattern)
        if row is not None:
            yield "kind", KINDS[mined.kinds[row]]
        yield (
            "count",
            f"{len(matches)} ({len(matches) * 1e6 / max(mined.lemmas.size, 1):,.1f} per million words)",
        )
        yield "gapped", str(matches.gapped)

    def _standing(self, ranking: Ranking, ranked: Ranked | None) -> Iterator[Fact]:
        if self._row is None:
            yield "not listed", why_no_candidate(self._mined, self._matches)
        elif ranked is None or not self.survives:
            yield "not listed", why_pruned(self._mined, self._row)
        elif self._row not in ranked.rows:
            is_wanted = KINDS[self._mined.kinds[self._row]] in (ranking.kinds or KINDS)
            yield "not listed", "it has a gap too seldom for --gappy" if is_wanted else "--kind leaves it out"
        else:
            place = ranked.rows.tolist().index(self._row)
            yield "rank", f"{place + 1} of {len(ranked.rows):,}, by {ranking.rank_by}"
            if ranking.top and place >= ranking.top:
                yield "not listed", f"it comes after --top {ranking.top}"
            for name, column in ranked.values.items():
                value = column[place].item()
                yield name, ("yes" if value else "no") if isinstance(value, bool) else f"{value:.6g}"


def _section(heading: str, lines: Iterable[str]) -> Iterator[str]:
    yield from ("", printable(heading))
    yield from (f"  {line}".rstrip() for line in lines)


def _listed(counts: Counts) -> Iterator[str]:
    rows = [(count, text) for text, count in counts[:SHOWN]]
    if rest := counts[SHOWN:]:
        rows.append((sum(count for _, count in rest), f"({len(rest):,} more)"))
    return aligned(rows, "><")


def _spread(matches: PatternMatches) -> Iterator[str]:
    corpus = matches.quoter.corpus
    sources = len({corpus.passages[number].source for number in range(len(corpus.passages))})
    files = files_of(matches)
    stretch = matches.tokens[:, 0].astype(np.int64) * _STRETCHES // len(corpus.form)
    tenths = " ".join(map(str, np.bincount(stretch, minlength=_STRETCHES).tolist()))
    heading = f"Spread over {len(files):,} of {sources:,} file{'s' * (sources > 1)}"
    return _section(heading, [*_listed(files), f"in each tenth of the corpus: {tenths}"])


def _star(matches: PatternMatches, scoring: Scoring, width: int) -> Iterator[str]:
    members = choose_members(matches, SHOWN)
    star = star_of(matches, members, scoring)
    rows = [
        [
            *matches.forms_at(matches.beside(own[0], -_CONTEXT_WORDS), ""),
            *matches.forms_at(row, BLANK),
            *matches.forms_at(matches.beside(own[-1], _CONTEXT_WORDS), ""),
        ]
        for row, own in zip(star.tolist(), matches.positions[members].tolist(), strict=True)
    ]
    margin = [""] * _CONTEXT_WORDS
    rows.append(
        [*margin, *_pattern_row(matches, star[0].tolist(), matches.positions[members[0]].tolist()), *margin]
    )
    labels = [*(str(number + 1) for number in range(len(members))), "="]
    heading = f"Star alignment of {len(members)} occurrence{'s' * (len(members) > 1)}"
    return _section(heading, draw_columns(rows, labels, width - 2))


def _pattern_row(matches: PatternMatches, row: Sequence[int], own: Sequence[int]) -> list[str]:
    lemmas = dict(zip(own, matches.pattern.words, strict=True))
    return [lemmas.get(position, SLOT) for position in row]
