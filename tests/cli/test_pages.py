"""What all web pages share, and the sketch's page."""

import pytest
from browsing import SAMPLE, in_both, overflow

from mwe_align import __version__

DATA = SAMPLE.parent
PAGES = {
    "Multi-word expressions: sample.txt": ("extract", SAMPLE),
    "Marked expressions: sample.txt": ("find", SAMPLE),
    "Word sketch: decision": ("sketch", "decisions", SAMPLE),
    "Copied spans: pairs.jsonl": ("bio-tag", DATA / "pairs.jsonl"),
    "Shared passages: reprints": ("reuse", DATA / "reprints"),
}
DRINKS = (
    "They drink strong tea. We want stronger coffee. It is the strongest beer. He has a powerful engine.\n"
)


@pytest.fixture
def page_of(mwe, tab, tmp_path):
    def open_page(*arguments, **rest):
        mwe(*arguments, "-o", tmp_path / "a.html", **rest)
        return tab(tmp_path / "a.html")

    return open_page


@in_both
def test_pages_share_a_frame_and_name_their_subject(page_of):
    looks = set()
    for title, arguments in PAGES.items():
        page = page_of(*arguments)
        assert page.title() == page.inner_text("header h1") == title
        assert page.inner_text("footer") == f"Made by mwe-align {__version__}"
        font, box = (
            page.evaluate("getComputedStyle(document.body).fontSize"),
            page.locator("h1").bounding_box(),
        )
        looks.add((font, box["y"], box["height"]))
        page.set_viewport_size({"width": 390, "height": 700})
        page.evaluate("new Promise(requestAnimationFrame)")
        assert overflow(page) == 0, title
    assert len(looks) == 1


def test_a_subject_stays_text(page_of, save):
    paths = [save(name, DRINKS) for name in ("<img src=x> $title {}.txt", "b.txt", "c.txt")]
    page = page_of("find", *paths)
    assert page.title() == "Marked expressions: <img src=x> $title {}.txt and 2 more"
    assert not page.locator("img").count()


@in_both
def test_a_sketch_explains_itself_first_and_unfolds(page_of):
    page = page_of("sketch", "strong", "-", "--top", 1, stdin=DRINKS)
    assert all(each in page.inner_text("header") for each in ("3 times", "logDice says", "Click a row"))
    assert page.evaluate("getComputedStyle(document.querySelector('summary'), '::before').content") == '"▸"'
    assert page.locator(".row:visible").count() == 1
    page.click("text=2 more")
    page.click("summary >> text=coffee")
    assert page.locator(".row[open] mark").all_inner_texts() == ["stronger", "coffee"]


@in_both
def test_the_page_of_versus_explains_what_it_shows(page_of):
    header = page_of("sketch", "strong", "-", "--versus", "powerful", stdin=DRINKS).inner_text("header")
    assert all(each in header for each in ("how often with powerful", "Mostly means", "Both has"))
    assert "logDice" not in header
