"""Checkpoints of `mwe train`, from which a run goes on as if it had never stopped.

The trainer's own are pickles, and lose the order of a pass's batches. Here one safetensors file holds the
weights and the optimizer's state, and all that is random follows from the seed and the step.
"""

import hashlib
import json
import time
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file

from mwe_align.base.errors import InputError, notices
from mwe_align.formats.writing import draft_of

_FORMAT_VERSION = "1"
_PLACE = "global_step", "epoch", "train_batch_size"  # what the trainer needs of its state
_WORK_PER_SAVE = 10  # a large model trains this many times as long as its last checkpoint took
_SAMPLED_WEIGHTS = 256  # of each tensor, which is enough to tell two models apart


def describe_run(options: Mapping[str, Any], rows: Iterable[Mapping[str, Any]], model: Any) -> dict[str, str]:
    """All that decides a run's weights, under the names that a user knows."""
    pairs, base = hashlib.sha256(), hashlib.sha256()
    for row in rows:
        pairs.update(json.dumps([row["input_ids"], row["labels"]]).encode())
    for weight in model.parameters():
        base.update(weight.detach().flatten()[:_SAMPLED_WEIGHTS].float().cpu().numpy().tobytes())
    flags = {f"--{name.replace('_', '-')}": str(value) for name, value in options.items()}
    return flags | {"--base": base.hexdigest(), "the pairs": pairs.hexdigest()}


class Checkpoint(transformers.TrainerCallback):
    """Saves a run in the file `path` at each report, and restores it if that file exists.

    `run` is from `describe_run`. Raises InputError if the file is of another run.
    """

    def __init__(self, path: Path, run: Mapping[str, str]) -> None:
        self._path, self._run = path, run
        self._saved = self._read() if path.exists() else None
        self._due = 0.0

    def _read(self) -> transformers.TrainerState:
        try:
            with safe_open(self._path, "pt") as file:
                stored = file.metadata() or {}
            version, run = stored["format_version"], json.loads(stored["run"])
            state = transformers.TrainerState(**json.loads(stored["state"]))
        except (OSError, KeyError, TypeError, ValueError, SafetensorError):
            raise InputError(f"{self._path}: is no whole checkpoint; delete it to start anew") from None
        if version != _FORMAT_VERSION:
            raise InputError(f"{self._path}: is not in format {_FORMAT_VERSION}; upgrade mwe-align")
        for name, value in self._run.items():
            if run.get(name) != value:
                raise InputError(
                    f"{self._path}: its run differs in {name}; repeat that run's command, or delete the file"
                )
        if (threads := stored.get("threads")) != str(torch.get_num_threads()):
            notices.warning(f"that run had --jobs {threads}; with another number, sums round in another way")
        return state

    def for_trainer(self, scratch: str) -> str | None:
        """The `resume_from_checkpoint` that makes the trainer skip the steps that are done."""
        if not self._saved:
            return None
        self._saved.save_to_json(str(Path(scratch, "trainer_state.json")))
        save_file(
            {}, Path(scratch, "model.safetensors")
        )  # it insists on one; `on_train_begin` has the weights
        return scratch

    def discard(self) -> None:
        self._path.unlink(missing_ok=True)

    def on_train_begin(self, args: Any, state: Any, control: Any, **given: Any) -> None:
        if not self._saved:
            return
        tensors, moments = load_file(self._path), dict[int, dict[str, torch.Tensor]]()
        for name, weight in _trained(given["model"]).items():
            weight.copy_(tensors.pop(name))
        for key, tensor in tensors.items():
            number, name = key.split(".")
            moments.setdefault(int(number), {})[name] = tensor.clone()
        given["optimizer"].load_state_dict(given["optimizer"].state_dict() | {"state": moments})
        given["lr_scheduler"].last_epoch = state.global_step - 1
        with warnings.catch_warnings(action="ignore"):  # that the optimizer has not stepped yet
            given["lr_scheduler"].step()
        notices.info(f"resuming after step {state.global_step:,} of {state.max_steps:,}")

    def on_epoch_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        _seed(args.seed, 0, int(state.epoch or 0))

    def on_step_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        _seed(args.seed, 1, state.global_step)

    def on_log(self, args: Any, state: Any, control: Any, **given: Any) -> None:
        start = time.monotonic()
        # A trainer that resumes at the last step would take one more.
        if "loss" not in given["logs"] or state.global_step == state.max_steps or start < self._due:
            return
        try:
            self._save(given["model"], given["optimizer"], state)
        except (OSError, SafetensorError) as error:
            notices.warning(f"{self._path}: cannot write this checkpoint ({error}); training goes on")
        else:
            if not self._due:
                notices.info(f"checkpoints go to {self._path}; if the run stops, repeat it with --resume")
        self._due = start + (1 + _WORK_PER_SAVE) * (time.monotonic() - start)

    def _save(self, model: Any, optimizer: Any, state: Any) -> None:
        moments = {
            f"{number}.{name}": tensor
            for number, each in optimizer.state_dict()["state"].items()
            for name, tensor in each.items()
        }
        place = json.dumps({name: getattr(state, name) for name in _PLACE})
        metadata = {"format_version": _FORMAT_VERSION, "run": json.dumps(self._run), "state": place}
        metadata["threads"] = str(torch.get_num_threads())
        tensors = {name: each.contiguous() for name, each in (_trained(model) | moments).items()}
        with draft_of(self._path) as draft:
            save_file(tensors, draft, metadata)
            draft.replace(self._path)


def _trained(model: Any) -> dict[str, torch.Tensor]:
    return {name: weight.detach() for name, weight in model.named_parameters() if weight.requires_grad}


def _seed(*numbers: int) -> None:
    torch.manual_seed(int(np.random.SeedSequence(numbers).generate_state(1)[0]))
