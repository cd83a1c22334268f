"""Says which tokens a model may write next, so that what it quotes is always a stretch of a source.

It reads the output byte by byte, so it does not matter how a tokenizer cuts the text.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

from mwe_align.base.errors import InputError
from mwe_align.spans.subwords import encodable
from mwe_align.spans.words import LETTER_OR_DIGIT, OPENING_MARK, word_ranges

# Outside a quote, as much of the opener as was just read. Inside one, places on the tape of `QuoteRules`.
QuoteState = bytes | frozenset[int]
UNQUOTED = b""
_BARRIER = 0xFF  # in no UTF-8 text
_UNBARRED = re.compile(b"[^\xff]+")


class Spellings:
    """A vocabulary's tokens as bytes, which can be looked up whole, by how they begin, or by a byte."""

    def __init__(self, spellings: Sequence[bytes]) -> None:
        self.ids: dict[bytes, list[int]] = {}
        for token, spelling in enumerate(spellings):
            if spelling:
                self.ids.setdefault(spelling, []).append(token)
        self._sorted = sorted(self.ids)
        self._holding: dict[int, list[bytes]] = {}

    def starting_with(self, start: bytes) -> Iterator[bytes]:
        place = bisect_left(self._sorted, start)
        while place < len(self._sorted) and self._sorted[place].startswith(start):
            yield self._sorted[place]
            place += 1

    def holding(self, byte: int) -> list[bytes]:
        if byte not in self._holding:
            self._holding[byte] = [spelling for spelling in self._sorted if byte in spelling]
        return self._holding[byte]

    def spells(self, text: str) -> bool:
        """Whether some tokens make up exactly this text."""
        whole, reached = text.encode(), {0}
        for end in range(1, len(whole) + 1):
            if any(whole[start:end] in self.ids for start in reached):
                reached.add(end)
        return len(whole) in reached

    def check_mark(self, mark: str) -> None:
        """Raise InputError if no tokens spell a quotation mark, with a space before it or without."""
        if not mark.strip():
            raise InputError('a quotation mark is empty or only white space; give one such as "')
        if not self.spells(mark) and not self.spells(f" {mark}"):
            raise InputError(f"the tokenizer cannot spell the mark {mark!r}; give other quotation marks")


class QuoteRules:
    """An automaton over the bytes of an output whose quotes must come from these sources.

    A quote is whole words of one source, perhaps after one space, and the first closer ends it. The closer,
    that space and the sources lie on one tape, with barriers between them. Inside a quote, the state is the
    set of places on the tape whose byte may come next.
    """

    def __init__(self, spellings: Spellings, sources: Sequence[str], opener: str, closer: str) -> None:
        self._spellings, self._opener = spellings, opener.encode()
        # Some tokenizers put a space before every mark.
        tape = bytearray((closer if spellings.spells(closer) else f" {closer}").encode())
        self._closing, self._closed = frozenset({0}), len(tape)
        tape += bytes([_BARRIER]) + b" "
        self._after_space = len(tape)
        self._starts, self._ends = set[int](), set[int]()
        for source in map(encodable, sources):
            tape.append(_BARRIER)
            places = list(accumulate((len(character.encode()) for character in source), initial=len(tape)))
            starts, ends = quote_edges(source)
            self._starts.update(map(places.__getitem__, starts))
            self._ends.update(map(places.__getitem__, ends))
            tape += source.encode().replace(closer.encode(), bytes([_BARRIER]) * len(closer.encode()))
        # What follows the last possible end before a barrier would be a dead end.
        for stretch in _UNBARRED.finditer(bytes(tape), self._after_space):
            start, end = stretch.span()
            last = next((place for place in range(end, start, -1) if place in self._ends), start)
            tape[last:end] = bytes([_BARRIER]) * (end - last)
        self._tape = bytes([*tape, _BARRIER])
        self._opened = frozenset({self._after_space - 1, *self._starts})
        # A tokenizer with unknown tokens may be able to begin a word and not to finish it.
        self._has_dead_ends = not all(map(spellings.spells, {*encodable("".join(sources)), *closer}))
        self._moves: dict[frozenset[int], dict[int, QuoteState]] = {}
        self._tokens: dict[QuoteState, list[int]] = {}
        self._can_close: dict[QuoteState, bool] = {}

    def after_prompt(self, prompt: bytes) -> QuoteState:
        """The state in which a model starts: inside a quote if the prompt ends with the opener."""
        if not prompt.endswith(self._opener):
            return UNQUOTED
        return self._opened if self._has_way_out(self._opened) else self._closing

    def follow(self, state: QuoteState, text: bytes) -> QuoteState | None:
        """The state after more text, or None if the text breaks the rules."""
        while text:
            if isinstance(state, bytes):
                before, opener, text = (state + text).partition(self._opener)
                if not opener:
                    tails = (before[-length:] for length in range(len(self._opener) - 1, 0, -1))
                    return next(filter(self._opener.startswith, tails), UNQUOTED)
                state = self._opened
            elif (after := self._moves_from(state).get(text[0])) is None:
                return None
            else:
                state, text = after, text[1:]
        return state

    def may_close(self, state: QuoteState) -> bool:
        """Whether the closer may come next."""
        return isinstance(state, frozenset) and self._closing <= state

    def exceptions(self, state: QuoteState) -> list[int]:
        """Inside a quote, the only ids that may come next. Outside, the only ones that may not."""
        if state not in self._tokens:
            if isinstance(state, bytes):
                opening = self._spellings.holding(self._opener[-1])
                found = [each for each in opening if not self._has_way_out(self.follow(state, each))]
            else:
                found = [each for each, after in self._continuations(state) if self._has_way_out(after)]
            self._tokens[state] = [token for each in found for token in self._spellings.ids[each]]
        return self._tokens[state]

    def _moves_from(self, state: frozenset[int]) -> dict[int, QuoteState]:
        """The state after each byte that may come next inside a quote."""
        if state not in self._moves:
            reached = defaultdict(set)
            for place in state:
                reached[self._tape[place]].add(place + 1)
            reached.pop(_BARRIER, None)
            for places in reached.values():
                if not self._ends.isdisjoint(places):
                    places |= self._closing
                if self._after_space in places:
                    places |= self._starts
            self._moves[state] = {
                byte: UNQUOTED if self._closed in places else frozenset(places)
                for byte, places in reached.items()
            }
        return self._moves[state]

    def _continuations(self, state: frozenset[int]) -> Iterator[tuple[bytes, QuoteState | None]]:
        """Each token that goes on with a quote or closes it, and the state after that token."""
        waiting = [(b"", state)]
        while waiting:
            text, state = waiting.pop()
            for byte, after in self._moves_from(state).items():
                longer = text + bytes([byte])
                if isinstance(after, bytes):
                    for spelling in self._spellings.starting_with(longer):
                        yield spelling, self.follow(after, spelling[len(longer) :])
                elif first := next(self._spellings.starting_with(longer), None):
                    waiting.append((longer, after))
                    if first == longer:
                        yield longer, after

    def _has_way_out(self, state: QuoteState | None) -> bool:
        """Whether some tokens lead from this state to a place where the quote may close."""
        if not isinstance(state, frozenset):
            return state is not None
        if not self._has_dead_ends and self._after_space not in state and state != self._opened:
            return True
        if state not in self._can_close:
            seen, waiting = {state}, [state]
            while waiting and not self.may_close(waiting[-1]):
                following = {after for _, after in self._continuations(waiting.pop()) if after is not None}
                new = {self._closing if isinstance(after, bytes) else after for after in following} - seen
                seen |= new
                waiting += sorted(new, key=self.may_close)
            self._can_close[state] = bool(waiting)
        return self._can_close[state]


def quote_edges(source: str) -> tuple[list[int], list[int]]:
    """The characters at which a quote may start, and those at which it may end.

    It starts at a word, or at a mark that opens one, and ends after a word or any other mark. `a $5.` gives
    `[0, 2, 3]` and `[1, 4, 5]`.
    """
    starts, ends = [], []
    for start, end in word_ranges(source):
        is_word = LETTER_OR_DIGIT.search(source, start, end)
        opens_word = not is_word and OPENING_MARK.match(source, start) and LETTER_OR_DIGIT.match(source, end)
        if is_word or opens_word:
            starts.append(start)
        if not opens_word:
            ends.append(end)
    return starts, ends


def closed_quotes(text: str, opener: str, closer: str) -> Iterator[tuple[int, int]]:
    """The start and end of what stands between each opener and its closer, less the spaces at its ends."""
    done = 0
    while (start := text.find(opener, done) + len(opener)) >= len(opener) and (
        end := text.find(closer, start)
    ) >= 0:
        quote, done = text[start:end], end + len(closer)
        if quote.strip():
            yield end - len(quote.lstrip()), start + len(quote.rstrip())


def find_quote(source: str, quote: str) -> int | None:
    """The first place where a quote stands in a source as whole words."""
    starts, ends = map(set, quote_edges(source)) if quote in source else (set(), set())
    return min(
        (at for at in starts if at + len(quote) in ends and source.startswith(quote, at)), default=None
    )
