"""Narrows a corpus to the documents that meet conditions such as `genre=news` and `year>=2000`."""

import operator
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from mwe_align.base.arrays import Flags, Ints, bounds_of
from mwe_align.base.errors import InputError, UsageError, notices
from mwe_align.base.settings import MAX_GROUPS
from mwe_align.text.corpus import Corpus, Passage, Vocabulary
from mwe_align.text.documents import line_starts
from mwe_align.text.fields import (
    FOLDER,
    as_value,
    listing,
    no_field_error,
    number_in,
    stretches_of,
    value_key,
    value_order,
)
from mwe_align.text.spelling import field_name

_CONDITION = re.compile(r"""([^=!<>]+)(==?|!=|[<>]=?)(?![=<>])\s*(["']?)(.*?)\3\s*""", re.DOTALL)
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_DATE = re.compile(r"[0-9]{4}(?:[-/.](?:0?[1-9]|1[0-2])(?:[-/.][0-9]{1,2}(?:[T ][0-9].*)?)?)?")
_REMEDY = 'give FIELD=VALUE, or one of != < <= > >= in quotes, as in "year>=2000"'


class Where(NamedTuple):
    """One condition on a field."""

    name: str
    operator: str
    value: str

    def __str__(self) -> str:
        return "".join(self)

    @staticmethod
    def of(text: str) -> "Where":
        if not (found := _CONDITION.fullmatch(text)) or not found[1].strip():
            raise UsageError(f"--where {text[:60]!r} is no condition; {_REMEDY}")
        where = Where(field_name(found[1]), found[2].replace("==", "="), as_value(found[4]))
        if where.operator in _COMPARISONS and where.order_of(where.value) is None:
            raise UsageError(
                f"--where {text[:60]!r} has no order; give a number, a date such as 2020-01-31, or a word"
            )
        return where

    def names(self, value: str) -> bool:
        """Whether a document's value is this one. A folder holds those below it."""
        own, other = value_key(self.value), value_key(value)
        return f"/{own.rstrip('/')}/" in f"/{other}/" if self.name == FOLDER else own == other

    def order_of(self, value: str) -> int | None:
        """-1, 0 or 1 as a value is below, at or above this one, or None if the two are not of one sort.

        A date is at the year or the month that holds it.
        """
        both: list[Any] = [number_in(value), number_in(self.value)]
        if None in both and _DATE.fullmatch(value) and _DATE.fullmatch(self.value):
            both = [list(map(int, re.findall("[0-9]{1,9}", each))) for each in (value, self.value)]
            both = [each[: min(map(len, both))] for each in both]
        elif value[:1].isalpha() and self.value[:1].isalpha():
            both = [value_order(value), value_order(self.value)]
        return None if None in both else (both[0] > both[1]) - (both[0] < both[1])


class Selection:
    """Keeps what meets all conditions, where several values for one field's `=` are a choice.

    Give it the passages of one corpus in order, through `passages` or `parts`, and all results to `checked`.
    """

    def __init__(self, conditions: Sequence[Where]) -> None:
        self._conditions, self._names = conditions, set[str]()
        self._values = {each.name: dict[str, bool]() for each in conditions}  # the first, with their verdicts
        self._unseen = list(conditions)  # those that no value has yet made sense of
        self._unordered: dict[str, str] = {}  # for a field, a value that could not be compared
        self._opens_file = self._opens_document = False  # the next line that is kept

    def passages(self, passages: Iterable[Passage]) -> Iterator[Passage]:
        """What is kept of each passage, if anything."""
        for passage in passages:
            if (kept := self._kept_lines(passage)).any():
                yield self._narrowed(passage, kept)

    def parts(self, parts: Iterable[Corpus]) -> Iterator[Corpus]:
        """`passages`, for parts of one passage each. A result has just its own words as vocabularies."""
        for part in parts:
            (passage,) = part.passages
            if (kept := self._kept_lines(passage)).any():
                shift = _shifts(passage, kept)
                line = np.searchsorted(line_starts(passage), part.start, "right") - 1 if passage.fields else 0
                yield _with_tokens(part, self._narrowed(passage, kept), kept[line], shift[line])

    def checked(self, parts: Iterable[Corpus]) -> Iterator[Corpus]:
        """The parts, of which none comes before every field and value is known to exist."""
        held, has_text = [], False
        for part in parts:
            held.append(part)
            has_text = has_text or len(part.form) > 0
            if has_text and not self._unseen:
                yield from held
                held = []
        for where in self._unseen:
            raise self._unseen_error(where)
        if not has_text:
            asked = " and ".join(map(str, self._conditions))
            has = "; ".join(f"{name} has {self._listing(name)}" for name in self._values)
            raise InputError(f"no text has {asked[:200]}; widen --where: {has}")
        for name, value in self._unordered.items():
            notices.warning(f"--where left out what it cannot compare in {name}, such as {value[:40]!r}")

    def _unseen_error(self, where: Where) -> InputError:
        if where.name not in self._names:
            return no_field_error(where.name, self._names)
        if where.operator in _COMPARISONS:
            return InputError(
                f"{where.value[:40]!r} cannot be compared with the values of {where.name}, which are "
                f"{self._listing(where.name)}; give numbers, dates such as 2020-01-31, or words on both sides"
            )
        several = " (for several, repeat --where)" * any(mark in where.value for mark in ",|")
        return InputError(
            f"no document has {where.name}={where.value[:40]}; "
            f"give one of {self._listing(where.name)}{several}"
        )

    def _listing(self, name: str) -> str:
        return listing(sorted(self._values[name], key=value_order))

    def _kept_lines(self, passage: Passage) -> Flags:
        """A flag for each of `passage.fields`, or just one if it has none."""
        self._opens_file |= not passage.offset
        lines, verdicts = zip(
            *((line, self._keeps(cells)) for line, cells in stretches_of(passage)), strict=True
        )
        kept = np.repeat(verdicts, np.diff(lines, append=len(passage.fields) or 1))
        self._opens_document |= not kept.any() and bool(passage.documents)
        return kept

    def _keeps(self, cells: Mapping[str, Any]) -> bool:
        self._names.update(cells if self._unseen else ())
        verdicts = [self._verdict(name, as_value(cells.get(name))) for name in self._values]
        return all(verdicts)

    def _verdict(self, name: str, value: str) -> bool:
        if (verdict := (known := self._values[name]).get(value)) is not None:
            return verdict
        choices, others = [], []
        for where in (each for each in self._conditions if each.name == name):
            if where.operator in _COMPARISONS:
                makes_sense = (order := where.order_of(value)) is not None
                others.append(order is not None and _COMPARISONS[where.operator](order, 0))
                if value and not makes_sense:
                    self._unordered.setdefault(name, value)
            elif where.operator == "=":
                choices.append(makes_sense := where.names(value))
            else:
                others.append(not (makes_sense := where.names(value)))
            # A missing field has the empty value too, so it takes another to show that the field exists.
            if (makes_sense if where.value else value) and where in self._unseen:
                self._unseen.remove(where)
        verdict = all(others) and any(choices or [True])
        if len(known) <= MAX_GROUPS:
            known[value] = verdict
        return verdict

    def _narrowed(self, passage: Passage, kept: Flags) -> Passage:
        """The passage with just the flagged lines. Where a document's first is gone, the next opens it."""
        if self._opens_file:
            passage, self._opens_file = replace(passage, offset=0), False
        opening = [*[0] * self._opens_document, *(passage.documents or ())]
        self._opens_document = False
        if not passage.fields:
            return passage
        flags, before = kept.tolist(), bounds_of(kept)
        documents = sorted(set(before[opening].tolist()))
        if documents[-1:] == [before[-1]]:
            self._opens_document, documents = True, documents[:-1]
        moved = zip(
            compress(passage.sentences or (), flags), _shifts(passage, kept)[kept].tolist(), strict=False
        )
        sentences = [
            [each._replace(start=each.start - shift, end=each.end - shift) for each in tokens]
            for tokens, shift in moved
        ]
        return replace(
            passage,
            text="".join(f"{line}\n" for line in compress(passage.text.split("\n"), flags)),
            first_line=passage.line_number(flags.index(True)),
            line_numbers=list(compress(passage.line_numbers or (), flags)),
            sentences=sentences or None,
            conllu=list(compress(passage.conllu or (), flags)) or None,
            documents=documents,
            fields=list(compress(passage.fields, flags)),
        )


def _shifts(passage: Passage, kept: Flags) -> Ints:
    """For each line, how many characters before it are dropped."""
    lengths = np.diff(line_starts(passage))[: len(kept)] if passage.fields else 0
    return bounds_of(lengths * ~kept)[:-1].astype(np.int32)


def _with_tokens(part: Corpus, passage: Passage, kept: Any, shift: Any) -> Corpus:
    """The part with another passage, and just the flagged tokens, moved back by `shift`."""
    kept = np.broadcast_to(kept, len(part.form))
    (forms, form), (lemmas, lemma) = (
        np.unique(each[kept], return_inverse=True) for each in (part.form, part.lemma)
    )
    return replace(
        part,
        forms=Vocabulary(map(part.forms.strings.__getitem__, forms.tolist())),
        lemmas=Vocabulary(map(part.lemmas.strings.__getitem__, lemmas.tolist())),
        passages=[passage],
        passage_bounds=np.array([0, len(form)]),
        sentence_bounds=np.unique(bounds_of(kept)[part.sentence_bounds]),
        form=form.astype(np.int32),
        lemma=lemma.astype(np.int32),
        tag=part.tag[kept],
        start=(part.start - shift)[kept],
        end=(part.end[:] - shift)[kept],
    )
