import json
import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mwe_align import InputError, copy_spans

BRIDGE = ["The bridge opened in 1932.", "It is 503 metres long."]
QUOTE = "the old stone bridge over the river opened to traffic in 1932"
WORDS = st.lists(st.sampled_from(["ab", "b", "cab", "d"]), max_size=12)
PIECES = [
    "ab",
    "Ab",
    "b",
    " ",
    " ",
    ",",
    "(",
    "’s",
    "1.5",
    "大",
    "桥",
    "上海",
    "の",
    "タワー",
    "ก",
    "é",
    "\n",
]
TEXT = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


def texts(items):
    return [item.text for item in items]


def test_spans_coverage_and_unsupported_words():
    result = copy_spans(BRIDGE, "It is 503 metres long and opened in 1933.")
    assert [(span.text, span.source, span.source_chars, span.target_chars) for span in result.spans] == [
        ("It is 503 metres long", 1, (0, 21), (0, 21)),
        ("opened in", 0, (11, 20), (26, 35)),
    ]
    assert result.coverage == 7 / 9
    assert [(word.text, word.target_chars) for word in result.unsupported] == [("1933", (36, 40))]


@pytest.mark.parametrize(
    ("sources", "target", "options", "spans"),
    [
        ("the divisions", "Germans vision", {}, []),
        ("It cost 1,500 euros", "It cost 500 or 1,501", {}, ["It cost"]),
        (["one two", "three four"], "one two three four", {}, ["one two", "three four"]),
        ("Go. (It cost $5.)", "Stop. (It cost $5.)", {}, ["(It cost $5.)"]),
        ("we don't know", "we don’t know", {}, ["we don’t know"]),
        ("cafe\u0301 au lait", "café au lait", {}, ["café au lait"]),
        ("the bridge", "The bridge", {}, ["bridge"]),
        ("the bridge", "The bridge", {"ignore_case": True}, ["The bridge"]),
        ("a b c d", "d a b", {"min_span": 2}, ["a b"]),
        ("大桥全长503米，在海上。", "上海的大桥全长503米", {}, ["大桥全长503米"]),
        ("大桥开始建设，年底开通", "大桥开通", {}, ["大桥", "开通"]),
        ("สะพานเปิดในปี", "สะพานสร้างใหม่", {}, ["สะพาน"]),
        ([], "a", {}, []),
    ],
)
def test_spans_are_whole_words(sources, target, options, spans):
    assert texts(copy_spans(sources, target, **options).spans) == spans


@pytest.mark.parametrize(
    ("source", "target", "lang", "unsupported"),
    [
        ("Two bridges opened.", "Three BRIDGES have not been opened, however.", None, ["Three", "not"]),
        ("Die Brücke ist alt.", "Sie war aber eine Brücke aus Stein.", None, ["Stein"]),
        ("The bridge is old.", "The war is old.", None, ["war"]),
        ("It opened in June.", "So I may say it opened in May in the US", None, ["say", "May", "US"]),
        ("Brücke", "war", "de-AT", []),
        ("Un verre d'eau.", "L’eau qu'il boit", None, ["boit"]),
        ("大桥于1932年在海上开通。", "上海的大桥于1933年开通。", None, ["上海", "1933"]),
        ("北京大学", "北京", None, []),
        ("สะพานเปิด", "สะพานรัฐบาล", None, ["รัฐบาล"]),
    ],
)
def test_unsupported_words(source, target, lang, unsupported):
    assert texts(copy_spans(source, target, lang=lang).unsupported) == unsupported


@pytest.mark.parametrize(
    ("target", "differences"),
    [
        (QUOTE, []),
        (QUOTE.replace("river", "canal"), [("changed", "river", "canal")]),
        (QUOTE.replace("over", "in"), [("changed", "over", "in")]),
        (QUOTE.replace("old ", ""), [("dropped", "old", "")]),
        (QUOTE.replace("over the river ", ""), [("dropped", "over the river", "")]),
        (
            QUOTE.replace("to ", "to all ").replace("stone ", ""),
            [("dropped", "stone", ""), ("added", "", "all")],
        ),
    ],
)
def test_a_fuzzy_quote_is_one_span_with_its_differences(target, differences):
    (span,) = copy_spans(["Other text.", f"They say {QUOTE} or so."], f"Yes: {target}!", fuzzy=True).spans
    assert (span.text, span.source, span.source_chars) == (target, 1, (9, 9 + len(QUOTE)))
    assert [(each.kind, each.source_text, each.text) for each in span.differences] == differences


def test_a_fuzzy_span_is_as_long_as_its_quote():
    words = [f"w{number}" for number in range(3000)]
    changed = ["x" if number % 10 == 5 else word for number, word in enumerate(words)]
    result = copy_spans(" ".join(words), " ".join(changed), fuzzy=True)
    assert [len(span.differences) for span in result.spans] == [300] and result.coverage == 0.9


def test_a_fuzzy_span_leaves_an_exact_copy_of_another_source_alone():
    sources = ["We met at noon on the pier then the ferry left late", "then the bus left late"]
    result = copy_spans(sources, "We met at noon on the pier, then the bus left late", fuzzy=True)
    assert [(span.source, span.differences) for span in result.spans] == [(0, []), (1, [])]


@given(st.lists(WORDS, max_size=3), WORDS)
def test_spans_equal_a_naive_search(sources, target):
    expected, done = [], 0
    while done < len(target):
        matches = [
            (-length, number, start)
            for number, source in enumerate(sources)
            for start in range(len(source))
            for length in range(1, len(target) - done + 1)
            if source[start : start + length] == target[done : done + length]
        ]
        length, number, start = min(matches, default=(-1, None, 0))
        if matches:
            offset = len("".join(f"{word} " for word in sources[number][:start]))
            expected.append((" ".join(target[done : done - length]), number, offset))
        done -= length
    result = copy_spans(map(" ".join, sources), " ".join(target))
    assert [(span.text, span.source, span.source_chars[0]) for span in result.spans] == expected


def check(sources, target, fuzzy):
    """Spans are in order, and undoing the differences of each gives its stretch of the source."""
    result, done = copy_spans(sources, target, fuzzy=fuzzy), 0
    for span in result.spans:
        assert done <= span.target_chars[0] and span.text == target[slice(*span.target_chars)]
        restored, done = "", span.target_chars[0]
        for each in span.differences:
            assert fuzzy and each.source_text == sources[span.source][slice(*each.source_chars)]
            restored += target[done : each.target_chars[0]] + each.source_text
            done = each.target_chars[1]
        restored += target[done : span.target_chars[1]]
        done, original = span.target_chars[1], sources[span.source][slice(*span.source_chars)]
        assert re.sub(r"\s", "", restored) == re.sub(r"\s", "", original)
    assert 0 <= result.coverage <= 1
    assert all(word.text == target[slice(*word.target_chars)] for word in result.unsupported)
    return result


@settings(max_examples=300)
@given(st.lists(TEXT, max_size=2), TEXT, st.booleans())
def test_a_span_has_the_same_text_on_both_sides(sources, target, fuzzy):
    check(sources, target, fuzzy)
    whole = check([*sources, target], target, fuzzy)
    assert not whole.unsupported


def test_news_summaries(shared):
    for line in (shared / "data/pairs/cnndm.jsonl").read_bytes().splitlines()[:40]:
        row = json.loads(line)
        exact, fuzzy = (check([row["article"]], row["highlights"], fuzzy) for fuzzy in (False, True))
        assert len(fuzzy.spans) <= len(exact.spans) and exact.coverage > 0.4


@pytest.mark.parametrize(("sources", "target"), [(None, "a"), ([["a"]], "a"), ("a", ["a"])])
def test_what_is_no_text_is_refused(sources, target):
    with pytest.raises(InputError, match="give strings"):
        copy_spans(sources, target)


def test_it_loads_no_torch():
    code = "import sys, mwe_align; mwe_align.copy_spans('a 大桥', 'a 上海'); sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
