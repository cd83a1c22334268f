"""Takes out of a document's text what is not prose."""

import html
import re

import regex

from mwe_align.base.settings import Analysis
from mwe_align.languages.frequencies import general_rates

LINE_BREAK = "\0"  # one that the author made, unlike those that only wrap the source
PLACEHOLDER = "…"  # a barrier, so that the words around a variable do not become neighbours

_SPACES = re.compile(r"[ \t\r\f]+")
_WRAP = re.compile(r" ?\n[ \n]*")
_BREAKS = re.compile(r"[ \n]?\0[ \n\0]*(?=(.?))")
# What follows a name must look like an attribute, as `a<b and b>c` is no tag.
_TAG = re.compile(r"<(/?)([A-Za-z][\w:-]*+|\d\d?)(?:\s++(?:[\w:.-]++\s*+=|[%{$])[^<>]*+|\s*+/?)>")
_BLOCK_TAG = re.compile(r"br|p|li|td|th|tr|div|h\d|[uod]l|d[dt]|table", re.IGNORECASE)
_STYLE_TAG = re.compile(r"[abiu]|em|strong|span|font|su[bp]|small|big|tt|code|wbr", re.IGNORECASE)
_BRACED_STYLE = re.compile(r"\{(?:\d+|[biu_^]{1,4})>|<(?:\d+|[biu_^]{1,4})\}")  # Phrase's {1>bold<1}
_ENTITY = re.compile(r"&#?\w+;")
# Of reStructuredText and Markdown: `title <target>`, [title](target), :term:`title` and *title*.
_TITLED = re.compile(
    r"(?::[\w:]{1,30}:)?`([^`<]{1,200}) <[^`>]{1,500}>`_*|\[([^\[\]]{1,200})\]\([^()\s]{1,500}\)"
    r"|:(?:term|dfn|guilabel):`([^`]{1,200})`|(?<![\w*])\*{1,2}(\w[^*]{0,200})(?<! )\*{1,2}(?![\w*])"
)
_VARIABLE = re.compile(
    r"%(?:\d+\$|\(\w+\))?[-+0#]?\d*(?:\.\d+)?(?:l{0,2}[sdifuxXcr](?![^\W\d_])|@)|(?<!\d)%(?:\d+|[A-Z_]{2,}%?)"
    r"|[$%]?\{\{?[^{}\s]{0,60}\}\}?|\{\{[^{}]{0,60}\}\}|\$\(\w+\)|:[\w:]{1,30}:`[^`]{1,200}`|``[^`]{1,200}``"
    r"|\{ ?[\w$.-]{1,60} ?(?:, ?(?:number|date|time|spellout|ordinal|duration)\b[^{}]{0,60})?\}"
)
_CHOICE = re.compile(r"\{\s*+[\w$.]++\s*+,\s*+(?:plural|select|selectordinal)\s*+,")  # of an ICU message
_CHOICE_PARTS = re.compile(rf"({_CHOICE.pattern}|[{{}}]|(?<!\w)#|'')")
_FIRST_SHORTCUT = regex.compile(
    r" ?[(（][&~_][A-Za-z\d][)）]|(?<=^|[\s\0“„«»\"]|\pL['’-])[&~_](?=[\pL\pM]++\b)"
)
_INNER_SHORTCUT = regex.compile(r"(?<![\w&~$@/.]|--)([\pL\pM]++)([&~_])([\pL\pM]++)(?![\w&~=(]|\.\w)")
_SHORTEST_PART = 3  # letters
_WORD_RATE, _COMMON_RATE = 2e-7, 1e-5  # `toolbar` has the first, and `user` and `name` the second


def tidy(text: str) -> str:
    """One paragraph with single spaces. A LINE_BREAK ends a sentence, unless a small letter follows."""
    text = _WRAP.sub("\n", _SPACES.sub(" ", text))
    return _BREAKS.sub(lambda found: "\n" if found[1].islower() else "\n\n", text).strip()


def without_entities(text: str) -> str:
    """`&amp;` becomes `&`. An entity needs its semicolon, so `cut&copy` stays."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def without_codes(segment: str, lang: str = "", translation: str = "") -> str:
    """A translated string without tags and shortcut marks, and with a PLACEHOLDER for each variable.

    Its language and any `translation` help to tell the shortcut in `pa_nel` from the name `max_length`.
    """
    text = _TITLED.sub(lambda found: "".join(filter(None, found.groups())), segment)
    closed = {tag[2] for tag in _TAG.finditer(text) if tag[1]}
    text = _TAG.sub(lambda tag: _tag_stand_in(tag[2], tag[2] in closed), _BRACED_STYLE.sub("", text))
    text = without_entities(text)
    text = _VARIABLE.sub(PLACEHOLDER, _without_choices(text) if _CHOICE.search(text) else text)
    if any(mark in text for mark in "&~_"):
        shared = {found[0] for found in _INNER_SHORTCUT.finditer(translation)} if translation else None
        text = _INNER_SHORTCUT.sub(lambda found: _without_shortcut(found, lang, shared), text)
        text = _FIRST_SHORTCUT.sub("", text)
    return tidy(text)


def _tag_stand_in(name: str, is_closed: bool) -> str:
    if _BLOCK_TAG.fullmatch(name):
        return LINE_BREAK
    return "" if is_closed or _STYLE_TAG.fullmatch(name) else PLACEHOLDER


def _without_choices(message: str) -> str:
    """An ICU message with the first branch of each choice in its place, and the others after its end.

    `a {n, plural, one {pump} other {# pumps}} runs` gives `a pump runs`, then `… pumps`.
    """
    texts: list[list[str]] = [[]]
    opened = [("message", texts[0])]  # what each open brace began, and where its text goes
    for part in _CHOICE_PARTS.split(message):
        kind, text = opened[-1]
        if part == "}" and kind != "message":
            text.append(part * (opened.pop()[0] == "variable"))
        elif kind.endswith("choice"):
            if part == "{":
                if kind == "used choice":
                    texts.append(text := [f"{LINE_BREAK}{PLACEHOLDER} "])
                opened[-1:] = [("used choice", opened[-1][1]), ("branch", text)]
        elif _CHOICE.fullmatch(part):
            opened.append(("choice", text))
        else:
            text.append(PLACEHOLDER if (part, kind) == ("#", "branch") else "'" if part == "''" else part)
            opened += [("variable", text)] * (part == "{")
    return "".join(map("".join, texts)) if len(opened) == 1 else message


def _without_shortcut(found: regex.Match[str], lang: str, shared: set[str] | None) -> str:
    """A word without the mark in it, unless that belongs there: `R&D`, `drag&drop`, `user_name`.

    `shared` has the marked words of the translation, if there is one. A program's names stay the same in it.
    """
    start, mark, end = found.groups()
    word, is_name = start + end, found[0] in (shared or ())
    if end != end.lower() and not (word.isupper() and len(word) > _SHORTEST_PART):
        return found[0]
    is_word = _rate(word, lang) >= _WORD_RATE
    if min(_rate(start, lang), _rate(end, lang)) < _COMMON_RATE:
        is_sure = is_word or (mark != "_" and end.islower() and len(word) > _SHORTEST_PART)
        is_shortcut = is_sure or (word.istitle() and not is_name)
    elif shared is None:
        is_shortcut = is_word and (mark != "_" or word.istitle())
    else:
        is_shortcut = not is_name and (is_word or word.istitle())
    return word if is_shortcut else found[0]


def _rate(word: str, lang: str) -> float:
    """How common a word is in general language. A list has nearly every short string, so those get 0."""
    rates_of = general_rates(lang or Analysis.lang)
    return rates_of([word])[0] if rates_of and len(word) >= _SHORTEST_PART else 0
