"""`mwe generate`: decode under BioCopy's mask, or with exact quotes."""

from typing import Any

import click

from mwe_align.api.copy_models import generate
from mwe_align.base.settings import TAG_RULES
from mwe_align.cli import console, options, pair_options
from mwe_align.cli.help import Command
from mwe_align.formats.corpora.prompts import Prompt

_FORMATS = ("text", "jsonl")
_SHARE = click.FloatRange(0, 1, min_open=True)


@click.command(
    "generate",
    cls=Command,
    common="output format quotes prompt beams source-field",
    examples=[
        "mwe generate model test.src -o test.out",
        "mwe generate model test.jsonl --source-field article --beams 4 --format jsonl",
        "mwe generate google/flan-t5-base test.jsonl --quotes --source-field passage \\\n"
        "    --prompt '{passage} {question} Quote the answer: \"'",
    ],
    epilog=pair_options.PAPER,
)
@click.argument("folder", metavar="MODEL")
@click.argument("path", metavar="SRC")
@options.output_in(_FORMATS, "jsonl adds the copied spans.  [default: -o's suffix, or text]")
@click.option("--quotes", is_flag=True, help="Between quotation marks, allow only a source's own words.")
@click.option("--opener", metavar="TEXT", help='The mark that opens a quote.  [default: "]')
@click.option("--closer", metavar="TEXT", help="The mark that closes it.  [default: the opener]")
@click.option("--prompt", metavar="TEMPLATE", help="The model's input, with a row's fields as in {passage}.")
@click.option(
    "--tag-rule",
    type=click.Choice(TAG_RULES),
    help="joint: the head and the model's own probabilities choose the tag. paper: the head alone. "
    "none: no mask.  [default: what training chose, or joint]",
)
@click.option("--no-mask", is_flag=True, help="Decode freely, as an ablation.")
@options.number("--beams", "Beams; 1 is greedy.  [default: the model's]")
@click.option("--sample", is_flag=True, help="Sample each token.")
@click.option("--temperature", type=click.FloatRange(0.01, 100), metavar="X", help="With --sample.")
@click.option("--top-p", type=_SHARE, metavar="X", help="With --sample.")
@options.number("--max-source-length", "In tokens.  [default: as in training, or the model's]")
@options.number("--max-target-length", "In tokens.  [default: as in training, or 128]")
@options.number("--batch-size", "Sources at once.", 32)
@pair_options.languages
@pair_options.seed
@pair_options.source_field
@pair_options.table
@options.jobs
@options.quiet
def command(folder: str, path: str, output: str, jobs: int | None, **flags: Any) -> None:
    """Generate text whose copied spans or quotes are exact.

    MODEL is a folder that `mwe train` saved, or any model on the Hugging Face Hub. SRC has one source a line,
    or is a JSONL, CSV or TSV file, or a folder of them. Needs the extra `model`.
    """
    prompt = None if flags["prompt"] is None else Prompt.parse(flags["prompt"])
    files = pair_options.pair_files([path], flags, prompt.fields if prompt else ())
    if flags["quotes"]:
        flags["opener"] = flags["opener"] or '"'
        flags["closer"] = flags["closer"] or flags["opener"]
    elif flags["opener"] or flags["closer"]:
        raise click.UsageError("--opener and --closer need --quotes")
    if not flags["sample"] and (flags["temperature"] or flags["top_p"]):
        raise click.UsageError("--temperature and --top-p need --sample")
    pair_options.check_output_is_apart(output, [path])
    chosen_format = pair_options.output_format(flags.pop("output_format"), output, _FORMATS)
    generate(folder, files, output, chosen_format, prompt, flags, console.workers(jobs))
