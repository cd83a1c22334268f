"""What a newcomer sees on a terminal: help, completion, the first line of a run, and tables at 80 columns."""

import os
import pty
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner
from prose import rows_of
from wcwidth import wcswidth

from mwe_align import __version__
from mwe_align.base.settings import KEYNESS_MEASURES, MEASURES
from mwe_align.cli import COMMANDS, JOBS, console, main
from mwe_align.formats.results.grid import end_of, start_of

DATA = Path(__file__).parents[2] / "data"
SAMPLE = DATA / "sample.txt"
BOLD = re.compile(r"\x1b\[1m(.*?)\x1b\[0m")


def command_of(name):
    return main.get_command(click.Context(main), name)


@pytest.mark.parametrize("name", COMMANDS)
def test_the_short_help_fits_a_screen_and_the_long_one_has_all(mwe, name):
    short, full = (mwe(name, flag).stdout for flag in ("-h", "--help"))
    assert len(short.splitlines()) <= 40 and max(map(len, short.splitlines())) <= 80
    assert f" mwe {name} " in short.partition("Examples:")[2] and "Common options:" in short
    for option in command_of(name).params:
        if isinstance(option, click.Option) and not option.hidden:
            assert option.help and re.search(rf"^  (-\w, )?{max(option.opts, key=len)}\b", full, re.M)


@pytest.mark.parametrize("name", COMMANDS)
def test_the_examples_of_the_help_parse(name):
    for example in command_of(name).examples:
        _, own, *arguments = shlex.split(example[example.index("mwe ") :].replace("\\\n", ""))
        with command_of(own).make_context(own, arguments) as parsed:
            assert parsed.params


def test_the_help_explains_the_measures_and_names_the_paper(mwe):
    short, full = (mwe("extract", flag).stdout for flag in ("-h", "--help"))
    assert "tmi (total mutual information), me (mutual expectation)" in " ".join(short.split())
    assert re.findall(r"^  (\w+)  ", full.partition("Measures")[2], re.M) == [*MEASURES, *KEYNESS_MEASURES]
    assert "Duan, Lu, Wu, Hu and Tian (2006)" in " ".join(full.split())


def test_commands_are_grouped_by_job(mwe):
    listed = mwe("--help").stdout
    for job, names in JOBS.items():
        assert re.findall(r"^  (\S+)", listed.partition(f"{job}:\n")[2].partition("\n\n")[0], re.M) == [
            *names
        ]


@pytest.mark.parametrize(
    ("typed", "remedy"),
    [("extrct", "Did you mean 'extract'?"), ("BIO_TAG", "'bio-tag'?"), ("a.txt", "mwe extract FILE")],
)
def test_a_mistyped_command(mwe, typed, remedy):
    assert remedy in mwe(typed, code=2).stderr


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("mwe ext", "plain,extract"),
        ("mwe extract a.txt --lang d", "plain,da plain,de"),
        ("mwe equivalents a b --target-lang F", "plain,fa plain,fi plain,fr"),
        ("mwe extract a.txt --gapp", "plain,--gappy"),
        ("mwe extract cor", "file,cor"),
        ("mwe extract a.txt -o li", "file,li"),
        ("mwe sketch dec", ""),
    ],
)
def test_completion(typed, offered):
    shell = {"_MWE_COMPLETE": "bash_complete", "COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    assert CliRunner().invoke(main, prog_name="mwe", env=shell).stdout.split() == offered.split()


def on_a_terminal(*arguments):
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "mwe_align", *arguments]
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    os.close(terminal)
    return re.findall(r"mwe: (mwe-align .*)\r", os.read(screen, 100_000).decode())


def test_a_terminal_gets_only_the_settings_that_are_not_defaults(mwe):
    flags = "--max-gap 2 --no-repair --max-length 6 --kind noun,name -j 1".split()
    start = f"mwe-align {__version__}"
    assert on_a_terminal("extract", SAMPLE) == [f"{start} lang=en"]
    assert on_a_terminal("extract", SAMPLE, *flags) == [f"{start} lang=en kind=noun,name max-gap=2 no-repair"]
    assert on_a_terminal("bio-tag", DATA / "pairs.jsonl", "--min-span", "2") == [
        f"{start} bio-tag min-span=2"
    ]
    logged = mwe("extract", SAMPLE, *flags, "--format", "html")
    assert all("max-length=6 min-score=8" in each for each in (logged.stderr, logged.stdout))


@pytest.fixture
def screen(monkeypatch):
    """Runs a command as on a terminal of 80 columns, and returns its lines."""
    monkeypatch.setattr(console, "is_screen", lambda _: True)

    def run(*arguments, columns=80):
        settings = {"COLUMNS": str(columns), "NO_COLOR": "1"}
        result = CliRunner().invoke(main, list(map(str, arguments)), env=settings, catch_exceptions=False)
        lines = result.stdout.splitlines()
        assert max(wcswidth(click.unstyle(line)) for line in lines) <= columns
        return lines, result.stderr

    return run


@pytest.mark.parametrize("columns", [60, 80, 160])
def test_each_example_is_centred_on_its_whole_match(mwe, screen, columns):
    (header, *lines), _ = screen("extract", SAMPLE, "--top", 20, columns=columns)
    rows = rows_of(mwe("extract", SAMPLE, "--top", 20, "--format", "tsv"))
    found = [match for line in lines if (match := BOLD.search(line))]
    assert len(found) == 20 and ("gapped" in header or columns < 160)
    for match, row in zip(found, rows, strict=True):
        assert match[1] in row["example"] and row["pattern"].split()[-1][:3] in match[1].lower()
    if columns >= 80:
        middles = [match.start() + len(match[1]) / 2 for match in found]
        assert len(lines) == 20 and max(middles) - min(middles) <= 1


@pytest.mark.parametrize("lang", ["en", "de", "ru"])
def test_all_forty_examples_of_a_real_corpus_show_their_expression(shared, screen, lang):
    name = "mixed-200k" if lang == "en" else f"{lang}-mixed"
    lines, _ = screen("extract", shared / f"data/corpus/{name}.txt.gz", "--lang", lang)
    assert len(BOLD.findall("\n".join(lines))) == 40 and len(lines) <= 45


def test_a_concordance_spends_little_on_the_place(screen, save):
    lines, notice = screen("concordance", "city council", SAMPLE)
    assert all(re.match(r" ?\d+  ", line) for line in lines) and "those of sample.txt" in notice
    paths = [
        save(f"corpus/{name}.txt", "The city council met.") for name in ("news", "a-very-long-name-2024")
    ]
    lines, _ = screen("concordance", "city council", paths[0].parent)
    assert [line[:13] for line in lines] == ["…ame-2024:1  ", "     news:1  "]


def test_bio_tag_draws_its_spans_on_a_terminal(screen):
    assert "target: [Harbour Street] will close" in screen("bio-tag", DATA / "pairs.jsonl")[1]
    assert not screen("bio-tag", DATA / "pairs.jsonl", "-q")[1]


@pytest.mark.parametrize(
    ("text", "width", "start", "end"),
    [
        ("the city council", 16, "the city council", "the city council"),
        ("the city council", 13, "the city…", "…city council"),
        ("市议会今天开会", 8, "市议会…", "…天开会"),
        ("council", 1, "…", "…"),
        ("council", 0, "", ""),
    ],
)
def test_text_is_cut_between_words(text, width, start, end):
    assert (start_of(text, width), end_of(text, width)) == (start, end)
