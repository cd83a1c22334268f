"""Patterns with CQL: what they match, in queries and in lexicons, and what is refused."""

import gzip
import json
import logging
import pickle
import re

import naive
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from prose import rows_of

from mwe_align import Annotator, InputError, analyse, concordance, explain, extract, read_corpus

FORMS, LEMMAS, TAGS = ["aa", "Aa", "ab", "b"], ["xa", "xb", "y"], ["ADJ", "NOUN", "VERB"]
VALUES = {
    "word": [*FORMS, "a.", "aa|b", "[A-Z].*"],
    "lemma": [*LEMMAS, "x.*", "xa|y"],
    "pos": [*TAGS, "A.*|VERB"],
}


def one_test(column, name):
    def of(value, is_negated):
        text = f'{name}{"!" * is_negated}="{value}"'
        return text, lambda word: bool(re.fullmatch(value, word[column])) != is_negated

    return st.builds(of, st.sampled_from(VALUES[name]), st.booleans())


def combined(one, sign, other):
    join = all if sign == "&" else any
    return f"({one[0]} {sign} {other[0]})", lambda word: join([one[1](word), other[1](word)])


conditions = st.recursive(
    st.one_of(one_test(*each) for each in enumerate(VALUES)),
    lambda inner: (
        st.builds(combined, inner, st.sampled_from("&|"), inner)
        | inner.map(lambda each: (f"!({each[0]})", lambda word: not each[1](word)))
    ),
    max_leaves=3,
)
tokens = st.one_of(
    conditions.map(lambda each: (f"[{each[0]}]", each[1])),
    st.sampled_from(TAGS).map(lambda tag: (f"[{tag}]", lambda word: word[2] == tag)),
    st.just(("[]", lambda word: True)),
)
REPEATS = {"": (1, 1), "?": (0, 1), "{2}": (2, 2), "{1,3}": (1, 3), "{0,2}": (0, 2)}
elements = st.builds(
    lambda token, repeat: [(token[0] + repeat, (token[1], *REPEATS[repeat]))],
    tokens,
    st.sampled_from(["", *REPEATS]),
)
typed = ("y", (lambda word: word[1] == "y", 1, 1))
pieces = (
    elements | st.just([typed]) | tokens.map(lambda each: [typed, ("...", None), (each[0], (each[1], 1, 1))])
)
patterns = st.tuples(st.lists(pieces, max_size=1), elements, st.lists(pieces, max_size=2)).map(
    lambda parts: [each for piece in (*parts[0], parts[1], *parts[2]) for each in piece]
)
words = st.tuples(*map(st.sampled_from, (FORMS, LEMMAS, TAGS)))
sentences = st.lists(st.lists(st.one_of(words, words, words, st.none()), min_size=5, max_size=16), max_size=4)


def as_conllu(sentences):
    rows = (
        [f"{at}\t" + "\t".join(word or ("—", "—", "PUNCT")) + "\t_" * 6 for at, word in enumerate(each, 1)]
        for each in sentences
    )
    return "".join("\n".join(each) + "\n\n" for each in rows)


@settings(max_examples=300)
@given(patterns, sentences)
def test_the_matches_equal_a_naive_matchers(tmp_path_factory, pattern, sentences):
    sentences = [[("b", "y", "NOUN")], *sentences]
    path = tmp_path_factory.getbasetemp() / "open.conllu"
    path.write_text(as_conllu(sentences), "utf-8")
    text, twin = " ".join(text for text, _ in pattern), [each for _, each in pattern]
    expected = [
        (
            " ".join(word[0] if word else "—" for word in each[:low]),
            " ".join(word[0] for word in each[low:high]),
        )
        for each in sentences
        for low, high in naive.open_matches(twin, each)
    ]
    lines = concordance(text, read_corpus(path), repair=False, context=200)
    assert [(each.left, re.sub(r"[][]", "", each.match)) for each in lines] == expected


def test_the_counts_equal_those_of_spacys_matcher(shared):
    import spacy
    from spacy.matcher import Matcher
    from spacy.tokens import Doc

    path, vocabulary, docs = shared / "data/conllu/en_ewt-dev.conllu.gz", spacy.blank("en").vocab, []
    for sentence in gzip.decompress(path.read_bytes()).decode().strip().split("\n\n"):
        rows = [line.split("\t") for line in sentence.split("\n") if re.match(r"\d+\t", line)]
        forms, lemmas, tags = zip(*(row[1:4] for row in rows if row[1] != "-"), strict=True)
        docs.append(Doc(vocabulary, forms, lemmas=list(map(str.lower, lemmas)), pos=list(tags)))
    twins = {
        '[lemma="be"] [ADV]? [ADJ]': [{"LEMMA": "be"}, {"POS": "ADV", "OP": "?"}, {"POS": "ADJ"}],
        '[word=".*ing" & pos!="VERB"] of': [
            {"TEXT": {"REGEX": "ing$"}, "POS": {"NOT_IN": ["VERB"]}},
            {"LEMMA": "of"},
        ],
    }
    for text, twin in twins.items():
        (matcher := Matcher(vocabulary)).add("twin", [twin])
        assert len(concordance(text, read_corpus(path))) == sum(len(matcher(doc)) for doc in docs) > 5


TEXTS = [
    "They made a final decision, and she took the hard decisions.",
    "Decide now! He decided, however, to take it.",
    "We handed over the keys, with a hand over his mouth.",
    "It is as cold as ice in the long-term plan.",
    "She made up her mind, so don't take the new costs into account.",
    "The bigger the house is, the higher the price.",
]


@pytest.fixture(scope="module")
def corpus():
    return analyse(TEXTS)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[ADJ] decision", ["final decision", "hard decisions"]),
        ("[ADJ] Decisions", ["final decision", "hard decisions"]),
        ('as [pos="ADJ"] as [POS="noun"]', ["as cold as ice"]),
        ('[word="decid.*"]', ["decided"]),
        *(
            (each, ["Decide", "decided"])
            for each in ('[word="decid.*"%c]', '[lc="decid.*"]', '[word="(?i)decid.*"]')
        ),
        ('[word="took"]', ["took"]),
        ("[word=“took”];", ["took"]),
        ("[word='took']", ["took"]),
        (r'[word="\p{Lu}.*e"] now', ["Decide now"]),
        ('[word=="t..k"]', []),
        ('[lemma="make|take"] [] []{0,1} decision', ["made a final decision", "took the hard decisions"]),
        ('"took"[][ADJ|NUM]', ["took the hard"]),
        ('[lemma="hand" & pos!="NOUN"] over', ["handed over"]),
        ('[word="cold" | word="hand" & pos="VERB"]', ["cold"]),
        ("take ... into [NOUN]", ["take [the new costs] into account"]),
        ("make up one's [NOUN]", ["made up her mind"]),
        ("don't [VERB]", ["don't take"]),
        ("the{0,1} [ADJ] price", []),
        ("the{0,1} [ADJ] costs", ["the new costs"]),
        ('[word="long-term"] [NOUN]', ["long-term plan"]),
        ('[word="x|.*-term"] plan', ["long-term plan"]),
        ('[word="new-costs"]', []),
        (r'[word="(.*)-\1"]', []),
        ("[VERB], however", ["decided, however"]),
        ('now [word="!"]', ["now!"]),
        ('now [word="!"] []', []),  # which is the next sentence
        ("keys [] with", []),
        ("keys [PUNCT] with", ["keys, with"]),
        ('the [word=".*er"] [...] the [word=".*er"]', ["The bigger [the house is] the higher"]),
    ],
)
def test_what_a_pattern_finds_in_a_query_and_in_a_lexicon(corpus, text, expected):
    assert [line.match for line in concordance(text, corpus)] == expected
    assert explain(text, corpus).count == len(expected)
    found = zip(TEXTS, Annotator([text]).find_batch(TEXTS), strict=True)
    marked = [[own[low:high] for low, high in match.spans] for own, matches in found for match in matches]
    assert marked == [re.split(r" \[.*\] ", each) for each in expected]


def test_a_contraction_is_one_form_and_two_words():
    corpus = analyse(["Il va au marché du village.", "Elle va à la gare."], lang="fr")
    for text, count in {
        'aller [word="au"] [NOUN]': 1,
        "aller au [NOUN]": 2,
        "aller [ADP] [DET] [NOUN]": 2,
    }.items():
        assert len(concordance(text, corpus)) == count, text


def test_a_lemma_is_taken_in_any_case_and_spelling():
    corpus = analyse(["Das sind neue Maßnahmen.", "Wir brauchen eine harte Massnahme."], lang="de")
    assert [each.filler for each in concordance("[ADJ] Maßnahme", corpus)] == ["neue", "harte"]
    assert len(concordance('[lemma="Maßnahm.*"]', corpus)) == 2


def test_explain_lists_what_fills_each_open_word(corpus):
    found = explain('[lemma="make|take"] [DET] [ADJ]? decision', corpus)
    assert found.open_words == [{"made": 1, "took": 1}, {"a": 1, "the": 1}, {"final": 1, "hard": 1}]
    assert "Fillers of [ADJ]?\n  1  final\n  1  hard" in str(found)
    assert "Lemmas of [VERB]\n  2  take" in str(explain("[VERB] the [ADJ]", corpus))


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("ADJ decision", "'[ADJ] decision'"),
        ("[adj] decision", "'[ADJ] decision'"),
        ("as ADJ as NOUN", "'as [ADJ] as [NOUN]'"),
        ("decid*", """'[word="decid.*"]'"""),
        ("[PRON] decid.*", """'[PRON] [word="decid.*"]'"""),
        ("make|take decision", """'[lemma="make|take"] decision'"""),
        ("take*", """'[word="take.*"]'"""),
        ("* decision", "'[] decision'"),
        ("[JJ] decision", "one of PUNCT, NOUN"),
    ],
)
def test_a_hint(corpus, caplog, text, meant):
    concordance(text, corpus)
    assert meant in caplog.text


@pytest.mark.parametrize("text", ["final decision", "take * into account", "no such thing", "[ADJ] thing"])
def test_no_hint(corpus, caplog, text):
    caplog.set_level(logging.WARNING)
    concordance(text, corpus)
    assert not caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[ADJ]+ decision", r"unbounded repeat \+"),
        ("make []* decision", r"unbounded repeat \*"),
        ("make []{2,} decision", "unbounded repeat"),
        ("[ADJ] [NOUN] within <s/>", "`within`"),
        ("<s/> containing [ADJ]", "`containing`"),
        ("<s> [ADJ]", "a structure"),
        ('(meet [lemma="a"] [lemma="b"] -3 3)', "`meet`"),
        ("1:[ADJ] 2:[ADJ] & 1.word=2.word", "a global condition"),
        ("a:[ADJ] decision", "a label"),
        ("([ADJ] | [NUM]) decision", "a group"),
        ('[tag="JJ"] decision', "the attribute tag"),
        ('[deprel="obj"]', "the attribute deprel"),
        ('[word>="a"]', "the operator >="),
        ('[word="a"%d]', "the flag %d"),
        ('[pos="JJ"]', "'JJ' is no universal tag; give one of"),
        ("[ADJ|NN] [NOUN]", "'NN' is no universal tag"),
        ('[word="*ing"]', "no regular expression"),
        ('[word="a{99999999}"]', "repeats too often"),
        ("[word=took]", "expected a value in quotes"),
        ('[word="took"', "not closed"),
        ('[word="a" pos="X"]', "expected & or |"),
        ("take one's }", "is no expression"),
        ("[ADJ]{3,1}", "no repeat"),
        ("[ADJ]?{2}", "repeats nothing"),
        ("make []{0,30} decision", "32 words, past the limit of 20"),
        ("[]{0,3} " * 6, "more ways than the limit"),
        ("[" + "(" * 5000 + 'word="a"]', "too deep"),
    ],
    ids=lambda text: text[:40],
)
def test_what_is_not_supported_is_refused_by_name(corpus, text, message):
    with pytest.raises(InputError, match=message):
        concordance(text, corpus)


def test_a_regular_expression_that_never_ends_is_stopped():
    with pytest.raises(InputError, match="takes too long"):
        concordance('[word="(a|aa|a.)+b"]', analyse(["a" * 90 + "bc"]))


def test_tags_are_refused_for_text_without_them():
    texts = ["alpha beta gamma"]
    assert len(concordance('[word=".*a"] gamma', texts, lang="xx")) == 1
    with pytest.raises(InputError, match="asks for parts of speech"):
        concordance("[ADJ] gamma", texts, lang="xx")
    with pytest.raises(InputError, match="asks for parts of speech"):
        Annotator(["[ADJ] gamma"], lang="xx").find(texts[0])


@pytest.mark.parametrize("entry", ["int[] array", "small [n=5] sample", "the [sic] mark", "int[][] matrix"])
def test_other_brackets_keep_their_meaning(entry):
    assert Annotator([entry]).find(f"See {entry} here.")


def test_a_listed_token_that_looks_like_a_tag_stays_a_word():
    texts = [[first, "[NUM]", "years", last] for first, last in zip("abcde", "fghij", strict=True)]
    rows = [{"expression": "[NUM] years", "pattern": "[num] year"}]
    assert Annotator(rows).find(texts[0]) and not Annotator(rows).find(["5", "years"])


ROWS = [
    '[lemma="make|take"] [] []{0,1} decision',
    "[ADJ|NUM] [NOUN] of",
    '"as" [word="cold" | word="hot"] "as"',
]
QUOTED = ['"' + each.replace('"', '""') + '"' for each in ROWS]
FILES = {
    "list.txt": ROWS,
    "list.csv": ROWS,
    "quoted.csv": ["expression", *QUOTED],
    "table.csv": ["term;note", *(f"{each};x" for each in QUOTED)],
    "table.tsv": ["expression\tkind", *(f"{each}\tother" for each in ROWS)],
    "patterns.tsv": ["expression\tpattern", *(f"a name\t{each}" for each in ROWS)],
    "list.jsonl": [json.dumps({"expression": each}) for each in ROWS],
}


@pytest.mark.parametrize("name", FILES)
def test_each_form_of_a_lexicon(mwe, save, name):
    lexicon, text = save(name, "\r\n".join(FILES[name])), save("text.txt", "\n".join(TEXTS))
    joined = mwe("annotate", lexicon, text, "--format", "joined", "--lemmas").stdout
    assert re.findall(r"\w*_\w*", joined) == ["make_a_final_decision", "take_the_hard_decision", "as_cold_as"]


def test_a_bad_row_is_refused_with_its_line(mwe, save):
    lexicon = save("list.txt", "give up\n\n[ADJ]+ decision\n")
    result = mwe("annotate", lexicon, save("text.txt", TEXTS[0]), code=1)
    assert "list.txt:3: '[ADJ]+ decision': the unbounded repeat" in result.stderr and not result.stdout


def test_open_rows_among_others():
    annotator = pickle.loads(pickle.dumps(Annotator(["[ADJ] decision", "final decision", "[ADJ] [NOUN]"])))
    assert [each.expression for each in annotator.find(TEXTS[0])] == ["final decision", "[ADJ] [NOUN]"]
    assert annotator.find("...") == annotator.find("\u00ad") == []
    assert "[ADJ] plan" in [
        each.expression for each in Annotator(["[ADJ] plan"], built_in=True).find("A wild plan.")
    ]


def test_a_glossary_knows_what_its_open_rows_match():
    texts = [f"{who} drink red wine and eat ice cream." for who in ("We", "They", "Cats", "You")]
    entries = extract(texts, known=["[ADJ] wine"], max_length=2, keep_all=True)
    assert [each.expression for each in entries if not each.new] == ["red wine"] and len(entries) > 1


def test_the_command(mwe, save):
    result = mwe("concordance", "[ADJ] decision", save("text.txt", "\n".join(TEXTS)), "--sort", "filler")
    assert [(row["match"], row["filler"]) for row in rows_of(result)] == [
        ("final decision", "final"),
        ("hard decisions", "hard"),
    ]
    assert "[ADJ] decision: count 2" in result.stderr
