"""`mwe generate`: decode with a trained model, under BioCopy's mask."""

from itertools import chain, islice
from pathlib import Path
from typing import Any

import click

from mwe_align.base.errors import notices
from mwe_align.cli import console, pair_options
from mwe_align.formats.escaping import printable
from mwe_align.formats.writing import open_output

_FORMATS = ("text", "jsonl")
_WINDOW = 2048  # sources that are read, and sorted by length, at a time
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
def command(folder: str, path: str, output: str, no_mask: bool, jobs: int | None, **options: Any) -> None:
    """Write one output for each source, with the model that `mwe train` saved in DIR.

    SRC has one source a line, or is a JSONL, CSV or TSV file, or a folder of them. Needs the extra `model`.

    \b
      mwe generate model test.src -o test.out
      mwe generate model test.jsonl --source-field article --beams 4 --format jsonl
    """
    files = pair_options.pair_files([path], ["source"], options)
    chosen_format = pair_options.output_format(options.pop("chosen_format"), output, _FORMATS)
    if not options["sample"] and (options["temperature"] or options["top_p"]):
        raise click.UsageError("--temperature and --top-p need --sample")
    pair_options.check_output_is_apart(output, [path, *map(str, Path(folder).glob("*"))])
    remaining = chain.from_iterable(shard.rows() for shard in files.shards())
    rows = list(islice(remaining, _WINDOW))  # a bad file fails before the model loads
    pair_options.require_model_extra()

    from mwe_align.biocopy.writers import json_line
    from mwe_align.hf.head import has_tag_head
    from mwe_align.hf.runs import Generated, TextModel

    model = TextModel(folder, jobs, options["seed"])
    model.limits = model.limits._replace(
        **{name: options[name] for name in ("max_source_length", "max_target_length") if options[name]}
    )
    mask = has_tag_head(model.model) and not no_mask
    if not mask and not no_mask:
        notices.warning(f"{folder} has no tag head, so it decodes without the mask")
    search = {"num_beams": options["beams"], "temperature": options["temperature"], "top_p": options["top_p"]}
    search = {name: value for name, value in search.items() if value} | {"do_sample": options["sample"]}
    notices.info(pair_options.signature("generate", {"no_mask": not mask, **options}))
    with open_output(output) as file:
        while rows:
            filled = [place for place, row in enumerate(rows) if row.texts[0].strip()]
            sources = [rows[place].texts[0] for place in filled]
            results = model.generate(sources, mask, options["batch_size"], search)
            tracked = console.workers(jobs).track(
                results, f"generating from line {rows[0].line:,}", len(filled)
            )
            by_place = {filled[number]: result for number, result in tracked}
            for place, row in enumerate(rows):
                text, spans = by_place.get(place, Generated("", []))
                if chosen_format == "jsonl":
                    file.write(json_line(row.fields | {"output": text, "copy_spans": spans}))
                else:
                    file.write(printable(text) + "\n")
            rows = list(islice(remaining, _WINDOW))
