"""The runs behind `mwe train` and `mwe generate`. `options` are always the command's flags, by name."""

import os
from collections.abc import Callable, Mapping
from importlib import import_module
from itertools import chain, islice
from pathlib import Path
from typing import Any

from mwe_align.api.signature import pair_signature
from mwe_align.base.errors import InputError, notices
from mwe_align.base.parallel import Workers
from mwe_align.formats.escaping import json_line, printable
from mwe_align.formats.pairs import PairFiles
from mwe_align.formats.writing import draft_of, open_output

_WINDOW = 2048  # sources that are read, and sorted by length, at a time
# From an option's name to that of transformers' `TrainingArguments`.
_TRAINING_ARGUMENTS = {
    "epochs": "num_train_epochs",
    "max_steps": "max_steps",
    "batch_size": "per_device_train_batch_size",
    "gradient_accumulation": "gradient_accumulation_steps",
    "learning_rate": "learning_rate",
    "warmup": "warmup_steps",
    "weight_decay": "weight_decay",
    "label_smoothing": "label_smoothing_factor",
    "bf16": "bf16",
    "seed": "seed",
}


def train(
    files: PairFiles,
    output: str,
    options: Mapping[str, Any],
    jobs: int | None,
    report: Callable[[int, int, dict[str, float]], None],
) -> None:
    """Fine-tune a model on pairs, and save it in the folder `output`.

    `report` is called with each step, the number of steps, and now and then the losses.
    """
    folder = _check_folder(output)
    pairs = [row.texts for shard in files.shards() for row in shard.rows()]
    usable = [pair for pair in pairs if all(map(str.strip, pair))]
    if not usable:
        raise InputError(
            f"{files.paths[0]}: no pair has both a source and a target; check the files and fields"
        )
    if len(usable) < len(pairs):
        notices.warning(f"left out {len(pairs) - len(usable):,} of {len(pairs):,} pairs for an empty side")
    _require_model_extra()
    from mwe_align.hf.head import CopySettings
    from mwe_align.hf.runs import TextLimits, TextModel

    settings = CopySettings(options["method"], options["min_span"], options["ignore_case"], options["prefix"])
    model = TextModel(options["base"], jobs, options["seed"], dtype="float32")
    model.limits = TextLimits(*(options[name] for name in TextLimits._fields))
    rows = model.encode(usable, settings)
    arguments = {
        theirs: options[ours] for ours, theirs in _TRAINING_ARGUMENTS.items() if options[ours] is not None
    }
    notices.info(pair_signature("train", options))
    head = None if options["no_copy"] else settings
    model.train(rows, head, options["tag_weight"], arguments | {"logging_steps": 0.05}, report)
    with draft_of(folder) as draft:
        model.save(draft)
        draft.replace(folder)
    notices.info(f"trained on {len(rows):,} pairs, on {model.model.device.type}; saved in {output}")


def generate(
    folder: str,
    files: PairFiles,
    output: str,
    output_format: str,
    options: Mapping[str, Any],
    workers: Workers,
) -> None:
    """Write one output for each source, as "text" or "jsonl", with the model saved in `folder`."""
    remaining = chain.from_iterable(shard.rows() for shard in files.shards())
    rows = list(islice(remaining, _WINDOW))  # a bad file fails before the model loads
    _require_model_extra()
    from mwe_align.hf.head import has_tag_head
    from mwe_align.hf.runs import Generated, TextModel

    model = TextModel(folder, workers.jobs, options["seed"])
    model.limits = model.limits._replace(
        **{name: options[name] for name in ("max_source_length", "max_target_length") if options[name]}
    )
    mask = has_tag_head(model.model) and not options["no_mask"]
    if not mask and not options["no_mask"]:
        notices.warning(f"{folder} has no tag head, so it decodes without the mask")
    search = {"num_beams": options["beams"], "temperature": options["temperature"], "top_p": options["top_p"]}
    search = {name: value for name, value in search.items() if value} | {"do_sample": options["sample"]}
    notices.info(pair_signature("generate", {**options, "no_mask": not mask}))
    with open_output(output) as file:
        while rows:
            filled = [place for place, row in enumerate(rows) if row.texts[0].strip()]
            sources = [rows[place].texts[0] for place in filled]
            results = model.generate(sources, mask, options["batch_size"], search)
            tracked = workers.track(results, f"generating from line {rows[0].line:,}", len(filled))
            by_place = {filled[number]: result for number, result in tracked}
            for place, row in enumerate(rows):
                text, spans = by_place.get(place, Generated("", []))
                if output_format == "jsonl":
                    file.write(json_line(row.fields | {"output": text, "copy_spans": spans}))
                else:
                    file.write(printable(text) + "\n")
            rows = list(islice(remaining, _WINDOW))


def _require_model_extra() -> None:
    try:
        import_module("mwe_align.hf")
    except ModuleNotFoundError as error:
        raise InputError(str(error)) from None


def _check_folder(output: str) -> Path:
    folder = Path(output).resolve()
    if (
        output == "-"
        or folder.is_mount()
        or (folder.exists() and (not folder.is_dir() or any(folder.iterdir())))
    ):
        raise InputError(f"{output}: is in use; give -o a new or empty folder")
    if not folder.parent.is_dir():
        raise InputError(f"{output}: the folder {Path(output).parent} does not exist; create it first")
    if not os.access(folder.parent, os.W_OK):
        raise InputError(f"{output}: its folder is not writable; give -o another place")
    return folder
