"""Copy labels on the ids of a Hugging Face tokenizer. Needs neither torch nor transformers."""

import re
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mwe_align.base.errors import InputError, install_command
from mwe_align.biocopy.labels import NEVER, number_pairs
from mwe_align.biocopy.tokens import TextTokens, Tokenized

_SURROGATE = re.compile("[\ud800-\udfff]")  # JSON can hold one, and tokenizers refuse it

Encode = Callable[[list[str]], list[Any]]  # from texts to the `Encoding` objects of `tokenizers`


class SubwordVocabulary:
    """Says which ids stand for the same text: `Paris` and ` Paris` do. A special token stands for none."""

    def __init__(
        self, texts: Sequence[str], special: Collection[int], ignore_case: bool, prefix_length: int = 0
    ) -> None:
        """`texts` holds each id decoded alone. A source opens with `prefix_length` tokens of a prompt."""
        self._prefix_length = prefix_length
        self._keys: dict[int, Hashable] = {}
        for token, text in enumerate(texts):
            bare = text.removeprefix(" ")
            if token not in special:
                # White space and the parts of a character cannot be told apart by their decoded text.
                is_text = bare.strip() and "\ufffd" not in bare
                self._keys[token] = (bare.casefold() if ignore_case else bare) if is_text else token
        self.ids: dict[Hashable, list[int]] = {}
        for token, key in self._keys.items():
            self.ids.setdefault(key, []).append(token)

    def key(self, token: int) -> Hashable:
        """What an id is compared by. Ids that stand for the same text have the same key."""
        return self._keys.get(token, NEVER)

    def keys(self, tokens: Sequence[int]) -> list[Hashable]:
        return [self._keys.get(token, NEVER) for token in tokens]

    def source_keys(self, tokens: Sequence[int]) -> list[Hashable]:
        """The keys of a source's ids. Those of the prompt equal nothing, so it is never copied."""
        keys = self.keys(tokens)
        start = next((place for place, key in enumerate(keys) if key is not NEVER), len(keys))
        end = min(start + self._prefix_length, len(keys))
        return [NEVER] * end + keys[end:]


@dataclass(frozen=True)
class Subwords:
    """A Tokenizer of pairs by a model's vocabulary. Its ids are ready to train on."""

    vocabulary: SubwordVocabulary
    source_encoder: Encode
    target_encoder: Encode
    prefix: str = ""

    def __call__(self, sources: Sequence[str], targets: Sequence[str]) -> Tokenized:
        source_tokens = self.encode_sources(sources)
        source_keys = [self.vocabulary.source_keys(tokens.ids or []) for tokens in source_tokens]
        target_tokens = self._encode_targets(targets, source_keys)
        target_keys = [self.vocabulary.keys(tokens.ids or []) for tokens in target_tokens]
        sides = number_pairs(list(zip(source_keys, target_keys, strict=True)))
        added = len(self.target_encoder([""])[0])
        return Tokenized(*sides, lambda pair: (source_tokens[pair], target_tokens[pair]), added)

    def encode_sources(self, sources: Sequence[str]) -> list[TextTokens]:
        """Each source's tokens, after the prompt. Offsets are into the source alone."""
        return [_tokens(each, self.prefix) for each in _encode(self.source_encoder, sources, self.prefix)]

    def _encode_targets(self, targets: Sequence[str], source_keys: list[list[Hashable]]) -> list[TextTokens]:
        """Open a target with a space where only that spells its first word as the source does.

        BART has one token for ` Giuliani` and three for `Giuliani`, which no equivalence of ids can join.
        """
        chosen = []
        bare, spaced = _encode(self.target_encoder, targets, ""), _encode(self.target_encoder, targets, " ")
        for source, plain, respelled in zip(source_keys, bare, spaced, strict=True):
            word, other = self._first_word(plain), self._first_word(respelled)
            better = word != other and _occurs(other, source) and not _occurs(word, source)
            chosen.append(_tokens(respelled, " ") if better else _tokens(plain, ""))
        return chosen

    def _first_word(self, encoding: Any) -> list[Hashable]:
        ids = [token for token, word in zip(encoding.ids, encoding.word_ids, strict=True) if word == 0]
        return self.vocabulary.keys(ids)


def _encode(encoder: Encode, texts: Sequence[str], prefix: str) -> list[Any]:
    return encoder([_SURROGATE.sub("\ufffd", prefix + text) for text in texts])


def _tokens(encoding: Any, prefix: str) -> TextTokens:
    pieces = encoding.tokens
    # SentencePiece gives a lone word mark the offsets of the character after it.
    offsets = [
        (at[0], at[0]) if piece == "▁" else at for piece, at in zip(pieces, encoding.offsets, strict=True)
    ]
    if shift := len(prefix):
        offsets = [(max(start - shift, 0), max(end - shift, 0)) for start, end in offsets]
    return TextTokens(offsets, encoding.ids, pieces)


def _occurs(word: list[Hashable], source: list[Hashable]) -> bool:
    if not word or NEVER in word:
        return False
    return any(source[at : at + len(word)] == word for at, key in enumerate(source) if key == word[0])


def read_vocabulary(
    tokenizer: Any, ignore_case: bool, prefix: str, special: Collection[int] = ()
) -> SubwordVocabulary:
    """The vocabulary of a `tokenizers.Tokenizer`."""
    special = {
        *special,
        *(token for token, added in tokenizer.get_added_tokens_decoder().items() if added.special),
    }
    if unknown := getattr(tokenizer.model, "unk_token", None):
        special.add(tokenizer.token_to_id(unknown))
    texts = tokenizer.decode_batch([[token] for token in range(max(tokenizer.get_vocab().values()) + 1)])
    prompt = tokenizer.encode(prefix.rstrip(), add_special_tokens=False)
    return SubwordVocabulary(texts, special, ignore_case, sum(prompt.attention_mask))


def load_subwords(name: str, ignore_case: bool, max_source_length: int | None, prefix: str = "") -> Subwords:
    """`name` is a model on the Hugging Face Hub, a model's folder, or a tokenizer.json."""
    try:
        from tokenizers import Tokenizer
    except ImportError:
        raise InputError(f"hf: tokenizers need an extra; {install_command('hf')}") from None
    try:
        path = _tokenizer_file(name)
        source, target = Tokenizer.from_file(path), Tokenizer.from_file(path)
    except Exception as error:  # the tokenizers library raises nothing narrower
        raise InputError(
            f"hf:{name}: cannot load its tokenizer.json ({first_line(error)}); check the name, "
            "or make the file with AutoTokenizer.from_pretrained(NAME).save_pretrained(FOLDER)"
        ) from None
    for tokenizer in source, target:
        tokenizer.no_padding()
        tokenizer.no_truncation()
    if max_source_length:
        check_room("--max-source-length", max_source_length, len(source.encode(prefix.rstrip())))
        source.enable_truncation(min(max_source_length, 1 << 40))
    return Subwords(
        read_vocabulary(target, ignore_case, prefix), source.encode_batch, target.encode_batch, prefix
    )


def check_room(option: str, length: int, taken: int) -> None:
    """Raise InputError if the `taken` special and prompt tokens fill the whole `length`."""
    if length <= taken:
        raise InputError(f"{option} {length} leaves no room for text, as {taken} tokens are added; raise it")


def first_line(error: Exception) -> str:
    """The first line of an error's message, to quote in ours."""
    return (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")


def _tokenizer_file(name: str) -> str:
    if Path(name).exists():
        return str(Path(name, "tokenizer.json")) if Path(name).is_dir() else name
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    # A file that was fetched once is used without asking the Hub again, which keeps labels repeatable.
    cached = try_to_load_from_cache(name, "tokenizer.json")
    return cached if isinstance(cached, str) else hf_hub_download(name, "tokenizer.json")
