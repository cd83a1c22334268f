"""An analysed corpus in one file, whose columns are mapped into memory as they stand.

The layout, all little-endian:
    INDEX_SIGNATURE; the version, the CRC-32 of all that follows the prefix, and the header's size (`_PREFIX`)
    the header, JSON: the language and any files of it, the analyser, both vocabularies, the passages with
        their folders and their order for mining, and each section's size
    the sections, in the order of `_SECTIONS`, each padded to a multiple of 8 bytes, as is the header

Version 1 has no folders and no fields, and knows only a table's rows as documents.
"""

import json
import mmap
import struct
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, groupby
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO, cast, overload

import numpy as np

from mwe_align.base.arrays import Ints, bounds_of, run_bounds
from mwe_align.base.errors import InputError, notices
from mwe_align.base.settings import Analysis, language_code
from mwe_align.base.tags import Tag
from mwe_align.formats.carrying import packed_language, unpacked
from mwe_align.formats.folders import is_file
from mwe_align.formats.naming import HERE, SourceNames, bare_name, is_located, visible_files
from mwe_align.formats.reading import INDEX_SIGNATURE, STDIN, first_bytes, format_suffix, is_url, read_bytes
from mwe_align.languages.profile import profile_of
from mwe_align.text.corpus import ConlluSentence, Corpus, Passage, Vocabulary, name_order, passage_order

VERSION = 2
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
# Each passage has the runs of bytes in `texts` that `_runs_of` gives. Version 1 lacks the last.
_SECTIONS = _COLUMNS | {"text_bounds": "<i8", "texts": "u1"}


def write_index(corpus: Corpus, file: BinaryIO) -> None:
    """Write a corpus with its text, in the layout above."""
    texts = [run.encode("utf-8", "surrogatepass") for passage in corpus.passages for run in _runs_of(passage)]
    arrays = {name: getattr(corpus, name) for name in _COLUMNS}
    arrays["text_bounds"] = bounds_of(np.array([len(text) for text in texts]))
    header = {
        "lang": bare_name(corpus.lang),
        "language_files": packed_language(corpus.lang) if is_located(corpus.lang) else None,
        "analyser": corpus.analyser,
        "forms": corpus.forms.strings,
        "lemmas": corpus.lemmas.strings,
        "passages": [[each.source, each.first_line, each.offset, each.wrapped] for each in corpus.passages],
        "folders": [passage.folder for passage in corpus.passages],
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


def _runs_of(passage: Passage) -> tuple[str, str, str]:
    """Its text; its line numbers, CoNLL-U lines and documents; and its fields, with their lines' counts."""
    lines = list(passage.line_numbers or ()), passage.conllu, passage.documents
    groups = (list(own) for _, own in groupby(passage.fields, id))
    return passage.text, json.dumps(lines), json.dumps([(own[0], len(own)) for own in groups])


def is_index(path: str) -> bool:
    """Whether a path names an index.

    A pipe never does, because looking would use up its start. A URL goes by its suffix.
    """
    if is_url(path):
        return format_suffix(path) == "mwi"
    return path != STDIN and is_file(path) and first_bytes(path, len(INDEX_SIGNATURE)) == INDEX_SIGNATURE


def read_index(path: str, lang: str = "", keeps_fields: bool = False) -> Corpus:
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
        passages = _StoredPassages(path, header, arrays.pop("text_bounds"), arrays.pop("texts"), keeps_fields)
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


def open_index(path: str, analysis: Analysis, keeps_fields: bool) -> Corpus:
    """`read_index`, with a notice if the user asked for another analysis than the stored one."""
    corpus = read_index(path, language_code(analysis.lang), keeps_fields)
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

    def __init__(
        self, path: str, header: dict[str, Any], bounds: Ints, texts: Ints, keeps_fields: bool
    ) -> None:
        self._path, self._places, self._bounds, self._texts = path, header["passages"], bounds, texts
        self._holds_rows, self._folders = header.get("rows"), header.get("folders")
        self._runs, self._keeps_fields = (3, keeps_fields) if self._folders else (2, False)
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
            low, middle, high, *end = self._bounds[self._runs * number : self._runs * (number + 1) + 1]
            text = str(self._texts[low:middle].data, "utf-8", "surrogatepass")
            numbers, sentences, *added = json.loads(self._texts[middle:high].tobytes())
            conllu = [ConlluSentence(line, tuple(columns), lines) for line, columns, lines in sentences or ()]
            (documents,) = added or [self._rows_of_version_1(number, text, numbers)]
            runs = json.loads(self._texts[high : end[0]].tobytes()) if self._keeps_fields else ()
            name = self._names.of_file(str(source))
            folder = self._folders[number] if self._folders else PurePosixPath(name).parent.name or HERE
            fields = [each for own, lines in runs for each in [dict(own)] * min(lines, len(numbers))]
            if len(fields) not in (0, len(numbers)) or not all(
                0 <= at < len(numbers) for at in documents or ()
            ):
                raise _damaged(self._path)
            passage = Passage(name, text, int(first_line), int(offset), wrapped, numbers or None)
            return replace(
                passage, conllu=conllu or None, documents=documents, fields=fields, folder=str(folder)
            )
        except (ValueError, TypeError, LookupError):
            raise _damaged(self._path) from None

    def _rows_of_version_1(self, number: int, text: str, numbers: list[int]) -> list[int] | None:
        """The lines that open a table's rows. At first, only their having an empty line each told them."""
        if not (self._holds_rows[number] if self._holds_rows else numbers and text.endswith("\n\n")):
            return None
        return list(map(int, run_bounds(np.array(numbers))[:-1]))
