"""From the two sides of a memory to each entry's translations: link words, propose, count and choose."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mwe_align.base.arrays import Flags
from mwe_align.base.entry import LIST_SEPARATOR, Equivalent
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import MAX_GAP, Gaps, Mining
from mwe_align.extraction.index import build_index
from mwe_align.formats.lists.lexicons import Lexicon
from mwe_align.kernels.stream import measure_reach
from mwe_align.patterns.pattern import Pattern
from mwe_align.text.corpus import Corpus
from mwe_align.workbench.equivalents.choosing import (
    CountedPattern,
    EntrySearch,
    choose_renderings,
    count_proposals,
    leading_proposals,
)
from mwe_align.workbench.equivalents.citing import cite
from mwe_align.workbench.equivalents.linking import WordLinks
from mwe_align.workbench.equivalents.misalignment import misaligned
from mwe_align.workbench.equivalents.occurrences import Occurrence, find_entries
from mwe_align.workbench.equivalents.proposing import Proposer
from mwe_align.workbench.equivalents.sides import Side, with_usual_lemmas

VOTERS = 24  # occurrences of an entry that propose translations
ENOUGH_VOTERS = 5  # to do without the less plain ones


def find_equivalents(
    lexicon: Lexicon,
    source: Corpus,
    target: Corpus,
    is_first: Flags,
    gaps: Gaps,
    workers: Workers,
) -> tuple[list[Equivalent], list[range]]:
    """A row for each entry, and the stretches of segments that are left out as misaligned.

    `is_first` says of each segment whether no earlier one is just like it.
    """
    source_side, found = find_entries(lexicon, source, len(is_first), gaps)
    target = with_usual_lemmas(target)
    index = build_index(target, Mining(min_count=1), workers)
    # The links vouch for a translation's words, so anything may stand between them.
    words = replace(index.words, fill=measure_reach(index.words.token, MAX_GAP))
    target_side = Side(target, words, len(is_first))
    links = WordLinks(source_side, target_side, np.flatnonzero(is_first))
    if stretches := misaligned(source_side, links):
        is_sound = ~np.isin(np.arange(len(is_first)), np.concatenate(stretches))
        found = [
            each._replace(occurrences=[one for one in each.occurrences if is_sound[one.segment]])
            for each in found
        ]
        del links  # whose memory the next one needs
        links = WordLinks(source_side, target_side, np.flatnonzero(is_first := is_first & is_sound))
    proposer = Proposer(source_side, target_side, index.lemmas, links)
    may_vote = links.knows(np.arange(len(is_first))).tolist()
    searches = [EntrySearch(entry, entry.occurrences, []) for entry in found]
    counted: dict[Pattern, CountedPattern] = {}
    for label in "translating", "finding alternatives":
        proposals = []
        for search in workers.track(searches, label, len(searches)):
            voters = _voters([each for each in search.open if may_vote[each.segment]])
            proposals.append(leading_proposals(proposer.votes(voters, not search.renderings)))
        wanted = {each for own in proposals for each in own}
        counted |= count_proposals(target_side, index.lemmas.strings, wanted, is_first)
        for search, own in zip(searches, proposals, strict=True):
            choose_renderings(search, own, counted, is_first)
    cited = iter(cite([each for search in searches for each in search.renderings], target_side, index))
    return [
        _row(search, [next(cited) for _ in search.renderings], source_side, target_side)
        for search in searches
    ], stretches


def _voters(occurrences: Sequence[Occurrence]) -> list[Occurrence]:
    """Evenly spaced occurrences. Those that stand alone, spelled as the entry is, are taken first."""
    voters: list[Occurrence] = []
    for plainness in 2, 1, 0:
        own = [each for each in occurrences if each.plainness == plainness]
        taken = min(len(own), VOTERS - len(voters)) if len(voters) < ENOUGH_VOTERS else 0
        voters += [own[place * len(own) // taken] for place in range(taken)]
    return voters


def _row(
    search: EntrySearch, cited: Sequence[tuple[str, Occurrence, int]], source: Side, target: Side
) -> Equivalent:
    entry = search.entry
    if not cited:
        example = source.sentence(entry.occurrences[0].positions) if entry.occurrences else ""
        return Equivalent(expression=entry.expression, count=len(entry.occurrences), source_example=example)
    counts = Counter[str]()
    for (text, *_), rendering in zip(cited, search.renderings, strict=True):
        counts[text] += len({each.segment for each in rendering.occurrences})
    translation, occurrence, position = cited[0]
    share = counts.pop(translation) / len({each.segment for each in entry.occurrences})
    return Equivalent(
        expression=entry.expression,
        translation=translation,
        count=len(entry.occurrences),
        share=round(share, 3),
        alternatives=LIST_SEPARATOR.join(f"{text} ({count})" for text, count in counts.most_common()),
        source_example=source.sentence(occurrence.positions),
        target_example=target.sentence([position]),
    )
