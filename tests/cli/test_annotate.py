import csv
import io
import json
import re
from pathlib import Path

import pytest
from fuzzing import CONLLU, CUPT
from prose import TEXT, rows_of

from mwe_align import Annotator, read_corpus
from mwe_align.base.settings import KINDS

LEXICON = "take ... into account\ninterest rate\nlong term debt\ngive up\n"
NESTED = "They took the interest rates into account, and gave it up.\n"


@pytest.fixture
def annotate(mwe, save):
    def run(lexicon, text, *flags, name="corpus.txt"):
        return mwe("annotate", save("lexicon", lexicon), save(name, text), *flags)

    return run


def column(result, number):
    return [line.split("\t")[number] for line in result.stdout.splitlines() if "\t" in line]


def test_cupt(annotate):
    result = annotate(LEXICON, NESTED)
    assert " ".join(column(result, 10)) == "* 1:MWE * 2:MWE 2 1 1 * * 3:MWE * 3 *"
    assert result.stdout.startswith("# global.columns = ID FORM") and f"# text = {NESTED}" in result.stdout
    assert "3 of 4 entries matched" in result.stderr


def test_cupt_keeps_columns_comments_ranges_and_empty_nodes(annotate):
    assert (
        annotate(
            CUPT, CUPT.replace("1:VID", "*").replace("\t1\n", "\t_\n"), "--lang", "fr", name="a.cupt"
        ).stdout
        == CUPT
    )
    lines = annotate("not bite", CONLLU, name="a.conllu").stdout.splitlines()[1:]
    lines = [line for line in lines if not line.startswith("# source_sent_id")]
    assert [line.rsplit("\t", 1)[0] for line in lines] == CONLLU.splitlines()
    assert [line.split("\t")[-1] for line in lines[3:7]] == ["*", "*", "1:MWE", "1"]


def test_dimsum(annotate):
    result = annotate(LEXICON, NESTED, "--format", "bio")
    assert "".join(column(result, 4)) == "OBobiIIOOBoIO"
    assert " ".join(column(result, 5)) == "0 0 0 0 4 2 6 0 0 0 0 10 0"
    assert {line.count("\t") for line in result.stdout.splitlines() if line} == {8}


def test_dimsum_leaves_out_a_gap_within_a_gap(annotate):
    result = annotate(
        "take ... into account\nthe ... costs", "Take the higher costs into account", "--format", "bio"
    )
    assert "".join(column(result, 4)) == "BoooII" and "left out 1" in result.stderr


def test_jsonl_offsets_are_into_the_original_text(annotate):
    text = "Cafe\u0301s\u00a0fear it. The inter\u00adest\r\nrate hurts.\r\n\r\nWe gave it up.\r\n"
    rows = list(
        map(
            json.loads,
            annotate(LEXICON, text, "--format", "jsonl", "--layout", "wrapped").stdout.splitlines(),
        )
    )
    assert [(row["line"], text[row["offset"] :].startswith(row["text"])) for row in rows] == [
        (1, True),
        (1, True),
        (4, True),
    ]
    found = [(row, each) for row in rows for each in row["expressions"]]
    expected = [["inter\u00adest\r\nrate"], ["gave", "up"]]
    assert [[text[slice(*span)] for span in each["source_spans"]] for _, each in found] == expected
    assert [[row["text"][slice(*span)] for span in each["spans"]] for row, each in found] == expected


def test_in_a_table_offsets_are_into_the_cell(annotate):
    table = 'id,text\n1,None.\n2,"Well. The interest rate."\n'
    result = annotate(LEXICON, table, "--format", "jsonl", "--text-field", "text", name="a.csv")
    row = json.loads(result.stdout.splitlines()[-1])
    assert (row["line"], row["expressions"][0]["source_spans"]) == (3, [[10, 23]])


def test_joined(annotate):
    text = f"  “Long-term  debt”, interest, rate!\r\n\n{NESTED}"
    joined = "  “Long_term_debt”, interest, rate!\r\n\n"
    joined += "They took the interest_rates into_account, and gave it up.\n"
    assert annotate(LEXICON, text, "--format", "joined").stdout_bytes.decode() == joined
    closed = annotate(LEXICON, NESTED, "--format", "joined", "--close-gaps").stdout
    assert closed == "They took_into_account the interest_rates, and gave_up it.\n"
    assert (
        annotate("自然语言处理", "研究自然语言处理。", "--format", "joined", "--lang", "zh").stdout
        == "研究自然_语言_处理。"
    )


def test_files_do_not_run_together(mwe, save):
    files = save("lexicon", LEXICON), save("a", "no interest"), save("b", "rate, interest rate")
    assert mwe("annotate", *files, "--format", "joined").stdout == "no interest\nrate, interest_rate"


@pytest.mark.parametrize("step", [1, -1])
def test_overlaps_do_not_depend_on_the_order(annotate, step):
    def joined(*entries):
        return annotate("\n".join(entries[::step]), "an ice cream cake", "--format", "joined").stdout

    assert joined("ice cream", "cream cake") == "an ice_cream cake"
    assert joined("ice cream", "ice cream cake") == "an ice_cream_cake"


def test_extracts_output_in_any_form(mwe, annotate):
    def saved(rows, **dialect):
        csv.writer(text := io.StringIO(), **dialect).writerows(rows)
        return text.getvalue()

    forms = [
        mwe("extract", "-", "--min-count", 3, "--format", each, stdin=TEXT).stdout
        for each in ("tsv", "csv", "jsonl")
    ]
    header, *rows = (line.split("\t") for line in forms[0].splitlines())
    edited = [["Harbour terms", *[""] * 9], [], [title.title() for title in header], [""] * 10, *rows]
    forms += ["\ufeff" + saved(edited, delimiter=";"), saved(edited, quoting=csv.QUOTE_ALL)]
    results = [annotate(form, TEXT) for form in forms]
    assert len({result.stdout for result in results}) == 1
    assert (
        f"{len(rows)} of {len(rows)} entries matched, {sum(int(row[3]) for row in rows)} times"
        in results[0].stderr
    )


def test_a_lexicon_from_another_analyser(mwe, annotate, spacy_model):
    sample = (Path(__file__).parents[2] / "data" / "sample.txt").read_text("utf-8")
    model = ["--model", spacy_model("en_core_web_sm")]
    for made, used in (model, []), ([], model):
        kinds = ",".join(kind for kind in KINDS if kind not in ("function", "frame"))  # which others overlap
        lexicon = mwe("extract", "-", "--min-count", 3, "--kind", kinds, *made, stdin=sample).stdout
        matched, listed = re.search(
            r"(\d+) of (\d+) entries", annotate(lexicon, sample, *used).stderr
        ).groups()
        # `they would` is always inside `that they would`, which wins.
        assert int(matched) == int(listed) - ("\nthey would\t" in lexicon)


def test_an_entry_from_cupt_may_come_in_another_order(annotate):
    words = ["We\twe\tPRON\t*", "made\tmake\tVERB\t1:LVC.full", "a\ta\tDET\t*", "decision\tdecision\tNOUN\t1"]
    cupt = "# global.columns = ID FORM LEMMA UPOS PARSEME:MWE\n" + "".join(
        f"{at}\t{word}\n" for at, word in enumerate(words, 1)
    )
    assert " ".join(column(annotate(cupt, "The decision was made."), 10)) == "* 1:LVC.full * 1 *"


def test_parseme_english(mwe, shared, tmp_path):
    train, test = (shared / f"data/conllu/en-{part}.cupt.gz" for part in ("train", "test"))
    mwe("annotate", train, test, "-o", tmp_path / "found.cupt")
    scores = {
        row["scope"]: float(row["f"]) for row in rows_of(mwe("evaluate", test, tmp_path / "found.cupt"))
    }
    assert scores["mwe-based"] >= 0.42 and scores["discontinuous"] >= 0.3  # look-up: 0.333 and 0.173


@pytest.mark.parametrize("lang", ["fr", "de", "it", "pl"])  # the judge was fitted on neither of the last two
def test_parseme_beats_plain_look_up(shared, monkeypatch, lang):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "bin/bench")
    scores = __import__("parseme").compare(lang, str(shared / f"data/conllu/{lang}-dev.cupt.gz"))
    assert all(
        scores["annotate"][scope].f > scores["look-up"][scope].f for scope in ("mwe-based", "discontinuous")
    )


OWN_FIELDS = ["file", "line", "offset", "text", "expressions"]
BODY = "The interest rate rose.\nWe gave up."


@pytest.mark.parametrize(
    ("name", "table", "flags"),
    [
        ("a.csv", f'id,Body,line\n7,"{BODY}",x\n8,,y\n9,None.,z\n', ["body"]),
        ("a.csv", f'id,Body,line\n7,"{BODY}",x\n8,,y\n9,None.,z\n', ["2", "--header"]),
        (
            "a.jsonl",
            "".join(
                json.dumps({"id": number, "body": body, "line": "x"}) + "\n"
                for number, body in [("7", BODY), ("8", None), ("9", "None.")]
            ),
            ["body"],
        ),
    ],
)
def test_jsonl_keeps_a_rows_other_fields(annotate, name, table, flags):
    result = annotate(LEXICON, table, "--format", "jsonl", "--text-field", *flags, name=name)
    rows = list(map(json.loads, result.stdout.splitlines()))
    assert all(list(row) == [*OWN_FIELDS, "id"] and isinstance(row["line"], int) for row in rows)
    assert [(row["id"], row["text"]) for row in rows] == list(
        zip("779", [*BODY.split("\n"), "None."], strict=True)
    )


def test_fields_keep_their_values_in_python_too(mwe, save, tmp_path):
    fields = {"n": 1, "tags": ["a", None], "same": "We gave up.", "meta": {"é": 0.5}}
    lexicon, table = save("lexicon", LEXICON), save("a.jsonl", json.dumps({"text": "We gave up.", **fields}))
    printed = mwe("annotate", lexicon, table, "--text-field", "text", "--format", "jsonl").stdout
    Annotator(lexicon).write(read_corpus(table, text_field="text"), path := tmp_path / "out.jsonl")
    assert json.loads(printed).items() >= fields.items() and path.read_text("utf-8") == printed
