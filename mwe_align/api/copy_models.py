"""The runs behind `mwe train` and `mwe generate`. `flags` has the command's flags, by name."""

import os
from collections.abc import Callable, Mapping
from dataclasses import asdict
from importlib import import_module
from importlib.util import find_spec
from itertools import chain, islice
from pathlib import Path
from typing import Any

from mwe_align.api.signature import pair_signature
from mwe_align.base.errors import InputError, install_command, notices
from mwe_align.base.parallel import Workers
from mwe_align.formats.corpora.pairs import PairFiles
from mwe_align.formats.corpora.prompts import Prompt
from mwe_align.formats.corpora.several_texts import SeveralTexts
from mwe_align.formats.escaping import printable
from mwe_align.formats.json_lines import json_line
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
    flags: Mapping[str, Any],
    jobs: int | None,
    report: Callable[[int, int, dict[str, float]], None],
) -> None:
    """Fine-tune a model on pairs, and save it in the folder `output`.

    `report` is called with each step, the number of steps, and now and then the losses and the head's
    accuracy for each tag.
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
    if flags["lora_rank"] and not find_spec("peft"):
        raise InputError(f"--lora needs peft; {install_command('model')}")
    from mwe_align.hf.fine_tuning import choose_weights, encode_pairs, fine_tune
    from mwe_align.hf.head import has_tag_head
    from mwe_align.hf.text_model import TextModel
    from mwe_align.spans.tagging import default_method

    model = TextModel(flags["base"], jobs, flags["seed"], trains=True)
    model.configure(flags, trains=True)
    method = default_method(any(isinstance(pair[0], SeveralTexts) for pair in usable))
    settings = (
        model.settings().updated({} if has_tag_head(model.model) else {"method": method}).updated(flags)
    )
    rows = encode_pairs(model, usable, settings)
    choose_weights(model, flags["lora_rank"], not flags["no_copy"])
    arguments = {
        theirs: flags[ours] for ours, theirs in _TRAINING_ARGUMENTS.items() if flags[ours] is not None
    }
    notices.info(pair_signature("train", {**flags, **asdict(settings), **model.limits._asdict()}))
    head = None if flags["no_copy"] else settings
    fine_tune(model, rows, head, flags["tag_weight"], arguments | {"logging_steps": 0.05}, report)
    with draft_of(folder) as draft:
        model.save(draft)
        draft.replace(folder)
    notices.info(f"trained on {len(rows):,} pairs, on {model.model.device.type}; saved in {output}")


def generate(
    folder: str,
    files: PairFiles,
    output: str,
    output_format: str,
    prompt: Prompt | None,
    flags: Mapping[str, Any],
    workers: Workers,
) -> None:
    """Write one output for each source, as "text" or "jsonl", with the model that `folder` names."""
    remaining = chain.from_iterable(shard.rows() for shard in files.shards())
    rows = list(islice(remaining, _WINDOW))  # a bad file fails before the model loads
    _require_model_extra()
    from mwe_align.hf.generating import Decoding, Generated, Generator
    from mwe_align.hf.head import has_tag_head
    from mwe_align.hf.text_model import TextModel

    model = TextModel(folder, workers.jobs, flags["seed"], trains=False)
    model.configure(flags, trains=False)
    marks = (flags["opener"], flags["closer"]) if flags["quotes"] else None
    mask = bool(marks or has_tag_head(model.model)) and not flags["no_mask"]
    if not mask and not flags["no_mask"]:
        notices.warning(f"{folder} has no tag head, so it decodes without the mask; --quotes needs none")
    search = {"num_beams": flags["beams"], "temperature": flags["temperature"], "top_p": flags["top_p"]}
    search = {name: value for name, value in search.items() if value} | {"do_sample": flags["sample"]}
    generator = Generator(
        model, Decoding(mask, flags["tag_rule"], marks, prompt, flags["batch_size"], search)
    )
    tag_rule = flags["tag_rule"] if mask and not marks else None
    notices.info(pair_signature("generate", {**flags, "no_mask": not mask, "tag_rule": tag_rule}))
    # A file of one text a line has that text for each field of the prompt.
    repeats = 1 if files.fields or not prompt else 1 + len(prompt.fields)
    total = quoting = 0
    with open_output(output) as file:
        while rows:
            filled = [place for place, row in enumerate(rows) if any(map(str.strip, row.texts))]
            results = generator([rows[place].texts * repeats for place in filled])
            tracked = workers.track(results, f"generating from line {rows[0].line:,}", len(filled))
            by_place = {filled[number]: result for number, result in tracked}
            for place, row in enumerate(rows):
                text, spans = by_place.get(place, Generated("", []))
                total, quoting = total + 1, quoting + bool(spans)
                if output_format == "jsonl":
                    file.write(json_line(row.fields | {"output": text, "copy_spans": spans}))
                else:
                    file.write(printable(text) + "\n")
            rows = list(islice(remaining, _WINDOW))
    if marks:
        is_opened = prompt and prompt.texts[-1].endswith(marks[0])
        remedy = "raise --max-target-length" if is_opened else f"end --prompt with {marks[0]} to open one"
        hint = f"; {remedy}" if mask and 2 * quoting < total else ""
        notices.info(f"{quoting:,} of {total:,} outputs have an exact quote{hint}")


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
