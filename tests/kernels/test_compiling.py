import os
import subprocess
import sys
from pathlib import Path

import pytest

from mwe_align.api.head_start import REHEARSAL, REHEARSAL_TEXT

SAMPLE = Path(__file__).parents[2] / "data" / "sample.txt"

LIST_SIGNATURES = """
import sys
from mwe_align.cli import main
from mwe_align.kernels import search, statistics
main([*sys.argv[1:], "-q"], standalone_mode=False)
for name, kernel in (vars(search) | vars(statistics)).items():
    if hasattr(kernel, "signatures") and kernel.targetoptions.get("inline") != "always":
        for signature in kernel.signatures:
            print(name, signature, file=sys.stderr)
"""

# Prints how each process that was started has ended.
WITH_HEAD_START = """
import subprocess, sys
import numpy as np
from mwe_align.api.head_start import head_start
from mwe_align.kernels.seeds import group_by_value

started = []
class Noted(subprocess.Popen):
    def __init__(self, *arguments, **keywords):
        super().__init__(*arguments, **keywords)
        started.append(self)

subprocess.Popen, sys.executable = Noted, sys.argv[2]
with head_start(int(sys.argv[1])):
    assert group_by_value(np.array([1, 0]), 2)[0].tolist() == [1, 0]
print([each.returncode for each in started])
"""

TWO_TYPES = """
import numpy as np
from mwe_align.kernels.seeds import _group
for dtype in np.int8, np.int64:
    order, bounds = np.empty(3, np.int32), np.zeros(5, np.int64)
    _group(np.array([2, 1, 0], dtype), order, bounds)
    print(order, [str(each[0].dtype) for each in _group.signatures][-1])
"""


def run(script, *arguments, cache=None, stdin=""):
    env = os.environ | ({"NUMBA_CACHE_DIR": str(cache)} if cache else {})
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(command, input=stdin, env=env, capture_output=True, text=True, check=True)


def test_the_rehearsal_compiles_the_counting_kernels_of_a_real_run():
    for _ in range(2):  # a run that compiles also lists the kernels that others call
        real = run(LIST_SIGNATURES, "extract", SAMPLE, "--min-count", 3).stderr.splitlines()
    assert run(LIST_SIGNATURES, *REHEARSAL, stdin=REHEARSAL_TEXT).stderr.splitlines() == real
    names = [line.split()[0] for line in real]
    assert "_walk" in names and len(set(names)) == len(names)


def test_only_a_run_that_compiles_rehearses_and_the_rehearsal_ends_with_it(tmp_path):
    cold, warm = (run(WITH_HEAD_START, 2, sys.executable, cache=tmp_path).stdout for _ in range(2))
    assert (cold, warm) == ("[-9]\n", "[]\n")


@pytest.mark.parametrize(("jobs", "python"), [(1, sys.executable), (2, "no-such-python")])
def test_a_run_goes_on_alone(tmp_path, jobs, python):
    assert run(WITH_HEAD_START, jobs, python, cache=tmp_path).stdout == "[]\n"


def test_cached_code_for_other_types_is_not_run(tmp_path):
    expected = "[2 1 0] int8\n[2 1 0] int64\n"
    assert run(TWO_TYPES, cache=tmp_path).stdout == expected
    one, other = tmp_path.glob("*/*.nbc")
    other_code = other.read_bytes()
    other.write_bytes(one.read_bytes())
    one.write_bytes(other_code)
    assert run(TWO_TYPES, cache=tmp_path).stdout == expected
