import csv
import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mwe_align import InputError
from mwe_align.formats.corpora.tables import read_table

NAMES = ["source", "target"]
PAIRS = [("a, b", "c"), ("d", "e; f")]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def rows(name, content, wanted=NAMES, **options):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_table(str(folder / name), wanted, **options))

    return rows


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("clean.csv", 'source,target\n"a, b",c\nd,e; f\n'),
        ("excel.csv", '\ufeffsep=;\r\nMy pairs;\r\n;\r\nSource; TARGET \r\na, b;c\r\n;\r\nd;"e; f"'),
        ("spaced.csv", 'source, target\n"a, b", "c"\nd, "e; f"\n'),
        ("joined.csv", 'source,target\n"a, b",c\nsource,target\nd,e; f,\n'),
        ("tabs.csv", "target\tsource\nc\ta, b\ne; f\td\n"),
        ("quoted.tsv", '"source"\t"target"\n"a, b"\t"c"\n\n"d"\t"e; f"\n'),
        ("no-suffix", "source\ttarget\na, b\tc\nd\te; f\n"),
        ("no-suffix", '\n{"source": "a, b", "target": "c"}\r\n\n{"Target": "e; f", "SOURCE": "d"}'),
        ("packed.CSV.gz", gzip.compress(b'source,target\n"a, b",c\nd,e; f\n', mtime=0)),
    ],
)
def test_tables_as_people_save_them(read, name, content):
    assert [row.texts for row in read(name, content)] == PAIRS


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("commas.csv", '"a, b",c\nd,e; f\n', {}),
        ("semicolons.csv", 'a, b;c\nd;"e; f"\n', {}),
        ("titled.csv", 'Pairs,\nx,y\n"a, b",c\nd,e; f\n', {"header": True}),
        ("colons.csv", "a, b:c\nd:e; f\n", {"delimiter": ":"}),
        ("rows.jsonl", '{"x": "a, b", "y": "c"}\n{"y": "e; f", "x": "d"}\n', {}),
    ],
)
def test_fields_by_number(read, name, content, options):
    assert [row.texts for row in read(name, content, ["1", "2"], **options)] == PAIRS


def test_rows_keep_their_line_and_their_other_fields(read):
    rows = read("t.csv", 'id,source,target,\n7,"a\r\nb",c\u2028d,x\n\n8,e\rf,' + "g" * 200_000 + ",\n")
    assert [row.line for row in rows] == [2, 5]
    assert rows[0].fields == {"id": "7", "source": "a\r\nb", "target": "c\u2028d", "4": "x"}
    assert rows[1].texts == ("e\rf", "g" * 200_000)


def test_json_paths_nulls_and_numbers(read):
    (row,) = read("t.jsonl", '{"pair": {"en": "x"}, "a.b": null, "n": 42}', ["pair.en", "a.b", "n"])
    assert row.texts == ("x", "", "42")


@pytest.mark.parametrize(
    "lines",
    [
        ['"Go," he said\tx', '" quoted "\ty'],
        ['"never closed\tx', "b\ty"],
        ['a\t"opens', 'b\tcloses"'],
        ["a\tb"] * 300 + ['5" disk\t"x"'],
    ],
)
def test_quotes_in_a_scripts_tsv_are_text(read, lines):
    rows = read("t.tsv", "\n".join(lines), ["1", "2"])
    assert [(row.line, "\t".join(row.texts)) for row in rows] == list(enumerate(lines, 1))


def test_raw_tsv_keeps_quotes_around_a_whole_cell(read):
    assert read("t.tsv", '"a"\tb', ["1"], table_format="raw-tsv")[0].texts == ('"a"',)


@pytest.mark.parametrize(
    ("name", "content", "wanted", "message"),
    [
        (
            "t.csv",
            "Title\nid;text\n1;x\n",
            NAMES,
            r"t.csv:2: no column 'source', 'target' among 'id', 'text'",
        ),
        ("t.csv", "source,target\na, b,c\n", NAMES, "t.csv:2: expected 2 cells, found 3"),
        ("t.tsv", "a\tb\nc\n", ["1", "2"], "t.tsv:2: expected 2 cells, found 1"),
        ("t.csv", 'source,target\nx,y\n"a,b\nc,d\n', NAMES, "t.csv:3: a quoted cell does not end"),
        ("t.csv", "source,source,target\n", NAMES, "several columns are called 'source'"),
        ("t.csv", "a,b;c\n", ["1", "2"], "give --delimiter"),
        ("t.json", '[\n{"source": "a"}\n]', NAMES, "t.json:1: not JSON"),
        ("t.jsonl", "[1]", NAMES, "not a JSON object"),
        ("t.jsonl", "[" * 100_000, NAMES, "not JSON"),
        ("t.jsonl", '{"text": "a"}', NAMES, "no field 'source'; name one of this row's fields: 'text'"),
        ("t.jsonl", '{"source": ["a"]}', NAMES, "holds a list"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_errors_name_the_place_and_the_cause(read, name, content, wanted, message):
    with pytest.raises(InputError, match=message):
        read(name, content, wanted)


CELL = st.text('ab ,;"\n', min_size=1, max_size=6).map(lambda text: f"x{text}")


@given(st.lists(st.tuples(CELL, CELL), max_size=5), st.sampled_from(",;\t"))
def test_reads_what_the_csv_module_writes(read, pairs, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([NAMES, *pairs])
    assert [row.texts for row in read("t.tsv" if delimiter == "\t" else "t.csv", text.getvalue())] == pairs


PIECES = st.sampled_from([b"source", b"target", b"\xef\xbb\xbf", *(bytes([c]) for c in b',;\t"\r\n{}[:1 ')])


@settings(max_examples=400)
@given(
    st.binary(max_size=40) | st.lists(PIECES, max_size=30).map(b"".join),
    st.sampled_from(["t", "t.csv", "t.tsv", "t.jsonl"]),
    st.sampled_from([NAMES, ["1", "2"], ["source", "3"]]),
    st.booleans(),
)
def test_any_bytes_give_rows_or_a_one_line_error(read, content, name, wanted, header):
    try:
        assert all(len(row.texts) == 2 for row in read(name, content, wanted, header=header))
    except InputError as error:
        assert name in str(error) and "\n" not in str(error)
