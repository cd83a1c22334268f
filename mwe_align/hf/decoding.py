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
from mwe_align.biocopy.labels import BEGIN, INSIDE, OUTSIDE
from mwe_align.biocopy.mask import SourceIndex
from mwe_align.biocopy.subwords import SubwordVocabulary
from mwe_align.hf.head import copy_settings, tag_head, vocabulary_of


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
    """One source, and the ids that can be copied from it, each in a column of its own."""

    def __init__(self, tokens: list[int], vocabulary: SubwordVocabulary, width: int) -> None:
        self.index = SourceIndex(vocabulary.source_keys(tokens))
        self.ids: list[int] = []
        self.columns: dict[Hashable, range] = {}
        for key in self.index.keys():  # noqa: SIM118 (it is no dict)
            start = len(self.ids)
            self.ids += [token for token in vocabulary.ids[key] if token < width]
            self.columns[key] = range(start, len(self.ids))
        # Beams change rows, so a hypothesis is known by its tokens.
        self.steps: dict[bytes, _Step] = {}


class BioCopyLogitsProcessor(LogitsProcessor):
    """Masks each step of `model.generate` on the batch of sources `input_ids`, as the predicted tag says.

    B allows any source token, I only those that continue the run in the source, and O anything. Where
    earlier processors leave a tag no token, it falls back from I to B to O.
    """

    def __init__(self, model: Any, tokenizer: Any, input_ids: Any) -> None:
        self._head = tag_head(model)
        self._vocabulary = vocabulary_of(tokenizer, copy_settings(model))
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
        self._length = 0

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        rows_each, left_over = divmod(len(scores), len(self._sources))
        if left_over or not self._states or len(self._states[0]) != len(scores):
            raise InputError("make a BioCopyLogitsProcessor for each batch, and use no assistant model")
        if input_ids.shape[1] != self._length + 1:  # `generate` was called again
            for source in self._sources:
                source.steps.clear()
        self._length = input_ids.shape[1]
        with torch.no_grad():
            tag_scores = self._head(self._states.pop()[:, -1].to(self._head.weight.device)).tolist()
        self._ids = self._ids.to(scores.device)
        ids = self._ids.repeat_interleave(rows_each, 0)
        candidates = scores.gather(1, ids)
        open_columns = candidates.isfinite().cpu().numpy()
        allowed = np.zeros_like(open_columns)
        for row, tokens in enumerate(input_ids.cpu().numpy()):
            self._decide(
                self._sources[row // rows_each], tokens, tag_scores[row], open_columns[row], allowed[row]
            )
        masked = np.flatnonzero(allowed.any(1))
        if not len(masked):
            return scores
        rows = torch.from_numpy(masked).to(scores.device)
        kept = candidates[rows].masked_fill(torch.from_numpy(~allowed[masked]).to(scores.device), -torch.inf)
        # Renormalised as in the authors' decoder, so that in beam search a forced token costs nothing.
        narrowed = scores.new_full((len(rows), scores.shape[1]), -torch.inf)
        narrowed.scatter_reduce_(1, ids[rows], kept.log_softmax(1), "amax")
        return scores.index_copy(0, rows, narrowed)

    def _decide(
        self,
        source: _Source,
        tokens: NDArray[np.int64],
        tag_scores: list[float],
        open_columns: NDArray[np.bool_],
        allowed: NDArray[np.bool_],
    ) -> None:
        """Choose one hypothesis's tag, record it, and set in `allowed` the columns that it permits."""
        step = source.steps.get(tokens.tobytes())
        if step is None:
            ends = self._advance(source, tokens)
            choices = (OUTSIDE, BEGIN, INSIDE) if ends else (OUTSIDE, BEGIN)
            step = _Step(ends, max(choices, key=tag_scores.__getitem__))
        ends, tag = step
        if tag == INSIDE:
            columns = [column for key in source.index.following(ends) for column in source.columns[key]]
            allowed[columns] = open_columns[columns]
            tag = INSIDE if allowed.any() else BEGIN
        if tag == BEGIN:
            allowed[: len(source.ids)] = open_columns[: len(source.ids)]
            tag = BEGIN if allowed.any() else OUTSIDE
        source.steps[tokens.tobytes()] = _Step(ends, tag)

    def _advance(self, source: _Source, tokens: NDArray[np.int64]) -> Sequence[int]:
        """Where the run may end once the last of `tokens` is emitted; nowhere if it was not copied."""
        ends, tag = source.steps.get(tokens[:-1].tobytes(), _Step((), OUTSIDE))
        key = self._vocabulary.key(int(tokens[-1]))
        return (
            ()
            if tag == OUTSIDE
            else source.index.begin(key)
            if tag == BEGIN
            else source.index.extend(ends, key)
        )

    def copied_spans(self, sequences: torch.Tensor) -> list[list[CopiedSpan]]:
        """The spans that each of the `sequences` returned by `generate` copied under the mask."""
        rows_each = len(sequences) // len(self._sources)
        found = []
        for row, tokens in enumerate(sequences.cpu().numpy()):
            source, spans = self._sources[row // rows_each], list[CopiedSpan]()
            for end in range(2, len(tokens) + 1):
                if ends := self._advance(source, tokens[:end]):
                    continued = source.steps[tokens[: end - 1].tobytes()].tag == INSIDE
                    start = spans.pop().output_start if continued else end - 1
                    spans.append(CopiedSpan(start, end, ends[0] - (end - start), ends[0]))
            found.append(spans)
        return found
