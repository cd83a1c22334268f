import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from mwe_align import InputError, analyse, read_corpus, sketch
from mwe_align.base.settings import NO_GAPS
from mwe_align.languages.profile import known_profiles
from mwe_align.patterns.words import words_of
from mwe_align.workbench.sketch.relations import find_relations
from mwe_align.workbench.sketch.rules import relation_rules

ROOT = Path(__file__).parents[3]


def collocates(word, text, lang="en", **keywords):
    return {(row.relation, row.collocate.lower()) for row in sketch(word, [text], lang=lang, **keywords)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They made a hard decision on pay.", "object of:make modifier:hard preposition:on"),
        ("The decision was announced.", "object_of:announce"),
        ("We regret nothing but the decision that they took.", "object_of:take"),
        ("The decision surprised us.", "subject_of:surprise"),
        ("It is a long-term policy decision.", "modifier:long-term modifier:policy"),
        ("We need decision makers.", "modifies:maker"),
        ("It is about decisions and the rules.", "and/or:rule"),
        ("He said the decision was wrong.", ""),
        ("They arrived. Decisions are hard.", ""),
    ],
)
def test_what_goes_with_a_noun(text, expected):
    pairs = expected.replace("object of", "object_of").split()
    assert collocates("decision", text) == {tuple(pair.replace("_", " ").split(":")) for pair in pairs}


def test_what_goes_with_a_verb():
    assert collocates("gave", "The miners quickly gave up the strike.") == {
        ("subject", "miner"),
        ("modifier", "quickly"),
        ("particle", "up"),
        ("object", "strike"),
    }


@pytest.mark.parametrize(
    ("lang", "word", "text", "verb"),
    [
        ("de", "Entscheidung", "Wir treffen heute eine Entscheidung.", "treffen"),
        ("de", "Entscheidung", "Er hat die Entscheidung gestern in Bonn getroffen.", "treffen"),
        ("de", "Entscheidung", "Die Entscheidung wurde gestern getroffen.", "treffen"),
        ("de", "Arbeit", "Wir fangen die Arbeit morgen an. Er will anfangen.", "anfangen"),
        ("fr", "décision", "La décision a été prise hier.", "prendre"),
        ("fr", "décision", "Il a pris la décision du juge.", "prendre"),
        ("es", "decisión", "El juez tomó una decisión difícil.", "tomar"),
    ],
)
def test_other_word_orders_count(lang, word, text, verb):
    assert ("object of", verb) in collocates(word, text, lang)
    assert ("object", word.lower()) in collocates(verb, text, lang, pos="verb")


@pytest.mark.parametrize(
    ("lang", "path"), [("en", "data/sample.txt"), ("de", "tests/stored/0.1.0/german/text.txt")]
)
def test_looking_around_a_word_finds_all_its_relations(lang, path):
    corpus = read_corpus(ROOT / path, lang=lang)._corpus
    words = words_of(corpus, NO_GAPS)
    every = np.column_stack(find_relations(corpus, words))
    assert len(every) > 20
    for lemma in np.unique(words.lemma[every[:, 1:]])[:40]:
        around = np.column_stack(find_relations(corpus, words, np.flatnonzero(words.lemma == lemma)))
        found, wanted = (each[(words.lemma[each[:, 1:]] == lemma).any(axis=1)] for each in (around, every))
        assert found.tolist() == wanted.tolist()


def test_every_language_has_sound_rules():
    assert all(len(relation_rules(profile)) > 10 for profile in known_profiles())


def own_language(save, relations):
    words = enumerate([("b", "NOUN"), ("to", "PART"), ("c", "VERB")], 1)
    conllu = "".join(f"{at}\t{word}\t{word}\t{tag}\t_\t_\t0\t_\t_\t_\n" for at, (word, tag) in words)
    folder = save("zz/profile.toml", f'relations = """\n{relations}\n"""').parent
    return read_corpus(save("text.conllu", conllu), lang=folder)


def test_a_profile_adds_its_own_rules(save):
    corpus = own_language(save, "MARK = 'to'|ADP\nobject: [N] ( MARK / ADV ADV ) <VERB>")
    assert [(row.relation, row.collocate) for row in sketch("b", corpus)] == [("object of", "c")]


@pytest.mark.parametrize(
    "rule",
    [
        "object: [N] VERB",
        "owner: [N] <VERB>",
        "object: [N] ( ADV <VERB>",
        "object: [N] ) <VERB>",
        "object: [NOUNS] <VERB>",
        "object: [N]* <VERB>",
        "object: [N] <VERB> if sunny",
        "A = A A\nobject: [N] A <VERB>",
    ],
)
def test_a_faulty_rule_is_refused(save, rule):
    with pytest.raises(InputError, match=r"the relations of .*relations\.txt shows their form"):
        sketch("b", own_language(save, rule))


def test_a_run_of_one_word_takes_no_longer_than_its_length():
    (row,) = sketch("stone", analyse(["the stone" + " stone" * 20_000]), top=1)[:1]
    assert (row.relation, row.collocate) == ("modifier", "stone")


@pytest.mark.parametrize(("lang", "flags"), [("en", []), ("fr", ["--tuning"]), ("es", ["--tuning"])])
def test_objects_and_modifiers_agree_with_a_treebank(shared, lang, flags):
    command = [
        sys.executable,
        ROOT / "bin/bench/sketch.py",
        (shared / "data/treebanks").parents[1],
        lang,
        *flags,
    ]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    for role in "object", "modifier":
        precision, recall = map(float, re.search(rf"{role} (\S+) (\S+)", printed).groups())
        assert precision >= 0.84 and recall >= 0.65, printed
