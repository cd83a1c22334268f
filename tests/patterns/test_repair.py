from itertools import product

import nltk
import numpy as np
import pytest

from mwe_align import extract
from mwe_align.base.settings import MAX_GAP
from mwe_align.base.tags import Tag
from mwe_align.kernels.stream import measure_phrases
from mwe_align.languages.profile import known_profiles, profile_of
from mwe_align.patterns import grammar

PAIR = "take the rising costs into account", "take their many concerns into account"


def patterns(texts, **options):
    return {entry.pattern: entry.gapped for entry in extract(texts, min_count=2, **options)}


def test_repair_joins_what_plain_alignment_leaves_in_fragments(mwe):
    repaired, plain = (mwe("align", *PAIR, *flags).stdout for flags in ([], ["--no-repair"]))
    assert repaired.count("score") == 1 and ": take … into account\n" in repaired
    assert "repaired gap: [the rising costs] / [their many concerns]" in repaired
    assert [line for line in plain.splitlines() if "score" in line] == [
        "score 10: into account",
        "score 6: take",
    ]


@pytest.mark.parametrize("exhaustive", [False, True])
def test_repair_decides_what_is_extracted(exhaustive):
    assert patterns(PAIR, exhaustive=exhaustive)["take … into account"] == 2
    assert list(patterns(PAIR, exhaustive=exhaustive, repair=False)) == ["into account"]


def test_a_grammar_file_replaces_the_built_in_one(tmp_path):
    path = tmp_path / "pronouns.cfg"
    path.write_text("NP -> 'PRON' | 'the' 'NOUN'\n")
    texts = [*PAIR, "We take it into account", "They take the weather into account"]
    assert patterns(texts)["take … into account"] == 4
    assert patterns(texts, grammar=path)["take … into account"] == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("NP => 'NOUN'", "line 1"),
        ("NP -> DET 'NOUN'", "no rule defines DET"),
        ("NP -> 'NN'", "NN is not a universal tag"),
        ("NP -> " + " | ".join(["'NOUN'"] * 1001), "limit of 1,000 rules"),
        (
            "S -> W W W W\nW -> " + " | ".join(f"'w{number}'" for number in range(40)),
            "limit of 200,000 phrases",
        ),
    ],
    ids=range(5),
)
def test_a_bad_grammar(mwe, tmp_path, text, message):
    (tmp_path / "bad.cfg").write_text(text)
    error = mwe("extract", "-", "--grammar", tmp_path / "bad.cfg", stdin="a b", code=1).stderr
    assert message in error and error.count("\n") == 1


@pytest.mark.parametrize("profile", known_profiles(), ids=lambda profile: profile.lang)
def test_a_profiles_rules_are_read_as_nltk_reads_them(save, profile):
    path = save("all.cfg", f"{grammar.GENERAL_GRAMMAR.read_text('utf-8')}\n{profile.grammar}")
    assert sorted(grammar.profile_rules(profile, "")) == sorted(grammar.parse_rules(str(path)))
    assert grammar.load_grammar(None, profile, MAX_GAP + 1).accepts.any()


def test_the_automaton_accepts_what_nltk_parses():
    english = profile_of("en")
    parser = nltk.ChartParser(
        nltk.CFG.fromstring(grammar.GENERAL_GRAMMAR.read_text("utf-8") + english.grammar)
    )
    automaton = grammar.load_grammar(None, english, 4)
    literal = np.array([0, automaton.literals.index("of") + 1], np.uint8)
    symbols = ("DET", "ADJ", "NOUN", "ADV", "PRON", "of")
    for phrase in (each for length in range(1, 5) for each in product(symbols, repeat=length)):
        lemma = np.array([*(symbol == "of" for symbol in phrase), -1], np.int32)
        tag = np.array([*(Tag.__members__.get(symbol, Tag.ADP) for symbol in phrase), 0], np.uint8)
        lengths = measure_phrases(lemma, tag, literal, automaton.moves, automaton.accepts)[0]
        assert lengths >> len(phrase) & 1 == (parser.parse_one(phrase) is not None), phrase
