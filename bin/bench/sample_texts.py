#!/usr/bin/env python3
"""Writes one in N of the lines of some texts, to measure how costs grow with real text.

    python bin/bench/sample_texts.py N TEXT... > SAMPLE

A TEXT is a file with a sentence on each line, or a folder of hard-wrapped files, each paragraph of which
becomes a line. A line's hash decides, so the sample for 2N lies within that for N.
"""

import re
import sys
import zlib
from pathlib import Path

from xopen import xopen


def lines_of(text):
    for path in sorted(text.rglob("*")) if text.is_dir() else [text]:
        if path.is_file():
            with xopen(path, "rb") as file:
                yield from re.split(rb"\n\s*\n", file.read()) if text.is_dir() else file


def main():
    one_in, *texts = sys.argv[1:]
    for line in (line for text in texts for line in lines_of(Path(text))):
        if zlib.crc32(line) % int(one_in) == 0:
            print(" ".join(line.decode(errors="replace").split()))


if __name__ == "__main__":
    main()
