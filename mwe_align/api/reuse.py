"""`reuse`: the passages that documents share, in one corpus or between two."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Unpack

from mwe_align.api.corpus import (
    AnalysedCorpus,
    CorpusFiles,
    CorpusLike,
    CorpusSource,
    Loader,
    check_files,
    inputs_of,
    paths_of,
)
from mwe_align.api.inputs import FilePath, corpus_texts
from mwe_align.api.keywords import CorpusKeywords, with_keywords
from mwe_align.base.arguments import path_of, plain
from mwe_align.base.entry import Entries, SharedPassage
from mwe_align.base.errors import InputError
from mwe_align.base.garbage import release_free_memory, seldom_collecting
from mwe_align.base.parallel import in_batches
from mwe_align.base.settings import FEWEST_WORDS, MIN_WORDS, REUSE_FORMATS, check_range
from mwe_align.formats.corpora.sources import corpus_files
from mwe_align.formats.corpora.tables import TABLE_SUFFIXES
from mwe_align.formats.reading import display_name, format_suffix
from mwe_align.formats.results.web_pages import subject_of
from mwe_align.formats.results.writers import WRITERS, result_format
from mwe_align.formats.writing import open_output
from mwe_align.spans.reuse.documents import Documents, documents_in
from mwe_align.spans.reuse.findings import Findings
from mwe_align.spans.reuse.search import Spread
from mwe_align.text.parts import check_same_language

_BATCH_WORDS = 100_000


class SharedPassages(list[SharedPassage]):
    """The result of `reuse`: a list of rows. `reused` is the share of the corpus's words that lie in one."""

    def __init__(
        self,
        rows: Iterable[SharedPassage] = (),
        reused: float = 0,
        summary: str = "",
        inputs: Sequence[str] = (),
        paths: Sequence[str] = (),
    ) -> None:
        super().__init__(rows)
        self.reused, self._summary, self._inputs, self._paths = reused, summary, inputs, paths

    def save(self, path: FilePath, format: str | None = None) -> None:
        """Write the rows as `mwe reuse` does: as tsv, csv, jsonl or html, by default as the suffix says."""
        check_files(output := path_of(path, "path"), self._inputs)
        save_passages(self, output, result_format(format, output, REUSE_FORMATS), self._paths, self._summary)


@with_keywords
def reuse(
    corpus: CorpusLike,
    against: CorpusLike | None = None,
    *,
    min_words: int = MIN_WORDS,
    **keywords: Unpack[CorpusKeywords],
) -> SharedPassages:
    """The passages of `min_words` or more that a corpus's documents share, or share with `against`.

    Each corpus comes from `read_corpus` or `analyse`, or is strings, each of which is a document.
    """
    if against is not None and not isinstance(against, AnalysedCorpus):
        against = list(corpus_texts(against, "against"))
    loader = Loader.of(keywords, corpus if isinstance(corpus, AnalysedCorpus) else against)
    findings = find_reuse(loader, corpus, against, plain(min_words))
    words, all_words, *_ = findings.reused
    inputs, paths = [*inputs_of(corpus), *inputs_of(against)], [*paths_of(corpus), *paths_of(against)]
    return SharedPassages(findings.passages(), words / max(all_words, 1), findings.summary(), inputs, paths)


@seldom_collecting()
def find_reuse(
    loader: Loader,
    corpus: CorpusSource,
    against: CorpusSource | None,
    min_words: int,
    scheduler: str | None = None,
) -> Findings:
    """The run behind `reuse`, on threads or on a cluster."""
    check_range("min_words", min_words, FEWEST_WORDS, 10**9)
    sides = [(loader, corpus)]
    if against is not None:
        sides = [
            (_for_side(loader.for_comparing, against, corpus), against),
            (_for_side(loader, corpus, against), corpus),
        ]
    if scheduler is None:

        def read(own: Loader, source: CorpusSource) -> tuple[str, list[Documents]]:
            lang, parts = own.in_parts(source)
            return lang, list(documents_in(parts))

        return _findings(
            sides,
            min_words,
            read,
            lambda job, index, blocks: loader.workers.map(partial(job, index), blocks, "aligning"),
        )
    from mwe_align.cluster import connection, reading, reusing

    reading.check_paths([*paths_of(corpus), *paths_of(against)])
    with connection.connect(scheduler, loader.workers.jobs) as client:
        cluster = reading.Cluster(client, loader.workers)
        return _findings(
            sides,
            min_words,
            lambda own, source: reusing.read_documents(cluster, paths_of(source), own.reading, own.analysis),
            partial(reusing.spread, cluster),
        )


def _findings(
    sides: Sequence[tuple[Loader, CorpusSource]],
    min_words: int,
    read: Callable[[Loader, CorpusSource], tuple[str, list[Documents]]],
    spread: Spread,
) -> Findings:
    """`sides` ends with the corpus."""
    langs, parts = zip(*(read(*side) for side in sides), strict=True)
    name = ", ".join(map(display_name, paths_of(sides[-1][1]))) or "corpus"
    check_same_language(name, langs[-1], langs[0])
    against = sum(len(part.starts) for side in parts[:-1] for part in side)
    documents = Documents.join(chain.from_iterable(parts))
    if len(documents.starts) < 2:
        raise InputError(
            f"{name}: is one document, so there is nothing to compare; "
            "give a folder, a table with --text-field, or another corpus with --against"
        )
    del parts
    release_free_memory()
    return Findings(documents, against, min_words, spread)


def _for_side(loader: Loader, source: CorpusSource, other: CorpusSource) -> Loader:
    """--text-field is not meant for plain text files, if the other corpus has tables."""
    if not (loader.reading.text_field and isinstance(source, CorpusFiles)):
        return loader
    own, others = ({format_suffix(file) for file in corpus_files(paths_of(each))} for each in (source, other))
    is_plain = "txt" in own and own.isdisjoint(TABLE_SUFFIXES) and "txt" not in others
    return (
        replace(loader, reading=replace(loader.reading, text_field=None, input_format="auto"))
        if is_plain
        else loader
    )


def save_passages(
    passages: Iterable[SharedPassage], path: str, form: str, paths: Sequence[str], summary: str
) -> None:
    """Write in one of REUSE_FORMATS. Only a page has the summary and names the `paths`."""
    with open_output(path) as file:
        if form == "html":
            from mwe_align.spans.reuse.page import reuse_page

            file.writelines(reuse_page(passages, subject_of(paths), summary))
        else:
            WRITERS[form](_batches(passages, one_line=form != "jsonl"), file)


def _batches(passages: Iterable[SharedPassage], one_line: bool) -> Iterator[Entries]:
    for batch in chain([[]], in_batches(passages, lambda each: each.words, _BATCH_WORDS)):
        columns = Entries.of(batch, SharedPassage).columns
        texts = {
            name: [" ".join(text.split()) for text in columns[name]]
            for name in ("text", "other_text")
            if one_line
        }
        yield Entries({**columns, **texts})
