"""How the work on a corpus is divided: by the lemma with which a pattern starts."""

from mwe_align.base.arrays import Ints, bounds_of, split_groups

SHARE_WORDS = 100_000  # a tenth of a second of work, so that Ctrl-C and progress bars get their turn
_BUCKETS = 12  # each takes a pass over the words, and its index a twelfth of the room of a whole one

Share = tuple[int, int]  # a range of frequent lemmas, which is one job
Bucket = list[Share]  # neighbours, whose occurrences are found together and whose results stay together


def buckets_of(occurrences: Ints, most: int = _BUCKETS) -> list[Bucket]:
    """Shares of lemmas that occur so often, in buckets of about one size. `most` changes no share."""
    words_before = bounds_of(occurrences)
    shares = split_groups(words_before, SHARE_WORDS)
    bounds = words_before[[0, *(high for _, high in shares)]]
    return [shares[low:high] for low, high in split_groups(bounds, int(bounds[-1]) // most + 1)]


def lemmas_in(bucket: Bucket) -> Share:
    """The range of all its shares."""
    return bucket[0][0], bucket[-1][1]
