"""The sequences of lemmas that the expressions of a .cupt file have."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product
from typing import NamedTuple

from mwe_align.base.tags import VERBS, Tag
from mwe_align.formats.lists.lexicons import LexiconRow
from mwe_align.patterns.notation import MAX_PATTERN_WORDS
from mwe_align.patterns.pattern import SLOT
from mwe_align.text.corpus import Corpus

_LIGHT_VERBS, _LIGHT_NOUNS = 12, 3  # the most such verbs, and the fewest nouns that make one
_PARTICLE_VERBS = ("VPC", "IVPC")  # as PARSEME names them before and from its edition 2.0


class Example(NamedTuple):
    """One place where the file marks an entry."""

    entry: int
    tokens: tuple[int, ...]  # without hyphens

    @property
    def can_match(self) -> bool:
        return 0 < len(self.tokens) <= MAX_PATTERN_WORDS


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
    examples: int = 0  # how many have just this order
    gapped: Counter[int] = field(default_factory=Counter)  # how many of those have a gap after each word


def variants_of(corpus: Corpus, examples: Sequence[Example], categories: Sequence[str]) -> list[Variant]:
    """A Variant for each sequence of lemmas that the examples have, or that their separable verbs suggest.

    `corpus` is the .cupt file's text, and `categories` has one for each entry.
    """
    forms, lemmas = corpus.forms.strings, corpus.lemmas.strings
    variants: dict[tuple[str, ...], Variant] = {}

    def add(entry: int, words: Sequence[VariantWord]) -> Variant:
        return variants.setdefault(tuple(word.lemma for word in words), Variant(entry, words))

    for entry, tokens in (example for example in examples if example.can_match):
        words = [
            VariantWord(lemmas[corpus.lemma[at]], corpus.tag[at], forms[corpus.form[at]].lower())
            for at in tokens
        ]
        variant = add(entry, words)
        variant.examples += 1
        variant.gapped.update(place for place, pair in enumerate(pairwise(tokens)) if pair[1] > pair[0] + 1)
    seen = list(variants.values())
    for entry, words in _separable(
        [each for each in seen if categories[each.entry].startswith(_PARTICLE_VERBS)]
    ):
        add(entry, words)
    return list(variants.values())


def with_other_light_verbs(
    variants: Sequence[Variant], entries: Sequence[LexiconRow]
) -> Iterator[tuple[LexiconRow, Variant]]:
    """Yield new entries that pair each common light verb with the nouns of the others: `take … decision`.

    Their variants are numbered on from `entries`.
    """
    pairs = {
        (verb.lemma, noun.lemma): entries[each.entry].kind
        for each in variants
        if len(each.words) == 2 and entries[each.entry].kind.startswith("LVC")
        for noun, verb in [sorted(each.words, key=lambda word: word.tag)]
        if (noun.tag, verb.tag) == (Tag.NOUN, Tag.VERB)
    }
    kinds = {noun: kind for (_, noun), kind in pairs.items()}
    light = [
        verb
        for verb, count in Counter(verb for verb, _ in pairs).most_common(_LIGHT_VERBS)
        if count >= _LIGHT_NOUNS
    ]
    known = {tuple(word.lemma for word in each.words) for each in variants}
    new = (each for each in product(light, kinds) if each not in known and each[::-1] not in known)
    for number, (verb, noun) in enumerate(new, len(entries)):
        text, words = f"{verb} {SLOT} {noun}", [VariantWord(verb, Tag.VERB), VariantWord(noun, Tag.NOUN)]
        yield LexiconRow(text, text, kinds[noun]), Variant(number, words)


def _separable(verbs: Sequence[Variant]) -> Iterator[tuple[int, list[VariantWord]]]:
    """Yield an entry and new words for it: `ankündigen` for `kündigt … an`, and the reverse.

    Nothing is yielded unless the file has verbs of both shapes.
    """
    joined = [each for each in verbs if len(each.words) == 1]
    apart = [each for each in verbs if len(each.words) == 2 and each.words[0].tag in VERBS and joined]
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
