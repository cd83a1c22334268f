"""A lexicon's matches in a spaCy `Doc`, by its own tokens and by its lemmas and tags if it has any."""

from collections.abc import Iterator

from spacy.tokens import Doc

from mwe_align.analysis.analyser import Analyser
from mwe_align.analysis.model import annotations_of
from mwe_align.annotation.marker import Marker
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Analysis, Gaps
from mwe_align.formats.lexicons import Lexicon, LexiconRow
from mwe_align.text.corpus import GivenToken, Passage


class DocMarker:
    """A Marker for spaCy's documents."""

    def __init__(self, lexicon: Lexicon, lang: str, gaps: Gaps) -> None:
        self._marker = Marker(lexicon, lang, gaps)
        self._analyser = Analyser(Analysis(lang, pretokenized=True))

    def matches(self, doc: Doc) -> list[tuple[LexiconRow, list[int]]]:
        """Each entry that matches, with the indices of its tokens."""
        indices = [token.i for token in doc if not token.is_space]
        if not indices:
            return []
        sentences = list(filter(None, _sentences(doc)))
        (corpus,) = self._analyser.stream([Passage("doc", doc.text, sentences=sentences)], Workers(1))
        return [
            (match.entry, [indices[token] for token in match.tokens])
            for match in self._marker.matches(corpus)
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
