"""Chooses among the languages of a bilingual file."""

import functools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import langcodes

from mwe_align.formats.documents.document import Document, DocumentError, Prose
from mwe_align.languages.profile import profile_of

UNSTATED = ""  # the language of a side for which the file names none


class Wording(NamedTuple):
    """One language's text of a segment."""

    lang: str  # as the file has it
    text: str


class Unit(NamedTuple):
    """A segment and its translations. The source is first, if the format has one."""

    line: int
    sides: list[Wording]


def one_side(units: Iterable[Unit], document: Document) -> Iterator[Prose]:
    """The text of a document's units in its `lang`."""
    found, has_side = set[str](), False
    for line, sides in units:
        found.update(side.lang for side in sides)
        if side := side_in(sides, document.lang):
            has_side = True
            yield Prose(line, side.text)
    if found and not has_side:
        raise no_side_error(document.name, document.lang, found)


def side_in(sides: Sequence[Wording], lang: str, other_than: Wording | None = None) -> Wording | None:
    """The side for a `lang` such as `pt-BR`: in just that, or else in any `pt`, or else in none stated."""
    exact, language = _codes(Path(lang).name)
    sides = [side for side in sides if side is not other_than]
    fitting = [
        *(side for side in sides if side.lang and _codes(side.lang)[0] == exact),
        *(side for side in sides if side.lang and _codes(side.lang)[1] == language),
        *(side for side in sides if side.lang == UNSTATED),
    ]
    return fitting[0] if fitting else None


def standard_tag(tag: str) -> str:
    """`ger_DE` gives `de-DE`."""
    return _codes(tag)[0]


def no_side_error(name: str, lang: str, found: Iterable[str], flag: str = "--lang") -> DocumentError:
    """For a file that has text only in the languages `found`."""
    listed = ", ".join(sorted(set(found) - {UNSTATED})[:12])
    return DocumentError(
        f"{name}: has no text in {Path(lang).name}, but in {listed}; give {flag} one of these"
    )


@functools.lru_cache(1000)
def _codes(tag: str) -> tuple[str, str]:
    """The standard tag, and the code of its language."""
    if not langcodes.tag_is_valid(tag):
        return tag.lower(), tag.lower().replace("_", "-").partition("-")[0]
    parsed = langcodes.Language.get(tag)
    return parsed.to_tag(), profile_of(parsed.language or "xx").code
