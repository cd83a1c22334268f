"""Copy labels on the ids of a Hugging Face tokenizer. Needs neither torch nor transformers."""

import json
import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mwe_align.base.errors import InputError, check_memory, install_command
from mwe_align.spans.labels import NEVER, number_pairs
from mwe_align.spans.token_texts import fast_token_texts, plain_ids
from mwe_align.spans.tokens import TextTokens, Tokenized
from mwe_align.spans.vocabulary import SubwordVocabulary, Surroundings

_SURROGATE = re.compile("[\ud800-\udfff]")  # JSON can hold one, and tokenizers refuse it
LANGUAGE_TOKEN = re.compile(r"[a-z]{2,3}_[A-Z][A-Za-z]+")  # mBART's `de_DE` or NLLB's `deu_Latn`

Encode = Callable[[list[str]], list[Any]]  # from texts to the `Encoding` objects of `tokenizers`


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
        keys = [
            self.vocabulary.label_keys(source.ids or [], known, target.ids or [])
            for source, known, target in zip(source_tokens, source_keys, target_tokens, strict=True)
        ]
        unknown = sum(not self.vocabulary.unknown.isdisjoint(target.ids or []) for target in target_tokens)
        added = len(self.target_encoder([""])[0])
        return Tokenized(
            *number_pairs(keys), lambda pair: (source_tokens[pair], target_tokens[pair]), added, unknown
        )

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
    return encoder([encodable(prefix + text) for text in texts])


def encodable(text: str) -> str:
    """The text without the halves of characters that a tokenizer would refuse."""
    return _SURROGATE.sub("\ufffd", text)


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


def load_subwords(
    name: str,
    ignore_case: bool,
    max_source_length: int | None,
    prefix: str = "",
    whole_words: bool = False,
    languages: tuple[str | None, str | None] = (None, None),
) -> Subwords:
    """Load the tokenizer that `name` names: a model on the Hub, a model's folder, or a tokenizer.json.

    `languages` are the codes that mark sources and targets, for a model that has such tokens.
    """
    try:
        from tokenizers import Tokenizer
    except ImportError:
        raise InputError(f"hf: tokenizers need an extra; {install_command('hf')}") from None
    try:
        path = name if Path(name).is_file() else _model_file(name, "tokenizer.json")
        source, target = Tokenizer.from_file(path), Tokenizer.from_file(path)
    except Exception as error:  # the tokenizers library raises nothing narrower
        check_memory(error)
        raise InputError(
            f"hf:{name}: cannot load its tokenizer.json ({first_line(error)}); check the name, "
            "or make the file with AutoTokenizer.from_pretrained(NAME).save_pretrained(FOLDER)"
        ) from None
    for tokenizer, code, saved in zip((source, target), languages, ("src_lang", "tgt_lang"), strict=True):
        tokenizer.no_padding()
        tokenizer.no_truncation()
        _mark_language(name, tokenizer, code, saved)
    if max_source_length:
        check_room("--max-source-length", max_source_length, len(source.encode(prefix.rstrip())))
        source.enable_truncation(min(max_source_length, 1 << 40))
    surroundings = Surroundings(len(plain_ids(target, prefix.rstrip())))
    vocabulary = SubwordVocabulary(fast_token_texts(target), surroundings, ignore_case, whole_words)
    return Subwords(vocabulary, source.encode_batch, target.encode_batch, prefix)


def _mark_language(name: str, tokenizer: Any, code: str | None, saved: str) -> None:
    """Make a tokenizer add this language's token, or else the one that its settings have as `saved`.

    A tokenizer.json holds one code for both sides.
    """
    from tokenizers.processors import TemplateProcessing

    sample = tokenizer.encode("a")
    has_codes = any(map(LANGUAGE_TOKEN.fullmatch, sample.tokens))
    if has_codes and not code:
        with suppress(OSError, ValueError):  # a bare tokenizer.json has no settings
            code = json.loads(Path(_model_file(name, "tokenizer_config.json")).read_bytes()).get(saved)
    if code:
        check_language(name, code, tokenizer.get_vocab() if has_codes else ())
        parts = [
            (code if LANGUAGE_TOKEN.fullmatch(piece) else piece) if is_added else "$A"
            for piece, is_added in zip(sample.tokens, sample.special_tokens_mask, strict=True)
        ]
        added = [(part, tokenizer.token_to_id(part)) for part in parts if part != "$A"]
        tokenizer.post_processor = TemplateProcessing(list(dict.fromkeys(parts)), special_tokens=added)


def check_language(name: str, code: str, pieces: Iterable[str]) -> None:
    """Raise InputError unless `code` is one of the language tokens among a tokenizer's `pieces`."""
    codes = sorted(filter(LANGUAGE_TOKEN.fullmatch, pieces))
    if not codes:
        raise InputError(f"{name}: has no language tokens; leave out --source-lang and --target-lang")
    if code not in codes:
        near = [each for each in codes if each[:2] == code[:2].lower()] or codes
        raise InputError(f"{name}: has no language token {code!r}; give one such as {', '.join(near[:3])}")


def check_room(option: str, length: int, taken: int) -> None:
    """Raise InputError if the `taken` special and prompt tokens fill the whole `length`."""
    if length <= taken:
        raise InputError(f"{option} {length} leaves no room for text, as {taken} tokens are added; raise it")


def unspelled_notice(count: int, total: int, side: str) -> str:
    """What to tell a user when `count` of `total` texts have unknown tokens."""
    return (
        f"the tokenizer cannot spell {count:,} of {total:,} {side}s in full, and what it reads as unknown is "
        "never copied; if that is many, take a model that knows this script"
    )


def first_line(error: Exception) -> str:
    """The first line of an error's message, to quote in ours."""
    return (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")


def _model_file(name: str, file: str) -> str:
    if Path(name).exists():
        return str((Path(name) if Path(name).is_dir() else Path(name).parent) / file)
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    # A file that was fetched once is used without asking the Hub again, which keeps labels repeatable.
    cached = try_to_load_from_cache(name, file)
    return cached if isinstance(cached, str) else hf_hub_download(name, file)
