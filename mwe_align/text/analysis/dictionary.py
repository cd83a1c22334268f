"""A dictionary of forms and their lemmas, which answers for many words at once.

The entries are simplemma's. Its own loader takes up to four seconds to make a Python object of each, so its
file is unpacked by a kernel. That is why pyproject.toml bounds simplemma's version.
"""

import lzma
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from mwe_align.base.arrays import Ints, expand_ranges
from mwe_align.base.errors import InputError
from mwe_align.kernels.dictionary import Unpacked, fold_table, hash_lines, unpack_entries
from mwe_align.languages.profile import Profile

SIMPLEMMA = "simplemma:"
NO_LEMMA = -1
_SIGNATURE = b"SMFC1"
_ID_BITS = 21  # of a table's cell; the rest is a word's hash


def simplemma_file(profile: Profile) -> Path | None:
    """The file of the dictionary that the profile names or, if it names none, of that for its code."""
    package = find_spec("simplemma")
    assert package and package.origin
    code = (profile.dictionary or SIMPLEMMA + profile.code).removeprefix(SIMPLEMMA)
    path = Path(package.origin).parent / "strategies" / "dictionaries" / "data" / f"{code}.plzma"
    if not path.is_file() and profile.dictionary.startswith(SIMPLEMMA):
        raise InputError(f'{profile.lang}: simplemma has no dictionary {code!r}; write dictionary = ""')
    return path if path.is_file() else None


def read_entries(path: Path, folds: Ints) -> Unpacked:
    """The entries in one of simplemma's files."""
    content = lzma.decompress(path.read_bytes())
    if not content.startswith(_SIGNATURE):
        raise InputError(f"{path}: is from another version of simplemma; run: pip install 'simplemma==2.0.*'")
    packed = np.frombuffer(content, np.uint8, offset=len(_SIGNATURE) + 1)
    digits = packed[: np.argmax(packed[:10] < 128) + 1].tolist()  # seven bits each, the lowest first
    count = sum((digit & 127) << 7 * place for place, digit in enumerate(digits))
    return unpack_entries(packed[len(digits) :], count, bool(content[len(_SIGNATURE)] & 1), folds)


def as_lines(words: Sequence[str]) -> bytes:
    """Words as the lines of UTF-8 that the kernels take."""
    text = "\n".join([*words, ""])
    if text.count("\n") > len(words):
        return as_lines([word.replace("\n", " ") for word in words])
    return text.encode("utf-8", "surrogatepass")


class Dictionary:
    """Finds the lemmas of words that `Profile.fold` has folded. A lemma is an id, or else NO_LEMMA.

    `endings[id]` has a bit for each ending that the lemma's forms have, which tells a verb from a noun.
    `accents` gives a word back the accents that it lost in capitals, where the entries alone would mislead.
    """

    def __init__(self, profile: Profile) -> None:
        capitals = {old.upper(): new.capitalize() for old, new in profile.same_letters.items()}
        folds = fold_table(
            {old: new for old, new in capitals.items() if len(old) == 1} | {**profile.same_letters}
        )
        path, nothing = simplemma_file(profile) if profile.dictionary else None, np.zeros(0, np.int64)
        entries = read_entries(path, folds) if path else Unpacked(nothing, nothing, b"", nothing)
        # Some lemmas mark where their parts meet.
        text = profile.lower(entries.lemmas.translate(None, b"_ ").decode(errors="ignore")).encode()
        hashes, exact = hash_lines(text, folds), hash_lines(text, folds[:0])
        # Of `Straße` and `Strasse`, the spelling that folding changes is the more exact one.
        runs = np.concatenate([np.flatnonzero(hashes != exact), np.arange(len(hashes))])
        self._lemmas = _table(hashes[runs], np.arange(len(runs)))
        # A line for each lemma, and an empty one for NO_LEMMA. Strings would take five times the memory.
        self._text = np.frombuffer(text + b"\n", np.uint8)
        self._line_bounds = np.append(0, np.flatnonzero(self._text == ord("\n")) + 1).astype(np.int32)
        self._lines = np.append(runs, len(hashes)).astype(np.int32)
        lemma_of_run = _find(self._lemmas, hashes).astype(np.int32)
        self._forms = _table(entries.forms, lemma_of_run[entries.run])
        self.endings: Ints = np.zeros(len(runs) + 1, np.int64)
        np.bitwise_or.at(self.endings, lemma_of_run, entries.endings)
        self.accents: Mapping[str, str] = {}

    def lemmas_of(self, forms: Sequence[str]) -> Ints:
        """The id of each folded form's lemma. Letter case counts."""
        return _find(self._forms, hash_lines(as_lines(forms)))

    def ids_of(self, lemmas: Sequence[str]) -> Ints:
        """The id of each word, folded and in lower case, that is itself a lemma."""
        return _find(self._lemmas, hash_lines(as_lines(lemmas)))

    def spell(self, ids: Ints) -> list[str]:
        """The lemmas with these ids, in lower case but not folded. NO_LEMMA gives an empty string."""
        low, high = (self._line_bounds[self._lines[ids] + step] for step in (0, 1))
        return self._text[expand_ranges(low, high - low)[0]].tobytes().decode().split("\n")[:-1]


def _table(hashes: Ints, ids: Ints) -> Ints:
    """A hash table as one sorted array. A cell has a hash in its high bits, and an id in its low ones."""
    cells = np.append(hashes, np.iinfo(np.int64).max)  # so that no search runs off the end
    cells[:-1] &= -1 << _ID_BITS
    cells[:-1] |= ids
    cells.sort()
    return cells


def _find(table: Ints, hashes: Ints) -> Ints:
    """The lowest id that a `_table` has for each hash, or NO_LEMMA."""
    wanted = hashes >> _ID_BITS << _ID_BITS
    order = wanted.argsort()  # a search in order stays in the processor's cache
    ids = np.empty(len(wanted), np.int64)
    ids[order] = table[table.searchsorted(wanted[order])] ^ wanted[order]
    return np.where(ids >> _ID_BITS == 0, ids, NO_LEMMA)
