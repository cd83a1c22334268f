"""`mwe reuse` on a cluster gives a local run's bytes."""

import json
import random

import pytest

from mwe_align.cluster import reading


@pytest.mark.parametrize("sides", [["a", "b"], ["b", "--against", "a"]])
def test_the_same_bytes(mwe, cluster, save, tmp_path, monkeypatch, sides):
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdeéfg桥河", k=4)) for _ in range(3000)]
    stock = [" ".join(chance.choices(words, k=30)) for _ in range(300)]
    for name in "a/1", "a/2", "b/1":
        rows = (" ".join([*chance.choices(words, k=60), chance.choice(stock)]) for _ in range(200))
        save(f"{name}.jsonl", "".join(json.dumps({"text": row}) + "\n" for row in rows))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(reading, "PART_CHARACTERS", 500)
    here, there = (
        mwe("reuse", *sides, "--text-field", "text", *more) for more in ([], ["--scheduler", cluster.address])
    )
    assert here.stdout_bytes == there.stdout_bytes and here.stdout.count("\n") > 100
    assert here.stderr.splitlines()[-1] == there.stderr.splitlines()[-1]


def test_stdin_is_refused(mwe, cluster, save):
    assert (
        "cannot read a stream"
        in mwe("reuse", save("a.txt", "a"), "--against", "-", "--scheduler", cluster.address, code=1).stderr
    )
