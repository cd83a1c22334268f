"""A lexicon's matches in a spaCy `Doc`, by its own tokens and by its lemmas and tags if it has any."""

from collections.abc import Iterator

import numpy as np
from spacy.tokens import Doc

from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Analysis, Search
from mwe_align.formats.lists.lexicons import Lexicon, LexiconRow
from mwe_align.marking.marker import Marker
from mwe_align.text.analysis.analyser import Analyser
from mwe_align.text.analysis.model import annotations_of
from mwe_align.text.analysis.symbols import keep_symbols
from mwe_align.text.corpus import GivenToken, Passage


class DocMarker:
    """A Marker for spaCy's documents."""

    def __init__(self, lexicon: Lexicon, lang: str, search: Search) -> None:
        self._marker = Marker(lexicon, lang, search)
        self._analyser = Analyser(Analysis(lang, pretokenized=True))

    def matches(self, doc: Doc) -> list[tuple[LexiconRow, list[int]]]:
        """Each entry that matches, with the indices of its tokens."""
        text = doc.text
        sentences = [_with_symbols_whole(text, each) for each in _sentences(doc) if each]
        if not sentences:
            return []
        (corpus,) = self._analyser.stream([Passage("doc", text, sentences=sentences)], Workers(1))
        starts = [token.idx for token in doc]
        low, high = (np.searchsorted(starts, edge).tolist() for edge in (corpus.start, corpus.end))
        return [
            (match.entry, [index for token in match.tokens for index in range(low[token], high[token])])
            for match in self._marker.matches(corpus)
        ]


def _with_symbols_whole(text: str, tokens: list[GivenToken]) -> list[GivenToken]:
    """The tokens, with one for `A*` or `C#`, which spaCy cuts in two."""
    first = tokens[0].start
    by_span = {(token.start - first, token.end - first): token for token in tokens}
    text = text[first : tokens[-1].end]
    return [
        by_span.get((low, high)) or GivenToken(first + low, first + high, text[low:high], None, None)
        for low, high in keep_symbols(text, list(by_span))
    ]


def _sentences(doc: Doc) -> Iterator[list[GivenToken]]:
    is_tagged = doc.has_annotation("POS") or doc.has_annotation("TAG")
    annotations = annotations_of(doc) if is_tagged else ((token.lemma_ or None, None) for token in doc)
    sentence: list[GivenToken] = []
    for token, (lemma, tag) in zip(doc, annotations, strict=True):
        if token.is_sent_start or token.text.count("\n") > 1:
            yield sentence
            sentence = []
        if not token.is_space:
            sentence.append(GivenToken(token.idx, token.idx + len(token), token.text, lemma, tag))
    yield sentence
