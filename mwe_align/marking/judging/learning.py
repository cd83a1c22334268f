"""Turns the sentences of a .cupt file into examples for the judge."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Analysis
from mwe_align.base.tags import VERBS, Tag
from mwe_align.formats.corpora.conllu import conllu_passages
from mwe_align.formats.corpora.cupt import parse_sentence
from mwe_align.formats.lists.lexicons import Lexicon, LexiconRow, lemma_set, with_slots
from mwe_align.languages.profile import profile_of
from mwe_align.marking.judging.scene import Scene, Scout, Seen
from mwe_align.patterns.notation import MAX_PATTERN_WORDS
from mwe_align.patterns.pattern import SLOT
from mwe_align.text.analysis.analyser import analyse_passages
from mwe_align.text.analysis.overlay import is_annotated
from mwe_align.text.corpus import Corpus

_MARKS = (Tag.PUNCT, Tag.HYPHEN)
_LIGHT_NOUNS = 2  # the fewest that make a verb light


class Example(NamedTuple):
    """One place where the file marks an entry."""

    entry: int
    tokens: tuple[int, ...]


class Lesson:
    """A .cupt file's text and examples.

    If the file has lemmas and tags, its text is also analysed from the forms alone. The judge learns from
    both `views`, and so serves plain text as well as text like the file's.
    """

    def __init__(self, lexicon: Lexicon, lang: str) -> None:
        passages = list(conllu_passages(lexicon.name, lexicon.cupt))
        readings = [passages]
        if profile_of(lang).tagger and any(map(is_annotated, passages)):
            bare = (
                [
                    [token._replace(lemma=None, tag=None) for token in tokens]
                    for tokens in each.sentences or ()
                ]
                for each in passages
            )
            readings.append([replace(each, sentences=own) for each, own in zip(passages, bare, strict=True)])
        self.views = [analyse_passages(each, Analysis(lang), Workers(1)) for each in readings]
        self.examples = list(_examples(lexicon, self.views[0]))
        self.marked = np.bincount([each.entry for each in self.examples], minlength=len(lexicon.entries))

    def usable(self) -> set[int]:
        """The entries that have an example with some words, and not too many."""
        is_word = ~np.isin(self.views[0].tag, _MARKS)
        return {
            entry for entry, tokens in self.examples if 0 < is_word[list(tokens)].sum() <= MAX_PATTERN_WORDS
        }

    def seen(self) -> Seen:
        """What the Scout must look for, to find the file's expressions again."""
        rows, pairs, objects = dict[LexiconRow, int](), dict[tuple[str, str], int](), set[tuple[str, str]]()
        for corpus, (entry, tokens) in product(self.views, self.examples):
            words = [at for at in tokens if corpus.tag[at] not in _MARKS]
            forms = [corpus.forms.strings[corpus.form[at]] for at in tokens]
            lemmas = {at: corpus.lemmas.strings[corpus.lemma[at]] for at in words}
            verbs = [at for at in words if corpus.tag[at] == Tag.VERB]
            pattern = f" {SLOT} ".join(lemmas.values()) if verbs else with_slots(list(lemmas.values()), words)
            kind = "verb" * bool(verbs)
            own = (LexiconRow(text, "", kind) for text in (pattern, with_slots(forms, tokens)))
            rows |= {row: entry for row in own if words and row not in rows}
            for verb, other in (words, words[::-1]) if len(words) == 2 else ():
                if corpus.tag[verb] in VERBS:
                    pairs.setdefault(pair := (lemmas[verb], lemmas[other]), entry)
                    objects |= {pair} if corpus.tag[other] == Tag.NOUN else set()
        nouns = Counter(verb for verb, _ in objects)
        return Seen(rows, pairs, [verb for verb in nouns if nouns[verb] >= _LIGHT_NOUNS])

    def scenes(self, scout: Scout) -> Iterator[tuple[Scene, Ints]]:
        """Each view's candidates, with the entry that the file marks each as, or -1."""
        for number, corpus in enumerate(self.views):
            scene = scout.scene(corpus, trees=not number)
            yield scene, marked_entries(scene, self.examples)


def marked_entries(scene: Scene, examples: Sequence[Example]) -> Ints:
    """For each candidate, the entry of the example that has just its words, or -1."""
    is_word = (~np.isin(scene.corpus.tag, _MARKS)).tolist()
    marked = {tuple(at for at in tokens if is_word[at]): entry for entry, tokens in examples}
    rows = scene.words.token[scene.candidates.positions()].tolist()
    return np.array([marked.get(tuple(dict.fromkeys(row)), -1) for row in rows], np.int64)


def _examples(lexicon: Lexicon, corpus: Corpus) -> Iterator[Example]:
    sentences = (sentence for passage in corpus.passages for sentence in passage.conllu or ())
    for sentence, first in zip(sentences, corpus.sentence_bounds.tolist(), strict=False):
        parsed = parse_sentence(lexicon.name, sentence)
        for _, places in parsed.marked:
            entry = lexicon.numbers[lemma_set(parsed.words[place] for place in places)]
            yield Example(entry, tuple(first + place for place in places))
