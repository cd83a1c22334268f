"""Several texts that can be used as one, such as the passages behind an answer."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate


class SeveralTexts(str):
    """Texts joined by line breaks, which remember where each of them starts."""

    parts: list[str]
    starts: list[int]

    def __new__(cls, texts: Iterable[str]) -> "SeveralTexts":
        parts = [part for text in texts for part in separate_texts(text)]
        joined = super().__new__(cls, "\n".join(parts))
        joined.parts = parts
        joined.starts = list(accumulate((len(part) + 1 for part in parts[:-1]), initial=0))
        return joined

    def locate(self, start: int, end: int) -> tuple[int, list[int]]:
        """The part in which a range starts, and the range in it: 4:6 of `ab⏎cde` gives `(1, [1, 3])`."""
        number = bisect_right(self.starts, start) - 1
        return number, [start - self.starts[number], end - self.starts[number]]


def separate_texts(text: str) -> list[str]:
    """The parts of SeveralTexts, or else the text alone."""
    return text.parts if isinstance(text, SeveralTexts) else [text]


def source_place(source: str, characters: list[int]) -> dict[str, object]:
    """The JSON fields for a range of a source. With several sources, they say which one it lies in."""
    if not isinstance(source, SeveralTexts):
        return {"source_chars": characters}
    return dict(zip(("source", "source_chars"), source.locate(*characters), strict=True))
