"""Japanese, Korean, Arabic, Hebrew and Chinese, whose written words must be cut. Texts are model-written."""

import gzip
import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from prose import needs_analyser, rows_of

from mwe_align import Annotator, analyse, concordance, extract, read_corpus, write_lexicon
from mwe_align.text.spelling import normalise

FOUND = [
    ("ja", "役に立つ", "この辞書は役に立ちました。", "役に立ち"),
    ("ja", "役に立つ", "全然お役に立たなかった。", "役に立た"),
    ("ja", "機械学習", "画像で機械学習した。", "機械学習"),
    ("ja", "携帯電話", "古 い 携 帯 電 話 を 使 う", "携 帯 電 話"),
    ("ko", "기후 변화", "기후 변화는 심각하다.", "기후 변화"),
    ("ko", "기후 변화", "정부는 기후 변화를 연구한다.", "기후 변화"),
    ("ko", "기후 변화", "기후변화에 대응한다.", "기후변화"),
    ("ko", "영향을 미치다", "경제에 영향을 미쳤습니다.", "영향을 미쳤습니다"),
    ("he", "בית ספר", "היא מלמדת בבית ספר.", "בית ספר"),
    ("he", "בית ספר", "הלכנו לשוק ולבית הספר.", "בית הספר"),
    ("he", "מהפכה חוקתית", "זו המהפכה החוקתית.", "המהפכה החוקתית"),
    ("he", "דו״ח פנימי", 'קראנו בדו"ח פנימי.', 'דו"ח פנימי'),
    ("ar", "حقوق الإنسان", "هذا انتهاك لحقوق الإنسان.", "حقوق الإنسان"),
    ("ar", "حقوق الإنسان", "وَبِحُقُوقِ الإِنْسَانِ نؤمن.", "حُقُوقِ الإِنْسَانِ"),
    ("ar", "الولايات المتحدة", "سافر للولايات المتحدة.", "ولايات المتحدة"),
    ("zh", "军事行动", "政府停止了军事行动。", "军事行动"),
    ("zh", "军事 行动", "政府停止了军事行动。", "军事行动"),
    ("zh", "一帆风顺", "祝你一帆风顺！", "一帆风顺"),
    ("zh", "言论自由", "保 护 言 论 自 由 很 重 要", "言 论 自 由"),
]


@pytest.mark.parametrize(("lang", "entry", "text", "marked"), FOUND)
def test_an_entry_is_found_whatever_is_written_onto_it(lang, entry, text, marked):
    needs_analyser(lang)
    (match,) = Annotator([entry], lang=lang).find(text)
    assert [text[start:end] for start, end in match.spans] == [marked]
    assert len(concordance(entry, analyse([text], lang=lang))) == 1


@pytest.mark.parametrize(
    ("lang", "entry", "text"),
    [
        ("zh", "和服", "产品和服务很好。"),
        ("he", "בית ספר", "בית מספר שבע נמכר."),
        ("ko", "볼 때", "그때 보았다."),
    ],
)
def test_letters_of_other_words_are_no_match(lang, entry, text):
    needs_analyser(lang)
    assert Annotator([entry], lang=lang).find(text) == []


@pytest.mark.parametrize("cut", ["军事 行动", "军事行动", "军 事 行 动", "军 事行 动"])
def test_a_review_holds_for_chinese_in_any_cut(cut, tmp_path):
    lines = [f"{who} 停止 了 {cut} 。" for who in ("政府", "他们", "双方")]
    plain = analyse([line.replace(" ", "") for line in lines], lang="zh")
    given = analyse(lines, lang="zh", pretokenized=True)
    review = tmp_path / "review.tsv"
    review.write_text("expression\tpattern\tkind\tstatus\n军事行动\t军事 行动\tnoun\taccepted\n", "utf-8")
    for corpus in plain, given:
        Annotator(review, lang="zh").write(corpus, tmp_path / "marked.jsonl")
        assert (tmp_path / "marked.jsonl").read_text("utf-8").count('"source_spans"') == 3
        assert len(concordance("军事行动", corpus)) == 3


def test_a_rejected_row_is_left_out_of_text_that_is_cut_otherwise(tmp_path):
    lines = [f"{who}研究自然语言处理{rest}。" for who, rest in (("我", "吧"), ("他", "吗"), ("谁", "呢"))]
    lines += ["自然语言处理很难。"]
    review = tmp_path / "review.tsv"
    review.write_text("expression\tpattern\tstatus\n自然语言处理\t自然语言 处理\trejected\n", "utf-8")
    listed = [[row.expression for row in extract(lines, lang="zh", known=each)] for each in (None, review)]
    assert ["自然语言处理" in each for each in listed] == [True, False]


def test_letter_spacing_changes_no_row():
    lines = ["我们保护言论自由。", "言论自由很重要。", "他谈到言论自由吗？"]
    rows = [
        [(row.expression, row.pattern, row.count) for row in extract(each, lang="zh")]
        for each in (lines, list(map(" ".join, lines)))
    ]
    assert rows[0] == rows[1] == [("言论自由", "言论 自由", 3)]


@pytest.mark.parametrize(
    ("lang", "cited", "texts"),
    [
        ("ja", "役に立つ", ["辞書が役に立ちました。", "経験は役に立たない。", "少し役に立った。"]),
        (
            "ja",
            "事業を展開する",
            ["海外で事業を展開した。", "彼も事業を展開している。", "広く事業を展開します。"],
        ),
        ("ko", "볼 때", ["지도를 볼 때 안경을 쓴다.", "영화만 볼 때 불을 끈다.", "자세히 볼 때 알았다."]),
        ("ko", "영향을 미치다", ["큰 영향을 미쳤다.", "경제에 영향을 미친다.", "늘 영향을 미치고 갔다."]),
        ("he", "המזרח התיכון", ["הוא גר במזרח התיכון.", "טסנו למזרח התיכון.", "חם במזרח התיכון."]),
        ("ar", "حرب أهلية", ["عانت من حربٍ أهليةٍ.", "اندلعت حربٌ أهليةٌ هناك."]),
        ("tr", "gelen yolcu", ["Gelen yolcu oturdu.", "Dün gelen yolcu gitti.", "Bize gelen yolcu yoruldu."]),
    ],
)
def test_a_row_is_cited_in_the_order_and_the_form_of_a_dictionary(lang, cited, texts):
    needs_analyser(lang)
    assert (cited, len(texts)) in [(row.expression, row.count) for row in extract(texts, lang=lang)]


def test_an_article_that_only_a_prefix_holds_is_printed():
    texts = ["سافر للولايات المتحدة.", "هذا مهم للولايات المتحدة."]
    assert [row.expression for row in extract(texts, lang="ar", never_first=["ADP"])] == ["الولايات المتحدة"]


@pytest.mark.parametrize("lang", ["ja", "ko", "he", "ar", "zh"])
def test_tokens_lead_back_to_any_text(lang):
    needs_analyser(lang)
    parts = ["役に", "立ちました", "기후", "변화는", "볼", "했다", "בבית", 'ה"', "ל", "لل", "军事", "行动"]
    parts += ["ｶﾞ", "3.5", "a-b", "😀", "。", ".", "\u200b", "\u00ad", "\0"]
    parts += ["حُقوق", "e\u0301"] * (lang != "zh")  # jieba parts such a letter from its mark

    @settings(max_examples=60, deadline=None)
    @given(st.lists(st.sampled_from([*parts, " ", "\n"]), min_size=1, max_size=12).map("".join))
    def check(text):
        corpus = analyse(["x", text], lang=lang)._corpus
        for passage, (low, high) in zip(corpus.passages, pairwise(corpus.passage_bounds), strict=True):
            spans = list(zip(corpus.start[low:high].tolist(), corpus.end[low:high].tolist(), strict=True))
            forms = [corpus.forms.strings[each].replace("״", '"') for each in corpus.form[low:high]]
            assert [normalise(passage.text[start:end]).replace(" ", "") for start, end in spans] == forms
            assert all(end <= start for (_, end), (start, _) in pairwise(spans))

    check()


@pytest.mark.parametrize(("lang", "word"), [("ja", "携帯電話の"), ("ko", "기후 변화는 ")])
def test_a_sentence_of_any_length_is_analysed(lang, word):
    needs_analyser(lang)
    assert len(Annotator([word[:-2] + word[-2:].strip("の는 ")], lang=lang).find(word * 4000)) > 3990


def raw_text(shared, lang):
    paths = sorted((shared / f"data/treebanks/{lang}").iterdir())
    lines = (line for path in paths for line in gzip.decompress(path.read_bytes()).decode().splitlines())
    return [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]


@pytest.mark.parametrize(
    ("lang", "wanted", "scraps"),
    [
        ("ja", "気に入る ことができる について 国会議員", "して ました ている 私たち を選ぶ 可能性 月6日"),
        ("ko", "영향을_미치다 에_대한 대통령_선거", "때_보다 수_보다 것은 년_동안"),
        ("he", "בית_המשפט תל_אביב המזרח_התיכון", "בתל_אביב לחוק_יסוד מזרח_התיכון"),
        ("ar", "الولايات_المتحدة لأول_مرة حرب_أهلية", "للولايات_المتحدة بالفعل"),
        ("zh", "研究中心 航空公司 中华人民共和国", "马来西亚 个县 月1日 的地方"),
    ],
)
def test_the_first_screen_of_a_treebank(shared, lang, wanted, scraps, tmp_path):
    needs_analyser(lang)
    corpus = analyse(raw_text(shared, lang), lang=lang)
    rows = extract(corpus)[:100]
    listed = {row.expression.replace(" ", "_") for row in rows}
    assert set(wanted.split()) <= listed and listed.isdisjoint(scraps.split())
    for row in rows[::20]:
        assert len(concordance(row.expression, corpus)) == row.count, row
    write_lexicon(rows, tmp_path / "report.html", corpus=corpus)


def test_a_list_from_the_chinese_treebank_marks_its_raw_text(shared):
    rows = extract(read_corpus(shared / "data/treebanks/zh/zh_gsdsimp-ud-test.conllu.gz", lang="zh"))[:15]
    found = Annotator(rows, lang="zh").find("\n".join(raw_text(shared, "zh")))
    assert {match.expression for match in found} == {row.expression for row in rows}


def test_any_number_of_jobs_gives_the_same_korean_list(mwe, save, shared):
    needs_analyser("ko")
    path = save("text.txt", "\n".join(raw_text(shared, "ko")[:400]))
    one, two = (rows_of(mwe("extract", path, "--lang", "ko", "--jobs", jobs)) for jobs in (1, 64))
    assert one == two != []


WITHOUT_EXTRAS = """
import importlib.metadata as metadata, sys
found = metadata.version
metadata.version = lambda name: found(name + "-absent" * name.startswith(("kiwi", "sudachi")))
from mwe_align.cli import run
run()
"""


@pytest.mark.parametrize(("lang", "query"), [("ja", "国会議員"), ("ko", "기후 변화는")])
def test_without_the_extra_its_command_is_named_and_an_index_still_opens(lang, query, request):
    folder = request.config.rootpath / "tests" / "stored" / "5f48732" / lang

    def run(*arguments):
        return subprocess.run(
            [sys.executable, "-c", WITHOUT_EXTRAS, *arguments], capture_output=True, text=True
        )

    refused = run("extract", folder / "text.txt", "--lang", lang)
    assert refused.returncode == 1 and not refused.stdout
    assert refused.stderr.count("\n") == 1 and f'pip install ".[{lang}]"' in refused.stderr
    assert run("concordance", query, folder / "corpus.mwi").stdout.count(query) == 2
