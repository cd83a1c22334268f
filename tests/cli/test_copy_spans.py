"""`bio-tag` on answers and their sources: several sources, coverage, unsupported words and the page."""

import json
from dataclasses import asdict

import pytest

from mwe_align import copy_spans

FIRST, SECOND = "The bridge opened in 1932.", "It is 503 metres long."
ANSWER = "It is 503 metres long and opened in 1933."


def rows(mwe, row, *options):
    result = mwe("bio-tag", "-", "--format", "jsonl", *options, stdin=json.dumps(row))
    return json.loads(result.stdout), result.stderr


@pytest.mark.parametrize(
    ("fields", "names"),
    [
        ({"a": FIRST, "b": SECOND}, ["a", "b"]),
        ({"source": [FIRST, SECOND]}, []),
        ({"docs": [{"Text": FIRST}, {"Text": SECOND}]}, ["docs.text"]),
        ({"a": [FIRST], "b": SECOND, "c": [None]}, ["a", "b", "c"]),
    ],
)
def test_several_sources(mwe, fields, names):
    row, stderr = rows(mwe, fields | {"target": ANSWER}, *(f"--source-field={name}" for name in names))
    assert row["copy_coverage"] == 7 / 9
    assert row["copy_unsupported"] == [{"text": "1933", "target_chars": [36, 40]}]
    assert [(span["source"], span["source_chars"]) for span in row["copy_spans"]] == [
        (1, [0, 16]),
        (0, [11, 20]),
    ]
    assert "77.8% found in a source, mean per pair; 1 unsupported" in stderr and "method=fragments" in stderr


def test_sentences_are_those_of_copy_spans(mwe):
    target = f"{ANSWER} It opened. Birds sing."
    row, stderr = rows(mwe, {"source": [FIRST, SECOND], "target": target})
    expected = [asdict(each) for each in copy_spans([FIRST, SECOND], target).sentences]
    assert row["sentences"] == json.loads(json.dumps(expected)) and "sentences: 2 of 3 unsupported" in stderr
    assert stderr.count("copied") == 1 and rows(mwe, row)[0] == row
    own, _ = rows(mwe, {"sentences": [FIRST, SECOND], "target": target}, "--source-field", "sentences")
    assert (own["sentences"], own["copy_sentences"]) == ([FIRST, SECOND], row["sentences"])


def test_columns_of_a_csv_file_and_rows_of_both_kinds(mwe):
    table = "a,b,target\nx y,z,z x y\n"
    assert mwe("bio-tag", "-", "--source-field", "a", "--source-field", "b", stdin=table).stdout == "B B I\n"
    mixed = "".join(
        json.dumps({"source": each, "target": "z x y"}) + "\n" for each in ("x y z", ["x y z"], [])
    )
    assert mwe("bio-tag", "-", stdin=mixed).stdout == "O B I\nB B I\nO O O\n"


@pytest.mark.parametrize("name", ["whitespace", "char", "hf:google-t5/t5-small", "hf:openai-community/gpt2"])
def test_no_span_runs_on_to_the_next_source(mwe, name):
    if name.startswith("hf:"):
        pytest.importorskip("tokenizers", reason="needs the extra hf")
    sources = ["one two", "", "three four"]
    row, _ = rows(mwe, {"source": sources, "target": "one two\n\nthree four"}, "--tokenizer", name)
    copied = [sources[span["source"]][slice(*span["source_chars"])] for span in row["copy_spans"]]
    assert list(filter(None, copied)) == ["one two", "three four"]


def test_fuzzy_spans(mwe):
    row, _ = rows(mwe, {"source": FIRST, "target": "The tower opened in 1932."}, "--fuzzy")
    ((difference,),) = (span["differences"] for span in row["copy_fuzzy_spans"])
    assert (difference["source_text"], difference["text"]) == ("bridge", "tower")
    assert "--format jsonl or html" in mwe("bio-tag", "-", "--fuzzy", code=2).stderr


def test_a_tokenizer_that_cannot_spell_the_text_is_named(mwe):
    pytest.importorskip("tokenizers", reason="needs the extra hf")
    _, stderr = rows(mwe, {"source": "北京", "target": "上海"}, "--tokenizer", "hf:google-t5/t5-small")
    assert "cannot spell 1 of 1 targets" in stderr and "2 target tokens, 0.0% copied" in stderr


@pytest.mark.parametrize("width", [390, 1200])
def test_the_page(mwe, browser, tmp_path, width):
    hostile = '</p><script>document.title=1</script> "><img src=x>\0'
    filler = "Nothing of note. " * 600
    pairs = [
        {"source": [filler + FIRST, SECOND], "target": f"{ANSWER} It is 503."},
        {"source": hostile, "target": hostile.replace("title", "cookie")},
    ]
    path, page, faults = (
        tmp_path / "spans.html",
        browser.new_page(viewport={"width": width, "height": 800}),
        [],
    )
    mwe("bio-tag", "-", "--fuzzy", "-o", path, stdin="\n".join(map(json.dumps, pairs)))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.goto(path.as_uri())
    assert page.title() == "Copied spans" and not page.locator("img").count()
    assert page.locator("section p").all_text_contents()[:4] == [
        *pairs[0]["source"],
        pairs[0]["target"],
        hostile.replace("\0", "\\x00"),
    ]
    assert page.locator("main .unsupported").all_text_contents() == ["1933", "cookie"]
    numbers = "side => [...side.querySelectorAll('mark')].flatMap(each => each.dataset.spans.split(' '))"
    spans = page.locator("section > div").evaluate_all(f"all => all.map({numbers})")
    assert list(map(set, spans[::2])) == list(map(set, spans[1::2])) and all(spans)
    page.get_by_text("It is 503 metres long", exact=True).hover()
    assert "".join(page.locator(".lit").all_text_contents()) == "It is 503 metres long" * 2
    page.locator("section > div:last-child mark", has_text="opened in").click()
    assert page.evaluate("document.querySelector('section > div').scrollTop") > 0
    assert page.evaluate("document.documentElement.scrollWidth") <= width and not faults


def test_a_page_of_no_pairs_is_whole(mwe):
    page = mwe("bio-tag", "-", "--format", "html", stdin="").stdout
    assert page.startswith("<!doctype html>") and page.endswith("</html>\n")
