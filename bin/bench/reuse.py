#!/usr/bin/env python3
"""Times `mwe reuse` beside a shingle script, and then on larger input.

    python bin/bench/reuse.py SHARED

The folder has PAN 2013's text alignment corpus and the yardstick that scores it: see data/README.md.
"""

import argparse
import json
import random
import re
import shutil
import string
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import MWE, medians, run

FOOTER = (
    "All rights reserved. This material may not be published, broadcast, rewritten or redistributed without "
    "the written consent of its owner, who accepts no liability for errors in it."
)
LONG_WORD = re.compile(r"[A-Za-z]{5,}")


def enlarged(pan: Path, folder: Path, times: int) -> None:
    """Write the corpus so many times. Each copy shifts the letters of its long words, and so is new text."""
    for copy in range(times):
        letters = string.ascii_lowercase
        shifted = letters[copy:] + letters[:copy]
        cipher = str.maketrans(letters + letters.upper(), shifted + shifted.upper())
        for path in [*pan.glob("src/*"), *pan.glob("susp/*")]:
            (target := folder / path.parent.name / f"{copy}-{path.name}").parent.mkdir(exist_ok=True)
            text = LONG_WORD.sub(
                lambda word, cipher=cipher: word[0].translate(cipher), path.read_text("utf-8")
            )
            target.write_text(text, "utf-8")


def with_footers(pan: Path, path: Path, count: int) -> None:
    """Write rows of 100 words in random order, each with the same footer."""
    words = [word for each in sorted(pan.glob("src/*"))[:300] for word in each.read_text("utf-8").split()]
    chance = random.Random(0)
    rows = ({"text": f"{' '.join(chance.choices(words, k=100))}\n\n{FOOTER}"} for _ in range(count))
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("shared", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    reuse, yardstick = [*MWE, "reuse", "-q"], [sys.executable, given.shared / "yardstick/reused.py"]
    with tempfile.TemporaryDirectory() as name:
        folder, found, pan = Path(name), Path(name, "found.tsv"), Path(name, "pan")
        shutil.unpack_archive(given.shared / "data/reuse/pan13-train.tar.gz", pan, filter="data")
        commands = {
            "shingles": [*yardstick, "shingles", pan],
            "mwe reuse": [*reuse, pan / "susp", "--against", pan / "src"],
        }
        usages = medians(commands, given.repeats)
        for label, command in commands.items():
            run(command, found)
            print(f"{label:20}{usages[label].beside(usages['shingles'].seconds)}", flush=True)
            subprocess.run([*yardstick, "score", pan, found], check=True)

        def show(label: str, *arguments: object) -> None:
            usage = run([*reuse, *arguments], found)
            rows = found.read_bytes().count(b"\n") - 1
            print(f"{label:20}{usage.beside(usages['mwe reuse'].seconds)} {rows:9,} rows", flush=True)

        enlarged(pan, folder, 10)
        show("ten times the size", folder / "susp", "--against", folder / "src")
        for count in 10_000, 100_000:
            with_footers(pan, folder / "rows.jsonl", count)
            show(f"{count:,} footers", folder / "rows.jsonl", "--text-field", "text")


if __name__ == "__main__":
    main()
