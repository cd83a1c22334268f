"""A corpus made ready for mining: each distinct sentence once, and an index from lemma to positions."""

from dataclasses import dataclass, replace

import numpy as np

from mwe_align.arrays import Flags, Ints, expand_ranges, split_groups
from mwe_align.corpus import Corpus
from mwe_align.kernels.seeds import group_by_value
from mwe_align.kernels.stream import count_lemmas, hash_sentences
from mwe_align.settings import Gaps, Mining
from mwe_align.tags import CONTENT_TAGS, Tag
from mwe_align.wordlists import word_list
from mwe_align.words import BARRIER, Words, has_tags, words_of

SHARE_WORDS = 100_000  # a tenth of a second of work, so that Ctrl-C and progress bars get their turn


@dataclass(frozen=True)
class Lemmas:
    """The lemmas in use, commonest first and then by spelling, so that their ids follow from the content."""

    strings: list[str]
    count: Ints
    tags: Ints  # [lemma, tag]: occurrences in distinct sentences
    next_tags: Ints  # likewise, for the tag of the word or barrier that follows
    is_content: Flags
    may_start: Flags
    may_end: Flags


@dataclass(frozen=True)
class Pool:
    corpus: Corpus
    words: Words  # with the ids of `lemmas`
    lemmas: Lemmas
    tagged: bool
    positions: Ints  # of every word, ordered by lemma
    position_bounds: Ints

    @property
    def size(self) -> int:
        """Words in the whole corpus."""
        return int(self.lemmas.count.sum())

    def listed(self, heading: str) -> Flags:
        """Which lemmas stand under a heading of the language's word list."""
        words = word_list(self.corpus.lang, heading)
        return np.array([lemma in words for lemma in self.lemmas.strings], np.bool_)

    def shares(self) -> list[tuple[int, int]]:
        """Ranges of lemmas that divide the work. A pattern belongs to the share of its first word."""
        return split_groups(self.position_bounds, SHARE_WORDS)

    def positions_of(self, lemmas: Ints) -> tuple[Ints, Ints]:
        """Where each of these lemmas occurs, and the bounds of each one's run."""
        low = self.position_bounds[lemmas]
        rows, bounds = expand_ranges(low, self.position_bounds[lemmas + 1] - low)
        return self.positions[rows], bounds


def build_pool(corpus: Corpus, settings: Mining, merge_repeats: bool = True) -> Pool:
    copies = _copies(corpus) if merge_repeats else None
    words = words_of(corpus, Gaps(max_gap=0, repair=False) if settings.method == "ngram" else settings.gaps, copies)

    count, tags, next_tags = count_lemmas(words.lemma, words.tag, words.weight, len(corpus.lemmas), len(Tag))
    strings = corpus.lemmas.strings
    by_spelling = np.array(sorted(np.flatnonzero(count).tolist(), key=strings.__getitem__), np.int64)
    order = by_spelling[np.argsort(-count[by_spelling], kind="stable")]
    new_id = np.full(len(count) + 1, BARRIER, np.int32)
    new_id[order] = np.arange(len(order))
    words = replace(words, lemma=new_id[words.lemma])

    lemmas = _classify([strings[old] for old in order.tolist()], count[order], tags[order], next_tags[order], corpus.lang, settings)
    return Pool(corpus, words, lemmas, has_tags(corpus), *group_by_value(words.lemma, len(order)))


def _copies(corpus: Corpus) -> Ints:
    """For each sentence's first occurrence the number of them all, and 0 for the others."""
    hashes = hash_sentences(corpus.form, corpus.lemma, corpus.tag, corpus.sentence_bounds)
    _, first, count = np.unique(hashes, return_index=True, return_counts=True)
    copies = np.zeros(len(hashes), np.int64)
    copies[first] = count
    return copies


def _classify(strings: list[str], count: Ints, tags: Ints, next_tags: Ints, lang: str, settings: Mining) -> Lemmas:
    """A lemma is judged by its commonest tag, so that one mistagged occurrence changes nothing."""
    usual_tag = tags.argmax(axis=1)

    def allowed(replacement: frozenset[str] | None, edge: str) -> Flags:
        built_in = word_list(lang, f"never {edge}") | word_list(lang, "never first or last")
        banned = built_in if replacement is None else replacement
        lemmas = {word.lower() for word in banned if word not in Tag.__members__}
        by_tag = np.isin(usual_tag, [Tag[word] for word in banned if word in Tag.__members__])
        return ~(by_tag | np.array([string in lemmas for string in strings], np.bool_))

    is_content = np.isin(usual_tag, CONTENT_TAGS)
    return Lemmas(strings, count, tags, next_tags, is_content, allowed(settings.never_first, "first"), allowed(settings.never_last, "last"))
