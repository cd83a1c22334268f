"""The page of `bio-tag` in a browser."""

import io
import json

import pytest

SOURCE = "The old stone bridge over the river did not open to traffic in 1932."
FILLER = "Nothing of note. " * 600


@pytest.fixture
def opened(mwe, browser, tmp_path):
    faults = []

    def open_page(pairs, **settings):
        mwe("bio-tag", "-", "--fuzzy", "-o", tmp_path / "a.html", stdin="\n".join(map(json.dumps, pairs)))
        page = browser.new_page(**settings)
        page.on("pageerror", lambda error: faults.append(error))
        page.goto((tmp_path / "a.html").as_uri())
        return page

    yield open_page
    assert not faults


def many(count):
    targets = {700 % count: SOURCE.replace("1932", "1933"), 900 % count: SOURCE.replace("river", "canal")}
    return [{"id": f"<i>{at}", "source": SOURCE, "target": targets.get(at, SOURCE)} for at in range(count)]


def test_the_overview_sorts_and_filters_a_thousand_pairs(opened):
    page = opened(many(1000))
    names = page.locator("tbody tr:visible td:first-child")
    page.get_by_role("button", name="Lowest support").click()
    assert names.all_text_contents()[:3] == ["id <i>700, line 701", "id <i>900, line 901", "id <i>0, line 1"]
    assert page.locator("h2").first.text_content() == "id <i>700, line 701"
    page.get_by_label("Only with").check()
    assert names.count() == page.locator("section:visible").count() == 1
    page.get_by_label("Only with").uncheck()
    page.get_by_label("Filter").fill("the CANAL")
    assert names.all_text_contents() == ["id <i>900, line 901"] and page.inner_text("output") == "1 of 1,000"
    page.get_by_label("Filter").fill("")
    names.nth(500).click()
    assert (
        page.evaluate("document.activeElement.querySelector('h2').textContent")
        == names.nth(500).text_content()
    )
    assert abs(page.evaluate("document.activeElement.getBoundingClientRect().top")) < 200


def test_a_pair_is_one_tab_stop_and_arrows_go_through_its_spans(opened):
    pair = {"source": f"{FILLER}Red wine. {FILLER}Dry bread.", "target": "Dry bread and no red wine"}
    page = opened([pair | {"id": at} for at in range(3)])

    def press(key):
        page.keyboard.press(key)
        return page.evaluate("document.activeElement.textContent").split(",")[0]

    page.locator("th button").last.focus()
    assert [press(key) for key in ("Tab", "ArrowDown", "Enter", "Tab")] == ["id 0", "id 1", "id 1", "id 2"]
    lit = [press("ArrowRight") and page.locator(".lit").all_text_contents() for _ in range(3)]
    assert lit == [["Dry bread"] * 2, ["wine"] * 2, ["Dry bread"] * 2]
    assert press("Escape") == "id 2" and page.evaluate("document.activeElement.tagName") == "TR"


def test_a_click_that_scrolls_keeps_its_outline(opened):
    words = [f"word{at}x" for at in range(600)]
    page = opened(
        [{"source": " ".join(words), "target": " ".join(words[::-1])}], viewport={"width": 500, "height": 400}
    )
    page.locator("section > div:last-child mark").first.click()
    page.wait_for_timeout(300)
    assert page.evaluate("document.querySelector('section > div').scrollTop") > 0
    assert page.locator(".lit").all_text_contents() == ["word599x"] * 2


def test_a_dropped_word_is_marked_and_a_lone_function_word_is_not(opened):
    page = opened(
        [{"source": SOURCE, "target": "In the end, the old bridge over the river did open to traffic"}]
    )
    target = page.locator("section > div:last-child")
    gaps = [each.get_attribute("title") for each in target.locator(".gap").all()]
    assert gaps == ["The other side has: stone", "The other side has: not"]
    assert target.locator(".gap").first.bounding_box()["width"] > 5
    assert (
        "".join(target.locator("mark").all_text_contents()) == "old bridge over the river did open to traffic"
    )
    assert target.locator(".unsupported").all_text_contents() == ["end", "open"]


def test_a_dropped_word_is_marked_without_fuzzy(mwe):
    pair = {"source": SOURCE, "target": "The old bridge over the river\nopen to traffic. In 1932"}
    page = mwe("bio-tag", "-", "--format", "html", stdin=json.dumps(pair)).stdout.partition("<main")[2]
    assert page.count('class="gap"') == page.count('"gap" title="The other side has: stone"') == 1


def test_a_text_runs_as_most_of_its_words_do(opened):
    page = opened([{"source": "NASA הודיעה היום כי הגשר נפתח", "target": "שלום is a word for peace"}])
    assert page.locator("section p").evaluate_all("all => all.map(p => getComputedStyle(p).direction)") == [
        "rtl",
        "ltr",
    ]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_changed_words_can_be_read(opened, scheme):
    def brightness(colour):
        parts = [int(each) / 255 for each in colour.removeprefix("rgb(").rstrip(")").split(",")]
        linear = [each / 12.92 if each < 0.04 else ((each + 0.055) / 1.055) ** 2.4 for each in parts]
        return 0.05 + sum(
            weight * each for weight, each in zip((0.2126, 0.7152, 0.0722), linear, strict=True)
        )

    page = opened([{"source": SOURCE, "target": SOURCE.replace("river", "canal")}], color_scheme=scheme)
    script = (
        "all => all.map(each => getComputedStyle(each)).map(style => [style.color, style.backgroundColor])"
    )
    colours = page.locator("main :is(mark, .differs)").evaluate_all(script)
    assert len(colours) > 4
    for pair in colours:
        low, high = sorted(map(brightness, pair))
        assert high / low >= 6


def test_printing_shows_whole_texts(opened):
    pypdf = pytest.importorskip("pypdf", reason="needs the extra dev")
    page = opened([{"source": f"{FILLER}Last{at}word", "target": "Nothing"} for at in range(3)])
    printed = "".join(each.extract_text() for each in pypdf.PdfReader(io.BytesIO(page.pdf())).pages)
    assert all(f"Last{at}word" in printed for at in range(3))
