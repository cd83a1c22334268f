"""The table of English words and tags, against a dict of them."""

from zlib import crc32

from hypothesis import given
from hypothesis import strategies as st

from mwe_align.kernels.lexicon import Lexicon
from mwe_align.languages.en.lexicon import read_word_tags
from mwe_align.text.analysis.dictionary import as_lines
from mwe_align.text.analysis.tagger import describe_by_lexicon

words = st.text("edsESU.\0é中", min_size=1, max_size=4) | st.text("ed", min_size=7, max_size=9)


def naive_attributes(tags, form, lemma):
    lower = form.lower()
    has_past = f"{lemma.removesuffix('e')}ed" in tags or f"{lemma}{lemma[-1]}ed" in tags
    family = f"{tags.get(lower)} {tags.get(lemma)} {tags.get(f'{lemma}s')} {has_past}"
    if lower in tags and form.isupper() and len(form) > 1 and form != "US":
        form = lower
    texts = lower, tags.get(form) or tags.get(lower) or lower[-1], family, lower[-3:]
    shape = (1 if form.isalpha() else 5) + form[0].isupper() + 2 * form.isupper()
    return (*(crc32(text.encode()) for text in texts), shape)


def check(lexicon, tags, pairs):
    forms, lemmas = zip(*pairs, strict=True)
    assert list(map(lexicon.tag_of, forms)) == list(map(tags.get, forms))
    described = zip(*describe_by_lexicon(lexicon, forms, lemmas), strict=True)
    assert list(described) == [naive_attributes(tags, *pair) for pair in pairs]


@given(
    st.dictionaries(st.text("edsE", min_size=1, max_size=4), st.sampled_from(["NN", "VB", "£"]), min_size=1),
    st.lists(st.tuples(words, words), min_size=1),
)
def test_forms_are_described_as_by_a_dict(tags, pairs):
    check(Lexicon(as_lines([each for entry in tags.items() for each in entry])), tags, pairs)


def test_every_word_of_the_real_lexicon_is_found_and_no_other():
    lines = read_word_tags().decode().split()
    tags = dict(zip(lines[::2], lines[1::2], strict=True))
    assert (tags["the"], tags["London"]) == ("DT", "NNP")
    pairs = [(form, word[:-1] or word) for word in tags for form in (word, word.upper(), f"{word}s")]
    check(Lexicon(read_word_tags()), tags, [*pairs, ("x" * 100_000, "x")])
