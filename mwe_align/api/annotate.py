"""The run behind `mwe annotate` and `Annotator.write`: a lexicon marked in a whole corpus, as text."""

from collections.abc import Iterator

from mwe_align.annotation.joining import joined
from mwe_align.annotation.marked import mark
from mwe_align.annotation.marker import Marker
from mwe_align.annotation.writers import ANNOTATION_WRITERS
from mwe_align.api.corpus import CorpusSource, Loader
from mwe_align.base.errors import UsageError, notices
from mwe_align.base.settings import ANNOTATION_FORMATS, Gaps, Mining, check_choice
from mwe_align.formats.lexicons import Lexicon
from mwe_align.formats.suffixes import format_by_suffix

_BY_SUFFIX = dict.fromkeys(("cupt", "conllu", "tsv"), "cupt") | {
    "bio": "bio",
    "dimsum": "bio",
    "jsonl": "jsonl",
    "ndjson": "jsonl",
    "txt": "joined",
}


def annotation_format(chosen: str | None, output: str, close_gaps: bool) -> str:
    """The chosen format, or else the one that the output's suffix names, or else cupt."""
    output_format = chosen or format_by_suffix(output, _BY_SUFFIX, "cupt")
    check_choice("format", output_format, ANNOTATION_FORMATS)
    if close_gaps and output_format != "joined":
        raise UsageError("--close-gaps needs --format joined")
    return output_format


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


def annotated_text(
    lexicon: Lexicon,
    loader: Loader,
    source: CorpusSource,
    gaps: Gaps,
    min_length: int,
    output_format: str,
    close_gaps: bool,
) -> tuple[Iterator[str], Marker]:
    """The output in pieces, made as they are taken, and the Marker, which counts the matches meanwhile."""
    lang, parts = loader.in_parts(source)
    marker = marker_of(lexicon, lang, gaps, min_length)
    marked = mark(parts, marker)
    if output_format == "joined":
        return joined(marked, close_gaps), marker
    return ANNOTATION_WRITERS[output_format](marked), marker
