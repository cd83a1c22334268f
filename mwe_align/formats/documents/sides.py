"""Chooses among the languages of a bilingual file, and among their varieties."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from mwe_align.base.errors import notices
from mwe_align.formats.documents.cleaning import without_codes
from mwe_align.formats.documents.document import Document, DocumentError, Prose
from mwe_align.languages.varieties import variety_of

UNSTATED = ""  # the language of a side for which the file names none
_UNTRANSLATED = "targets, or parts of them, marked as untranslated or not to be translated"


class Wording(NamedTuple):
    """One language's text of a segment."""

    lang: str  # as the file has it
    text: str
    is_passed_over: bool = False  # it has lost text that the file says is no translation
    alone: str | None = None  # its text for a corpus, if that is not the one to pair with a translation


class Unit(NamedTuple):
    """A segment and its translations. The source is first, if the format has one."""

    line: int
    sides: list[Wording]
    has_codes: bool = True

    def prose(self, side: Wording, is_alone: bool = False) -> str:
        """The text of one of its sides, without codes."""
        text = side.alone if is_alone and side.alone is not None else side.text
        others = " ".join(each.text for each in self.sides if each is not side).strip()
        return without_codes(text, side.lang, others) if self.has_codes else text


class SideChooser:
    """Takes from each unit of one file its side for a `lang`, and never one in another variety.

    A plain `lang` such as `pt` takes any region, but only one script: `script`, or else the first it meets.
    """

    def __init__(self, document: Document, lang: str, flag: str = "--lang", script: str = "") -> None:
        self.lang, self._script, self._flag, self._wanted = lang, script, flag, variety_of(lang)
        self._found: set[str] = set()
        self._document, self._read = document, Counter[str]()

    def choose(self, sides: Sequence[Wording], other_than: Wording | None = None) -> Wording | None:
        """The side in just `lang`, or else in a variety that serves for it, or else in none stated."""
        self._found.update(side.lang for side in sides)
        sides = [side for side in sides if side is not other_than]
        akin = [side for side in sides if self._is_akin(side.lang)]
        fitting = sorted(filter(self._fits, akin), key=self._distance)
        side = next(iter(fitting or (side for side in sides if side.lang == UNSTATED)), None)
        if side is None:
            self._document.left_out.update(f"segments in {each.lang}" for each in akin[:1] if each.text)
            return None
        self._read[side.lang] += 1
        if side.is_passed_over:
            self._document.left_out[_UNTRANSLATED] += 1
        if side.lang:
            self._script = variety_of(side.lang).script
        return side

    def finish(self) -> None:
        """Say if varieties were mixed. Raises DocumentError if no unit had the side."""
        name = self._document.name
        if self._found and not self._read:
            raise no_side_error(name, self.lang, self._found, self._flag)
        akin = sorted(filter(self._is_akin, self._found))
        if not self._wanted.region and len({variety_of(tag)[2:] for tag in akin}) > 1:
            read = " and ".join(f"{count:,} in {tag}" for tag, count in self._read.items() if tag)
            notices.warning(
                f"{name}: has segments in {', '.join(akin)}; read {read}; {self._flag} can name one variety"
            )

    def _is_akin(self, tag: str) -> bool:
        return tag != UNSTATED and variety_of(tag).language == self._wanted.language

    def _fits(self, side: Wording) -> bool:
        variety = variety_of(side.lang)
        return variety.serves(self._wanted) and self._script in ("", variety.script)

    def _distance(self, side: Wording) -> tuple[int, bool]:
        """Of equals, the one that has been read before is nearer, whatever their order in this unit."""
        pairs = zip(variety_of(side.lang)[2:], self._wanted[2:], strict=True)
        is_exact = variety_of(side.lang).tag == self._wanted.tag
        return sum(own != other for own, other in pairs) - is_exact, side.lang not in self._read


def one_side(units: Iterable[Unit], document: Document) -> Iterator[Prose]:
    """The text of a document's units in its `lang`."""
    chooser = SideChooser(document, document.lang)
    for unit in units:
        if side := chooser.choose(unit.sides):
            yield Prose(unit.line, unit.prose(side, is_alone=True))
    chooser.finish()


def no_side_error(name: str, lang: str, found: Iterable[str], flag: str = "--lang") -> DocumentError:
    """For a file that has text only in the languages `found`."""
    listed = ", ".join(sorted(set(found) - {UNSTATED})[:12])
    return DocumentError(
        f"{name}: has no text in {Path(lang).name}, but in {listed}; give {flag} one of these"
    )
