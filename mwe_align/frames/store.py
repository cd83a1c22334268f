"""A Store whose patterns are frames."""

import numpy as np

from mwe_align.analysis.unwrapping import plain_text
from mwe_align.base.arrays import Ints
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Mining
from mwe_align.frames.sentences import frame_counts, frame_matches, sentences_of
from mwe_align.mining.pool import Pool
from mwe_align.mining.store import LocalStore
from mwe_align.mining.table import Candidates
from mwe_align.patterns.pattern import WIDE_SLOT, Patterns
from mwe_align.text.corpus import Corpus

_FRAMES_PER_JOB = 200


class FrameStore(LocalStore):
    """`sentences` is the pool without punctuation, in which frames are mined and counted."""

    def __init__(self, corpus: Corpus, settings: Mining, workers: Workers, pool: Pool | None = None) -> None:
        super().__init__(corpus, settings, workers, pool)
        self.sentences = sentences_of(self.pool)

    def count_sorted(self, patterns: Patterns, any_order: bool) -> Ints:
        counts = self.workers.map(
            lambda rows: frame_counts(self.sentences, patterns[rows]), _parts(patterns), "counting"
        )
        return np.concatenate(list(counts))

    def matches(self, frames: Patterns) -> Ints:
        """`frame_matches`, on all cores."""

        def job(rows: Ints) -> Ints:
            matches = frame_matches(self.sentences, frames[rows])
            matches[:, 0] = rows[matches[:, 0]]
            return matches

        return np.vstack(list(self.workers.map(job, _parts(frames), "matching")))

    def expressions(self, table: Candidates, kinds: Ints) -> list[str]:
        """Each frame as its model spells it, with the punctuation inside its runs."""
        texts = []
        rows = zip(
            self.pool.words.token[table.model].tolist(),
            table.slots.tolist(),
            table.length.tolist(),
            strict=True,
        )
        for tokens, slots, length in rows:
            lasts = [place for place in range(length) if slots >> place & 1 or place == length - 1]
            runs = zip([0, *(last + 1 for last in lasts)], lasts, strict=False)
            texts.append(
                f" {WIDE_SLOT} ".join(
                    plain_text(self.corpus.text(tokens[low], tokens[high]), self.corpus.lang)
                    for low, high in runs
                )
            )
        return texts


def _parts(frames: Patterns) -> list[Ints]:
    return np.array_split(np.arange(len(frames)), len(frames) // _FRAMES_PER_JOB + 1)
