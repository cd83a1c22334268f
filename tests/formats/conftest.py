import pytest
from prose import TEXT


@pytest.fixture(scope="session")
def extract(mwe):
    """`mwe extract` with a minimum count that suits a small corpus."""
    return lambda *arguments, **rest: mwe("extract", "--min-count", 3, *arguments, **rest)


@pytest.fixture(scope="session")
def clean(extract):
    """The result for the small corpus as plain UTF-8, one sentence a line."""
    return extract("-", stdin=TEXT)


@pytest.fixture(scope="session")
def refusal(extract):
    """The one-line error of a run that must fail."""

    def run(*arguments, **rest):
        result = extract("-q", *arguments, code=1, **rest)
        assert not result.stdout and result.stderr.count("\n") == 1
        return result.stderr

    return run
