"""How texts become a model's ids. A decoder-only model reads source and target as one text."""

import functools
from typing import Any, NamedTuple

from mwe_align.hf.head import CopySettings
from mwe_align.spans.subwords import Subwords
from mwe_align.spans.token_texts import TokenTexts, fast_token_texts, token_texts
from mwe_align.spans.vocabulary import SubwordVocabulary, Surroundings

_SOURCE, _TARGET = "SOURCE-TEXT", "TARGET-TEXT"


class Layout(NamedTuple):
    """What stands around the texts for a decoder-only model: opening, source, closing, target, end."""

    opening: str = ""
    closing: str = ""
    end: str = ""
    is_chat: bool = False  # a chat template writes its own special tokens


def layout_of(model: Any, tokenizer: Any) -> Layout:
    """The tokenizer's chat template, or else a line break between source and target."""
    if model.config.is_encoder_decoder:
        return Layout()
    if not tokenizer.chat_template:
        return Layout("", "\n", tokenizer.eos_token or "")
    return _chat_layout(tokenizer, tokenizer.get_chat_template())


@functools.lru_cache(maxsize=4)
def _chat_layout(tokenizer: Any, template: str) -> Layout:
    turns = [{"role": "user", "content": _SOURCE}, {"role": "assistant", "content": _TARGET}]
    render = functools.partial(tokenizer.apply_chat_template, chat_template=template, tokenize=False)
    opening, _, closing = render(turns[:1], add_generation_prompt=True).partition(_SOURCE)
    after = _plain_ids(tokenizer, render(turns).partition(_TARGET)[2])
    ends = tokenizer.convert_ids_to_tokens(
        [token for token in after if token in token_texts_of(tokenizer).special]
    )
    return Layout(opening, closing, ends[0] if ends else tokenizer.eos_token or "", True)


def token_texts_of(tokenizer: Any) -> TokenTexts:
    """The text of each id of a transformers tokenizer. It is read once."""
    return _texts(tokenizer, len(tokenizer))


@functools.lru_cache(maxsize=4)
def _texts(tokenizer: Any, size: int) -> TokenTexts:
    if tokenizer.is_fast:
        _plain_ids(tokenizer, "")  # this clears any truncation that the last call left in the backend
        return fast_token_texts(tokenizer.backend_tokenizer, tokenizer.all_special_ids)
    return token_texts(
        size,
        tokenizer.all_special_ids,
        functools.partial(_plain_ids, tokenizer),
        functools.partial(tokenizer.batch_decode, clean_up_tokenization_spaces=False),
        tokenizer.convert_ids_to_tokens,
    )


def _plain_ids(tokenizer: Any, text: str) -> list[int]:
    return list(tokenizer(text, add_special_tokens=False).input_ids)


def vocabulary_of(tokenizer: Any, settings: CopySettings, layout: Layout) -> SubwordVocabulary:
    """Which of a transformers tokenizer's ids stand for the same text, under these settings."""
    return _vocabulary(tokenizer, len(tokenizer), settings, layout)


@functools.lru_cache(maxsize=4)
def _vocabulary(tokenizer: Any, size: int, settings: CopySettings, layout: Layout) -> SubwordVocabulary:
    prefix, opening, closing = (
        _plain_ids(tokenizer, text) for text in (settings.prefix.rstrip(), layout.opening, layout.closing)
    )
    surroundings = Surroundings(len(prefix), opening, closing)
    return SubwordVocabulary(
        token_texts_of(tokenizer), surroundings, settings.ignore_case, settings.whole_words
    )


def subwords_of(
    tokenizer: Any,
    settings: CopySettings,
    layout: Layout,
    source_length: int | None = None,
    target_length: int | None = None,
) -> Subwords:
    """A fast tokenizer as a Tokenizer of pairs, which cuts texts to these many tokens if they are given."""

    def encode_sources(texts: list[str]) -> list[Any]:
        def encode(texts: list[str], **cut: Any) -> list[Any]:
            closed = [text + layout.closing for text in texts]
            return list(tokenizer(closed, add_special_tokens=not layout.is_chat, **cut).encodings)

        if not source_length or not layout.closing:
            return encode(texts, truncation=bool(source_length), max_length=source_length)
        excesses = (len(encoding) - source_length for encoding in encode(texts))
        return encode(list(map(functools.partial(shorten, tokenizer), texts, excesses)))

    def encode_targets(texts: list[str]) -> list[Any]:
        return list(
            tokenizer(
                text_target=[text + layout.end for text in texts],
                add_special_tokens=not layout.end,
                truncation=bool(target_length),
                max_length=target_length,
            ).encodings
        )

    vocabulary = vocabulary_of(tokenizer, settings, layout)
    return Subwords(vocabulary, encode_sources, encode_targets, layout.opening + settings.prefix)


def shorten(tokenizer: Any, text: str, excess: int) -> str:
    """The text without its last `excess` tokens."""
    if excess <= 0:
        return text
    offsets = tokenizer(text, add_special_tokens=False).encodings[0].offsets
    return text[: offsets[-excess][0]].rstrip() if excess < len(offsets) else ""
