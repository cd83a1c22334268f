"""Shares the compiling of a first `extract` with a second process, through the cache on disk."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from mwe_align.base.parallel import available_cores
from mwe_align.kernels.jit import on_first_compile

# Tagged text and n-grams need neither the tagger nor alignment. So this run goes straight to the kernels
# that count, which the real run needs last.
REHEARSAL = ["extract", "-", "--input-format=vertical", "--lang=en", "--method=ngram", "--min-count=2", "-j1"]
REHEARSAL_TEXT = "".join(
    f"{subject}\t{subject}\tPRON\ntake\ttake\tVERB\ncare\tcare\tNOUN\n\n" for subject in ("we", "you", "they")
)


@contextmanager
def head_start(jobs: int | None) -> Iterator[None]:
    """If the block has to compile and may use a second core, rehearse there until the block ends.

    Nothing waits for the rehearsal, so the block goes on alike if that fails.
    """
    with ExitStack() as stack:

        def rehearse() -> None:
            with suppress(OSError):
                process = stack.enter_context(_start_rehearsal())
                stack.callback(process.kill)

        if (jobs or available_cores()) > 1:
            stack.enter_context(on_first_compile(rehearse))
        yield


def _start_rehearsal() -> "subprocess.Popen[bytes]":
    with tempfile.TemporaryFile() as text:
        text.write(REHEARSAL_TEXT.encode())
        text.seek(0)
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "mwe_align", *REHEARSAL],  # -P: no imports from the current folder
            stdin=text,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
