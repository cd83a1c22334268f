"""A document's prose as the passages that are analysed."""

from collections.abc import Iterable, Iterator

from mwe_align.formats.documents.document import Prose
from mwe_align.text.corpus import PASSAGE_CHARACTERS, Passage

# It starts prose that has the last one's line number, yet is a line of its own in `joined`.
NEW_PARAGRAPH = "\u2029"


def prose_passages(name: str, prose: Iterable[Prose]) -> Iterator[Passage]:
    """Gather prose into passages, which part neither a paragraph nor the text of one line number."""
    held: list[str] = []
    numbers: list[int] = []
    offset = length = 0
    for line, text, runs_on in prose:
        is_apart = text.startswith(NEW_PARAGRAPH) and numbers[-1:] == [line]
        if not (text := text.strip()):
            continue
        if length >= PASSAGE_CHARACTERS and line != numbers[-1] and held[-1].endswith("\n\n"):
            yield Passage(name, "".join(held), numbers[0], offset, True, numbers)
            held, numbers, offset, length = [], [], offset + length, 0
        held.append(NEW_PARAGRAPH * is_apart + text + ("\n" if runs_on else "\n\n"))
        numbers += [line] * held[-1].count("\n")
        length += len(held[-1])
    if held:
        yield Passage(name, "".join(held), numbers[0], offset, True, numbers)
