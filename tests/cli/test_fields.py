"""The fields of documents: `--where`, `--by` and `--show`, from each kind of corpus."""

import gzip
import json
import re
from pathlib import Path

import pytest
from prose import rows_of

import mwe_align
from mwe_align import InputError, analyse, concordance, explain, extract, read_corpus, write_lexicon
from mwe_align.formats.corpora import sources, surface

DOCUMENTS = [
    ("news", 1999, ["The interest rate rose .", "A high interest rate hurts ."]),
    ("blog", 2005, ["I like ice cream .", "The interest rate bores me .", "We sell ice cream here ."]),
    ("news", 2010, ["That interest rate fell ."]),
    ("blog", 987, ["They eat ice cream daily ."]),
]
TEXTS = [" ".join(sentences) for _, _, sentences in DOCUMENTS]
METADATA = {"Genre": [each[0] for each in DOCUMENTS], "year": [each[1] for each in DOCUMENTS]}


def conllu(genre, year, sentences):
    rows = (
        "".join(f"{at}\t{word}" + "\t_" * 8 + "\n" for at, word in enumerate(each.split(), 1))
        for each in sentences
    )
    return f"# newdoc id = d{year}\n# genre = {genre}\n# year = {year}\n" + "".join(
        f"# sent_id = 1\n{each}\n" for each in rows
    )


def vertical(genre, year, sentences):
    rows = "".join("<s>\n" + each.replace(" ", "\n") + "\n</s>\n" for each in sentences)
    return f"<doc GENRE=\"{genre}\" year='{year}'>\n{rows}</doc>\n"


FILES = {
    "a.csv": "Genre;text;Year\n" + "".join(f"{g} ;{' '.join(s)};{y}.0\r\n" for g, y, s in DOCUMENTS),
    "a.jsonl": "".join(
        json.dumps({"text": " ".join(s), "genre": g, "year": y}) + "\n" for g, y, s in DOCUMENTS
    ),
    "a.conllu": "".join(conllu(*each) for each in DOCUMENTS),
    "a.vert": "".join(vertical(*each) for each in DOCUMENTS),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=[(name, way) for name in FILES for way in ("file", "index", "cut")], ids="-".join)
def corpus(request, mwe, save, monkeypatch):
    name, way = request.param
    if way == "cut":  # into a passage for each sentence or row
        for module in sources, surface:
            monkeypatch.setattr(module, "PASSAGE_CHARACTERS", 1)
    save(name, FILES[name])
    arguments = [name, *["--text-field", "text"] * name.endswith(("csv", "jsonl"))]
    if way == "index":
        mwe("index", *arguments, "-o", "a.mwi")
    return ["a.mwi"] if way == "index" else arguments


def test_show_and_where(mwe, corpus):
    def found(*conditions):
        flags = [each for condition in conditions for each in ("--where", condition)]
        rows = rows_of(
            mwe("concordance", "interest rate", *corpus, "--show", "GENRE", "--show", "year", *flags)
        )
        return [(row["genre"], row["year"], row["right"]) for row in rows]

    assert found("genre=news", "Year>=2000") == [("news", "2010", "fell .")]
    assert found("genre != News") == [("blog", "2005", "bores me .")]
    assert found("year=1999", "year=2010") == [each for each in found() if each[0] == "news"]
    assert len(found()) == 4 and found("year<1000") == []


def test_counts_by_a_field(mwe, corpus):
    rows = {row["expression"]: row for row in rows_of(mwe("extract", *corpus, "--by", "genre", "--range"))}
    assert list(rows["ice cream"])[-4:] == ["range", "genre=blog", "genre=news", "dispersion"]
    assert list(rows["interest rate"].values())[-4:-1] == ["3", "1", "3"]
    # The blogs have 19 of the 32 words.
    assert float(rows["interest rate"]["dispersion"]) == pytest.approx(19 / 32 - 1 / 4, 1e-5)
    assert float(rows["ice cream"]["dispersion"]) == pytest.approx(13 / 32, 1e-5)


def test_narrowed_text_keeps_its_places_and_its_documents(mwe, save, corpus):
    def marked(*flags):
        return mwe(
            "annotate", save("list.txt", "ice cream"), *corpus, "--format", "jsonl", *flags
        ).stdout.splitlines()

    assert marked("--where", "genre=blog") == [each for each in marked() if "blog" in each] != []
    (row,) = rows_of(mwe("extract", *corpus, "--where", "genre=blog", "--range", "--top", "1"))
    assert (row["expression"], row["count"], row["range"]) == ("ice cream", "3", "2")
    shown = mwe("find", *corpus, "--where", "year=2010", "--format", "text").stdout
    assert shown.startswith("==> a.") and "fell" in shown and "cream" not in shown


@pytest.fixture
def table(save):
    return [save("a.csv", FILES["a.csv"]).name, "--text-field", "text"]


def test_every_command_narrows_its_corpus(mwe, save, table):
    save("few/a.csv", "\n".join(line for line in FILES["a.csv"].split("\n") if "news" not in line))
    save("list.txt", "ice cream\ninterest rate\n")
    for line in (
        "extract",
        "sketch cream",
        "sketch cream --window 2",
        "annotate list.txt --format joined",
        "find --format joined",
        "evaluate list.txt list.txt --min-count 2 --corpus",
    ):
        narrowed = mwe(*line.split(), *table, "--where", "genre=blog").stdout
        assert narrowed == mwe(*line.split(), "few/a.csv", *table[1:]).stdout != ""
    assert "count       1 " in mwe("explain", "interest rate", *table, "--where", "genre=blog").stdout
    assert "of 2 documents" in mwe("reuse", *table, "--where", "genre=blog").stderr
    mwe("index", *table, "-o", "all.mwi")
    mwe("index", "all.mwi", "--where", "genre=blog", "-o", "blogs.mwi")
    assert b"hurt" not in Path("blogs.mwi").read_bytes() and b"hurt" in Path("all.mwi").read_bytes()


def test_a_reference_is_not_narrowed(mwe, table):
    (row,) = rows_of(mwe("extract", *table, "--where", "genre=news", "--reference", "a.csv", "--top", "1"))
    assert (row["count"], row["reference_count"]) == ("3", "4")


@pytest.mark.parametrize(
    ("flags", "message", "code"),
    [
        ("--where gnere=news", "no field 'gnere'; give one of 'folder', 'genre', 'year'", 1),
        ("--where gnere=", "no field 'gnere'", 1),
        ("--where genre=nwes", "no document has genre=nwes; give one of 'blog', 'news'", 1),
        ("--where genre!=nwes", "no document has genre=nwes", 1),
        ("--where genre=blog --where genre=nwes", "no document has genre=nwes", 1),
        ("--where genre>5", "cannot be compared with the values of genre", 1),
        ("--where year>3000", "no text has year>3000; widen --where: year has '987', '1999'", 1),
        ("--where year", "is no condition", 2),
        ("--where year=>5", "is no condition", 2),
        ("--where year>31/01/2020", "has no order", 2),
        ("--where year>5 --scheduler local", "does not run on a cluster", 2),
    ],
)
def test_a_bad_condition_is_refused_before_any_output(mwe, table, flags, message, code):
    result = mwe("find", *table, *flags.split(), code=code)
    assert message in result.stderr and not result.stdout


@pytest.mark.parametrize(
    ("condition", "values", "kept"),
    [
        ("x>=2000", ["1999-12-31", "2000-01-01T10:00", "2000/7/4", "n/a", ""], [2, 3]),
        ("x<=2000-06", ["2000-06-30", "2000-07-01", "1999"], [1, 3]),
        ("x>9", ["10", "9", "9,5", "1e2"], [1, 3, 4]),
        ("x>=B1", ["A2", "b1", "C1"], [2, 3]),
        ("x=", ["a", None, " "], [2, 3]),
        ("x='a b'", ["A  b", "a"], [1]),
        ("x=true", [True, False], [1]),
        ("x.kind=a", [{"Kind": "a"}, {"Kind": "b"}], [1]),
    ],
)
def test_how_values_compare(condition, values, kept):
    corpus = analyse(["Some words."] * len(values), metadata={"x": values})
    assert [line.line for line in concordance("words", corpus, where=condition)] == kept


def test_what_cannot_be_compared_gets_a_notice(caplog):
    analyse(["One.", "Two."], metadata={"year": ["2001", "ca. 2002"]}, where="year>2000")
    assert "cannot compare in year, such as 'ca. 2002'" in caplog.text


@pytest.mark.parametrize(
    ("paths", "folders"),
    [
        ("c", ["blog", "news", "news/old", "c"]),
        ("@c", ["blog", "news", "news/old", "."]),
        ("@c/blog @c/news", ["blog", "news", "news/old"]),
        ("c/blog/a.txt c/news/old/c.txt", ["blog", "news/old"]),
        ("@c/blog/a.txt @c/news/old/c.txt", ["blog", "old"]),
        ("c/blog/a.txt", ["blog"]),
        ("@c/blog/a.txt", ["."]),  # which tells nothing of where it lies
    ],
)
def test_the_field_folder(mwe, save, tmp_path, paths, folders):
    for name in "blog/a", "news/b", "news/old/c", "top":
        save(f"c/{name}.txt", "Some words.")
    mwe("index", *(paths := paths.replace("@", f"{tmp_path}/").split()), "-o", "c.mwi")
    for corpus in paths, ["c.mwi"]:
        shown = [row["folder"] for row in rows_of(mwe("concordance", "words", *corpus, "--show", "folder"))]
        assert sorted(shown) == sorted(folders)
    assert len(rows_of(mwe("concordance", "words", "c", "--where", "folder=news"))) == 2


def test_which_comments_are_a_documents(mwe, save):
    def sentence(*comments):
        return "".join(f"# {each}\n" for each in comments) + "1\tword" + "\t_" * 8 + "\n\n"

    text = sentence("newdoc id = a", "meta::genre = talk", "speaker = X", "text = word") + sentence()
    text += (
        sentence("newdoc_id = b", "genre = news")
        + sentence("genre = quote")
        + sentence()
        + sentence("newdoc")
    )
    lines = concordance("word", read_corpus(save("a.conllu", text)), show=["id", "genre", "speaker"])
    assert [
        "/".join(each.fields.values()) for each in lines
    ] == "a/talk/X a/talk/ b/news/ b/quote/ b/news/ //".split()
    error = mwe("extract", "a.conllu", "--by", "text", code=1).stderr
    assert "give one of 'folder', 'genre', 'id', 'speaker'\n" in error


def test_nested_structures_of_a_vertical_file(save):
    text = '<text genre="a &amp; b">\n<doc id=1>\nword\n</doc>\nword\n</text>\nword\n'
    lines = concordance("word", read_corpus(save("a.vrt", text)), show=["genre", "id"])
    assert [tuple(each.fields.values()) for each in lines] == [("a & b", "1"), ("a & b", ""), ("", "")]


def test_explain_gives_counts_and_rates():
    corpus = analyse(TEXTS, metadata=METADATA)
    for text in "interest rate", "[NOUN] rate":
        found = explain(text, corpus, by="year")
        assert list(found.by.items()) == [("987", 0), ("1999", 2), ("2005", 1), ("2010", 1)]
        assert found.per_million["2010"] == 1e6 / 4 and re.search(r"2010 +1 +250,000.0 +4\n", str(found))
        assert found.dispersion == extract(corpus, by="year", top=1, rank_by="frequency")[0].dispersion


def test_values_that_differ_in_case_are_one_and_too_many_are_refused():
    corpus = analyse(["Red wine."] * 201, metadata={"a": ["News", None, *["news"] * 199], "b": range(201)})
    assert extract(corpus, by="a")[0].by == {"a=news": 200, "a=": 1}
    assert len(extract(corpus, by="b", where="b>0")[0].by) == 200
    with pytest.raises(InputError, match="201 values, past the limit of 200"):
        extract(corpus, by="b")


def test_titles_and_values_stay_text(mwe, save):
    save("a.jsonl", json.dumps({"text": "Red wine. Red wine.", "=a": "=1\x1b", "line": "x"}))
    flags = "a.jsonl", "--text-field", "text"
    assert "'=a==1\\x1b," in mwe("extract", *flags, "--by", "=a", "--format", "csv").stdout
    (row, _) = rows_of(mwe("concordance", "wine", *flags, "--show", "=a", "--show", "line"))
    assert (row[" =a"], row["line"], row["doc.line"]) == (" =1\\x1b", "1", "x")
    assert "=1\\x1b" in mwe("concordance", "wine", *flags, "--show", "=a", "--format", "table").stdout
    assert mwe("concordance", "beer", *flags, "--show", "line").stdout.endswith("filler\tdoc.line\n")


def test_metadata_in_python(mwe, table):
    pandas = pytest.importorskip("pandas", reason="needs the extra test")
    frame = pandas.DataFrame({"text": TEXTS, **METADATA}, index=[7, 5, 3, 1])
    frame["day"] = pandas.to_datetime(["2020-01-31", None, "2021-02-01", "2022-03-01"])
    frame["share"] = [1, None, 2.5, 3]
    analyse(frame["text"], metadata=frame).save("a.mwi")
    lines = concordance("interest rate", corpus := read_corpus("a.mwi"), show=["day", "share"])
    assert [tuple(each.fields.values()) for each in lines[1:]] == [
        ("2020-01-31", "1"),
        ("", ""),
        ("2021-02-01", "2.5"),
    ]
    assert len(concordance("interest rate", corpus, where={"genre": "news", "year": [1999, 2005]})) == 2
    write_lexicon(extract(corpus, by="genre"), "found.tsv")
    assert Path("found.tsv").read_text() == mwe("extract", *table, "--by", "genre").stdout
    mwe_align.Annotator(["ice cream"]).write(corpus, "few.txt", where="year=987")
    assert Path("few.txt").read_text() == "They eat ice_cream daily .\n"


@pytest.mark.parametrize(
    ("metadata", "message"),
    [
        ({"genre": ["a"]}, "has 1 values for 4 texts"),
        ({"genre": "news"}, "has 1 values"),
        (["a"] * 4, "is list"),
    ],
)
def test_bad_metadata(metadata, message):
    with pytest.raises(InputError, match=message):
        analyse(TEXTS, metadata=metadata)


def test_a_stored_index_of_version_2():
    corpus = read_corpus(Path(__file__).parent.parent / "stored/version-2.mwi", where="year>2000")
    (line,) = concordance("interest rate", corpus, show=["genre", "folder"])
    assert (line.line, line.fields) == (3, {"genre": "blog", "folder": "texts"})


def test_an_index_of_version_1_has_just_the_folder():
    corpus = read_corpus(Path(__file__).parent.parent / "stored/5f48732/corpus.mwi")
    assert concordance("into account", corpus, show="folder")[0].fields["folder"]
    with pytest.raises(InputError, match="make an older index again"):
        extract(corpus, by="genre")


@pytest.mark.parametrize("flags", [{}, {"frames": True}, {"bundles": True}, {"min_length": 1}], ids=str)
@pytest.mark.parametrize("lang", ["de", "fr"])
def test_the_counts_add_up_on_real_text(shared, lang, flags):
    lines = (
        gzip.decompress((shared / f"data/corpus/{lang}-mixed.txt.gz").read_bytes())
        .decode()
        .split("\n")[:6000]
    )
    corpus = analyse(lines, lang=lang, metadata={"part": [at % 3 for at in range(len(lines))]})
    entries = extract(corpus, by="part", **flags)
    assert len(entries) > 10 and all(sum(each.by.values()) == each.count for each in entries)
    assert extract(corpus, where="part=1", **flags) == extract(lines[1::3], lang=lang, **flags)
