import os
import shutil
from pathlib import Path

ROOT = Path(__file__).parent.parent
SHARED = ROOT / os.environ.get("MWE_SHARED", "../shared")

# Bounds checks apply only to code compiled with them, so the tests keep a cache of their own.
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
os.environ.setdefault("NUMBA_CACHE_DIR", str(ROOT / ".pytest_cache" / "numba"))

import pytest  # noqa: E402
from click.testing import CliRunner  # noqa: E402
from hypothesis import settings  # noqa: E402

from mwe_align.cli import main  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def _forbid_skip(report):
    if report.skipped and os.environ.get("MWE_TEST_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"skipped although MWE_TEST_NO_SKIPS is set: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _forbid_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _forbid_skip((yield))


class _SharedFolder:
    def __truediv__(self, name):
        path = SHARED / name
        if not path.exists():
            pytest.skip(f"needs {name} in the folder MWE_SHARED; see data/README.md")
        return path


@pytest.fixture(scope="session")
def shared():
    """`shared / NAME` is a real corpus or gold list. The test is skipped if that one is absent."""
    return _SharedFolder()


@pytest.fixture(scope="session")
def spacy_model():
    """Finds the folder of a spaCy pipeline that .ci/run has put in .models."""

    def find(name):
        configs = sorted((ROOT / ".models").glob(f"**/{name}-*/config.cfg"))
        if not configs:
            pytest.skip(f"needs the spaCy pipeline {name} in .models; .ci/run installs it")
        return str(configs[0].parent)

    return find


@pytest.fixture(scope="session")
def mwe():
    """Runs the command in this process, checks its exit code and returns click's result."""

    def run(*arguments, stdin=None, code=0):
        result = CliRunner().invoke(main, [str(each) for each in arguments], stdin, catch_exceptions=False)
        assert result.exit_code == code, result.stderr
        return result

    return run


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """Works in a folder that has the samples where a checkout has them."""
    shutil.copytree(Path(__file__).parent.parent / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
