"""Corpus files as passages of text."""

from collections.abc import Iterable, Iterator

from mwe_align.corpus import Passage
from mwe_align.errors import InputError
from mwe_align.formats.reading import display_name, read_blocks


def read_passages(paths: Iterable[str], encoding: str = "utf-8") -> Iterator[Passage]:
    for path in paths:
        line, offset, has_text = 1, 0, False
        for block in read_blocks(path, encoding):
            yield Passage(display_name(path), block, line, offset)
            line += block.count("\n")
            offset += len(block)
            has_text = has_text or not block.isspace()
        if not has_text:
            raise InputError(f"{display_name(path)}: is empty; give a file with text in it")
