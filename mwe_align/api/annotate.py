"""The run behind `mwe annotate` and `Annotator.write`: a lexicon marked in a whole corpus, as text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from mwe_align.api.corpus import CorpusFiles, CorpusSource, Loader
from mwe_align.api.overwriting import check_outside
from mwe_align.base.arrays import Ints
from mwe_align.base.errors import UsageError
from mwe_align.base.settings import ANNOTATION_FORMATS, Gaps, check_choice
from mwe_align.formats.lists.lexicons import Lexicon, read_lexicon
from mwe_align.formats.writing import check_output, format_by_suffix
from mwe_align.marking.joining import Joining as Joining  # for the command
from mwe_align.marking.marked import mark
from mwe_align.marking.marking import Marking, marker_of, tell_left_out
from mwe_align.marking.written import Written

_BY_SUFFIX = dict.fromkeys(("cupt", "conllu", "tsv"), "cupt") | {
    "bio": "bio",
    "dimsum": "bio",
    "jsonl": "jsonl",
    "ndjson": "jsonl",
    "txt": "joined",
}


def marking_of(gaps: Gaps, min_length: int, chosen: str | None, output: str, joining: Joining) -> Marking:
    """The settings, with the chosen format, or else the one that the output's suffix names, or else cupt."""
    output_format = chosen or format_by_suffix(output, _BY_SUFFIX, "cupt")
    check_choice("format", output_format, ANNOTATION_FORMATS)
    if joining != Joining() and output_format != "joined":
        flag = "--close-gaps" if joining.close_gaps else "--lemmas" if joining.lemmas else "--join-with"
        raise UsageError(f"{flag} needs --format joined")
    return Marking(gaps, min_length, output_format, joining)


def check_marked_output(output: str, corpus: Sequence[str], marking: Marking) -> None:
    """Refuse an output that cannot be written, and joined text, which looks like any other, in the corpus."""
    check_output(output)
    if marking.output_format == "joined":
        check_outside(output, corpus)


@contextmanager
def annotated_files(
    lexicon: str, paths: Sequence[str], output: str, loader: Loader, marking: Marking, scheduler: str | None
) -> Iterator[tuple[Iterator[str], Ints]]:
    """`annotated_text` for files, here or on a cluster. `output` is only checked."""
    check_marked_output(output, paths, marking)
    if scheduler is None:
        yield annotated_text(read_lexicon(lexicon, loader.reading), loader, CorpusFiles(paths), marking)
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
    marker, written = marker_of(lexicon, lang, marking.gaps, marking.min_length), Written()

    def texts() -> Iterator[str]:
        yield from marking.text(mark(parts, marker), written)
        tell_left_out(written.left_out)

    return texts(), marker.counts
