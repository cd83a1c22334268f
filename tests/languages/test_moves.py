"""One entry, whatever the order of its words, in every command."""

import json
import re

import pytest
from prose import rows_of

from mwe_align import Annotator, InputError, concordance, explain, extract, read_corpus, write_lexicon

DECISIONS = [
    "They made a decision.",
    "We make a hard decision.",
    "She made the decision.",
    "He makes good decisions.",
    "You made a quick decision.",
    "The decision was made.",
    "I like the decision that we made.",
    "The decision made him sad.",
]
LAWS = [
    "Das Gesetz tritt am 1. Mai in Kraft.",
    "Der Vertrag ist gestern in Kraft getreten.",
    "Die Regel trat sofort in Kraft.",
    "Der Film fängt um acht Uhr an.",
    "Wir fangen morgen an.",
    "Sie fing wieder an.",
    "Er hat schon angefangen.",
]


def marked(entry, text, **keywords):
    matches = Annotator([entry], **keywords).find(text)
    return [" … ".join(text[low:high] for low, high in match.spans) for match in matches]


@pytest.mark.parametrize(
    ("lang", "entry", "text", "expected"),
    [
        ("en", "make a decision", "The decision was finally made.", "decision … made"),
        ("en", "make a decision", "We regret the decision that we made.", "decision … made"),
        ("en", "make a decision", "The decision on pay has been made.", "decision … made"),
        ("en", "play a role", "What role does he play?", "role … play"),
        ("en", "pay attention to", "Little attention was paid to it.", "attention … paid to"),
        ("de", "in Kraft treten", "Das Gesetz tritt am 1. Mai in Kraft.", "tritt … in Kraft"),
        ("de", "eine Rolle spielen", "Geld spielt dabei keine Rolle.", "spielt … Rolle"),
        ("de", "Rolle spielen", "Das ist die Rolle, die er gern spielt.", "Rolle … spielt"),
        ("de", "sich freuen", "Ich freue mich sehr.", "freue mich"),
        (
            "de",
            "Verhandlungen aufnehmen",
            "Sie nahmen gestern Verhandlungen auf.",
            "nahmen … Verhandlungen auf",
        ),
        ("nl", "in werking treden", "De wet treedt op 1 mei in werking.", "treedt … in werking"),
        ("nl", "opbellen", "Hij belt zijn oude moeder morgen om acht uur op.", "belt … op"),
        ("fr", "se rendre compte", "Il ne s'en est pas rendu compte.", "s' … rendu compte"),
        ("fr", "se souvenir", "Je me souviens de lui.", "me souviens"),
        ("fr", "prendre une décision", "La décision a été prise par le conseil.", "décision … prise"),
        ("es", "tomar una decisión", "Me gusta la decisión que tomó.", "decisión … tomó"),
    ],
)
def test_a_typed_entry_is_found_in_another_order_unless_that_is_fixed(lang, entry, text, expected):
    assert marked(entry, text, lang=lang) == [expected]
    assert marked(entry, text, lang=lang, fixed_order=True) == []


@pytest.mark.parametrize("entry", ["anfangen", "fangen … an", "an fangen"])
def test_a_separable_verb_may_be_typed_in_three_ways(entry):
    assert marked(entry, " ".join(LAWS), lang="de") == [
        "fängt … an",
        "fangen … an",
        "fing … an",
        "angefangen",
    ]
    assert marked(entry, "Er fängt Fische an der Küste.", lang="de") == []
    assert len(concordance(entry, LAWS, lang="de", min_count=3)) == 4


@pytest.mark.parametrize(
    ("lang", "entry", "text"),
    [
        ("en", "make a decision", "The decision made him sad."),
        ("en", "make a decision", "The decision was making waves."),
        ("en", "in short", "He came in short trousers."),
        ("en", "make it", "That makes it more difficult."),
        ("en", "deal with", "They signed a deal with us."),
        ("en", "make a decision", "They made a decision tree."),
        ("en", "have questions", "He has questioned us."),
        ("en", "in one's hand", "It lay in the hand."),
        ("de", "in Kraft treten", "Er trat ein, als die Regel in Kraft war."),
        ("de", "sich fragen", "Er fragt mich oft."),
    ],
)
def test_words_that_only_meet_are_passed_over(lang, entry, text):
    assert marked(entry, text, lang=lang) == []


def test_a_use_that_is_not_literal_is_kept():
    assert marked("in short", "In short, he left.") == ["In short"]
    assert marked("take place", "It takes place today.") == ["takes place"]
    assert marked("in one's hand", "It lay in her hand.") == ["in her hand"]


def test_a_pair_is_a_verb_and_its_object_by_its_own_row(save):
    text = "She controls the group, which causes serious problems."
    for others in ["give up", "make a decision"], ["red wine", "interest rate"]:
        found = Annotator([*others, "control group", "cause problems"]).find(text)
        assert [match.expression for match in found] == ["cause problems"]
    assert Annotator(save("list.tsv", "expression\tkind\ncontrol group\tverb-object\n")).find(text)


def entry_for(expression, texts, **keywords):
    (entry,) = (each for each in extract(texts, min_count=3, **keywords) if each.expression == expression)
    return entry


def test_a_count_includes_the_reordered_matches():
    free, fixed = (entry_for("make a decision", DECISIONS, fixed_order=each) for each in (False, True))
    assert (free.count, free.reordered, free.gapped) == (7, 2, 5)
    assert (fixed.count, fixed.reordered, fixed.gapped) == (5, 0, 5)


def test_a_phrase_is_listed_though_no_order_alone_reaches_the_minimum_count():
    law, verb = (entry_for(each, LAWS, lang="de") for each in ("in Kraft treten", "anfangen"))
    assert (law.pattern, law.count, law.reordered) == ("in kraft treten", 3, 2)
    assert (verb.pattern, verb.kind, verb.count) == ("fangen … an", "verb-particle", 4)
    assert len(Annotator([law, verb], lang="de").find(" ".join(LAWS))) == 7


def test_an_article_makes_no_second_entry():
    texts = [
        f"{who} spielt {what} Rolle."
        for who in ("Geld", "Zeit", "Er")
        for what in ("eine", "hier eine", "keine")
    ]
    assert len(concordance("eine Rolle spielen", texts, lang="de", min_count=3)) == 9


def test_explain_and_concordance_show_each_order():
    found = explain("make a decision", DECISIONS, min_count=3)
    assert (found.count, found.reordered) == (7, 2)
    assert found.orders == {"make … decision": 5, "decision … make": 2}
    assert re.search(r"Word orders\n  5  make … decision\n  2  decision … make\n", str(found))
    lines = concordance("make a decision", DECISIONS, min_count=3)
    assert [line.match for line in lines[5:]] == ["decision [was] made", "decision [that we] made"]
    assert len(concordance("make a decision", DECISIONS, min_count=3, fixed_order=True)) == 5
    assert explain("anfangen", LAWS, lang="de", min_count=3).orders["anfangen"] == 1


def test_an_expression_that_is_never_in_order_is_explained():
    found = explain("in Kraft treten", [LAWS[0], LAWS[2]], lang="de", min_count=2)
    assert found.orders == {"treten … in kraft": 2} and "Star alignment of 2" in str(found)


def test_the_report_shows_each_order(tmp_path):
    entries = [entry_for(each, LAWS, lang="de") for each in ("in Kraft treten", "anfangen")]
    write_lexicon(entries, tmp_path / "report.html", corpus=LAWS, lang="de")
    data = json.loads(
        re.search(r'id="data"[^>]*>(.*?)</script>', (tmp_path / "report.html").read_text("utf-8"))[1]
    )
    assert dict(data["details"][0][-1]) == {
        "in kraft treten": 1,
        "treten … in kraft": 2,
    }
    assert ["anfangen", 1] in data["details"][1][-1]


def test_every_command_takes_the_flag(mwe, tmp_path):
    (tmp_path / "list.txt").write_text("make a decision\n")
    given = {"stdin": "\n".join(DECISIONS)}
    for flags, count in ([], 7), (["--fixed-order"], 5):
        assert rows_of(mwe("extract", "-", *flags, **given))[0]["count"] == str(count)
        assert f"count       {count} " in mwe("explain", "make a decision", "-", *flags, **given).stdout
        assert len(rows_of(mwe("concordance", "make a decision", "-", *flags, **given))) == count
        assert f"{count} times" in mwe("annotate", tmp_path / "list.txt", "-", *flags, **given).stderr


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("[NOUN] ADV*", "is no rule"),
        ("[NUON] <>", "NUON is no class"),
        ("[NOUN]* <>", "is no rule"),
        ("<> [A]B", "is no item"),
    ],
)
def test_a_faulty_rule_is_named(tmp_path, rule, cause):
    (tmp_path / "profile.toml").write_text(f'moves = "{rule}"')
    (tmp_path / "text.conllu").write_text("1\tgo\tgo\tVERB\t_\t_\t_\t_\t_\t_\n\n")
    with pytest.raises(InputError, match=cause):
        extract(read_corpus(tmp_path / "text.conllu", lang=tmp_path))


@pytest.mark.parametrize(
    ("lang", "entry", "sentence", "other"),
    [
        ("en", "warn ... farmer", "The farmers are warning about it.", "There were warning signs."),
        ("fr", "qui avoir faire", "Voici celui qui nous a fait.", "Il le prend."),
    ],
)
def test_a_match_does_not_depend_on_the_next_sentence(lang, entry, sentence, other):
    annotator = Annotator([entry], lang=lang)
    assert annotator.find_batch([sentence, other])[0] == annotator.find(sentence)
