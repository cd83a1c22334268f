"""The report's search and filters."""

from dataclasses import replace

import pytest
from browsing import SAMPLE, data_of, entry, in_both, listed
from prose import TEXT, rows_of

from mwe_align import extract, read_corpus, write_lexicon

FILLED = {
    "shook his head": "shake one's head",
    "She picked it up": "pick … up",
    "paid no attention": "pay … attention",
    "took place.": "take place",
    "made his way": "make one's way",
    "“The decision was never made,” he said.": "make … decision",
}
LINES = [
    "She shook her head.",
    "They picked the box up.",
    "We paid close attention.",
    "It took place here.",
    "They made their way back. I made my way home.",
    "The decision was made.",
]


@in_both
def test_a_filled_gap_finds_its_row(report_of):
    page = report_of([*map(entry, [*FILLED.values(), "make one's way back"])], LINES)
    for query, expression in FILLED.items():
        page.fill("#search", query)
        assert listed(page) == [expression], query
    page.fill("#search", "unpicked the setup")
    assert not listed(page)


@in_both
@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("corpus/oanc-144k.txt.gz", "--top 1500"),
        ("corpus/de-mixed.txt.gz", "--top 600 --lang de"),
        ("corpus/fr-mixed.txt.gz", "--top 300 --lang fr --frames"),
    ],
)
def test_every_example_finds_its_row(mwe, report, shared, name, flags):
    arguments = shared / "data" / name, *flags.split()
    in_table = [row["example"] for row in rows_of(mwe("extract", *arguments))]
    missed = report(*arguments).evaluate(
        """inTable => allRows.flatMap((row) => {
            const shown = detailsOf(row).examples.map(([, , ...texts]) => texts);
            const queries = [inTable[row], ...shown.flatMap((texts) => [texts, texts.slice(1, -1)])];
            const texts = queries.map((each) => [each].flat().join(""));
            return texts.filter((each) => !search(each).includes(row));
        })""",
        in_table,
    )
    assert not missed


@pytest.mark.parametrize(
    ("lang", "pattern", "text"),
    [
        ("he", "בית ספר", "הם הלכו לבית ספר, ושבו."),
        ("zh", "军事 行动", "政府昨天宣布停止军事行动了。"),
        ("fr", "eau potable", "Il boit de l’eau potable."),
    ],
)
def test_a_sentence_finds_an_expression_that_starts_inside_a_word(report_of, lang, pattern, text):
    page = report_of([entry(pattern)], [text], lang=lang)
    page.fill("#search", text)
    assert listed(page) == [pattern]


@in_both
def test_an_empty_list_says_what_hides_the_row(report):
    page = report(SAMPLE, "--top", 5)
    page.check("#gapped")
    page.fill("#search", "city council")
    assert "The filter “With gaps” hides 1 row that your search finds" in page.inner_text("#nothing")
    page.click("text=Turn the filters off")
    assert listed(page) == ["city council"] and page.is_hidden("#nothing")
    page.fill("#search", "interest rate")
    assert "only the best 5 of" in page.inner_text("#nothing")
    page = report(SAMPLE)
    page.fill("#search", "no such thing")
    assert "only the best" not in page.inner_text("#nothing") and "mwe explain" in page.inner_text("#nothing")


@in_both
def test_several_kinds_at_once(mwe, report):
    page, rows = report(SAMPLE), rows_of(mwe("extract", SAMPLE))
    page.click("#kind summary")
    for kind in "noun", "verb-particle":
        page.check(f"#kind [value={kind}]")
    wanted = [row["expression"] for row in rows if row["kind"] in ("noun", "verb-particle")]
    assert listed(page) == wanted
    page.click("h1")
    assert page.is_hidden("#kind div")
    page.reload()
    assert listed(page) == wanted and page.inner_text("#kind summary") == "noun, verb-particle"


@in_both
def test_search_sort_and_filter(mwe, report):
    page = report(SAMPLE, "--min-count", 3)
    rows = rows_of(mwe("extract", SAMPLE, "--min-count", 3))
    assert listed(page) == [row["expression"] for row in rows]
    assert "min-count=3" in page.text_content("#signature")
    page.click("th >> text=count")
    assert listed(page) == [row["expression"] for row in sorted(rows, key=lambda row: -int(row["count"]))]
    page.click("#kind summary")
    page.check("#kind [value=name]")
    assert set(listed(page)) == {row["expression"] for row in rows if row["kind"] == "name"}
    page.uncheck("#kind [value=name]")
    for query in "Take into", "took into", "taken ... into account":
        page.fill("#search", query)
        assert listed(page) == ["take … into account"]
    page.fill("#search", "made a decision")
    assert listed(page) == ["make a decision"]


def test_search_takes_any_apostrophe_and_accent(report):
    page = report("-", "--min-count", 3, stdin=TEXT)
    queries = {"board’s": "board's decision", "CAFE": "café owner", "long term debt": "long-term debt"}
    for query, expression in queries.items():
        page.fill("#search", query)
        assert listed(page) == [expression]


def test_search_takes_chinese_without_spaces(report):
    text = "".join(f"{who}关心经济发展。\n" for who in ("我们", "政府", "他们", "大家"))
    page = report("-", "--lang", "zh", "--min-count", 3, stdin=text)
    wanted = [each for each in listed(page) if "经济发展" in each.replace(" ", "")]
    for query in "经济发展", "经济 发展":
        page.fill("#search", query)
        assert listed(page) == wanted != []


def test_search_finds_a_form_that_is_not_shown(report_of):
    forms = ["be", "am", "is", "are", "was", "were", "been"] * 2 + ["being"]
    page = report_of([entry("be late")], [f"They {form} late." for form in forms])
    page.fill("#search", "being")
    page.click(".expression")
    assert "being" not in page.inner_text(".forms") and page.inner_text(".forms .more") == "2 more"


def test_with_gaps_is_the_flag(mwe, report, report_of):
    wanted = [row["expression"] for row in rows_of(mwe("extract", SAMPLE, "--min-count", 3, "--gappy"))]
    corpus = read_corpus(SAMPLE)
    for page in report(SAMPLE, "--min-count", 3), report_of(extract(corpus, min_count=3), corpus):
        page.check("#gapped")
        assert listed(page) == wanted


@pytest.mark.parametrize(
    ("pattern", "kind", "least"),
    [("pay … attention", "verb-object", 10), ("rely … on", "verb-preposition", 30)],
)
def test_a_rare_gap_does_not_count(tmp_path, pattern, kind, least):
    for gapped, rows in (least - 1, [0]), (least - 2, []):
        own = replace(entry(pattern), kind=kind, count=100, gapped=gapped, reordered=1)
        write_lexicon([own], tmp_path / "a.html", corpus=["We pay attention and rely on it."])
        assert data_of(tmp_path / "a.html")["gappy"] == rows
