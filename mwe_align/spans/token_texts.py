"""The text that each id of a Hugging Face tokenizer stands for."""

import re
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

_ONE_BYTE = re.compile(r"<0x([0-9A-F]{2})>")
_RARE_LETTERS = "𓀀 𒀀 𐃀"  # of dead scripts, for which a tokenizer gives its unknown token if it has one
# Byte-level vocabularies write a byte as that code point, and the unprintable ones from U+0100 on.
_UNPRINTABLE = [*range(33), *range(127, 161), 173]
_BYTE_OF = {chr(code): byte for code, byte in [*enumerate(range(256)), *enumerate(_UNPRINTABLE, 256)]}


class TokenTexts(NamedTuple):
    """A vocabulary as text. The lists are indexed by id."""

    alone: list[str]  # each id decoded by itself
    spellings: list[bytes]  # the UTF-8 that it adds to a text, which may be part of a character
    special: frozenset[int]  # these are spelled as nothing
    unknown: frozenset[int]  # those of the special ids that stand for text which cannot be spelled


def token_texts(
    size: int,
    special: Collection[int],
    encode: Callable[[str], list[int]],
    decode: Callable[[list[list[int]]], list[str]],
    piece: Callable[[int], str | None],
) -> TokenTexts:
    """Read a vocabulary of `size` ids through a tokenizer's functions.

    `encode` must add no special tokens, and `decode` must skip none. `piece` gives an id's entry in the
    vocabulary, such as `▁the`.
    """
    special = frozenset(special)
    # Decoders drop the space that opens a text, so each id is also decoded after another.
    anchor = encode("a")[-1:]
    skipped = len(decode([anchor])[0])
    spellings = []
    for token, both in enumerate(decode([[*anchor, token] for token in range(size)])):
        text = both[skipped:]
        is_whole = text and "\ufffd" not in text
        spellings.append(
            b"" if token in special else text.encode() if is_whole else _bytes(piece(token) or "")
        )
    unknown = special.intersection(encode(_RARE_LETTERS))
    return TokenTexts(decode([[token] for token in range(size)]), spellings, special, unknown)


def fast_token_texts(tokenizer: Any, special: Collection[int] = ()) -> TokenTexts:
    """The vocabulary of a `tokenizers.Tokenizer`."""
    added = tokenizer.get_added_tokens_decoder()
    special = {*special, *(token for token in added if added[token].special)}
    if unknown := getattr(tokenizer.model, "unk_token", None):
        special.add(tokenizer.token_to_id(unknown))
    return token_texts(
        max(tokenizer.get_vocab().values()) + 1,
        special,
        lambda text: plain_ids(tokenizer, text),
        lambda sequences: tokenizer.decode_batch(sequences, skip_special_tokens=False),
        tokenizer.id_to_token,
    )


def plain_ids(tokenizer: Any, text: str) -> list[int]:
    """A text's ids from a `tokenizers.Tokenizer`, without the special tokens or padding that it may add."""
    encoding = tokenizer.encode(text, add_special_tokens=False)
    return [token for token, is_text in zip(encoding.ids, encoding.attention_mask, strict=True) if is_text]


def _bytes(piece: str) -> bytes:
    if found := _ONE_BYTE.fullmatch(piece):
        return bytes.fromhex(found[1])
    if _BYTE_OF.keys() >= set(piece):
        return bytes(map(_BYTE_OF.__getitem__, piece))
    return piece.replace("▁", " ").encode()
