import gzip
import sys

import pytest
from prose import SENTENCES, TEXT

fsspec = pytest.importorskip("fsspec", reason="needs the extra `cluster`")

SHARDS = {
    "a/1.txt.gz": gzip.compress("\n".join(SENTENCES[:4]).encode()),
    "a.txt": "\n".join(SENTENCES[4:8]).encode(),
    "b/c/2.txt": "\n".join(SENTENCES[8:]).encode(),
    "b/.git/one": TEXT.encode(),
    "b/.git/two": TEXT.encode(),
    "_SUCCESS": b"",
    "logo.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
}


@pytest.fixture(params=["memory", "file"])
def url(request, tmp_path):
    root = f"{request.param}://{tmp_path}/bucket"
    for name, content in SHARDS.items():
        with fsspec.open(f"{root}/{name}", "wb", auto_mkdir=True) as file:
            file.write(content)
    return root


@pytest.mark.parametrize("slash", ["", "/"])
def test_a_url_is_read_as_a_folder_is(extract, clean, url, slash):
    result = extract(url + slash)
    assert result.stdout == clean.stdout
    assert f"skipped as hidden: {url}/_SUCCESS, {url}/b/.git\n" in result.stderr
    assert f"skipped as binary: {url}/logo.png\n" in result.stderr


def test_urls_of_files(extract, clean, url):
    assert extract(*(f"{url}/{name}" for name in list(SHARDS)[:3])).stdout == clean.stdout


def test_a_url_that_leads_nowhere(refusal, url):
    assert f"{url}/absent: No such file" in refusal(url, f"{url}/absent")
    assert "nonsense://x: cannot be opened" in refusal("nonsense://x")


def test_output_goes_to_no_url_and_over_no_input(refusal, save):
    path = save("corpus.txt", TEXT)
    assert "give -o a local file" in refusal(path, "-o", "memory://out.tsv")
    assert "is also an input" in refusal(f"file://{path.parent}", "-o", path)


def test_a_url_without_the_extra(refusal, monkeypatch):
    monkeypatch.setitem(sys.modules, "fsspec", None)
    assert 'pip install ".[cluster]"' in refusal("memory://corpus")
