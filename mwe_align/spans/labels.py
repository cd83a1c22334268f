"""B, I and O labels that say which target tokens are copied from the source."""

import threading
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence, Sized
from contextlib import nullcontext
from itertools import chain, pairwise, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mwe_align.base.arguments import items_of, plain, texts_unless_files
from mwe_align.base.errors import InputError
from mwe_align.base.parallel import Item
from mwe_align.kernels import copy_matching

COPY_TAGS = "OBI"  # a tag's place here is its id
OUTSIDE, BEGIN, INSIDE = range(3)
METHODS = {
    "lcs": copy_matching.LCS,
    "reference": copy_matching.REFERENCE,
    "fragments": copy_matching.FRAGMENTS,
}
MAX_CELLS = 500_000_000  # source tokens times target tokens; the table takes a byte for each
NEVER = object()  # in place of a token, it is equal to nothing

_CHUNK_LENGTH = 1 << 19
_CHUNK_CELLS = 1 << 27
_one_large_table = threading.Lock()  # so that peak memory does not grow with the number of threads

Equivalence = Callable[[Any], Hashable]


class Side(NamedTuple):
    """The sources, or the targets, of some pairs: their tokens' numbers end to end, and where each starts."""

    numbers: NDArray[np.int32]
    bounds: NDArray[np.int64]


class Spans(NamedTuple):
    """The copied spans of some pairs, in target order."""

    target: NDArray[np.int64]  # where each starts among the tokens of all targets
    source: NDArray[np.int32]  # where each starts in its own source
    length: NDArray[np.int64]


def bio_tags(
    source: Sequence[Hashable],
    target: Sequence[Hashable],
    *,
    method: str = "lcs",
    min_span: int = 1,
    equivalence: Equivalence | None = None,
) -> list[str]:
    """One of "B", "I" and "O" for each target token.

    `method` is "lcs", "reference" or "fragments". Spans shorter than `min_span` become "O". Two tokens
    count as equal if `equivalence`, such as `str.casefold`, gives them the same value.

    >>> bio_tags("new york is not old york".split(), "in new york".split())
    ['O', 'B', 'I']
    """
    (tags,) = bio_tags_batch([source], [target], method=method, min_span=min_span, equivalence=equivalence)
    return tags


def bio_tags_batch(
    sources: Sequence[Sequence[Hashable]],
    targets: Sequence[Sequence[Hashable]],
    *,
    method: str = "lcs",
    min_span: int = 1,
    equivalence: Equivalence | None = None,
) -> list[list[str]]:
    """`bio_tags` for each source and the target in the same place."""
    sources = [tokens_of(each, "source") for each in items_of(sources, "sources", "input_ids")]
    targets = [tokens_of(each, "target") for each in items_of(targets, "targets", "labels")]
    if len(sources) != len(targets):
        raise InputError(
            f"{len(sources)} sources but {len(targets)} targets; give one target for each source"
        )
    labels: list[list[str]] = []
    for chunk in chunks(zip(sources, targets, strict=True), lambda pair: pair):
        keys = [
            (comparable(source, equivalence), comparable(target, equivalence)) for source, target in chunk
        ]
        source_side, target_side = number_pairs(keys)
        spans = find_spans(source_side, target_side, method, plain(min_span))
        labels += map(list, tag_strings(spans, target_side))
    return labels


def match_positions(
    source: Sequence[Hashable] | NDArray[Any], target: Sequence[Hashable] | NDArray[Any]
) -> NDArray[np.int32]:
    """For each target token, its source position in the longest common subsequence of fewest spans, or -1."""
    return _match(*number_pairs([(comparable(source), comparable(target))]), "lcs", _any_pair)


def tokens_of(tokens: Any, name: str) -> Sequence[Any]:
    """A caller's tokens as plain values. Those of a tensor or of a spaCy Doc would be equal to no others."""
    if isinstance(tokens, str):
        return texts_unless_files([tokens], name)[0]
    items = comparable(items_of(tokens, name, "input_ids"))
    items = items if isinstance(items, list | tuple) else list(items)
    if set(map(type, items)) <= {str, int}:
        return items
    items = [each.text if hasattr(each, "orth_") else plain(each) for each in items]
    if any(hasattr(each, "tolist") or not isinstance(each, Hashable) for each in items):
        raise InputError(
            f"{name}: holds sequences, not tokens; give one row, as in {name}[0], or all to bio_tags_batch"
        )
    return items


def comparable(tokens: Any, equivalence: Equivalence | None = None) -> Sequence[Any]:
    """Tokens as a plain sequence, each replaced by its value under `equivalence` if that is given."""
    # The items of a tensor are hashed by identity, so they would match nothing.
    items: Sequence[Any] = tokens.tolist() if hasattr(tokens, "tolist") else tokens
    return list(map(equivalence, items)) if equivalence else items


def chunks(items: Iterable[Item], sides: Callable[[Item], Sequence[Sized]]) -> Iterator[list[Item]]:
    """Group pairs into lists that are quick to label. `sides` gives an item's source and target.

    A list ends when either its texts or its alignment tables reach a limit.
    """
    chunk: list[Item] = []
    length = cells = 0
    for item in items:
        chunk.append(item)
        source, target = map(len, sides(item))
        length += source + target + 64
        cells += source * target
        if length >= _CHUNK_LENGTH or cells >= _CHUNK_CELLS:
            yield chunk
            chunk, length, cells = [], 0, 0
    if chunk:
        yield chunk


def sequence_bounds(sequences: Iterable[Sized]) -> NDArray[np.int64]:
    """Where each sequence starts when they lie end to end, then the total: `ab`, `c` give `[0, 2, 3]`."""
    return np.cumsum([0, *map(len, sequences)], dtype=np.int64)


def number_pairs(pairs: Sequence[tuple[Sequence[Hashable], Sequence[Hashable]]]) -> tuple[Side, Side]:
    """The sources and the targets with their tokens as numbers, which hold within one pair.

    The source `a b c` and the target `c a x` give `[1, -1, 0]` and `[0, 1, 2]`: -1 is in no target.
    """
    sources, targets = [], []
    for source, target in pairs:
        numbers: dict[Hashable, int] = {}
        targets.append([numbers.setdefault(token, len(numbers)) for token in target])
        numbers.pop(NEVER, None)
        sources.append(list(map(numbers.get, source, repeat(-1))))
    return _side(sources), _side(targets)


def _side(sequences: list[list[int]]) -> Side:
    bounds = sequence_bounds(sequences)
    return Side(np.fromiter(chain.from_iterable(sequences), np.int32, bounds[-1]), bounds)


def _any_pair(_: int) -> str:
    return "a pair"


def find_spans(
    sources: Side,
    targets: Side,
    method: str,
    min_span: int = 1,
    name_pair: Callable[[int], str] = _any_pair,
    breaks: Sequence[int] = (),
) -> Spans:
    """The spans that each target copies from its source, if they have `min_span` tokens or more.

    In a span, source and target advance together, token by token. `breaks` are places among the tokens of all
    sources at which any span must start anew. `name_pair` gives a pair's file and line for a message.
    """
    positions = _match(sources, targets, method, name_pair)
    is_break = np.zeros(len(sources.numbers), np.bool_)
    is_break[list(breaks)] = True
    (starts, lengths), origins = np.empty((2, len(positions)), np.int64), np.empty_like(positions)
    least = min(min_span, len(positions) + 1)  # a kernel takes no integer past 64 bits
    count = copy_matching.cut_spans(
        positions, sources.bounds, targets.bounds, is_break, least, starts, origins, lengths
    )
    return Spans(starts[:count], origins[:count], lengths[:count])


def check_method(method: str) -> None:
    if method not in METHODS:
        raise InputError(f"unknown method {method!r}; choose one of {', '.join(METHODS)}")


def _match(sources: Side, targets: Side, method: str, name_pair: Callable[[int], str]) -> NDArray[np.int32]:
    check_method(method)
    heights, widths = np.diff(sources.bounds), np.diff(targets.bounds)
    cells = heights * widths
    for pair in np.flatnonzero(cells > MAX_CELLS).tolist():
        raise InputError(
            f"{name_pair(pair)}: {heights[pair]:,} source by {widths[pair]:,} target tokens; their product "
            f"may not pass {MAX_CELLS:,}, so split the pair or cut its source (--max-source-length)"
        )
    with _one_large_table if cells.max(initial=0) > MAX_CELLS // 16 else nullcontext():
        return copy_matching.match_pairs(*sources, *targets, METHODS[method])


def tag_ids(spans: Spans, targets: Side) -> NDArray[np.int8]:
    """OUTSIDE, BEGIN or INSIDE for each token of all targets."""
    changes = np.zeros(len(targets.numbers) + 1, np.int8)
    changes[spans.target] = INSIDE
    changes[spans.target + spans.length] -= INSIDE
    ids = np.cumsum(changes[:-1], dtype=np.int8)
    ids[spans.target] = BEGIN
    return ids


def tag_strings(spans: Spans, targets: Side) -> list[str]:
    """Each target's tags, such as "OBI"."""
    letters = np.frombuffer(COPY_TAGS.encode(), np.uint8)[tag_ids(spans, targets)].tobytes().decode()
    return [letters[start:end] for start, end in pairwise(targets.bounds.tolist())]
