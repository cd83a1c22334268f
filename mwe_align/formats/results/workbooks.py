"""Writes a result as an XLSX workbook, and knows such a file again."""

import io
import sys
import zipfile
from datetime import datetime
from importlib import import_module

from mwe_align.base.entry import Entries
from mwe_align.base.errors import InputError, UsageError, check_memory, install_command, notices
from mwe_align.formats.documents.document import Document
from mwe_align.formats.escaping import xml_text
from mwe_align.formats.reading import read_bytes
from mwe_align.formats.writing import STDOUT, open_binary_output

MAX_SHEET_ROWS = 1_048_575  # below the header
_MAX_CELL = 32_767  # as Excel counts characters, in units of UTF-16
_AUTHOR = "mwe-align"
_CREATED = datetime(2000, 1, 1)  # so that the same result gives the same bytes
_WIDTHS = range(9, 61)  # in characters
_SAMPLE_ROWS, _SAMPLE_BYTES = 200, 4096


def check_workbook_output(path: str) -> None:
    """Refuse, before any work is done, a workbook that cannot be written."""
    if path == STDOUT and sys.stdout.isatty():
        raise UsageError("XLSX is a binary format; give -o a file name")
    try:
        import_module("xlsxwriter")
    except ImportError:
        raise InputError(f"{path}: XLSX needs an extra; {install_command('documents')}") from None


def write_workbook(entries: Entries, path: str) -> None:
    """One sheet with a frozen header and filters. No text becomes a formula, a number or a link."""
    import xlsxwriter

    if len(entries) > MAX_SHEET_ROWS:
        raise InputError(f"{path}: a sheet holds at most {MAX_SHEET_ROWS:,} rows; give --top, or write .tsv")
    cut = 0
    with xlsxwriter.Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        book.set_properties({"author": _AUTHOR, "created": _CREATED})
        sheet = book.add_worksheet("expressions")
        as_text, as_title = book.add_format({"num_format": "@"}), book.add_format({"bold": True})
        for column, (name, values) in enumerate(entries.columns.items()):
            sheet.write_string(0, column, xml_text(name), as_title)
            for row, value in enumerate(values, 1):
                if isinstance(value, bool):
                    sheet.write_string(row, column, "yes" if value else "no")
                elif isinstance(value, int | float):
                    number = value if isinstance(value, int) else float(f"{value:.6g}")
                    sheet.write_number(row, column, number)
                elif value:
                    units = xml_text(value).encode("utf-16-le")
                    cut += len(units) > 2 * _MAX_CELL
                    fitted = units[: 2 * _MAX_CELL].decode("utf-16-le", "ignore")
                    sheet.write_string(row, column, fitted, as_text)
            widest = max(len(each) for each in (name, *values[:_SAMPLE_ROWS]) if isinstance(each, str))
            sheet.set_column(column, column, min(max(widest + 3, _WIDTHS[0]), _WIDTHS[-1]))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(entries), len(entries.columns) - 1)
    with open_binary_output(path) as file:
        file.write(content.getvalue())
    if cut:
        notices.warning(
            f"{path}: cells cut to {_MAX_CELL:,} characters: {cut:,}; write .tsv to keep them whole"
        )


def is_own_workbook(path: str) -> bool:
    """Whether `write_workbook` made a file. Spreadsheets keep its author when they save it."""
    try:
        with (
            zipfile.ZipFile(io.BytesIO(Document(path, read_bytes(path)).content())) as archive,
            archive.open("docProps/core.xml") as properties,
        ):
            return f"<dc:creator>{_AUTHOR}<".encode() in properties.read(_SAMPLE_BYTES)
    except Exception as error:  # its reader will say what is wrong with it
        check_memory(error)
        return False
