import functools
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mwe_align import InputError
from mwe_align.spans.quotes import UNQUOTED, QuoteRules, Spellings, closed_quotes

MARKS = [('"', '"'), ("“", "”"), ("<q>", "</q>"), ("<q>", "b")]
SOURCE = st.lists(st.sampled_from(["a", "b", "é", " ", " ", ".", "<", "—", "”"]), max_size=7).map("".join)


def naive_quotes(sources, opener, closer):
    """Every whole quote with its marks."""
    stretches = {
        source[start:end]
        for source in sources
        for start in (word.start() for word in re.finditer(r"\w+", source))
        for end in (token.end() for token in re.finditer(r"\w+|\S", source))
        if start < end and closer not in source[start:end]
    }
    return {f"{opener}{space}{text}{closer}".encode() for text in stretches for space in ("", " ")}


@settings(max_examples=150)
@given(st.lists(SOURCE, max_size=2), st.sampled_from(MARKS), st.booleans(), st.data())
def test_the_allowed_tokens_equal_a_naive_list(sources, marks, has_all_bytes, data):
    """Tokens are random pieces of quotes, so they straddle marks and characters."""
    quotes, (opener, closer) = naive_quotes(sources, *marks), (mark.encode() for mark in marks)
    pieces = {quote[at : at + size] for quote in quotes for at in range(len(quote)) for size in (1, 2, 3, 5)}
    tokens = {opener, closer, b"x", closer + b"x", opener + b"x"}
    tokens |= set(data.draw(st.lists(st.sampled_from(sorted(pieces | tokens)), max_size=25)))
    tokens = sorted(tokens | {bytes([byte]) for byte in range(256) if has_all_bytes})
    rules = QuoteRules(Spellings(tokens), sources, *marks)

    starts = {quote[:end] for quote in quotes for end in range(len(quote))}

    @functools.cache
    def can_finish(text):
        for quote in filter(text.startswith, quotes):
            _, reopened, rest = text.removeprefix(quote).partition(opener)
            return not reopened or can_finish(opener + rest)
        return text in starts and any(can_finish(text + token) for token in [closer, *tokens])

    assert (tokens.index(opener) not in rules.exceptions(UNQUOTED)) == can_finish(opener)
    text, state = opener, rules.follow(UNQUOTED, opener)
    while text in starts and can_finish(text):
        allowed = [tokens[token] for token in rules.exceptions(state)]
        assert sorted(allowed) == [token for token in tokens if can_finish(text + token)]
        token = data.draw(st.sampled_from(sorted(allowed)))
        text, state = text + token, rules.follow(state, token)


def test_an_opener_may_come_in_pieces_and_with_the_start_of_its_quote():
    tokens = [b"<", b"q", b">", b">a", b">z", b"a", b"</q>", b"</q><q>a", b"</q><q>z"]
    rules = QuoteRules(Spellings(tokens), ["a"], "<q>", "</q>")
    assert [tokens[token] for token in rules.exceptions(rules.follow(UNQUOTED, b"so <<q"))] == [
        b"</q><q>z",
        b">z",
    ]
    assert {tokens[token] for token in rules.exceptions(rules.follow(UNQUOTED, b"<q>a"))} >= {b"</q><q>a"}
    assert rules.follow(UNQUOTED, b"<q>a</q><q>z") is None


def test_marks_that_cannot_be_written_are_refused():
    for mark, message in ("«", "cannot spell the mark"), (" ", "empty"):
        with pytest.raises(InputError, match=message):
            Spellings([b"a", b" "]).check_mark(mark)


def test_closed_quotes():
    text = 'He said " yes " and "" then "no" and "maybe'
    assert [text[start:end] for start, end in closed_quotes(text, '"', '"')] == ["yes", "no"]
