"""Corpus files, folders and strings as passages of text. Every command's corpus comes through here."""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, repeat
from pathlib import Path
from typing import NamedTuple

from mwe_align.base.errors import InputError, notices
from mwe_align.base.settings import INPUT_FORMATS, LAYOUTS, TABLE_FORMATS, Analysis, check_choice
from mwe_align.formats.corpora.conllu import conllu_passages, looks_like_conllu
from mwe_align.formats.corpora.layout import is_wrapped, text_passages
from mwe_align.formats.corpora.own_output import is_own_output, plain_name
from mwe_align.formats.corpora.tables import TABLE_SUFFIXES, other_fields, read_table
from mwe_align.formats.corpora.vertical import looks_like_vertical, vertical_passages
from mwe_align.formats.documents.catalogue import (
    DOCUMENT_FORMATS,
    document_format,
    extra_advice,
    guess_remark,
    lacks_extra,
    read_prose,
)
from mwe_align.formats.documents.document import Document, DocumentError
from mwe_align.formats.documents.passages import prose_passages
from mwe_align.formats.folders import (
    START_BYTES,
    entries_at,
    is_binary,
    is_file,
    is_hidden,
    leads_to,
    size_of,
    start_of,
)
from mwe_align.formats.reading import (
    MAX_LINE_CHARACTERS,
    STDIN,
    decode_blocks,
    display_name,
    format_suffix,
    is_url,
    peek_bytes,
    split_lines,
)
from mwe_align.formats.remarks import Remarks
from mwe_align.text.corpus import PASSAGE_CHARACTERS, Fields, Passage
from mwe_align.text.tagsets import mentions_tag

STRINGS_NAME = "texts"  # in place of a file's
_ANNOTATED_SUFFIXES = dict.fromkeys(("conllu", "conllup", "cupt"), "conllu") | dict.fromkeys(
    ("vert", "vrt", "vertical"), "vertical"
)
_SAMPLE_CHARACTERS, _SAMPLE_LINES = 50_000, 200
_JSON_ROW = re.compile(r'\s*\{\s*"[^"\n]*"\s*:[^\n]*[][{},][^\S\n]*$', re.MULTILINE)


@dataclass(frozen=True)
class Reading:
    """How files become text. `auto` decides for each file."""

    encoding: str = "utf-8"
    layout: str = "auto"
    text_field: str | None = None
    input_format: str = "auto"
    delimiter: str | None = None
    header: bool = False
    columns: str | None = None
    lexicon_encoding: str | None = None  # of lists, if it is not `encoding`
    lexicon_field: str | None = None
    lang: str = Analysis.lang  # the side of a bilingual file
    keeps_fields: bool = False  # those of documents, which take memory, and which few runs need

    def __post_init__(self) -> None:
        check_choice("layout", self.layout, LAYOUTS)
        check_choice("input_format", self.input_format, INPUT_FORMATS)
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n'):
            raise InputError(f"the delimiter is {self.delimiter!r}; give one character, such as ;")


class Source(NamedTuple):
    """One file of a corpus, with all that a cluster's worker needs to read it alone."""

    path: str
    in_folder: bool
    may_be_table: bool  # whether --text-field is meant for it
    content: bytes | None = None  # of a small file that was read to its end already

    @property
    def size(self) -> int:
        return size_of(self.path)


_DEFAULT = Reading()


def corpus_files(paths: Iterable[str], same_as: os.stat_result | None = None) -> Iterator[str]:
    """Yield the paths, with each folder replaced by its files, but for hidden ones and our own output.

    With `same_as`, a folder gives only that very file, if it holds it, and no other is opened.
    """
    yield from (file for file, _, reason in _entries(paths, None, same_as) if not reason)


def read_passages(paths: Iterable[str], reading: Reading = _DEFAULT) -> Iterator[Passage]:
    """Yield the passages of files and folders, or raise InputError if there are none.

    A file that is no text is skipped with a notice if it lies in a folder, and refused if it was named.
    """
    paths = list(paths)
    has_text = False
    # To look at each file only when its turn comes spares a small one a second reading.
    sources = find_sources(paths, reading) if reading.text_field else _text_files(paths, reading.encoding)
    for passage in read_sources(sources, reading):
        has_text = has_text or not passage.text.isspace()
        yield passage
    if not has_text:
        raise no_text_error(paths)


def no_text_error(paths: Sequence[str]) -> InputError:
    return InputError(f"{', '.join(paths) or 'corpus'}: holds no text files; give a file or folder with text")


def find_sources(paths: Sequence[str], reading: Reading) -> list[Source]:
    """The files to read for these paths, in order. In folders, hidden, binary and own files are skipped."""
    files = [(source.path, source.in_folder) for source in _text_files(paths, reading.encoding)]
    # --text-field is not meant for documents nor, beside files that are plainly tables, for any others.
    tables = {file for file, _ in files if format_suffix(file) in TABLE_SUFFIXES}
    tables = tables or {file for file, _ in files if not document_format(file)}
    return [Source(file, in_folder, file in tables) for file, in_folder in files]


def read_sources(sources: Iterable[Source], reading: Reading) -> Iterator[Passage]:
    """Yield the passages of each file, in whichever format it has."""
    remarks = Remarks()
    for source in sources:
        try:
            form, passages = _open_source(source, reading, remarks)
        except DocumentError as error:
            if not source.in_folder:
                raise
            notices.warning(f"skipped {error}")
            continue
        name, has_text, wrapped = display_name(source.path), False, False
        for passage in passages:
            has_text, wrapped = has_text or not passage.text.isspace(), wrapped or passage.wrapped
            yield passage
        if not has_text and not source.in_folder:
            remarks.tell()  # which may say why
            raise InputError(f"{name}: is empty; give a file with text in it")
        if not has_text:
            remarks.add("skipped as empty: {files}", name)
        if wrapped and reading.layout == "auto" and form not in DOCUMENT_FORMATS:
            remark = "joined the hard-wrapped lines of {files}; --layout lines keeps them apart"
            remarks.add(remark, name, level=logging.INFO)
    remarks.tell()


def passages_from_texts(
    texts: Iterable[str], layout: str = "auto", fields: Iterable[Fields] | None = None
) -> Iterator[Passage]:
    """Yield strings as passages, or raise InputError if all are empty.

    Each string is a sentence, a paragraph or a document. Its number, from 1, stands for its line.
    `fields` has those of each.
    """
    has_text = False
    numbered = zip(
        count(1), [texts] if isinstance(texts, str) else texts, repeat(None) if fields is None else fields
    )
    for passage in _batches(STRINGS_NAME, numbered, Reading(layout=layout).layout):
        has_text = has_text or not passage.text.isspace()
        yield passage
    if not has_text:
        raise InputError("there is no text; give at least one string with words in it")


def _entries(
    paths: Iterable[str], encoding: str | None, same_as: os.stat_result | None = None
) -> Iterator[tuple[str, bytes | None, str]]:
    """For each file: its path, its first bytes if it lies in a folder, and why to skip it, or else "".

    Without `encoding`, binary files are not skipped, and a missing file is no error.
    """
    listed = [(path, entries_at(path)) for path in paths]
    for path, entries in listed if encoding else ():  # now, and not after the work on the files before it
        if entries is None and not (path == STDIN or is_url(path) or Path(path).exists()):
            raise InputError(f"{path}: No such file or directory; check the path")
    names = {plain_name(file) for path, entries in listed for file in entries or [path]}
    for path, entries in listed:
        if entries is None:
            yield path, None, ""
        for entry in entries or ():
            if same_as and not leads_to(entry.removeprefix("file://"), same_as):
                continue
            if is_hidden(entry):
                yield entry, b"", "hidden"
            elif is_own_output(entry, start := start_of(entry), names):
                yield entry, start, "mwe's own output"
            elif encoding and is_binary(start, encoding) and not _is_document(entry, start):
                yield entry, start, "binary"
            else:
                yield entry, start, ""


def _is_document(entry: str, start: bytes) -> bool:
    return bool(document_format(entry, start)) and is_file(entry)


def _text_files(paths: Sequence[str], encoding: str) -> Iterator[Source]:
    remarks = Remarks()
    for file, start, reason in _entries(paths, encoding):
        if reason:
            remarks.add(f"skipped as {reason}: {{files}}", file)
        else:
            is_whole = start is not None and len(start) < START_BYTES
            yield Source(file, start is not None, False, start if is_whole else None)
    remarks.tell()


def _open_source(source: Source, reading: Reading, remarks: Remarks) -> tuple[str, Iterable[Passage]]:
    """A file's format, and its passages."""
    path = source.path
    name, suffix, form = display_name(path), format_suffix(path), reading.input_format
    if form == "auto":
        form = _ANNOTATED_SUFFIXES.get(suffix, "vertical" if reading.columns else "auto")
    if reading.text_field and (form in TABLE_FORMATS or (form == "auto" and source.may_be_table)):
        rows = read_table(
            path,
            [reading.text_field],
            encoding=reading.encoding,
            table_format=None if form == "auto" else form,
            delimiter=reading.delimiter,
            header=reading.header,
        )
        field = reading.text_field if reading.keeps_fields else None
        texts = ((row.line, row.texts[0], other_fields(row, field) if field else None) for row in rows)
        passages = _batches(name, texts, reading.layout)
        if not (source.in_folder and document_format(path)):
            return form, passages
        try:
            return form, list(passages)
        except InputError as error:  # such as a budget among the texts, which lacks the field
            raise DocumentError(str(error)) from None
    start, pieces = peek_bytes(path) if source.content is None else (source.content, iter([source.content]))
    is_guess = form == "auto" and not document_format(path)
    form = (document_format(path, start) or form) if form == "auto" else form
    if form in DOCUMENT_FORMATS and DOCUMENT_FORMATS[form].is_text and lacks_extra(form):
        remarks.add(f"{{files}}: read as plain text, as {extra_advice(form)}", name)
        form = "auto"
    if form not in DOCUMENT_FORMATS or not start:
        blocks = decode_blocks(name, pieces, reading.encoding)
        first = next(blocks, "")
        form = _guess_format(first, suffix) if form == "auto" else form
        passages = _text_passages(name, form, first, chain([first], blocks), reading)
    else:
        document = Document(name, pieces, reading.encoding, reading.lang)
        passages = prose_passages(name, read_prose(form, document, remarks))
    if is_guess and form not in ("auto", "text"):
        undo = "; --input-format text reads it as it stands" * (form not in ("pdf", "parquet"))
        remarks.add(guess_remark(form) + undo, name, level=logging.INFO)
    # One that may be skipped is read to its end first, so that none counts in part.
    return form, list(passages) if source.in_folder and form in DOCUMENT_FORMATS else passages


def _text_passages(
    name: str, form: str, first: str, blocks: Iterator[str], reading: Reading
) -> Iterator[Passage]:
    """`blocks` has all the text, and `first` is its first block."""
    if not first:
        return iter(())
    if form in TABLE_FORMATS:
        opening = first.lstrip()[:80].partition("\n")[0].rstrip()
        raise InputError(
            f"{name}: is a table, which starts {opening!r}; "
            "name the field of its text with --text-field, or read all of it with --input-format text"
        )
    if form == "conllu":
        return conllu_passages(name, split_lines(blocks))
    if form == "vertical":
        return vertical_passages(name, split_lines(blocks), reading.columns)
    return text_passages(name, blocks, _is_wrapped(first, reading.layout))


def _guess_format(start: str, suffix: str) -> str:
    sample = start[:_SAMPLE_CHARACTERS]
    if any(sign in sample for sign in ("\t", "#", "</s>", "<g/>")) or mentions_tag(sample):  # seldom in prose
        lines = list(split_lines([sample]))[:_SAMPLE_LINES]
        if looks_like_conllu(lines):
            return "conllu"
        if looks_like_vertical(lines):
            return "vertical"
    return TABLE_SUFFIXES.get(suffix) or ("jsonl" if _JSON_ROW.match(start) else "text")


def _is_wrapped(text: str, layout: str) -> bool:
    return layout == "wrapped" or (layout == "auto" and is_wrapped(text))


def _batches(name: str, texts: Iterable[tuple[int, str, Fields | None]], layout: str) -> Iterator[Passage]:
    """Join texts, each with its line number and other fields, into passages. An empty line follows each."""
    held: list[str] = []
    numbers: list[int] = []
    fields: list[Fields] = []
    documents: list[int] = []
    offset = length = 0
    wrapped = None  # open while every text is a single line

    def passage() -> Passage:
        return Passage(
            name,
            "".join(held),
            numbers[0],
            offset,
            bool(wrapped),
            numbers,
            documents=documents,
            fields=fields,
        )

    for number, text, others in texts:
        if len(text) > MAX_LINE_CHARACTERS:
            raise InputError(
                f"{name}:{number}: is past the limit of {MAX_LINE_CHARACTERS:,} characters; split it"
            )
        text = text.rstrip()  # an empty one stays, so that output can have a line for each
        lines = text.count("\n") + 1
        wraps = _is_wrapped(text, layout) if lines > 1 else wrapped
        if length >= PASSAGE_CHARACTERS or wrapped not in (None, wraps):
            yield passage()
            held, numbers, fields, documents, offset, length = [], [], [], [], offset + length, 0
        wrapped = wraps
        held.append(f"{text}\n\n")
        documents.append(len(numbers))
        numbers += [number] * (lines + 1)
        fields += [] if others is None else [others] * (lines + 1)
        length += len(text) + 2
    if held:
        yield passage()
