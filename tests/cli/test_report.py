import csv
import io
import json
import re
from dataclasses import fields, replace
from pathlib import Path

import pytest
from browsing import SAMPLE, entry, eventually, in_both, listed, overflow
from prose import TEXT, rows_of

from mwe_align import Entry, extract, read_corpus, write_lexicon
from mwe_align.base.settings import KINDS

HOSTILE = "".join(
    f"</script><script>document.title={n}</script><img src=x> =SUM(A1) red wine\n" for n in range(3)
)
HEBREW = [
    f"{who} לקחה {what} בחשבון {when}."
    for who, what, when in [
        ("Google", "עלויות", "אתמול"),
        ("הממשלה", "סיכונים", "השנה"),
        ("העירייה", "מחירים גבוהים", "שוב"),
        ("הוועדה", "הערות", "בסוף"),
    ]
]
PHONE = {"width": 390, "height": 700}
FIRST, SECOND, THIRD = "pay attention", "take … into account", "set up"


@pytest.fixture(scope="module")
def sample_path(tmp_path_factory):
    """The sample's report with FIRST, SECOND and THIRD on top, whatever the model makes of them."""
    path, corpus = tmp_path_factory.mktemp("sample") / "report.html", read_corpus(SAMPLE)
    entries = {entry.expression: entry for entry in extract(corpus, min_count=3)}
    write_lexicon([*map(entries.pop, (FIRST, SECOND, THIRD)), *entries.values()], path, corpus=corpus)
    return path


@pytest.fixture
def page(tab, sample_path):
    return tab(sample_path)


@pytest.fixture
def download(downloads, tmp_path):
    """Downloads a page's review, and returns the file."""

    def save(page, key=None):
        before = set(downloads.iterdir())
        press(page, key) if key else page.click("#download")

        def finished():
            new = set(downloads.iterdir()) - before
            is_done = len(new) == 1 and not any(each.suffix in (".part", ".crdownload") for each in new)
            return is_done and next((each for each in new if each.stat().st_size), None)

        return eventually(finished).replace(tmp_path / "lexicon.tsv")

    return save


def decided(page):
    return listed(page, "accepted"), listed(page, "rejected")


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def clear(page):
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#many >> text=clear")


def load(page, path):
    """Loads a file, and returns what the page says about it."""
    page.set_input_files("#file", path)
    return page.locator("#message", has_text=path.name).inner_text()


def table_in(path):
    return list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig")), delimiter="\t"))


def statuses_in(path):
    return {row["expression"]: row["status"] for row in table_in(path)}


def lefts(page, selector):
    return page.locator(selector).evaluate_all("all => all.map(each => each.getBoundingClientRect().left)")


@in_both
def test_an_opened_row(page):
    page.click("text=take … into account")
    assert "the rising costs" in page.inner_text(".opened")
    assert page.locator(".star .word").count() == 3 * page.locator(".star tr").count() == 15
    assert page.locator(".dots .word").all_inner_texts() == ["●"] * 3
    assert "sample.txt:1" in page.inner_text(".examples")
    assert page.locator(".fillers tr").count() == 6
    page.click(".fillers >> text=3 more")
    assert page.locator(".fillers tr").count() == 9 and "more" not in page.inner_text(".fillers")
    page.click(".entry >> text=take … into account")
    assert not page.locator(".opened").count()


def test_fillers_beyond_the_page_are_counted(report_of):
    page = report_of([entry("pay … fine")], [f"They pay {number} fines." for number in range(2, 62)])
    page.click(".expression")
    page.click(".fillers >> text=54 more")
    assert page.locator(".fillers tr").count() == 50 and "10 more are not" in page.inner_text(".fillers")


def test_a_pattern_has_one_row_and_lookalikes_name_each_other(report_of):
    entries = [entry("interest rate"), replace(entry("long term"), expression="Interest-Rate")]
    page = report_of(entries * 2, TEXT.splitlines())
    assert listed(page) == ["interest rate", "Interest-Rate"] and "2 of 2" in page.inner_text("#summary")
    press(page, "o")
    assert "#2 reads alike, with the pattern long term" in page.inner_text(".facts")


@in_both
def test_right_to_left_text(report_of):
    page = report_of([entry("לקח … בחשבון")], HEBREW, lang="he")
    press(page, "o")
    for words in ".star tr:first-child td", ".dots thead th", ".examples tr:first-child :is(.faint, span)":
        assert len(places := lefts(page, words)) > 3 and places == sorted(places, reverse=True)
    for text in ".expression bdi", ".fillers h2 bdi", ".forms td":
        assert page.locator(text).first.evaluate("each => getComputedStyle(each).direction") == "rtl"


@pytest.mark.parametrize(
    ("lang", "pattern", "text"),
    [("he", "בית ספר", "הם הלכו לבית ספר, ושבו."), ("zh", "军事 行动", "政府昨天宣布停止军事行动了。")],
)
def test_an_example_is_quoted_as_it_is_written(report_of, lang, pattern, text):
    page = report_of([entry(pattern)], [text], lang=lang)
    press(page, "o")
    assert page.locator(".examples td").last.text_content() == text


@in_both
def test_every_column_is_explained_and_fits(report_of):
    optional = {field.name: 12345.678 for field in fields(Entry) if field.default is None}
    optional |= {"new": True, "variants": "long" * 30, "by": None}
    long = "word" * 7
    entries = [
        replace(entry(f"{long} … {kind[-5:]}{at}"), kind=kind, **optional) for at, kind in enumerate(KINDS)
    ]
    page = report_of(entries, [each.pattern.replace("…", long) for each in entries], lang="xx")
    page.click("#legend summary")
    names = {field.name for field in fields(Entry)} - {"example", "by"}  # which is drawn
    assert names | set(KINDS) <= set(page.locator("#legend dt").all_inner_texts())
    assert all(page.locator("#legend dd").all_inner_texts())
    page.click("text=Settings of this run")
    page.click(".expression")
    for width in 1280, 800, 390:
        page.set_viewport_size({"width": width, "height": 700})
        page.evaluate("new Promise(requestAnimationFrame)")
        seen = page.locator("#list > thead button, .facts .faint").all_text_contents()
        assert sorted(seen) == sorted(names | {"#"}) and overflow(page) == 0
    page.select_option("#sort", "reference_per_million")
    assert page.text_content("[aria-sort=descending]") == "reference_per_million" and overflow(page) == 0


@in_both
def test_headings_stay_and_back_restores_the_view(page):
    page.set_viewport_size(PHONE)
    page.type("#search", "in")
    page.fill("#search", "e")
    page.click("th >> text=count")
    page.locator(".expression").nth(20).click()
    page.evaluate("scrollTo(0, 900)")
    rows, bar, head = (
        listed(page),
        *(page.locator(each).first.bounding_box() for each in ("#bar", "#list th")),
    )
    assert bar["y"] == 0 and head["y"] == pytest.approx(bar["height"], abs=2) and overflow(page) == 0
    page.evaluate("document.querySelector('th [name=expression]').click()")
    assert 0 < page.locator(".entry").first.bounding_box()["y"] < PHONE["height"] / 3

    def is_restored():
        return (listed(page), page.evaluate("scrollY"), page.locator(".opened").count()) == (rows, 900, 1)

    page.evaluate("history.back()")
    assert eventually(is_restored)
    page.reload()
    assert eventually(is_restored) and page.input_value("#search") == "e"
    page.evaluate("history.go(-2)")
    assert eventually(lambda: page.input_value("#search") == "") and listed(page)[:2] == [FIRST, SECOND]


@in_both
def test_a_review_that_an_earlier_release_left_in_the_browser(page):
    stored = json.loads((Path(__file__).parents[1] / "stored/5f48732/review-in-browser.json").read_bytes())
    page.evaluate("stored => { Object.assign(localStorage, stored); }", stored)
    page.reload()
    assert decided(page) == ([FIRST, SECOND], [THIRD])


def test_decisions_by_key_survive_a_reload_and_can_be_undone(page):
    press(page, "a r")
    assert decided(page) == ([FIRST], [SECOND]) and page.inner_text(".current .expression") == THIRD
    press(page, "/ a r u")
    assert page.input_value("#search") == "aru"
    page.fill("#search", "")
    page.reload()
    assert decided(page) == ([FIRST], [SECOND])
    press(page, "u")
    assert decided(page) == ([FIRST], []) and page.inner_text(".current .expression") == SECOND
    press(page, "k c")
    assert decided(page) == ([], [])
    press(page, "Control+z o ArrowDown Shift+R")
    assert decided(page) == ([FIRST], [SECOND])
    assert page.locator("[aria-expanded=true]").all_inner_texts() == [THIRD]


@in_both
def test_clearing_asks_first_and_can_be_undone_in_a_new_tab(page, tab, sample_path):
    press(page, "a r")
    asked = []
    page.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    page.click("#many >> text=clear")
    assert "Clear your 2 decisions?" in asked[0] and decided(page) == ([FIRST], [SECOND])
    clear(page)
    assert decided(page) == ([], [])
    later = tab(sample_path)
    page.close()
    later.click("#undo")
    assert decided(later) == ([FIRST], [SECOND])


def test_undo_steps_give_way_to_decisions(page):
    page.evaluate("""() => {
        let text = "";
        for (let size = 1 << 22; size; size >>= 1) {
            try { localStorage["mwe-align undo other"] = text + "x".repeat(size); } catch { continue; }
            text += "x".repeat(size);
        }
    }""")
    press(page, "a")
    page.reload()
    assert decided(page) == ([FIRST], []) and page.is_hidden("#unsaved")


@in_both
def test_the_focus_never_hides_under_the_bar(page):
    page.locator(".expression").nth(25).click()
    page.keyboard.press("o")
    for _ in range(50):
        page.keyboard.press("Shift+Tab")
        head = page.locator("#list th").first.bounding_box()
        assert page.locator(":focus").bounding_box()["y"] >= head["y"] + head["height"] - 1
    page.evaluate("scrollTo(0, 2000)")
    assert page.locator(".status :focus").count()
    page.keyboard.press("Enter")
    assert decided(page) == ([], [])


@in_both
def test_a_key_downloads(page, download):
    press(page, "d")
    assert "nothing to download" in page.inner_text("#message")
    press(page, "a")
    assert statuses_in(download(page, key="d")) == {FIRST: "accepted"}


@in_both
@pytest.mark.parametrize(
    ("lang", "pattern", "sentence"),
    [
        (
            "en",
            "city council",
            "Wonderful wide meadows " * 5 + "of the city council and " + "many more, " * 9,
        ),
        ("zh", "军事 行动", "政府昨天宣布，" * 9 + "停止军事行动了" + "，大家都很高兴" * 9),
    ],
)
def test_a_long_example_says_that_it_is_cut_and_reads_in_order(report_of, lang, pattern, sentence):
    page = report_of([replace(entry(pattern), count=442)], [sentence], lang=lang)
    page.set_viewport_size({"width": 820, "height": 700})
    page.click(".expression")
    text = page.locator(".examples td").last
    assert re.fullmatch("….+…", text.inner_text()) and "Examples: 1 of 442" in page.inner_text(".opened")
    places = text.evaluate("""cell => [...cell.childNodes].flatMap((node) => {
        const range = new Range();
        range.selectNodeContents(node);
        const line = (bottom) => Math.round((bottom - cell.getBoundingClientRect().top) / 22);
        return [...range.getClientRects()].map(({ bottom, left }) => [line(bottom), left]);
    })""")
    assert places == sorted(places) and places[0][0] < places[-1][0]


def test_keys_on_other_layouts(page):
    # Russian, then French, whose A is where a US layout has Q and whose Q is where that has A.
    for key, code in ("ф", "KeyA"), ("к", "KeyR"), ("q", "KeyA"), ("a", "KeyQ"):
        page.dispatch_event("body", "keydown", {"key": key, "code": code})
    for other in "ctrlKey", "altKey", "repeat":
        page.dispatch_event("body", "keydown", {"key": "a", "code": "KeyA", other: True})
    assert decided(page) == ([FIRST, THIRD], [SECOND])


def test_no_row_is_decided_unseen(page):
    page.evaluate("scrollTo(0, 800)")
    press(page, "a")
    picked = page.inner_text(".current .expression")
    assert decided(page) == ([], []) and picked != FIRST
    press(page, "a")
    assert decided(page) == ([picked], [])


def test_decisions_by_touch(page):
    page.set_viewport_size(PHONE)
    for label in f"Accept {FIRST}", f"Reject {SECOND}":
        page.get_by_label(label, exact=True).tap()
    assert decided(page) == ([FIRST], [SECOND]) and not page.locator(".opened").count()


@in_both
def test_pointer_filter_and_many_rows(page):
    everything = listed(page)
    page.get_by_label(f"Accept {FIRST}", exact=True).click()
    for expression in SECOND, THIRD, THIRD:
        page.get_by_label(f"Reject {expression}", exact=True).click()
    for status, rows in ("accepted", [FIRST]), ("rejected", [SECOND]), ("undecided", everything[2:]):
        page.select_option("#status", status)
        assert listed(page) == rows
    page.select_option("#status", "")
    page.click("text=accept the undecided")
    assert decided(page) == ([FIRST, *everything[2:]], [SECOND])
    clear(page)
    assert decided(page) == ([], [])
    page.click("#undo")
    page.click("#undo")
    assert decided(page) == ([FIRST], [SECOND])


@in_both
def test_two_tabs_share_one_review(page, tab, sample_path):
    other = tab(sample_path)
    press(other, "j r")
    page.bring_to_front()
    assert eventually(lambda: listed(page, "rejected"))
    press(page, "a")
    assert eventually(lambda: decided(other) == ([FIRST], [SECOND]))
    other.bring_to_front()
    press(other, "u")
    page.reload()
    assert eventually(lambda: decided(page) == ([FIRST], []))


def test_a_review_belongs_to_its_text(report, save, download):
    page = report(SAMPLE, "--min-count", 3)
    for label in f"Accept {FIRST}", f"Reject {SECOND}":
        page.get_by_label(label, exact=True).click()
    copy = save("copy.txt", SAMPLE.read_bytes())
    assert decided(report(copy, "--min-count", 4, "--rank-by", "pmi")) == ([FIRST], [SECOND])
    shorter = report(copy, "--min-count", 3, "--kind", "noun")
    assert statuses_in(download(shorter)) == {FIRST: "accepted", SECOND: "rejected"}
    unrelated = report(save("copy.txt", TEXT), "--min-count", 3)
    assert SECOND in listed(unrelated, "undecided") and unrelated.is_disabled("#download")


@pytest.mark.parametrize(
    "fault",
    [
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('off'); } })",
        "Storage.prototype.setItem = () => { throw new Error('full'); }",
    ],
    ids=["off", "full"],
)
def test_without_storage(page, download, fault):
    assert page.is_hidden("#unsaved")
    page.add_init_script(fault)
    page.reload()
    assert "cannot keep your decisions" in page.inner_text("#unsaved") and page.is_visible("#unsaved")
    press(page, "a r a u")
    assert statuses_in(download(page)) == {FIRST: "accepted", SECOND: "rejected"}


@in_both
def test_accepted_rows_make_a_lexicon(mwe, page, download):
    for label in "Accept city council", "Accept take … into account", f"Reject {FIRST}":
        page.get_by_label(label, exact=True).click()
    before, path = decided(page), download(page)
    assert "2 of 2 entries matched" in mwe("annotate", path, SAMPLE).stderr
    names = [name for name in rows_of(mwe("extract", SAMPLE))[0] if name != "example"]
    assert list(table_in(path)[0]) == [*names, "status"]
    clear(page)
    assert "loaded 3 decisions" in load(page, path) and decided(page) == before
    page.click("#undo")
    assert decided(page) == ([], [])


SAVED_AGAIN = {
    "commas.csv": b'\xef\xbb\xbf"Pattern","Note","STATUS"\r\n'
    b'"pay ... attention","a, ""b""\r\nc","Accepted"\r\n'
    b",,\r\nTake ... Into Account,,REJECTED \r\nset ... up,,\r\n",
    "semicolons.csv": "My review, May;\n\nstatus;expression\n"
    "accepted;Pay attention\nrejected;take … into account",
    "unicode.txt": 'pattern\tnote\tstatus\rpay … attention\t"so\taccepted\r'
    'take … into account\tit"\trejected\r'.encode("utf-16"),
    "joined.tsv": "pattern\tstatus\npay … attention\trejected\n\ufeffpattern\tstatus\n"
    "pay … attention\taccepted\ntake … into account\trejected\n",
}


@in_both
def test_a_file_that_a_spreadsheet_saved(page, save):
    for name, content in SAVED_AGAIN.items():
        assert load(page, save(name, content)) == f"{name}: loaded 2 decisions, 2 new or changed."
        assert decided(page) == ([FIRST], [SECOND])
        press(page, "u")


def test_a_file_that_cannot_be_loaded(page, save, sample_path):
    causes = {
        b"": "is empty",
        b"PK\x03\x04\xff": "is a workbook",
        b"pattern,status\npay \x85 attention,accepted\n": "is not UTF-8",
        "pattern,status\npay â€¦ attention,accepted\n": "wrong encoding",
        "expression\tcount\nset up\t3\n": "no column “status”",
        "set up,accepted\n": "no header",
        "expression,status\nset up,yes\n": "no row whose status is",
        sample_path.read_bytes(): "is a web page",
    }
    for number, (content, cause) in enumerate(causes.items()):
        assert cause in load(page, save(f"{number}.csv", content))
    assert decided(page) == ([], []) and page.is_disabled("#undo")


def test_rows_that_the_page_does_not_list_are_kept(mwe, page, save, download):
    rows = (
        "expression,status\n'=red wine,rejected\n#city council,accepted\n<img src=x>,rejected\nset up,<b>\n"
    )
    said = load(page, save("old.csv", rows))
    assert "keep the 3" in said and "1 row with a status like “<b>”" in said
    page.reload()
    path = download(page)
    assert statuses_in(path) == {
        " =red wine": "rejected",
        " #city council": "accepted",
        "<img src=x>": "rejected",
    }
    assert "2 of 3 rows are rejected" in mwe("annotate", path, SAMPLE).stderr


def test_known_decisions_start_a_new_run(report, save, download):
    known = save("known.tsv", f"expression\tstatus\n{FIRST}\taccepted\n{SECOND}\trejected\ngive up\t\n")
    page = report(SAMPLE, "--min-count", 3, "--known", known)
    assert decided(page) == ([FIRST], []) and "known.tsv" in page.text_content("#signature")
    page.get_by_label(f"Reject {FIRST}", exact=True).click()
    page.reload()
    assert statuses_in(download(page)) == {FIRST: "rejected", SECOND: "rejected"}
    known.write_text(f"expression\tstatus\n{FIRST}\taccepted\n")
    page = report(SAMPLE, "--min-count", 3, "--known", known)
    assert "changed 1 decision" in page.inner_text("#message") and listed(page, "accepted") == [FIRST]
    page.click("#undo")
    assert FIRST in listed(page, "rejected")


@in_both
def test_corpus_text_stays_text(report):
    page = report("-", "--min-count", 3, stdin=HOSTILE)
    page.click("text=red wine")
    assert "<img src=x> =SUM(A1)" in page.inner_text(".examples")
    assert page.title() == "Multi-word expressions" and not page.locator("img").count()


def test_an_empty_report(report):
    page = report("-", stdin="Too short.")
    press(page, "a o j u")
    assert page.inner_text("#matching") == "0 rows"


def test_ten_thousand_rows(report, shared, tmp_path):
    page = report(shared / "data/corpus/oanc-144k.txt.gz")
    assert (tmp_path / "report.html").stat().st_size < 15e6
    assert page.inner_text("#matching") == "10,000 rows" and len(listed(page)) == 200
    page.click("#more")
    assert len(listed(page)) == 400
    page.locator(".expression").last.focus()
    press(page, "r")
    assert len(listed(page)) == 600
    page.click("text=accept the undecided")
    page.reload()
    assert page.inner_text("#progress") == "9,999 accepted, 1 rejected, 0 undecided"


@in_both
def test_an_opened_row_draws_the_rates_by_a_field(report, save):
    rows = [(2010, "<b>", 1), (987, "news", 1), (1999, "news", 3), (1999, "blog", 0)]
    lines = (
        f"{year},{genre},{'We drink red wine. ' * count}Tea is fine too.\n" for year, genre, count in rows
    )
    table = save("a.csv", "year,genre,text\n" + "".join(lines))

    def drawn(field):
        page = report(table, "--text-field", "text", "--by", field, "--max-length", "2")
        page.locator(".expression", has_text="red wine").click()
        assert "=" not in page.locator("#list > thead").inner_text()
        rows = page.locator(".by table > tr").all()
        widths = [each.locator(".bar").evaluate("bar => parseFloat(bar.style.width)") for each in rows]
        return [each.inner_text().split()[:3] for each in rows], list(map(round, widths))

    years = [["987", "1", "125000.0"], ["1999", "3", "150000.0"], ["2010", "1", "125000.0"]]
    assert drawn("year") == (years, [83, 100, 83])
    assert [name for name, *_ in drawn("genre")[0]] == ["news", "<b>", "blog"]
