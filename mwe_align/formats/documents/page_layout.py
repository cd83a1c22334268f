"""Finds the paragraphs among printed lines, and leaves out the headers and footers of their pages."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple
from unicodedata import bidirectional

from mwe_align.formats.documents.document import Prose


class PrintedLine(NamedTuple):
    """A line of a column or a cell. Measures are in points, from the lower left corner of the page."""

    text: str
    left: float
    bottom: float  # its baseline
    right: float
    top: float  # that and the size of its type
    first_word: float  # its width

    @property
    def height(self) -> float:
        return self.top - self.bottom


class PrintedPage(NamedTuple):
    """A page's lower and upper edge, and its lines in the order of reading."""

    bottom: float
    top: float
    lines: list[PrintedLine]


_Block = list[PrintedLine]  # lines of one size, each right below the last
_MARGIN_SHARES = (0.15, 0.1)  # of a page's height: where the outermost header may lie, and a second one
_HEADER_LINES = 3
_REPEATED_SHARE = 0.6
_NEAR_PAGES = (-2, -1, 1, 2)  # left and right pages may have their own headers
_COLUMN_LINES = 8  # text that goes on so far up is in the next column, and not in the next cell


def page_prose(pages: Sequence[PrintedPage]) -> Iterator[Prose]:
    """Each line with its page's number, and with whether its paragraph goes on."""
    leading = _usual_leading(pages)
    blocks = [_blocks(page.lines, leading) for page in pages]
    for share in _MARGIN_SHARES:
        blocks = _without_repeated(pages, blocks, share)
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
    pairs = (pair for page in pages for pair in pairwise(page.lines) if not pair[1].text[0].isupper())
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


def _without_repeated(
    pages: Sequence[PrintedPage], blocks: list[list[_Block]], share: float
) -> list[list[_Block]]:
    """Each page's blocks, less the outermost at any height where pages mostly repeat their neighbours."""
    outermost = [_outermost(page, own, share) for page, own in zip(pages, blocks, strict=True)]
    keys = [[_key(block) for block in own] for own in outermost]
    seen, repeated = Counter[int](), Counter[int]()
    for number, own in enumerate(keys):
        near = {key for step in _NEAR_PAGES if 0 <= number + step < len(keys) for key in keys[number + step]}
        seen.update({height for height, _ in own})
        repeated.update({height for height, text in own if (height, text) in near})
    heights = {height for height in seen if repeated[height] >= _REPEATED_SHARE * seen[height]}
    heights = {height for height in heights if 3 * repeated[height] >= len(pages)}
    return [
        [block for block in own if not (block in outer and _key(block)[0] in heights)]
        for own, outer in zip(blocks, outermost, strict=True)
    ]


def _key(block: _Block) -> tuple[int, str]:
    return round(block[0].top), re.sub(r"\d+", "0", " ".join(line.text for line in block))


def _outermost(page: PrintedPage, blocks: list[_Block], share: float) -> list[_Block]:
    """The short blocks that reach highest and lowest, if they lie within that share of the page's height."""
    if not blocks:
        return []
    top, bottom = max(block[0].top for block in blocks), min(block[-1].bottom for block in blocks)
    margin = share * (page.top - page.bottom)
    return [
        block
        for block in blocks
        if len(block) <= _HEADER_LINES
        and (
            (top - block[0].top < block[0].height / 2 and block[-1].bottom > page.top - margin)
            or (block[-1].bottom - bottom < block[0].height / 2 and block[0].top < page.bottom + margin)
        )
    ]
