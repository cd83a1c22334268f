"""Files that get sent on do not tell where their sources lie."""

import io
import json
import pickle
import shutil
import zipfile
from pathlib import Path

import pytest
import spacy
from prose import TEXT, rows_of

from mwe_align import Annotator, analyse, concordance, extract, read_corpus, write_lexicon
from mwe_align.formats.corpora.index import write_index
from mwe_align.formats.naming import SourceNames, bare_name
from mwe_align.text.corpus import in_name_order

SECRET = "acme-merger"


@pytest.fixture(autouse=True)
def client(save, tmp_path, monkeypatch):
    for name in "texts/a.txt", "texts/old/a.txt", "other/a.txt", "other/b.txt":
        save(f"{SECRET}/{name}", TEXT)
    save(f"{SECRET}/list.txt", "interest rate\n")
    save(f"{SECRET}/rules.txt", "NP -> 'NOUN'\n")
    save(f"{SECRET}/own/profile.toml", 'common_words = "the of"\n')
    (tmp_path / "sent").mkdir()
    monkeypatch.chdir(tmp_path / "sent")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / SECRET


def tells(content):
    if content.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        content = b"".join(map(archive.read, archive.namelist()))
    return SECRET.encode() in content


LISTS = "--known @list.txt --reference @other --grammar @rules.txt --never-last @list.txt --min-count 3"
RUNS = [
    *(f"extract @texts @other/a.txt {LISTS} -o a.{each}" for each in ("html", "tsv", "jsonl", "xlsx", "tbx")),
    *(f"extract @texts --lang @own --min-count 3 -o a.{each}" for each in ("html", "tbx")),
    *(f"annotate @list.txt @texts @other -o a.{each}" for each in ("cupt", "bio", "jsonl", "txt")),
    *(f"concordance rate @texts --format {each} -o a" for each in ("tsv", "csv", "table")),
    *(f"sketch rate @texts -o a.{each}" for each in ("html", "jsonl")),
    *(f"bio-tag @list.txt @list.txt -o a.{each}" for each in ("html", "jsonl", "conll")),
    f"explain rate @texts {LISTS} --min-length 1 -o a.txt",
    "evaluate @list.txt @list.txt --corpus @texts -o a.tsv",
    "index @texts @other/b.txt --lang @own -o a.mwi",
    "equivalents @list.txt @texts/a.txt @other/a.txt --target-lang @own -o a.tbx",
]


@pytest.mark.parametrize("line", RUNS)
def test_no_output_has_the_folder(mwe, client, line):
    if line.endswith("xlsx"):
        pytest.importorskip("mwe_align.formats.documents.sheets", reason="needs the extra documents")
    mwe(*(word.replace("@", f"{client}/") for word in line.split()))
    (output,) = Path().iterdir()
    assert output.stat().st_size and not tells(output.read_bytes())


def files_of(mwe, *paths):
    return list(dict.fromkeys(row["file"] for row in rows_of(mwe("concordance", "interest rate", *paths))))


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        ("texts/a.txt", "a.txt"),
        ("texts", "a.txt old/a.txt"),
        ("texts/a.txt other/b.txt", "a.txt b.txt"),
        ("texts/a.txt texts/old/a.txt", "a.txt old/a.txt"),
        ("texts other", "texts/a.txt texts/old/a.txt other/a.txt other/b.txt"),
    ],
)
def test_files_are_named_from_the_corpus_and_stay_apart(mwe, client, paths, names):
    paths = [client / path for path in paths.split()]
    mwe("index", *paths, "-o", "all.mwi")
    assert files_of(mwe, *paths) == files_of(mwe, "all.mwi") == names.split()


def test_a_relative_path_stays_as_typed(mwe, client, save):
    save("sent/a.txt", TEXT)
    save("sent/more/b.txt", TEXT)
    assert files_of(mwe, "a.txt", "more", client / "other/a.txt") == ["a.txt", "more/b.txt", "other/a.txt"]


def test_the_files_of_two_indexes_stay_apart(mwe, client):
    for name in "texts", "other":
        mwe("index", client / name / "a.txt", "-o", client / f"{name}.mwi")
    assert files_of(mwe, client / "texts.mwi", client / "other.mwi") == ["texts.mwi/a.txt", "other.mwi/a.txt"]


def test_an_index_is_mined_in_the_order_of_the_paths(client):
    read_corpus(client / "texts/a.txt", client / "other/b.txt").save("all.mwi")
    ordered = in_name_order(read_corpus("all.mwi")._corpus)
    assert [passage.source for passage in ordered.passages] == ["b.txt", "a.txt"]


def test_an_earlier_index_keeps_its_paths_to_itself(client, monkeypatch):
    corpus, dumps = analyse(TEXT)._corpus, json.dumps
    vars(corpus.passages[0])["source"] = f"{client}/a.txt"
    with monkeypatch.context() as patch, Path("old.mwi").open("wb") as file:
        patch.setattr(json, "dumps", lambda value: dumps(value).replace('"order"', '"other"'))
        write_index(corpus, file)
    assert {line.file for line in concordance("interest rate", read_corpus("old.mwi"))} == {"a.txt"}


def test_a_message_has_the_path_as_typed(mwe, client, save):
    path = save(f"{SECRET}/b.conllu", "# global.columns = ID FORM\n1\tYes\n\n")
    assert f"{path}: has other" in mwe("annotate", client / "list.txt", client / "texts", path, code=1).stderr


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://me:secret@example.org/acme/a.txt?token=secret/x#secret", "a.txt"),
        ("https://me:secret@example.org", "example.org"),
        ("http://[::1]:80/acme/a.txt", "a.txt"),
        ("zip://x/a.txt::sftp://me:secret@example.org/acme.zip", "a.txt"),
        ("simplecache::s3://acme/a.txt", "a.txt"),
    ],
)
def test_a_url_loses_its_credentials(url, name):
    assert bare_name(url) == SourceNames({url: None}).of_file(url) == name


def test_urls_that_differ_in_their_queries_stay_apart():
    urls = [f"https://example.org/get?id={number}&key=secret" for number in range(3)]
    assert list(map(SourceNames(dict.fromkeys(urls)).of_file, urls)) == ["get", "2/get", "3/get"]


def test_an_index_and_a_pickle_carry_the_users_language_and_grammar(client):
    corpus = read_corpus(client / "texts", lang=client / "own")
    corpus.save("all.mwi")
    entries = extract(corpus, min_count=3)
    write_lexicon(entries, "a.html", corpus=corpus)
    annotator = Annotator(client / "list.txt", lang=client / "own", grammar=client / "rules.txt")
    stored, joined = pickle.dumps(annotator), annotator.join(TEXT)
    assert read_corpus("all.mwi", client / "other", lang=client / "own").lang == corpus.lang
    shutil.rmtree(client)
    assert not any(map(tells, [stored, Path("a.html").read_bytes()]))
    assert pickle.loads(stored).join(TEXT) == joined != TEXT
    reopened = read_corpus("all.mwi")
    assert "the of" in Path(reopened.lang, "profile.toml").read_text()
    assert extract(reopened, min_count=3) == entries


def test_a_saved_pipeline(client):
    nlp = spacy.blank("en")
    nlp.add_pipe("mwe_align", "terms", config={"lexicon": str(client / "list.txt")})
    nlp.to_disk("pipeline")
    saved = [path.read_bytes() for path in Path("pipeline").rglob("*") if path.is_file()]
    assert not any(map(tells, [*saved, nlp.to_bytes(), pickle.dumps(nlp)]))
    assert spacy.load("pipeline")("The interest rate fell.")._.mwes
