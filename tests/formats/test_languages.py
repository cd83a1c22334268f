import sys

import pytest
from prose import COUNTS, TEXT, counts_of, rows_of

from mwe_align.formats.reading import read_lines

TREEBANKS = {"fr": "fr-dev.cupt.gz", "de": "de-dev.cupt.gz", "zh": "zh_gsdsimp-dev.conllu.gz"}


@pytest.fixture
def treebank(shared):
    return lambda lang: shared / f"data/conllu/{TREEBANKS[lang]}"


@pytest.fixture
def raw(treebank):
    def text(lang):
        lines = read_lines(str(treebank(lang)))
        return "".join(
            f"{line.removeprefix('# text = ')}\n" for line in lines if line.startswith("# text = ")
        )

    return text


@pytest.mark.parametrize(
    ("lang", "tagged", "plain"),
    [
        ("fr", {"avoir lieu", "mettre en évidence", "par exemple"}, {"chemin de fer", "droits de l'homme"}),
        ("de", {"vor Ort", "unter anderem"}, {"New York", "junger Mann"}),
        ("zh", {"辛亥革命", "高速列车"}, {"中国大陆", "副总统"}),
    ],
)
def test_treebanks_and_their_raw_text(extract, treebank, raw, lang, tagged, plain):
    result = extract(treebank(lang), "--lang", lang, "--top", 100)
    assert tagged <= counts_of(result).keys() and "no POS tags" not in result.stderr
    result = extract("-", "--lang", lang, "--top", 100, stdin=raw(lang))
    assert plain <= counts_of(result).keys() and "no POS tags" not in result.stderr


def test_chinese_is_cut_into_words_and_printed_without_spaces(extract):
    text = "我们研究自然语言处理。\n自然语言处理很难。\n他喜欢自然语言处理吗？\n"
    (row,) = rows_of(extract("-", "--lang", "zh", stdin=text))
    assert (row["expression"], row["pattern"]) == ("自然语言处理", "自然 语言 处理")


def test_repair_takes_an_adjective_after_its_noun(extract, save):
    fillers = [
        "les/DET coûts/NOUN élevés/ADJ",
        "une/DET idée/NOUN neuve/ADJ",
        "ces/DET avis/NOUN contraires/ADJ",
    ]
    sentences = (f"prendre/VERB {filler} en/ADP compte/NOUN".split() for filler in fillers)
    rows = ("".join("{0}\t{1}\t{0}\n".format(*word.split("/")) for word in words) for words in sentences)
    path = save("a.vert", "".join(f"<s>\n{each}</s>\n" for each in rows))
    assert counts_of(extract(path, "--lang", "fr")) == {"prendre … en compte": 3}
    assert list(counts_of(extract(path, "--lang", "fr", "--no-repair"))) == ["en compte"]


def test_pipelines(extract, spacy_model, raw):
    assert (
        COUNTS.items()
        <= counts_of(extract("-", "--model", spacy_model("en_core_web_sm"), stdin=TEXT)).items()
    )
    german = extract("-", "--model", spacy_model("de_core_news_sm"), stdin=raw("de"))
    assert "lang=de" in german.stderr and {"noun", "name", "prepositional"} <= {
        row["kind"] for row in rows_of(german)
    }


def test_what_a_language_lacks_is_said(extract):
    result = extract("-", "--lang", "eu", stdin="etxe handia\n" * 3)
    assert "no lemmas" in result.stderr and "no base-phrase repair" in result.stderr
    assert counts_of(result) == {"etxe handia": 3}


@pytest.mark.parametrize("lang", TREEBANKS)
def test_text_in_another_language_earns_a_notice(extract, clean, raw, lang):
    assert f"try --lang {lang}" in extract("-", stdin=raw(lang)[:5000]).stderr
    assert "--lang" not in clean.stderr


def test_the_notice_names_the_one_small_file_in_another_language(extract, raw, tmp_path):
    for name, text in {"a.txt": TEXT, "b.txt": raw("de")[:1500], "c.txt": TEXT}.items():
        (tmp_path / name).write_text(text, "utf-8")
    assert "b.txt: read as en, but the text looks more like de" in extract(tmp_path).stderr


def test_what_is_missing_gets_its_command(refusal, monkeypatch):
    monkeypatch.setitem(sys.modules, "pythainlp", None)
    assert "pip install pythainlp" in refusal("-", "--lang", "th", stdin="ภาษาไทย")
    assert "python -m spacy download xx_absent_sm" in refusal("-", "--model", "xx_absent_sm", stdin=TEXT)
    assert "not a language code" in refusal("-", "--lang", "French", stdin=TEXT)
