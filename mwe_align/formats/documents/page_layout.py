"""Finds the paragraphs among printed lines, and leaves out code and the pages' headers and footers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple
from unicodedata import bidirectional

from mwe_align.formats.documents.document import Prose
from mwe_align.formats.documents.wording import reads_as_prose


class PrintedLine(NamedTuple):
    """A line of a column or a cell. Measures are in points, from the lower left corner of the page."""

    text: str
    left: float
    bottom: float  # its baseline
    right: float
    top: float  # that and the size of its type
    first_word: float  # its width
    fonts: frozenset[bytes]  # of its letters
    page_edges: tuple[float, ...]  # the lower and the upper, when the page is turned so that it can be read

    @property
    def height(self) -> float:
        return self.top - self.bottom


PrintedPage = list[PrintedLine]  # in the order of reading
_Block = list[PrintedLine]  # lines of one size, each right below the last
_MARGIN_SHARES = (0.15, 0.1)  # of a page's height: where the outermost header may lie, and a second one
_HEADER_LINES = 3
_REPEATED_SHARE = 0.6
_NEAR_PAGES = (-2, -1, 1, 2)  # left and right pages may have their own headers
_COLUMN_LINES = 8  # text that goes on so far up is in the next column, and not in the next cell
_TYPED_SHARE = 0.8  # of a document's text; with so much in a fixed-width font, that is no sign of code
_NUMBER = re.compile(r"\d{1,9}")
_SENTENCE = re.compile(r"(?:[^\W\d_]+,? (?:\d+ )?){3}[^|]*[.!?]|.*[。！？]")
_LABEL_WORDS = 3  # a header with more may be prose, so it is counted


def page_prose(
    pages: Sequence[PrintedPage], fixed_fonts: set[bytes], left_out: Counter[str]
) -> Iterator[Prose]:
    """Each line with its page's number, and with whether its paragraph goes on."""
    leading = _usual_leading(pages)
    blocks = [_blocks(page, leading) for page in pages]
    for share in _MARGIN_SHARES:
        blocks = _without_repeated(blocks, share, left_out)
    is_fixed = [line.fonts <= fixed_fonts for own in blocks for block in own for line in block]
    return _without_code(list(_lines(blocks)), is_fixed, left_out)


def _without_code(lines: list[Prose], is_fixed: list[bool], left_out: Counter[str]) -> Iterator[Prose]:
    """Leave out each stretch of fixed-width lines, unless it reads as prose or lies within a sentence."""
    typed = sum(len(line.text) for line, fixed in zip(lines, is_fixed, strict=True) if fixed)
    is_typed = typed >= _TYPED_SHARE * sum(len(line.text) for line in lines)
    kept: list[Prose] = []
    for fixed, group in groupby(range(len(lines)), lambda at: is_fixed[at] and not is_typed):
        own = list(group)
        if not fixed or _is_prose(lines, own[0], own[-1] + 1):
            kept += lines[own[0] : own[-1] + 1]
            continue
        ends = [at + 1 for at in own[:-1] if not lines[at].runs_on]
        for low, high in pairwise([own[0], *ends, own[-1] + 1]):  # a typed paragraph may stand next to code
            if high - low > 1 and reads_as_prose("\n".join(line.text for line in lines[low:high])):
                kept += lines[low:high]
            else:
                left_out["lines in a fixed-width font, as code"] += high - low
                kept[-1:] = [line._replace(runs_on=False) for line in kept[-1:]]
    return iter(kept)


def _is_prose(lines: list[Prose], low: int, high: int) -> bool:
    """Whether these fixed-width lines read as prose, or are one line of a sentence in another font."""
    goes_on = low > 0 and lines[low - 1].runs_on and not lines[low - 1].text.endswith((".", ":"))
    leads_on = high < len(lines) and lines[low].runs_on and lines[high].text[0].islower()
    in_sentence = high - low == 1 and (goes_on or leads_on)
    return in_sentence or reads_as_prose("\n".join(line.text for line in lines[low:high]))


def _lines(blocks: list[list[_Block]]) -> Iterator[Prose]:
    placed = [(number, block) for number, own in enumerate(blocks, 1) for block in own]
    widest = max((_width(block) for _, block in placed), default=0)
    for at, (number, block) in enumerate(placed):
        following = block[1:]
        for next_number, (first, *_) in placed[at + 1 : at + 2]:
            is_turn = next_number > number or first.top - block[-1].top > _COLUMN_LINES * first.height
            following += [first] * (is_turn and _has_one_size(block[-1], first))
        for line, wraps in zip(block, [*_wraps(block, following, widest), False], strict=False):
            yield Prose(number, line.text, wraps)


def _has_one_size(line: PrintedLine, other: PrintedLine) -> bool:
    return abs(line.height - other.height) < 0.1 * line.height


def _step(line: PrintedLine, below: PrintedLine) -> float:
    return (line.bottom - below.bottom) / line.height


def _width(block: _Block) -> float:
    return max(line.right for line in block) - min(line.left for line in block)


def _usual_leading(pages: Sequence[PrintedPage]) -> float:
    """The commonest step, in heights of a line, down to a line that does not start with a capital."""
    pairs = (pair for page in pages for pair in pairwise(page) if not pair[1].text[0].isupper())
    steps = Counter(step for pair in pairs if 0.5 < (step := round(_step(*pair), 1)) < 2.6)
    return max(steps, key=steps.__getitem__, default=1.2)


def _blocks(lines: Sequence[PrintedLine], leading: float) -> list[_Block]:
    blocks = [[line] for line in lines[:1]]
    for line, after in pairwise(lines):
        is_below = (
            0.5 < _step(line, after) < leading + 0.2 and after.left < line.right and line.left < after.right
        )
        if is_below and _has_one_size(line, after):
            blocks[-1].append(after)
        else:
            blocks.append([after])
    return blocks


def _wraps(block: _Block, following: Sequence[PrintedLine], widest: float) -> list[bool]:
    """For each line that another follows, whether it ended because the next word had no room.

    In a list of short lines the longest only seems full, so there a capital starts a new paragraph.
    """
    left, right = min(line.left for line in block), max(line.right for line in block)
    is_full = [
        (line.left - left if bidirectional(line.text[0]) in ("R", "AL") else right - line.right)
        < after.first_word + line.height
        for line, after in zip(block, following, strict=False)
    ]
    is_column = sum(is_full) >= 3 and right - left > 0.3 * widest
    return [
        full and (is_column or right - left + after.first_word > 0.9 * widest or not after.text[0].isupper())
        for full, after in zip(is_full, following, strict=True)
    ]


def _without_repeated(blocks: list[list[_Block]], share: float, left_out: Counter[str]) -> list[list[_Block]]:
    """Each page's blocks, less the outermost at any height where pages mostly repeat their neighbours."""
    outermost = [list(_outermost(own, share)) for own in blocks]
    keys = [{key for block in own for key in _keys(block, number)} for number, own in enumerate(outermost)]
    seen, repeated = Counter[int](), Counter[int]()
    for number, own in enumerate(keys):
        near = {key for step in _NEAR_PAGES if 0 <= number + step < len(keys) for key in keys[number + step]}
        seen.update({height for height, _ in own})
        repeated.update({height for height, _ in own & near})
    heights = {height for height in seen if repeated[height] >= _REPEATED_SHARE * seen[height]}
    heights = {height for height in heights if 3 * repeated[height] >= len(blocks)}
    dropped = [[block for block in own if round(block[0].top) in heights] for own in outermost]
    kept = [
        [block for block in own if block not in outer] for own, outer in zip(blocks, dropped, strict=True)
    ]
    if 2 * sum(map(bool, kept)) < sum(map(bool, blocks)):  # then it is all that the pages have to say
        return blocks
    words = (len(re.findall(r"[^\W\d_]+", _text(block))) for own in dropped for block in own)
    left_out["page headers and footers"] += sum(count > _LABEL_WORDS for count in words)
    return kept


def _text(block: _Block) -> str:
    return " ".join(line.text for line in block)


def _keys(block: _Block, page: int) -> list[tuple[int, str]]:
    """What a header shares with the next: its height, and its text but for a number that counts the pages.

    The numbers of a sentence are part of what it says: `Close the valve before step 2.`
    """
    texts = [text := _text(block)]
    if len(re.findall(r"[^\W\d_]+", text)) < 2 and len(text) < 20:
        texts.append(_NUMBER.sub("0", text))
    elif not _SENTENCE.fullmatch(text):
        numbers = list(_NUMBER.finditer(text))
        for step in page, 2 * page:  # a sheet may hold two pages
            texts += (
                f"{text[: n.start()]}\0{int(n[0]) - step}{text[n.end() :]}"
                for n in numbers[:4] + numbers[-4:]
            )
    return [(round(block[0].top), each) for each in texts]


def _outermost(blocks: list[_Block], share: float) -> Iterator[_Block]:
    """The short blocks that reach highest and lowest, if they lie within that share of the page's height."""
    for (low, high), group in groupby(blocks, lambda block: block[0].page_edges):
        own, margin = list(group), share * (high - low)
        top, bottom = max(block[0].top for block in own), min(block[-1].bottom for block in own)
        for block in own:
            is_header = top - block[0].top < block[0].height / 2 and block[-1].bottom > high - margin
            is_footer = block[-1].bottom - bottom < block[0].height / 2 and block[0].top < low + margin
            if len(block) <= _HEADER_LINES and (is_header or is_footer):
                yield block
