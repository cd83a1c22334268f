"""The fields of documents, such as `genre`: their names and values, and a corpus grouped by one."""

import functools
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.base.errors import InputError
from mwe_align.base.settings import MAX_GROUPS
from mwe_align.text.corpus import Corpus, Fields, Passage, Vocabulary
from mwe_align.text.documents import first_tokens
from mwe_align.text.spelling import field_name, fold_case, normalise

FOLDER = "folder"  # every file has this field, unless a column has the name
_LISTED = 30  # names or values in a message
_WHOLE_NUMBER = re.compile(r"(-?[0-9]+)\.0")  # as a data frame with a gap in the column saves it
_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*|,(?![0-9]{3}$)[0-9]+)?|\.[0-9]+)(?:e[-+]?[0-9]+)?")


@functools.lru_cache(1 << 12)
def value_key(value: str) -> str:
    """What values share that count as one: `News` and `news` give `news`."""
    return fold_case(normalise(value))


def number_in(value: str) -> float | None:
    """The number that a value is, or None. `2,5` is one, but `2,500` may be two."""
    return float(value.replace(",", ".")) if _NUMBER.fullmatch(value.lower()) else None


def value_order(value: str) -> tuple[Any, ...]:
    """The key for sorting values: numbers, then texts with `a9` before `a10`, and the empty one last."""
    number, runs = number_in(value), re.split(r"([0-9]{1,18})", value_key(value))
    return (
        not value,
        number is None,
        number or 0,
        [int(run) if at % 2 else run for at, run in enumerate(runs)],
    )


def as_value(cell: Any) -> str:
    """A cell as text on one line."""
    if isinstance(cell, list):
        return ", ".join(map(as_value, cell))
    if cell is None or cell != cell:
        return ""
    text = " ".join((cell if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False)).split())
    return found[1] if text.endswith(".0") and (found := _WHOLE_NUMBER.fullmatch(text)) else text


def listing(texts: Iterable[str]) -> str:
    """The first names or values, for a message."""
    first = [repr(text if len(text) <= 30 else f"{text[:29]}…") for text in islice(texts, _LISTED + 1)]
    return ", ".join(first[:_LISTED]) + " and more" * (len(first) > _LISTED)


class Stretch(NamedTuple):
    """Some lines of a passage that have the same fields."""

    line: int  # the first, from 0
    cells: Mapping[str, Any]  # by `field_name`, with `meta.year` for one that is nested


def stretches_of(passage: Passage) -> Iterator[Stretch]:
    """A passage's stretches, of which there is at least one."""
    earlier = None
    for line, fields in enumerate(passage.fields or [{}]):
        if fields is not earlier:
            cells = {FOLDER: passage.folder} if passage.folder else {}
            yield Stretch(line, cells | dict(_flat(earlier := fields, "")))


def _flat(fields: Fields, prefix: str) -> Iterator[tuple[str, Any]]:
    for title, cell in fields.items():
        if isinstance(cell, dict):
            yield from _flat(cell, f"{prefix}{field_name(title)}.")
        else:
            yield prefix + field_name(title), cell


def no_field_error(name: str, names: Iterable[str]) -> InputError:
    """`names` are the fields that the corpus has."""
    known = sorted(names)
    if set(known) - {FOLDER}:
        return InputError(f"the corpus has no field {name[:40]!r}; give one of {listing(known)}")
    return InputError(
        f"the corpus has no field {name[:40]!r}{f', only {FOLDER!r}' * bool(known)}; give a table, "
        "a vertical file or CoNLL-U that has it, make an older index again, or give analyse metadata="
    )


class FieldValues(NamedTuple):
    """One field's value for each token of a corpus."""

    name: str
    values: list[str]
    starts: Ints  # the first token of each stretch
    numbers: Ints  # the place in `values` of each stretch's

    def at(self, tokens: Ints) -> Ints:
        """The place in `values` of each token's."""
        return self.numbers[self.starts.searchsorted(tokens, "right") - 1]

    @property
    def titles(self) -> list[str]:
        """The name of each value's column: `genre=news`."""
        return [f"{self.name}={value}" for value in self.values]


def values_of(corpus: Corpus, title: str) -> FieldValues:
    """A field's values as they are written. Raises InputError if no document has it."""
    name, names, values, starts, numbers = field_name(title), set[str](), Vocabulary(), [], list[int]()
    for passage, (low, high) in zip(corpus.passages, pairwise(corpus.passage_bounds.tolist()), strict=True):
        lines = []
        for line, cells in stretches_of(passage):
            names.update(cells)
            lines.append(line)
            numbers.append(values.add(as_value(cells.get(name))))
        starts.append(low + first_tokens(passage, corpus.start[low:high], lines))
    if name not in names:
        raise no_field_error(title, names)
    return FieldValues(name, values.strings, np.concatenate(starts), np.array(numbers))


def grouped_by(corpus: Corpus, title: str) -> FieldValues:
    """`values_of`, sorted, with those that differ only in letter case as one, in their commonest spelling."""
    name, values, starts, numbers = values_of(corpus, title)
    has_text = np.diff(starts, append=len(corpus.form)) > 0
    counts = Counter(map(values.__getitem__, numbers[has_text].tolist()))
    spelling = {value_key(each): each for each in sorted(counts, key=lambda each: (counts[each], each))}
    if len(spelling) > MAX_GROUPS:
        raise InputError(
            f"the field {name!r} has {len(spelling):,} values, past the limit of {MAX_GROUPS}; "
            "give a coarser field, or narrow the corpus with --where"
        )
    shown = sorted(spelling.values(), key=value_order)
    places = {value_key(value): at for at, value in enumerate(shown)}
    renumbered = np.array([places.get(value_key(value), 0) for value in values])
    return FieldValues(name, shown, starts[has_text], renumbered[numbers[has_text]])
