"""Turns pairs of texts into numbered tokens: at white space, by word or by character."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from mwe_align.base.arrays import Int32s, code_points
from mwe_align.kernels.pair_splitting import (
    Bounds,
    Codes,
    SplitTexts,
    blank_wide_spaces,
    number_tokens,
    split_at_spaces,
)
from mwe_align.spans.labels import Side, comparable, number_pairs, sequence_bounds
from mwe_align.spans.words import UNSPACED_LETTERS
from mwe_align.text.spelling import fold_case

_WORD = regex.compile(r"\d+(?:[.,]\d+)+|\w+(?:['’](?![sS]\b)\w+)*|(?<=\w)['’][sS]\b|(?!\s)\X")
_CHARACTER = regex.compile(r"(?!\s)\X")
_BLANK, _SINGLE, _JOINING = range(3)
_SPACES = np.array([chr(code).isspace() for code in range(0x3002)])  # U+3000 is the highest
_BYTE_SPACES = _SPACES[:0x81]  # no byte past ASCII is a space by itself
_NO_LIMIT = 1 << 40
_ATTACHED_MARK = regex.compile(r"\w\w[,.;:!?](?!\S)")
_FREE_MARK = regex.compile(r"(?<!\S)[,.;:!?](?!\S)")


class TextTokens(NamedTuple):
    """One text's tokens, for the formats that show more than tags."""

    offsets: NDArray[np.int32] | Sequence[tuple[int, int]]  # each token's start and end, in characters
    ids: list[int] | None = None  # in a model's vocabulary
    pieces: list[str] | None = None  # the tokens' texts, if known

    def characters(self, text: str, first: int, length: int) -> list[int]:
        """The start and end in `text` of `length` tokens, `without_spaces`."""
        return without_spaces(text, int(self.offsets[first][0]), int(self.offsets[first + length - 1][1]))


def without_spaces(text: str, start: int, end: int) -> list[int]:
    """A range of a text, less any space that subwords hold at its ends."""
    inner = text[start:end].lstrip()
    return [end - len(inner), end - len(inner) + len(inner.rstrip())]


class Tokenized(NamedTuple):
    """Some pairs as numbered tokens, ready to be matched."""

    sources: Side
    targets: Side
    details: Callable[[int], tuple[TextTokens, TextTokens]]  # of one pair; worked out only when asked for
    added: int = 0  # how many special tokens each text was given
    unspelled: int = 0  # how many targets have an unknown token


Tokenizer = Callable[[Sequence[str], Sequence[str]], Tokenized]


def text_tokenizer(name: str, ignore_case: bool, max_source_length: int | None) -> Tokenizer:
    """The Tokenizer "whitespace", "word" or "char". It cuts sources to `max_source_length` tokens."""
    split = {"whitespace": _by_whitespace, "word": _by_word, "char": _by_character}[name]
    return partial(split, ignore_case, min(max_source_length or _NO_LIMIT, _NO_LIMIT))


def _by_whitespace(ignore_case: bool, most: int, sources: Sequence[str], targets: Sequence[str]) -> Tokenized:
    source, target = _split(sources, most, ignore_case), _split(targets, _NO_LIMIT, ignore_case)
    source_numbers, target_numbers = number_tokens(source, target)

    @cache
    def offsets() -> tuple[list[Int32s], list[Int32s]]:
        return _offsets(sources, most), _offsets(targets, _NO_LIMIT)

    def details(pair: int) -> tuple[TextTokens, TextTokens]:
        there, here = offsets()
        return TextTokens(there[pair]), TextTokens(here[pair], None, targets[pair].split())

    return Tokenized(Side(source_numbers, source[3]), Side(target_numbers, target[3]), details)


def _split(texts: Sequence[str], most: int, fold: bool) -> SplitTexts:
    """Split texts at white space, for `number_tokens`. They are held as UTF-8, which takes least room."""
    encoded = [(fold_case(text) if fold else text).encode("utf-8", "surrogatepass") for text in texts]
    codes, text_bounds = np.frombuffer(bytearray().join(encoded), np.uint8), sequence_bounds(encoded)
    blank_wide_spaces(codes, _SPACES)
    return codes, text_bounds, *split_at_spaces(codes, text_bounds, _BYTE_SPACES, most)


def _offsets(texts: Sequence[str], most: int) -> list[Int32s]:
    offsets, bounds = split_at_spaces(code_points("".join(texts)), sequence_bounds(texts), _SPACES, most)
    return [offsets[low:high] for low, high in pairwise(bounds.tolist())]


def _by_word(ignore_case: bool, most: int, sources: Sequence[str], targets: Sequence[str]) -> Tokenized:
    def keys(text: str, most: int) -> Sequence[object]:
        return comparable(_WORD.findall(text, concurrent=False)[:most], fold_case if ignore_case else None)

    pairs = [
        (keys(source, most), keys(target, _NO_LIMIT)) for source, target in zip(sources, targets, strict=True)
    ]
    return Tokenized(*number_pairs(pairs), partial(_details, _WORD, most, sources, targets))


def _details(
    pattern: regex.Pattern[str], most: int, sources: Sequence[str], targets: Sequence[str], pair: int
) -> tuple[TextTokens, TextTokens]:
    source, target = (pattern.finditer(texts[pair], concurrent=False) for texts in (sources, targets))
    source_offsets = [each.span() for each in islice(source, most)]
    return TextTokens(source_offsets), TextTokens([each.span() for each in target])


def _by_character(ignore_case: bool, most: int, sources: Sequence[str], targets: Sequence[str]) -> Tokenized:
    def side(texts: Sequence[str], most: int) -> SplitTexts:
        codes, offsets = zip(*(_characters(text, most, ignore_case) for text in texts), strict=True)
        all_offsets = np.concatenate(offsets, dtype=np.int32)
        return np.concatenate(codes), sequence_bounds(codes), all_offsets, sequence_bounds(offsets)

    source, target = side(sources, most), side(targets, _NO_LIMIT)
    source_numbers, target_numbers = number_tokens(source, target)
    details = partial(_details, _CHARACTER, most, sources, targets)
    return Tokenized(Side(source_numbers, source[3]), Side(target_numbers, target[3]), details)


def _characters(text: str, most: int, fold: bool) -> tuple[Codes, Bounds]:
    """A text's code points, and the start and end among them of each character that is not a space."""
    compared = fold_case(text) if fold else text
    kinds = _character_kinds().take(code_points(text), mode="clip")
    if len(compared) == len(text) and kinds.max(initial=_BLANK) != _JOINING:
        starts = kinds.nonzero()[0][:most]
        return code_points(compared), np.column_stack((starts, starts + 1))
    found = comparable(_CHARACTER.findall(text, concurrent=False)[:most], fold_case if fold else None)
    bounds = sequence_bounds(found)
    return code_points("".join(found)), np.column_stack((bounds[:-1], bounds[1:]))


@cache
def _character_kinds() -> NDArray[np.uint8]:
    """_BLANK, _SINGLE or _JOINING for each code point. The last cell stands for all past U+FFFF.

    A joining one, such as an accent, may make one character with its neighbour.
    """
    joining = "Extend", "ZWJ", "SpacingMark", "Prepend", "L", "V", "T"
    classes = {_BLANK: r"\s", _JOINING: "".join(rf"\p{{Grapheme_Cluster_Break={name}}}" for name in joining)}
    every = "".join(map(chr, range(0x10000)))
    kinds = np.full(len(every) + 1, _SINGLE, np.uint8)
    for kind, members in classes.items():
        kinds[code_points("".join(regex.findall(f"[{members}]+", every)))] = kind
    kinds[-1] = _JOINING
    return kinds


def whitespace_advice(texts: Sequence[str]) -> str | None:
    """What to tell a user whose texts should not be split at white space alone."""
    sample = "\n".join(text[:1000].strip() for text in texts[:100])
    runs = list(map(len, UNSPACED_LETTERS.findall(sample)))
    unspaced_script = 3 * sum(runs) > len(sample) and sum(runs) > 3 * len(runs)
    words = sample.split()
    if unspaced_script or (len(words) == len(sample.splitlines()) and len(sample) > 12 * len(words)):
        return "this text has few spaces or none, so whole phrases are compared; try --tokenizer char"
    if len(_ATTACHED_MARK.findall(sample)) > len(_FREE_MARK.findall(sample)):
        example = next(word for word in words if _ATTACHED_MARK.search(word))
        return f"punctuation on words, as in {example[-30:]!r}, hides copies; try --tokenizer word"
    return None
