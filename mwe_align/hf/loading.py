"""Loads a whole model or a peft adapter from safetensors, with its tag head."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import transformers
from safetensors import safe_open
from transformers.utils import cached_file, logging

from mwe_align.base.errors import InputError
from mwe_align.hf import head

_LOCATION_OPTIONS = {"cache_dir", "revision", "subfolder", "token", "local_files_only"}
_ADAPTED_HEAD = f"base_model.model.{head.HEAD_NAME}"


def load_biocopy(name_or_path: str | Path, **options: Any) -> Any:
    """Load a saved model with its tag head, or an adapter with its head on its base model.

    `options` go to transformers' `from_pretrained`.
    """
    model = load_generator(name_or_path, **options)
    if not head.has_tag_head(model):
        raise InputError(f"{name_or_path}: has no tag head; load it with transformers and call add_tag_head")
    return model


def load_generator(name_or_path: str | Path, **options: Any) -> Any:
    """`load_biocopy`, for a model with a tag head or without."""
    location = {key: options[key] for key in options.keys() & _LOCATION_OPTIONS}
    if not find_model_file(name_or_path, "config.json", **location) and find_model_file(
        name_or_path, "adapter_config.json", **location
    ):
        return _load_adapter(name_or_path, location, options)
    return _load_whole(name_or_path, location, options)


def find_model_file(name_or_path: str | Path, file: str, **location: Any) -> str | None:
    """The path of a file of a model's folder or Hub repository, if it has one."""
    path: str | None = cached_file(
        name_or_path, file, **location, _raise_exceptions_for_missing_entries=False
    )
    return path


def _load_whole(name_or_path: str | Path, location: dict[str, Any], options: dict[str, Any]) -> Any:
    trusted = {"trust_remote_code": options.get("trust_remote_code")}
    config = options.get("config") or transformers.AutoConfig.from_pretrained(
        name_or_path, **location, **trusted
    )
    if not config.is_encoder_decoder and type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING:
        raise InputError(f"{name_or_path}: is an encoder alone; give a model that generates text")
    kind = (
        transformers.AutoModelForSeq2SeqLM if config.is_encoder_decoder else transformers.AutoModelForCausalLM
    )
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # it would report the head's weights as unexpected
    try:
        model, loading = kind.from_pretrained(
            name_or_path, **options, use_safetensors=True, output_loading_info=True
        )
    finally:
        logging.set_verbosity(verbosity)
    if missing := sorted(loading["missing_keys"]):
        raise InputError(f"{name_or_path}: lacks the weights of {missing[0]}; give a whole model")
    if (stored := getattr(model.config, "biocopy", None)) is not None:
        _restore_head(name_or_path, model, stored)
        weights = {part: f"{head.HEAD_NAME}.{part}" for part in ("weight", "bias")}
        head.tag_head(model).load_state_dict(
            {part: _read_weight(name_or_path, key, location) for part, key in weights.items()}
        )
    return model


def _load_adapter(name_or_path: str | Path, location: dict[str, Any], options: dict[str, Any]) -> Any:
    import peft

    path = find_model_file(name_or_path, "adapter_model.safetensors", **location)
    if path is None:  # peft would go on to a pickle
        raise InputError(f"{name_or_path}: has no adapter_model.safetensors; save it with safe_serialization")
    config = peft.PeftConfig.from_pretrained(str(name_or_path), **location)
    if not (base := config.base_model_name_or_path):
        raise InputError(f"{name_or_path}: names no base model; set base_model_name_or_path in its config")
    place = {"revision": config.revision, "subfolder": ""}
    try:
        model = _load_whole(base, location | place, options | place)
    except OSError:
        raise InputError(
            f"{name_or_path}: cannot load its base model {base}; "
            "if that has moved, change base_model_name_or_path in adapter_config.json"
        ) from None
    head.remove_tag_head(model)  # it was fitted to states that the adapter has changed
    with safe_open(path, "pt") as weights:
        if (key := f"{_ADAPTED_HEAD}.settings") in weights.keys():  # noqa: SIM118 (it is no dict)
            settings = weights.get_tensor(key)
            _restore_head(name_or_path, model, json.loads(bytes(settings.tolist())))
            head.tag_head(model).float().register_buffer("settings", settings)
    if find_model_file(name_or_path, "generation_config.json", **location):
        model.generation_config = transformers.GenerationConfig.from_pretrained(name_or_path, **location)
    trainable = not config.is_prompt_learning
    model = peft.PeftModel.from_pretrained(model, str(name_or_path), is_trainable=trainable, **location)
    if head.has_tag_head(model):
        head.keep_head_with_adapter(model)
    return model.eval()


def _restore_head(name_or_path: str | Path, model: Any, stored: Any) -> None:
    if not isinstance(stored, dict) or stored.get("format_version") != head.FORMAT_VERSION:
        raise InputError(
            f"{name_or_path}: its tag head is not in format {head.FORMAT_VERSION}; upgrade mwe-align"
        )
    head.add_tag_head(model, **asdict(head.CopySettings().updated(stored)))
    head.set_tag_rule(model, stored.get("tag_rule"))


def _read_weight(name_or_path: str | Path, key: str, location: dict[str, Any]) -> Any:
    def find(file: str) -> Any:
        return find_model_file(name_or_path, file, **location)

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
