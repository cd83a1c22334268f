from pathlib import Path

import pytest

from mwe_align import extract, read_corpus


@pytest.fixture(scope="session")
def sample():
    return Path(__file__).parents[2] / "data" / "sample.txt"


@pytest.fixture(scope="session")
def corpus(sample):
    return read_corpus(sample)


@pytest.fixture(scope="session")
def entries(corpus):
    return extract(corpus, min_count=3)


@pytest.fixture(scope="session")
def pandas():
    return pytest.importorskip("pandas", reason="needs the extra test")
