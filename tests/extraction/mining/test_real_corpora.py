"""What the product must find in real text. The scorer is the independent one beside the corpora."""

import json
import os
import subprocess
import sys
from itertools import compress, islice, product
from pathlib import Path

import naive
import nltk
import pytest
from prose import rows_of

from mwe_align import Annotator, evaluate, extract, read_corpus
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Analysis
from mwe_align.base.tags import Tag
from mwe_align.formats.corpora.sources import passages_from_texts
from mwe_align.formats.reading import read_lines
from mwe_align.languages.profile import profile_of
from mwe_align.patterns import grammar
from mwe_align.patterns.notation import split_words
from mwe_align.patterns.pattern import POSSESSIVE
from mwe_align.text.analysis.analyser import analyse_passages

SLOTTED = {
    "take … into account": "take … into account",
    "take a look": "take … look",
    "play a role": "play … role",
    "pay attention": "pay … attention",
}


@pytest.fixture(scope="module")
def corpus(shared):
    """The model was not fitted on it."""
    return shared / "data/corpus/oanc-144k.txt.gz"


@pytest.fixture(scope="module")
def index(mwe, corpus, tmp_path_factory):
    path = tmp_path_factory.mktemp("index") / "oanc.mwi"
    mwe("index", corpus, "-o", path)
    return path


@pytest.fixture(scope="module")
def result(mwe, index):
    return mwe("extract", index)


@pytest.fixture
def scored(shared, tmp_path):
    def score(gold, result, lang="en"):
        (tmp_path / "list.tsv").write_text(result.stdout, "utf-8")
        command = [
            sys.executable,
            shared / "yardstick/score.py",
            *("--lang", lang),
            shared / f"yardstick/gold-{gold}.tsv",
            "list.tsv",
        ]
        printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
        words = printed.split()
        return dict(zip(words[::2], map(float, words[1::2]), strict=False))

    return score


@pytest.fixture
def attested(shared, index):
    """Scores a result against those of a gold list's entries that this corpus has."""

    def score(gold, result, top=10_000):
        listed = [row["expression"] for row in rows_of(result)]
        return evaluate(shared / f"yardstick/gold-{gold}.tsv", listed, corpus=read_corpus(index), top=top)

    return score


def test_the_known_expressions_stand_high_once_each(result):
    rows = rows_of(result)[:3000]
    expressions = [row["expression"] for row in rows]
    for expression, pattern in SLOTTED.items():
        verb, *_, noun = pattern.split()
        (row,) = (row for row in rows if row["pattern"].startswith(verb) and row["pattern"].endswith(noun))
        assert (row["expression"], row["pattern"]) == (expression, pattern) and int(row["gapped"])
    assert {"United States", "according to", "in spite of", "as well as"} <= set(expressions)
    assert sum(row["kind"].startswith("verb") for row in rows[:100]) <= 55


def test_formulas_and_governed_prepositions_stand_high(result):
    rows = rows_of(result)
    wanted = "of course,such as,rather than,because of,out of,at all,after all,as if,so that,due to".split(
        ","
    )
    wanted += ["take care of", "take part in", "make use of", "take on", "turn on", "look forward to"]
    assert set(wanted) <= {row["expression"].replace(" …", "") for row in rows[:6000]}
    assert not {"of the", "in a"} & {row["expression"] for row in rows}
    assert 0 < sum(row["kind"] == "function" for row in rows[:100]) <= 20


def test_no_stump_outranks_its_whole(result):
    ranks = {row["expression"]: at for at, row in enumerate(rows_of(result))}
    for whole in "as long as", "lead up to", "in order to":
        assert ranks[whole] < ranks.get(whole.rpartition(" ")[0], len(ranks))


def test_the_list_ends_early_and_has_most_of_the_gold(mwe, index, result, attested):
    every = mwe("extract", index, "--keep-all")
    assert every.stdout.startswith(result.stdout) and 10_000 < len(rows_of(result)) < len(rows_of(every)) / 3
    assert (
        attested("mixed-200k", result, None)["all"]["recall"]
        > 0.85 * attested("mixed-200k", every, None)["all"]["recall"]
    )


def test_joining_news_with_no_flags(shared):
    texts = [json.loads(line)["article"] for line in read_lines(str(shared / "data/pairs/cnndm.jsonl"))]
    joined = " ".join(Annotator(extract(texts)).join_batch(texts))
    words = sum(token.count("_") + 1 for token in joined.split() if "_" in token)
    assert 0.08 < words / len(" ".join(texts).split()) < 0.2
    for name in "United States", "New York":
        assert joined.count(name) < 0.01 * joined.count(name.replace(" ", "_"))


def frames_among(result, top, wanted):
    """Those of the wanted frames that open some row of the top."""
    listed = [row["expression"].lower() for row in rows_of(result)[:top]]
    return [
        each for each in wanted.split(",") if any(row.startswith(each.replace("…", "[…]")) for row in listed)
    ]


def test_english_frames(mwe, index):
    wanted = (
        "not only … but,either … or,neither … nor,both … and,between … and,whether … or,from … to,as … as"
    )
    assert (
        len(frames_among(mwe("extract", index, "--frames"), 100, f"{wanted},so … that,the more … the more"))
        >= 8
    )


@pytest.mark.parametrize(
    ("path", "top", "wanted", "least"),
    [
        (
            "corpus/de-mixed.txt.gz",
            100,
            "nicht nur … sondern,sowohl … als auch,weder … noch,entweder … oder,zum einen … zum anderen",
            4,
        ),
        ("documents/stgb.md", 20, "wird mit freiheitsstrafe bis zu … jahren oder mit geldstrafe bestraft", 1),
    ],
)
def test_german_frames(mwe, shared, path, top, wanted, least):
    result = mwe("extract", shared / f"data/{path}", "--lang", "de", "--frames")
    assert len(frames_among(result, top, wanted)) >= least


@pytest.mark.parametrize(("name", "least"), [("en-test", 0.79), ("de-dev", 0.8), ("fr-dev", 0.85)])
def test_a_typed_list_is_found_in_any_order(shared, name, least):
    command = [Path(sys.executable).with_name("mwe"), name[:2], shared / f"data/conllu/{name}.cupt.gz"]
    run = subprocess.run(
        [sys.executable, shared / "yardstick/listed.py", *command], capture_output=True, check=True
    )
    assert float(run.stdout.split()[5]) >= least


def test_alignment_beats_ngrams(mwe, index, result, attested):
    ours, ngrams = (
        attested("mixed-200k", each) for each in (result, mwe("extract", index, "--method", "ngram"))
    )
    assert ours["all"]["ap"] > 0.28 and ours["gappy"]["recall"] > ngrams["gappy"]["recall"] + 0.2
    assert attested("phrases-mixed-200k", result)["all"]["recall"] >= 0.68


@pytest.mark.parametrize(
    ("lang", "spelled", "wanted", "stumps"),
    [
        ("de", 0.85, {"in Kraft treten", "schwarzes Loch", "sich Sorgen machen"}, {"Anspruch nehmen"}),
        ("fr", 0.88, {"mettre en œuvre", "à long terme", "au lieu de"}, {"dire que", "loin d'"}),
        ("es", 0.88, {"darse cuenta", "tener en cuenta", "a pesar de"}, {"a cabo"}),
        ("ru", 0.8, {"железная дорога", "по крайней мере"}, {"крайней мере", "крайняя мера"}),
    ],
)
def test_other_languages_are_cited_as_dictionaries_do(mwe, shared, scored, lang, spelled, wanted, stumps):
    result = mwe("extract", shared / f"data/corpus/{lang}-mixed.txt.gz", "--lang", lang)
    listed = {row["expression"] for row in rows_of(result)[:5000]}  # a doubtful row sinks below these
    assert scored(f"{lang}-mixed", result, lang)["spelled"] >= spelled
    assert wanted <= listed and not stumps & listed


def test_a_model_fitted_on_french_ranks_spanish(shared, scored):
    pytest.importorskip("sklearn", reason="needs the extra dev")
    spanish, french = (
        (shared / f"data/corpus/{lang}-mixed.txt.gz", shared / f"yardstick/gold-{lang}-mixed.tsv")
        for lang in ("es", "fr")
    )
    command = [sys.executable, Path(__file__).parents[3] / "bin/fit_ranking.py", *spanish, "--lang", "es"]
    command += ["--also", "fr", *french, "--unseen", "-o", "-"]
    one_thread = os.environ | {"OMP_NUM_THREADS": "1"}
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, env=one_thread)
    assert scored("es-mixed", result, "es")["AP"] >= 0.2  # NLTK has 0.06


def test_dutch_terms_have_no_slots(mwe, shared):
    result = mwe("extract", shared / "data/terms/wind-nl.txt", "--lang", "nl", "--terms", "--min-count", 2)
    rows = rows_of(result)[:500]
    assert "kleine windturbine" in [row["expression"] for row in rows[:10]]
    assert not [row["pattern"] for row in rows if "…" in row["pattern"]]


@pytest.mark.parametrize(("domain", "least"), [("corruption", 0.32), ("wind", 0.35)])
def test_terms(mwe, shared, scored, domain, least):
    result = mwe("extract", shared / f"data/terms/{domain}.txt", "--terms", "--min-count", 2)
    assert scored(domain, result)["AP"] >= least


def test_half_of_a_glossary_lifts_the_other_half(shared):
    texts = list(read_lines(str(shared / "data/terms/wind.txt")))
    terms = [line.partition("\t")[0] for line in read_lines(str(shared / "yardstick/gold-wind.tsv"))][1:]
    refitted = extract(texts, min_count=2, known=terms[::2])
    new = {entry.pattern for entry in refitted if entry.new}
    wanted = new & {entry.pattern for entry in extract(texts, min_count=2, known=terms) if not entry.new}

    def found(entries):
        return len(wanted.intersection([entry.pattern for entry in entries if entry.pattern in new][:200]))

    assert found(refitted) > found(extract(texts, min_count=2))


def test_threads_and_an_index_change_no_byte(mwe, corpus, result):
    assert mwe("extract", corpus, "--jobs", 1).stdout == result.stdout


def test_a_concordance_has_a_line_for_each_occurrence(mwe, index, result):
    for row in rows_of(result)[:200:8]:
        assert mwe("concordance", row["expression"], index).stdout.count("\n") - 1 == int(row["count"]), row


def test_seeding_finds_what_aligning_all_pairs_finds(shared):
    lines = list(islice(read_lines(str(shared / "data/corpus/mixed-200k.txt.gz")), 8000))
    seeded, every = (
        {entry.pattern for entry in extract(lines, min_count=5, unpruned=True, exhaustive=each)}
        for each in (False, True)
    )
    assert len(seeded & every) >= 0.99 * len(every) > 1000


@pytest.mark.parametrize("repair", [True, False])
def test_counts_equal_a_naive_recount(corpus, repair):
    lines = list(islice(read_lines(str(corpus)), 1500))
    lines += lines[:300]
    analysed = analyse_passages(passages_from_texts(lines), Analysis(), Workers())
    starts, stream, tags = set(analysed.sentence_bounds.tolist()), [], []
    for token, (lemma, tag) in enumerate(zip(analysed.lemma.tolist(), analysed.tag.tolist(), strict=True)):
        own = [] if tag == Tag.HYPHEN else [-1 if tag == Tag.PUNCT else lemma]
        stream += [-1] * (token in starts) + own
        tags += [Tag(tag).name] * (len(stream) - len(tags))
    stream.append(-1)
    rules = nltk.CFG.fromstring(grammar.GENERAL_GRAMMAR.read_text("utf-8") + profile_of("en").grammar)
    parser = nltk.ChartParser(rules)
    terminals = {symbol for rule in rules.productions() for symbol in rule.rhs() if isinstance(symbol, str)}

    def is_phrase(at, length):
        spellings = (
            terminals & {tags[each], analysed.lemmas.strings[stream[each]]} for each in range(at, at + length)
        )
        return any(parser.parse_one(phrase) for phrase in product(*spellings))

    def may_fill(at, gap):
        return gap <= 4 and (is_phrase(at, gap) or is_phrase(at, gap + 1)) if repair else gap <= 2

    entries = extract(lines, min_count=4, repair=repair, fixed_order=True, keep_all=True)
    assert sum(entry.gapped for entry in entries) > 100
    for entry in (each for each in entries if POSSESSIVE not in each.pattern):
        phrase = split_words(entry.pattern)
        spans = naive.matches(
            [analysed.lemmas.ids[word] for word in phrase.words], phrase.slots, stream, may_fill
        )
        if entry.kind.startswith("verb"):
            own = {analysed.lemmas.ids[word] for word in phrase.words}
            places = (range(first, last + 1) for first, last in spans)
            has_verb = (any(tags[at] == "VERB" and stream[at] in own for at in each) for each in places)
            spans = list(compress(spans, list(has_verb)))
        gapped = sum(last - first >= len(phrase.words) for first, last in spans)
        assert (entry.count, entry.gapped) == (len(spans), gapped), entry
