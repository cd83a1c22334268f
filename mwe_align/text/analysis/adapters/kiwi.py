"""Korean words by Kiwi. A particle is a word of its own, but an ending or an affix stays on its stem."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any

from mwe_align.base.parallel import once
from mwe_align.base.tags import NOUNS, Tag
from mwe_align.text.analysis.adapters import FoundWord

PACKAGES = ("kiwipiepy", "kiwipiepy-model")

# By the first three, two or one letters of Kiwi's tag.
_TAGS = {
    **dict.fromkeys(["N", "XR", "XPN", "XSN", "SH"], Tag.NOUN),
    **dict.fromkeys(["NNP", "SL"], Tag.PROPN),
    **dict.fromkeys(["NR", "SN"], Tag.NUM),
    **dict.fromkeys(["VV", "XSV"], Tag.VERB),
    **dict.fromkeys(["VA", "VCN", "XSA"], Tag.ADJ),
    **dict.fromkeys(["VX", "VCP", "E"], Tag.AUX),
    **dict.fromkeys(["MAG", "XSM"], Tag.ADV),
    **dict.fromkeys(["MAJ", "JC"], Tag.CCONJ),
    "NP": Tag.PRON,
    "MM": Tag.DET,
    "IC": Tag.INTJ,
    "J": Tag.ADP,
}
_SHORTEST_COMPOUND = 4  # syllables
_CITED = "다"  # the ending of a verb or an adjective in a dictionary
_PLURAL, _LIKE = "들", "적"  # the suffixes of 사람들 and 사회적


def find_words(texts: Sequence[str], all_cores: bool) -> Iterator[list[FoundWord]]:
    """The words of each text: 영향을 미쳤다 has the lemmas 영향, 을 and 미치다."""
    analysed = _kiwi().tokenize(iter(texts)) if all_cores else map(_kiwi().tokenize, texts)
    return map(_with_even_compounds, texts, map(_words, texts, analysed))


@once
def _kiwi() -> Any:
    from kiwipiepy import Kiwi

    # These lists of names would make one word of many an expression, and take seconds to load.
    kiwi = Kiwi(load_default_dict=False, load_typo_dict=False, load_multi_dict=False)
    kiwi.tokenize("")  # which finishes loading
    return kiwi


def _words(text: str, morphemes: Any) -> list[FoundWord]:
    words: list[FoundWord] = []
    before = ""
    for each in morphemes:
        kind, start, end = each.tag, each.start, each.end
        tag = _TAGS.get(kind[:3]) or _TAGS.get(kind[:2]) or _TAGS.get(kind[0], Tag.X)
        last = words[-1] if words and start <= words[-1].end and before[0] != "S" else None
        if last and (before == "XPN" or kind.startswith("XS")) and each.form != _PLURAL:
            tag = Tag.ADJ if each.form == _LIKE and kind == "XSN" else tag
            words[-1] = FoundWord(
                last.start,
                end,
                text[last.start : start] + each.form + _CITED * (kind[:3] in ("XSV", "XSA")),
                tag,
            )
        elif last and (kind[0] == "E" or kind == "XSN" or start < last.end or start == end):
            words[-1] = last._replace(end=max(end, last.end))  # one syllable may hold two morphemes: 볼, 난
        elif end > (start := max(start, words[-1].end if words else 0)):
            words.append(FoundWord(start, end, each.lemma, tag))
        else:
            continue
        before = kind
    return words


def _with_even_compounds(text: str, words: list[FoundWord]) -> list[FoundWord]:
    """The words, with nouns that are written together cut as they are alone.

    Kiwi may cut a compound in one sentence and not in the next, which would split its count.
    """
    even: list[FoundWord] = []
    first = 0
    for end, word in enumerate(words, 1):
        after = words[end] if end < len(words) else None
        if not (after and word.tag in NOUNS and after.tag in NOUNS and after.start == word.end):
            run, start = words[first:end], words[first].start
            if word.tag in NOUNS and (len(run) > 1 or word.end - start >= _SHORTEST_COMPOUND):
                parts = _nouns_in(text[start : word.end].removesuffix(_PLURAL))
                run = [each._replace(start=start + each.start, end=start + each.end) for each in parts]
                run[-1] = run[-1]._replace(end=word.end)
            even += run
            first = end
    return even


@functools.lru_cache(1 << 16)
def _nouns_in(compound: str) -> list[FoundWord]:
    """The nouns of a compound. It is one itself if Kiwi finds other words in it."""
    words = _words(compound, _kiwi().tokenize(compound))
    is_cut = words and all(word.tag in NOUNS for word in words)
    return words if is_cut else [FoundWord(0, len(compound), compound, Tag.NOUN)]
