"""What a row stands for depends on that row alone."""

from pathlib import Path

import pytest

from mwe_align import Annotator, equivalents, extract, read_corpus, write_lexicon
from mwe_align.formats.lists.lexicons import LexiconRow
from mwe_align.patterns.compiler import Compiler, Target, compile_rows
from mwe_align.patterns.fit import Fit
from mwe_align.text.analysis.language import language_of
from mwe_align.text.corpus import Vocabulary

DATA = Path(__file__).parents[2] / "data"


def patterns_of(rows, lang, external):
    patterns, vocabulary, *_ = compile_rows(rows, Target(language_of(lang), external))
    return [patterns[patterns.row == row].unpacked(vocabulary.strings) for row in range(len(rows))]


@pytest.mark.parametrize("external", [False, True])
@pytest.mark.parametrize(
    ("lang", "expressions"),
    [
        ("en", "give up|red, white|!|, long-term plan ,|make up one's mind|play a role|take sth in|a b|…"),
        ("en", "give up|take part|pay attention|make sense|set up|control group|cause problems"),
        ("de", "anfangen|eine Rolle spielen|sich freuen|fangen ... an|zum Beispiel|in Gefahr geraten|,"),
        ("fr", "se souvenir|en été|au moins|été indien|jouer un rôle|.|il y a"),
    ],
)
def test_a_row_has_the_patterns_that_it_has_alone(lang, expressions, external):
    rows = list(map(LexiconRow, [*expressions.split("|"), "very " * 70 + "... long"]))
    rows.append(LexiconRow("made a decision", "make … decision"))
    together = patterns_of(rows, lang, external)
    assert together == [patterns_of([row], lang, external)[0] for row in rows]
    assert sum(len(each) > 1 for each in together) >= 3


@pytest.mark.parametrize(
    ("lang", "expression", "pattern", "kind", "fit"),
    [
        ("en", "ice cream", "", "", Fit.NO_PATTERN),
        ("en", "planning and", "planning and", "function", Fit.OUR_LEMMAS),
        ("en", "make a decision", "make … decision", "verb-object", Fit.OUR_LEMMAS),
        ("en", "make up one's mind", "make up one's mind", "verb-object", Fit.OUR_LEMMAS),
        ("en", "Buffer Tanks", "buffer tank", "noun", Fit.OUR_LEMMAS),
        ("en", "'ve ever had", "have ever have", "other", Fit.OUR_LEMMAS),
        ("en", "have something to", "have something to", "other", Fit.OUR_LEMMAS),
        ("en", "found the company", "found … company", "verb-object", Fit.OUR_LEMMAS),
        ("de", "sich anpassen", "passen … an", "verb-particle", Fit.OUR_LEMMAS),
        ("de", "eine Rolle spielen", "spielen … ein rolle", "verb-object", Fit.OUR_LEMMAS),
        ("de", "völlig unannehmbar", "völlig unannehmbar", "other", Fit.OUR_LEMMAS),
        ("fr", "s'attaquer au problème", "attaquer à le problème", "verb-preposition", Fit.OUR_LEMMAS),
        ("fr", "disposer de ressources", "disposer … ressource", "verb-object", Fit.OUR_LEMMAS),
        ("en", "ask him", "ask he", "other", Fit.OTHER_LEMMAS),
        ("en", "best results", "good result", "noun", Fit.OTHER_LEMMAS),
        ("en", "working group", "working group", "noun", Fit.OTHER_LEMMAS),
        ("en", "ruling elite", "rule elite", "noun", Fit.OTHER_LEMMAS),
        ("en", "we cannot", "we can not", "other", Fit.OTHER_LEMMAS),
        ("en", "it is important", "it is important", "bundle", Fit.OTHER_LEMMAS),
        ("fi", "tilastotietojen keruu", "tilasto#tieto keruu", "noun", Fit.OTHER_LEMMAS),
        ("pl", "gdybym", "gdyby być", "function", Fit.OTHER_LEMMAS),
        ("de", "junge Mann", "jung mann", "other", Fit.UNTAGGED),
        ("it", "ricerca della felicità", "ricerca della felicità", "other", Fit.UNTAGGED),
        ("en", "safety valve", "buffer tank", "noun", Fit.OTHER_WORDS),
        ("en", "buffer vessel", "buffer tank", "noun", Fit.OTHER_WORDS),
        ("en", "safety valve", "safety value", "noun", Fit.OTHER_WORDS),
        ("en", "hot buffer tank", "buffer tank", "noun", Fit.OTHER_WORDS),
        ("en", "the buffer tank", "buffer tank", "noun", Fit.OTHER_WORDS),
        ("en", "interest rates", "interest rate in", "other", Fit.OTHER_WORDS),
        ("en", "heat pump", "pump heat", "noun", Fit.OTHER_WORDS),
        ("en", "give in", "give … up", "verb-particle", Fit.OTHER_WORDS),
        ("en", "Article 16", "article 15", "name", Fit.OTHER_WORDS),
        ("de", "rotes Tuch", "schwarz loch", "noun", Fit.OTHER_WORDS),
        ("fr", "taux d'intérêt", "taux de intérêt de", "other", Fit.OTHER_WORDS),
        ("zh", "自然语言", "体育 用品", "noun", Fit.OTHER_WORDS),
    ],
)
def test_how_a_pattern_fits_its_expression(lang, expression, pattern, kind, fit):
    rows = [LexiconRow(expression, pattern, kind)]
    assert Compiler(rows, Target(language_of(lang)), Vocabulary()).fit.tolist() == [fit]


def test_a_row_does_not_depend_on_the_other_sentences(save):
    annotator = Annotator(save("list.tsv", "expression\tpattern\treordered\nplanning and\tplanning and\t0\n"))
    texts = ["They reviewed the war plans and challenged them.", "Careful planning and luck helped."]
    assert [annotator.join(text) for text in texts] == annotator.join_batch(texts)
    assert annotator.join_batch(texts) == [texts[0], "Careful planning_and luck helped."]


@pytest.mark.parametrize(
    ("lang", "entry", "others", "text"),
    [
        ("fr", "de côté", ["la côte", "un coté"], "DE COTE"),
        ("fr", "belle côte", ["de côté", "un coté"], "BELLE COTE"),
        ("en", "have questions", ["has questioned"], "We have questions."),
    ],
)
def test_a_row_does_not_depend_on_the_other_rows(lang, entry, others, text):
    alone = Annotator([entry], lang=lang).find(text)
    assert [match.spans for match in Annotator([entry, *others], lang=lang).find(text)] == [alone[0].spans]


@pytest.mark.parametrize("kinds", [None, "other"])
def test_neither_the_column_reordered_nor_the_mix_of_kinds_counts(mwe, shared, save, kinds):
    text = shared / "data/documents/stgb.md"
    table = mwe("extract", text, "--lang", "de", *["--kind", kinds] * bool(kinds)).stdout
    rows = [line.split("\t") for line in table.splitlines()]
    assert rows[0][-1] == "reordered"
    marked = [
        mwe("annotate", save("list.tsv", lexicon), text, "--lang", "de", "--format", "joined")
        for lexicon in (table, "".join("\t".join(row[:-1]) + "\n" for row in rows))
    ]
    assert marked[0].stdout == marked[1].stdout and "other words" not in marked[0].stderr


def test_a_corrected_expression_wins_with_one_notice(mwe, save):
    lexicon = save("terms.tsv", "expression\tpattern\nsafety valve\tbuffer tank\nheat pump\tpump heat\n")
    text = "The safety valves guard the buffer tank of the heat pump."
    result = mwe("annotate", lexicon, "-", "--format", "joined", stdin=text)
    assert result.stdout == "The safety_valves guard the buffer tank of the heat_pump."
    (notice,) = (line for line in result.stderr.splitlines() if "other words" in line)
    assert "terms.tsv: in 2 rows" in notice and "'safety valve', not 'buffer tank'" in notice


def test_a_corrected_expression_is_translated(save):
    pytest.importorskip("lxml", reason="needs the extra documents")
    lexicon = save("terms.tsv", "expression\tpattern\nsafety valve\tbuffer tank\n")
    typed = equivalents(["safety valve"], DATA / "memory.tmx", target_lang="de")
    assert equivalents(lexicon, DATA / "memory.tmx", target_lang="de") == typed and typed[0].translation


def test_words_that_hold_spaces(shared, tmp_path):
    corpus = read_corpus(shared / "data/treebanks/vi/vi_vtb-ud-test.conllu.gz", lang="vi")
    rows = extract(corpus, min_count=3)
    rows = [row for row in rows if row.pattern.count(" ") > 1][:20]
    assert len(rows) == 20
    write_lexicon(rows, tmp_path / "report.html", corpus=corpus)
    for row in rows:
        Annotator([row], lang="vi").write(corpus, tmp_path / "marked.jsonl")
        assert (tmp_path / "marked.jsonl").read_text("utf-8").count('"source_spans"') >= row.count
