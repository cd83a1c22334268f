"""Matching by letters, against a search of every stretch of tokens."""

from hypothesis import given, settings
from hypothesis import strategies as st

from mwe_align import analyse
from mwe_align.base.settings import NO_GAPS
from mwe_align.languages.profile import profile_of
from mwe_align.patterns.letters import LetterMatcher, as_letters
from mwe_align.patterns.pattern import Pattern
from mwe_align.patterns.words import words_of

WORD = st.text("天地人", min_size=1, max_size=3)


@settings(max_examples=150, deadline=None)
@given(
    st.lists(st.one_of(WORD, st.just("，")), min_size=1, max_size=10), st.lists(WORD, min_size=1, max_size=3)
)
def test_each_cut_of_an_entry_is_found_where_it_first_stands(tokens, entry):
    corpus, profile = analyse([" ".join(tokens)], lang="zh", pretokenized=True)._corpus, profile_of("zh")
    words = words_of(corpus, NO_GAPS)
    found = LetterMatcher([as_letters(Pattern(tuple(entry)), profile)], profile).find(corpus, words)
    expected, free_from = [], {}
    for low in range(len(tokens)):
        for high in range(low + 1, len(tokens) + 1):
            cut = tuple(tokens[low:high])
            if "".join(cut) == "".join(entry) and low >= free_from.get(cut, 0):
                expected.append([low, high - 1])
                free_from[cut] = high
    assert sorted(words.token[found.positions[:, [0, -1]]].tolist()) == expected
