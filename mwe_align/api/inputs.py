"""What the library takes for texts and for a lexicon."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import is_dataclass
from itertools import tee
from numbers import Real
from os import PathLike
from typing import Any, TypeGuard

from mwe_align.base.arguments import columns_of, is_meant_as_path, items_of, path_of, plain, unless_files
from mwe_align.base.entry import Entry
from mwe_align.base.errors import InputError
from mwe_align.formats.corpora.sources import Reading
from mwe_align.formats.corpora.token_lists import TokenList
from mwe_align.formats.lists.lexicons import Lexicon, LexiconRow, parse_lexicon, read_lexicon, score_of
from mwe_align.text.corpus import Fields

FilePath = str | PathLike[str]
Texts = Iterable[str] | Iterable[Sequence[str]]  # strings, or lists of tokens
LexiconLike = FilePath | Iterable[str | Entry | Mapping[str, Any]]
_TITLES = ("expression", "term", "phrase", "mwe", "pattern")
_SENTENCE_WORDS = 4  # a token seldom has so many


def texts_of(texts: object, name: str = "texts", in_any_order: bool = False) -> Iterator[str]:
    """Each of some strings, or the one string. A missing value, as in a column of a table, is an empty text.

    `name` is the argument's, for a message. A set will do if the texts may come `in_any_order`.
    """
    items = [texts] if isinstance(texts, str | bytes) else items_of(texts, name, in_any_order=in_any_order)
    for number, text in enumerate(items, 1):
        yield text if isinstance(text, str) else _text(text, f"{name}:{number}")


def running_texts(texts: object, name: str = "texts", in_any_order: bool = False) -> Iterator[str]:
    """`texts_of`, where the texts may be lists of tokens. Then each is a TokenList, a missing one too."""
    items = [texts] if isinstance(texts, str | bytes) else items_of(texts, name, in_any_order=in_any_order)
    read, ahead = tee(_text_or_tokens(item, f"{name}:{number}") for number, item in enumerate(items, 1))
    first = next((text for text in ahead if text or isinstance(text, TokenList)), "")
    del ahead  # or it would hold every text
    sizes = [len(token.split()) for token in first.tokens] if isinstance(first, TokenList) else []
    if 1 not in sizes and max(sizes, default=0) >= _SENTENCE_WORDS:
        remedy = "make each text one string or a list of words, and give several to find_batch or join_batch"
        raise InputError(f"{name}: has sentences in place of tokens; {remedy}")
    for number, text in enumerate(read, 1):
        if text and isinstance(text, TokenList) != isinstance(first, TokenList):
            raise InputError(f"{name}:{number}: mixes strings and lists of tokens; give all in one form")
        yield text or (TokenList([]) if isinstance(first, TokenList) else "")


def _text_or_tokens(item: Any, place: str) -> str:
    if not isinstance(item := plain(item), list | tuple) and getattr(item, "ndim", 0) != 1:
        return _text(item, place)
    if others := [type(token).__name__ for token in item if not isinstance(token, str)]:
        raise InputError(f"{place}: has a token that is {others[0]}, not a string; drop or convert it")
    return TokenList(list(map(str, item)))


def corpus_texts(texts: object, name: str = "texts") -> Iterator[str]:
    """`running_texts` of a corpus. Raises InputError if they are the names of its files."""
    is_path = is_meant_as_path if isinstance(texts, str) else os.path.exists
    return unless_files(running_texts(texts, name, True), name, "read_corpus({})", is_path)


def fields_of(metadata: Any, texts: Sequence[str]) -> list[Fields]:
    """The fields of each text, from a table or a mapping of columns. A cell that is the text is left out."""
    if (titles := list(metadata) if isinstance(metadata, Mapping) else columns_of(metadata)) is None:
        raise InputError(
            f'metadata: is {type(metadata).__name__}; give a data frame, or columns as in {{"genre": genres}}'
        )
    rows: list[dict[str, Any]] = [{} for _ in texts]
    for title in titles:
        name, column = f"metadata[{title!r}]", metadata[title]
        cells = [column] if isinstance(column, str) else list(items_of(column, name))
        if len(cells) != len(texts):
            raise InputError(f"{name}: has {len(cells):,} values for {len(texts):,} texts; give one for each")
        for row, text, cell in zip(rows, texts, map(json_cell, cells), strict=True):
            if not text or cell != text:
                row[str(title)] = cell
    return list(rows)


def json_cell(value: Any) -> Any:
    """A value of a data frame as JSON would hold it, with a date as `2020-01-31`."""
    if type(value).__name__ == "datetime64":  # which NumPy would turn into nanoseconds
        value = value.astype("M8[s]")
    if _is_missing(value := plain(value)):
        return None
    if isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return {str(key): json_cell(each) for key, each in value.items()}
    if isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0:
        return list(map(json_cell, value))
    return str(value).removesuffix(" 00:00:00")


def _is_missing(value: object) -> bool:
    is_nan = isinstance(value, Real) and value != value
    # By name, as pandas need not be there.
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")


def is_list_file(value: object) -> TypeGuard[FilePath]:
    """Whether an argument that takes strings or a file is the file. A word may be the name of a folder."""
    if isinstance(value, str):
        return is_meant_as_path(value) and not (value.isalpha() and os.path.isdir(value))  # noqa: PTH112
    return isinstance(value, PathLike)


def listed_texts(texts: Iterable[str], name: str) -> Iterator[str]:
    """The strings of a list. Raises InputError if they are the names of files."""
    return unless_files(texts, name, "one file, and not in a list, as in Path({})")


def lexicon_of(
    lexicon: LexiconLike, reading: Reading, name: str = "lexicon", among_others: bool = False
) -> Lexicon:
    """The lexicon in a file or a table, or that of some entries, rows or strings, which may be none."""
    if isinstance(lexicon, str | PathLike):
        return read_lexicon(path_of(lexicon, name), reading, among_others)
    given, field = _rows_of(lexicon, name, reading.lexicon_field), reading.lexicon_field
    rows = [_row(item, f"{name}:{number}", field) for number, item in enumerate(given, 1)]
    rows = [row for row in rows if row.expression]
    listed_texts((row.expression for row in rows), name)
    if any(row.status for row in rows):  # a review, which has its own rules
        return parse_lexicon(name, [json.dumps(row._asdict(), ensure_ascii=False) for row in rows])
    return Lexicon(name, rows)


def _rows_of(lexicon: Any, name: str, field: str | None) -> Iterable[object]:
    """The items of a lexicon. Those of a table, or of a mapping of columns, are its rows."""
    titles = list(lexicon) if isinstance(lexicon, Mapping) else columns_of(lexicon)
    if titles and (title := _title(titles, field)) is not None and not isinstance(lexicon[title], str):
        wanted = [each for each in titles if each == title or str(each).lower() in LexiconRow._fields]
        if isinstance(lexicon[title], Iterable):
            rows = zip(*(lexicon[each] for each in wanted), strict=False)
            return [_row(dict(zip(wanted, row, strict=True)), name, str(title), True) for row in rows]
    if titles and isinstance(lexicon, Mapping) and any(" " in str(key).strip() for key in titles):
        is_table = any(isinstance(each, Iterable) and not isinstance(each, str) for each in lexicon.values())
        lexicon = lexicon if is_table else titles  # phrases, with their counts or their translations
    return items_of(lexicon, name, "expression", in_any_order=name != "result")


def _title(titles: list[Any], field: str | None, by_name: bool = False) -> Any:
    """The title of the column that has the entries, or None."""
    if field and field.isdecimal() and not by_name:
        return titles[int(field) - 1] if 0 < int(field) <= len(titles) else None
    by_lower = {str(each).lower(): each for each in titles}
    wanted = [field.lower()] if field else _TITLES
    return next((by_lower[each] for each in wanted if each in by_lower), None)


def _row(item: Any, place: str, field: str | None, by_name: bool = False) -> LexiconRow:
    if isinstance(item, LexiconRow):
        return item
    if isinstance(item, Entry):
        return LexiconRow(item.expression, item.pattern, item.kind, score=score_of(item.score))
    cells = item._asdict() if hasattr(item, "_asdict") else vars(item) if is_dataclass(item) else item
    if not isinstance(cells, Mapping):
        return LexiconRow(_text(item, place).strip())
    if (title := _title(list(cells), field, by_name)) is None:
        raise InputError(f"{place}: has no {field or 'expression'!r}; give lexicon_field one of its keys")
    by_lower = {str(key).lower(): value for key, value in cells.items()}
    # The pattern of a row stands for its expression, and for no other column.
    is_own = str(title).lower() in _TITLES
    keys = [str(title).lower(), "pattern" if is_own else "", "kind", "status"]
    expression, pattern, kind, status = (
        _text(by_lower.get(key) if key else None, f"{place}: {key}").strip() for key in keys
    )
    return LexiconRow(expression or pattern, pattern, kind, status, score_of(plain(by_lower.get("score"))))


def _text(value: object, place: str) -> str:
    if isinstance(value := plain(value), str):
        return value
    if _is_missing(value):
        return ""
    remedy = "give files to read_corpus" if isinstance(value, PathLike) else "leave it out or convert it"
    if isinstance(value, Mapping):
        key = "text" if "text" in value else next(iter(value), "")
        remedy = f'give one field of each, as in [row["{key}"] for row in rows]'
    raise InputError(f"{place}: is {type(value).__name__}, not a string; {remedy}")
