"""The figures of one expression, and the text that `mwe explain` prints of them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mwe_align.base.settings import KINDS, Ranking, Scoring
from mwe_align.extraction.driver.ranking import Listing
from mwe_align.extraction.measures import deviation_of_proportions
from mwe_align.extraction.mining.kinds import is_gappy
from mwe_align.extraction.mining.prune import DROPPED, REASONS, SOFT_FILTERS, PruneReason
from mwe_align.extraction.ranking.dispersion import words_by
from mwe_align.formats.escaping import printable
from mwe_align.formats.results.grid import BLANK, aligned, draw_columns, shortened
from mwe_align.patterns.pattern import SLOT
from mwe_align.text.fields import FieldValues
from mwe_align.workbench.exploration.dropping import why_no_candidate, why_pruned
from mwe_align.workbench.exploration.matches import PatternMatches
from mwe_align.workbench.exploration.open_matches import AnyMatches, OpenMatches
from mwe_align.workbench.exploration.usage import (
    Counts,
    choose_members,
    files_of,
    fillers_of,
    forms_of,
    orders_of,
    star_of,
    tally,
)

SHOWN = 10  # rows of each list
_CONTEXT_WORDS = 2
_STRETCHES = 10
_PARADIGM = 25  # rows for an open word
_LONGEST_VALUE, _NOTHING = 40, "(none)"


@dataclass(frozen=True)
class Explanation:
    """What is known of one expression in a corpus. `str()` gives the text of `mwe explain`."""

    expression: str | None  # as `extract` prints it; this and `kind` are None if it was never a candidate
    pattern: str
    kind: str | None
    count: int
    gapped: int
    rank: int | None  # from 1, in the whole list
    reason: str | None  # why it is not listed
    forms: dict[str, int]  # how it is written, commonest first, with counts
    fillers: dict[str, int]  # likewise, what stands in its slots
    text: str = field(repr=False)
    reordered: int = 0
    orders: dict[str, int] = field(default_factory=dict)  # its lemmas in each order that occurs, with counts
    open_words: list[dict[str, int]] = field(default_factory=list)  # what fills each, with counts
    by: dict[str, int] = field(
        default_factory=dict
    )  # its count for each value of the field that was asked for
    per_million: dict[str, float] = field(default_factory=dict)  # likewise
    dispersion: float | None = None  # Gries's DP over those values

    def __str__(self) -> str:
        return self.text


def explanation_of(
    matches: PatternMatches,
    row: int | None,
    ranking: Ranking,
    ranked: Listing,
    by: FieldValues | None,
    width: int,
) -> Explanation:
    """Describe the matches of a pattern, which is candidate `row` of the run if it is one at all.

    `ranked` is the whole list, without a top or a cut. The text is drawn for a screen of `width` cells.
    """
    mined = ranked.mined
    expression = None if row is None else mined.expressions(np.array([row]))[0]
    kind = None if row is None else KINDS[mined.table.listed_kind[row]]
    rank = ranked.rows.tolist().index(row) + 1 if row in ranked.rows else None
    reason = _why_not_listed(matches, row, ranking, ranked, rank)
    pruned_as = PruneReason.KEPT if row is None else PruneReason(mined.table.reason[row])
    facts = {
        "expression": expression,
        "pattern": matches.pattern,
        "kind": kind,
        "count": _with_rate(len(matches), mined.lemmas.size),
        "gapped": matches.gapped,
        "reordered": (reordered := int(matches.reordered.sum())),
        "rank": f"{rank} of {len(ranked):,}, by {ranking.rank_by}" if rank else None,
        "not listed": reason,
        "doubtful": REASONS[pruned_as] if pruned_as in SOFT_FILTERS else None,
    }
    if rank:
        facts |= {name: _shown(column[rank - 1].item()) for name, column in ranked.values.items()}
    lines = list(aligned([fact for fact in facts.items() if fact[1] is not None], "<"))
    forms, fillers = forms_of(matches), {place: fillers_of(matches, place) for place in matches.slots}
    orders = orders_of(matches)
    groups, by_lines = _by_field(matches, by)
    lines += by_lines
    if reordered:
        lines += _section("Word orders", _listed(orders))
    if len(matches):
        lines += _section("Forms", _listed(forms))
        for place, own in fillers.items():
            lines += _slot(matches[~matches.reordered], place, own) if reordered < len(matches) else ()
        lines += [*_spread(matches), *_star(matches.in_one_order(), mined.settings.scoring, width)]
    all_fillers = sum((Counter(dict(own)) for own in fillers.values()), Counter[str]())
    counts = len(matches), matches.gapped, rank, reason, dict(forms), dict(all_fillers.most_common())
    text = "\n".join(lines)
    return Explanation(
        expression, str(matches.pattern), kind, *counts, text, reordered, dict(orders), **groups
    )


def open_explanation(matches: OpenMatches, by: FieldValues | None) -> Explanation:
    """Describe the matches of a pattern with open words, which `extract` never lists."""
    pattern, size = matches.pattern, int(np.count_nonzero(matches.words.token >= 0))
    facts = [("pattern", pattern), ("count", _with_rate(len(matches), size)), ("gapped", matches.gapped)]
    groups, by_lines = _by_field(matches, by)
    lines, open_words, fillers = [*aligned(facts, "<"), *by_lines], [], Counter[str]()
    forms = tally(matches.fillers(*range(len(pattern.elements))))
    texts = [each.text for each in pattern.elements]
    for place, element in enumerate(pattern.elements):
        if not element.is_open:
            continue
        every = matches.fillers(place)
        own, lemmas = tally(filter(None, every)), tally(filter(None, matches.lemmas(place)))
        name = element.text + f" (part {place + 1})" * (texts.count(element.text) > 1)
        open_words += [dict(own)] * bool(element.ways)
        fillers.update(dict(own))
        if every:
            empty = [(_NOTHING, every.count(""))] * ("" in every)
            lines += _section(f"Fillers of {name}", _listed([*empty, *own], _PARADIGM))
        if element.ways and len(lemmas) < len(own):
            lines += _section(f"Lemmas of {name}", _listed(lemmas, _PARADIGM))
    if len(matches):
        lines += [*(_section("Forms", _listed(forms)) if len(texts) > 1 else ()), *_spread(matches)]
    counts = len(matches), matches.gapped, None, None, dict(forms), dict(fillers.most_common())
    return Explanation(None, str(pattern), None, *counts, "\n".join(lines), open_words=open_words, **groups)


def _with_rate(count: int, words: int) -> str:
    return f"{count} ({count * 1e6 / max(words, 1):,.1f} per million words)"


def _by_field(matches: AnyMatches, by: FieldValues | None) -> tuple[dict[str, Any], list[str]]:
    """The fields of an Explanation that are for `by`, and the lines that show them."""
    if not by:
        return {}, []
    sizes = words_by(matches.quoter.corpus, by)
    counts = np.bincount(by.at(matches.tokens[:, 0]), minlength=len(sizes))
    rates = (counts * 1e6 / np.maximum(sizes, 1)).tolist()
    dispersion = float(deviation_of_proportions(counts[None], sizes)[0]) if len(matches) else None
    rows = [
        (shortened(value, _LONGEST_VALUE) or _NOTHING, count, f"{rate:,.1f}", f"{size:,}")
        for value, count, rate, size in zip(by.values, counts.tolist(), rates, sizes.tolist(), strict=True)
    ]
    lines = list(aligned([(by.name, "count", "per million", "words"), *rows], "<>"))
    lines += [] if dispersion is None else [f"dispersion (Gries's DP): {dispersion:.3f}"]
    groups = {
        "by": dict(zip(by.values, counts.tolist(), strict=True)),
        "per_million": dict(zip(by.values, rates, strict=True)),
        "dispersion": dispersion,
    }
    return groups, list(_section(f"By {by.name}", lines))


def _why_not_listed(
    matches: PatternMatches,
    row: int | None,
    ranking: Ranking,
    ranked: Listing,
    rank: int | None,
) -> str | None:
    mined = ranked.mined
    if row is None:
        return why_no_candidate(mined, matches)
    if mined.table.reason[row] in DROPPED:
        return why_pruned(mined, row)
    if rank is None:
        if row in ranked.rejected:
            return "it is rejected in the file of --known"
        if mined.table.length[row] < mined.settings.min_length:
            return f"it has fewer words than --min-length {mined.settings.min_length}"
        if mined.table.length[row] > mined.settings.max_length and not mined.settings.frames:
            return f"it has more words than --max-length {mined.settings.max_length}"
        if KINDS[mined.table.listed_kind[row]] not in (ranking.kinds or KINDS):
            return "--kind leaves it out"
        if (
            ranking.gappy
            and not is_gappy(mined.table[row : row + 1], mined.table.listed_kind[row : row + 1])[0]
        ):
            return "it has a gap too seldom for --gappy"
        return f"it is in fewer documents than --min-range {ranking.min_range}"
    if ranking.ends_at_cut and row in ranked.below_cut:
        return "it is below the cut, as more likely noise than an expression (--keep-all lists it)"
    return f"it comes after --top {ranking.top}" if ranking.top and rank > ranking.top else None


def _shown(value: float | bool) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else f"{value:.6g}"


def _slot(matches: PatternMatches, place: int, fillers: Counts) -> Iterator[str]:
    slot = f"{matches.pattern.words[place]} {matches.pattern.slot_mark} {matches.pattern.words[place + 1]}"
    lengths = sorted(Counter(matches.gaps[:, place].tolist()).items())
    rows = [(count, f"{length} word{'s' * (length != 1)}") for length, count in lengths]
    yield from _section(f"Gap lengths in {slot}", aligned(rows, "><"))
    if fillers:
        yield from _section(f"Fillers of {slot}", _listed(fillers))


def _section(heading: str, lines: Iterable[str]) -> Iterator[str]:
    yield from ("", printable(heading))
    yield from (f"  {line}".rstrip() for line in lines)


def _listed(counts: Counts, most: int = SHOWN) -> Iterator[str]:
    rows = [(count, text) for text, count in counts[:most]]
    if rest := counts[most:]:
        rows.append((sum(count for _, count in rest), f"({len(rest):,} more)"))
    return aligned(rows, "><")


def _spread(matches: AnyMatches) -> Iterator[str]:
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
    lemmas = dict(zip(matches.positions[members[0]].tolist(), matches.pattern.words, strict=True))
    rows.append([*margin, *(lemmas.get(position, SLOT) for position in star[0].tolist()), *margin])
    labels = [*(str(number + 1) for number in range(len(members))), "="]
    heading = f"Star alignment of {len(members)} occurrence{'s' * (len(members) > 1)}"
    return _section(heading, draw_columns(rows, labels, width - 2))
