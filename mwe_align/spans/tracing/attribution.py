"""Which words of a text came from which of its sources, and which came from none."""

from dataclasses import dataclass, field

from mwe_align.spans.words import Chars


@dataclass(frozen=True)
class Difference:
    """Where a fuzzy span departs from its source. `kind` is "changed", "dropped" or "added"."""

    kind: str
    source_text: str
    text: str
    source_chars: Chars
    target_chars: Chars


@dataclass(frozen=True)
class SourcedSpan:
    """A stretch of the target that is also in the source whose index is `source`."""

    text: str
    source: int
    source_chars: Chars
    target_chars: Chars
    differences: list[Difference]


@dataclass(frozen=True)
class UnsupportedWord:
    """A content word or a number of the target that no source has, or a word that lost its negation."""

    text: str
    target_chars: Chars


@dataclass(frozen=True)
class Sentence:
    """A sentence of the target, and the one in the sources that shares most with it, if any shares a word."""

    target_chars: Chars
    source: int | None
    source_chars: Chars | None
    support: float
    supported: bool


@dataclass(frozen=True)
class Attribution:
    """The result of `copy_spans`. `coverage` is the share of the target's words that were copied."""

    spans: list[SourcedSpan]
    coverage: float
    unsupported: list[UnsupportedWord]
    sentences: list[Sentence] = field(default_factory=list)
