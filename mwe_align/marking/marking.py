"""From a lexicon and a corpus's parts to the output, the same here and on a cluster's workers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mwe_align.base.errors import notices
from mwe_align.base.settings import Gaps, Mining
from mwe_align.formats.lists.lexicons import Lexicon
from mwe_align.marking.joining import Joining, joined
from mwe_align.marking.marked import MarkedPassage
from mwe_align.marking.marker import Marker
from mwe_align.marking.writers import WRITERS
from mwe_align.marking.written import Written
from mwe_align.patterns.notation import most_words
from mwe_align.patterns.tokens import tokenise_expressions
from mwe_align.text.analysis.language import language_of


@dataclass(frozen=True)
class Marking:
    """The settings of `mwe annotate`."""

    gaps: Gaps
    min_length: int
    output_format: str
    joining: Joining

    def text(self, passages: Iterable[MarkedPassage], written: Written) -> Iterator[str]:
        """Yield the output that follows `written`."""
        if self.output_format == "joined":
            return joined(passages, written, self.joining)
        return WRITERS[self.output_format](passages, written)


def marker_of(lexicon: Lexicon, lang: str, gaps: Gaps, min_length: int) -> Marker:
    """A Marker, with a notice for each reason why some entries can never match."""
    marker = Marker(lexicon, lang, gaps, min_length)
    if marker.unusable:
        _tell_unusable(lexicon, [each.expression for each in marker.unusable], lang, min_length)
    return marker


def _tell_unusable(lexicon: Lexicon, expressions: list[str], lang: str, min_length: int) -> None:
    by_cause = defaultdict(list)
    for text, tokens in zip(expressions, tokenise_expressions(expressions, language_of(lang)), strict=True):
        by_cause[_cause(len(tokens.forms), min_length, bool(lexicon.cupt))].append(text)
    for (cause, remedy), (first, *others) in by_cause.items():
        more = f" and {len(others):,} more" * bool(others)
        notices.warning(f"{lexicon.name}: {first[:60]!r}{more} cannot match, with {cause}; {remedy}")


def _cause(words: int, min_length: int, is_cupt: bool) -> tuple[str, str]:
    """Why an entry of so many words has no pattern, and what to do."""
    if not words:
        return "no word in it", "delete such rows"
    if is_cupt or words >= min_length:
        return f"over {most_words(not is_cupt)} words", "shorten or split such rows"
    if min_length == Mining.min_length:
        return "just one word", "--min-length 1 marks single words"
    return f"under {min_length} words", "lower --min-length"


def tell_left_out(matches: int) -> None:
    """Warn of the matches that the output could not show, if there were any."""
    if matches:
        notices.warning(
            f"left out {matches:,} matches that DiMSUM cannot show (one word, or a gap within a gap); "
            "--format cupt keeps them"
        )
