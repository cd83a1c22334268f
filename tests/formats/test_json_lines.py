import json

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mwe_align import InputError
from mwe_align.formats import json_lines
from mwe_align.formats.corpora.tables import read_table
from mwe_align.formats.json_lines import lines_with_cr, objects_in_lines, undecoded_lines

STRICT = [
    b'"a\\n\\ud83d\\ude00"',
    '"é\u2028"'.encode(),
    b"1" * 30,
    b"-0",
    b"-0.0",
    b"1E2",
    b"1e-999",
    b"[{}]",
]
LENIENT = [b"NaN", b"-Infinity", b"1e999", b'"\\ud800"', b'"\\udc00x"', b'"a\tb"', b'"a\rb"']
FAULTY = [b'"\xff"', b'"\xed\xa0\x80"', b'"\0"', b"01", b"1.", b"[1,]", b"1" * 5000, b"[" * 50_000]
VALUE = (
    st.sampled_from(STRICT + LENIENT + FAULTY)
    | st.from_regex(r"-?[0-9]{1,25}(\.[0-9]{1,25})?(e-?[0-9]{1,3})?", fullmatch=True).map(str.encode)
    | st.text().map(lambda text: json.dumps(text, ensure_ascii=False).encode())
)
LINE = VALUE.map(b'{"a": 1, "b": %s, "a": 2}'.__mod__) | st.sampled_from(
    [b"", b"\xc2\xa0", b"[]", b"{} {}", b"{}\r", b"{}\x0c", b"\xef\xbb\xbf{}", b'{"\xff": 1}']
)


def outcome(objects):
    try:
        return repr(list(objects))
    except InputError as error:
        return str(error)


@settings(max_examples=600)
@given(st.lists(LINE, max_size=4), st.integers(0, 40), st.booleans(), st.sampled_from([7, 64, 100_000]))
@example([b'{"b": %s}' % value for value in STRICT], 0, True, 100_000)
def test_undecoded_lines_give_the_same_objects_and_errors(lines, plain_lines, is_ended, size):
    content = b"\n".join([b"{}"] * (1 + plain_lines) + lines) + b"\n" * is_ended
    pieces = [content[at : at + size] for at in range(0, len(content), size)]
    # Of two faults, a bad byte is seen first if it is decoded with an earlier line.
    both = pieces, [line + b"\n" for line in content.split(b"\n")]
    expected = [outcome(objects_in_lines("t", lines_with_cr("t", each, "utf-8"))) for each in both]
    assert outcome(objects_in_lines("t", undecoded_lines("t", iter(pieces), "utf-8"))) in expected


@given(VALUE.filter(lambda value: value not in FAULTY))
def test_a_line_has_the_object_that_pythons_parser_finds(value):
    line = (b'{"a": 1, "b": %s, "a": 2}' % value).decode()
    try:
        expected = repr([(1, json.loads(line, strict=False))])
    except ValueError:  # such as 01
        expected = "t:1: not JSON"
    assert outcome(objects_in_lines("t", [line])).startswith(expected)


@pytest.fixture
def long_file(tmp_path):
    path = tmp_path / "pairs"
    path.write_bytes((b'{"source": "%s", "target": "\xc3\xa9"}\n' % (b"a" * 1000)) * 2500)
    return path


def test_a_long_strict_file_is_never_decoded(long_file, monkeypatch):
    monkeypatch.setattr(json_lines, "_not_strict", None)
    monkeypatch.setattr(
        json_lines, "decode_blocks", lambda _, rest, *__, **___: map(pytest.fail, filter(None, rest))
    )
    assert [row[:2] for row in read_table(str(long_file), ["2"])] == [(n + 1, ("é",)) for n in range(2500)]


def test_a_long_file_is_read_in_its_encoding(long_file):
    assert next(read_table(str(long_file), ["target"], encoding="cp1252")).texts == ("Ã©",)
