"""An analysed corpus in one file, whose columns are mapped into memory as they stand.

The layout of version 1, all little-endian:
    INDEX_SIGNATURE; the version, the CRC-32 of all that follows the prefix, and the header's size (`_PREFIX`)
    the header, JSON: the language, the analyser, both vocabularies, the passages, each section's size and,
        unless the first release wrote it, which passages hold the rows of a table; in later ones, the
        passages' order for mining, and the files of a user's language
    the sections, in the order of `_SECTIONS`, each padded to a multiple of 8 bytes, as is the header
"""

import json
import mmap
import struct
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, cast, overload

import numpy as np

from mwe_align.base.arrays import Ints, bounds_of
from mwe_align.base.errors import InputError, notices
from mwe_align.base.settings import Analysis, language_code
from mwe_align.base.tags import Tag
from mwe_align.formats.carrying import packed_language, unpacked
from mwe_align.formats.folders import is_file
from mwe_align.formats.naming import SourceNames, bare_name, is_located, visible_files
from mwe_align.formats.reading import INDEX_SIGNATURE, STDIN, first_bytes, format_suffix, is_url, read_bytes
from mwe_align.languages.profile import profile_of
from mwe_align.text.corpus import ConlluSentence, Corpus, Passage, Vocabulary, name_order, passage_order

VERSION = 1
_PREFIX = struct.Struct(f"<{len(INDEX_SIGNATURE)}sIIQ")
_COLUMNS = {
    "passage_bounds": "<i8",
    "sentence_bounds": "<i8",
    "form": "<i4",
    "lemma": "<i4",
    "tag": "u1",
    "start": "<i4",
    "end": "<i4",
}
# Each passage has two runs of bytes in `texts`: its text, and the JSON of its line numbers and CoNLL-U lines.
_SECTIONS = _COLUMNS | {"text_bounds": "<i8", "texts": "u1"}


def write_index(corpus: Corpus, file: BinaryIO) -> None:
    """Write a corpus with its text, in the layout above."""
    texts = [
        text.encode("utf-8", "surrogatepass")
        for passage in corpus.passages
        for text in (passage.text, json.dumps([list(passage.line_numbers or ()), passage.conllu]))
    ]
    arrays = {name: getattr(corpus, name) for name in _COLUMNS}
    arrays["text_bounds"] = bounds_of(np.array([len(text) for text in texts]))
    header = {
        "lang": bare_name(corpus.lang),
        "language_files": packed_language(corpus.lang) if is_located(corpus.lang) else None,
        "analyser": corpus.analyser,
        "forms": corpus.forms.strings,
        "lemmas": corpus.lemmas.strings,
        "passages": [[each.source, each.first_line, each.offset, each.wrapped] for each in corpus.passages],
        "rows": [passage.holds_rows for passage in corpus.passages],
        "order": passage_order(corpus),
        "sizes": {name: len(array) for name, array in arrays.items()} | {"texts": sum(map(len, texts))},
    }
    sections = [
        np.ascontiguousarray(array, _SECTIONS[name]).view(np.uint8).data for name, array in arrays.items()
    ]
    parts = [memoryview(json.dumps(header).encode()), *sections]
    padded = [each for part in parts for each in (part, memoryview(bytes(-len(part) % 8)))]
    padded += map(memoryview, [*texts, bytes(-sum(map(len, texts)) % 8)])
    checksum = 0
    for part in padded:
        checksum = zlib.crc32(part, checksum)
    file.write(_PREFIX.pack(INDEX_SIGNATURE, VERSION, checksum, len(parts[0])))
    file.writelines(padded)


def is_index(path: str) -> bool:
    """Whether a path names an index.

    A pipe never does, because looking would use up its start. A URL goes by its suffix.
    """
    if is_url(path):
        return format_suffix(path) == "mwi"
    return path != STDIN and is_file(path) and first_bytes(path, len(INDEX_SIGNATURE)) == INDEX_SIGNATURE


def read_index(path: str, lang: str = "") -> Corpus:
    """The corpus in an index file. Raises InputError if it is damaged or of a later version.

    If `lang` is a folder with the name of its language, that is used, and not the copy that the index holds.
    """
    content = _content(path)
    if len(content) < _PREFIX.size or content[: len(INDEX_SIGNATURE)] != INDEX_SIGNATURE:
        raise _damaged(path)
    _, version, checksum, header_size = _PREFIX.unpack_from(content)
    if version > VERSION:
        raise InputError(
            f"{path}: is an index of version {version}, from a later mwe-align; upgrade to read it"
        )
    if zlib.crc32(memoryview(content)[_PREFIX.size :]) != checksum:
        raise _damaged(path)
    try:
        header = json.loads(content[_PREFIX.size : _PREFIX.size + header_size])
        at, arrays = _PREFIX.size + header_size, dict[str, Any]()
        for name, kind in _SECTIONS.items():
            at += -at % 8
            arrays[name] = np.frombuffer(content, kind, header["sizes"][name], at)
            at += arrays[name].nbytes
        passages = _StoredPassages(path, header, arrays.pop("text_bounds"), arrays.pop("texts"))
        forms, lemmas = Vocabulary(header["forms"]), Vocabulary(header["lemmas"])
        own = str(header["lang"])
        if (files := header.get("language_files")) is not None:
            own = lang if is_located(lang) and bare_name(lang) == own else unpacked(own, dict(files))
        corpus = Corpus(own, str(header["analyser"]), forms, lemmas, passages, **arrays)
        if _is_sound(corpus) and sorted(passages.order) == list(range(len(passages))):
            return corpus
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
        pass
    raise _damaged(path)


def open_index(path: str, analysis: Analysis) -> Corpus:
    """`read_index`, with a notice if the user asked for another analysis than the stored one."""
    corpus = read_index(path, language_code(analysis.lang))
    if analysis.model or (
        analysis.lang != Analysis.lang and profile_of(language_code(analysis.lang)).lang != corpus.lang
    ):
        notices.warning(
            f"{path}: an index keeps its own analysis ({corpus.lang}, {corpus.analyser}); "
            "to change that, make it again with mwe index"
        )
    return corpus


def names_held(path: str) -> list[str] | None:
    """What `SourceNames` must know of one of a corpus's paths."""
    if is_index(path):
        return cast(_StoredPassages, read_index(path).passages).names
    return visible_files(path)


def _content(path: str) -> mmap.mmap | bytearray:
    with suppress(OSError), Path(path).open("rb") as file:  # a URL and some file systems cannot be mapped
        if file.read(len(INDEX_SIGNATURE)) == INDEX_SIGNATURE:
            # A private mapping gives writable arrays, which spares Numba a second copy of each kernel.
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
    return bytearray().join(read_bytes(path))


def _is_sound(corpus: Corpus) -> bool:
    """Whether all ids and bounds are in range. Kernels check none, so a bad one would crash them."""
    size = len(corpus.form)
    limits = ((corpus.form, len(corpus.forms)), (corpus.lemma, len(corpus.lemmas)), (corpus.tag, len(Tag)))
    return (
        all(len(column) == size for column in (corpus.lemma, corpus.tag, corpus.start, corpus.end))
        and all(not size or (column.min() >= 0 and column.max() < limit) for column, limit in limits)
        and all(
            bounds[0] == 0 and bounds[-1] == size and np.diff(bounds).min(initial=least) >= least
            for bounds, least in ((corpus.passage_bounds, 0), (corpus.sentence_bounds, 1))
        )
        and len(corpus.passage_bounds) == len(corpus.passages) + 1 > 1
        and set(map(type, chain(corpus.forms.strings, corpus.lemmas.strings))) <= {str}
    )


def _damaged(path: str) -> InputError:
    return InputError(f"{path}: the index is damaged or cut short; make it again with mwe index")


class _StoredPassages(Sequence[Passage]):
    """Decodes a passage when it is first asked for."""

    def __init__(self, path: str, header: dict[str, Any], bounds: Ints, texts: Ints) -> None:
        self._path, self._places, self._bounds, self._texts = path, header["passages"], bounds, texts
        self._holds_rows = header.get("rows")
        sources = [str(source) for source, *_ in self._places]
        by_name = sorted(range(len(sources)), key=lambda number: name_order(sources[number]))
        self.order = list(map(int, header.get("order", by_name)))
        # Earlier releases stored the paths as they were typed.
        self._names = SourceNames(dict.fromkeys(() if "order" in header else sources))
        self.names = list(map(self._names.of_file, dict.fromkeys(sources)))
        self._decoded: dict[int, Passage] = {}

    def __len__(self) -> int:
        return len(self._places)

    def __iter__(self) -> Iterator[Passage]:
        """Keeps none, so that a pass over a large index takes little memory."""
        return map(self._decode, range(len(self)))

    @overload
    def __getitem__(self, number: int) -> Passage: ...
    @overload
    def __getitem__(self, number: slice) -> list[Passage]: ...
    def __getitem__(self, number: int | slice) -> Passage | list[Passage]:
        if isinstance(number, slice):
            return [self[each] for each in range(len(self))[number]]
        if number not in self._decoded:
            self._decoded[number] = self._decode(range(len(self))[number])
        return self._decoded[number]

    def _decode(self, number: int) -> Passage:
        try:
            source, first_line, offset, wrapped = self._places[number]
            low, middle, high = self._bounds[2 * number : 2 * number + 3]
            text = str(self._texts[low:middle].data, "utf-8", "surrogatepass")
            numbers, sentences = json.loads(self._texts[middle:high].tobytes())
            conllu = [ConlluSentence(line, tuple(columns), lines) for line, columns, lines in sentences or ()]
            # The first release did not store this. Only a table's rows had numbers and an empty line each.
            holds_rows = self._holds_rows[number] if self._holds_rows else numbers and text.endswith("\n\n")
            name = self._names.of_file(str(source))
            passage = Passage(name, text, int(first_line), int(offset), wrapped, numbers or None)
            return replace(passage, conllu=conllu or None, holds_rows=bool(holds_rows))
        except (ValueError, TypeError, LookupError):
            raise _damaged(self._path) from None
