"""The built-in tagger: what is known of each form, weighed against its neighbours."""

import functools
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from mwe_align.base.arrays import Ints
from mwe_align.base.errors import InputError, check_memory
from mwe_align.base.tags import Tag
from mwe_align.kernels.lexicon import Lexicon
from mwe_align.kernels.tagger import FIXED, OPEN, TAG_COLUMNS, tag_tokens
from mwe_align.text.analysis.dictionary import as_lines
from mwe_align.text.spelling import LINKS

ATTRIBUTES = 6
FORMAT_VERSION = 1

# Takes forms and their lemmas, as far as those are known without a tag. Gives five columns of attributes.
Describer = Callable[[Sequence[str], Sequence[str]], Sequence[Sequence[int] | Ints]]


def read_tagger(path: Path) -> dict[str, Ints]:
    """The arrays in a file that `bin/fit_tagger.py` wrote. Raises InputError if it is not one."""
    try:
        with np.load(path) as file:
            arrays = dict(file)
        version = int(arrays.get("version", 1))
    except Exception as error:  # a damaged archive fails in many ways
        check_memory(error)
        raise damaged_tagger(path) from None
    if version > FORMAT_VERSION:
        raise InputError(f"{path}: was fitted by a later mwe-align; upgrade to read it")
    return arrays


def weights_in(arrays: Mapping[str, Ints], name: str, path: Path, rows: int | None = None) -> Ints:
    """The table of weights called `name` in a tagger's arrays, with `rows` rows if that is given.

    Kernels check no bounds, so a table of the wrong shape raises InputError here.
    """
    weights = arrays.get(name)
    if weights is None or weights.dtype != np.int8 or weights.shape[1:] != (TAG_COLUMNS,):
        raise damaged_tagger(path)
    if len(weights).bit_count() != 1 or len(weights) != (rows or len(weights)):
        raise damaged_tagger(path)
    return np.ascontiguousarray(weights)


def damaged_tagger(path: Path) -> InputError:
    return InputError(f"{path}: is not a tagger, or is damaged; make it again with bin/fit_tagger.py")


class WordTagger:
    """Gives universal tags to tokens, by fitted weights."""

    def __init__(self, describe: Describer, weights: Ints) -> None:
        self._describe, self._weights = describe, weights

    def attributes(self, forms: list[str], lemmas: list[str], fixed: list[Tag | None]) -> Ints:
        """A row of what the tagger knows for each form. `fixed` holds the tags that spelling gives."""
        rows = np.full((len(forms), ATTRIBUTES), OPEN, np.uint32)
        for column, values in enumerate(self._describe(forms, lemmas), FIXED + 1):
            rows[:, column] = values
        if marks := [row for row, tag in enumerate(fixed) if tag is not None]:
            rows[marks] = [_fixed_row(fixed[row], forms[row] in LINKS) for row in marks]
        return rows

    def tag(self, attributes: Ints, forms: Ints, opens: Ints) -> NDArray[np.uint8]:
        """A tag for each token.

        `forms` are their rows in `attributes`, and `opens` is set where a clause starts.
        """
        tags = np.empty(len(forms), np.uint8)
        tag_tokens(attributes, forms, opens, self._weights, tags)
        return tags


def describe_by_lexicon(lexicon: Lexicon, forms: Sequence[str], lemmas: Sequence[str]) -> list[Ints]:
    """The Describer for English, once it is given a lexicon of words and their commonest tags."""
    lowers = list(map(str.lower, forms))
    plain = [  # without capitals for emphasis
        lower if form.isupper() and len(form) > 1 and form != "US" and lexicon.tag_of(lower) else form
        for form, lower in zip(forms, lowers, strict=True)
    ]
    word, entry, family, suffix = lexicon.describe(as_lines([*plain, *lowers, *lemmas]), len(forms))
    shapes = [(1 if form.isalpha() else 5) + form[0].isupper() + 2 * form.isupper() for form in plain]
    family[:] = [_family_sum(lexicon, each) for each in family.tolist()]
    return [word, entry, family, suffix, np.array(shapes)]


@functools.cache
def _family_sum(lexicon: Lexicon, family: int) -> int:
    *tags, has_past = family.to_bytes(4, "little")
    return crc32(" ".join(map(str, [*map(lexicon.tags.__getitem__, tags), bool(has_past)])).encode())


@functools.cache
def _fixed_row(tag: Tag, is_hyphen: bool) -> tuple[int, ...]:
    return int(tag), *[crc32(f"{tag.name}{is_hyphen}".encode())] * (ATTRIBUTES - 1)
