"""The run behind `mwe bio-tag`: pairs in, copy labels out, in threads or on a cluster."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from typing import Any

from mwe_align.api.signature import pair_signature
from mwe_align.base.errors import notices
from mwe_align.base.garbage import seldom_collecting
from mwe_align.base.parallel import Workers
from mwe_align.formats.corpora.pairs import PairFiles
from mwe_align.formats.results.web_pages import subject_of
from mwe_align.formats.writing import open_binary_output
from mwe_align.spans.page import PAIRS_PAGE, ends_of
from mwe_align.spans.subwords import unspelled_notice
from mwe_align.spans.summary import Summary
from mwe_align.spans.tagging import Tagged, Tagger, default_method, read_chunks

_DISPLAY = ("output_format", "previewed_pairs", "coloured")


def write_copy_labels(
    files: PairFiles, output: str, settings: Mapping[str, Any], workers: Workers, scheduler: str | None
) -> tuple[list[str], list[str]]:
    """Label all pairs and write them. Returns the pairs drawn for a preview, and the lines of a summary.

    `settings` has the fields of `Tagger`.
    """
    tagger, total = Tagger(**settings), Summary()
    preview: list[str] = []
    is_page = tagger.output_format == "html"
    start, end = map(str.encode, ends_of(PAIRS_PAGE, subject_of(files.paths)) if is_page else ("", ""))
    with (
        seldom_collecting(),
        _tagged_chunks(files, tagger, workers, scheduler) as results,
        open_binary_output(output) as file,
    ):
        for tagged in results:
            if tagged.advice and not total.pairs:
                notices.warning(tagged.advice)
            preview += tagged.preview[: tagger.previewed_pairs - len(preview)]
            file.write(start + tagged.text)
            total, start = total + tagged.summary, b""
        file.write(start + end)
    if total.unspelled:
        notices.warning(unspelled_notice(total.unspelled, total.pairs, "target"))
    stated = {name: value for name, value in settings.items() if name not in _DISPLAY}
    stated["method"] = tagger.method or default_method(total.several > 0)
    if is_page:
        stated |= {"method": None, "tokenizer": None}
    return preview, [*total.lines(not is_page), pair_signature("bio-tag", stated)]


@contextmanager
def _tagged_chunks(
    files: PairFiles, tagger: Tagger, workers: Workers, scheduler: str | None
) -> Iterator[Iterator[Tagged]]:
    if scheduler is None:
        tagger.load_tokenizer()  # once, and not in each thread
        yield workers.map(tagger, chain.from_iterable(map(read_chunks, files.shards())), "labelling")
    else:
        from mwe_align.cluster.tagging import tag_on_cluster

        with tag_on_cluster(scheduler, workers.jobs, files, tagger) as results:
            yield workers.track(results, "labelling")
