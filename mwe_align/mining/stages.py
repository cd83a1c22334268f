"""Runs the stages of mining in order."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain, compress

import numpy as np

from mwe_align.base.arrays import Floats, Ints
from mwe_align.base.errors import notices
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Mining
from mwe_align.kernels.statistics import Stat
from mwe_align.mining.candidates import ShareResult, mine_share
from mwe_align.mining.consistent import align_everything
from mwe_align.mining.kinds import Kind, classify, joined_lemmas
from mwe_align.mining.lemmas import Lemmas, passes_filters
from mwe_align.mining.pool import gaps_of
from mwe_align.mining.prune import DROPPED, Verdict, prune
from mwe_align.mining.single_words import count_words, is_compound
from mwe_align.mining.store import LocalStore, Store
from mwe_align.mining.table import Candidates
from mwe_align.patterns.pattern import SLOT, WIDE_SLOT, Pattern
from mwe_align.text.corpus import Corpus

_OnShares = Callable[[Callable[..., Candidates]], list[Candidates]]


@dataclass(frozen=True)
class Mined:
    """Every candidate that passed the paper's filters, and what pruning made of it."""

    settings: Mining
    store: Store
    table: Candidates  # no two rows have the same words
    ngrams: Ints  # see ShareResult
    kinds: Ints
    verdict: Ints
    cause: Ints  # the candidate behind a verdict, or -1
    joined: dict[int, str]  # by row, each separable verb as one word; its count includes that word's
    scores: Floats | None = None  # of frames and bundles, which no model ranks
    printed: tuple[list[str], list[str]] | None = None  # the expression and the pattern of each kept row
    phrases: "Mined | None" = None  # if single words follow in the table, all that comes before them

    @property
    def lemmas(self) -> Lemmas:
        return self.store.lemmas

    @cached_property
    def kept(self) -> Ints:
        """The rows of the table that pruning kept, doubtful or not."""
        return np.flatnonzero(~np.isin(self.verdict, DROPPED))

    @cached_property
    def listed_kinds(self) -> Ints:
        """`kinds`, but a compound is a word where single words are listed."""
        return (
            np.where(is_compound(self.lemmas, self.table), Kind.WORD, self.kinds)
            if self.phrases and not self.settings.bundles
            else self.kinds
        )

    def joined_counts(self, lemmas: Lemmas) -> Ints:
        """For each row, how often a corpus has it as one word."""
        counts = np.zeros(len(self.table), np.int64)
        counts[list(self.joined)] = lemmas.verb_counts(self.joined.values())
        return counts

    def word_counts(self, rows: Ints) -> Ints:
        """[row, word]: how often each word occurs, and 0 for padding. A verb as one word is both of its."""
        joined = self.joined_counts(self.lemmas)[rows, None] * self.table.is_word[rows]
        counts: Ints = self.lemmas.counts_of(self.table.words[rows]) + joined
        return counts


def mine(
    corpus: Corpus, settings: Mining, workers: Workers, first_words: Collection[str] | None = None
) -> Mined:
    """Find, count, classify and prune the candidates of a corpus.

    With `first_words`, only patterns that start with one of these lemmas are found. Their words, slots and
    counts are those of a whole run, but a verdict may lack its cause.
    """
    store = LocalStore(corpus, settings, workers)
    job = partial(mine_share, settings=settings)
    if settings.exhaustive and settings.method == "align":
        job = partial(job, aligned_keys=align_everything(store.pool, settings, workers))
    if first_words is None:
        return _mine_all(store, settings, job)
    ids, frequent = store.lemmas.ids, store.lemmas.frequent
    wanted = sorted({ids[word] for word in first_words if ids.get(word, frequent) < frequent})
    shares = [(lemma, lemma + 1) for lemma in wanted] or [(0, 0)]
    mined = _judge(store, settings, [job(store.pool, share) for share in shares])
    return _finished(mined, lambda count: [count(store.pool, share) for share in shares])


def mine_store(store: Store, settings: Mining) -> Mined:
    """`mine`, for a corpus that is in a Store already, such as one on a cluster."""
    return _mine_all(store, settings, partial(mine_share, settings=settings))


def _mine_all(store: Store, settings: Mining, job: Callable[..., ShareResult]) -> Mined:
    return _finished(_mine_phrases(store, settings, job), partial(store.map_shares, label="counting"))


def _finished(phrases: Mined, on_shares: _OnShares) -> Mined:
    mined = _with_words(phrases, on_shares)
    if not mined.settings.bundles:
        return mined
    return replace(
        mined, kinds=np.full(len(mined.table), Kind.BUNDLE), scores=mined.table.count.astype(float)
    )


def _with_words(phrases: Mined, on_shares: _OnShares) -> Mined:
    """Add the single words, if they are asked for. They change nothing in the rows of the phrases."""
    if phrases.settings.min_length > 1:
        return phrases
    words = Candidates.join(on_shares(partial(count_words, settings=phrases.settings)))
    mined = replace(
        phrases,
        table=Candidates.join([phrases.table, words]),
        kinds=np.append(phrases.kinds, np.full(len(words), Kind.WORD)),
        verdict=np.append(phrases.verdict, np.full(len(words), Verdict.KEPT)),
        cause=np.append(phrases.cause, np.full(len(words), -1)),
        phrases=phrases,
    )
    return mined if phrases.settings.unpruned else without_alike(mined)


def _mine_phrases(store: Store, settings: Mining, job: Callable[..., ShareResult]) -> Mined:
    """Run `job` on every share. If alignment finds only what is too long for an expression, list n-grams."""
    found = store.map_shares(job, "aligning")
    has_ngrams = any(passes_filters(each.ngrams[:, :3], store.lemmas).any() for each in found)
    is_strict = settings.min_score > Mining.min_score  # then it may be the flag that left nothing
    if settings.method == "ngram" or any(each.aligned for each in found) or is_strict or not has_ngrams:
        return _judge(store, settings, found)
    notices.warning(
        "the sentences share only stretches longer than an expression, so these are listed in pieces; "
        "--frames lists such templates whole"
    )
    in_pieces = partial(mine_share, settings=replace(settings, method="ngram"))
    return _judge(store, settings, store.map_shares(in_pieces, "counting"))


def _judge(store: Store, settings: Mining, found: list[ShareResult]) -> Mined:
    table, ngrams = (
        Candidates.join([each.table for each in found]),
        np.vstack([each.ngrams for each in found]),
    )
    found.clear()
    kinds = classify(store.lemmas, table)
    if settings.unpruned:
        verdicts = np.full(len(table), Verdict.KEPT), np.full(len(table), -1)
    else:
        verdicts = prune(store.lemmas, table, kinds, store.workers)
    joined = joined_lemmas(store.lemmas, table, kinds) if gaps_of(settings).moves else {}
    mined = Mined(settings, store, table, ngrams, kinds, *verdicts, joined)
    table.stats[:, [Stat.COUNT, Stat.REORDERED]] += mined.joined_counts(store.lemmas)[:, None].astype(
        np.int32
    )
    return mined if settings.unpruned else without_alike(mined)


def without_alike(mined: Mined) -> Mined:
    """Drop each row whose expression or pattern also names a commoner row, so that either finds just one."""
    rows, owners = mined.kept, dict[str, int]()
    expressions, patterns = mined.printed or ([], [])  # of the phrases, once single words have been added
    new = rows[len(expressions) :]
    expressions, patterns = expressions + expressions_of(mined, new), patterns + patterns_as_text(mined, new)
    names = [_alike_names(*each) for each in zip(expressions, patterns, strict=True)]
    uses = Counter(chain.from_iterable(names))
    shared = [at for at, own in enumerate(names) if any(uses[name] > 1 for name in own)]
    is_word = mined.table.length[rows] == 1  # it yields to a separable verb
    for at in sorted(shared, key=lambda at: (is_word[at], -mined.table.count[rows[at]], patterns[at])):
        if (owner := next((owners[name] for name in names[at] if name in owners), None)) is None:
            owners |= dict.fromkeys(names[at], rows[at])
        else:
            mined.verdict[rows[at]], mined.cause[rows[at]] = Verdict.ALIKE, owner
    stays = (mined.verdict[rows] != Verdict.ALIKE).tolist()
    return replace(mined, printed=(list(compress(expressions, stays)), list(compress(patterns, stays))))


def _alike_names(expression: str, pattern: str) -> tuple[str, ...]:
    """What no other row may share with one. To a reader, letter case and hyphens make no other expression."""
    plain = f"\t{expression.lower().replace('-', ' ')}"
    return (plain, expression) if expression == pattern else (plain, expression, pattern)


def expressions_of(mined: Mined, rows: Ints) -> list[str]:
    """The printed form of the candidates in these rows."""
    return mined.store.expressions(mined.table[rows], mined.kinds[rows])


def patterns_as_text(mined: Mined, rows: Ints) -> list[str]:
    """The pattern of each of these rows, as the column `pattern` has it."""
    return mined.table.patterns[rows].spell(
        mined.lemmas.strings, WIDE_SLOT if mined.settings.frames else SLOT
    )


def pattern_at(mined: Mined, row: int) -> Pattern:
    """The pattern of the candidate in this row."""
    words = mined.table.words[row, : mined.table.length[row]].tolist()
    lemmas = tuple(mined.lemmas.strings[word] for word in words)
    return Pattern(
        lemmas, int(mined.table.slots[row]), frame=mined.settings.frames, joined=mined.joined.get(row, "")
    )
