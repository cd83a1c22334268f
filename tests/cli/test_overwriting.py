"""No output replaces an input, and joined text stays out of the corpus."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import click
import pytest
from prose import TEXT

from mwe_align import Annotator, InputError, extract, read_corpus, sketch, write_lexicon
from mwe_align.cli import COMMANDS, main

# Whatever takes a string and is not listed here is tried as a file.
TEXTS = {"expression", "word", "versus", "prefix", "prompt", "opener", "closer", "scheduler", "delimiter"}
TEXTS |= {"columns", "kind", "at", "output", "join_with", "where", "by", "show"}
FOLDERS = {"lang", "model", "tokenizer", "folder", "base", "source_lang", "target_lang"}
WITH_FILES = [
    (name, each.name)
    for name in COMMANDS
    for each in main.get_command(None, name).params
    if name != "align" and each.type is click.STRING and each.name not in TEXTS
    if not each.name.endswith(("_field", "encoding"))
]
JOINED = ["annotate", "list.txt", "texts", "--format", "joined"]


@pytest.fixture(autouse=True)
def folder(save, tmp_path, monkeypatch):
    save("texts/a.txt", TEXT)
    save("list.txt", "interest rate\n")
    save("rules.txt", "NP -> 'NOUN'\n")
    save("mine/profile.toml", "")
    monkeypatch.chdir(tmp_path)


def run(*arguments, **streams):
    command = [sys.executable, "-m", "mwe_align", *arguments]
    return subprocess.run(command, stderr=subprocess.PIPE, **{"stdout": subprocess.PIPE} | streams)


@pytest.mark.parametrize(("command", "name"), WITH_FILES)
def test_no_argument_or_option_is_overwritten(mwe, save, command, name):
    kept = save("kept/profile.toml", "# precious\n")
    given = {"tokenizer": "hf:kept"}.get(name, "kept" if name in FOLDERS else kept)
    line = []
    for each in main.get_command(None, command).params:
        if each.name == name or (each.required and each.name != "output"):
            line += [
                *each.opts[:1] * isinstance(each, click.Option),
                given if each.name == name else "list.txt",
            ]
    assert "is also an input" in mwe(command, *line, "-o", "kept/profile.toml", code=1).stderr
    assert kept.read_text() == "# precious\n"


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_another_name_of_an_input(mwe, link):
    link("list.txt", "other.txt")
    assert "an input" in mwe("extract", "texts", "--never-last", "list.txt", "-o", "other.txt", code=1).stderr


@pytest.mark.parametrize(
    ("url", "output"), [("zip://*.txt::all.zip", "all.zip"), ("file://{}/texts/*.txt", "texts/a.txt")]
)
def test_a_file_behind_a_url(mwe, url, output):
    with zipfile.ZipFile("all.zip", "w") as archive:
        archive.writestr("a.txt", TEXT)
    result = mwe("extract", url.format(Path.cwd()), "--format", "tsv", "-o", output, code=1)
    assert "is also an input" in result.stderr


def test_stdout_is_not_added_to_an_input():
    with Path("list.txt").open("a") as file:
        assert b"stdout: is also an input" in run(*JOINED, stdout=file).stderr
    assert Path("list.txt").read_text() == "interest rate\n"


def test_a_word_or_a_code_is_no_input(mwe, save):
    save("rate", "old")
    save("en/out.txt", "old")
    mwe("sketch", "rate", "texts", "-o", "rate")
    mwe(*JOINED, "--lang", "en", "-o", "en/out.txt")


def test_no_function_overwrites_an_input():
    corpus, own = read_corpus("texts"), read_corpus("texts", lang="mine")
    entries = extract(corpus, min_count=3)
    calls = [
        lambda: write_lexicon(entries, "list.txt", never_first=Path("list.txt")),
        lambda: write_lexicon(entries, "rules.txt", grammar="rules.txt"),
        lambda: write_lexicon(entries, "mine/profile.toml", corpus=own),
        lambda: Annotator("list.txt").write(corpus, "list.txt"),
        lambda: Annotator(entries, grammar="rules.txt").write(corpus, "rules.txt"),
        lambda: Annotator(entries, lang="mine").write(TEXT, "mine/profile.toml"),
        lambda: own.save("mine/profile.toml"),
        lambda: sketch("rate", corpus).save("texts/a.txt"),
    ]
    for call in calls:
        with pytest.raises(InputError, match="is also an input"):
            call()


@pytest.mark.parametrize("flags", [[], ["--scheduler", "local"]])
@pytest.mark.parametrize(
    "output", ["texts/out.txt", "texts/x/y/out.gz", "alias/out.txt", "linked/out.txt", "awaited.txt"]
)
def test_joined_text_is_refused_in_the_corpus(mwe, output, flags):
    for name in "texts/x/y", "linked":
        Path(name).mkdir(parents=True)
    for name, target in ("alias", "texts"), ("texts/more", "../linked"), ("texts/b.txt", "../awaited.txt"):
        Path(name).symlink_to(target)
    assert "lies in the corpus folder texts" in mwe(*JOINED, *flags, "-o", output, code=1).stderr
    assert not Path(output).exists()


@pytest.mark.parametrize("flags", [[], ["-o", "/dev/stdout"]])
def test_joined_text_is_not_redirected_into_the_corpus(flags):
    with Path("texts/out.txt").open("w") as file:
        assert b"lies in the corpus folder" in run(*JOINED, *flags, stdout=file).stderr
    assert not Path("texts/out.txt").read_text()


def test_joined_text_from_python():
    with pytest.raises(InputError, match="lies in the corpus folder"):
        Annotator("list.txt").write(read_corpus("texts"), "texts/out.txt")


@pytest.mark.parametrize("output", ["texts/.out.txt", "texts/.marked/out.txt", "texts-joined.txt"])
def test_joined_text_may_go_where_nothing_reads_it(mwe, output):
    Path("texts/.marked").mkdir()
    assert mwe(*JOINED, "-o", output).stderr.splitlines()[-1] in mwe(*JOINED, "-o", output).stderr


@pytest.mark.parametrize("encoding", ["cp1252", "cp437"])
@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["align", "give the Łódź plan up", "give it up"], 0),
        (["extract", "--help"], 0),
        (["concordance", "interest rate", "texts", "--format", "table"], 0),
        (["bio-tag", "Łódź.txt", "Łódź.txt", "--show"], 0),
        (["extract", "北京.txt"], 1),
    ],
)
def test_streams_in_a_narrow_encoding(save, encoding, arguments, code):
    save("Łódź.txt", "Łódź 北京\n")
    result = run(*arguments, env=os.environ | {"PYTHONIOENCODING": encoding})
    assert result.returncode == code and b"Traceback" not in result.stderr
    assert arguments[0] != "align" or "Łódź" in result.stdout.decode()
