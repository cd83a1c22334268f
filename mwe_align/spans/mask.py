"""The tokens that BioCopy's decoder may emit under each tag."""

from collections.abc import Hashable, Iterable, Iterator, Sequence, Set

from mwe_align.base.errors import InputError
from mwe_align.spans.labels import COPY_TAGS, NEVER, Equivalence, comparable, tokens_of


class SourceIndex:
    """Says how a run of copied tokens may go on in a source.

    A run may occur several times, so it is given as `ends`: the position after each occurrence. In `a b a c`,
    the run `a` has the ends `[1, 3]`, and `b` or `c` may follow it.
    """

    def __init__(self, keys: Sequence[Hashable]) -> None:
        self._keys = [*keys, NEVER]
        self._places: dict[Hashable, list[int]] = {}
        for place, key in enumerate(keys):
            if key is not NEVER:
                self._places.setdefault(key, []).append(place)

    def keys(self) -> Iterable[Hashable]:
        """The source's distinct tokens."""
        return self._places

    def begin(self, key: Hashable) -> list[int]:
        """The ends of the run that is just this token."""
        return [place + 1 for place in self._places.get(key, ())]

    def extend(self, ends: Sequence[int], key: Hashable) -> list[int]:
        """The ends of a run once this token is added to it."""
        return [end + 1 for end in ends if key is not NEVER and self._keys[end] == key]

    def following(self, ends: Sequence[int]) -> set[Hashable]:
        """The tokens that may continue a run."""
        return {self._keys[end] for end in ends} - {NEVER}


class _EquivalentTokens(Set[Hashable]):
    """Lists tokens as the source spells them, and also contains every token that is equivalent to one."""

    def __init__(self, tokens: Iterable[Hashable], equivalence: Equivalence) -> None:
        self._tokens = dict.fromkeys(tokens)
        self._keys = set(map(equivalence, self._tokens))
        self._equivalence = equivalence

    @classmethod
    def _from_iterable(cls, tokens: Iterable[Hashable]) -> frozenset[Hashable]:  # type: ignore[override]
        return frozenset(tokens)

    def __contains__(self, token: object) -> bool:
        return self._equivalence(token) in self._keys

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._tokens)

    def __len__(self) -> int:
        return len(self._tokens)

    def __repr__(self) -> str:
        return f"<tokens equivalent to {list(self)}>"


def allowed_tokens(
    source: Sequence[Hashable],
    tag: str | int,
    run: Sequence[Hashable] = (),
    *,
    equivalence: Equivalence | None = None,
) -> Set[Hashable] | None:
    """The tokens that may come next under `tag`: "B", "I", "O" or its id. None means any token.

    "B" allows every source token. "I" allows those that follow `run`, the tokens emitted since and
    including the last "B", anywhere in the source. If that set is empty, a decoder should act as for "B".

    >>> allowed_tokens("SpaceX launches Falcon 9".split(), "I", ["SpaceX", "launches"])
    frozenset({'Falcon'})
    """
    letter = next((each for number, each in enumerate(COPY_TAGS) if tag in (each, number)), None)
    if letter is None:
        raise InputError(f"unknown tag {tag!r}; give 'O', 'B' or 'I', or its id 0, 1 or 2")
    if letter == "O":
        return None
    tokens = tokens_of(source, "source")
    if letter == "I":
        index = SourceIndex(comparable(tokens, equivalence))
        ends: list[int] = []
        for place, key in enumerate(comparable(tokens_of(run, "run"), equivalence)):
            ends = index.extend(ends, key) if place else index.begin(key)
        tokens = [tokens[end] for end in ends if end < len(tokens)]
    return _EquivalentTokens(tokens, equivalence) if equivalence else frozenset(tokens)
