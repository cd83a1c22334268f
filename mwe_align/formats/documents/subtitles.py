"""The speech in SRT subtitles. A sentence runs on from one cue to the next."""

import re
from collections.abc import Iterator
from itertools import pairwise

import pysubs2

from mwe_align.formats.documents.cleaning import tidy, without_entities
from mwe_align.formats.documents.document import Document, Prose

_PAUSE = 3000  # milliseconds; it ends a sentence that has no full stop
_BLINK = 500  # and after this, the same words are said again
_NEAR_CUES, _ROLLING_SHARE = 10, 1 / 6
_SCREEN_LINES = 4
_SOUND_WORDS = 3  # a longer one may be speech, so it is counted
_STYLE = re.compile(
    r"""</?(?:[biusp]|em|strong|font|span|ruby|[cv](?:\.[\w.-]+)?)>|<[ ]?/?[ ]?i[ ]?>|</[ ]?[bus][ ]?>
    |<(?:font|span|v|lang)[ ][^<>]*>|<[a-z]+[ ]+[\w-]+=["'\#][^<>]*>|</lang>|<rt>[^<>]*</rt>|<\d[\d:]+\.\d{3}>
    |\{\\[^{}]*\}|\{(?:/?[bius]|[a-z]:[^{}\s]*|=\d+)\}""",
    re.IGNORECASE | re.VERBOSE,
)
_LINE_END = re.compile(r"\\N|\\n(?![a-z])|<br ?/?>")
_BRACKETS = re.compile(r"(?<![^\s\]>♪-])\[([^\[\]]*)\]|^(?:[-–] ?)?\(([^()]*)\)$", re.MULTILINE)
_SPEAKER = re.compile(r"^(?:[-–]|>>+) ?", re.MULTILINE)


def srt_prose(document: Document) -> Iterator[Prose]:
    text = re.sub(r"\r+\n?", "\n", document.decode(document.content()))
    cues = pysubs2.SSAFile.from_string(text, "srt", keep_html_tags=True).events
    if not cues and text.strip():
        raise ValueError("it has no timestamps")
    held, end = Prose(0, ""), 0
    for number, (cue, new) in enumerate(zip(cues, _new_text(cues), strict=True), 1):
        if new:
            said = tidy(_without_sounds(new, document))
            runs_on = bool(said) and cue.start - end < _PAUSE and not _SPEAKER.match(said)
            yield held._replace(runs_on=runs_on)
            held = Prose(number, _SPEAKER.sub("\n", said))
        end = cue.end
    yield held


def _shown(cue: pysubs2.SSAEvent) -> str:
    text = _LINE_END.sub("\n", _STYLE.sub("", cue.text)).replace(r"\h", " ")
    text = without_entities(text)
    return "\n".join(filter(None, (re.sub(r"[ \t]+", " ", line).strip() for line in text.split("\n"))))


def _new_text(cues: list[pysubs2.SSAEvent]) -> Iterator[str]:
    """What each cue adds. Roll-up captions show a line again and again, while new ones come in below.

    A speaker may repeat a line too, so that alone is no proof: many cues nearby must keep text and add to it.
    """
    shown = list(map(_shown, cues))
    kept = [0] + [
        _overlap(*texts) * (cue.start - before.end < _BLINK)
        for (before, cue), texts in zip(pairwise(cues), pairwise(shown), strict=True)
    ]
    # A line that grows by words is weaker proof than one more line, as it may be a false start.
    proof = [
        {"\n": 1, " ": 0.4}.get(text[at : at + 1], 0) * (at > 0)
        for text, at in zip(shown, kept, strict=False)
    ]
    for number, text in enumerate(shown):
        near = proof[max(number - _NEAR_CUES, 0) : number + _NEAR_CUES + 1]
        yield text[kept[number] :].strip() if sum(near) >= max(_ROLLING_SHARE * len(near), 1) else text


def _overlap(before: str, text: str) -> int:
    """How many characters at the start of a cue are the last lines of the one before."""
    lines = before.split("\n")[-_SCREEN_LINES:]
    tails = ("\n".join(lines[at:]) for at in range(len(lines)))
    sizes = [len(tail) for tail in tails if f"{text}\n".startswith((f"{tail}\n", f"{tail} "))]
    return max(sizes, key=lambda size: (size < len(text), size), default=0)  # `No⏎No` twice adds one `No`


def _without_sounds(text: str, document: Document) -> str:
    """A cue without `[music]` and `(door slams)`. Brackets that hold a sentence, or a part of one, stay."""

    def kept(found: re.Match[str]) -> str:
        inside = (found[1] or found[2] or "").strip()
        before, after = text[max(found.start() - 2, 0) : found.start()], text[found.end() : found.end() + 2]
        is_part = before[:1].isalnum() or (inside[:1].isupper() and after[1:].islower())
        is_speech = (is_part and " " in inside) or inside.endswith((".", "!", "?")) or inside[:1].isdigit()
        if is_speech and inside.strip("."):
            return found[0]
        document.left_out["long remarks in brackets"] += len(inside.split()) > _SOUND_WORDS
        return "-" * found[0].startswith(("-", "–"))

    return _BRACKETS.sub(kept, text)
