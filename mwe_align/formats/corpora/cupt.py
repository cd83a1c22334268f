"""The expressions that are marked in a PARSEME .cupt file."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mwe_align.base.errors import InputError
from mwe_align.formats.corpora.conllu import ConlluRow, read_rows, read_sentences
from mwe_align.text.corpus import ConlluSentence

MWE_COLUMN = "PARSEME:MWE"
UNMARKED, UNANNOTATED = "*", "_"
_CODE = re.compile(r"([0-9]{1,9})(?::(.+))?")


class CuptExpression(NamedTuple):
    """One marked expression, with a category such as `VID`."""

    category: str
    places: tuple[int, ...]  # among the sentence's words, from 0


class CuptSentence(NamedTuple):
    """A sentence's first line in the file, its words and its expressions."""

    line: int
    words: list[ConlluRow]  # without ranges and empty nodes
    marked: list[CuptExpression]


def read_cupt(name: str, lines: Iterable[str]) -> Iterator[CuptSentence]:
    """Yield the sentences of a file's lines. `name` is the file's, for messages."""
    return (parse_sentence(name, sentence) for sentence in read_sentences(name, lines))


def parse_sentence(name: str, sentence: ConlluSentence) -> CuptSentence:
    """Read the codes of a sentence's column PARSEME:MWE."""
    numbered = list(read_rows(name, sentence))
    words: list[ConlluRow] = []
    places: dict[int, list[int]] = {}
    categories: dict[int, str] = {}
    for line, row in numbered:
        if MWE_COLUMN not in row:
            raise InputError(
                f"{name}:{line}: has no {MWE_COLUMN} column; give a .cupt file, not plain CoNLL-U"
            )
        if not row["ID"].isdecimal():
            continue
        for code in row[MWE_COLUMN].split(";") if row[MWE_COLUMN] not in (UNMARKED, UNANNOTATED) else ():
            if not (found := _CODE.fullmatch(code.strip())):
                raise InputError(
                    f"{name}:{line}: {code[:20]!r} is no {MWE_COLUMN} code; write *, 1:VID, 1 or 1;2:VID"
                )
            places.setdefault(int(found[1]), []).append(len(words))
            if found[2]:
                categories[int(found[1])] = found[2]
        words.append(row)
    marked = [
        CuptExpression(categories.get(number, ""), tuple(dict.fromkeys(at))) for number, at in places.items()
    ]
    return CuptSentence(numbered[0][0], words, marked)
