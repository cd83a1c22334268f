"""The column `variants`: how else a corpus spells each term, and how it abbreviates it."""

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from mwe_align.base.entry import LIST_SEPARATOR
from mwe_align.base.settings import NO_GAPS
from mwe_align.extraction.candidates import Candidates
from mwe_align.extraction.driver.ranking import Listing
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.extraction.mining.kinds import Kind
from mwe_align.kernels.statistics import Stat
from mwe_align.languages.profile import rewrite
from mwe_align.patterns.pattern import Pattern
from mwe_align.text.corpus import Corpus
from mwe_align.workbench.exploration.abbreviations import Definition, definitions_in
from mwe_align.workbench.exploration.matches import match_each

_Lemmas = tuple[str, ...]
_JOINT = re.compile(r"[\s/+–-]+")
_ENDING, _SHORTEST_PART, _LONGEST_WORD = 2, 3, 40  # letters


def variant_cells(listing: Listing) -> list[str]:
    """Each entry's cell, such as `EF; ejection-fraction`. Letter case and inflection make no variant."""
    mined, rows, expressions = listing.mined, listing.rows, listing.expressions()
    lemmas, patterns = mined.lemmas, [mined.pattern(row) for row in rows.tolist()]
    respeller = _Respeller(lemmas)
    has_hyphens = (mined.column(rows, Candidates.stat, Stat.HYPHENATED) > 0).tolist()
    may_vary = np.isin(mined.table.kind[rows], (Kind.NOUN, Kind.NAME, Kind.WORD, Kind.OTHER))
    may_vary &= mined.table.slots[rows] == 0
    wanted = [
        [*[each.words] * hyphens, *respeller.respellings(each.words)] if varies else []
        for each, hyphens, varies in zip(patterns, has_hyphens, may_vary.tolist(), strict=True)
    ]
    texts, definitions = defaultdict[_Lemmas, Counter[str]](Counter), Counter[Definition]()
    job = functools.partial(_evidence, wanted=sorted({words for own in wanted for words in own}))
    for own_texts, own_definitions in mined.store.map_text(job):
        definitions += own_definitions
        for words, counts in own_texts.items():
            texts[words] += counts
    defined = defaultdict[str, dict[str, str]](dict)
    for each in sorted(definitions, key=lambda each: (-definitions[each], each)):
        defined[each.long_pattern].setdefault(each.short_pattern, each.short)
        defined[each.short_pattern].setdefault(each.long_pattern, each.long)
    cells = []
    for pattern, expression, tried in zip(patterns, expressions, wanted, strict=True):
        own = [words for words in tried if words in texts]
        spelled = (
            text for words in own for text in _unlike(expression, pattern.words, words, texts[words], lemmas)
        )
        abbreviated = (
            text for words in (pattern.words, *own) for text in defined.get(" ".join(words), {}).values()
        )
        cells.append(LIST_SEPARATOR.join(dict.fromkeys([*abbreviated, *spelled])))
    return cells


class _Respeller:
    """Finds the other ways to write some lemmas with those that a corpus has."""

    def __init__(self, lemmas: Lemmas) -> None:
        self._ids, self._profile = lemmas.ids, lemmas.profile
        self._siblings = defaultdict[str, list[str]](list)
        for lemma in lemmas.strings if self._profile.spelling_variants else ():
            self._siblings[rewrite(lemma, self._profile.spelling_variants)].append(lemma)
        self._of_word = functools.cache(self._replacements)

    def respellings(self, words: _Lemmas) -> Iterator[_Lemmas]:
        """The words with one in another spelling, one parted, or two joined."""
        for at, word in enumerate(words if self._profile.spaces else ()):
            before, after = words[:at], words[at + 1 :]
            yield from ((*before, *other, *after) for other in self._of_word(word))
            if after and word + after[0] in self._ids and (word + after[0]).isalpha():
                yield *before, word + after[0], *after[1:]

    def _replacements(self, word: str) -> list[_Lemmas]:
        siblings = self._siblings.get(rewrite(word, self._profile.spelling_variants), ())
        cuts = (
            range(1, len(word) - _SHORTEST_PART + 1) if word.isalpha() and len(word) < _LONGEST_WORD else ()
        )
        parted = [
            (word[:cut], word[cut:]) for cut in cuts if word[:cut] in self._ids and word[cut:] in self._ids
        ]
        return [*((other,) for other in siblings if other != word), *parted]


def _evidence(
    corpus: Corpus, wanted: Sequence[_Lemmas]
) -> tuple[dict[_Lemmas, Counter[str]], Counter[Definition]]:
    """How a part of the corpus writes each of the `wanted` lemma sequences, and what it abbreviates."""
    found = match_each(corpus, list(map(Pattern, wanted)), NO_GAPS)
    texts = {each.pattern.words: Counter(each.runs()[0]) for each in found if len(each)}
    return texts, definitions_in(corpus)


def _unlike(expression: str, own: _Lemmas, words: _Lemmas, texts: Counter[str], lemmas: Lemmas) -> list[str]:
    """Of the texts of `words`, one for each way to join them but the expression's: `on-line` for `on line`.

    `own` are the expression's lemmas. Texts inflected and capitalised like it come first, then commoner ones.
    """

    def letters(text: str) -> str:
        return "".join(rewrite(part, lemmas.profile.spelling_variants) for part in _JOINT.split(text.lower()))

    def merit(text: str) -> tuple[bool, bool, int, str]:
        return letters(text) != usual, text[0].isupper() != expression[0].isupper(), -texts[text], text

    usual = letters(expression)
    stem = usual[: max(len(usual) - _ENDING, _SHORTEST_PART)]  # `bribes paid` is no `bribe-paying`
    # `a round` is not `around`, but `on-line` is `online`.
    parts = set(words) - set(own) if len(words) > len(own) else set(own) - set(words)
    is_word = all(len(each) >= _SHORTEST_PART and lemmas.is_content[lemmas.ids[each]] for each in parts)
    chosen: dict[tuple[str, ...], str] = {}
    for text in sorted((each for each in texts if letters(each).startswith(stem)), key=merit):
        if is_word or len(words) == len(own) or text.count(" ") == expression.count(" "):
            chosen.setdefault(tuple(_JOINT.findall(text)), text)
    if words == own:
        chosen.pop(tuple(_JOINT.findall(expression)), None)
    return list(chosen.values())
