"""Refits the ranking to what a user knows: a glossary, or the decisions of a review."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints, find
from mwe_align.base.errors import notices
from mwe_align.base.logistic import fit_logistic
from mwe_align.base.settings import Gaps, Mining
from mwe_align.extraction.candidates import Candidates, Features
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.extraction.words import gaps_of
from mwe_align.formats.lists.lexicons import Lexicon
from mwe_align.languages.profile import profile_of
from mwe_align.patterns.letters import letters_of
from mwe_align.patterns.pattern import NO_WORD, Reading, keys_of
from mwe_align.patterns.words import words_of
from mwe_align.text.corpus import Corpus

if TYPE_CHECKING:
    from mwe_align.patterns.open_words import OpenPattern

RIDGE = 30.0  # holds a short glossary near the built-in ranking
REVIEW_RIDGE = 50.0
REVIEW_SLOPE = 2.5  # a reviewer's log odds of accepting a row fall by this for each unit of its log rank
_LEVEL_ROWS = 50  # added to each rank, as the first rows hardly differ
_MOST_DEVIATIONS = 3

_Words = Collection[tuple[str, ...]]  # lemma sequences


class Glossary(NamedTuple):
    """What a user's lexicon says, as all the lemma sequences that its rows may stand for."""

    known: _Words
    rejected: _Words


class Labels(NamedTuple):
    """For each candidate, whether a Glossary knows it or rejects it. No candidate has both flags."""

    known: Flags
    rejected: Flags


def glossary_of(
    lexicon: Lexicon, lang: str, settings: Mining, map_text: Callable[..., list[Any]]
) -> Glossary:
    """The Glossary of a user's list. If a review has decided some of its rows, only those count.

    A row with open words stands for all that it matches in the corpus. `map_text` is that of the Store.
    """
    # The compiler loads an analyser, which a run on an index does without.
    from mwe_align.patterns.compiler import Target, compile_rows, tell_corrected
    from mwe_align.patterns.open_words import compile_open
    from mwe_align.patterns.query import bundle_of
    from mwe_align.text.analysis.language import language_of

    language = language_of(lang)
    known = [each for each in lexicon.entries if each.status] if lexicon.decided else lexicon.entries
    rows = [*known, *lexicon.rejected]
    if settings.bundles:
        opened = compile_open(rows, language, any_lemmas=True, as_written=True)
        plain = ((at, row.pattern or row.expression) for at, row in enumerate(rows) if at not in opened)
        meant = [(at, bundle_of(text, language).words) for at, text in plain]
    else:
        patterns, vocabulary, corrected, opened = compile_rows(
            rows, Target(language, True), settings.min_length
        )
        tell_corrected(lexicon, corrected)
        # A decision on a row of `extract` is on its pattern, and not on all that is spelled like it.
        is_exact, is_decided = (
            patterns.reading == Reading.EXACT,
            np.array([bool(row.status) for row in rows], bool),
        )
        is_recut = (patterns.reading == Reading.LETTERS) & (not language.profile.spaces)
        patterns = patterns[
            is_exact | is_recut | ~np.isin(patterns.row, patterns.row[is_exact & is_decided[patterns.row]])
        ]
        unpacked = patterns.unpacked(vocabulary.strings)
        meant = [(at, each.words) for at, each in zip(patterns.row.tolist(), unpacked, strict=True)]
    if opened:
        meant += chain(*map_text(partial(_matched_lemmas, opened=opened, gaps=gaps_of(settings))))
    return Glossary(
        {words for at, words in meant if at < len(known)}, {words for at, words in meant if at >= len(known)}
    )


def _matched_lemmas(
    corpus: Corpus, opened: Mapping[int, "OpenPattern"], gaps: Gaps
) -> set[tuple[int, tuple[str, ...]]]:
    """Each row with the lemmas of each of its matches."""
    from mwe_align.patterns.open_matcher import OpenMatcher

    matcher, words = OpenMatcher(list(opened.values()), profile_of(corpus.lang)), words_of(corpus, gaps)
    found, strings = matcher.find(corpus, words), corpus.lemmas.strings
    rows = np.array(list(opened))[matcher.owner[found.pattern]]
    cells = np.unique(np.column_stack([rows, found.length, words.lemma[found.positions]]), axis=0).tolist()
    return {(row, tuple(strings[each] for each in own[:length] if each >= 0)) for row, length, *own in cells}


def labels_of(glossary: Glossary, table: Candidates, lemmas: Lemmas) -> Labels:
    """For each candidate, what the glossary says of its lemmas."""
    width, ids, keys = table.words.shape[1], lemmas.ids, keys_of(table.words)

    # Without spaces, the list may have been made on text that was cut otherwise.
    profile = lemmas.profile
    texts = (
        []
        if profile.spaces
        else [letters_of(each, profile) for each in table.patterns.spell(lemmas.strings, "")]
    )

    def among(listed: _Words) -> Flags:
        rows = [
            [*map(ids.__getitem__, words), *[NO_WORD] * (width - len(words))]
            for words in listed
            if len(words) <= width and all(word in ids for word in words)
        ]
        found: Flags = find(keys, keys_of(np.array(rows, np.int64).reshape(-1, width))) >= 0
        if texts:
            letters = {letters_of("".join(words), profile) for words in listed}
            found |= np.fromiter(map(letters.__contains__, texts), np.bool_, len(table))
        return found

    rejected = among(glossary.rejected)
    return Labels(among(glossary.known) & ~rejected, rejected)


def report_labels(labels: Labels, refits: bool) -> None:
    """Say in a notice how many of the glossary's expressions are among the candidates."""
    known, rejected = labels
    found = f"{known.sum():,} known" + f" and {rejected.sum():,} rejected" * bool(rejected.any())
    if len(known) and not (known | rejected).any():
        notices.warning("no known expression was found, so the ranking is the usual one and every row is new")
    elif len(known) and refits:
        notices.info(f"ranking refitted to the {found} expressions that were found")


def refit(log_odds: Floats, features: Features, table: Candidates, known: Flags) -> Floats:
    """The log odds, moved so that rows like the `known` ones rise. The other rows are unlabelled.

    A ridge logistic regression is added to the model's odds. Besides the features, it sees whether a
    candidate shares its first or last word with known ones.
    """
    if known.all() or not known.any():
        return log_odds
    design = _standardised([log_odds, *features.values(), *_kinship(table, known)])
    # The intercept only says how complete the glossary is, so it is left out of the result.
    weights = fit_logistic(design, known, log_odds, RIDGE, intercept=True)
    refitted: Floats = log_odds + np.einsum("f,fr->r", weights, design)
    return refitted


def taught(score: Floats, features: Features, table: Candidates, labels: Labels) -> Ints:
    """For each row, that whose place it takes, as rows like the accepted ones rise and the others sink.

    Only the decided rows are examples: they come from the top of the list, so all that set them apart from
    the undecided ones would be their rank. If none was accepted, those that the review passed over stand in.
    """
    accepted, rejected = labels
    order = np.argsort(-score, kind="stable")
    rank = np.argsort(order)
    if not accepted.any():
        accepted = ~rejected & (rank < max(rank[rejected].max(), 2 * rejected.sum()))
    decided, log_odds = accepted | rejected, -REVIEW_SLOPE * np.log(rank + _LEVEL_ROWS)
    design = _standardised([*features.values(), *_kinship(table, accepted), *_kinship(table, rejected)])
    # Nothing is known of rows that lie far from the examples, so they count as lying at their edge.
    examples = design[:, decided]
    design -= examples.mean(axis=1, keepdims=True)
    design /= np.maximum(examples.std(axis=1, keepdims=True), 1)
    design.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS, out=design)
    weights = fit_logistic(design[:, decided], accepted[decided], log_odds[decided], REVIEW_RIDGE, True)
    moved = log_odds + np.einsum("f,fr->r", weights, design)
    places: Ints = order[np.argsort(np.argsort(-moved, kind="stable"))]
    return places


def _kinship(table: Candidates, chosen: Flags) -> Iterator[Flags | Floats]:
    """Whether other chosen candidates have each one's first word, and what share do; then the last word."""
    for word in (table.words[:, 0], table.at_end(table.words)):
        others_chosen, others = np.bincount(word, chosen)[word] - chosen, np.bincount(word)[word] - 1
        yield from (others_chosen > 0, others_chosen / (others + 1))


def _standardised(columns: Sequence[np.ndarray]) -> Floats:
    design: Floats = np.stack(columns, dtype=np.float64)
    design -= design.mean(axis=1, keepdims=True)
    design /= np.maximum(design.std(axis=1, keepdims=True), 1e-6)
    return design
