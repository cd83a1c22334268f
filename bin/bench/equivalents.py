"""Time and score `mwe equivalents` beside the Dice baseline, on LibreOffice's help.

python bin/bench/equivalents.py SHARED
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import MWE, medians, run


def main(shared: Path) -> None:
    yardstick = [sys.executable, shared / "yardstick/equivalents.py"]
    for lang in "de", "fr":
        gold, pairs = (
            shared / f"yardstick/gold-help.en-{lang}.tsv",
            shared / f"data/bitext/help.en-{lang}.tsv.gz",
        )
        commands = {
            "dice": [*yardstick, "dice", lang, gold, pairs],
            "mwe": [*MWE, "equivalents", gold, pairs, "--target-lang", lang, "--quiet"],
        }
        with tempfile.TemporaryDirectory() as folder:
            for name, command in commands.items():  # which also warms the caches
                run(command, result := Path(folder, f"{name}-{lang}"))
                subprocess.run([*yardstick, "score", lang, gold, result], check=True)
        usage = medians(commands, 3)
        for name, own in usage.items():
            print(f"{name:5} {lang} {own.beside(usage['dice'].seconds)}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
