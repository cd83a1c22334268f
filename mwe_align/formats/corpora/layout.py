"""Tells hard-wrapped prose from text whose line ends mean something, and cuts either into passages."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from unicodedata import normalize

from mwe_align.base.errors import InputError
from mwe_align.formats.reading import MAX_LINE_CHARACTERS
from mwe_align.text.corpus import Passage

_SAMPLE_CHARACTERS = 200_000
_MARGINS = range(30, 201)  # in bytes of UTF-8 at the low end, so that a wide script counts for more
_MOST_CHARACTERS_A_SENTENCE = 600
_STOP = r"""(?:[.!?…؟।։]["'’”»)\]]{0,3}(?!\S)|[。！？][”」』）]{0,3})"""
_SENTENCE_END = re.compile(_STOP)
_ENDS_SENTENCE = re.compile(rf"{_STOP}$")
_FIRST_WORD = re.compile(r"[\u3000-\u9fff]|\S+")
# Places to cut wrapped text, best first. Each matches up to the last such place.
_CUTS = (
    re.compile(r".*\n[^\S\n]*\n", re.DOTALL),
    re.compile(r".*(?:[^\W\d]{7}[.!?]|[。！？])[^\S\n]*\n", re.DOTALL),  # too long for an abbreviation
)


def is_wrapped(text: str) -> bool:
    """Whether text is prose whose lines were broken at a margin. In doubt, it is not."""
    sample = normalize("NFC", text[:_SAMPLE_CHARACTERS])
    lines = list(map(str.rstrip, sample.split("\n")))
    breaks = [(line, after.lstrip()) for line, after in pairwise(lines) if line and after]
    if len(breaks) < 2:
        return False
    widest = sorted((line for line, _ in breaks), key=len)[len(breaks) * 9 // 10]
    if len(widest.encode(errors="replace")) < _MARGINS.start or len(widest) >= _MARGINS.stop:
        return False
    running = [(line, after) for line, after in breaks if not _ENDS_SENTENCE.search(line[-4:])]
    if len(running) < max(2, len(breaks) / 5):
        return False
    full = [after for line, after in running if len(line) + 1 + _first_word(after) > 0.85 * len(widest)]
    continued = sum(not after[0].isupper() or after.isupper() for after in full)
    if len(full) < 2 or 3 * continued < len(full):
        return False
    stops = len(_SENTENCE_END.findall(sample))
    # Sentences that end inside lines are evidence enough to excuse more short lines, as around italics.
    stops_inside = stops - sum(bool(_ENDS_SENTENCE.search(line[-4:])) for line in lines)
    least_full = len(running) * (0.4 if stops_inside > max(5, stops / 2) else 0.7)
    punctuated = stops * _MOST_CHARACTERS_A_SENTENCE >= len(sample)
    return punctuated and len(full) >= least_full


def _first_word(line: str) -> int:
    word = _FIRST_WORD.match(line)
    return word.end() if word else 0


def text_passages(name: str, blocks: Iterable[str], wrapped: bool) -> Iterator[Passage]:
    """Cut a file's blocks of lines into passages, each of whole sentences. No character is lost."""
    line, offset = 1, 0
    for text in _whole_sentences(name, blocks) if wrapped else blocks:
        yield Passage(name, text, line, offset, wrapped)
        line += text.count("\n")
        offset += len(text)


def _whole_sentences(name: str, blocks: Iterable[str]) -> Iterator[str]:
    held: list[str] = []
    for number, block in enumerate(blocks):
        # The first block stays whole, so that a small file is one passage.
        if number and (cut := _CUTS[0].match(block) or _CUTS[1].match(block)):
            yield "".join([*held, cut[0]])
            held, block = [], block[cut.end() :]
        held.append(block)
        if sum(map(len, held)) > MAX_LINE_CHARACTERS:
            raise InputError(
                f"{name}: a paragraph is past the limit of {MAX_LINE_CHARACTERS:,} characters; "
                "use --layout lines"
            )
    if rest := "".join(held):
        yield rest
