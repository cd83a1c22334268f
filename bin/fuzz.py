#!/usr/bin/env python3
"""Fuzz a reader with atheris: any bytes must give a result or a one-line error.

pip install atheris
python bin/fuzz.py conllu|vertical|layout|auto|table|lexicon -max_total_time=180
"""

import logging
import sys
import tempfile
from functools import partial
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
with atheris.instrument_imports(include=["mwe_align.formats", "mwe_align.text.tagsets"]):
    from fuzzing import LEXICONS, TARGETS, check_lexicon, check_reader


def main():
    if len(sys.argv) < 2 or sys.argv[1] not in (*TARGETS, "lexicon"):
        sys.exit(__doc__)
    logging.disable()
    reading, samples = TARGETS.get(sys.argv[1], (None, LEXICONS))
    check = partial(check_reader, reading=reading) if reading else check_lexicon
    with tempfile.TemporaryDirectory() as folder:
        seeds = Path(folder, "seeds")
        seeds.mkdir()
        for number, sample in enumerate(samples):
            (seeds / str(number)).write_text(sample, "utf-8")
        arguments = [sys.argv[0], "-timeout=10", *sys.argv[2:], str(seeds)]
        atheris.Setup(arguments, lambda data: check(Path(folder, "input"), data))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
