"""The word orders in which an expression that a .cupt file marks may turn up again."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from mwe_align.analysis.language import Language
from mwe_align.base.tags import Tag
from mwe_align.patterns.parser import MAX_PATTERN_WORDS, dictionary_lemma
from mwe_align.text.corpus import Corpus

_VERBS = (Tag.VERB, Tag.AUX)


class Example(NamedTuple):
    """One place where the file marks an entry."""

    entry: int
    tokens: tuple[int, ...]  # without hyphens


class VariantWord(NamedTuple):
    """A word of a Variant, as in the example that it comes from."""

    lemma: str
    tag: int
    form: str = ""  # in lower case


@dataclass
class Variant:
    """One entry's lemmas in one order."""

    entry: int
    words: Sequence[VariantWord]
    moved: bool  # its verb stands where it did not in the example that it comes from
    examples: int = 0  # how many have just this order
    gapped: Counter[int] = field(default_factory=Counter)  # how many of those have a gap after each word


def variants_of(
    corpus: Corpus, examples: Sequence[Example], categories: Sequence[str], language: Language
) -> dict[tuple[str, ...], Variant]:
    """The Variant for each sequence of lemmas that may be one of the examples' entries.

    `corpus` is the .cupt file's text, and `categories` has one for each entry. An order that the file has
    goes before one that is only derived from it.
    """
    forms, lemmas = corpus.forms.strings, corpus.lemmas.strings
    variants: dict[tuple[str, ...], Variant] = {}

    def add(entry: int, words: Sequence[VariantWord], moved: bool) -> Variant:
        return variants.setdefault(tuple(word.lemma for word in words), Variant(entry, words, moved))

    usable = [example for example in examples if 0 < len(example.tokens) <= MAX_PATTERN_WORDS]
    for entry, tokens in usable:
        words = [
            VariantWord(lemmas[corpus.lemma[at]], corpus.tag[at], forms[corpus.form[at]].lower())
            for at in tokens
        ]
        variant = add(entry, words, False)
        variant.examples += 1
        variant.gapped.update(place for place, pair in enumerate(pairwise(tokens)) if pair[1] > pair[0] + 1)
    seen = list(variants.values())
    for entry, words in _separable([each for each in seen if categories[each.entry].startswith("VPC")]):
        add(entry, words, False)
    for variant in list(variants.values()):
        for words in _with_verb_moved(variant.words):
            add(variant.entry, words, True)
    # Text that our own analyser reads may have other lemmas than the file.
    spellings = defaultdict(list)
    for variant in variants.values():
        own = (dictionary_lemma(language, word.form) if word.form else word.lemma for word in variant.words)
        spellings[tuple(own)].append(variant)
    return {words: each[0] for words, each in spellings.items()} | variants


def _with_verb_moved(words: Sequence[VariantWord]) -> Iterator[list[VariantWord]]:
    """The words with their verb first, second and last: `decision … made`, `tritt … in Kraft`."""
    tags = [word.tag for word in words]
    if verbs := [tags.index(tag) for tag in _VERBS if tag in tags]:
        verb, rest = words[verbs[0]], [*words[: verbs[0]], *words[verbs[0] + 1 :]]
        yield from ([*rest[:place], verb, *rest[place:]] for place in dict.fromkeys([0, 1, len(rest)]))


def _separable(verbs: Sequence[Variant]) -> Iterator[tuple[int, list[VariantWord]]]:
    """Yield an entry and new words for it: `ankündigen` for `kündigt … an`, and the reverse.

    Nothing is yielded unless the file has verbs of both shapes.
    """
    joined = [each for each in verbs if len(each.words) == 1]
    apart = [each for each in verbs if len(each.words) == 2 and each.words[0].tag in _VERBS and joined]
    for each in apart:
        verb, particle = each.words
        yield each.entry, [VariantWord(particle.lemma + verb.lemma, verb.tag)]
    particles = {each.words[1].lemma: each.words[1] for each in apart}
    for each in joined:
        lemma = each.words[0].lemma
        if particle_lemma := max(filter(lemma.startswith, particles), key=len, default=""):
            yield (
                each.entry,
                [VariantWord(lemma.removeprefix(particle_lemma), Tag.VERB), particles[particle_lemma]],
            )
