import functools
import json

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from mwe_align import allowed_tokens, bio_tags
from mwe_align.spans.labels import METHODS, find_spans, tag_strings
from mwe_align.spans.subwords import load_subwords
from mwe_align.spans.tokens import text_tokenizer, whitespace_advice

T5, BART, GPT2, BERT = MODELS = (
    "google-t5/t5-small",
    "facebook/bart-large-cnn",
    "openai-community/gpt2",
    "google-bert/bert-base-uncased",
)
PIECES = [
    "Paris",
    "paris",
    "Giuliani",
    "ß",
    "SS",
    "e\u0301",
    "中",
    "</s>",
    '"',
    ",",
    " ",
    " ",
    " ",
    "\u3000",
    "\n",
]
TEXT = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@functools.cache
def tokenizer(name, ignore_case=False, most=None):
    if name not in MODELS:
        return text_tokenizer(name, ignore_case, most)
    pytest.importorskip("tokenizers", reason="needs the extra hf")
    return load_subwords(name, ignore_case, most)


def label(tokenize, source, target, method="lcs"):
    tokenized = tokenize([source], [target])
    (tags,) = tag_strings(find_spans(tokenized.sources, tokenized.targets, method), tokenized.targets)
    return *tokenized.details(0), tags


def texts(text, tokens):
    return [text[start:end] for start, end in tokens.offsets]


@pytest.mark.parametrize(
    ("name", "text", "tokens"),
    [
        ("word", "Paris, it's $1,200.50 (don't)!", "Paris , it 's $ 1,200.50 ( don't ) !"),
        ("word", "cafe\u0301-bar हिन्दी", "cafe\u0301 - bar हिन्दी"),
        ("char", "北京 e\u0301🇫🇷。", "北 京 e\u0301 🇫🇷 。"),
    ],
)
def test_splitting(name, text, tokens):
    assert texts(text, label(tokenizer(name), "", text)[1]) == tokens.split()


ANY_TEXT = TEXT | st.text(st.sampled_from("ab \t\x1c\x85\xa0\u2028\u200b\u3001\ud800😀"), max_size=20)


@settings(max_examples=300)
@given(
    st.lists(st.tuples(ANY_TEXT, ANY_TEXT), min_size=1, max_size=4),
    st.booleans(),
    st.none() | st.integers(1, 4),
)
def test_the_compiled_splitter_equals_str_split(pairs, ignore_case, most):
    tokenized = tokenizer("whitespace", ignore_case, most)(*zip(*pairs, strict=True))
    found = tag_strings(find_spans(tokenized.sources, tokenized.targets, "fragments"), tokenized.targets)
    for number, (source, target) in enumerate(pairs):
        tokens = [source.split()[:most], target.split()]
        assert list(map(texts, (source, target), tokenized.details(number))) == tokens
        expected = bio_tags(*tokens, method="fragments", equivalence=str.casefold if ignore_case else None)
        assert list(found[number]) == expected


CHARACTERS = st.text("aAsßİ中한\u1100\u1161\u0301\u0600\u200d\u0e33क्\x1c\ud800🇫😀 \r\n", max_size=5)


@settings(max_examples=500)
@given(CHARACTERS, CHARACTERS, st.booleans(), st.none() | st.integers(1, 4))
def test_characters_are_grapheme_clusters(source, target, ignore_case, most):
    tokens = [regex.findall(r"(?!\s)\X", text) for text in (source, target)]
    expected = bio_tags(tokens[0][:most], tokens[1], equivalence=str.casefold if ignore_case else None)
    assert list(label(tokenizer("char", ignore_case, most), source, target)[2]) == expected


def test_words_that_share_a_hash_slot_stay_apart():
    words = [f"w{number}" for number in range(6000)]
    tags = label(tokenizer("whitespace"), " ".join(words[::2]), " ".join(words))[2]
    assert tags == "BO" * 3000


@pytest.mark.parametrize("name", ["whitespace", "word", "char", *MODELS])
@pytest.mark.parametrize("ignore_case", [False, True])
@settings(max_examples=40)
@given(source=TEXT, target=TEXT)
def test_the_mask_allows_every_target_under_its_own_labels(name, ignore_case, source, target):
    tokenize = tokenizer(name, ignore_case)
    for method in METHODS:
        known, wanted, tags = label(tokenize, source, target, method)
        if name in MODELS:
            known, wanted, equivalence = known.ids, wanted.ids, tokenize.vocabulary.key
        else:
            known, wanted = texts(source, known), texts(target, wanted)
            equivalence = str.casefold if ignore_case else None
        start = 0
        for place, (token, tag) in enumerate(zip(wanted, tags, strict=True)):
            assert tag == "O" or token in allowed_tokens(
                known, tag, wanted[start:place], equivalence=equivalence
            )
            start = start if tag == "I" else place


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("word", ["Paris", "Giuliani", "Kyrgyzstanis"])
def test_a_word_that_opens_the_target_keeps_its_label(name, word):
    _, target, tags = label(tokenizer(name), f"They saw {word} then", word)
    pieces = sum(end > 0 for _, end in target.offsets)
    assert tags.strip("O") == "B" + "I" * (pieces - 1)
    assert pieces > 1 or word != "Kyrgyzstanis"


def test_a_target_is_respelled_only_where_that_saves_a_label():
    def pieces(source, target):
        return label(tokenizer(BART), source, target)[1].pieces[1:-1]

    assert pieces("in Paris", "Paris") == ["Paris"]
    assert pieces("by Giuliani", "Giuliani") == ["ĠGiuliani"]
    assert pieces("Giuliani won", "Giuliani") == pieces("nobody", "Giuliani") == ["Gi", "ul", "iani"]


@pytest.mark.parametrize(
    ("name", "text", "tags"),
    [(T5, "one 中 two", "BIOBO"), (BART, "one</s> two", "OBOBO"), (BERT, "one ☃ two", "OBOBO")],
)
def test_special_and_unknown_tokens_are_never_copied(name, text, tags):
    assert label(tokenizer(name), text, text)[2] == tags


def test_case_and_word_pieces():
    assert label(tokenizer(BART), "in Paris", "In")[2] == "OOO"
    assert label(tokenizer(BART, True), "in Paris", "In")[2] == "OBO"
    assert label(tokenizer(BERT), "ing", "tokening")[2] == "OOOO"


def test_the_prompt_is_not_copied():
    tokenizer(T5)
    source, _, tags = label(load_subwords(T5, False, None, "summarize: "), "news", "summarize news")
    assert tags == "OBO" and source.pieces[0] == "▁summarize" and source.offsets[2] == (0, 4)


@pytest.mark.parametrize("name", MODELS)
def test_ids_are_those_of_transformers(name, shared):
    theirs = pytest.importorskip(
        "transformers", reason="needs the extra model"
    ).AutoTokenizer.from_pretrained(name)
    for line in (shared / "data/pairs/cnndm.jsonl").read_bytes().splitlines()[:20]:
        row = json.loads(line)
        source, target, _ = label(tokenizer(name, False, 200), row["article"], row["highlights"])
        assert source.ids == theirs(row["article"], truncation=True, max_length=200).input_ids
        assert target.ids in theirs(text_target=[row["highlights"], " " + row["highlights"]]).input_ids


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("北京今天下雨 (rain), 上海没有下雨。", "--tokenizer char"),
        ("ACGTACGTACGTACGTACGT", "--tokenizer char"),
        ("In Paris, it rained.", "--tokenizer word"),
        ("Mr. Smith left , sadly .", None),
        ("北京 今天 下雨 。", None),
        ("hello", None),
    ],
)
def test_advice(text, advice):
    given = whitespace_advice([text, ""])
    assert advice in given if advice else given is None


def spans_of(tokenize, source, target, method):
    tokenized = tokenize([source], [target])
    known, wanted = tokenized.details(0)
    return [
        (known.characters(source, origin, length), wanted.characters(target, start, length))
        for start, origin, length in zip(
            *find_spans(tokenized.sources, tokenized.targets, method), strict=True
        )
    ]


@pytest.mark.parametrize("name", [GPT2, BART])
@settings(max_examples=200)
@given(*[st.text("建基础设的施Ж😀😁a", max_size=8)] * 2)
def test_a_span_of_bytes_is_whole_characters(name, source, target):
    for method in METHODS:
        for there, here in spans_of(tokenizer(name), source, target, method):
            assert source[slice(*there)] == target[slice(*here)]
    assert set(label(tokenizer(name), target, target)[2].strip("O")) <= {"B", "I"}


def test_characters_that_share_bytes_are_no_copies():
    assert set(label(tokenizer(GPT2), "基", "建")[2]) == {"O"}
    assert spans_of(tokenizer(GPT2), "基础建", "建基础", "fragments") == [([2, 3], [0, 1]), ([0, 2], [1, 3])]


@pytest.mark.parametrize("name", [T5, BART, GPT2])
@pytest.mark.parametrize("method", METHODS)
def test_whole_words(name, method):
    source, target = "Two divisions of Kyrgyzstanis can't go", "So Germans of Kyrgyzstanis won't Kyrgyzstan"
    tokenizer(name)
    whole = spans_of(load_subwords(name, False, None, whole_words=True), source, target, method)
    assert [target[slice(*here)] for _, here in whole] == ["of Kyrgyzstanis"]
    assert len(spans_of(tokenizer(name), source, target, method)) > 1


def test_a_word_with_an_unknown_letter_is_no_whole_copy():
    tokenizer(T5)
    text = "Dvořák wrote"
    assert spans_of(load_subwords(T5, False, None, whole_words=True), text, text, "lcs") == [
        ([7, 12], [7, 12])
    ]


@pytest.mark.parametrize("name", [T5, BERT])
def test_what_is_unknown_is_counted_and_not_copied(name):
    assert set(label(tokenizer(name), "☃ ☃", "☃ ☃")[2]) == {"O"}
    assert tokenizer(name)(["☃", "a"], ["☃", "a"]).unspelled == 1


def test_every_character_splits_as_in_str_split():
    characters = list(map(chr, [*range(0x3100), 0xFFFF, 0x20000, 0x10FFFF]))
    tokenized = tokenizer("whitespace")([f"a{each}b" for each in characters], ["b"] * len(characters))
    tags = tag_strings(find_spans(tokenized.sources, tokenized.targets, "lcs"), tokenized.targets)
    assert tags == ["B" if each.isspace() else "O" for each in characters]
