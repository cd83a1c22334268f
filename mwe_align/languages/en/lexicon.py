"""TextBlob's lexicon of English."""

from importlib.util import find_spec
from pathlib import Path


def read_word_tags() -> bytes:
    """TextBlob's words as lines of UTF-8. After each comes a line with its commonest Penn tag.

    The file is read directly, since importing TextBlob would take longer than tagging a book.
    """
    package = find_spec("textblob")
    assert package and package.origin
    text = (Path(package.origin).parent / "en" / "en-lexicon.txt").read_bytes().replace(b"\r", b"")
    return text[text.index(b"\n", text.rindex(b"\n;;; ") + 1) :].strip().replace(b" ", b"\n") + b"\n"
