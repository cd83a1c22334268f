"""The commands' flags as keywords: their types, their defaults, and the settings that they make.

A command hands its flags to the same functions, such as `mining_of`, as the Python API hands its keywords.
Several functions share most keywords, so each set is declared once, as a TypedDict.
"""

import functools
import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import MISSING, fields
from os import PathLike, fspath
from typing import Any, ParamSpec, TypedDict, get_args

from mwe_align.api.inputs import FilePath, is_list_file, json_cell, listed_texts, texts_of
from mwe_align.api.overwriting import check_apart, files_named
from mwe_align.base.arguments import path_of, plain
from mwe_align.base.errors import InputError
from mwe_align.base.parallel import Result, Workers, progress_bar
from mwe_align.base.settings import Analysis, Gaps, Mining, Ranking, Scoring, Search, check_range, edge_words
from mwe_align.formats.corpora.sources import Reading
from mwe_align.formats.lists.lexicon_tables import ListTable
from mwe_align.formats.lists.lexicons import read_list_lines
from mwe_align.formats.reading import display_name
from mwe_align.text.fields import as_value
from mwe_align.text.selection import Where
from mwe_align.text.spelling import field_name, normalise

EDGE_LISTS = ("never_first", "never_last")
_PATHS = ("lexicon", "gold", "result", "bitext", "grammar", "model", "lang", "target_lang")
_Arguments = ParamSpec("_Arguments")


class LanguageKeywords(TypedDict, total=False):
    lang: str
    model: FilePath | None


class TextKeywords(LanguageKeywords, total=False):
    layout: str
    pretokenized: bool
    jobs: int | None
    progress: bool


class CorpusKeywords(TextKeywords, total=False):
    where: str | Iterable[str] | Mapping[str, Any]


class FileKeywords(CorpusKeywords, total=False):
    encoding: str
    text_field: str | int | None
    input_format: str
    delimiter: str | None
    header: bool
    columns: str | None


class LexiconKeywords(TypedDict, total=False):
    lexicon_encoding: str | None
    lexicon_field: str | int | None


class GapKeywords(TypedDict, total=False):
    max_gap: int
    grammar: FilePath | None
    repair: bool
    fixed_order: bool


class ScoreKeywords(TypedDict, total=False):
    content_match: int
    function_match: int
    mismatch: int
    gap_open: int
    gap_extend: int
    repair_penalty: int


class MiningKeywords(CorpusKeywords, GapKeywords, ScoreKeywords, LexiconKeywords, total=False):
    min_count: int | None
    min_length: int
    max_length: int
    min_score: int
    method: str
    exhaustive: bool
    unpruned: bool
    frames: bool
    bundles: bool
    never_first: Iterable[str] | PathLike[str] | None
    never_last: Iterable[str] | PathLike[str] | None


class RankingKeywords(MiningKeywords, total=False):
    top: int | None
    rank_by: str
    kind: str | Iterable[str]
    gappy: bool
    terms: bool
    range: bool
    min_range: int | None
    keep_all: bool
    by: str | None


_DEFAULTS = {"kind": (), "where": (), "jobs": None, "progress": False} | {
    field.name: field.default
    for settings in (Reading, Analysis, Gaps, Scoring, Mining, Ranking, Search)
    for field in fields(settings)
    if field.default is not MISSING
}


def with_keywords(function: Callable[_Arguments, Result]) -> Callable[_Arguments, Result]:
    """For a function that ends in `**keywords: Unpack[…]`: show each keyword in `help`, and refuse others.

    Scalars of NumPy and the like become Python's. An argument called `path` is an output, and may be
    no file that another argument names.
    """
    signature = inspect.signature(function)
    *own, rest = signature.parameters.values()
    (declared,) = get_args(rest.annotation)
    shared = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=_DEFAULTS[name], annotation=kind)
        for name, kind in declared.__annotations__.items()
    ]
    positional = [each.name for each in own if each.kind is each.POSITIONAL_OR_KEYWORD]
    signature = signature.replace(parameters=[*own, *shared])

    @functools.wraps(function)
    def checked(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> Result:
        if unknown := [name for name in keywords if name not in signature.parameters]:
            raise TypeError(f"{function.__qualname__}() got an unexpected keyword argument {unknown[0]!r}")
        given = dict(zip(positional, arguments, strict=False)) | keywords
        for name, value in given.items():
            if isinstance(value, str) and isinstance(signature.parameters[name].default, bool):
                raise InputError(f"{name} is {value!r}; give True or False")
            if name in _PATHS and isinstance(value, str | PathLike):
                path_of(value, name)
        if "path" in given:
            output, corpus = path_of(given.pop("path"), "path"), given.pop("corpus", None)
            check_apart(output, [*files_named(given), *getattr(corpus, "_inputs", ())])
        keywords.update({name: plain(value) for name, value in keywords.items()})
        return function(*arguments, **keywords)

    checked.__signature__ = signature  # type: ignore[attr-defined]
    return checked


def given_for(settings: type, keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the keywords that are fields of a class of settings, with paths as strings."""
    given = {field.name: keywords[field.name] for field in fields(settings) if field.name in keywords}
    return {name: fspath(value) if isinstance(value, PathLike) else value for name, value in given.items()}


def reading_of(keywords: Mapping[str, Any]) -> Reading:
    """How files are read, from a function's keywords."""
    given = given_for(Reading, keywords)
    for name in ("text_field", "lexicon_field"):
        if isinstance(given.get(name), int):
            given[name] = str(given[name])
    return Reading(**given)


def where_of(keywords: Mapping[str, Any]) -> tuple[Where, ...]:
    """The conditions on documents. `{"genre": ["news", "blog"]}` stands for `genre=news` and `genre=blog`."""
    given = keywords.get("where")
    if not isinstance(given, Mapping):
        return () if given is None else tuple(map(Where.of, texts_of(given, "where", in_any_order=True)))
    return tuple(
        Where(field_name(str(name)), "=", as_value(json_cell(value)))
        for name, own in given.items()
        for value in (own if isinstance(plain(own), Iterable) and not isinstance(own, str) else [own])
    )


def mining_of(keywords: Mapping[str, Any]) -> Mining:
    """The settings of mining, gaps and scoring, from a function's keywords."""
    given = given_for(Mining, keywords)
    for name in EDGE_LISTS:
        if is_list_file(words := keywords.get(name)):
            given[name] = read_edge_words(path_of(words, name), reading_of(keywords))
        elif words is not None:
            given[name] = edge_words(listed_texts(texts_of(words, name, in_any_order=True), name))
    return Mining(**given, gaps=gaps_of(keywords), scoring=Scoring(**given_for(Scoring, keywords)))


def gaps_of(keywords: Mapping[str, Any]) -> Gaps:
    """What may fill a slot, from a function's keywords."""
    return Gaps(**given_for(Gaps, keywords))


def ranking_of(keywords: Mapping[str, Any]) -> Ranking:
    """The settings of ranking, from a function's keywords."""
    kinds = tuple(texts_of(keywords.get("kind", ()), "kind", in_any_order=True))
    return Ranking(**given_for(Ranking, keywords), kinds=kinds)


def workers_of(keywords: Mapping[str, Any]) -> Workers:
    """The threads and the progress bar, from a function's keywords."""
    if (jobs := keywords.get("jobs")) is not None:
        check_range("jobs", jobs, 1, 1024)
    return Workers(jobs, progress_bar if keywords.get("progress") else None)


def read_edge_words(path: str, reading: Reading) -> frozenset[str]:
    """The lemmas and tags in a file for `never_first` or `never_last`, or in its column for lexicons."""
    lines, field = read_list_lines(path, reading), reading.lexicon_field
    if field and (table := ListTable.of(display_name(path), lines, field)).has_field(field):
        lines = [cells[0] for cells in table.entries(field)]
    return edge_words(map(normalise, lines))
