import os
import subprocess
import sys
from pathlib import Path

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

TWO_TYPES = """
import numpy as np
from mwe_align.kernels.seeds import _group
for dtype in np.int8, np.int64:
    order, bounds = np.empty(3, np.int32), np.zeros(5, np.int64)
    _group(np.array([2, 1, 0], dtype), order, bounds)
    print(order, [str(each[0].dtype) for each in _group.signatures][-1])
"""


def run(script, *arguments, cache=None):
    env = os.environ | ({"NUMBA_CACHE_DIR": str(cache)} if cache else {})
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(command, env=env, capture_output=True, text=True, check=True)


def test_a_run_compiles_each_counting_kernel_for_one_set_of_types():
    for _ in range(2):  # a run that compiles also lists the kernels that others call
        real = run(LIST_SIGNATURES, "extract", SAMPLE, "--min-count", 3).stderr.splitlines()
    names = [line.split()[0] for line in real]
    assert "_walk" in names and len(set(names)) == len(names)


def test_cached_code_for_other_types_is_not_run(tmp_path):
    expected = "[2 1 0] int8\n[2 1 0] int64\n"
    assert run(TWO_TYPES, cache=tmp_path).stdout == expected
    one, other = tmp_path.glob("*/*.nbc")
    other_code = other.read_bytes()
    other.write_bytes(one.read_bytes())
    one.write_bytes(other_code)
    assert run(TWO_TYPES, cache=tmp_path).stdout == expected
