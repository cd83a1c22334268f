"""Each function gives what its command prints."""

import json
import re
from dataclasses import FrozenInstanceError, asdict, replace

import pytest
from prose import rows_of

from mwe_align import InputError, align, concordance, evaluate, explain, extract, read_corpus, write_lexicon

PAIR = ["take the rising costs into account", "take their concerns into account"]


@pytest.mark.parametrize("expression", ["took into account", "into account", "purple cow"])
def test_an_explanation_is_the_commands_text(mwe, sample, corpus, expression):
    printed = mwe("explain", expression, sample, "--min-count", 3).stdout
    assert f"{explain(expression, corpus, min_count=3)}\n" == printed


def test_an_explanation_has_the_entrys_figures(corpus, entries):
    for rank, entry in enumerate(entries[:4], 1):
        found = explain(entry.expression, corpus, min_count=3)
        assert (found.expression, found.pattern, found.kind) == (entry.expression, entry.pattern, entry.kind)
        assert (found.count, found.gapped, found.rank, found.reason) == (
            entry.count,
            entry.gapped,
            rank,
            None,
        )
        assert (sum(found.forms.values()), sum(found.fillers.values())) == (entry.count, entry.gapped)


def test_an_explanation_says_why_an_expression_is_not_listed(corpus):
    fragment = explain("into account", corpus, min_count=3)
    assert (fragment.rank, fragment.count) == (None, 9) and "fragment" in fragment.reason
    late = explain("make a decision", corpus, min_count=3, top=1)
    assert late.rank > 1 and "--top 1" in late.reason


@pytest.mark.parametrize("keywords", [{}, {"sort": "filler", "context": 20}, {"max_gap": 2}])
def test_a_concordance_is_the_commands(mwe, sample, corpus, keywords):
    flags = [part for name, value in keywords.items() for part in (f"--{name.replace('_', '-')}", value)]
    lines = concordance("take ... into account", corpus, **keywords)
    printed = rows_of(mwe("concordance", "take ... into account", sample, *flags))
    assert lines and [asdict(line) | {"line": str(line.line)} for line in lines] == printed


@pytest.mark.parametrize("method", ["local", "lcs", "star"])
def test_an_alignment_has_the_commands_drawing_and_its_rows(mwe, method):
    alignment = align(PAIR, method=method)
    assert f"{alignment}\n" == mwe("align", *PAIR, "--method", method).stdout
    assert [" ".join(filter(None, row)) for row in alignment.rows] == PAIR
    assert [len(row) for row in alignment.rows] == [6, 6] and alignment.pattern == "take … into account"
    assert str(alignment).split()[1].strip(":,") == str(alignment.score)


def test_the_fields_of_a_local_alignment_are_its_best_fragments():
    assert asdict(align(PAIR, repair=False))["rows"] == [["into", "account"]] * 2
    nothing = align(["red wine", "cold tea"])
    assert (nothing.rows, nothing.score) == ([[], []], 0)


@pytest.mark.parametrize("name", ["found.tsv", "found.csv", "found.jsonl", "FOUND.CSV.gz"])
def test_a_written_lexicon_is_the_commands(mwe, sample, corpus, tmp_path, name):
    for folder in "command", "library":
        (tmp_path / folder).mkdir()
    flags = "--min-count", 3, "--rank-by", "pmi", "--reference", sample, "--known", tmp_path / "known.txt"
    (tmp_path / "known.txt").write_text("pay attention\n")
    mwe("extract", sample, *flags, "-o", tmp_path / "command" / name)
    entries = extract(corpus, min_count=3, rank_by="pmi", reference=corpus, known=tmp_path / "known.txt")
    write_lexicon(entries, tmp_path / "library" / name)
    assert (tmp_path / "library" / name).read_bytes() == (tmp_path / "command" / name).read_bytes()


def report_data(path):
    data = json.loads(re.search(r">(\{\"signature.*)</script>", path.read_text("utf-8"))[1])
    return data | {"signature": ""}


def test_a_report_is_the_commands(mwe, sample, corpus, entries, tmp_path):
    mwe("extract", sample, "--min-count", 3, "--top", 9, "-o", tmp_path / "command.html")
    write_lexicon(entries, tmp_path / "library.html", corpus=corpus, top=9)
    assert report_data(tmp_path / "library.html") == report_data(tmp_path / "command.html")


def test_a_report_finds_lemmas_that_hold_a_space(save, tmp_path):
    words = [("gặp", "VERB"), ("hôm nay", "ADV"), ("bạn bè", "NOUN")]
    row = "{}\t{}\t{}\t{}" + "\t_" * 6 + "\n"
    sentences = (words, words[::2], [words[0], ("đó", "DET"), words[2]])
    text = "\n".join(
        "".join(row.format(at, w, w, tag) for at, (w, tag) in enumerate(s, 1)) for s in sentences
    )
    corpus = read_corpus(save("a.conllu", text), lang="vi")
    (entry,) = extract(corpus, min_count=2)
    write_lexicon([entry], tmp_path / "a.html", corpus=corpus)
    assert entry.pattern == "gặp … bạn bè"
    assert report_data(tmp_path / "a.html")["details"][0][0] == [["gặp … bạn bè", entry.count]]


def test_no_entries_are_a_header(mwe, sample, tmp_path):
    write_lexicon([], tmp_path / "none.tsv")
    assert (tmp_path / "none.tsv").read_text() == mwe("extract", sample, "--min-count", 500).stdout


def test_a_refused_lexicon_leaves_no_file(corpus, entries, tmp_path):
    absent = replace(entries[0], expression="purple cow", pattern="purple cow")
    for given, name, keywords, message in [
        (entries, "a.html", {}, "give corpus="),
        ([absent], "a.html", {"corpus": corpus}, "does not occur"),
        (["red wine"], "a.tsv", {}, "other than Entry"),
        (entries, "a.tsv", {"format": "xml"}, "format is 'xml'"),
        (entries, "absent/a.tsv", {}, "does not exist"),
    ]:
        with pytest.raises(InputError, match=message):
            write_lexicon(given, tmp_path / name, **keywords)
    assert not list(tmp_path.iterdir())


def test_figures_are_the_commands(mwe, sample, corpus, entries, save, tmp_path):
    listed = ["take ... into account", "make a decision", "purple cow"]
    gold, found = save("gold.txt", "\n".join(listed)), tmp_path / "found.tsv"
    write_lexicon(entries, found)
    printed = rows_of(mwe("evaluate", gold, found, "--at", "2,5", "--corpus", sample, "--min-count", 3))
    keywords = {"at": (2, 5), "corpus": corpus, "min_count": 3}
    figures = evaluate(str(gold), entries, **keywords)
    assert figures == evaluate(listed, found, **keywords) and figures["all"]["gold"] == 2
    for row in printed:
        assert figures[row.pop("scope")] == pytest.approx({name: float(row[name]) for name in row}, abs=5e-5)


def test_figures_of_marked_text(mwe, sample, save, tmp_path):
    gold, marked = tmp_path / "gold.cupt", tmp_path / "marked.cupt"
    mwe("annotate", save("both.txt", "take into account\npay attention"), sample, "-o", gold)
    mwe("annotate", save("one.txt", "take into account"), sample, "-o", marked)
    figures = evaluate(gold, marked)["mwe-based"]
    assert (figures["correct"], figures["precision"], figures["recall"]) == (9, 1, 9 / 16)


def test_results_are_frozen_and_make_data_frames(pandas, corpus, entries):
    lines, explained = concordance("pay attention", corpus), explain("pay attention", corpus)
    assert list(pandas.DataFrame(lines)) == ["file", "line", "left", "match", "right", "filler"]
    assert (
        pandas.DataFrame([explained])["count"].tolist()
        == [7]
        == pandas.DataFrame(entries).query("expression == 'pay attention'")["count"].tolist()
    )
    assert pandas.DataFrame(evaluate([entries[0].expression], entries)).loc["ap", "all"] == 1
    for result in lines[0], explained, align(PAIR), corpus:
        with pytest.raises(FrozenInstanceError):
            result.pattern = ""


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: explain(PAIR, "take"), "give it first"),
        (lambda: explain("a, b", PAIR), "holds punctuation"),
        (lambda: concordance("take", PAIR, sort="middle"), "sort is 'middle'"),
        (lambda: concordance("take", PAIR, context=-1), "context is -1"),
        (lambda: align(PAIR[:1]), "give two sentences"),
        (lambda: align(PAIR, method="global"), "method is 'global'"),
        (lambda: evaluate("absent.tsv", PAIR), "No such file"),
        (lambda: evaluate(PAIR, PAIR, at=[0]), "at is 0"),
        (lambda: evaluate(PAIR, PAIR, min_count=2), "needs --corpus"),
        (lambda: extract(PAIR, rank_by="keyness"), "needs --reference"),
        (lambda: extract(PAIR, lang=None), "not a language code"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(InputError, match=message):
        call()
