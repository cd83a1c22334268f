from pathlib import Path

import pytest
from prose import rows_of

SAMPLE = Path(__file__).parents[2] / "data" / "sample.txt"
HOSTILE = "".join(
    f"</script><script>document.title={n}</script><img src=x> =SUM(A1) red wine\n" for n in range(3)
)


@pytest.fixture
def report(mwe, browser, tmp_path):
    """Opens a run's report. The page must raise no error and ask for no other file."""
    path, page, faults = tmp_path / "report.html", browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))

    def open_report(*arguments, **rest):
        mwe("extract", *arguments, "-o", path, **rest)
        page.goto(path.as_uri())
        return page

    yield open_report
    assert not faults


def listed(page):
    return page.locator(".entry .expression").all_inner_texts()


def test_search_sort_and_filter(mwe, report):
    rows, page = rows_of(mwe("extract", SAMPLE, "--min-count", 3)), report(SAMPLE, "--min-count", 3)
    assert listed(page) == [row["expression"] for row in rows]
    assert "min-count=3" in page.text_content("#signature")
    page.click("th >> text=count")
    assert listed(page) == [row["expression"] for row in sorted(rows, key=lambda row: -int(row["count"]))]
    page.select_option("#kind", "name")
    assert set(listed(page)) == {row["expression"] for row in rows if row["kind"] == "name"}
    page.select_option("#kind", "")
    page.fill("#search", "Take into")
    assert listed(page) == ["take … into account"]


def test_an_opened_row(report):
    page = report(SAMPLE, "--min-count", 3)
    page.click("text=take … into account")
    assert "the rising costs" in page.inner_text(".opened")
    assert page.locator(".star .word").count() == 3 * page.locator(".star tr").count() == 15
    assert page.locator(".dots .word").all_inner_texts() == ["●"] * 3
    assert "sample.txt:1" in page.inner_text(".examples")
    page.click(".entry >> text=take … into account")
    assert not page.locator(".opened").count()


def test_accepted_rows_make_a_lexicon(mwe, report, tmp_path):
    page = report(SAMPLE, "--min-count", 3)
    for expression in "city council", "take … into account":
        page.get_by_label(f"Accept {expression}", exact=True).click()
    with page.expect_download() as download:
        page.click("#download")
    download.value.save_as(tmp_path / "lexicon.tsv")
    assert "2 of 2 entries matched" in mwe("annotate", tmp_path / "lexicon.tsv", SAMPLE).stderr


def test_corpus_text_stays_text(report):
    page = report("-", "--min-count", 3, stdin=HOSTILE)
    page.click("text=red wine")
    assert "<img src=x> =SUM(A1)" in page.inner_text(".examples")
    assert page.title() == "Multi-word expressions" and not page.locator("img").count()


def test_an_empty_report(report):
    assert report("-", stdin="Too short.").inner_text("#matching") == "0 rows"


def test_ten_thousand_rows(report, shared, tmp_path):
    page = report(shared / "data/corpus/oanc-144k.txt.gz")
    assert (tmp_path / "report.html").stat().st_size < 15e6
    assert page.inner_text("#matching") == "10,000 rows" and len(listed(page)) == 200
    page.click("#more")
    assert len(listed(page)) == 400
