"""What the spelling of a form says about a sentence boundary, a hyphen or a possessive next to it."""

from mwe_align.base.arrays import Ints
from mwe_align.base.tags import Tag
from mwe_align.kernels.tokens import ABBREVIATION, CLOSER, CONTINUES, DASH, ENDS_IN_S, OPENER, QUOTE, TERMINAL
from mwe_align.text.spelling import LINKS

_TERMINALS = ".!?…。！？؟।։"
_CLOSERS = "\"')]”»›」』）"
_BY_LAST_LETTER = {".": ABBREVIATION, "s": ENDS_IN_S, "S": ENDS_IN_S}


def sentence_flags(forms: list[str], tags: Ints) -> list[int]:
    """The flags of `kernels.tokens` for each normalised form. `tags` are those that spelling gives."""
    punctuation, stop_word = int(Tag.PUNCT), int(Tag.STOP)
    return [
        _punctuation_flags(form)
        if tag == punctuation
        else _BY_LAST_LETTER.get(form[-1], 0)
        + (CONTINUES if form[0].islower() else 0)
        + (OPENER if tag == stop_word and form.istitle() else 0)
        for form, tag in zip(forms, tags.tolist(), strict=True)
    ]


def _punctuation_flags(form: str) -> int:
    return (
        TERMINAL * (form[-1] in _TERMINALS)
        | CLOSER * (form[0] in _CLOSERS)
        | CONTINUES * (form[0] in ",;:)]" or form[0] in _TERMINALS)
        | DASH * (form in ("–", *LINKS))
        | QUOTE * (form in ("'", "`"))
    )
