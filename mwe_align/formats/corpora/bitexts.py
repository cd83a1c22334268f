"""The segments of a translation memory, in any of its forms."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from mwe_align.base.errors import InputError, UsageError, notices
from mwe_align.base.settings import MEMORY_FORMATS, TABLE_FORMATS
from mwe_align.formats.corpora.pairs import PairFiles
from mwe_align.formats.corpora.sources import Reading, corpus_files
from mwe_align.formats.corpora.tables import TABLE_SUFFIXES
from mwe_align.formats.documents.catalogue import document_format, guess_remark, read_with
from mwe_align.formats.documents.document import Document, DocumentError
from mwe_align.formats.documents.sides import UNSTATED, SideChooser, no_side_error
from mwe_align.formats.folders import start_of
from mwe_align.formats.reading import STDIN, display_name, format_suffix, read_bytes
from mwe_align.formats.remarks import Remarks
from mwe_align.languages.varieties import Variety, variety_of

Segment = tuple[str, str]  # a source and its translation


@dataclass
class Bitext:
    """Memories, tables, folders of them, or two parallel files. The source is in the language of `reading`.

    If `target_lang` is None, reading a memory that has just one other language sets it.
    """

    paths: Sequence[str]
    reading: Reading
    target_lang: str | None = None
    source_field: str | None = None
    target_field: str | None = None
    _varieties: dict[str, Variety] = field(default_factory=dict, init=False)  # of each file's translations

    def segments(self) -> Iterator[Segment]:
        """Every segment, with "" for a translation that is missing."""
        listed = [(file, file != path) for path in self.paths for file in corpus_files([path])]
        forms = [self._format(file) for file, _ in listed]
        if len(self.paths) == 2 and not any(forms):
            yield from self._of_pairs(PairFiles(self.paths, encoding=self.reading.encoding))
            return
        remarks = Remarks()
        for (file, in_folder), form in zip(listed, forms, strict=True):
            try:
                if in_folder and form is None:
                    raise DocumentError(f"{file}: is no translation memory or table")
                if form in MEMORY_FORMATS:
                    if self.reading.input_format == "auto" and not document_format(file):
                        remarks.add(guess_remark(form), file, level=logging.INFO)
                    yield from list(
                        self._of_memory(file, form, remarks)
                    )  # so that a damaged one gives nothing
                else:
                    yield from self._of_table(file, form)
            except DocumentError as error:
                if not in_folder:
                    raise
                notices.warning(f"skipped {error}")
        regions = {each.region: each.tag for each in self._varieties.values()}
        if len(regions) > 1 and not variety_of(self.target_lang or "").region:
            notices.warning(
                f"read files in {', '.join(regions.values())}; --target-lang can name one variety"
            )
        remarks.tell()

    def _format(self, path: str) -> str | None:
        """A memory's format, "table", or None for plain text."""
        if self.reading.input_format != "auto":
            return self.reading.input_format
        form = document_format(path) or (path != STDIN and document_format(path, start_of(path)))
        is_table = format_suffix(path) in TABLE_SUFFIXES or (self.source_field and len(self.paths) == 1)
        return form if form in MEMORY_FORMATS else "table" if is_table else None

    def _of_pairs(self, files: PairFiles) -> Iterator[Segment]:
        if self.target_lang is None:
            raise UsageError("only TMX, XLIFF and PO files state their languages; give --target-lang")
        return ((row.texts[0], row.texts[1]) for shard in files.shards() for row in shard.rows())

    def _of_table(self, path: str, form: str | None) -> Iterator[Segment]:
        """A table's segments. Unless fields are given, columns such as `en` and `de` are tried first."""
        reading = self.reading
        names = [self.source_field or "source", self.target_field or "target"]
        form = form if form in TABLE_FORMATS else None
        files = PairFiles([path], names, reading.encoding, form, reading.delimiter, reading.header)
        if self.target_lang and not (self.source_field or self.target_field) and path != STDIN:
            by_language = replace(files, fields=[reading.lang, self.target_lang])
            try:
                next(by_language.rows(), None)
                files = by_language
            except InputError:
                pass  # the usual names will say what is wrong
        return self._of_pairs(files)

    def _of_memory(self, path: str, form: str, remarks: Remarks) -> Iterator[Segment]:
        document = Document(display_name(path), read_bytes(path), self.reading.encoding, self.reading.lang)
        sources, targets, found = SideChooser(document, document.lang), None, set[str]()
        script = next((each.script for each in self._varieties.values()), "")
        is_guess = self.target_lang is None
        for unit in read_with(f"memories.{form}_units", form, document, remarks):
            if (source := sources.choose(unit.sides)) is None:
                continue
            found.add(source.lang)
            others = [side.lang for side in unit.sides if side is not source]
            if is_guess and (len(others) > 1 or UNSTATED in others):
                raise UsageError(
                    f"{document.name}: does not show which language is wanted; give --target-lang"
                )
            self.target_lang = self.target_lang or next((variety_of(each).tag for each in others), None)
            if self.target_lang:
                targets = targets or SideChooser(document, self.target_lang, "--target-lang", script)
            target = targets and targets.choose(unit.sides, source)
            if target and target.lang:
                self._varieties[path] = variety_of(target.lang)
            yield unit.prose(source), unit.prose(target) if target else ""
        if targets:
            targets.finish()
        elif found:
            raise no_side_error(document.name, "another language", found, "--target-lang")
        sources.finish()
