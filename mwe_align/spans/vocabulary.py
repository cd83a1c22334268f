"""When a subword of a target counts as equal to one of its source."""

from collections.abc import Hashable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from mwe_align.spans.labels import NEVER
from mwe_align.spans.token_texts import TokenTexts
from mwe_align.spans.words import word_ranges
from mwe_align.text.spelling import fold_case

_CONTINUING_BYTES = bytes(range(0x80, 0xC0))  # in UTF-8, every byte of a character but its first


class Surroundings(NamedTuple):
    """The prompt and the chat template that a model reads around each source, and must never copy."""

    prefix_length: int = 0  # tokens of the user's prompt
    opening: Sequence[int] = ()  # the ids of a chat template before that prompt
    closing: Sequence[int] = ()  # and those after the source


class SubwordVocabulary:
    """Says which ids stand for the same text: `Paris` and ` Paris` do. A special token stands for none."""

    def __init__(
        self, texts: TokenTexts, surroundings: Surroundings, ignore_case: bool, whole_words: bool
    ) -> None:
        self.unknown = texts.unknown
        self._surroundings, self._whole_words = surroundings, whole_words
        self._keys: dict[int, Hashable] = {}
        for token, text in enumerate(texts.alone):
            bare = text.removeprefix(" ")
            if token not in texts.special:
                # White space and the parts of a character cannot be told apart by their decoded text.
                is_text = bare.strip() and "\ufffd" not in bare
                self._keys[token] = (fold_case(bare) if ignore_case else bare) if is_text else token
        self.ids: dict[Hashable, list[int]] = {}
        for token, key in self._keys.items():
            self.ids.setdefault(key, []).append(token)
        self._spellings = {token: each for token, each in enumerate(texts.spellings) if each}
        self._spellings |= dict.fromkeys(self.unknown, b"_")  # so that it is a part of its word
        self.inside_character = {
            token for token, each in self._spellings.items() if each[0] in _CONTINUING_BYTES
        }

    def key(self, token: int) -> Hashable:
        """What an id is compared by. Ids that stand for the same text have the same key."""
        return self._keys.get(token, NEVER)

    def keys(self, tokens: Sequence[int]) -> list[Hashable]:
        return [self._keys.get(token, NEVER) for token in tokens]

    def source_keys(self, tokens: Sequence[int]) -> list[Hashable]:
        """The keys of a source's ids, with NEVER for those that belong to its Surroundings."""
        keys = self.keys(tokens)
        prefix_length, opening, closing = self._surroundings
        start = min(self._text_start(keys, opening) + prefix_length, len(keys))
        end = max(len(keys) - self._text_start(keys[::-1], closing[::-1]), start) if closing else len(keys)
        return [NEVER] * start + keys[start:end] + [NEVER] * (len(keys) - end)

    def _text_start(self, keys: list[Hashable], template: Sequence[int]) -> int:
        """Where a source's own text starts: after the `template` and any special tokens."""
        expected = (key for key in self.keys(template) if key is not NEVER)
        differing = (at for at, key in enumerate(keys) if key is not NEVER and key != next(expected, NEVER))
        return next(differing, len(keys))

    def label_keys(
        self, source: Sequence[int], source_keys: list[Hashable], target: Sequence[int]
    ) -> tuple[list[Hashable], list[Hashable]]:
        """The keys by which a pair is labelled, from its ids and its `source_keys`."""
        return self._narrowed(source, source_keys), self._narrowed(target, self.keys(target))

    def _narrowed(self, tokens: Sequence[int], keys: list[Hashable]) -> list[Hashable]:
        """Change a text's keys so that only whole characters, or with `whole_words` whole words, can match.

        The `ing` of `play` `ing` then equals the `ing` of another `playing`, and no longer that of `going`.
        """
        narrowed = keys.copy()
        if self._whole_words or not self.inside_character.isdisjoint(tokens):
            for start, end in pairwise([*self._unit_starts(tokens), len(tokens)]):
                if len(whole := tuple(keys[start:end])) > 1:
                    narrowed[start:end] = [
                        NEVER if NEVER in whole else (whole, at) for at in range(len(whole))
                    ]
        if not self.unknown.isdisjoint(tokens):
            for at, (token, following) in enumerate(pairwise(tokens)):
                # The space before an unknown word is no copy by itself, though a span may end with it.
                if following in self.unknown and self._spellings.get(token) == b" ":
                    before = narrowed[at - 1] if at else NEVER
                    narrowed[at] = NEVER if NEVER in (before, narrowed[at]) else (before, None)
        return narrowed

    def _unit_starts(self, tokens: Sequence[int]) -> list[int]:
        """The places of the tokens that start a character or, with `whole_words`, a word."""
        starts = [at for at, token in enumerate(tokens) if not at or token not in self.inside_character]
        if not self._whole_words:
            return starts
        spellings = [self._spellings.get(token, b"\n") for token in tokens]
        texts = [
            b"".join(spellings[start:end]).decode(errors="replace")
            for start, end in pairwise([*starts, len(tokens)])
        ]
        inside = {at for start, end in word_ranges("".join(texts)) for at in range(start + 1, end)}
        # A token that is one space belongs to the word after it.
        return [
            start
            for start, offset, before in zip(starts, accumulate(map(len, texts), initial=0), ["", *texts])  # noqa: B905
            if offset not in inside and before != " "
        ]
