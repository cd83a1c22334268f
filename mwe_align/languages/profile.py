"""Reads a language's profile. `any/profile.toml` explains each key, and holds its default."""

import functools
import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import regex

from mwe_align.base.errors import InputError
from mwe_align.base.settings import PROFILE_FILE
from mwe_align.base.tags import Tag

BUILT_IN = Path(__file__).parent
GENERAL = BUILT_IN / "any"
TAGGER_FILE = "tagger.npz"
ANY_TAG = "ANY"

_DICTIONARY = re.compile(r"|simplemma:\w+|textblob|jieba")
_ANALYSERS = ("kiwi", "sudachi")

WordSet = frozenset[str]
Glosses = Sequence[tuple[str, str]]
Rewrites = Sequence[tuple[re.Pattern[str], str]]


@dataclass(frozen=True, eq=False)
class Profile:
    """What is known of one language. `lang` is its code, or the path of a user's folder."""

    lang: str
    tagger: Path | None
    name: str
    dictionary: str
    analyser: str
    spacy_needs: str
    spacy_pipeline: str
    script: WordSet
    spaces: bool
    spaces_in_words: bool
    hyphens_make_words: bool
    capital_nouns: bool
    lower_case: Mapping[str, str]
    same_letters: Mapping[str, str]
    accents_lost_in_capitals: str
    spelling_variants: Rewrites
    abbreviations: WordSet
    small_initials: bool
    dotted_ordinals: bool
    joiners: str
    elisions: Mapping[str, str]
    clitics: WordSet
    without_clitics: Rewrites
    prefixes: WordSet
    bound_article: str
    hide_article: WordSet
    possessive_clitic: str
    contractions: Mapping[str, str]
    lemmas: Mapping[str, Mapping[str, str]]
    common_words: WordSet
    function_words: WordSet
    negations: WordSet
    negated_forms: Rewrites
    framing_words: WordSet
    labels: WordSet
    decimal_mark: str
    quantities: Glosses
    ordinal_endings: WordSet
    articles: WordSet
    possessives: WordSet
    any_possessive: str
    reflexives: WordSet
    personal_reflexives: WordSet
    reflexive_agreement: Mapping[str, str]
    reflexive_endings: WordSet
    reflexive_reach: tuple[int, int]
    time_nouns: WordSet
    disputed_forms: WordSet
    light_verbs: WordSet
    particles: WordSet
    separable_verbs: bool
    infinitive_markers: WordSet
    never_first_tags: WordSet
    never_last_tags: WordSet
    never_first: WordSet
    never_last: WordSet
    never_first_or_last: WordSet
    verb_last: bool
    head_last: bool
    adjectives_after_noun: bool
    base_form_votes: int
    participle_endings: WordSet
    plural_endings: WordSet
    verbs_as_nouns: bool
    verbal_adjectives: bool
    declines: bool
    indeclinable: WordSet
    weak_adjectives: bool
    omits_slots: bool
    with_reflexive: Rewrites
    infinitive: Rewrites
    article_sounds: Rewrites
    few_formulas_listed: bool
    grammar: str
    moves: str
    postpositions: bool
    relations: str

    @property
    def code(self) -> str:
        """The language's code. That of a user's folder is the folder's name."""
        return Path(self.lang).name

    @property
    def syllabic(self) -> bool:
        """Whether words run together, and one letter may be an affix: Chinese, Japanese and Korean."""
        return not self.spaces or bool(self.analyser)

    @property
    def cuts_words(self) -> bool:
        """Whether tokens are cut from runs of letters, so that two tools may disagree on where they end."""
        return self.syllabic or bool(self.prefixes)

    @property
    def verb_moves(self) -> bool:
        """Whether a verb that is cited last may stand first. With postpositions it is then a modifier."""
        return self.verb_last and not self.postpositions

    def lower(self, text: str) -> str:
        """The text in this language's small letters."""
        return _replaced(text, self.lower_case).lower()

    def fold(self, text: str) -> str:
        """The text with one letter for all that count as the same: `Straße` gives `Strasse`."""
        return _replaced(text, self.same_letters)


def _replaced(text: str, replacements: Mapping[str, str]) -> str:
    for old, new in replacements.items():
        text = text.replace(old, new)
    return text


def rewrite(text: str, rewrites: Rewrites) -> str:
    """The text after the first of a profile's rewrites that fits it."""
    for old, new in rewrites:
        if old.search(text):
            return old.sub(new, text, 1)
    return text


@functools.cache
def profile_of(lang: str) -> Profile:
    """The profile for a result of `language_code`. A language that has none gets the general one.

    So does a folder that is gone, because an index made with it must still open.
    """
    lang = _read(BUILT_IN / "aliases.toml").get(lang, lang)
    folder = BUILT_IN / lang  # a user's folder is an absolute path, which replaces the first part
    path = folder / PROFILE_FILE
    own = _read(path) if path.is_file() else _read(BUILT_IN / "others.toml").get(lang, {})
    defaults = _read(GENERAL / PROFILE_FILE)
    if unknown := sorted(own.keys() - defaults.keys()):
        raise InputError(f"{path}: {unknown[0]} is not a key of a profile; {GENERAL / PROFILE_FILE} has them")
    values = {}
    for field in fields(Profile)[2:]:
        value, default = own.get(field.name, defaults[field.name]), defaults[field.name]
        try:
            values[field.name] = _CONVERTERS.get(field.type, _same)(_checked(value, type(default)))
        except (TypeError, ValueError, IndexError, re.error) as error:
            raise InputError(
                f"{path}: {field.name} is not valid ({error}); {GENERAL / PROFILE_FILE} shows its form"
            ) from None
    _check_names(values, path)
    return Profile(lang, folder / TAGGER_FILE if (folder / TAGGER_FILE).is_file() else None, **values)


def _check_names(values: Mapping[str, Any], path: Path) -> None:
    """Raise InputError if a profile names a tag, a dictionary or a script that there is not."""
    for key, others in ("never_first_tags", []), ("never_last_tags", []), ("lemmas", [ANY_TAG]):
        if unknown := sorted(set(values[key]) - {*Tag.__members__, *others}):
            raise InputError(f"{path}: {unknown[0]} in {key} is not a universal tag; use one such as NOUN")
    if any(len(old) != 1 or len(new) > 2 for old, new in values["same_letters"].items()):
        raise InputError(f"{path}: same_letters is not valid; give one letter, and two at most for it")
    if not _DICTIONARY.fullmatch(values["dictionary"]):
        raise InputError(f'{path}: dictionary is not valid; write "simplemma:CODE", or "" for none')
    if values["analyser"] not in ("", *_ANALYSERS):
        raise InputError(f'{path}: analyser is not valid; write {" or ".join(_ANALYSERS)}, or "" for ours')
    for script in values["script"]:
        try:
            regex.compile(rf"\p{{Script={script}}}")
        except regex.error:
            raise InputError(f"{path}: Unicode has no script {script}; give one such as Latin") from None


def known_profiles() -> list[Profile]:
    """Every profile that is built in."""
    folders = [path.parent.name for path in BUILT_IN.glob(f"*/{PROFILE_FILE}") if path.parent != GENERAL]
    return list(map(profile_of, sorted([*folders, *_read(BUILT_IN / "others.toml")])))


@functools.cache
def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {error}; write it as TOML, in UTF-8") from None


def _checked(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        names = {str: "a string", bool: "true or false", int: "a number", list: "a list", dict: "a table"}
        raise TypeError(f"{str(value)[:30]} should be {names[kind]}")
    return value


def _same(value: Any) -> Any:
    return value


def _strings(table: Any) -> dict[str, str]:
    return {key: _checked(value, str) for key, value in _checked(table, dict).items()}


def _reach(pair: list[Any]) -> tuple[int, int]:
    before, after = (min(max(_checked(number, int), 0), 20) for number in pair)
    return before, after


def _rewrites(pairs: list[Any]) -> Rewrites:
    compiled = [(re.compile(old), _checked(new, str)) for old, new in pairs]
    for old, new in compiled:
        old.sub(new, "")  # so that a faulty replacement is refused now
    return compiled


def _glosses(text: str) -> Glosses:
    """`one/first:1 percent:%` gives `[("one", "1"), ("first", "1"), ("percent", "%")]`."""
    entries = (entry.rsplit(":", 1) for entry in text.split())
    return [(word, gloss) for words, gloss in entries for word in words.split("/")]


_CONVERTERS: dict[Any, Callable[[Any], Any]] = {
    int: lambda number: min(max(number, 1), 1000),
    WordSet: lambda text: frozenset(text.split()),
    Mapping[str, str]: _strings,
    Mapping[str, Mapping[str, str]]: lambda tables: {tag: _strings(each) for tag, each in tables.items()},
    tuple[int, int]: _reach,
    Rewrites: _rewrites,
    Glosses: _glosses,
}
