"""`mwe reuse` on a Dask cluster. Workers analyse and align, and the client builds the index in between."""

from collections.abc import Callable, Iterator, Sequence

from mwe_align.base.arrays import Ints
from mwe_align.base.parallel import look_ahead
from mwe_align.base.settings import Analysis
from mwe_align.cluster.connection import worker_analysis
from mwe_align.cluster.reading import Cluster, RemoteCorpus
from mwe_align.formats.corpora.sources import Reading
from mwe_align.spans.reuse.documents import Documents, documents_in
from mwe_align.spans.reuse.search import Block, Index
from mwe_align.text.corpus import Corpus


def read_documents(
    cluster: Cluster, paths: Sequence[str], reading: Reading, analysis: Analysis
) -> tuple[str, list[Documents]]:
    """A corpus's language, and its parts."""
    corpus = RemoteCorpus(cluster, paths, reading, worker_analysis(analysis))
    parts = [part for _, part in corpus.outlined(_documents, "analysing")]
    return corpus.lang, parts


def spread(
    cluster: Cluster, job: Callable[[Index, Block], Ints], index: Index, blocks: list[Block]
) -> Iterator[Ints]:
    """The job's result for each block. The index goes to each worker once."""
    held = cluster.share(index)
    futures = look_ahead((cluster.submit(job, held, block) for block in blocks), cluster.ahead)
    return cluster.track((future.result() for future in futures), "aligning", len(blocks))


def _documents(pieces: list[Corpus]) -> Documents:
    return Documents.join(documents_in(pieces))
