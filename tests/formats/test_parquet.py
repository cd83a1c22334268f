import making
import pytest

making.needs_documents()

TEXT, PICTURE = "Prüfe heat pump".encode(), b"\x89PNG\0"


@pytest.fixture
def joined(mwe, save):
    def run(columns, *options, code=0):
        path = save("a.parquet", making.as_parquet(**columns))
        result = mwe("annotate", save("list", "heat pump"), path, "--format", "joined", *options, code=code)
        return result.stderr if code else result.stdout.strip()

    return run


@pytest.mark.parametrize("options", [[], ["--text-field", "text"]])
def test_bytes_are_decoded(joined, options):
    import pyarrow

    kinds = pyarrow.binary(), pyarrow.large_binary(), pyarrow.binary(len(TEXT))
    columns = [pyarrow.array([None, TEXT], kind) for kind in kinds]
    for column in *columns, columns[0].dictionary_encode():
        assert joined({"picture": [PICTURE] * 2, "text": column}, *options) == "Prüfe heat_pump"


def test_nested_bytes_are_decoded(joined):
    columns = {"doc": [{"parts": [TEXT]}]}
    assert joined(columns, "--text-field", "doc.parts.0") == "Prüfe heat_pump"
    assert "--text-field" in joined(columns, code=1)


def test_bytes_count_as_a_column_of_text_only_if_they_are_text(joined):
    assert "--text-field" in joined({"id": ["a"], "text": [TEXT]}, code=1)
    assert joined({"text": ["heat pump"], "picture": [PICTURE]}) == "heat_pump"


@pytest.mark.parametrize("options", [[], ["--text-field", "text"]])
def test_bytes_that_are_no_text_are_refused(joined, options):
    error = joined({"text": [TEXT, PICTURE]}, *options, code=1)
    assert "a.parquet:2: field 'text' holds" in error and "not utf-8 text" in error


def test_bytes_may_have_another_encoding(joined):
    assert joined({"text": [TEXT.decode().encode("cp1252")]}, "--encoding", "cp1252") == "Prüfe heat_pump"
