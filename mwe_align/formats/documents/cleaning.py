"""Takes out of a document's text what is not prose."""

import html
import re

LINE_BREAK = "\0"  # one that the author made, unlike those that only wrap the source
PLACEHOLDER = "…"  # a barrier, so that the words around a variable do not become neighbours

_SPACES = re.compile(r"[ \t\r\f]+")
_WRAP = re.compile(r" ?\n[ \n]*")
_BREAKS = re.compile(r"[ \n]?\0[ \n\0]*(?=(.?))")
_TAG = re.compile(r"</?([A-Za-z][\w:-]*)(?:\s[^<>]*)?/?>")
_BLOCK_TAG = re.compile(r"br|p|li|td|th|div|h\d", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w+;")
# Of reStructuredText and Markdown: `title <target>`, [title](target), :term:`title` and *title*.
_TITLED = re.compile(
    r"(?::[\w:]{1,30}:)?`([^`<]{1,200}) <[^`>]{1,500}>`_*|\[([^\[\]]{1,200})\]\([^()\s]{1,500}\)"
    r"|:(?:term|dfn|guilabel):`([^`]{1,200})`|(?<![\w*])\*{1,2}(\w[^*]{0,200})(?<! )\*{1,2}(?![\w*])"
)
_VARIABLE = re.compile(
    r"%(?:\d+\$|\(\w+\))?[-+0#]?\d*(?:\.\d+)?(?:l{0,2}[sdifuxXcr](?![^\W\d_])|@)|(?<!\d)%(?:\d+|[A-Z_]{2,}%?)"
    r"|[$%]?\{\{?[^{}\s]{0,60}\}\}?|\{\{[^{}]{0,60}\}\}|\$\(\w+\)|:[\w:]{1,30}:`[^`]{1,200}`|``[^`]{1,200}``"
)
_SHORTCUT_MARK = re.compile(r"(?<!\S)[&~_](?=[^\W\d_]+\b)|(?<=[^\W\d_])[&~](?=[a-z]{2})")


def tidy(text: str) -> str:
    """One paragraph with single spaces. A LINE_BREAK ends a sentence, unless a small letter follows."""
    text = _WRAP.sub("\n", _SPACES.sub(" ", text))
    return _BREAKS.sub(lambda found: "\n" if found[1].islower() else "\n\n", text).strip()


def without_codes(segment: str) -> str:
    """A translated string without tags and shortcut marks, and with a PLACEHOLDER for each variable."""
    text = _TAG.sub(lambda tag: LINE_BREAK * bool(_BLOCK_TAG.fullmatch(tag[1])), segment)
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    text = _TITLED.sub(lambda found: "".join(filter(None, found.groups())), text)
    return tidy(_SHORTCUT_MARK.sub("", _VARIABLE.sub(PLACEHOLDER, text)))
