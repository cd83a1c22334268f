"""`mwe find`, and the two formats that are for reading."""

import json
import re

import pytest

from mwe_align import Annotator
from mwe_align.cli import console

BEANS = "They called the whole thing off, and she spilled the beans."
SHOWN = "They [called]¹ the whole thing [off]¹, and she [spilled the beans].\n"
GLOSSARY = "\nidiom\n      1  spill the beans\n\nverb-particle\n      1  call off\n"


@pytest.fixture
def on_screen(monkeypatch):
    monkeypatch.setattr(console, "is_screen", lambda output: output == "-")
    monkeypatch.delenv("NO_COLOR", raising=False)


def test_a_pipe_gets_cupt(mwe):
    result = mwe("find", "-", stdin=BEANS)
    codes = [line.split("\t")[10] for line in result.stdout.splitlines() if line[:1].isdigit()]
    assert " ".join(codes) == "* 1:verb-particle * * * 1 * * * 2:idiom 2 2 *"
    assert result.stderr.endswith("marked 2 expressions\n")


def test_a_terminal_gets_colours_and_an_underlined_gap(mwe, on_screen, monkeypatch):
    shown = mwe("find", "-", stdin=BEANS).stdout
    assert re.sub(r"\x1b\[[\d;]+m", "", shown) == SHOWN + GLOSSARY
    assert (
        "\x1b[4m\x1b[1;31m[called]¹\x1b[22;39m the whole thing \x1b[1;31m[off]¹\x1b[22;39m\x1b[24m," in shown
    )
    assert mwe("find", "-", "--format", "cupt", stdin=BEANS).stdout.startswith("# global.columns")
    monkeypatch.setenv("NO_COLOR", "1")
    assert mwe("find", "-", stdin=BEANS).stdout == SHOWN + GLOSSARY


def test_annotate_shows_a_match_inside_a_gap_and_no_control_character(mwe, save, on_screen, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    lexicon = save("list.tsv", "expression\tkind\ntake ... into account\t\x07\nice cream\t\ngive up\t\n")
    shown = mwe(
        "annotate", lexicon, "-", stdin="Take ice cream into account, or give it up. \x1b]0;x\x07\n"
    ).stdout
    assert shown.startswith("[Take]¹ [ice cream] [into account]¹, or [give]² it [up]². \\x1b]0;x\\x07\n")
    assert "\x07" not in shown


def test_text_keeps_its_lines_and_names_each_file(mwe, save):
    files = save("a.txt", BEANS), save("b.txt", "No.\n\nNothing.\n")
    expected = f"==> a.txt <==\n{SHOWN}\n==> b.txt <==\nNo.\n\nNothing.\n{GLOSSARY}"
    assert mwe("find", *files, "--format", "text").stdout == expected


def expressions(result):
    return [
        each["expression"] for line in result.stdout.splitlines() for each in json.loads(line)["expressions"]
    ]


def test_kind_and_lexicon(mwe, save):
    review = save("mine.csv", "Expression;Kind;Status\r\nwhole thing;Mine;\r\ncall off;;Rejected\r\n")

    def run(*flags):
        return expressions(mwe("find", "-", "--format", "jsonl", *flags, stdin=BEANS))

    assert run("--kind", "idiom") == ["spill the beans"]
    assert run("--lexicon", review) == ["whole thing", "spill the beans"]
    assert run("--lexicon", review, "--kind", "mine", "--kind", "noun") == ["whole thing"]
    assert run("--lexicon", save("no.tsv", "expression\tstatus\nspill the beans\trejected\n")) == ["call off"]
    assert (
        "no entry has the kind 'idioms'; give one of idiom, noun"
        in mwe("find", "-", "--kind", "idioms", stdin=BEANS, code=2).stderr
    )


def test_a_language_without_a_lexicon_leaves_no_output(mwe, tmp_path):
    result = mwe("find", "-", "--lang", "ru", "-o", tmp_path / "a.html", stdin="Привет, мир.", code=1)
    assert "mwe extract" in result.stderr and result.stderr.count("\n") == 1 and not list(tmp_path.iterdir())


@pytest.mark.parametrize("text", [BEANS, f"{BEANS}\n" * 3 + "We called the wedding off."])
def test_extract_points_a_short_text_to_find(mwe, text):
    assert "mwe find" in mwe("extract", "-", stdin=text).stderr


def test_a_page_in_the_corpus_folder_is_not_read_again(mwe, save, tmp_path):
    page = save("texts/a.txt", BEANS).with_name("marked.html")
    mwe("find", page.parent, "-o", page)
    assert expressions(mwe("find", page.parent, "--format", "jsonl")) == ["call off", "spill the beans"]


def test_python_writes_the_same_page(mwe, tmp_path):
    Annotator().write([BEANS], tmp_path / "a.html")
    assert (tmp_path / "a.html").read_text("utf-8") == mwe(
        "find", "-", "--format", "html", stdin=BEANS
    ).stdout


HOSTILE = '<script>document.title = "x"</script> & <img src="x.png">'
ARTICLE = [BEANS, HOSTILE, *["Nothing stands here."] * 80, "We called the wedding off."]


@pytest.fixture
def page(mwe, save, browser):
    path = save("a.html", "")
    mwe("find", save("<b>.txt", "\n".join(ARTICLE)), "--layout", "lines", "-o", path)
    opened, requests = browser.new_page(), []
    opened.on("request", lambda request: requests.append(request.url))
    opened.goto(path.as_uri())
    yield opened
    assert requests == [path.as_uri()]
    opened.close()


def test_the_page_has_the_text_as_text_and_a_colour_for_each_kind(page):
    assert page.locator("main p").all_inner_texts() == ARTICLE and page.inner_text("main h2") == "<b>.txt"
    colours = page.eval_on_selector_all(
        "main p:first-child a", "all => all.map(a => getComputedStyle(a).background)"
    )
    assert colours[0] == colours[1] != colours[2]
    assert page.locator(".gappy").all_inner_texts() == [
        "called the whole thing off",
        "called the wedding off",
    ]


def test_the_keyboard_leads_to_the_glossary_and_on_to_each_place(page):
    for key in "Tab", "Tab", "Enter":  # past the link to the glossary, to `called`
        page.keyboard.press(key)
    assert page.inner_text(":target").startswith("call off 2×")
    for key in "Tab", "Tab", "Enter":
        page.keyboard.press(key)
    box = page.locator(":target").bounding_box()
    assert (
        page.inner_text(":target") == "called the wedding off" and 0 < box["y"] < page.viewport_size["height"]
    )


def test_the_page_fits_a_phone_and_prints_its_whole_glossary(page):
    page.set_viewport_size({"width": 320, "height": 600})
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    page.set_viewport_size({"width": 1200, "height": 100})
    is_clipped = "aside => aside.scrollHeight > aside.clientHeight"
    assert page.eval_on_selector("aside", is_clipped)
    page.emulate_media(media="print")
    assert not page.eval_on_selector("aside", is_clipped) and page.locator(".places").first.is_hidden()
