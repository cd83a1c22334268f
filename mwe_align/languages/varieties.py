"""Language tags and locale names, and which variety of a language may serve for which."""

import functools
import re
import tomllib
from pathlib import Path
from typing import NamedTuple

from langcodes import Language

from mwe_align.languages.profile import BUILT_IN, profile_of

NAMES = tomllib.loads((BUILT_IN / "varieties.toml").read_text("utf-8"))


class Variety(NamedTuple):
    """What a tag says. Only the script is filled in where it is left out: `zh-TW` has `Hant`."""

    tag: str  # in its standard form
    language: str
    script: str = ""
    region: str = ""
    variants: str = ""

    @property
    def is_plain(self) -> bool:
        """Whether it names a language and no more."""
        return "-" not in self.tag

    def serves(self, wanted: "Variety") -> bool:
        """Whether text in it will do: `pt` does for `pt-PT`, and the reverse, but `pt-BR` does not."""
        pairs = zip(self[2:], wanted[2:], strict=True)
        agrees = all(own == other or not (own and other) for own, other in pairs)
        return self.language == wanted.language and (wanted.is_plain or agrees)


@functools.lru_cache(1000)
def variety_of(name: str) -> Variety:
    """The variety that a tag, a locale's name or a user's folder stands for. `ger_DE` is `de-DE`."""
    tag = language_tag(name)
    try:
        parsed = Language.get(tag).prefer_macrolanguage()
    except ValueError:
        return Variety(tag.lower(), tag.lower().partition("-")[0])
    language, script = profile_of(parsed.language or "xx").code, parsed.maximize().script or ""
    return Variety(parsed.to_tag(), language, script, parsed.territory or "", "-".join(parsed.variants or ()))


def language_tag(name: str) -> str:
    """A name as BCP 47 spells it, with no subtag exchanged: `sr_rs.UTF-8@latin` gives `sr-Latn-RS`."""
    locale, _, modifier = Path(name).name.partition("@")
    tag = re.sub(r"[^\w-]", "", locale.partition(".")[0].replace("_", "-"))
    language, *subtags = NAMES["tags"].get(tag.lower(), tag).split("-")
    for subtag in filter(None, NAMES["modifiers"].get(modifier.lower(), modifier).split("-")):
        subtags.insert(0 if len(subtag) == len("Latn") else len(subtags), subtag)
    try:
        return Language.get("-".join([language, *subtags]), normalize=False).to_tag()
    except ValueError:
        return tag
