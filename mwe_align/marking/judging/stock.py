"""What ships with a language for `mwe find`: its expressions, facts about its words, and the judge's weights.

`bin/build_lexicons.py` writes the first two, and `bin/fit_judge.py` the last.
"""

import functools
import gzip
from enum import IntFlag
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Floats, Ints
from mwe_align.base.errors import InputError
from mwe_align.formats.lists.lexicons import NO_SCORE, Lexicon, LexiconRow
from mwe_align.kernels.cues import CELL_BITS
from mwe_align.languages.profile import BUILT_IN, GENERAL, profile_of

EXPRESSIONS_FILE, WORDS_FILE, WEIGHTS_FILE = "expressions.tsv.gz", "words.tsv.gz", "judge.npz"
WEIGHT_STEP = 1 / 64  # that file has whole multiples of this
EXPRESSION_TITLES, WORD_TITLES = ("expression", "kind", "sources", "sought"), ("word", "facts")


class Source(IntFlag):
    """What speaks for an entry."""

    WRITTEN = 1  # the model-written list has it
    OFTEN_LITERAL = 2  # and says that its words also meet in their plain sense
    WORDNET = 4
    WIKTIONARY = 8
    MINED = 16  # `extract` lists it
    MINED_HIGH = 32  # and is sure of it


class Stock(NamedTuple):
    """A language's built-in lexicon, which is empty if it has none."""

    entries: list[LexiconRow]
    sought: Lexicon  # the same, but a second row may have another order: `se dar cuenta` for `darse cuenta`
    sources: Ints  # for each entry
    words: dict[str, str]  # a number for each word in lower case, which `traits.word_facts` made


def check_stock(lang: str) -> None:
    """Raise InputError unless the language has a built-in lexicon."""
    if not (_folder(lang) / EXPRESSIONS_FILE).is_file():
        codes = ", ".join(sorted(path.parent.name for path in BUILT_IN.glob(f"*/{EXPRESSIONS_FILE}")))
        raise InputError(
            f"there is no built-in lexicon for {profile_of(lang).name or lang}, only for {codes}; "
            "make one from a corpus with mwe extract, and give that to mwe annotate"
        )


@functools.cache
def stock_of(lang: str) -> Stock:
    """The files of a language, read once."""
    expressions, kinds, sources, others = _columns(_folder(lang) / EXPRESSIONS_FILE, len(EXPRESSION_TITLES))
    cells = zip(expressions, repeat(""), kinds, repeat(""), repeat(NO_SCORE))
    rows = list(map(tuple.__new__, repeat(LexiconRow), cells))  # far quicker than its own constructor
    sought = [
        row._replace(expression=other) if other else row for row, other in zip(rows, others, strict=True)
    ]
    words = dict(zip(*_columns(_folder(lang) / WORDS_FILE, len(WORD_TITLES)), strict=True))
    return Stock(
        rows, Lexicon("built-in lexicon", sought), np.array(list(map(int, sources)), np.int32), words
    )


@functools.cache
def weights_of(lang: str) -> Floats:
    """The judge's weights for a language: its own, or else those that were fitted on all languages."""
    path = _folder(lang) / WEIGHTS_FILE
    weights = np.zeros(1 << CELL_BITS, np.float32)
    with np.load(path if path.is_file() else GENERAL / WEIGHTS_FILE) as arrays:
        weights[arrays["strides"].cumsum()] = arrays["steps"] * WEIGHT_STEP  # the file leaves out the zeros
    return weights


def _folder(lang: str) -> Path:
    """Only ours are read. A user's copy of `fr` has the code `fr` too, and so keeps these files."""
    return BUILT_IN / profile_of(lang).code


def _columns(path: Path, width: int) -> list[list[str]]:
    text = gzip.decompress(path.read_bytes()).decode() if path.is_file() else ""
    cells = text.replace("\n", "\t").split("\t")[width:-1]
    return [cells[column::width] for column in range(width)]
