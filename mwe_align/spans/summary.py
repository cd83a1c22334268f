"""How much of a data set's targets is copied. Summaries of its parts merge by adding."""

from dataclasses import dataclass
from operator import add

import numpy as np

from mwe_align.spans.labels import Spans, find_spans
from mwe_align.spans.tokens import Tokenized


@dataclass(frozen=True)
class Summary:
    """Counts of pairs, tokens and copied spans."""

    pairs: int = 0
    tokens: int = 0
    copied: int = 0
    single: int = 0  # spans of 1 token; the next three count those of 2-3, 4-7, and 8 or more
    short: int = 0
    medium: int = 0
    long: int = 0
    measured: int = 0  # pairs whose target is not empty; the next three are sums over these
    coverage: float = 0
    density: float = 0
    compression: float = 0
    unspelled: int = 0  # targets with an unknown token
    several: int = 0  # pairs with several sources
    traced: int = 0  # pairs whose words were traced to their sources; the rest are sums over these
    word_coverage: float = 0
    unsupported: int = 0
    sentences: int = 0
    supported: int = 0

    def __add__(self, other: "Summary") -> "Summary":
        return Summary(*map(add, vars(self).values(), vars(other).values()))

    def lines(self, labels: bool = True) -> list[str]:
        """The summary as sentences for stderr. Without `labels`, it speaks of whole words alone."""
        counted = f"{self.pairs:,} pair{'' if self.pairs == 1 else 's'}"
        if self.measured < self.pairs:
            counted += f" ({self.pairs - self.measured:,} with an empty target)"
        share = self.word_coverage / max(self.traced, 1)
        words = [
            f"whole words: {share:.1%} found in a source, mean per pair; {self.unsupported:,} unsupported",
            f"sentences: {self.sentences - self.supported:,} of {self.sentences:,} unsupported",
        ]
        words = words if self.traced else []
        if not self.measured or not labels:
            return [counted, *words]
        lines = [f"{counted}, {self.tokens:,} target tokens, {self.copied / self.tokens:.1%} copied"]
        if spans := self.single + self.short + self.medium + self.long:
            lines.append(
                f"spans: {spans:,}, of mean length {self.copied / spans:.2f}; "
                f"{self.single / spans:.0%} of 1 token, {self.short / spans:.0%} of 2-3, "
                f"{self.medium / spans:.0%} of 4-7, {self.long / spans:.0%} of 8 or more"
            )
        lines.append(
            f"extractive fragments, mean per pair: coverage {self.coverage / self.measured:.3f}, "
            f"density {self.density / self.measured:.2f}, compression {self.compression / self.measured:.2f}"
        )
        return lines + words


def summarise(tokenized: Tokenized, spans: Spans) -> Summary:
    """The Summary of some pairs and their spans.

    Coverage, density and compression are those of Grusky et al. 2018, whatever method made `spans`.
    """
    sources, targets = tokenized.sources, tokenized.targets
    source_lengths = np.diff(sources.bounds) - tokenized.added
    lengths = np.diff(targets.bounds) - tokenized.added
    filled = lengths > 0
    fragments = find_spans(sources, targets, "fragments")
    shares = fragments.length / lengths[np.searchsorted(targets.bounds, fragments.target, "right") - 1]
    single, short, medium, long = np.bincount(np.digitize(spans.length, [2, 4, 8]), minlength=4).tolist()
    return Summary(
        len(lengths),
        int(lengths.sum()),
        int(spans.length.sum()),
        single,
        short,
        medium,
        long,
        measured=int(filled.sum()),
        coverage=float(shares.sum()),
        density=float((shares * fragments.length).sum()),
        compression=float((source_lengths[filled] / lengths[filled]).sum()),
        unspelled=tokenized.unspelled,
    )
