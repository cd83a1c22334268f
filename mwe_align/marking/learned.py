"""Finds the expressions that a .cupt file marks, in any word order and with gaps like the file's."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mwe_align.base.arrays import find, firsts
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import MAX_GAP, Analysis, Gaps
from mwe_align.base.tags import Tag
from mwe_align.formats.corpora.conllu import conllu_passages
from mwe_align.formats.corpora.cupt import parse_sentence
from mwe_align.formats.lists.lexicons import Lexicon, lemma_set
from mwe_align.kernels.links import ALWAYS, HEAD, OPENS, TO_EARLIER, TO_LATER, find_heads
from mwe_align.kernels.stream import measure_reach
from mwe_align.marking.evidence import Evidence, Judge
from mwe_align.marking.listed import Found
from mwe_align.marking.syntax import linkage, trees_of
from mwe_align.marking.variants import Example, variants_of, with_other_light_verbs
from mwe_align.marking.word_ids import WordIds, from_token_starts
from mwe_align.patterns.compiler import compile_examples
from mwe_align.patterns.matcher import Matcher, Matches
from mwe_align.patterns.pattern import POSSESSIVE, keys_of
from mwe_align.patterns.words import Words, has_tags, words_of
from mwe_align.text.analysis.analyser import analyse_passages
from mwe_align.text.analysis.external_lemmas import has_external_lemmas
from mwe_align.text.analysis.language import language_of
from mwe_align.text.corpus import Corpus, Vocabulary

LONGEST_GAP = 20


class LearnedFinder:
    """Runs the matcher with every gap and move allowed, and lets a Judge decide on each match."""

    def __init__(self, lexicon: Lexicon, lang: str, gaps: Gaps, longest_gap: int = LONGEST_GAP) -> None:
        """The grammar of `gaps` is only evidence here: what may fill a gap is learned from the file."""
        self._gaps, self._longest_gap = gaps, longest_gap
        self._corpus = analyse_passages(
            conllu_passages(lexicon.name, lexicon.cupt), Analysis(lang), Workers(1)
        )
        self._examples = list(_examples(lexicon, self._corpus))
        self._language = language_of(lang)
        variants = variants_of(self._corpus, self._examples, [each.kind for each in lexicon.entries])
        suggested = list(with_other_light_verbs(variants, lexicon.entries))
        self.entries = [*lexicon.entries, *(entry for entry, _ in suggested)]
        self._categories = [entry.kind for entry in self.entries]
        seen, vocabulary = len(variants), Vocabulary()
        variants += [variant for _, variant in suggested]
        words = [[(word.lemma, word.form) for word in each.words] for each in variants]
        patterns = compile_examples(words, self._language, vocabulary)
        patterns = patterns[(patterns.row >= seen).argsort(kind="stable")]  # what the file has goes first
        patterns = patterns[firsts(patterns.identities())]
        self._variants = [variants[row] for row in patterns.row.tolist()]
        self._matcher = Matcher(patterns, vocabulary.add(POSSESSIVE))
        self._ids = WordIds(vocabulary, self._language)
        usable = {each.entry for each in self._examples if each.can_match}
        self.unusable = [entry for number, entry in enumerate(lexicon.entries) if number not in usable]
        self._verbs = {word.lemma for each in self._variants for word in each.words if word.tag == Tag.VERB}
        self._judges: dict[bool, Judge] = {}

    def find(self, corpus: Corpus) -> Found:
        """The matches in a corpus that the judge accepts."""
        tagged = has_tags(corpus) and has_tags(self._corpus)
        if tagged not in self._judges:
            self._judges[tagged] = self._fit(tagged)
        judge, evidence = self._judges[tagged], self._evidence(corpus, tagged)
        matches = evidence.matches[judge.accepts(evidence)]
        return Found(evidence.words, matches, judge.entry[matches.pattern], np.zeros(len(matches), np.bool_))

    def _evidence(self, corpus: Corpus, tagged: bool) -> Evidence:
        # A comma may stand in a gap here, as in `gave a small, tired shrug`.
        is_comma = (corpus.form == corpus.forms.ids.get(",", -1)) & (corpus.tag == Tag.PUNCT)
        words = words_of(replace(corpus, tag=np.where(is_comma, np.uint8(Tag.CCONJ), corpus.tag)), self._gaps)
        words.tag[np.append(is_comma, False)[words.token]] = Tag.PUNCT
        matches = self._match(corpus, self._unbound(corpus, words))
        order, matches = matches.text_order, matches.in_text_order()
        # Of `have never had`, the matcher takes the leftmost, but the nearest belongs to the rest.
        first, second = matches.positions[:, 0], matches.positions[:, min(1, order.shape[1] - 1)]
        for step in range(MAX_GAP, 0, -1):
            is_nearer = (second - step > first) & (
                words.lemma[np.maximum(second - step, 0)] == words.lemma[first]
            )
            first[is_nearer] = second[is_nearer] - step
        is_turned = np.asarray((np.diff(order) < 0).any(axis=1))
        rows = np.flatnonzero(np.diff(matches.positions).max(axis=1, initial=0) <= self._longest_gap + 1)
        rows = rows[np.argsort(is_turned[rows], kind="stable")]
        rows = rows[np.unique(matches.positions[rows], return_index=True, axis=0)[1]]
        (heads, roles), tokens = trees_of(corpus), words.token[matches.positions[rows]]
        ruled = words_of(corpus, self._gaps)
        by_rules = ruled.token[self._match(corpus, ruled).in_text_order().positions]
        is_ruled = find(keys_of(tokens), keys_of(by_rules)) >= 0
        return Evidence(
            words, matches[rows], order[rows], is_ruled, tagged, linkage(heads, tokens), roles[tokens]
        )

    def _match(self, corpus: Corpus, words: Words) -> Matches:
        ways = [self._ids.by_lemma]
        if self._language.morphology or has_external_lemmas(corpus, self._language):
            ways.append(self._ids.by_dictionary)
        return from_token_starts(
            Matches.join([self._matcher.find(way(corpus, words)) for way in ways]), words
        )

    def _unbound(self, corpus: Corpus, words: Words) -> Words:
        """The words with anything allowed in a slot, and each of them linked to the verbs on both sides."""
        links = np.zeros_like(words.links)
        if not self._gaps.fixed_order:
            links[words.token >= 0] = OPENS | ALWAYS << TO_EARLIER | ALWAYS << TO_LATER
            find_heads(words.tag, self._language.profile.verb_last, links)
            verbs = [corpus.lemmas.ids[each] for each in self._verbs if each in corpus.lemmas.ids]
            links[np.isin(words.lemma, verbs) & (words.tag >= Tag.WORD)] |= HEAD
        return replace(words, fill=measure_reach(words.token, MAX_GAP), links=links)

    def _fit(self, tagged: bool) -> Judge:
        evidence = self._evidence(self._corpus, tagged)
        marked = {example.tokens for example in self._examples}
        rows = evidence.words.token[evidence.matches.positions].tolist()
        is_marked = np.array([tuple(dict.fromkeys(row)) in marked for row in rows], np.bool_)
        judge = Judge(self._variants, self._categories, evidence.matches.positions.shape[1])
        counts = np.bincount([each.entry for each in self._examples], minlength=len(self._categories))
        judge.fit(evidence, is_marked, counts)
        return judge


def _examples(lexicon: Lexicon, corpus: Corpus) -> Iterator[Example]:
    sentences = (sentence for passage in corpus.passages for sentence in passage.conllu or ())
    for sentence, first in zip(sentences, corpus.sentence_bounds.tolist(), strict=False):
        parsed = parse_sentence(lexicon.name, sentence)
        for _, places in parsed.marked:
            tokens = [first + place for place in places]
            words = tuple(at for at in tokens if corpus.tag[at] not in (Tag.PUNCT, Tag.HYPHEN))
            yield Example(lexicon.numbers[lemma_set(parsed.words[place] for place in places)], words)
