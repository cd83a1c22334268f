"""The logits processor that makes any model quote exactly, with no training."""

import functools
from collections.abc import Sequence
from typing import Any

import torch
from transformers import LogitsProcessor

from mwe_align.base.arguments import items_of, texts_unless_files
from mwe_align.base.errors import InputError
from mwe_align.hf.encoding import token_texts_of
from mwe_align.spans.quotes import UNQUOTED, QuoteRules, QuoteState, Spellings


class QuoteLogitsProcessor(LogitsProcessor):
    """Between `opener` and `closer`, lets `model.generate` write only whole words that run on in one source.

    `sources` is a string or a list of strings, for every row of the batch. If their sources differ,
    give a list for each row, as in `[[first], [second, third]]`. If the sequence that generation starts from
    ends with the opener, it starts inside a quote.
    """

    def __init__(
        self,
        tokenizer: Any,
        sources: str | Sequence[str] | Sequence[Sequence[str]],
        opener: str = '"',
        closer: str = '"',
    ) -> None:
        spellings = _spellings(tokenizer, len(tokenizer))
        for mark in opener, closer:
            spellings.check_mark(mark)
        self._rules = [QuoteRules(spellings, each, opener, closer) for each in _by_row(sources)]
        texts = token_texts_of(tokenizer)
        self._spellings, self._special = texts.spellings, sorted(texts.special - texts.unknown)
        self._closers = [
            token for space in ("", " ") for token in spellings.ids.get((space + closer).encode(), ())
        ]
        self._prompts, self._length = torch.empty(0, 0), 0
        self._tails: list[bytes] = []  # of the prompts
        self._states: dict[tuple[int, bytes, bytes], QuoteState] = {}

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        rows_each, left_over = divmod(len(scores), len(self._rules))
        if left_over:
            raise InputError(
                f"got sources for {len(self._rules)} rows; give a list for each row of the batch"
            )
        tokens, masked = input_ids.cpu(), scores.clone()
        if tokens.shape[1] > self._length + 1 or not self._continues(tokens):
            self._prompts, self._states = tokens.clone(), {}
            self._tails = [self._text(row[-64:]) for row in tokens.tolist()]
        self._length = tokens.shape[1]
        for row, generated in enumerate(tokens[:, self._prompts.shape[1] :].numpy()):
            state = self._state(row // rows_each, self._tails[row], generated)
            self._mask(self._rules[row // rows_each], state, masked[row])
        return masked

    def _continues(self, tokens: torch.Tensor) -> bool:
        return len(tokens) == len(self._prompts) and torch.equal(
            tokens[:, : self._prompts.shape[1]], self._prompts
        )

    def _text(self, tokens: Sequence[int]) -> bytes:
        return b"".join(self._spellings[token] for token in tokens if token < len(self._spellings))

    def _state(self, number: int, tail: bytes, generated: Any) -> QuoteState:
        """The state of a hypothesis. Beams change rows, so it is known by its tokens."""
        rules, before = self._rules[number], self._states.get((number, tail, generated[:-1].tobytes()))
        if before is None:
            state = rules.follow(rules.after_prompt(tail), self._text(generated.tolist()))
        else:
            state = rules.follow(before, self._text(generated[-1:].tolist()))
        # Beam search fills its rows with forbidden tokens if too few are allowed, and never returns those.
        state = self._states[number, tail, generated.tobytes()] = UNQUOTED if state is None else state
        return state

    def _mask(self, rules: QuoteRules, state: QuoteState, scores: torch.Tensor) -> None:
        """Change one hypothesis's scores in place."""
        tokens = [token for token in rules.exceptions(state) if token < len(scores)]
        if isinstance(state, bytes):
            scores[tokens] = -torch.inf
            return
        kept, special = scores[tokens], [token for token in self._special if token < len(scores)]
        if kept.isneginf().all():
            if scores.isfinite().sum() == scores[special].isfinite().sum() == 1:
                return  # a forced first or last token
            kept = torch.zeros_like(kept)  # an earlier ban, as of repeated n-grams, must not break the quote
        elif self._closers and rules.may_close(state) and self._closers[0] in tokens:
            # A model that wants to stop should close its quote, and not run on because stopping is forbidden.
            kept[tokens.index(self._closers[0])] = scores[self._closers + special].logsumexp(0)
        scores.fill_(-torch.inf)
        scores[tokens] = kept


@functools.lru_cache(maxsize=4)
def _spellings(tokenizer: Any, size: int) -> Spellings:
    return Spellings(token_texts_of(tokenizer).spellings)


def _by_row(sources: Any) -> list[list[str]]:
    listed: list[Any] = [sources] if isinstance(sources, str) else list(items_of(sources, "sources"))
    if all(isinstance(each, str) for each in listed):
        return [texts_unless_files(listed, "sources")]
    if not all(
        isinstance(row, list | tuple) and all(isinstance(each, str) for each in row) for row in listed
    ):
        raise InputError("sources must be a string, a list of strings, or a list of strings for each row")
    return listed
