"""What the library takes for a corpus."""

import inspect
import subprocess
import sys
from pathlib import Path

import click
import pytest

import mwe_align
from mwe_align import InputError, analyse, concordance, extract, read_corpus
from mwe_align.cli import main

TEXTS = ["They drink red wine.", "Red wine stains.", "We bought red wine today."]


def test_strings_files_folders_and_indexes_give_one_list(sample, entries, save, tmp_path):
    lines = sample.read_text("utf-8").splitlines(keepends=True)
    first, second = save("parts/a.txt", "".join(lines[:20])), save("parts/b.txt", "".join(lines[20:]))
    read_corpus(first).save(tmp_path / "a.mwi")
    analyse(lines).save(str(tmp_path / "all.mwi"))
    corpora = [
        iter(lines),
        analyse(lines),
        read_corpus(str(first.parent)),
        read_corpus(first, second),
        read_corpus([tmp_path / "a.mwi", str(second)]),
        read_corpus(tmp_path / "all.mwi"),
    ]
    assert entries and all(extract(each, min_count=3) == entries for each in corpora)


def test_a_saved_corpus_is_the_commands_index(mwe, sample, corpus, tmp_path):
    mwe("index", sample, "-o", tmp_path / "command.mwi")
    corpus.save(tmp_path / "library.mwi")
    assert (tmp_path / "library.mwi").read_bytes() == (tmp_path / "command.mwi").read_bytes()


def test_saving_never_overwrites_the_text(save):
    path = save("folder/a.txt", "Some text.")
    with pytest.raises(InputError, match="is also an input"):
        read_corpus(path.parent).save(path)
    assert path.read_text() == "Some text."


def test_reading_flags_are_keywords(save):
    table = save(
        "a.csv", "\n".join(f"{number};{text} café" for number, text in enumerate(TEXTS)).encode("cp1252")
    )
    corpus = read_corpus(table, text_field=2, delimiter=";", encoding="cp1252")
    assert [line.line for line in concordance("red wine", corpus)] == [1, 2, 3]


def test_a_corpus_keeps_its_language_and_lends_it_to_a_reference():
    texts = ["Les vins rouges sont chers.", "Un vin rouge suffit.", "Le vin rouge tache."]
    corpus = analyse(texts, lang="fr")
    (entry,) = extract(corpus, min_count=3, reference=texts, lang="fr-FR")
    assert (entry.pattern, entry.keyness) == ("vin rouge", 1)
    assert extract(corpus, min_count=3, reference=texts) == [entry]
    with pytest.raises(InputError, match=r"analysed already \(fr"):
        extract(corpus, lang="de")


def test_a_data_frame_is_refused_for_its_column(pandas):
    frame = pandas.DataFrame({"id": range(3), "text": TEXTS})
    for function in extract, analyse, mwe_align.align, mwe_align.Annotator([]).find_batch:
        for table in frame, frame[["text"]]:
            with pytest.raises(InputError, match=r'df\["text"\]'):
                function(table)
    with pytest.raises(InputError, match=r'df\["name"\]'):
        mwe_align.Annotator(pandas.DataFrame({"name": ["red wine"], "kind": [""]}))


@pytest.mark.parametrize("dtype", [object, "string", "str", "category"])
def test_a_missing_value_is_an_empty_text(pandas, dtype):
    column = pandas.Series([None, TEXTS[0], float("nan"), *TEXTS[1:], pandas.NA], dtype=dtype)
    assert extract(column, min_count=3) == extract(TEXTS, min_count=3) != []
    assert [line.line for line in concordance("red wine", column)] == [2, 4, 5]


@pytest.mark.parametrize(
    ("function", "given", "message"),
    [
        (extract, Path("corpus.txt"), "give files to read_corpus"),
        (analyse, [Path("corpus.txt")], "texts:1: .* give files to read_corpus"),
        (analyse, ["a", 1], "texts:2: is int"),
        (analyse, b"bytes", "is bytes"),
        (analyse, None, "is NoneType"),
        (analyse, [None, " "], "there is no text"),
        (read_corpus, [], "one or more paths"),
        (read_corpus, None, "one or more paths"),
        (read_corpus, "absent.txt", "absent.txt: No such file"),
    ],
)
def test_bad_input(function, given, message):
    with pytest.raises(InputError, match=message):
        function(given)


@pytest.mark.parametrize(
    ("command", "functions"),
    [
        ("extract", ["extract", "read_corpus", "write_lexicon"]),
        ("explain", ["explain", "read_corpus"]),
        ("concordance", ["concordance", "read_corpus"]),
        ("index", ["read_corpus"]),
        ("annotate", ["Annotator", "read_corpus"]),
        ("evaluate", ["evaluate", "read_corpus"]),
        ("align", ["align"]),
        ("reuse", ["reuse", "read_corpus"]),
    ],
)
def test_each_flag_is_a_keyword(command, functions):
    keywords = {name for each in functions for name in inspect.signature(getattr(mwe_align, each)).parameters}
    options = [each for each in main.get_command(None, command).params if isinstance(each, click.Option)]
    options = [each for each in options if each.opts != ["-h"]]
    flags = {
        max(each.opts, key=len).removeprefix("--").removeprefix("no-").replace("-", "_") for each in options
    }
    assert flags - keywords <= {"output", "format", "quiet", "scheduler", "close_gaps", "join_with", "lemmas"}


def test_keywords_show_their_defaults_and_a_misspelt_one_is_refused():
    assert inspect.signature(extract).parameters["max_length"].default == 6
    with pytest.raises(TypeError, match="mincount"):
        extract(TEXTS, mincount=3)


def test_nothing_is_printed_but_a_bar_that_is_asked_for():
    def printed(progress):
        # Too little text for a result, so there is a warning to hold back.
        script = f"import mwe_align; mwe_align.extract('One short string.', progress={progress})"
        run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
        return run.stdout, run.stderr

    assert printed(False) == ("", "")
    out, bar = printed(True)
    assert not out and "aligning" in bar
