"""What `copy_spans` calls supported. The sentences are model-written."""

import gzip
import json
import random
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mwe_align import copy_spans
from mwe_align.languages.profile import known_profiles
from mwe_align.spans.tracing import word_table
from mwe_align.spans.tracing.tracer import Tracing

CHANGED = """It was -5 degrees. | It was 5 degrees. | 5
It was 5 degrees. | It was −5 degrees. | −5
Growth was +5%. | Growth was -5%. | -5
Take .5 mg daily. | Take 5 mg daily. | 5
Values <5 are fine. | Values >5 are fine. | >5
Values < 5 are fine. | Values 5 are fine. | 5
It costs $1,500. | It costs €1,500. | €1,500
It costs 1,500 €. | It costs 1,500 $. | 1,500 $
It weighs 1.500 kg. | It weighs 1,500 kg. | 1,500
It rose 5%. | It rose 5. | 5
Take 5 mg daily and 2 g weekly. | Take 5 g daily. | 5 g
It was 20°C. | It was 20°F. | 20°F
It took 5 weeks. | It took 5 months. | 5 months
It has 5 million users. | It has 5 billion users. | 5 billion
Over 5 people came. | Under 5 people came. | 5
Two bridges opened. | Three bridges opened. | Three
The bridge opened in 1932. It closed in 1950. | The bridge opened in 1950. | 1950
3 were killed and 5 were injured. | 5 were killed and 3 were injured. | 5 | 3
大桥全长503米。 | 大桥全长530米。 | 530
气温是-5度。 | 气温是5度。 | 5"""
REVERSED = """The drug does not cause cancer. | The drug does cause cancer. | cause
The drug doesn't cause cancer. | It causes cancer. | causes
He can't swim. | He can swim. | swim
He has never been to Paris. | He has been to Paris. | Paris
He is not here. | He is here. | is
It is not safe and it is not cheap. | It is safe and it is not cheap. | safe
No patients died. | Patients died. | Patients
The drug is safe. It is not cheap. | The drug is not safe. | not
Er kommt heute nicht. | Er kommt heute. | heute
Le pont n'est pas sûr. | Le pont est sûr. | sûr
Мост не открылся в 1932 году. | Мост открылся в 1932 году. | открылся
Most se neotevřel v roce 1932. | Most se otevřel v roce 1932. | otevřel
大桥没有开通。 | 大桥开通。 | 开"""
FAITHFUL = """He went home with the children. | He goes home with a child.
Die Brücken wurden 1932 geöffnet. | Die Brücke öffnete 1932.
Мосты открылись в 1932 году. | Мост открылся в 1932 году.
It costs 1,500 dollars. | It costs $1500.
Es kostet 1.500 Euro. | Es kostet 1500 €.
Il coûte 1 500 euros. | Il coûte 1500 €.
He has 3 cats. | He has three cats.
Il a trois chats. | Il a 3 chats.
他有3只猫。 | 他有三只猫。
He is 25. | He is twenty-five.
It has 1,500,000 users. | It has 1.5 million users.
Take 5 mg daily. | Take 5mg daily.
Take 0.5 mg. | Take .5 mg.
From 5 mg to 10 mg. | From 5-10 mg.
It rose 5%. | It rose 5 per cent.
It is 5.0 km. | It is 5 kilometres.
Fewer than 5 came. | <5 came.
COVID-19 spread. | COVID 19 spread.
On June 3rd it opened. | On June 3 it opened.
He gets a £20 million ($41 million) fortune at 18. | He gets a £20M fortune at 18.
It does not work. | It doesn’t work.
It does not. | It doesn't.
He cannot. | He can not.
He cannot swim. | He can't swim.
He won't swim. | He will not swim.
No patient died. | The patients did not die.
He never went. | He did not go.
It is not only cheap but good. | It is cheap and good.
The U.S. economy grew. | The US economy grew."""
MARKED_UP = [
    "The door opened in 1932 [1].",
    "The door opened in 1932.[1][2, 3] [^4] [Source 5]【6†source】⁷",
    "1. Open the door.\n2) Close the window.\n10. **Close** the _window_.",
    "Step 1: Open the door. Step 2: Close it.",
    "Do so: 1. Open the door. 2. Close it.",
    "## The door\n- **opened** in `1932`\n> 1932\n| door | 1932 |\n|---|---|\n[door](https://example.org/a_b)<br>",
]
PIECES = (
    "a the not isn't no 5 -5 $ 1 500 million mg % < > one cat cats U.S. 1. [1] . , ? \n - 不 三 桥 ก (".split(
        " "
    )
)
TEXT = st.lists(st.sampled_from([*PIECES, " ", " ", "\uffff"]), max_size=14).flatmap(
    lambda parts: st.sampled_from(["".join(parts), " ".join(parts)])
)


def rows(table):
    return [line.split(" | ") for line in table.splitlines()]


@pytest.mark.parametrize("row", rows(CHANGED) + rows(REVERSED), ids=str)
def test_a_changed_fact_is_not_supported(row):
    source, target, *words = row
    result = copy_spans(source, target)
    assert [word.text for word in result.unsupported] == words
    assert [(each.support, each.supported) for each in result.sentences] == [(0, False)]
    assert result.coverage < 1 or row in rows(REVERSED)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        *rows(FAITHFUL),
        *(row[::-1] for row in rows(FAITHFUL) if not any(word in row[0] for word in ("£", "only", "than"))),
        *(("The door opened in 1932. Close the window.", target) for target in MARKED_UP),
    ],
)
def test_the_same_fact_in_another_form_is_supported(source, target):
    result = copy_spans(source, target)
    assert not result.unsupported and {(each.support, each.supported) for each in result.sentences} == {
        (1, True)
    }


def test_each_sentence_gets_its_best_source():
    sources = ["Dr. Lee came. The bridge opened in 1932.", "It is 503 metres long.\nThe U.S. Army built it"]
    target = "1. The Army built it. The bridge\nopened.\n\nBananas are yellow. It is in London and long!"
    found = [
        (
            target[slice(*each.target_chars)],
            each.source_chars and sources[each.source][slice(*each.source_chars)],
        )
        for each in copy_spans(sources, target).sentences
    ]
    assert found == [
        ("The Army built it.", "The U.S. Army built it"),
        ("The bridge\nopened.", "The bridge opened in 1932."),
        ("Bananas are yellow.", None),
        ("It is in London and long!", "It is 503 metres long."),
    ]
    judged = [(each.support, each.supported) for each in copy_spans(sources, target).sentences]
    assert judged == [(1, True), (1, True), (0, False), (0.3333, False)]


@given(
    *[
        st.lists(
            st.lists(st.sampled_from("ab cd ef gh ij".split()), min_size=1, max_size=5),
            min_size=1,
            max_size=4,
        )
    ]
    * 2
)
def test_support_equals_a_plain_count(source, target):
    result = copy_spans(
        *(" ".join(" ".join(each) + "." for each in side) for side in (source, target)), lang="en"
    )
    known = {word for sentence in source for word in sentence}
    assert [word.text for word in result.unsupported] == [
        word for each in target for word in each if word not in known
    ]
    for words, judged in zip(target, result.sentences, strict=True):
        shared = [sum(word in sentence for word in words) for sentence in source]
        start = sum(3 * len(sentence) + 1 for sentence in source[: shared.index(max(shared))])
        assert (judged.source_chars or [None])[0] == (start if max(shared) else None)
        assert judged.support == round(sum(word in known for word in words) / len(words), 4)


def test_numbers_are_equal_just_if_their_values_are():
    def spellings(value):
        grouped = f"{value:,}"
        return [str(value), grouped, grouped.replace(",", " "), f"{value}.0", f"{value / 1000} thousand"]

    chance = random.Random(0)
    for _ in range(300):
        value, step = chance.randrange(1, 10 ** chance.randint(1, 9)), chance.choice([0, 1])
        texts = (f"We saw {chance.choice(spellings(each))} birds." for each in (value, value + step))
        assert copy_spans(*texts).sentences[0].supported == (not step)


@pytest.mark.parametrize(
    "profile", [each for each in known_profiles() if each.function_words], ids=lambda each: each.lang
)
def test_each_language_has_its_numbers_and_negations(profile):
    seven = next(word for word, gloss in profile.quantities if gloss == "7")
    judged = [copy_spans(f"Xab {seven} xcd", f"Xab {n} xcd", lang=profile.lang).sentences[0] for n in (7, 8)]
    assert [each.supported for each in judged] == [True, False]
    for negation in profile.negations - {"n't", "n'"}:
        assert copy_spans(f"Xab {negation} xcd", "Xab xcd", lang=profile.lang).unsupported, negation


@settings(max_examples=400)
@given(st.lists(st.tuples(st.lists(TEXT, max_size=2), TEXT), min_size=1, max_size=3), st.booleans())
def test_a_pair_depends_on_no_other(pairs, fuzzy):
    alone = [copy_spans(sources, target, fuzzy=fuzzy) for sources, target in pairs]
    assert Tracing(pairs, fuzzy=fuzzy).attributions() == alone


def test_a_text_supports_itself(shared):
    with gzip.open(shared / "data/pairs/ragtruth-qa.jsonl.gz", "rt", encoding="utf-8") as file:
        answers = [each["response"] for line in file for each in json.loads(line)["responses"]]
    assert Tracing([([each], each) for each in answers]).unsupported.texts == []


def test_an_interrupted_call_leaves_no_damage(monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(word_table.WordTable, "_add", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
        copy_spans("quuxes frobnicate", "quuxes")
    assert [word.text for word in copy_spans("quuxes frobnicate", "quuxes blorp").unsupported] == ["blorp"]


def test_made_up_spans_of_ragtruth(shared):
    command = [sys.executable, shared / "yardstick/supported.py", shared / "data/pairs/ragtruth-qa.jsonl.gz"]
    assert float(subprocess.run(command, capture_output=True, check=True).stdout.split()[-1]) >= 0.47
