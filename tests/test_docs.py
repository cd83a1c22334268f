"""The docs' commands run and print what the pages show, and their links lead somewhere."""

import doctest
import os
import pty
import re
import shlex
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import click
import pytest

from mwe_align import __version__, extract, read_corpus
from mwe_align.api.languages import named_languages

ROOT = Path(__file__).parent.parent
DOCS = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "data/README.md", *DOCS]
BLOCK = re.compile(r"^```(sh|console)\n(.*?)^```", re.M | re.S)
# The `sh` blocks of other pages name files that a user has.
WHOLLY_RUN = ("README.md", "tutorial.md", "method.md", "explore.md", "reuse.md")


def pages_with(text):
    pages = [page for page in PAGES if text in page.read_text("utf-8")]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def on_a_terminal(script):
    """The lines that a shell script leaves on a terminal of 100 columns."""
    script = f'mwe() {{ {shlex.quote(sys.executable)} -m mwe_align "$@"; }}\n{script}'
    (screen, terminal), printed = pty.openpty(), b""
    settings = os.environ | {"COLUMNS": "100", "NO_COLOR": "1"}
    command = ["bash", "-eo", "pipefail", "-c", script]
    with subprocess.Popen(command, stdout=terminal, stderr=terminal, env=settings) as run, suppress(OSError):
        os.close(terminal)
        while piece := os.read(screen, 4096):  # Linux ends it with an error
            printed += piece
    os.close(screen)
    assert run.returncode == 0, printed.decode()
    return [click.unstyle(line.rpartition("\r")[2]) for line in printed.decode().split("\r\n")]


@pages_with("```console")
def test_commands_print_what_a_page_shows(checkout, page):
    for language, block in BLOCK.findall(page.read_text("utf-8")):
        if language == "console":
            command, _, shown = block.removeprefix("$ ").partition("\n")
            printed = "\n".join(each for each in on_a_terminal(command) if "compiling" not in each)
            pattern = re.escape(shown).replace(re.escape("...\n"), r"(?:.*\n)*")
            assert re.fullmatch(pattern, printed), printed
        elif page.name in WHOLLY_RUN or "mine.txt" in block:
            on_a_terminal(re.sub(r"^(pip|make) .*", "", block, flags=re.M))


@pages_with(">>> ")
def test_python_examples(checkout, page):
    failed, attempted = doctest.testfile(str(page), False, encoding="utf-8")
    assert attempted and not failed


@pages_with("](")
def test_links_lead_somewhere(page):
    for target, _, anchor in re.findall(r"\]\(([\w./-]*)(#([\w-]+))?\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", path.read_text("utf-8").lower(), re.M)
            assert anchor in {re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles}, path


def test_the_worked_example_of_the_ranking():
    page = (ROOT / "docs/explanation/ranking.md").read_text("utf-8")
    rows = re.findall(r"^\| `(.+)` \| (\d+) \| ([\d.]+) \| ([\d.]+) \| ([\d.]+) \|$", page, re.M)
    entries = {each.pattern: each for each in extract(read_corpus(ROOT / "data/sample.txt"), keep_all=True)}
    assert len(rows) == 4
    for pattern, *figures in rows:
        count, odds, evidence, score = map(float, figures)
        by_hand = 1 + (odds - 1) / (1 + odds / 8) * evidence ** ((1 - 1 / odds) / 2) if odds > 1 else odds
        assert (entries[pattern].count, round(entries[pattern].score, 2)) == (count, score)
        assert by_hand == pytest.approx(score, rel=0.01)


def test_the_readme_leads_to_every_page():
    table = (ROOT / "README.md").read_text("utf-8").partition("## Docs")[2]
    assert {ROOT / each for each in re.findall(r"\((docs/\S+?md)\)", table)} == set(DOCS)


def test_the_reference_of_commands_is_current():
    run = subprocess.run([sys.executable, ROOT / "bin/write_reference.py"], capture_output=True, check=True)
    assert run.stdout == (ROOT / "docs/reference/commands.md").read_bytes(), "run make reference"


def test_the_languages_are_those_that_are_built_in():
    listed = re.findall(r"\| `(\w\w)` [A-Z]", (ROOT / "docs/reference/languages.md").read_text("utf-8"))
    assert sorted(listed) == sorted(named_languages().keys() - {"th"})  # which has a name, but no tagger


def test_the_changelog_has_this_version():
    assert f"\n## {__version__}\n" in (ROOT / "CHANGELOG.md").read_text("utf-8")
