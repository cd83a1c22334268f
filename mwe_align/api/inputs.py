"""What the library takes for texts and for a lexicon."""

from collections.abc import Iterable, Iterator
from numbers import Real
from os import PathLike, fspath
from typing import Any

from mwe_align.base.entry import Entry
from mwe_align.base.errors import InputError
from mwe_align.formats.corpora.sources import Reading
from mwe_align.formats.lists.lexicons import Lexicon, LexiconRow, read_lexicon

FilePath = str | PathLike[str]
LexiconLike = FilePath | Iterable[str | Entry]


def texts_of(texts: object, name: str = "texts") -> Iterator[str]:
    """Each of some strings, or the one string. A missing value, as in a column of a table, is an empty text.

    `name` is the argument's, for a message.
    """
    for number, text in enumerate(_items(texts, name, "text"), 1):
        yield text if isinstance(text, str) else _missing_text(text, f"{name}:{number}")


def lexicon_of(
    lexicon: LexiconLike, reading: Reading, name: str = "lexicon", among_others: bool = False
) -> Lexicon:
    """The lexicon in a file, or that of some entries or strings, which may be none."""
    if isinstance(lexicon, str | PathLike):
        return read_lexicon(fspath(lexicon), reading, among_others)
    rows = []
    for number, item in enumerate(_items(lexicon, name, "expression"), 1):
        if isinstance(item, Entry):
            rows.append(LexiconRow(item.expression, item.pattern, item.kind))
        elif text := (item if isinstance(item, str) else _missing_text(item, f"{name}:{number}")).strip():
            rows.append(LexiconRow(text))
    return Lexicon(name, rows)


def _items(value: Any, name: str, usual_column: str) -> Iterable[object]:
    if isinstance(value, str):
        return [value]
    if hasattr(type(value), "columns"):  # a data frame, of pandas or another library
        columns = list(value.columns)
        column = columns[0] if columns and usual_column not in columns else usual_column
        key = f'"{column}"' if isinstance(column, str) else column
        raise InputError(f"{name}: is a whole table; give one column of it, such as df[{key}]")
    if isinstance(value, bytes) or not (hasattr(value, "__iter__") or hasattr(value, "__getitem__")):
        raise _not_a_string(value, name)
    items: Iterable[object] = value
    return items


def _missing_text(value: object, place: str) -> str:
    is_nan = isinstance(value, Real) and value != value
    if value is None or is_nan or type(value).__name__ in ("NAType", "NaTType"):  # pandas need not be there
        return ""
    raise _not_a_string(value, place)


def _not_a_string(value: object, place: str) -> InputError:
    remedy = "give files to read_corpus" if isinstance(value, PathLike) else "leave it out or convert it"
    return InputError(f"{place}: is {type(value).__name__}, not a string; {remedy}")
