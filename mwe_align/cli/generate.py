"""`mwe generate`: decode with a trained model, under BioCopy's mask."""

from pathlib import Path
from typing import Any

import click

from mwe_align.api.copy_models import generate
from mwe_align.cli import console, pair_options

_FORMATS = ("text", "jsonl")
_COUNT = click.IntRange(1)
_SHARE = click.FloatRange(0, 1, min_open=True)


@click.command("generate", short_help="Decode with a trained model, and say what it copied.")
@click.argument("folder", metavar="DIR")
@click.argument("path", metavar="SRC")
@console.output_option
@click.option(
    "--format",
    "chosen_format",
    type=click.Choice(_FORMATS),
    help="jsonl adds the copied spans.  [default: -o's suffix, or text]",
)
@click.option("--no-mask", is_flag=True, help="Ignore the tag head, as an ablation.")
@click.option("--beams", type=_COUNT, metavar="N", help="Beams; 1 is greedy.  [default: the model's]")
@click.option("--sample", is_flag=True, help="Sample each token.")
@click.option("--temperature", type=click.FloatRange(0.01, 100), metavar="X", help="With --sample.")
@click.option("--top-p", type=_SHARE, metavar="X", help="With --sample.")
@click.option("--max-source-length", type=_COUNT, metavar="N", help="In tokens.  [default: as in training]")
@click.option("--max-target-length", type=_COUNT, metavar="N", help="In tokens.  [default: as in training]")
@click.option(
    "--batch-size", type=_COUNT, default=32, show_default=True, metavar="N", help="Sources at once."
)
@pair_options.seed_option
@pair_options.source_field_option
@pair_options.table_options
@console.jobs_option
@console.quiet_option
def command(folder: str, path: str, output: str, jobs: int | None, **options: Any) -> None:
    """Write one output for each source, with the model that `mwe train` saved in DIR.

    SRC has one source a line, or is a JSONL, CSV or TSV file, or a folder of them. Needs the extra `model`.

    \b
      mwe generate model test.src -o test.out
      mwe generate model test.jsonl --source-field article --beams 4 --format jsonl
    """
    files = pair_options.pair_files([path], ["source"], options)
    if not options["sample"] and (options["temperature"] or options["top_p"]):
        raise click.UsageError("--temperature and --top-p need --sample")
    pair_options.check_output_is_apart(output, [path, *map(str, Path(folder).glob("*"))])
    chosen_format = pair_options.output_format(options.pop("chosen_format"), output, _FORMATS)
    generate(folder, files, output, chosen_format, options, console.workers(jobs))
