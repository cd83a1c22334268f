"""The part of CQL, the query language of CWB and Sketch Engine, that may stand for a word of a pattern."""

import re
from typing import NamedTuple

import regex

from mwe_align.base.errors import InputError
from mwe_align.base.tags import Tag
from mwe_align.text.spelling import normalise

UNIVERSAL_TAGS = [tag.name for tag in Tag if tag < Tag.HYPHEN]
TOKEN_MARK = "\ue000"  # a private character, which stands for a token in the text around the tokens

_ATTRIBUTES = {
    "word": "word",
    "lc": "word",
    "lemma": "lemma",
    "lemma_lc": "lemma",
    "pos": "pos",
    "upos": "pos",
}
_TAG = f"(?:{'|'.join(UNIVERSAL_TAGS)})"
_STRING = r"""(?:["“”„](?:\\.|[^"“”\\])*+["“”]|'(?:\\.|[^'\\])*+')(?:\s*%[a-z]+)?"""
# Not `int[] array`, `[n=5]` or `[sic]`, which a list of terms may hold.
_SIGN_OF_TOKEN = re.compile(
    rf"""(?<![A-Za-z0-9_\]])\[(?: \] | \s*{_TAG}(?:\s*\|\s*{_TAG})*\s*\]
    | [\s!(]*+(?:(?i:{"|".join(_ATTRIBUTES)}|tag)\s*[!<>=~] | \w+\s*[!<>=~]+\s*["'“”„]))""",
    re.VERBOSE,
)
_TOKEN = re.compile(
    rf"""(?P<body>\[(?![\s.…*]*[.…*]\s*\])(?:{_STRING}|[^\[\]"“”„])*+\] | (?=["“”„]){_STRING})
    (?P<repeat>[?*+]|\s*\{{[^{{}}]*\}})? | (?P<typed>\{{[^{{}}]*\}})""",
    re.VERBOSE,
)
_LEXEME = re.compile(rf"{_STRING}|[\w.]+|!?==?|[<>~]=?|\S")
_REPEAT = re.compile(r"\{\s*([0-9]{0,4})\s*(,\s*([0-9]{1,4})\s*)?\}")
# Each is looked for in the text around the tokens.
_UNSUPPORTED = (
    (r"\bwithin\s*(?:!?\s*<|(?:\d+\s*)?s\s*$)", "`within`", "narrow the corpus with --where"),
    (r"<[^<>]*>\s*!?containing\b", "`containing`", "give just the words; a match never leaves its sentence"),
    (r"</?\s*\w[^<>]*>", "a structure such as <s>", "leave it out; a match never leaves its sentence"),
    (r"\(\s*meet\b", "`meet`", "put []{0,5} between the words, or see mwe sketch --window"),
    (r"\(\s*union\b", "`union`", "give each pattern on its own"),
    (r"::|&\s*\w+\.\w", "a global condition", "put each condition in its word's brackets"),
    (rf"(?:\w:|@){TOKEN_MARK}", "a label", "leave it out; explain lists what fills each word"),
    (rf"~\d*{TOKEN_MARK}", "the thesaurus operator ~", 'list the words, as in [lemma="make|take"]'),
    (
        rf"\||\([^()]*{TOKEN_MARK}",
        "a group or choice of whole words",
        'choose inside one, as in [pos="ADJ|NUM"]',
    ),
)


class Test(NamedTuple):
    """`word="decid.*"`. The value is a regular expression for the whole string."""

    attribute: str
    value: str
    ignores_case: bool = False

    def holds(self, passed: frozenset["Test"]) -> bool:
        return self in passed

    @property
    def tests(self) -> list["Test"]:
        return [self]


class Joined(NamedTuple):
    """Conditions of which all must hold (`&`), one must (`|`), or none may (`!`)."""

    operator: str
    parts: tuple["Condition", ...]

    def holds(self, passed: frozenset[Test]) -> bool:
        """Whether it is true of a word that passes just these tests."""
        results = (part.holds(passed) for part in self.parts)
        return all(results) if self.operator == "&" else any(results) == (self.operator == "|")

    @property
    def tests(self) -> list[Test]:
        return [test for part in self.parts for test in part.tests]


Condition = Test | Joined


class Token(NamedTuple):
    """`[ADJ]{0,2}`: from `least` to `most` words that meet a condition."""

    text: str
    condition: Condition | None  # None for just a repeat, which is of the typed word before it
    least: int
    most: int


def has_tokens(text: str) -> bool:
    """Whether a typed text holds CQL, well formed or not."""
    return "[" in text and _SIGN_OF_TOKEN.search(text) is not None


def parse_cql(text: str) -> tuple[str, list[Token]]:
    """The text with TOKEN_MARK for each token, and the tokens. Raises InputError for unsupported CQL."""
    plain = normalise(text).replace(TOKEN_MARK, "").strip().removesuffix(";")
    around = _TOKEN.sub(TOKEN_MARK, plain)
    try:
        for sign, name, remedy in _UNSUPPORTED:
            if re.search(sign, around):
                raise _unsupported(name, remedy)
        if re.search(r'[\[\]"“”„]', re.sub(r"\[[\s.…*]+\]", "", around)):
            raise InputError('a bracket or a quote is not closed; write a word as in [lemma="take"]')
        return around, list(map(_token, _TOKEN.finditer(plain)))
    except RecursionError:
        raise InputError(f"{text[:60]!r}: its brackets are too deep; simplify it") from None
    except InputError as error:
        raise InputError(f"{text[:60]!r}: {error}") from None


def _unsupported(name: str, remedy: str) -> InputError:
    return InputError(f"{name} is CQL that is not supported; {remedy}")


def _token(found: re.Match[str]) -> Token:
    body, repeat = found["body"], (found["repeat"] or found["typed"] or "{1}").strip()
    if repeat in ("*", "+") or re.fullmatch(r"\{\s*\d*\s*,\s*\}", repeat):
        raise _unsupported(
            f"the unbounded repeat {repeat}", f"give a bound, such as {{{int(repeat != '*')},5}}"
        )
    bounds = _REPEAT.fullmatch("{0,1}" if repeat == "?" else repeat)
    least, most = (int(bounds[1] or 0), int(bounds[3] or bounds[1] or 0)) if bounds else (0, 0)
    if not most or least > most:
        raise InputError(f"{repeat[:20]} is no repeat; give the fewest and the most words, as in {{0,2}}")
    return Token(found[0], _condition(body) if body else None, least, most)


def _condition(body: str) -> Condition:
    if not body.startswith("["):
        return _test("word", "=", body)
    if not (inside := body[1:-1].strip()):
        return Joined("&", ())
    if re.fullmatch(r"[\w\s|$]+", inside):
        return _test("pos", "=", f'"{"".join(inside.split())}"')
    lexemes = _LEXEME.findall(inside)[::-1]
    condition = _joined(lexemes, "|")
    if lexemes:
        raise _unexpected(lexemes[-1], "& or |")
    return condition


def _joined(lexemes: list[str], operator: str) -> Condition:
    """Take conditions from the end of the list, as far as `operator` joins them. `&` binds before `|`."""
    parts = [_joined(lexemes, "&") if operator == "|" else _single(lexemes)]
    while lexemes[-1:] == [operator]:
        lexemes.pop()
        parts.append(_joined(lexemes, "&") if operator == "|" else _single(lexemes))
    return Joined(operator, tuple(parts)) if len(parts) > 1 else parts[0]


def _single(lexemes: list[str]) -> Condition:
    def take() -> str:
        return lexemes.pop() if lexemes else "]"

    if (first := take()) == "!":
        return Joined("!", (_single(lexemes),))
    if first == "(":
        inner = _joined(lexemes, "|")
        if (closing := take()) != ")":
            raise _unexpected(closing, "a closing bracket")
        return inner
    if lexemes[-1:] == ["("] and first.isalpha():
        raise _unsupported(f"the function {first}", "test word, lemma or pos")
    return _test(first, take(), take())


def _test(name: str, operator: str, string: str) -> Condition:
    if not re.fullmatch(r"[\w.]+", name):
        raise _unexpected(name, "word, lemma or pos")
    if not (attribute := _ATTRIBUTES.get(name.lower())):
        raise _unsupported(
            f"the attribute {name[:20]}", 'test word, lemma, or a universal tag as in pos="ADJ"'
        )
    if operator[0] in "<>~":
        raise _unsupported(f"the operator {operator}", "give = or != and a regular expression")
    if operator not in ("=", "!=", "==", "!=="):
        raise _unexpected(operator, "= or !=")
    if not (found := re.fullmatch(r"""["“”„'](.*)["“”'](?:\s*%([a-z]+))?""", string, re.DOTALL)):
        raise _unexpected(string, "a value in quotes")
    value, flags = found[1].removeprefix("(?i)"), found[2] or ""
    if others := flags.replace("c", "").replace("l", ""):
        raise _unsupported(f"the flag %{others[0]}", "%c ignores case, and %l takes the value as it stands")
    ignores_case = name.lower() != "word" or "c" in flags or value != found[1]
    if operator.endswith("==") or "l" in flags:
        value = re.escape(re.sub(r"""\\(["'\\])""", r"\1", value))
    _check(attribute, value)
    test = Test(attribute, value, ignores_case)
    return Joined("!", (test,)) if operator[0] == "!" else test


def _check(attribute: str, value: str) -> None:
    try:
        # The second package knows `\p{Lu}`, but writes each repeat out, and so runs out of memory.
        if re.search(r"\{[0-9,]*[0-9]{4}|(?:\{[0-9,]*[0-9]{2}[0-9,]*\}.*){3}", value):
            raise regex.error("it repeats too often")
        regex.compile(value)
    except regex.error as error:
        raise InputError(
            f"{value[:30]!r} is no regular expression ({error}); .* is any letters, and \\ makes a sign plain"
        ) from None
    for each in value.split("|") if re.fullmatch(r"[\w|$]+", value) else [value]:
        if attribute == "pos" and not any(regex.fullmatch(each, tag, regex.I) for tag in UNIVERSAL_TAGS):
            raise InputError(f"{each[:20]!r} is no universal tag; give one of {', '.join(UNIVERSAL_TAGS)}")


def _unexpected(found: str, wanted: str) -> InputError:
    return InputError(f'expected {wanted}, found {found[:20]!r}; write a word as in [lemma="take"]')
