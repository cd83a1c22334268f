"""Patterns with open words, such as `as [ADJ] as [NOUN]`. Each word is a condition, a typed one too."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, pairwise, product
from math import prod
from typing import NamedTuple

import regex

from mwe_align.base.errors import InputError
from mwe_align.base.tags import Tag
from mwe_align.formats.lists.cql import TOKEN_MARK, Condition, Joined, Test, Token, parse_cql
from mwe_align.formats.lists.lexicons import LexiconRow, open_text
from mwe_align.patterns.notation import MAX_PATTERN_WORDS, has_wide_slot, mark_slots
from mwe_align.patterns.pattern import POSSESSIVE, SLOT, WIDE_SLOT
from mwe_align.patterns.tokens import analyse_lines
from mwe_align.text.analysis.external_lemmas import untagged_lemma
from mwe_align.text.analysis.language import Language

MAX_VARIANTS = 2000
# Beside word, lemma and pos, a word has a place. No user can test it.
AFTER_HYPHEN, IN_TOKEN = Test("place", "hyphen"), Test("place", "token")  # `long-term`; the `le` in `au`

# The `|` and the `-` of a regular expression that stand in no brackets.
_NESTED = r"(?P<nested>\\[^-]|\[(?:\\.|[^\]\\])*\]|\((?:(?&nested)|[^()])*+\))(*SKIP)(*FAIL)"
_CHOICE, _HYPHEN = regex.compile(rf"{_NESTED}|\|"), regex.compile(rf"{_NESTED}|\\?-\??")
_OWNER, _OWNER_MARK = re.compile(rf"(?i)\b{POSSESSIVE}\b"), "\ue001"  # or it would be taken for a slot
_PAUSE = re.compile(r"[,;:](?!\d)|[，；：、،]")  # a frame passes over these

Way = tuple[Condition, ...]  # for each word in turn


class Element(NamedTuple):
    """A token, a typed word or a slot."""

    text: str
    ways: Sequence[Way]  # in which a text may have it: `long-term` is two words, or one. A slot has none.
    is_open: bool  # as a token and a slot are
    least: int = 1
    most: int = 1


class Variant(NamedTuple):
    """One of the sequences of words that a pattern's repeats and ways allow."""

    words: Way
    slots: int
    bounds: list[int]  # the number of words before each element, and then of all


class OpenPattern(NamedTuple):
    """A compiled pattern with open words. It belongs to no corpus."""

    elements: Sequence[Element]
    frame: bool

    def __str__(self) -> str:
        return " ".join(each.text for each in self.elements)

    def variants(self) -> Iterator[Variant]:
        """First those in which the earlier elements have the most words."""
        choices = (
            [
                tuple(chain(*ways))
                for times in range(each.most, each.least - 1, -1)
                for ways in product(each.ways or [()], repeat=times)
            ]
            for each in self.elements
        )
        for chosen in product(*choices):
            bounds = list(accumulate(map(len, chosen), initial=0))
            places = {at for at, each in zip(bounds, self.elements, strict=False) if not each.ways}
            if bounds[-1]:
                yield Variant(
                    tuple(chain(*chosen)), sum(1 << at - 1 for at in places - {0, bounds[-1]}), bounds
                )


def compile_open(
    rows: Sequence[LexiconRow], language: Language, any_lemmas: bool, as_written: bool = False
) -> dict[int, OpenPattern]:
    """By number, the pattern of each row that has CQL. Raises InputError if one is unsupported or too large.

    A typed word matches by its lemma and by its spelling. With `any_lemmas`, its lemma may be the
    dictionary's, and with `as_written` it has none.
    """
    texts = {number: text for number, row in enumerate(rows) if (text := open_text(row))}
    parsed = [(*_pieces(around), tokens) for around, tokens in map(parse_cql, texts.values())]
    typed = sorted({piece for pieces, *_ in parsed for piece in pieces} - {TOKEN_MARK, SLOT})
    ways = dict(zip(typed, _typed_ways(typed, language, any_lemmas, as_written), strict=True))
    patterns = {}
    for (number, text), (pieces, frame, tokens) in zip(texts.items(), parsed, strict=True):
        remaining, elements = iter(tokens), list[Element]()
        for piece in pieces:
            if piece == SLOT:
                elements.append(Element(WIDE_SLOT if frame else SLOT, (), True))
            elif piece != TOKEN_MARK:
                elements.append(Element(piece, ways[piece], False))
            elif token := next(remaining, None):
                elements.append(_element(text, token, elements, language))
        patterns[number] = OpenPattern(elements, frame)
        _check_size(text, elements)
    return patterns


def _pieces(around: str) -> tuple[list[str], bool]:
    """The typed words, slots and TOKEN_MARKs of a result of `parse_cql`, and whether it is a frame."""
    text = mark_slots(_OWNER.sub(_OWNER_MARK, around).replace(TOKEN_MARK, f" {TOKEN_MARK} "))
    text = text.replace(_OWNER_MARK, POSSESSIVE)
    frame = has_wide_slot(around) or (SLOT in text and _PAUSE.search(text) is not None)
    return (_PAUSE.sub(" ", text) if frame else text).split(), frame


def _element(text: str, token: Token, before: list[Element], language: Language) -> Element:
    """A token's Element. One that is just a repeat takes the typed word off the end of `before`."""
    if token.condition is not None:
        return Element(
            token.text, list(_token_ways(token.condition, language)), True, token.least, token.most
        )
    if not before or before[-1].is_open:
        raise InputError(f"{text[:60]!r}: {token.text[:20]} repeats nothing; put one repeat after a word")
    word = before.pop()
    return Element(word.text + token.text, word.ways, True, token.least, token.most)


def _token_ways(condition: Condition, language: Language) -> Iterator[Way]:
    """To the matcher, `au` and `long-term` are two words each, but a user writes their form as one."""
    yield (condition,)
    contractions = [each for word in language.profile.contractions for each in (word, word.capitalize())]
    values = [test.value for test in condition.tests if test.attribute == "word"]
    if any(regex.fullmatch(value, each) for value in values for each in contractions):
        yield condition, IN_TOKEN
    if isinstance(condition, Test) and condition.attribute != "pos":
        for choice in _split(_CHOICE, condition.value):
            parts = _split(_HYPHEN, choice)
            if len(parts) > 1 and all(map(_is_expression, parts)):
                first, *rest = (condition._replace(value=part) for part in parts)
                yield first, *(Joined("&", (each, AFTER_HYPHEN)) for each in rest)


def _split(separator: regex.Pattern[str], value: str) -> list[str]:
    return separator.split(value)[::2]  # without the group, which never matches


def _is_expression(part: str) -> bool:
    """Whether a part of a regular expression is one by itself, as the `\\1` of `(.*)-\\1` is not."""
    try:
        return bool(regex.compile(part).pattern)
    except regex.error:
        return False


def _typed_ways(
    pieces: Sequence[str], language: Language, any_lemmas: bool, as_written: bool
) -> Iterator[list[Way]]:
    """The ways of each typed word: as our analyser cuts it, and whole."""
    profile = language.profile

    def word(form: str, *lemmas: str) -> Condition:
        others = [untagged_lemma(language, form)] * (any_lemmas and not as_written)
        return Joined("|", (_one_of("word", form), _one_of("lemma", form, *lemmas, *others)))

    if not pieces:  # which spares loading the tagger
        return
    corpus, bounds = analyse_lines(pieces, language)
    for piece, (low, high) in zip(pieces, pairwise(bounds.tolist()), strict=True):
        cut: list[Condition] = []
        for at in range(low, high):
            form, lemma = corpus.forms.strings[corpus.form[at]], corpus.lemmas.strings[corpus.lemma[at]]
            if " " in lemma:
                cut += [_one_of("lemma", each) for each in lemma.split()]
            elif corpus.tag[at] == Tag.PUNCT:  # a run of marks is known by its first
                cut += [_one_of("word", form)] * bool(at == low or corpus.tag[at - 1] != Tag.PUNCT)
            elif corpus.tag[at] != Tag.HYPHEN:
                cut.append(word(form, *[lemma] * (not as_written)))
        if piece == POSSESSIVE and profile.possessives:
            yield [(Joined("&", (Test("pos", Tag.DET.name), _one_of("word", *profile.possessives))),)]
        else:
            yield [tuple(cut)] * bool(cut) + [(word(piece),)] * (len(cut) != 1 or high - low > 1)


def _one_of(attribute: str, *words: str) -> Test:
    return Test(attribute, "|".join(sorted(set(map(re.escape, words)))), True)


def _check_size(text: str, elements: Sequence[Element]) -> None:
    words = sum(each.most * max(map(len, each.ways), default=0) for each in elements)
    if words > MAX_PATTERN_WORDS:
        raise InputError(
            f"{text[:60]!r}: may have {words:,} words, past the limit of {MAX_PATTERN_WORDS}; "
            "lower its repeats, or put [...] for a long gap"
        )
    sizes = (
        sum(max(len(each.ways), 1) ** times for times in range(each.least, each.most + 1))
        for each in elements
    )
    if prod(sizes) > MAX_VARIANTS:
        raise InputError(
            f"{text[:60]!r}: its repeats combine in more ways than the limit of {MAX_VARIANTS:,}; narrow some"
        )
