import gzip
import re
from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from prose import rows_of

from mwe_align.workbench.equivalents.misalignment import heavy_stretches


@given(st.lists(st.integers(-3, 3), max_size=8), st.integers(1, 4))
def test_no_other_choice_of_stretches_is_heavier(values, cost):
    def worth(flags):
        return np.dot(flags, values) - cost * np.count_nonzero(np.diff([0, *flags]) == 1)

    stretches = heavy_stretches(np.array(values, float), cost)
    chosen = [int(any(at in each for each in stretches)) for at in range(len(values))]
    assert worth(chosen) == max(map(worth, product((0, 1), repeat=len(values))))


def left_out(result):
    return [tuple(map(int, each)) for each in re.findall(r"left out segments (\d+) to (\d+)", result.stderr)]


def test_a_real_memory_with_slipped_stretches(mwe, save, shared):
    terms = save("terms.txt", "symptôme\npangolin\ncas confirmés\ntraçage")
    result = mwe("equivalents", terms, shared / "data/bitext/tico19.en-fr.tmx.gz", "--lang", "fr")
    assert left_out(result) == [(462, 735), (1086, 1095), (1107, 1121)]
    assert [row["translation"] for row in rows_of(result)] == [
        "symptom",
        "pangolin",
        "confirmed cases",
        "tracing",
    ]


def test_only_the_stretch_that_slipped_is_left_out(mwe, save, shared):
    with gzip.open(shared / "data/bitext/help.en-de.tsv.gz", "rt", encoding="utf-8") as file:
        rows = [line.rstrip("\n").split("\t") for line in file][1:]
    source, target = map(list, zip(*rows[3000:6000], strict=True))
    target[500:540] = target[501:540] + target[500:501]
    paths = save("a.en", "\n".join(source)), save("a.de", "\n".join(target))
    ((first, last),) = left_out(mwe("equivalents", save("terms.txt", "cell"), *paths, "--target-lang", "de"))
    assert abs(first - 501) <= 3 and abs(last - 540) <= 3
