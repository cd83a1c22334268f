"""Other people's morphological analysers. A profile's `analyser` names one of the modules here."""

from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from importlib.metadata import PackageNotFoundError, version
from typing import NamedTuple, Protocol

from mwe_align.base.errors import InputError, install_command
from mwe_align.base.tags import CONTENT_TAGS, Tag
from mwe_align.languages.profile import Profile, known_profiles

LONGEST_TEXT = 4000  # characters; Sudachi takes no more than 49,149 bytes at once


class FoundWord(NamedTuple):
    """A word of a text. Those of one text are in order, and do not overlap."""

    start: int
    end: int
    lemma: str
    tag: Tag


class Adapter(Protocol):
    """What each module has."""

    PACKAGES: Sequence[str]  # the extra that is named as their language installs them

    def find_words(self, texts: Sequence[str], all_cores: bool) -> Iterable[Sequence[FoundWord]]:
        """The words of each text, which is a sentence, or a part of one that has LONGEST_TEXT at most."""


def load_adapter(profile: Profile) -> tuple[Adapter, str]:
    """A profile's adapter, and its packages' versions. Raises InputError if they are not installed."""
    adapter: Adapter = import_module(f"{__name__}.{profile.analyser}")
    try:
        return adapter, ", ".join(f"{each} {version(each)}" for each in adapter.PACKAGES)
    except PackageNotFoundError:
        own = next(each for each in known_profiles() if each.analyser == profile.analyser)
        raise InputError(
            f"the analyser for {own.name} is not installed; {install_command(own.code)}"
        ) from None


def words_in_texts(adapter: Adapter, texts: Sequence[str], all_cores: bool) -> Iterator[list[FoundWord]]:
    """The words of texts of any length."""
    cuts = [range(0, len(text), LONGEST_TEXT) for text in texts]
    parts = [text[low : low + LONGEST_TEXT] for text, own in zip(texts, cuts, strict=True) for low in own]
    found = iter(adapter.find_words(parts, all_cores))
    for own in cuts:
        yield [
            FoundWord(low + start, low + end, lemma, tag)
            for low in own
            for start, end, lemma, tag in next(found)
            if end > start
        ]


def as_one_word(words: Sequence[FoundWord], form: str) -> FoundWord:
    """The words of a form that must stay whole, as one: `변화는` has the lemma `변화`."""
    if not words:
        return FoundWord(0, len(form), form, Tag.X)
    head = next((word for word in reversed(words) if word.tag in CONTENT_TAGS), words[0])
    return FoundWord(0, len(form), form if form.isascii() else form[: head.start] + head.lemma, head.tag)


def lemma_by(adapter: Adapter, form: str) -> str:
    """A form's lemma out of context."""
    return as_one_word(next(words_in_texts(adapter, [form], False)), form).lemma.lower()
