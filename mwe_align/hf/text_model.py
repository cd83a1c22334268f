"""A model with its tokenizer, as the commands load and save it."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers

from mwe_align.base.errors import InputError, check_memory, notices
from mwe_align.hf import head
from mwe_align.hf.encoding import Layout, layout_of, subwords_of, token_texts_of
from mwe_align.hf.loading import find_model_file, load_generator
from mwe_align.spans.subwords import (
    LANGUAGE_TOKEN,
    Subwords,
    check_language,
    check_room,
    first_line,
    unspelled_notice,
)

_ADAPTER_LIMITS = "mwe_align.json"  # an adapter's folder has no config.json
_FORMAT_VERSION = 1


class TextLimits(NamedTuple):
    """How texts become ids. Stored in config.json under `mwe_align`, for plain models too."""

    prefix: str = ""
    max_source_length: int = 512
    max_target_length: int = 128


class TextModel:
    """A model with its tokenizer."""

    def __init__(self, name_or_path: str, threads: int | None, seed: int, *, trains: bool) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        transformers.set_seed(seed)
        if threads:
            torch.set_num_threads(threads)
        self._name, self._trains = name_or_path, trains
        # An adapter records its base model's path, and must find it from any folder.
        place = str(Path(name_or_path).resolve()) if Path(name_or_path).exists() else name_or_path
        dtype = "float32" if trains or not torch.accelerator.is_available() else "auto"
        try:
            self.model = load_generator(place, trust_remote_code=False, dtype=dtype)
            has_tokenizer = not self.is_adapted() or find_model_file(place, "tokenizer_config.json")
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(
                place if has_tokenizer else self.model.name_or_path, trust_remote_code=False
            )
            self.layout = layout_of(self.model, self.tokenizer)
            stored = getattr(self.model.config, "mwe_align", None)
            if self.is_adapted() and (path := find_model_file(place, _ADAPTER_LIMITS)):
                stored = json.loads(Path(path).read_bytes())
        except InputError as error:
            raise InputError(str(error).replace(place, name_or_path, 1)) from None
        except Exception as error:  # the libraries below raise many kinds, and some only `Exception`
            check_memory(error)
            raise InputError(
                f"{name_or_path}: cannot load it ({first_line(error)}); "
                "give the Hub name or the folder of a text generator with safetensors weights"
            ) from None
        if not self.tokenizer.is_fast:
            raise InputError(
                f"{name_or_path}: its tokenizer gives no offsets; use the Python API for this model"
            )
        self.is_trained = stored is not None or head.has_tag_head(self.model)
        stored = dict(stored or {"format_version": _FORMAT_VERSION})
        if stored.pop("format_version", None) != _FORMAT_VERSION:
            raise InputError(
                f"{name_or_path}: its settings are not in format {_FORMAT_VERSION}; upgrade mwe-align"
            )
        self.limits = TextLimits(head.settings_or_defaults(self.model).prefix)._replace(**stored)

    def is_adapted(self) -> bool:
        """Whether the model is a peft adapter on a base model."""
        return hasattr(self.model, "merge_and_unload")

    def _positions(self) -> int | None:
        return getattr(self.model.config, "max_position_embeddings", None)

    def settings(self) -> head.CopySettings:
        """The head's settings, or the defaults, with this model's prompt."""
        return replace(head.settings_or_defaults(self.model), prefix=self.limits.prefix)

    def configure(self, options: Mapping[str, Any]) -> None:
        """Take the limits and the languages from those of a command's flags that are given."""
        if not self.is_trained:
            self._fit_limits(options["max_target_length"])
        self.limits = self.limits._replace(
            **{name: options[name] for name in TextLimits._fields if options.get(name) is not None}
        )
        pieces = self.tokenizer.get_vocab() if hasattr(self.tokenizer, "tgt_lang") else ()
        for flag, name in ("source_lang", "src_lang"), ("target_lang", "tgt_lang"):
            if options[flag]:
                check_language(self._name, options[flag], pieces)
                setattr(self.tokenizer, name, options[flag])
        if pieces and self._trains and not self.tokenizer.tgt_lang:
            notices.warning(
                f"targets are marked as {self.tokenizer.src_lang}; for another language give --target-lang"
            )
        if pieces and (self._trains or self.tokenizer.tgt_lang):
            self._start_with_language()

    def _fit_limits(self, target_length: int | None) -> None:
        """Lower the default lengths to fit the model's positions.

        A decoder-only model shares them between source and target. To generate, its source may take all that
        is left.
        """
        if not (positions := self._positions()):
            return
        is_shared = not self.model.config.is_encoder_decoder
        target = target_length or min(
            self.limits.max_target_length, positions // 2 if is_shared else positions
        )
        room = max(positions - target, 1) if is_shared else positions
        source = room if is_shared and not self._trains else min(self.limits.max_source_length, room)
        self.limits = self.limits._replace(max_source_length=source, max_target_length=target)

    def _start_with_language(self) -> None:
        """Make outputs open with the target language's token, as targets do in training."""
        marks = self.tokenizer(text_target="").input_ids
        for token, piece in zip(marks, self.tokenizer.convert_ids_to_tokens(marks), strict=True):
            if LANGUAGE_TOKEN.fullmatch(piece):
                # The first mBART puts the token last, and moves it to the front of the decoder's input.
                name = "forced_bos_token_id" if token == marks[0] else "decoder_start_token_id"
                setattr(self.model.generation_config, name, token)

    def subwords(self, settings: head.CopySettings, layout: Layout) -> Subwords:
        """The Tokenizer of pairs under the limits. Raises InputError if they do not suit the model."""
        _, source_length, target_length = self.limits
        positions = self._positions()
        combine: Any = max if self.model.config.is_encoder_decoder else sum
        if positions and combine([source_length, target_length]) > positions:
            raise InputError(
                f"this model has {positions} positions; lower --max-source-length or --max-target-length"
            )
        whole = subwords_of(self.tokenizer, settings, layout)
        check_room(
            "--max-source-length", source_length, len(whole.source_encoder([whole.prefix.rstrip()])[0])
        )
        check_room("--max-target-length", target_length, len(whole.target_encoder([""])[0]))
        return subwords_of(self.tokenizer, settings, layout, source_length, target_length)

    def notice_losses(self, sequences: list[Any], side: str, cuts: bool = True, kind: str = "") -> None:
        """Say how many sources or targets were cut, and how many the tokenizer cannot spell in full."""
        limit, unknown = getattr(self.limits, f"max_{side}_length"), token_texts_of(self.tokenizer).unknown
        if cuts and (cut := sum(len(ids) >= limit for ids in sequences)):
            notices.warning(
                f"{cut:,} of {len(sequences):,} {kind}{side}s are cut at --max-{side}-length {limit}"
            )
        if unspelled := sum(not unknown.isdisjoint(ids) for ids in sequences):
            notices.warning(unspelled_notice(unspelled, len(sequences), kind + side))

    def save(self, folder: Path) -> None:
        """Write the model or its adapter, its tokenizer and its limits to a folder."""
        self._stop_at_end()
        self.model.config.mwe_align = {"format_version": _FORMAT_VERSION, **self.limits._asdict()}
        if self.is_adapted():
            self.model.save_pretrained(folder, save_embedding_layers=False)
            self.model.generation_config.save_pretrained(folder)
            (folder / _ADAPTER_LIMITS).write_text(json.dumps(self.model.config.mwe_align))
        else:
            self.model.save_pretrained(folder)
        self.tokenizer.backend_tokenizer.no_truncation()
        self.tokenizer.save_pretrained(folder)

    def ready_to_generate(self) -> Any:
        """The model, on a GPU if there is one. An adapter is merged for speed, unless it is to be saved."""
        if self.is_adapted() and not self._trains:
            self.model = self.model.merge_and_unload()
        self._stop_at_end()
        return self.model.eval().to(torch.accelerator.current_accelerator(check_available=True) or "cpu")

    def _stop_at_end(self) -> None:
        """A chat template may end a turn with a token that the model's own settings do not stop at."""
        if self.layout.end:
            generation = self.model.generation_config
            end = self.tokenizer.convert_tokens_to_ids(self.layout.end)
            known = [] if generation.eos_token_id is None else np.ravel(generation.eos_token_id).tolist()
            generation.eos_token_id = generation.eos_token_id if end in known else [*known, end]
