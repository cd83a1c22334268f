"""Japanese words by Sudachi, with UniDic's classes turned into universal tags."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any

from mwe_align.base.tags import Tag
from mwe_align.text.analysis.adapters import FoundWord

PACKAGES = ("sudachipy", "sudachidict-core")

# Its short units are the treebank's words. Longer ones would hide expressions such as 国会議員.
_UNITS = "A"
_TAGS = {
    ("名詞",): Tag.NOUN,
    ("名詞", "固有名詞"): Tag.PROPN,
    ("名詞", "数詞"): Tag.NUM,
    ("名詞", "助動詞語幹"): Tag.AUX,
    ("代名詞",): Tag.PRON,
    ("動詞",): Tag.VERB,
    ("形容詞",): Tag.ADJ,
    ("形状詞",): Tag.ADJ,
    ("形状詞", "助動詞語幹"): Tag.AUX,
    ("連体詞",): Tag.ADJ,
    ("副詞",): Tag.ADV,
    ("接続詞",): Tag.CCONJ,
    ("感動詞",): Tag.INTJ,
    ("助動詞",): Tag.AUX,
    ("助詞",): Tag.ADP,
    ("助詞", "接続助詞"): Tag.SCONJ,
    ("助詞", "準体助詞"): Tag.SCONJ,
    ("助詞", "終助詞"): Tag.PART,
    ("接頭辞",): Tag.NOUN,
    ("接尾辞",): Tag.PART,
    ("接尾辞", "名詞的"): Tag.NOUN,
    ("接尾辞", "形容詞的"): Tag.AUX,
}
_DEPENDENT = "非自立可能"  # a verb or an adjective that may be an auxiliary
_VERBAL_NOUN = "サ変"
_MAKE_VERBS = ("する", "できる", "出来る", "いたす", "いただく", "頂く", "くださる", "下さる")
_NEGATIONS = ("ない", "ぬ", "ず")
_POINTING = ("この", "その", "あの", "どの", "ある", "あらゆる", "我が")


def find_words(texts: Sequence[str], all_cores: bool) -> Iterator[list[FoundWord]]:
    """The words of each text: 役に立ちました has the lemmas 役, に, 立つ, ます and た."""
    tokenizer = _dictionary().tokenizer(_UNITS)  # one serves only one thread
    return (_words(tokenizer.tokenize(text)) for text in texts)


@functools.cache
def _dictionary() -> Any:
    from sudachipy import Dictionary

    return Dictionary(dict="core")


def _words(morphemes: Any) -> list[FoundWord]:
    words: list[FoundWord] = []
    before = ("", "", "")
    for each in morphemes:
        classes, lemma = each.part_of_speech(), each.dictionary_form()
        tag = _TAGS.get(classes[:2]) or _TAGS.get(classes[:1], Tag.X)
        if before[2].startswith(_VERBAL_NOUN) and lemma in _MAKE_VERBS:  # 勉強する
            words[-1], tag = words[-1]._replace(tag=Tag.VERB), Tag.AUX
        elif classes[1] == _DEPENDENT and words and words[-1].tag in (Tag.SCONJ, Tag.AUX):  # 読んでいる
            tag = Tag.AUX if words[-1].lemma in ("て", "で", "だ") and lemma != "なる" else tag
        elif tag == Tag.AUX and lemma in _NEGATIONS:  # which may end an expression: かもしれない
            tag = Tag.PART
        elif classes[0] == "連体詞" and lemma in _POINTING:
            tag = Tag.DET
        words.append(FoundWord(each.begin(), each.end(), lemma, tag))
        before = classes
    return words
