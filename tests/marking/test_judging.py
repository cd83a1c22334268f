"""What `Annotator()` finds with no lexicon of the user's."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mwe_align import Annotator, InputError, analyse
from mwe_align.base.settings import Gaps
from mwe_align.marking.judging.judge import Judge
from mwe_align.marking.judging.scene import Scout
from mwe_align.marking.judging.stock import Source, stock_of
from mwe_align.patterns.tokens import tokenise_expressions
from mwe_align.text.analysis.language import language_of

DATA = Path(__file__).parents[2] / "data"
LANGUAGES = sorted(path.stem for path in (DATA / "expressions").glob("*.txt"))
BEANS = "They called the whole thing off, and she spilled the beans."


@pytest.fixture(scope="module")
def english():
    return Annotator()


def found(annotator, text):
    return [
        (" … ".join(text[slice(*span)] for span in each.spans), each.kind) for each in annotator.find(text)
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (BEANS, [("called … off", "verb-particle"), ("spilled the beans", "idiom")]),
        ("He took a long walk.", [("took … walk", "verb-object")]),
        ("The decision was made quickly.", [("decision … made", "verb-object")]),
        ("She laughed to break the ice.", [("break the ice", "idiom")]),
        ("She ran up a huge bill.", [("ran up", "verb-particle")]),
        ("I lost my credit card.", [("credit card", "noun")]),
        ("We met Ada Lovelace there.", [("Ada Lovelace", "name")]),
        ("We walked up the hill.", []),
        ("They broke the ice on the lake.", []),
        ("He took a long stick.", []),
        ("?!", []),
        ("Word", []),
    ],
)
def test_english(english, text, expected):
    assert found(english, text) == expected


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("fr", "Il m'a posé un lapin à cause de la pluie.", ["poser un lapin", "à cause de"]),
        ("de", "Sie fängt morgen an, und er hat die Nase voll.", ["anfangen", "die Nase voll haben"]),
        ("es", "Sin embargo, metió la pata.", ["sin embargo", "meter la pata"]),
        ("it", "Mi prende in giro per la carta di credito.", ["prendere in giro", "carta di credito"]),
        ("pt", "Ele bateu as botas no fim de semana.", ["bater as botas", "fim de semana"]),
        ("nl", "Zij viel snel in slaap.", ["in slaap vallen"]),
        ("nl", "Hij viel met de deur in huis.", ["met de deur in huis vallen"]),
    ],
)
def test_other_languages(lang, text, expected):
    assert [each.expression for each in Annotator(lang=lang).find(text)] == expected


def test_a_handle_or_an_address_is_no_part_of_a_name(english):
    assert english.find("so true RT @Handle http://Example.org/A".split()) == []


def test_a_reflexive_that_the_dictionary_attaches_is_marked_too():
    assert found(Annotator(lang="es"), "Ella se dio cuenta del error.") == [("se dio cuenta", "verb-object")]


def test_what_no_lexicon_has_is_cited_as_a_dictionary_would(english):
    text = "They dorked out. I love their kombucha bars. We met Ada Lovelace."
    cited = [each.expression for each in english.find(text)]
    assert cited == ["dork out", "kombucha bar", "Ada Lovelace"]
    assert not {row.expression for row in stock_of("en").entries} & set(cited)
    assert english.join(text, lemmas=True) == "They dork_out. I love their kombucha_bar. We met ada_lovelace."


def test_a_language_without_a_lexicon_is_told_of_extract():
    with pytest.raises(InputError, match=r"no built-in lexicon for Polish, only for de, en, .*mwe extract"):
        Annotator(lang="pl")


def test_a_lexicon_adds_entries_and_its_rejected_rows_take_some_away():
    rows = [
        ("whole thing", "mine", ""),
        ("spilling the beans", "", "rejected"),
        ("Ada Lovelace", "", "rejected"),
    ]
    table = [dict(zip(("expression", "kind", "status"), row, strict=True)) for row in rows]
    annotator, text = Annotator(table, built_in=True), f"{BEANS} We met Ada Lovelace there."
    expected = [("called … off", "verb-particle"), ("whole thing", "mine")]
    assert found(annotator, text) == found(pickle.loads(pickle.dumps(annotator)), text) == expected
    assert found(Annotator(table), text) == expected[1:]


def test_a_users_entry_wins_an_overlap():
    assert found(Annotator(["the beans first"], built_in=True), "She spilled the beans first.") == [
        ("the beans first", "")
    ]


def test_kinds_are_chosen_after_overlaps_are_settled():
    annotator = pickle.loads(pickle.dumps(Annotator(kind="Idiom, noun")))
    assert found(annotator, f"{BEANS} We read the New York Times.") == [("spilled the beans", "idiom")]


SENTENCES = [
    *(DATA / "sample.txt").read_text("utf-8").split("\n\n")[:6],
    BEANS,
    "“Big Ben”",
    "...",
    "Up",
    "ice",
]


@given(st.lists(st.sampled_from(SENTENCES), min_size=2, max_size=4))
def test_a_verdict_depends_on_its_own_sentence_alone(scout, texts):
    def odds(lines):
        return Judge("en").log_odds(scout.scene(analyse(lines)._corpus))

    assert odds(texts).tolist() == np.concatenate([odds([text]) for text in texts]).tolist()


@pytest.fixture(scope="module")
def scout():
    return Scout("en", Gaps())


@pytest.mark.parametrize("lang", LANGUAGES)
def test_the_lexicon_that_ships_has_the_written_list(lang):
    lines = (DATA / "expressions" / f"{lang}.txt").read_text("utf-8").splitlines()
    listed = [line.removesuffix(" ?") for line in lines if line and not line.startswith("[")]
    stock = stock_of(lang)
    shipped = [
        row.expression
        for row, bits in zip(stock.entries, stock.sources, strict=True)
        if bits & Source.WRITTEN
    ]
    wanted, present = (
        {tokens.lemmas for tokens in tokenise_expressions(each, language_of(lang)) if len(tokens.lemmas) > 1}
        for each in (listed, shipped)
    )
    assert len(wanted) > 3000 and wanted == present


def test_extract_never_opens_the_built_in_lexicon():
    script = "import sys, mwe_align\nassert mwe_align.extract(sys.stdin)\n"
    script += "print([name for name in sys.modules if 'judging' in name])"
    with (DATA / "sample.txt").open() as text:
        assert subprocess.check_output([sys.executable, "-c", script], stdin=text, text=True) == "[]\n"


@pytest.mark.parametrize(
    ("gold", "command", "measure", "floor"),
    [
        ("streusle-dev", "find", "F", 0.58),
        ("dimsum-tweets", "find", "links", 0.54),
        ("sequoia-dev", "find --lang fr", "F", 0.58),
        ("sequoia-dev", "annotate sequoia-train.cupt.gz --lang fr", "F", 0.8),
        ("en-test", "annotate en-train.cupt.gz", "F", 0.42),
    ],
)
def test_real_text_from_its_forms_alone(shared, gold, command, measure, floor):
    scorer, path = shared / "yardstick/identified.py", shared / f"data/conllu/{gold}.cupt.gz"
    run = [
        sys.executable,
        scorer.resolve(),
        path.name,
        Path(sys.executable).with_name("mwe"),
        *command.split(),
    ]
    cells = subprocess.check_output(run, cwd=path.parent, text=True).split()
    assert float(cells[cells.index(measure) + 1]) >= floor
