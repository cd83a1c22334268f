"""The run behind `mwe annotate`, `mwe find` and `Annotator.write`: a whole corpus with its marks, as text."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from mwe_align.api.corpus import CorpusFiles, CorpusSource, Loader
from mwe_align.api.inputs import texts_of
from mwe_align.api.keywords import gaps_of, given_for
from mwe_align.api.overwriting import check_outside
from mwe_align.base.arrays import Ints
from mwe_align.base.errors import UsageError
from mwe_align.base.settings import ANNOTATION_FORMATS, Search, check_choice
from mwe_align.formats.lists.lexicons import NO_LEXICON, Lexicon, read_lexicon
from mwe_align.formats.results.web_pages import subject_of
from mwe_align.formats.writing import check_output, format_by_suffix
from mwe_align.marking.joining import Joining as Joining  # for the command
from mwe_align.marking.marked import mark
from mwe_align.marking.marking import Marking, marker_of
from mwe_align.marking.written import Written

_BY_SUFFIX = dict.fromkeys(("cupt", "conllu", "tsv"), "cupt") | {
    "bio": "bio",
    "dimsum": "bio",
    "jsonl": "jsonl",
    "ndjson": "jsonl",
    "txt": "joined",
    "html": "html",
    "htm": "html",
}


def search_of(keywords: Mapping[str, Any]) -> Search:
    """What is marked, from a function's keywords."""
    texts = texts_of(keywords.get("kind", ()), "kind", in_any_order=True)
    kinds = tuple(kind.strip().lower() for text in texts for kind in text.split(","))
    return Search(**given_for(Search, keywords), gaps=gaps_of(keywords), kinds=kinds)


def marking_of(
    search: Search,
    chosen: str | None,
    output: str,
    paths: Sequence[str],
    joining: Joining,
    colour: bool = False,
) -> Marking:
    """The settings, with the chosen format, or else the one that the output's suffix names, or else cupt."""
    output_format = chosen or format_by_suffix(output, _BY_SUFFIX, "cupt")
    check_choice("format", output_format, ANNOTATION_FORMATS)
    if joining != Joining() and output_format != "joined":
        flag = "--close-gaps" if joining.close_gaps else "--lemmas" if joining.lemmas else "--join-with"
        raise UsageError(f"{flag} needs --format joined")
    return Marking(search, output_format, joining, colour, subject_of(paths))


def check_marked_output(output: str, corpus: Sequence[str], marking: Marking) -> None:
    """Refuse an output that cannot be written, and text, which looks like any other, in the corpus."""
    check_output(output)
    if marking.output_format in ("joined", "text"):
        check_outside(output, corpus)


@contextmanager
def annotated_files(
    lexicon: str | None,
    paths: Sequence[str],
    output: str,
    loader: Loader,
    marking: Marking,
    scheduler: str | None,
) -> Iterator[tuple[Iterator[str], Ints]]:
    """`annotated_text` for files, here or on a cluster. `output` is only checked."""
    check_marked_output(output, paths, marking)
    if scheduler is None:
        listed = NO_LEXICON if lexicon is None else read_lexicon(lexicon, loader.reading)
        yield annotated_text(listed, loader, CorpusFiles(paths), marking)
        return
    from mwe_align.cluster.annotating import AnnotationJob, annotate_on_cluster

    job = AnnotationJob.for_workers(lexicon, loader.reading, loader.analysis, marking)
    with annotate_on_cluster(scheduler, loader.workers, job, paths) as annotated:
        yield annotated


def annotated_text(
    lexicon: Lexicon, loader: Loader, source: CorpusSource, marking: Marking
) -> tuple[Iterator[str], Ints]:
    """The output in pieces, made as they are taken, and the entries' counts, which grow with it."""
    lang, parts = loader.in_parts(source)
    marker, written = marker_of(lexicon, lang, marking.search), Written()
    return marking.whole(marking.text(mark(parts, marker), written), written), marker.counts
