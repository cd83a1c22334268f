"""Passages of text to a Corpus of tokens, lemmas and tags. A token's analysis depends on its sentence alone."""

from collections.abc import Iterable, Iterator

from mwe_align.analysis.builtin import BuiltinAnalyser
from mwe_align.analysis.language import load_language
from mwe_align.corpus import Corpus, Passage, Vocabulary, join_corpora
from mwe_align.parallel import Workers
from mwe_align.settings import Analysis


def analyse_stream(passages: Iterable[Passage], settings: Analysis, workers: Workers) -> Iterator[Corpus]:
    """One corpus for each passage, in order. They share two vocabularies, which grow as the text goes by."""
    analyser = BuiltinAnalyser(
        load_language(settings.lang), Vocabulary(), Vocabulary(), settings.pretokenized
    )
    return analyser.stream(passages, workers)


def analyse(passages: Iterable[Passage], settings: Analysis, workers: Workers) -> Corpus:
    """The whole corpus. There must be at least one passage."""
    return join_corpora(analyse_stream(passages, settings, workers))
