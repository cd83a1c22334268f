"""The tag head, which lives inside the model so that transformers saves and restores it with the rest."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

import torch

from mwe_align.base.arguments import plain
from mwe_align.base.errors import InputError
from mwe_align.base.settings import TAG_RULES, check_choice
from mwe_align.spans.labels import COPY_TAGS, check_method

FORMAT_VERSION = 1
HEAD_NAME = "biocopy_head"


@dataclass(frozen=True)
class CopySettings:
    """How copies are labelled.

    Stored in config.json under `biocopy`, so that decoding does as training did.
    """

    method: str = "lcs"
    min_span: int = 1
    ignore_case: bool = False
    prefix: str = ""
    whole_words: bool = False

    def updated(self, changes: Mapping[str, Any]) -> "CopySettings":
        """A copy with those of `changes` that name a setting and are not None."""
        names = [field.name for field in fields(self)]
        given = [name for name in names if changes.get(name) is not None]
        return replace(self, **{name: plain(changes[name]) for name in given})


class TagHead(torch.nn.Module):
    """Scores O, B and I for the next token, from the state that feeds the vocabulary projection.

    It is no `torch.nn.Linear`, or LoRA on all linear layers would freeze it under an adapter.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.weight = torch.nn.Parameter(torch.zeros(len(COPY_TAGS), width))
        self.bias = torch.nn.Parameter(torch.zeros(len(COPY_TAGS)))

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        # The paper has no normalisation. T5 scales these states down, and a bare layer learns slowly on them.
        normalised = torch.nn.functional.rms_norm(states.float(), self.weight.shape[1:], eps=1e-12)
        return torch.nn.functional.linear(normalised.to(self.weight.dtype), self.weight, self.bias)


def add_tag_head(
    model: Any,
    *,
    method: str | None = None,
    min_span: int | None = None,
    ignore_case: bool | None = None,
    prefix: str | None = None,
    whole_words: bool | None = None,
) -> Any:
    """Give an encoder-decoder or decoder-only model a three-way tag head, in place, and return the model.

    The options and their defaults are those of `mwe bio-tag`. `prefix` is the prompt that your sources open
    with. A model that has a head keeps it, and every setting that is not given here.
    """
    given = {"method": method, "min_span": min_span, "ignore_case": ignore_case, "prefix": prefix}
    settings = settings_or_defaults(model).updated(given | {"whole_words": whole_words})
    check_method(settings.method)
    rule = chosen_tag_rule(model)
    projection = model.get_output_embeddings()
    if projection is None or not model.can_generate():
        raise InputError(
            f"{type(model).__name__} generates no text; use AutoModelForCausalLM or AutoModelForSeq2SeqLM"
        )
    if not has_tag_head(model):
        weight = projection.weight
        _bare(model).add_module(HEAD_NAME, TagHead(weight.shape[1]).to(weight.device, weight.dtype))
    model.config.biocopy = {"format_version": FORMAT_VERSION, **asdict(settings)}
    set_tag_rule(model, rule)
    return model


def chosen_tag_rule(model: Any) -> str | None:
    """The rule that was chosen for this model's head, if any."""
    return model.config.biocopy.get("tag_rule") if has_tag_head(model) else None


def set_tag_rule(model: Any, rule: str | None) -> None:
    """Store the rule that the model decodes by unless it is given another. None leaves it unchosen."""
    model.config.biocopy.pop("tag_rule", None)
    if rule is not None:
        check_choice("tag_rule", rule, TAG_RULES)
        model.config.biocopy["tag_rule"] = rule
    keep_head_with_adapter(model)


def keep_head_with_adapter(model: Any) -> None:
    """If the model has a peft adapter, make the head a part of it, which trains and is saved with it."""
    if not getattr(model, "peft_config", None):
        return
    from peft.utils import ModulesToSaveWrapper

    bare, active = _bare(model), model.active_adapters  # peft's is a list, and transformers' a method
    adapter = (active() if callable(active) else active)[0]
    config, head = model.peft_config[adapter], tag_head(model)
    if not isinstance(head, ModulesToSaveWrapper):
        head = ModulesToSaveWrapper(head.float().requires_grad_(), adapter)
        bare.add_module(HEAD_NAME, head)
    config.modules_to_save = list(dict.fromkeys([*(config.modules_to_save or ()), HEAD_NAME]))
    # An adapter is saved without the model's config.json, so the settings go among its weights.
    settings = torch.tensor(list(json.dumps(model.config.biocopy).encode()), dtype=torch.uint8)
    head.modules_to_save[adapter].register_buffer("settings", settings.to(head.weight.device))


def _bare(model: Any) -> Any:
    """The transformers model inside peft's wrapper."""
    return model.get_base_model() if hasattr(model, "get_base_model") else model


def has_tag_head(model: Any) -> bool:
    return hasattr(model, HEAD_NAME)


def tag_head(model: Any) -> Any:
    """The model's TagHead, or peft's wrapper of it. Raises InputError if it has none."""
    if not has_tag_head(model):
        raise InputError("this model has no tag head; call add_tag_head, or load it with load_biocopy")
    return getattr(model, HEAD_NAME)


def remove_tag_head(model: Any) -> None:
    """Make it a plain model again, in place."""
    if has_tag_head(model):
        delattr(_bare(model), HEAD_NAME)
        del model.config.biocopy


def copy_settings(model: Any) -> CopySettings:
    """The settings that `add_tag_head` stored in the model. Raises InputError if it has no head."""
    tag_head(model)
    return CopySettings().updated(model.config.biocopy)


def settings_or_defaults(model: Any) -> CopySettings:
    """`copy_settings`, or the defaults for a model that has no head."""
    return copy_settings(model) if has_tag_head(model) else CopySettings()
