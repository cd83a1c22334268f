"""The run behind `mwe bio-tag`: pairs in, copy labels out, in threads or on a cluster."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from typing import Any

from mwe_align.base.errors import notices
from mwe_align.base.parallel import Workers
from mwe_align.biocopy.summary import Summary
from mwe_align.biocopy.tagging import Tagged, Tagger, read_chunks
from mwe_align.formats.pairs import PairFiles
from mwe_align.formats.writing import open_output


def write_copy_labels(
    files: PairFiles, output: str, settings: Mapping[str, Any], workers: Workers, scheduler: str | None
) -> tuple[Summary, list[str]]:
    """Label all pairs and write them. Returns how much was copied, and the pairs drawn for a preview.

    `settings` has the fields of `Tagger`.
    """
    tagger, total = Tagger(**settings), Summary()
    preview: list[str] = []
    with _tagged_chunks(files, tagger, workers, scheduler) as results, open_output(output) as file:
        for tagged in results:
            if tagged.advice and not total.pairs:
                notices.warning(tagged.advice)
            preview += tagged.preview[: tagger.previewed_pairs - len(preview)]
            file.write(tagged.text)
            total += tagged.summary
    return total, preview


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
