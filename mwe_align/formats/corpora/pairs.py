"""Sources and targets, from parallel files or from one table."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from mwe_align.base.errors import InputError
from mwe_align.formats.corpora.several_texts import SeveralTexts
from mwe_align.formats.corpora.tables import TableRow, read_table
from mwe_align.formats.folders import entries_at, is_hidden
from mwe_align.formats.reading import display_name, read_lines


@dataclass(frozen=True)
class PairFiles:
    """Where pairs come from: the `fields` of one table or, with no fields, files of one text a line.

    `mwe generate` has sources alone, and so just one such file.
    """

    paths: Sequence[str]
    fields: Sequence[str] = ()
    encoding: str = "utf-8"
    table_format: str | None = None
    delimiter: str | None = None
    header: bool = False
    lists: Collection[str] = ()  # the fields that may hold several texts
    source_count: int = 1  # so many of the first fields are sources, and become one SeveralTexts

    def shards(self) -> list["PairFiles"]:
        """The input with each folder replaced by its files: one PairFiles for each file or pair of files.

        The files of two folders pair up in the order of their names.
        """
        listed = [_files_at(path) for path in self.paths]
        if len(listed[0]) != len(listed[-1]):
            raise InputError(
                f"file counts differ: {self.paths[0]} has {len(listed[0]):,} and {self.paths[1]} has "
                f"{len(listed[1]):,}; give a file of targets for each file of sources"
            )
        return [replace(self, paths=paths) for paths in zip(*listed, strict=True)]

    def rows(self) -> Iterator[TableRow]:
        """Yield the pairs of one shard."""
        if not self.fields:
            return self._parallel_rows()
        rows = read_table(
            self.paths[0],
            self.fields,
            encoding=self.encoding,
            table_format=self.table_format,
            delimiter=self.delimiter,
            header=self.header,
            lists=self.lists,
        )
        if (count := self.source_count) == 1:
            return rows
        return (row._replace(texts=(SeveralTexts(row.texts[:count]), *row.texts[count:])) for row in rows)

    def place(self, row: TableRow) -> str:
        """A row's file and line, for a message."""
        return f"{display_name(self.paths[0])}:{row.line}"

    def _parallel_rows(self) -> Iterator[TableRow]:
        lines = zip_longest(*(read_lines(path, self.encoding) for path in self.paths))
        for number, texts in enumerate(lines, 1):
            if None in texts:
                longer = number + sum(1 for _ in lines)
                counts = [number - 1 if text is None else longer for text in texts]
                source, target = map(display_name, self.paths)
                raise InputError(
                    f"line counts differ: {source} has {counts[0]:,} and {target} has {counts[1]:,}; "
                    "parallel files need one line for each pair, and empty lines count"
                )
            yield TableRow(number, texts, dict(zip(("source", "target"), texts, strict=False)))


def _files_at(path: str) -> list[str]:
    entries = entries_at(path)
    if entries is None:
        return [path]
    files = [entry for entry in entries if not is_hidden(entry)]
    if not files:
        raise InputError(f"{path}: holds no files; check the path")
    return files
