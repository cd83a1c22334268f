"""Whole runs of fine-tuning and generation on texts, as the commands need them."""

import functools
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers

from mwe_align.base.errors import InputError, notices
from mwe_align.biocopy.labels import chunks, find_spans, tag_ids
from mwe_align.biocopy.subwords import Subwords, check_room, first_line
from mwe_align.biocopy.tokens import TextTokens
from mwe_align.hf import head
from mwe_align.hf.decoding import BioCopyLogitsProcessor, CopiedSpan
from mwe_align.hf.training import BioCopyCollator, BioCopyTrainer, TokenMeanTrainer

_FORMAT_VERSION = 1


class TextLimits(NamedTuple):
    """How texts become ids. Stored in config.json under `mwe_align`, for plain models too."""

    prefix: str = ""
    max_source_length: int = 512
    max_target_length: int = 128


class Generated(NamedTuple):
    """One output, with the spans that it copied."""

    text: str
    spans: list[dict[str, Any]]


class TextModel:
    """A model with its tokenizer."""

    def __init__(self, name_or_path: str, threads: int | None, seed: int, **model_options: Any) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        transformers.set_seed(seed)
        if threads:
            torch.set_num_threads(threads)
        try:
            self.model = head.load_seq2seq(name_or_path, trust_remote_code=False, **model_options)
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(name_or_path, trust_remote_code=False)
        except InputError:
            raise
        except Exception as error:  # the libraries below raise many kinds, and some only `Exception`
            raise InputError(
                f"{name_or_path}: cannot load it ({first_line(error)}); "
                "give the Hub name or the folder of a seq2seq model with safetensors weights"
            ) from None
        if not self.tokenizer.is_fast:
            raise InputError(
                f"{name_or_path}: its tokenizer gives no offsets; use the Python API for this model"
            )
        stored = dict(getattr(self.model.config, "mwe_align", {"format_version": _FORMAT_VERSION}))
        if stored.pop("format_version", None) != _FORMAT_VERSION:
            raise InputError(
                f"{name_or_path}: its settings are not in format {_FORMAT_VERSION}; upgrade mwe-align"
            )
        self.limits = TextLimits(self._settings().prefix)._replace(**stored)

    def _settings(self) -> head.CopySettings:
        return head.copy_settings(self.model) if head.has_tag_head(self.model) else head.CopySettings()

    def _subwords(self, settings: head.CopySettings) -> Subwords:
        prefix, source_length, target_length = self.limits
        check_room("--max-source-length", source_length, len(self.tokenizer(prefix.rstrip()).input_ids))
        check_room("--max-target-length", target_length, len(self.tokenizer(text_target="").input_ids))
        positions = getattr(self.model.config, "max_position_embeddings", None)
        if positions and max(source_length, target_length) > positions:
            raise InputError(
                f"this model has {positions} positions; lower --max-source-length or --max-target-length"
            )
        return Subwords(
            head.vocabulary_of(self.tokenizer, settings),
            lambda texts: self.tokenizer(texts, truncation=True, max_length=source_length).encodings,
            lambda texts: (
                self.tokenizer(text_target=texts, truncation=True, max_length=target_length).encodings
            ),
            prefix,
        )

    def encode(self, pairs: Sequence[Sequence[str]], settings: head.CopySettings) -> list[dict[str, Any]]:
        """The ids and copy labels of pairs, as rows to train on.

        They are the same with a tag head and without, so that the two compare fairly.
        """
        subwords, rows = self._subwords(settings), []
        for chunk in chunks(pairs, lambda pair: pair):
            tokenized = subwords([pair[0] for pair in chunk], [pair[1] for pair in chunk])
            spans = find_spans(tokenized.sources, tokenized.targets, settings.method, settings.min_span)
            for pair, tags in enumerate(
                np.split(tag_ids(spans, tokenized.targets), tokenized.targets.bounds[1:-1])
            ):
                source, target = tokenized.details(pair)
                rows.append({"input_ids": source.ids, "labels": target.ids, "copy_labels": tags})
        self._notice_cuts([row["input_ids"] for row in rows], "source", self.limits.max_source_length)
        self._notice_cuts([row["labels"] for row in rows], "target", self.limits.max_target_length)
        return rows

    @staticmethod
    def _notice_cuts(sequences: list[Any], side: str, limit: int) -> None:
        if cut := sum(len(ids) >= limit for ids in sequences):
            notices.warning(f"{cut:,} of {len(sequences):,} {side}s are cut at --max-{side}-length {limit}")

    def train(
        self,
        rows: list[dict[str, Any]],
        settings: head.CopySettings | None,
        tag_weight: float,
        arguments: dict[str, Any],
        report: Callable[[int, int, dict[str, float]], None],
    ) -> None:
        """Fine-tune the model on rows from `encode`, with a tag head unless `settings` is None.

        `arguments` go to transformers' `TrainingArguments`. `report` gets the step, the total and any losses.
        """
        if arguments.get("bf16") and torch.cuda.is_available() and not torch.cuda.is_bf16_supported():
            raise InputError("this GPU does not support --bf16; leave it out")
        with tempfile.TemporaryDirectory() as scratch:
            options = transformers.Seq2SeqTrainingArguments(
                scratch,
                save_strategy="no",
                report_to="none",
                disable_tqdm=True,
                use_cpu=not torch.accelerator.is_available(),
                dataloader_pin_memory=torch.cuda.is_available(),
                train_sampling_strategy="group_by_length",
                logging_nan_inf_filter=False,
                **arguments,
            )
            options._n_gpu = min(options.n_gpu, 1)  # or the trainer would split each batch over all GPUs
            trainer: Any
            if settings:
                collator = BioCopyCollator(self.tokenizer, head.add_tag_head(self.model, **asdict(settings)))
                trainer = BioCopyTrainer(self.model, options, collator, rows, tag_weight=tag_weight)
            else:
                head.remove_tag_head(self.model)
                plain = transformers.DataCollatorForSeq2Seq(self.tokenizer, self.model)
                trainer = TokenMeanTrainer(self.model, options, plain, rows)
            trainer.remove_callback(transformers.PrinterCallback)
            trainer.add_callback(_Reporter(report))
            trainer.train()

    def save(self, folder: Path) -> None:
        """Write the model, its tokenizer and its limits to a folder."""
        self.model.config.mwe_align = {"format_version": _FORMAT_VERSION, **self.limits._asdict()}
        self.model.save_pretrained(folder)
        self.tokenizer.backend_tokenizer.no_truncation()
        self.tokenizer.save_pretrained(folder)

    def generate(
        self, sources: Sequence[str], mask: bool, batch_size: int, options: dict[str, Any]
    ) -> Iterator[tuple[int, Generated]]:
        """Yield each source's number and its output, shortest first, so that batches need little padding."""
        if not sources:
            return
        self.model.to(torch.accelerator.current_accelerator(check_available=True) or "cpu")
        tokens = self._subwords(self._settings()).encode_sources(sources)
        self._notice_cuts([each.ids for each in tokens], "source", self.limits.max_source_length)
        order = sorted(range(len(sources)), key=lambda number: len(tokens[number].offsets))
        for start in range(0, len(order), batch_size):
            numbers = order[start : start + batch_size]
            ids = {"input_ids": [tokens[number].ids for number in numbers]}
            batch = self.tokenizer.pad(ids, padding_side="right", return_tensors="pt").to(self.model.device)
            masks = [BioCopyLogitsProcessor(self.model, self.tokenizer, batch.input_ids)] if mask else []
            sequences = self.model.generate(
                **batch, **options, logits_processor=masks, max_length=self.limits.max_target_length + 1
            )
            spans = masks[0].copied_spans(sequences) if mask else [[] for _ in numbers]
            for number, output, copied in zip(numbers, sequences.tolist(), spans, strict=True):
                yield number, self._describe(sources[number], tokens[number], output, copied)

    def _describe(
        self, source: str, tokens: TextTokens, output: list[int], spans: list[CopiedSpan]
    ) -> Generated:
        @functools.cache
        def decode(end: int) -> str:
            text: str = self.tokenizer.decode(
                output[:end], skip_special_tokens=True, clean_up_tokenization_spaces=False
            )
            return text.strip()

        text = decode(len(output))

        def describe(span: CopiedSpan, first: int, last: int) -> dict[str, Any]:
            start, end = (len(decode(span.output_start + place)) for place in (first, last))
            copied = text[start:end].lstrip()
            origin = tokens.characters(source, span.source_start + first, last - first)
            return {"text": copied, "source_chars": origin, "output_chars": [end - len(copied), end]}

        described = []
        for span in spans:
            first, part = 0, describe(span, 0, 1)
            for last in range(2, span.output_end - span.output_start + 1):
                longer = describe(span, first, last)
                # The mask takes ` York` and `York` for one token, but `NewYork` is not in the source.
                if len(longer["text"].split()) != len(source[slice(*longer["source_chars"])].split()):
                    described.append(part)
                    first, longer = last - 1, describe(span, last - 1, last)
                part = longer
            described.append(part)
        return Generated(text, [part for part in described if part["text"]])


class _Reporter(transformers.TrainerCallback):
    def __init__(self, report: Callable[[int, int, dict[str, float]], None]) -> None:
        self._report = report

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._report(state.global_step, state.max_steps, {})

    def on_log(self, args: Any, state: Any, control: Any, **given: Any) -> None:
        losses = {name: loss for name, loss in given["logs"].items() if name.endswith("loss")}
        if not np.isfinite(list(losses.values())).all():
            raise InputError(f"the loss is not a number by step {state.global_step}; lower --learning-rate")
        losses.pop("train_loss", None)
        self._report(state.global_step, state.max_steps, losses)
