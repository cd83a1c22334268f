"""From a lexicon and a corpus's parts to the output, the same here and on a cluster's workers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mwe_align.base.errors import UsageError, notices
from mwe_align.base.settings import FOUND_KINDS, Mining, Search
from mwe_align.formats.lists.lexicons import Lexicon
from mwe_align.marking.joining import Joining, joined
from mwe_align.marking.marked import MarkedPassage
from mwe_align.marking.marker import Marker
from mwe_align.marking.showing.page import marked_sections, page_end, page_start
from mwe_align.marking.showing.terminal import marked_text, text_glossary
from mwe_align.marking.writers import WRITERS
from mwe_align.marking.written import Written
from mwe_align.patterns.notation import most_words
from mwe_align.patterns.tokens import tokenise_expressions
from mwe_align.text.analysis.language import language_of


@dataclass(frozen=True)
class Marking:
    """The settings of `mwe annotate` and `mwe find`."""

    search: Search
    output_format: str
    joining: Joining
    colour: bool = False  # in the format `text`
    subject: str = ""  # in the format `html`: the text's name

    def text(self, passages: Iterable[MarkedPassage], written: Written) -> Iterator[str]:
        """Yield the output that follows `written`."""
        if self.output_format == "joined":
            return joined(passages, written, self.joining)
        if self.output_format == "text":
            return marked_text(passages, written, self.colour)
        return (WRITERS | {"html": marked_sections})[self.output_format](passages, written)

    def whole(self, texts: Iterator[str], written: Written) -> Iterator[str]:
        """Yield the texts with what stands before and after them. They must keep `written` up to date."""
        first = next(texts, "")  # so that bad input is refused before there is any output
        yield page_start(self.subject) + first if self.output_format == "html" else first
        yield from texts
        if self.output_format == "html":
            yield from page_end(written)
        elif self.output_format == "text":
            yield from text_glossary(written, self.colour)
        if written.left_out:
            notices.warning(
                f"left out {written.left_out:,} matches that DiMSUM cannot show (one word, or a gap within a "
                "gap); --format cupt keeps them"
            )


def marker_of(lexicon: Lexicon, lang: str, search: Search) -> Marker:
    """A Marker, with a notice for each reason why some entries can never match."""
    if search.kinds:
        kinds = dict.fromkeys(
            [*FOUND_KINDS * search.built_in, *(row.kind.lower() for row in lexicon.entries)]
        )
        if unknown := [kind for kind in search.kinds if kind not in kinds]:
            remedy = (
                f"give one of {named}" if (named := ", ".join(filter(None, kinds))) else "leave out --kind"
            )
            raise UsageError(f"no entry has the kind {unknown[0]!r}; {remedy}")
    marker = Marker(lexicon, lang, search)
    if marker.unusable:
        _tell_unusable(lexicon, [each.expression for each in marker.unusable], lang, search.min_length)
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
