"""From a lexicon and a corpus's parts to the output, the same here and on a cluster's workers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mwe_align.base.errors import notices
from mwe_align.base.settings import Gaps, Mining
from mwe_align.formats.lists.lexicons import Lexicon
from mwe_align.marking.joining import joined
from mwe_align.marking.marked import MarkedPassage
from mwe_align.marking.marker import Marker
from mwe_align.marking.writers import WRITERS
from mwe_align.marking.written import Written


@dataclass(frozen=True)
class Marking:
    """The settings of `mwe annotate`."""

    gaps: Gaps
    min_length: int
    output_format: str
    close_gaps: bool

    def text(self, passages: Iterable[MarkedPassage], written: Written) -> Iterator[str]:
        """Yield the output that follows `written`."""
        if self.output_format == "joined":
            return joined(passages, written, self.close_gaps)
        return WRITERS[self.output_format](passages, written)


def marker_of(lexicon: Lexicon, lang: str, gaps: Gaps, min_length: int) -> Marker:
    """A Marker, with a notice if some entries can never match."""
    marker = Marker(lexicon, lang, gaps, min_length)
    if unusable := marker.unusable:
        too_few = "one word" if min_length == Mining.min_length else "too few words"
        remedy = "; --min-length 1 marks single words" * (min_length == Mining.min_length)
        notices.warning(
            f"{lexicon.name}: {len(unusable):,} entries, such as {unusable[0].expression[:60]!r}, "
            f"cannot match: they have {too_few}, too many, or punctuation inside{remedy}"
        )
    return marker


def tell_left_out(matches: int) -> None:
    """Warn of the matches that the output could not show, if there were any."""
    if matches:
        notices.warning(
            f"left out {matches:,} matches that DiMSUM cannot show (one word, or a gap within a gap); "
            "--format cupt keeps them"
        )
