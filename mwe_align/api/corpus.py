"""`read_corpus` and `analyse`, and how every other function gets at the corpus that it was given."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from os import PathLike
from typing import Any, Unpack

from mwe_align.api.inputs import FilePath, Texts, corpus_texts, fields_of
from mwe_align.api.keywords import (
    CorpusKeywords,
    FileKeywords,
    given_for,
    reading_of,
    where_of,
    with_keywords,
    workers_of,
)
from mwe_align.api.overwriting import anchored, check_apart, files_named
from mwe_align.api.streaming import narrowed, stream_files
from mwe_align.base.arguments import items_of, path_of
from mwe_align.base.errors import InputError, UsageError
from mwe_align.base.garbage import release_free_memory
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Analysis, language_code
from mwe_align.formats.corpora.index import is_index, open_index, write_index
from mwe_align.formats.corpora.sources import Reading, passages_from_texts
from mwe_align.formats.corpora.token_lists import TokenList
from mwe_align.formats.writing import STDOUT, check_output, format_by_suffix, open_binary_output
from mwe_align.languages.profile import profile_of
from mwe_align.text.corpus import Corpus, Fields, by_passage, in_name_order, join_corpora, name_order
from mwe_align.text.parts import join_small_parts
from mwe_align.text.selection import Selection, Where

_MANY_TOKENS = 100_000  # fewer leave too little memory behind to be worth the tidying


@dataclass(frozen=True, eq=False)
class AnalysedCorpus:
    """Text with its tokens, lemmas and tags. Give it to other functions, so that none analyses it again."""

    lang: str
    analyser: str
    sentences: int
    tokens: int
    _corpus: Corpus = field(repr=False)
    _analysis: Analysis = field(repr=False)
    _paths: Sequence[str] = field(repr=False)  # absolute, as the working folder may change
    _inputs: Sequence[str] = field(repr=False)  # those, and the folders of its language and its pipeline
    _stated_lang: str = field(default="", repr=False)  # with the script and region that were given

    def save(self, path: FilePath) -> None:
        """Write an index, as `mwe index` does. `read_corpus` and every command open it."""
        check_index_path(output := path_of(path, "path"))
        check_apart(output, self._inputs)
        with open_binary_output(output) as file:
            write_index(self._corpus, file)


@dataclass(frozen=True)
class CorpusFiles:
    """A corpus that is still on disk, as the commands get it: files, folders, indexes or stdin."""

    paths: Sequence[str]


@dataclass(frozen=True)
class _DescribedTexts:
    texts: Sequence[str]
    fields: Sequence[Fields]


CorpusLike = AnalysedCorpus | Texts
CorpusSource = CorpusLike | CorpusFiles | _DescribedTexts


@with_keywords
def read_corpus(
    paths: FilePath | Iterable[FilePath], *more: FilePath, **keywords: Unpack[FileKeywords]
) -> AnalysedCorpus:
    """Read and analyse one or more files, folders or indexes, as one corpus."""
    several = isinstance(paths, Iterable) and not isinstance(paths, str)
    listed = [*(items_of(paths, "paths", "path", in_any_order=True) if several else [paths]), *more]
    if not listed or not all(isinstance(path, str | PathLike) for path in listed):
        raise InputError("read_corpus takes one or more paths; give strings of text to analyse")
    loader = Loader.of({**keywords, "keeps_fields": True})
    return loader.analysed(CorpusFiles([path_of(path, "paths") for path in listed]))


@with_keywords
def analyse(texts: Texts, *, metadata: Any = None, **keywords: Unpack[CorpusKeywords]) -> AnalysedCorpus:
    """Analyse strings, or lists of tokens, as one corpus. Each is a sentence, a paragraph or a document.

    `metadata` is a data frame or a mapping of columns, with the fields of each text.
    """
    loader = Loader.of(keywords, texts)
    if metadata is None:
        return loader.analysed(texts)
    listed = list(corpus_texts(texts))
    return loader.analysed(_DescribedTexts(listed, fields_of(metadata, listed)))


@dataclass(frozen=True)
class Loader:
    """Turns files, strings or an AnalysedCorpus into a Corpus, by one set of settings."""

    reading: Reading
    analysis: Analysis
    workers: Workers
    where: Sequence[Where] = ()

    @staticmethod
    def of(keywords: Mapping[str, Any], source: CorpusSource | None = None) -> "Loader":
        """From a function's keywords. If `source` is analysed already, other text is analysed as it was."""
        given, where = given_for(Analysis, keywords), where_of(keywords)
        if where or keywords.get("by") or keywords.get("show"):
            keywords = {**keywords, "keeps_fields": True}
        if not isinstance(source, AnalysedCorpus):
            return Loader(reading_of(keywords), Analysis(**given), workers_of(keywords), where)
        for name, value in given.items():
            if (language_code(value) if name == "lang" else value) != getattr(source._analysis, name):
                raise InputError(
                    f"the corpus is analysed already ({source.lang}, {source.analyser}); "
                    f"leave out {name}, or give it to read_corpus or analyse"
                )
        reading = reading_of({"lang": source.lang, **keywords})
        return Loader(reading, source._analysis, workers_of(keywords), where)

    @property
    def for_comparing(self) -> "Loader":
        """The Loader of a corpus that the main one is compared with, which `where` does not narrow."""
        return replace(self, where=())

    def load(self, source: CorpusSource) -> Corpus:
        """The whole corpus, in memory."""
        if corpus := self._analysed_already(source):
            return self._narrowed(corpus)
        corpus = join_corpora(self._stream(source))
        if len(corpus.form) > _MANY_TOKENS:
            corpus.forms.shrink()
            release_free_memory()
        return corpus

    def load_for_mining(self, source: CorpusSource) -> Corpus:
        """`load`, with the files sorted by name, so that no score depends on the order in which they came."""
        if isinstance(source, CorpusFiles) and len(source.paths) > 1:  # sorting first spares a copy
            return self.load(CorpusFiles(sorted(source.paths, key=name_order)))
        if corpus := self._analysed_already(source):
            return self._narrowed(in_name_order(corpus))
        return in_name_order(self.load(source))

    def analysed(self, source: CorpusSource) -> AnalysedCorpus:
        """`load`, as the public AnalysedCorpus."""
        corpus = self.load(source)
        sizes = len(corpus.sentence_bounds) - 1, len(corpus.form)
        analysis = replace(self.analysis, lang=corpus.lang)
        paths, stated = anchored(paths_of(source)), self.stated_language(corpus.lang)
        inputs = anchored([*inputs_of(source), *files_named(vars(analysis))])
        return AnalysedCorpus(corpus.lang, corpus.analyser, *sizes, corpus, analysis, paths, inputs, stated)

    def in_parts(self, source: CorpusSource) -> tuple[str, Iterator[Corpus]]:
        """The corpus's language, which an index or a model may decide, and its parts, read as needed."""
        parts = join_small_parts(self._stream(source))
        first = next(parts)
        return first.lang, chain([first], parts)

    def stated_language(self, lang: str) -> str:
        """A corpus's language, with the script and region if the user gave one: `pt-BR`."""
        return self.reading.lang if profile_of(language_code(self.reading.lang)).lang == lang else lang

    def analysis_for(self, text: str) -> Analysis:
        """The settings for texts like this one. Lists of tokens are pretokenized."""
        return replace(self.analysis, pretokenized=True) if isinstance(text, TokenList) else self.analysis

    def _analysed_already(self, source: CorpusSource) -> Corpus | None:
        if isinstance(source, CorpusFiles) and len(source.paths) == 1 and is_index(source.paths[0]):
            return open_index(source.paths[0], self.analysis, self.reading.keeps_fields)
        return source._corpus if isinstance(source, AnalysedCorpus) else None

    def _narrowed(self, corpus: Corpus) -> Corpus:
        return join_corpora(narrowed(corpus, self.where)) if self.where else corpus

    def _stream(self, source: CorpusSource) -> Iterator[Corpus]:
        if isinstance(source, CorpusFiles):
            return stream_files(source.paths, self.reading, self.analysis, self.workers, self.where)
        if isinstance(source, AnalysedCorpus):
            return narrowed(source._corpus, self.where) if self.where else by_passage(source._corpus)
        from mwe_align.text.analysis.analyser import Analyser  # an index needs none of its tools

        texts, fields = (
            (iter(source.texts), source.fields)
            if isinstance(source, _DescribedTexts)
            else (corpus_texts(source), None)
        )
        first = next(texts, "")
        passages = passages_from_texts(chain([first], texts), self.reading.layout, fields)
        analyse = partial(Analyser(self.analysis_for(first)).stream, workers=self.workers)
        selection = Selection(self.where)
        return selection.checked(analyse(selection.passages(passages))) if self.where else analyse(passages)


def paths_of(source: CorpusSource | None) -> Sequence[str]:
    """The files and folders that a corpus comes from."""
    if isinstance(source, CorpusFiles):
        return source.paths
    return source._paths if isinstance(source, AnalysedCorpus) else ()


def inputs_of(source: CorpusSource | None) -> Sequence[str]:
    """`paths_of`, and the folders of the tools that have analysed it."""
    return source._inputs if isinstance(source, AnalysedCorpus) else paths_of(source)


def check_files(output: str, inputs: Sequence[str]) -> None:
    """Refuse an output that cannot be written or would overwrite an input."""
    check_output(output)
    check_apart(output, inputs)


def check_index_path(output: str) -> None:
    """Refuse a path to which an index cannot be written."""
    if output == STDOUT:
        raise UsageError("an index is a binary file; give -o a file name")
    format_by_suffix(output, {"mwi": "index"}, "index")
    check_output(output)
