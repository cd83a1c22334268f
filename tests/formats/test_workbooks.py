import csv
import io
import tracemalloc
from datetime import date, datetime, time, timedelta

import making
import pytest
from packing import replaced, strict, workbook

from mwe_align.base.entry import Entries
from mwe_align.formats.documents.catalogue import read_prose, read_with
from mwe_align.formats.documents.document import Document, DocumentError
from mwe_align.formats.results.workbooks import write_workbook

making.needs_documents()


def cell(text, place=""):
    return f'<c {place and f"r={place!r}"} t="inlineStr"><is><t>{text}</t></is></c>'


def read(content):
    """The cells of each row by its number, and what was left out."""
    sheets = read_with("sheets.xlsx_sheets", "xlsx", document := Document("a.xlsx", [content]))
    return {number: cells for _, rows in sheets for number, cells in rows}, +document.left_out


def written(fill, **options):
    import xlsxwriter

    with xlsxwriter.Workbook(file := io.BytesIO(), options) as book:
        fill(book, book.add_worksheet())
    return file.getvalue()


def test_any_file_that_excel_opens_is_read():
    rows, strings = '<row><c t="s" s="9"><v>0</v></c></row>', "<si><t>a</t></si>"
    for content in (
        workbook(
            rows,
            strings=strings,
            styles="<fills><fill/></fills><fonts><font><family val='99'/></font></fonts>",
        ),
        strict(workbook(rows, strings=strings)),
        replaced(workbook(rows, strings=strings), 'Target="strings.xml"', 'Target="/xl/Strings.xml"'),
    ):
        assert read(content) == ({1: ["a"]}, {})


@pytest.mark.parametrize(
    ("stored", "text"),
    [
        ("a_x000B_b_x000d__x000A_c", "a\nb\r\nc"),
        ("a_x001E_b_x001F_c_x0000_", "a-b\xadc"),
        ("_x005F_x000D_ _x00E9_ _x12_", "_x000D_ é _x12_"),
        ("_xD83D__xDE00_ _xD83D_", "😀 \ufffd"),
    ],
)
def test_escapes(stored, text):
    rows = f'<row>{cell(stored)}<c t="s"><v>0</v></c><c t="str"><f>A1</f><v>{stored}</v></c></row>'
    assert read(workbook(rows, strings=f"<si><t>{stored}</t></si>"))[0] == {1: [text] * 3}


def test_rich_text_is_read_without_its_readings():
    strings = "<si><r><t>圧</t></r><r><rPr><b/></rPr><t>力</t></r><rPh><t>アツリョク</t></rPh></si>"
    assert read(workbook('<row><c t="s"><v>0</v></c></row>', strings=strings))[0] == {1: ["圧力"]}


def test_formulas_with_no_value_and_errors_are_counted(mwe, save):
    unstored = '<c><f>A1</f><v/></c><c t="str"><f>A1</f></c><c><f t="shared" si="0"/></c>'
    stored = '<c t="str"><f>""</f><v/></c><c t="e"><f>1/0</f><v>#DIV/0!</v></c><c><f>0</f><v>0</v></c>'
    content = workbook(f"<row>{cell('text')}</row><row>{cell('heat pump')}{unstored}{stored}</row>")
    rows, left_out = read(content)
    assert rows[2] == ["heat pump", *[""] * 5, "0"]
    assert left_out == {"formulas with no stored value": 3, "cells that show an error": 1}
    for options in [], ["--text-field", "text"]:
        result = mwe("concordance", "heat pump", save("a.xlsx", content), *options)
        assert "a.xlsx: left out formulas with no stored value: 3" in result.stderr


def test_the_zero_of_a_program_that_cannot_calculate_is_no_value():
    content = written(lambda _, sheet: sheet.write_row(0, 0, [0, '="heat pump"']))
    assert read(content) == ({1: ["0"]}, {"formulas with no stored value": 1})


def test_text_beside_the_cells_is_counted():
    def fill(_, sheet):
        sheet.write_comment("A1", "a remark")
        sheet.insert_textbox("B2", "a box")
        sheet.insert_textbox("B9", "")

    assert not list(read_prose("xlsx", document := Document("a.xlsx", [written(fill)])))
    assert document.left_out == {"comments and text boxes": 2}


VALUES = [
    (3.0, "General", "3"),
    (0.1 + 0.2, "General", "0.3"),
    (-12, '0;-0;"days"', "-12"),
    (5, "[Red]0", "5"),
    (True, "General", "TRUE"),
    (date(2020, 1, 31), "yyyy-mm-dd", "2020-01-31"),
    (datetime(2020, 1, 31, 9, 30), "yyyy-mm-dd hh:mm:ss", "2020-01-31 09:30:00"),
    (time(9, 30), "hh:mm:ss", "09:30:00"),
    (timedelta(hours=36), "[h]:mm:ss", "36:00:00"),
    ('Hello, "a"\nb _x000D_', "@", 'Hello, "a"\nb _x000D_'),
]


def with_values(values, **options):
    def fill(book, sheet):
        for row, (value, code, _) in enumerate(values):
            sheet.write(row, 1, value, book.add_format({"num_format": code}))
        sheet.write(0, 0, "first")

    return written(fill, **options)


@pytest.mark.parametrize("is_1904", [False, True])
def test_numbers_and_dates(is_1904):
    values = [*VALUES, (date(2020, 1, 31), 14, "2020-01-31"), (1e20, 14, "1E+20")]
    rows, _ = read(with_values(values, date_1904=is_1904))
    assert [cells[1] for cells in rows.values()] == [text for *_, text in values]


def test_the_cells_are_those_of_libreoffice(save):
    alike = [each for each in VALUES if not isinstance(each[0], time)]  # which it writes by its locale
    path = save("a.xlsx", with_values(alike))
    (exported,) = making.convert([path], "csv")
    theirs = list(csv.reader(io.StringIO(exported.read_text("utf-8"))))
    assert list(read(path.read_bytes())[0].values()) == theirs


def test_rows_are_numbered_on_through_the_visible_sheets():
    first = f'<row r="3">{cell("a", "B3")}{cell("b")}</row><row>{cell("c")}</row><row r="9">{cell(" ")}</row>'
    content = workbook(first, f"<row>{cell('junk')}</row>", "", f'<row r="2">{cell("d")}</row>')
    for state in "hidden", "veryHidden":
        hidden = replaced(content, 'sheetId="2"', f'sheetId="2" state="{state}"')
        assert read(hidden)[0] == {3: ["", "a", "b"], 4: ["c"], 6: ["d"]}
    with pytest.raises(DocumentError, match=r"the sheet 'sheet2\.xml' is missing"):
        read(replaced(content, 'Target="sheet2.xml"', 'Target="other.xml"'))


def test_a_far_away_cell_takes_little_memory():
    content = workbook(f'<row>{cell("a")}</row><row r="1048576">{cell("b", "XFD1048576")}</row>')
    read(content)  # for its imports
    tracemalloc.start()
    rows, peak = read(content)[0], tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert rows == {1: ["a"], 1_048_576: [*[""] * 16_383, "b"]} and peak < 2_000_000


def test_cells_that_are_cut_to_fit_are_counted(tmp_path, caplog):
    texts = ["a" * 32_767, "b" * 32_768, "😀" * 20_000]
    write_workbook(Entries({"expression": texts}), str(path := tmp_path / "a.xlsx"))
    assert [cells[0] for cells in read(path.read_bytes())[0].values()][1:] == [
        texts[0],
        "b" * 32_767,
        "😀" * 16_383,
    ]
    assert "cells cut to 32,767 characters: 2;" in caplog.text
