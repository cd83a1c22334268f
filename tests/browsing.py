"""Helpers for the tests that open a page in a browser."""

import json
import re
import time
from pathlib import Path

import pytest

from mwe_align import Entry

SAMPLE = Path(__file__).parents[1] / "data" / "sample.txt"
in_both = pytest.mark.parametrize(
    "context", ["browser", "firefox"], indirect=True, ids=["chromium", "firefox"]
)


def eventually(find):
    """The first result of `find` that is true. Not `wait_for_function`, whose eval the page forbids."""
    deadline = time.monotonic() + 20
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def listed(page, status=None):
    return page.locator(f".entry{f'[data-status={status}]' * bool(status)} .expression").all_inner_texts()


def data_of(path):
    return json.loads(re.search(r'id="data"[^>]*>(.*?)</script>', path.read_text("utf-8"))[1])


def entry(pattern):
    figures = dict.fromkeys(("score", "tmi", "me", "rankratio"), 1.5)
    return Entry(expression=pattern, pattern=pattern, kind="other", count=4, gapped=0, example="", **figures)


def overflow(page):
    return page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")
