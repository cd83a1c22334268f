"""The built-in languages' folders, and a user's own."""

import ast
import gzip
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from prose import counts_of

from mwe_align import Annotator, analyse
from mwe_align.languages.profile import BUILT_IN, known_profiles

ROOT = Path(__file__).parents[2]
TAGGED = [profile for profile in known_profiles() if profile.tagger]
TEXT = "Das schwarze Loch wächst.\nEin schwarzes Loch leuchtet nicht.\nDort sind schwarze Löcher.\n"


def test_no_code_outside_the_languages_folder_names_a_language():
    codes = {profile.lang for profile in known_profiles()} - {"id", "pt"}  # also a field, and PyTorch
    named = {
        (path.name, node.value)
        for path in BUILT_IN.parent.rglob("*.py")
        if BUILT_IN not in path.parents
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Constant) and node.value in codes
    }
    assert named == {("settings.py", "en"), ("word.py", "tr")}  # the default of --lang, and a table's row


def test_every_tagger_is_credited_and_all_fit_in_a_small_wheel():
    credited = {
        line.split()[0] for line in (ROOT / "NOTICE").read_text("utf-8").splitlines() if " UD " in line
    }
    assert credited == {profile.lang for profile in TAGGED} - {"en"} and len(credited) >= 20
    assert sum(profile.tagger.stat().st_size for profile in TAGGED) < 25e6


@pytest.mark.parametrize("profile", TAGGED, ids=lambda profile: profile.lang)
def test_a_tagger_reads_raw_text(shared, profile):
    """Most sentences were in its training data, so this shows only that tokens and weights fit together."""
    folder = shared / f"data/treebanks/{'no' if profile.lang == 'nb' else profile.lang}"
    with gzip.open(next(folder.glob("*-test.*")), "rt", encoding="utf-8") as file:
        lines = file.read().splitlines()[:6000]
    rows = [line.split("\t") for line in lines if line[:1].isdigit()]
    texts = [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]
    corpus = analyse(texts, lang=profile.lang)._corpus
    nouns = {corpus.forms.strings[form] for form in corpus.form[corpus.tag == 1].tolist()}
    given = {row[1] for row in rows if row[3] == "NOUN"}.intersection(corpus.forms.strings)
    assert len(given & nouns) > 0.88 * len(given) > 100


def test_only_the_language_in_use_is_loaded():
    script = (
        "import sys; opened = [];"
        "sys.addaudithook(lambda name, of: name == 'open' and opened.append(str(of[0])));"
        "import mwe_align; mwe_align.analyse(['Il pleut.'], lang='fr');"
        "print([each[-13:] for each in opened if each.endswith('.npz')],"
        "{'spacy', 'simplemma'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.stdout == "['fr/tagger.npz'] set()\n", run.stderr


@pytest.fixture
def own(tmp_path):
    return Path(shutil.copytree(BUILT_IN / "de", tmp_path / "my-german"))


def test_a_copy_of_a_folder_is_the_same_language(mwe, own, monkeypatch):
    monkeypatch.chdir(own.parent)
    built_in, copied = (
        mwe("extract", "-", "--min-count", 3, "--lang", each, stdin=TEXT) for each in ("de", own.name)
    )
    assert copied.stdout == built_in.stdout and counts_of(copied) == {"schwarzes Loch": 3}
    annotator = Annotator(["schwarzes Loch"], lang=Path(own.name))
    monkeypatch.chdir(ROOT)
    assert len(pickle.loads(pickle.dumps(annotator)).find(TEXT)) == 3


def test_an_index_opens_without_its_folder(mwe, own, tmp_path):
    index = tmp_path / "text.mwi"
    mwe("index", "-", "--lang", own, "-o", index, stdin=TEXT)
    shutil.rmtree(own)
    for command in ["extract", "--min-count", "3"], ["concordance", "schwarzes Loch"]:
        run = subprocess.run(
            [sys.executable, "-m", "mwe_align", *command, index], capture_output=True, text=True
        )
        assert run.stdout.count("Loch") >= 2, run.stderr


def test_a_profile_without_a_tagger_gives_stop_words(mwe, save):
    folder = save("toki/profile.toml", '\ufeffcommon_words = "li e"\r\n').parent
    result = mwe(
        "extract", "-", "--min-count", 2, "--lang", folder, stdin="jan pona li moku\njan pona li lape\n"
    )
    assert counts_of(result) == {"jan pona": 2} and "no POS tags" in result.stderr


def test_a_tagger_is_fitted_as_the_docs_say(mwe, shared, save):
    folder = save("dansk/profile.toml", 'articles = "en et"\n').parent  # with no dictionary
    treebank = shared / "data/treebanks/da/da_ddt-ud-dev.conllu.gz"
    command = [sys.executable, ROOT / "bin/fit_tagger.py", folder, treebank]
    printed = subprocess.run(
        [*command, "--held-out"], capture_output=True, text=True, check=True
    ).stdout.split()
    assert float(printed[printed.index("tags") + 1]) > 0.85 and not (folder / "tagger.npz").exists()
    subprocess.run(command, check=True)
    marked = mwe("annotate", save("list.txt", "a b\n"), "-", "--lang", folder, stdin="Hun læste bilen.\n")
    rows = [line.split("\t")[2:4] for line in marked.stdout.splitlines() if line[:1].isdigit()]
    assert rows[:3] == [["hun", "PRON"], ["læse", "VERB"], ["bil", "NOUN"]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("articles = der", "line 1"),
        ('article = "der"', "article is not a key"),
        ('articles = ["der"]', "should be a string"),
        ("reflexive_reach = [1]", "reflexive_reach is not valid"),
        ("with_reflexive = [['(', '']]", "with_reflexive is not valid"),
        ("with_reflexive = [['a', '\\2']]", "with_reflexive is not valid"),
        ("[lemmas]\nder = 'die'", "should be a table"),
        ("[lemmas.ART]\nder = 'die'", "ART in lemmas is not a universal tag"),
        ('never_first_tags = "ANY"', "ANY in never_first_tags is not a universal tag"),
        ('script = "Elvish"', "no script Elvish"),
        ('dictionary = "simplemma:qq"', "no dictionary 'qq'"),
        ('dictionary = "de"', "dictionary is not valid"),
        ('grammar = "NP NOUN"', "is no rule"),
        ("grammar = \"NP -> DET 'NOUN'\"", "no rule defines DET"),
    ],
)
def test_a_faulty_profile_gets_one_line(mwe, own, text, cause):
    (own / "profile.toml").write_text(text)
    error = mwe("extract", "-", "-q", "--lang", own, stdin=TEXT, code=1).stderr
    assert cause in error and own.name in error and error.count("\n") == 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"weights": np.zeros((3, 16), np.int8)}, "damaged"),
        ({"tag_weights": np.zeros((4, 16), np.int8)}, "damaged"),
        ({"rules": np.frombuffer(b'{"NOUN": {"": [1]}}', np.uint8)}, "damaged"),
        ({"rules": np.array([print], object)}, "damaged"),  # which only a pickle can hold
        ({"version": 2}, "upgrade"),
    ],
)
def test_a_faulty_tagger_gets_one_line(mwe, own, change, cause):
    with np.load(own / "tagger.npz") as file:
        arrays = dict(file) | change
    np.savez(own / "tagger.npz", **arrays)
    error = mwe("extract", "-", "-q", "--lang", own, stdin=TEXT, code=1).stderr
    assert cause in error and "tagger.npz" in error and error.count("\n") == 1
