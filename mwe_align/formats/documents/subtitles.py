"""The speech in SRT subtitles. A sentence runs on from one cue to the next."""

import re
from collections.abc import Iterator
from itertools import zip_longest

import pysubs2

from mwe_align.formats.documents.cleaning import tidy
from mwe_align.formats.documents.document import Document, Prose

_PAUSE = 3000  # milliseconds; it ends a sentence that has no full stop
_SOUND = re.compile(r"\[[^\[\]]*\]|^\([^()]*\)$", re.MULTILINE)  # `[music]`
_SPEAKER = re.compile(r"^[-–] ?", re.MULTILINE)


def srt_prose(document: Document) -> Iterator[Prose]:
    text = document.decode(document.content())
    cues = pysubs2.SSAFile.from_string(text.replace("\r\n", "\n"), "srt").events
    if not cues and text.strip():
        raise ValueError("it has no timestamps")
    speech = [tidy(_SOUND.sub("", cue.plaintext)) for cue in cues]
    for number, (cue, said, later, said_next) in enumerate(
        zip_longest(cues, speech, cues[1:], speech[1:]), 1
    ):
        runs_on = bool(said_next) and later.start - cue.end < _PAUSE and not _SPEAKER.match(said_next)
        yield Prose(number, _SPEAKER.sub("\n", said), runs_on)
