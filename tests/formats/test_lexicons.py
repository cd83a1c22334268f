"""Lists as people type and save them lose no entry, or are refused with the cause."""

import json
from pathlib import Path

import pytest
import spacy
from prose import TEXT, counts_of, rows_of

from mwe_align import Annotator, evaluate, extract

MENU = "ice cream, hot dog, red wine\n"
ALL_JOINED = "ice_cream, hot_dog, red_wine\n"
GLOSSARY = (
    "id;Begriff;English\n1;heißer Hund;hot dog\n2;Speiseeis am Stiel;ice cream\n3;roter Wein;red wine\n"
)


@pytest.fixture
def join(mwe, save):
    def run(lexicon, *flags, text=MENU, code=0):
        files = save("list.txt", lexicon), save("text.txt", text)
        return mwe("annotate", *files, "--format", "joined", *flags, code=code)

    return run


@pytest.mark.parametrize(
    "lexicon",
    [
        "ice cream\nhot dog\nexpression\nred wine",
        "ice cream\npattern\nhot dog\nterm\nred wine",
        "ice cream\t5\nexpression\t3\nhot dog\t2\nred wine\t1",
        "ice cream\t5\nexpression\nhot dog\t2\nred wine\t1",
        "ice cream\nhot dog\nterm\ta note\nred wine",
        "ice cream\n\thot dog\nred wine",
        "\tice cream\n\t\thot dog\nred wine\t",
        "ice cream\t5\n\thot dog\nred wine\t3",
        "ice cream\tterm\nhot dog\tterm\nred wine\tterm",
        "ice cream,term\nhot dog,idiom\nred wine,collocation",
        'id,term,note\n1,ice cream,"very\tcold"\n2,hot dog,warm\n3,red wine,dry',
        "Term\nice cream\nhot dog\nred wine",
        "My terms\n\nShort note;Term\ncold;ice cream\nwarm;hot dog\n;red wine",
        "ice cream\ta frozen dessert\nhot dog\ta warm sausage\nred wine\ta dark drink",
    ],
)
def test_every_entry_is_marked(join, lexicon):
    assert join(lexicon).stdout == ALL_JOINED


@pytest.mark.parametrize(
    "lexicon",
    [MENU, "ice cream;hot dog;red wine", "ice cream\thot dog", "ice cream, hot dog\nred wine, tea bag"],
)
def test_several_entries_on_a_line_are_refused(join, lexicon):
    (message,) = join(lexicon, code=1).stderr.splitlines()
    assert "list.txt:1:" in message and "a line of its own" in message


@pytest.mark.parametrize(("field", "said"), [("english", "column 'English'"), (3, "column 3")])
def test_a_column_by_name_or_number(join, field, said):
    result = join(GLOSSARY, "--lexicon-field", field)
    assert result.stdout == ALL_JOINED and f"list.txt: read {said}" in result.stderr


def test_what_was_read_and_skipped_is_said(join):
    assert "read column 2" in join(GLOSSARY).stderr
    said = join("Title\nterm,note\nice cream,cold\n,stray\n").stderr
    assert "read column 'term'" in said and "above the header in line 2" in said and "skipped 1 rows" in said


def test_a_field_of_jsonl(join):
    lines = (json.dumps({"names": [{"en": each}]}) + "\n" for each in MENU.strip().split(", "))
    assert join("".join(lines), "--lexicon-field", "names.0.en").stdout == ALL_JOINED


@pytest.mark.parametrize("field", ["French", 4])
def test_a_missing_column(join, field):
    assert "among 'id', 'Begriff', 'English'" in join(GLOSSARY, "--lexicon-field", field, code=1).stderr


def test_a_list_has_an_encoding_of_its_own(join):
    old = "café owner".encode("cp1252")
    assert (
        join("café owner", "--encoding", "cp1252", "--lexicon-encoding", "utf-8", text=old).stdout
        == "café_owner"
    )
    assert join(old, "--encoding", "cp1252", text=old).stdout == "café_owner"
    assert "--lexicon-encoding cp1252" in join(old, code=1).stderr


def test_both_flags_serve_every_list(mwe, save):
    table = save("list.csv", "note,word\nsmall shop,café owner\n".encode("utf-16"))
    edges = save("edges.csv", "note,word\ninterest,café\n".encode("utf-16"))
    flags, corpus = ["--lexicon-field", "word", "--lexicon-encoding", "utf-16"], save("text.txt", TEXT)
    rows = rows_of(mwe("extract", corpus, "--min-count", 3, "--known", table, *flags))
    assert [row["expression"] for row in rows if row["new"] == "no"] == ["café owner"]
    found = counts_of(mwe("extract", corpus, "--min-count", 3, "--never-first", edges, *flags))
    assert "interest rate" in found and "café owner" not in found
    listed = save("found.tsv", mwe("extract", corpus, "--min-count", 3).stdout.encode("utf-16"))
    assert float(rows_of(mwe("evaluate", table, listed, *flags))[0]["recall"]) == 1

    keywords = {"lexicon_field": "word", "lexicon_encoding": "utf-16"}
    assert Annotator(table, **keywords).join("a café owner") == "a café_owner"
    assert evaluate(table, ["café owner"], **keywords)["all"]["recall"] == 1
    assert sum(not entry.new for entry in extract(TEXT, min_count=3, known=table, **keywords)) == 1


def test_a_saved_pipeline_keeps_its_column(save, tmp_path):
    nlp = spacy.blank("en")
    config = {"lexicon_field": "English", "lexicon_encoding": "cp1252"}
    nlp.add_pipe("mwe_align", config={"lexicon": str(save("list.csv", GLOSSARY.encode("cp1252"))), **config})
    nlp.to_disk(tmp_path / "saved")
    assert len(spacy.load(tmp_path / "saved")(MENU)._.mwes) == 3


def test_a_pipeline_of_version_1_reads_the_column_that_it_read():
    component = spacy.blank("en").add_pipe("mwe_align")
    lines = ["ice cream, a frozen dessert", "hot dog, a warm sausage"]
    component.from_bytes(json.dumps({"format_version": 1, "name": "list.txt", "lines": lines}).encode())
    assert [each["expression"] for each in component(spacy.blank("en")(MENU))._.mwes] == [
        "ice cream",
        "hot dog",
    ]


def test_rows_of_extract_without_their_header(mwe, join):
    sample = (Path(__file__).parents[2] / "data" / "sample.txt").read_text("utf-8")
    header, *rows = mwe("extract", "-", "--min-count", 3, stdin=sample).stdout.splitlines(keepends=True)
    for some in rows[:1], rows:
        assert (
            join("".join(some), text=sample).stdout
            == join("".join([header, *some]), text=sample).stdout
            != sample
        )


@pytest.mark.parametrize("header", ["", "term\tnote\n"])
def test_a_table_is_read_past_the_rows_that_show_its_shape(join, header):
    filler = "".join(f"cold drink{number}\t1\n" for number in range(300))
    assert join(f"{header}ice cream\t1\n{filler}hot dog\t2\nred wine").stdout == ALL_JOINED
