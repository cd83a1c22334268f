"""Corpus files as passages of text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mwe_align.corpus import Passage
from mwe_align.errors import InputError
from mwe_align.formats.reading import display_name, read_blocks

_PASSAGE_CHARACTERS = 1 << 20


@dataclass(frozen=True)
class Reading:
    """How files become text. `auto` decides for each file."""

    encoding: str = "utf-8"
    layout: str = "auto"
    text_field: str | None = None
    input_format: str = "auto"
    delimiter: str | None = None
    header: bool = False
    columns: str | None = None


def corpus_files(paths: Iterable[str]) -> list[str]:
    return list(paths)


def read_passages(paths: Iterable[str], reading: Reading = Reading()) -> Iterator[Passage]:  # noqa: B008
    for path in paths:
        line, offset, has_text = 1, 0, False
        for block in read_blocks(path, reading.encoding):
            yield Passage(display_name(path), block, line, offset)
            line += block.count("\n")
            offset += len(block)
            has_text = has_text or not block.isspace()
        if not has_text:
            raise InputError(f"{display_name(path)}: is empty; give a file with text in it")


def passages_from_texts(texts: Iterable[str]) -> Iterator[Passage]:
    text = "\n".join(texts)
    if not text.strip():
        raise InputError("there is no text; give at least one string with words in it")
    yield Passage("texts", text)
