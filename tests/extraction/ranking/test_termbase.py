import json
from pathlib import Path

import pytest
from prose import counts_of, rows_of

from mwe_align import Annotator, analyse, concordance, evaluate, explain, extract, read_corpus, write_lexicon

# Model-written.
HEART = [
    "The ejection fraction (EF) of the ventricle fell in most patients.",
    "A low ejection fraction is a thing that people notice on the echocardiogram.",
    "Doctors measure the ejection-fraction, and then look at the ventricles.",
    "An EF under forty is a bad thing for a ventricle.",
    "BNP (brain natriuretic peptide) rises when people are ill.",
    "We measured brain natriuretic peptide, as the BNP of these people was high.",
    "The echocardiogram showed a tumour (MRI) near the pace maker.",
    "No tumor harms a pacemaker, but a tumour may harm the ventricle.",
    "The pacemaker is a small thing.",
]
SETTINGS = {"terms": True, "min_length": 1, "min_count": 2}


@pytest.fixture(scope="module")
def terms():
    return {entry.expression: entry for entry in extract(HEART, **SETTINGS)}


def test_words_and_phrases_share_one_scale(terms):
    order = list(terms)
    assert (terms["ventricle"].kind, terms["ventricle"].count) == ("word", 4) and "the" not in terms
    assert max(map(order.index, ["ventricle", "ejection fraction", "echocardiogram"])) < min(
        map(order.index, ["thing", "people", "ejection", "natriuretic"])
    )


def test_variants(terms):
    assert {
        expression: terms[expression].variants
        for expression in ("ejection fraction", "EF", "BNP", "tumour", "pacemaker", "ventricle")
    } == {
        "ejection fraction": "EF; ejection-fraction",
        "EF": "ejection fraction",
        "BNP": "brain natriuretic peptide",
        "tumour": "tumor",
        "pacemaker": "pace maker",
        "ventricle": "",
    }


def test_variants_are_the_last_column_and_come_on_request(mwe):
    def header(*flags):
        return list(rows_of(mwe("extract", "-", "--min-count", 2, *flags, stdin="\n".join(HEART)))[0])

    assert header("--terms") == header("--min-length", 1) == [*header(), "variants"]


def test_a_reference_counts_only_where_words_are_listed(terms):
    reference = ["The ventricle and its ejection fraction."] * 50

    def scores(**keywords):
        return {entry.expression: entry.score for entry in extract(HEART, **SETTINGS | keywords)}

    assert scores(reference=reference)["ventricle"] < terms["ventricle"].score / 5
    assert scores(reference=reference, min_length=2) == scores(min_length=2)


def test_words_leave_the_general_list_of_phrases_as_it_is():
    both, phrases = (extract(HEART, min_count=2, min_length=length) for length in (1, 2))
    assert [(each.pattern, each.score) for each in both if each.kind != "word"] == [
        (each.pattern, each.score) for each in phrases
    ]
    assert (
        [each for each in phrases if len(each.pattern.split()) > 2]
        == extract(HEART, min_count=2, min_length=3)
        != []
    )


def test_every_command_agrees_on_a_word(terms, tmp_path):
    corpus = analyse(HEART)
    for entry in terms.values():
        assert len(concordance(entry.expression, corpus, min_count=2, min_length=1)) == entry.count
    told = explain("ventricles", corpus, **SETTINGS)
    assert (told.kind, told.rank) == ("word", list(terms).index("ventricle") + 1)
    assert "--min-length 1" in explain("ventricle", corpus).reason
    assert [
        each.new for each in extract(corpus, known=["ventricles"], **SETTINGS) if each.pattern == "ventricle"
    ] == [False]
    write_lexicon(terms.values(), tmp_path / "terms.html", corpus=corpus)
    assert '"word"' in (tmp_path / "terms.html").read_text("utf-8")


def test_a_word_is_marked_by_its_kind_or_on_request(mwe, save, terms):
    def marked(lexicon, *flags):
        result = mwe("annotate", save("list.tsv", lexicon), "-", "--format", "jsonl", *flags, stdin=HEART[2])
        return [each["expression"] for each in json.loads(result.stdout)["expressions"]]

    typed = "ventricle\nejection\nejection fraction\n"
    assert marked(typed) == ["ejection fraction"]
    assert marked(typed, "--min-length", 1) == ["ejection fraction", "ventricle"]
    assert marked("term\tkind\nventricle\tword\ndoctor\tnoun\n") == ["ventricle"]
    assert (
        len(Annotator([terms["ventricle"]]).find(HEART[2]))
        == len(Annotator(["doctor"], min_length=1).find(HEART[2]))
        == 1
    )


def test_a_compound_is_a_word(mwe):
    text = "Die E-Mail nennt Windkraftanlagen.\nEine E-Mail kam.\nAn den Windkraftanlagen steht nichts.\n"
    result = mwe(
        "extract", "-", "--lang", "de", "--min-count", 2, "--min-length", 1, "--kind", "word", stdin=text
    )
    assert counts_of(result).items() >= {"E-Mail": 2, "Windkraftanlage": 2}.items()


def test_a_language_without_frequencies(mwe):
    result = mwe(
        "extract",
        "-",
        "--lang",
        "xx",
        "--terms",
        "--min-count",
        2,
        "--min-length",
        1,
        stdin="aba kin\nlo aba\n",
    )
    assert counts_of(result) == {"aba": 2} and "--reference" in result.stderr


@pytest.mark.parametrize("flags", ["--kind word", "--frames --min-length 1"])
def test_flags_that_do_not_go_together(mwe, flags):
    assert "--min-length 1" in mwe("extract", "-", *flags.split(), stdin="a", code=2).stderr


@pytest.mark.parametrize(("name", "lang", "floor"), [("corruption", "en", 0.42), ("wind", "en", 0.44)])
def test_acter(shared, name, lang, floor):
    entries = extract(read_corpus(shared / f"data/terms/{name}.txt", lang=lang), **SETTINGS)
    gold = Path(shared / f"yardstick/gold-all-{name}.tsv")
    assert evaluate(gold, entries, min_length=1)["all"]["ap"] >= floor
