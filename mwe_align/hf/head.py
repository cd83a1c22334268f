"""The tag head, which lives inside the model so that transformers saves and restores it with the rest."""

import functools
import json
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from transformers import AutoModelForSeq2SeqLM
from transformers.utils import cached_file, logging

from mwe_align.base.errors import InputError
from mwe_align.biocopy.labels import COPY_TAGS, check_method
from mwe_align.biocopy.subwords import SubwordVocabulary, read_vocabulary

HEAD_FORMAT_VERSION = 1
_HEAD = "biocopy_head"


@dataclass(frozen=True)
class CopySettings:
    """How copies are labelled.

    Stored in config.json under `biocopy`, so that decoding does as training did.
    """

    method: str = "lcs"
    min_span: int = 1
    ignore_case: bool = False
    prefix: str = ""


class TagHead(torch.nn.Linear):
    """Scores O, B and I for the next token, from the state that feeds the vocabulary projection."""

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        # The paper has no normalisation. T5 scales these states down, and a bare layer learns slowly on them.
        normalised = torch.nn.functional.rms_norm(states.float(), (self.in_features,), eps=1e-12)
        return super().forward(normalised.to(self.weight.dtype))


def add_tag_head(
    model: Any, *, method: str = "lcs", min_span: int = 1, ignore_case: bool = False, prefix: str = ""
) -> Any:
    """Give an encoder-decoder model a three-way tag head, in place, and return the model.

    The options are those of `mwe bio-tag`. `prefix` is the prompt that your sources open with.
    A model that has a head keeps it.
    """
    check_method(method)
    projection = model.get_output_embeddings()
    if not model.config.is_encoder_decoder or projection is None:
        raise InputError(f"{type(model).__name__} is no encoder-decoder generator; use AutoModelForSeq2SeqLM")
    if not has_tag_head(model):
        weight = projection.weight
        with torch.random.fork_rng(devices=[]):  # a seeded run sees the same batches with a head as without
            head = TagHead(weight.shape[1], len(COPY_TAGS))
        for parameter in head.parameters():
            torch.nn.init.zeros_(parameter)
        model.add_module(_HEAD, head.to(weight.device, weight.dtype))
    settings = CopySettings(method, min_span, ignore_case, prefix)
    model.config.biocopy = {"format_version": HEAD_FORMAT_VERSION, **asdict(settings)}
    return model


def has_tag_head(model: Any) -> bool:
    return hasattr(model, _HEAD)


def tag_head(model: Any) -> TagHead:
    """The model's tag head. Raises InputError if it has none."""
    if not has_tag_head(model):
        raise InputError("this model has no tag head; call add_tag_head, or load it with load_biocopy")
    head: TagHead = getattr(model, _HEAD)
    return head


def remove_tag_head(model: Any) -> None:
    """Make it a plain model again, in place."""
    if has_tag_head(model):
        delattr(model, _HEAD)
        del model.config.biocopy


def copy_settings(model: Any) -> CopySettings:
    """The settings that `add_tag_head` stored in the model."""
    tag_head(model)
    return CopySettings(**{field.name: model.config.biocopy[field.name] for field in fields(CopySettings)})


def load_biocopy(name_or_path: str | Path, **options: Any) -> Any:
    """Load a saved model with its tag head. `options` go to `AutoModelForSeq2SeqLM.from_pretrained`."""
    model = load_seq2seq(name_or_path, **options)
    if not has_tag_head(model):
        raise InputError(f"{name_or_path}: has no tag head; load it with transformers and call add_tag_head")
    return model


def load_seq2seq(name_or_path: str | Path, **options: Any) -> Any:
    """Load a model from safetensors, with its tag head if it has one."""
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # it would report the head's weights as unexpected
    try:
        model, loading = AutoModelForSeq2SeqLM.from_pretrained(
            name_or_path, **options, use_safetensors=True, output_loading_info=True
        )
    finally:
        logging.set_verbosity(verbosity)
    if missing := sorted(loading["missing_keys"]):
        raise InputError(f"{name_or_path}: lacks the weights of {missing[0]}; give a whole seq2seq model")
    if (stored := getattr(model.config, "biocopy", None)) is None:
        return model
    if not isinstance(stored, dict) or stored.get("format_version") != HEAD_FORMAT_VERSION:
        raise InputError(
            f"{name_or_path}: its tag head is not in format {HEAD_FORMAT_VERSION}; upgrade mwe-align"
        )
    add_tag_head(model, **{field.name: stored[field.name] for field in fields(CopySettings)})
    location = {
        key: options[key]
        for key in options.keys() & {"cache_dir", "revision", "subfolder", "token", "local_files_only"}
    }
    tag_head(model).load_state_dict(
        {part: _read_weight(name_or_path, f"{_HEAD}.{part}", location) for part in ("weight", "bias")}
    )
    return model


def _read_weight(name_or_path: str | Path, key: str, location: dict[str, Any]) -> Any:
    def find(file: str) -> Any:
        return cached_file(name_or_path, file, **location, _raise_exceptions_for_missing_entries=False)

    path = find("model.safetensors")
    if path is None:
        shards = json.loads(Path(find("model.safetensors.index.json")).read_bytes())["weight_map"]
        path = find(shards.get(key) or next(iter(shards.values())))
    with safe_open(path, "pt") as weights:
        if key not in weights.keys():  # noqa: SIM118 (it is no dict)
            raise InputError(
                f"{name_or_path}: was saved without its tag head; use the folder that training wrote"
            )
        return weights.get_tensor(key)


def vocabulary_of(tokenizer: Any, settings: CopySettings) -> SubwordVocabulary:
    """Which of a transformers tokenizer's ids stand for the same text, under these settings."""
    return _vocabulary(tokenizer, len(tokenizer), settings.ignore_case, settings.prefix)


@functools.lru_cache(maxsize=4)
def _vocabulary(tokenizer: Any, size: int, ignore_case: bool, prefix: str) -> SubwordVocabulary:
    if tokenizer.is_fast:
        return read_vocabulary(tokenizer.backend_tokenizer, ignore_case, prefix, tokenizer.all_special_ids)
    texts = tokenizer.batch_decode([[token] for token in range(size)])
    return SubwordVocabulary(
        texts, set(tokenizer.all_special_ids), ignore_case, len(tokenizer.tokenize(prefix.rstrip()))
    )
