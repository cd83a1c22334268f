"""The logits processor that predicts a tag at each step and masks the vocabulary to fit it."""

import weakref
from collections import deque
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import LogitsProcessor

from mwe_align.base.errors import InputError
from mwe_align.base.settings import TAG_RULES, check_choice
from mwe_align.hf.encoding import layout_of, vocabulary_of
from mwe_align.hf.head import chosen_tag_rule, copy_settings, tag_head
from mwe_align.spans.labels import BEGIN, INSIDE, OUTSIDE
from mwe_align.spans.mask import SourceIndex
from mwe_align.spans.vocabulary import SubwordVocabulary


class CopiedSpan(NamedTuple):
    """Half-open token ranges: in the generated sequence, and at its first place in the source's ids."""

    output_start: int
    output_end: int
    source_start: int
    source_end: int


class _Step(NamedTuple):
    ends: Sequence[int]  # where in the source the run before this step may end
    tag: int  # the tag whose mask was applied


class _Source:
    """One source, with the `ids` that can be copied from it. `columns` says which of those each key has."""

    def __init__(self, tokens: list[int], vocabulary: SubwordVocabulary, width: int) -> None:
        self.index = SourceIndex(vocabulary.source_keys(tokens))
        self.ids: list[int] = []
        self.columns: dict[Hashable, range] = {}
        for key in self.index.keys():  # noqa: SIM118 (it is no dict)
            start = len(self.ids)
            self.ids += [token for token in vocabulary.ids[key] if token < width]
            self.columns[key] = range(start, len(self.ids))
        # Beams change rows, so a hypothesis is known by the tokens that it generated.
        self.steps: dict[bytes, _Step] = {}


def rule_for(model: Any, given: str | None) -> str:
    """The tag rule that is given, or else the model's own."""
    rule = given or chosen_tag_rule(model) or TAG_RULES[0]
    check_choice("tag_rule", rule, TAG_RULES)
    return rule


class BioCopyLogitsProcessor(LogitsProcessor):
    """Masks each step of `model.generate` on the batch of sources `input_ids`, as the predicted tag says.

    B allows any source token, I only those that continue the run in the source, and O anything. For a
    decoder-only model, `input_ids` are the prompts.

    With `tag_rule="joint"`, a tag scores the head's probability for it times the model's probability for the
    tokens that it allows. With "paper" the head decides alone, and a tag that leaves no token falls back from
    I to B to O. "none" masks nothing, and only finds the copied spans. The default is the rule that training
    chose for the model, or else "joint".
    """

    def __init__(self, model: Any, tokenizer: Any, input_ids: Any, *, tag_rule: str | None = None) -> None:
        self._head, self._rule = tag_head(model), rule_for(model, tag_rule)
        self._vocabulary = vocabulary_of(tokenizer, copy_settings(model), layout_of(model, tokenizer))
        projection = model.get_output_embeddings()
        width = projection.weight.shape[0]
        self._sources = [_Source(row, self._vocabulary, width) for row in torch.as_tensor(input_ids).tolist()]
        ids = [torch.tensor(source.ids, dtype=torch.long) for source in self._sources]
        self._ids = torch.nn.utils.rnn.pad_sequence(ids, batch_first=True)
        # A processor is given no hidden states. The hook holds no reference to it, and goes when it does.
        states: deque[torch.Tensor] = deque(maxlen=1)
        self._states = states
        hook = projection.register_forward_pre_hook(lambda _, given: states.append(given[0].detach()))
        weakref.finalize(self, hook.remove)
        self._start = self._length = 0  # of the sequences at the first step, and at the last

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        rows_each, left_over = divmod(len(scores), len(self._sources))
        if left_over or not self._states or len(self._states[0]) != len(scores):
            raise InputError("make a BioCopyLogitsProcessor for each batch, and use no assistant model")
        if input_ids.shape[1] != self._length + 1 or not self._start:  # `generate` was called anew
            self._start = input_ids.shape[1]
            for source in self._sources:
                source.steps.clear()
        self._length = input_ids.shape[1]
        with torch.no_grad():
            tag_scores = self._head(self._states.pop()[:, -1].to(self._head.weight.device)).tolist()
        self._ids = self._ids.to(scores.device)
        ids = self._ids.repeat_interleave(rows_each, 0)
        candidates = scores.gather(1, ids)
        log_shares = (candidates - scores.logsumexp(1, keepdim=True)).double().cpu().numpy()
        allowed = np.zeros(log_shares.shape, bool)
        for row, tokens in enumerate(input_ids[:, self._start :].cpu().numpy()):
            source = self._sources[row // rows_each]
            allowed[row, self._decide(source, tokens, tag_scores[row], log_shares[row])] = True
        masked = np.flatnonzero(allowed.any(1))
        if not len(masked) or self._rule == "none":
            return scores
        rows = torch.from_numpy(masked).to(scores.device)
        kept = candidates[rows].masked_fill(torch.from_numpy(~allowed[masked]).to(scores.device), -torch.inf)
        if self._rule == "paper":  # as in the authors' decoder, where a forced token costs a beam nothing
            kept = kept.log_softmax(1)
        narrowed = scores.new_full((len(rows), scores.shape[1]), -torch.inf)
        narrowed.scatter_reduce_(1, ids[rows], kept, "amax")
        return scores.index_copy(0, rows, narrowed)

    def _decide(
        self,
        source: _Source,
        tokens: NDArray[np.int64],
        tag_scores: list[float],
        log_shares: NDArray[np.float64],
    ) -> list[int]:
        """Choose one hypothesis's tag, record it, and return the columns that it allows: none for O.

        `log_shares` has the model's log-probability for the id in each column.
        """
        step = source.steps.get(tokens.tobytes())
        ends = step.ends if step else self._advance(source, tokens)
        columns = {
            OUTSIDE: [],
            BEGIN: list(range(len(source.ids))),
            INSIDE: [column for key in source.index.following(ends) for column in source.columns[key]],
        }
        mass = {tag: np.logaddexp.reduce(log_shares[columns[tag]]) for tag in (BEGIN, INSIDE)}
        mass[OUTSIDE] = 0.0
        choices = (OUTSIDE, BEGIN, INSIDE) if ends else (OUTSIDE, BEGIN)
        if step:
            tag = step.tag
        elif self._rule == "paper":
            tag = max(choices, key=tag_scores.__getitem__)
        else:
            tag = max(choices, key=lambda tag: tag_scores[tag] + mass[tag])
        while not np.isfinite(mass[tag]):
            tag -= 1
        source.steps[tokens.tobytes()] = _Step(ends, tag)
        return columns[tag]

    def _advance(self, source: _Source, tokens: NDArray[np.int64]) -> Sequence[int]:
        """Where the run may end once the last of `tokens` is emitted; nowhere if it was not copied."""
        if not len(tokens):
            return ()
        ends, tag = source.steps.get(tokens[:-1].tobytes(), _Step((), OUTSIDE))
        key = self._vocabulary.key(int(tokens[-1]))
        if tag == OUTSIDE:
            return ()
        return source.index.begin(key) if tag == BEGIN else source.index.extend(ends, key)

    def copied_spans(self, sequences: torch.Tensor) -> list[list[CopiedSpan]]:
        """The spans that each of the `sequences` returned by `generate` copied under the mask."""
        rows_each = len(sequences) // len(self._sources)
        found = []
        for row, tokens in enumerate(sequences[:, self._start :].cpu().numpy()):
            source, spans = self._sources[row // rows_each], list[CopiedSpan]()
            for length in range(1, len(tokens) + 1):
                if ends := self._advance(source, tokens[:length]):
                    continued = source.steps[tokens[: length - 1].tobytes()].tag == INSIDE
                    end = self._start + length
                    start = spans.pop().output_start if continued else end - 1
                    spans.append(CopiedSpan(start, end, ends[0] - (end - start), ends[0]))
            found.append(spans)
        return found
