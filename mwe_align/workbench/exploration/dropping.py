"""Why `extract` does not list an expression."""

from collections import Counter

import numpy as np

from mwe_align.base.settings import Gaps
from mwe_align.base.tags import Tag
from mwe_align.extraction.driver.mined import Mined
from mwe_align.extraction.lemmas import passes_filters
from mwe_align.extraction.mining.prune import FRAGMENT_SHARE, REASONS, PruneReason
from mwe_align.patterns.pattern import NO_WORD, Pattern
from mwe_align.workbench.exploration.matches import PatternMatches, match_each


def why_pruned(mined: Mined, row: int) -> str:
    """In words, why pruning dropped the candidate in this row."""
    cause = int(mined.table.cause[row])
    reason = REASONS[PruneReason(mined.table.reason[row])].format(
        _named(mined, cause) if cause >= 0 else "another"
    )
    return f"{reason} (--unpruned keeps it)"


def why_no_candidate(mined: Mined, matches: PatternMatches) -> str:
    """In words, why mining did not propose a pattern: the first of its tests that the pattern fails."""
    lemmas, settings, words = mined.lemmas, mined.settings, matches.pattern.words
    if missing := [word for word in words if word not in lemmas.ids]:
        return f"the corpus has no word with the lemma “{missing[0]}”"
    if len(words) < 2 <= settings.min_length:
        return "it is a single word (--min-length 1 lists those)"
    if len(matches) < lemmas.min_count:
        return _why_rare(matches, lemmas.min_count, settings.gaps)
    as_verb = int(matches.words.is_verb(matches.positions).any(axis=1).sum())
    if len(matches) / 2 <= as_verb < lemmas.min_count:
        return f"it has a verb in only {as_verb} of these places, under --min-count {lemmas.min_count}"
    if len(words) < 2:
        return "it is a function word or a number"
    if settings.frames:
        return "aligning its sentences gave no frame of just these words, or they meet as chance has it"
    if len(words) > settings.max_length:
        return f"it has more words than --max-length {settings.max_length}"
    ids = [lemmas.ids[word] for word in words]
    if not lemmas.may_start[ids[0]] and (settings.never_first is not None or settings.unpruned):
        return f"“{words[0]}” may not start an expression (--never-first replaces that list)"
    if not lemmas.may_end[ids[-1]] and (settings.never_last is not None or settings.unpruned):
        return f"“{words[-1]}” may not end an expression (--never-last replaces that list)"
    if not lemmas.is_content[ids].any() and settings.unpruned:
        return "it has no content word"
    if lemmas.opens_noun[ids[-1]]:
        return f"“{words[-1]}” belongs to the noun after it"
    if not passes_filters(np.array([ids]), lemmas)[0]:
        return "it opens or closes with a function word, and is not bound enough to act as one word"
    return _why_not_aligned(mined, matches, ids)


def _why_rare(matches: PatternMatches, min_count: int, gaps: Gaps) -> str:
    rare = f"its count is under --min-count {min_count}"
    if not (marks := _marks_in_the_way(matches, gaps)):
        return rare
    total, mark = len(matches) + len(marks), Counter(marks).most_common(1)[0][0]
    parted = (
        f"punctuation, such as {'a comma' if mark == ',' else f'“{mark}”'}, stands between its words in "
        f"{len(marks):,} of {total:,} places, and only a frame crosses punctuation"
    )
    return parted if total >= min_count else f"{parted}; even with those, {rare}"


def _marks_in_the_way(matches: PatternMatches, gaps: Gaps) -> list[str]:
    """The first punctuation mark in each place where a pattern would match if it could cross one."""
    corpus, pattern = matches.quoter.corpus, matches.pattern
    if pattern.frame or len(pattern.words) < 2:
        return []
    ids = [corpus.lemmas.ids.get(word, NO_WORD) for word in pattern.words]
    is_verbal = 2 * (tags := corpus.tag[corpus.lemma == ids[0]] == Tag.VERB).sum() > len(tags)
    places = [at for at in range(len(ids) - 1) if pattern.slots >> at & 1] or [0] * bool(is_verbal)
    # The slots of a frame are never empty, so each is tried on its own too.
    slots = dict.fromkeys([0, pattern.slots, *(1 << at for at in places)])
    marks: dict[int, str] = {}
    for found in match_each(corpus, [Pattern(pattern.words, each, frame=True) for each in slots], gaps):
        for first, last in found[found.gaps.max(axis=1) <= gaps.max_gap].tokens[:, [0, -1]].tolist():
            for token in np.flatnonzero(corpus.tag[first:last] == Tag.PUNCT)[:1].tolist():
                marks.setdefault(first, corpus.forms.strings[corpus.form[first + token]])
    return [marks[first] for first in sorted(marks.keys() - set(matches.tokens[:, 0].tolist()))]


def _why_not_aligned(mined: Mined, matches: PatternMatches, ids: list[int]) -> str:
    table, settings = mined.table, mined.settings
    if matches.pattern.slots and settings.method == "ngram":
        return "--method ngram knows no slots"
    holds_all = np.all([(table.words == word).any(axis=1) for word in ids], axis=0)
    rows = np.flatnonzero(holds_all & (table.words[:, 0] == ids[0]))
    for row in rows.tolist():
        if mined.pattern(row).words == matches.pattern.words:
            return f"star alignment found other slots in these words: “{mined.pattern(row)}”"
    usual_tags = mined.lemmas.tags[ids].argmax(axis=1)
    is_loose = any(usual_tags[place] != Tag.VERB for place in matches.slots)
    if is_loose and mined.lemmas.tagged and not settings.unpruned:
        return f"{REASONS[PruneReason.LOOSE]} (--unpruned keeps it)"
    if len(rows) and 2 * table.count[longer := int(rows[table.count[rows].argmax()])] > len(matches):
        return f"most of its occurrences share more words, so star alignment gave {_named(mined, longer)}"
    for host in np.flatnonzero(holds_all & (table.count >= FRAGMENT_SHARE * len(matches))).tolist():
        if f" {matches.pattern} " in f" {mined.pattern(host)} ":
            return REASONS[PruneReason.FRAGMENT].format(_named(mined, host))
    return (
        f"no alignment of two of its occurrences gave just these words with --min-score {settings.min_score}"
    )


def _named(mined: Mined, row: int) -> str:
    return f"“{mined.expressions(np.array([row]))[0]}”"
