"""Single words as candidates, for `--min-length 1`."""

import numpy as np

from mwe_align.base.arrays import Flags
from mwe_align.base.settings import Mining
from mwe_align.extraction.mining.count import count_candidates
from mwe_align.extraction.mining.doubts import ONE_WORD_SHARE
from mwe_align.extraction.mining.lemmas import Lemmas
from mwe_align.extraction.mining.pool import Pool
from mwe_align.extraction.mining.shares import Share
from mwe_align.extraction.mining.table import Candidates
from mwe_align.kernels.statistics import Stat
from mwe_align.patterns.pattern import NO_WORD, Patterns


def may_be_listed(lemmas: Lemmas, lemma: int) -> bool:
    """Whether a lemma is a content word with a letter in it, and may stand at both edges of an entry."""
    is_free = lemmas.is_content[lemma] and lemmas.may_start[lemma] and lemmas.may_end[lemma]
    return bool(is_free) and any(map(str.isalpha, lemmas.strings[lemma]))


def count_words(pool: Pool, share: Share, settings: Mining) -> Candidates:
    """The lemmas of a share that `may_be_listed`, or all as bundles, as rows of the phrases' table."""
    listed = [lemma for lemma in range(*share) if settings.bundles or may_be_listed(pool.lemmas, lemma)]
    words = np.full((len(listed), settings.max_length), NO_WORD, np.int32)
    words[:, 0] = listed
    return count_candidates(pool, Patterns(words, np.zeros(len(words), np.int32)), pool.lemmas.min_count)


def is_compound(table: Candidates, lemmas: Lemmas) -> Flags:
    """Whether hyphens mostly join all of a candidate, in a language where that makes a word: `E-Mail`."""
    is_one: Flags = (table.share(Stat.ONE_WORD) >= ONE_WORD_SHARE) & lemmas.profile.hyphens_make_words
    return is_one
