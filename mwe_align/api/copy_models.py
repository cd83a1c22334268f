"""The runs behind `mwe train` and `mwe generate`. `flags` has the command's flags, by name."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from importlib import import_module
from importlib.util import find_spec
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mwe_align.api.signature import pair_signature
from mwe_align.base.errors import InputError, install_command, notices
from mwe_align.base.parallel import Workers
from mwe_align.formats.corpora.pairs import PairFiles
from mwe_align.formats.corpora.prompts import Prompt
from mwe_align.formats.corpora.several_texts import SeveralTexts
from mwe_align.formats.escaping import printable
from mwe_align.formats.json_lines import json_line
from mwe_align.formats.writing import draft_of, open_output

if TYPE_CHECKING:
    from mwe_align.spans.judging import Judgement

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
    validation: PairFiles | None,
    output: str,
    flags: Mapping[str, Any],
    workers: Workers,
    report: Callable[[int, int, dict[str, float]], None],
) -> dict[str, "Judgement"]:
    """Fine-tune a model on pairs, and save it in the folder `output`.

    `report` is called with each step, the number of steps, and now and then the losses and the head's
    accuracy for each tag. Returns how each tag rule did on the held-out pairs, if there are any.
    """
    folder = _check_folder(output)
    checkpoint_file = _check_checkpoint(folder, flags["resume"])
    pairs = _usable_pairs(files)
    held_out = _usable_pairs(validation) if validation else []
    if seen := len(set(map(tuple, held_out)).intersection(map(tuple, pairs))):
        notices.warning(
            f"{seen:,} of {len(held_out):,} held-out pairs are trained on too, which flatters the model"
        )
    _require_model_extra()
    if flags["lora_rank"] and not find_spec("peft"):
        raise InputError(f"--lora needs peft; {install_command('model')}")
    from mwe_align.hf.checkpoints import Checkpoint, describe_run
    from mwe_align.hf.choosing import advise_on_rule, choose_rule
    from mwe_align.hf.fine_tuning import choose_weights, encode_pairs, fine_tune
    from mwe_align.hf.head import chosen_tag_rule, has_tag_head
    from mwe_align.hf.text_model import TextModel
    from mwe_align.spans.tagging import default_method

    model = TextModel(flags["base"], workers.jobs, flags["seed"], trains=True)
    model.configure(flags)
    method = default_method(any(isinstance(pair[0], SeveralTexts) for pair in pairs))
    settings = (
        model.settings().updated({} if has_tag_head(model.model) else {"method": method}).updated(flags)
    )
    rows = encode_pairs(model, pairs, settings)
    held_out_rows = encode_pairs(model, held_out, settings, "held-out ")
    earlier_rule, head = chosen_tag_rule(model.model), None if flags["no_copy"] else settings
    choose_weights(model, flags["lora_rank"], bool(head))
    arguments = {
        theirs: flags[ours] for ours, theirs in _TRAINING_ARGUMENTS.items() if flags[ours] is not None
    }
    options = {**flags, **asdict(settings), **model.limits._asdict()}
    notices.info(pair_signature("train", options))
    del options["resume"]
    checkpoint = Checkpoint(checkpoint_file, describe_run(options, rows, model.model))
    figures = fine_tune(model, rows, held_out_rows, head, flags["tag_weight"], arguments, checkpoint, report)
    judged = choose_rule(model, held_out, pairs, flags["batch_size"], workers) if head and held_out else {}
    with draft_of(folder) as draft:
        model.save(draft)
        draft.replace(folder)
    checkpoint.discard()
    notices.info(f"trained on {len(rows):,} pairs, on {model.model.device.type}; saved in {output}")
    if head and not held_out:
        advise_on_rule(figures, earlier_rule)
    return judged


def _usable_pairs(files: PairFiles) -> list[Sequence[str]]:
    pairs = [row.texts for shard in files.shards() for row in shard.rows()]
    usable: list[Sequence[str]] = [pair for pair in pairs if all(map(str.strip, pair))]
    if not usable:
        raise InputError(
            f"{files.paths[0]}: no pair has both a source and a target; check the files and fields"
        )
    if empty := len(pairs) - len(usable):
        notices.warning(f"{files.paths[0]}: left out {empty:,} of {len(pairs):,} pairs for an empty side")
    return usable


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
    from mwe_align.hf.decoding import rule_for
    from mwe_align.hf.generating import Decoding, Generated, Generator
    from mwe_align.hf.head import has_tag_head
    from mwe_align.hf.text_model import TextModel

    model = TextModel(folder, workers.jobs, flags["seed"], trains=False)
    model.configure(flags)
    marks = (flags["opener"], flags["closer"]) if flags["quotes"] else None
    mask = bool(marks or has_tag_head(model.model)) and not flags["no_mask"]
    if not mask and not flags["no_mask"]:
        notices.warning(f"{folder} has no tag head, so it decodes without the mask; --quotes needs none")
    search = {"num_beams": flags["beams"], "temperature": flags["temperature"], "top_p": flags["top_p"]}
    search = {name: value for name, value in search.items() if value} | {"do_sample": flags["sample"]}
    tag_rule = rule_for(model.model, flags["tag_rule"]) if mask and not marks else None
    generator = Generator(model, Decoding(mask, tag_rule, marks, prompt, flags["batch_size"], search))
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


def _check_checkpoint(folder: Path, resumes: bool) -> Path:
    """The file for a run's checkpoints. It lies beside `folder`, which only ever holds a whole model."""
    path = Path(f"{folder}.checkpoint")
    path = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
    if path.exists() and not resumes:
        raise InputError(f"{path}: holds a run that was stopped; add --resume, or delete it to start anew")
    if resumes and not path.exists():
        notices.warning(f"there is no {path}, so the run starts at its first step")
    return path
