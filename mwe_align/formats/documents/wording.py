"""Tells sentences from code, where the layout allows both."""

import re

_PLAIN_WORD = re.compile(
    r"[(\"'“„‘«¿¡*_]*+(?:[^\W\d_]++(?:[-'’—.,，、。][^\W\d_]++)*+|\d[\d.,]*+|[-–—§]++)[^\w{}=(]*"
)
_CODE_WORD = re.compile(r"[a-z]\.[a-z]{2}|[a-z][A-Z]")  # `os.path`, `getName`
_SENTENCE_END = re.compile(r"(?:[\w)][.!?]|[。！？])[\"'”’»)*_]*+(?:(\s*+\Z)|\s|(?<=[。！？]))")
_PLAIN_SHARE = 0.85
_FULL_LINE_WORDS = 7


def reads_as_prose(text: str) -> bool:
    """Whether it is nearly all plain words, in sentences or in full lines. `sudo apt install vim` is not."""
    words, lines = text.split(), sum(bool(line.strip()) for line in text.split("\n"))
    plain = sum(bool(_PLAIN_WORD.fullmatch(word)) and not _CODE_WORD.search(word) for word in words)
    is_running = lines > 1 and len(words) >= _FULL_LINE_WORDS * lines
    ends = list(_SENTENCE_END.finditer(text))
    has_sentences = len(ends) > 2 or (bool(ends) and ends[-1][1] is not None and not words[0][0].islower())
    return plain >= _PLAIN_SHARE * len(words) and (is_running or has_sentences)
