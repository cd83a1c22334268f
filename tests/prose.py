"""A small model-written corpus whose counts are known, and ways to read what `mwe extract` makes of it."""

import csv
import io

import pytest

PARAGRAPHS = [
    [
        "The harbour board met on Monday to discuss the interest rate on its long-term debt.",
        "Its members must take the rising costs into account when they set next year's fees.",
        "Nobody doubts that the board's decision will hurt the small boats most.",
        "The café owner on the quay says that she won't pay a penny more.",
    ],
    [
        "A lower interest rate would help, said the treasurer, but the banks take old losses into account.",
        "He thinks that long-term debt is the price of the new pier.",
        "Fishermen called the board's decision a scandal and blocked the gate for an hour.",
    ],
    [
        "One café owner brought them soup, and another lent them chairs.",
        "The mayor promised to take their anger into account before the vote in spring.",
        "She cannot change the interest rate, and she cannot wish the long-term debt away.",
        "Lawyers expect a court to review the board's decision before the summer.",
        "Every café owner in town has signed the petition by now.",
    ],
]
SENTENCES = [sentence for paragraph in PARAGRAPHS for sentence in paragraph]
TEXT = "".join(f"{sentence}\n" for sentence in SENTENCES)
COUNTS = {"interest rate": 3, "long-term debt": 3, "café owner": 3, "take … into account": 3}


def rows_of(result):
    return list(csv.DictReader(io.StringIO(result.stdout), delimiter="\t", quoting=csv.QUOTE_NONE))


def counts_of(result, column="expression"):
    return {row[column]: int(row["count"]) for row in rows_of(result)}


def needs_analyser(lang):
    """Skip the test if the language needs an extra that is not installed."""
    if package := {"ja": "sudachidict_core", "ko": "kiwipiepy"}.get(lang):
        pytest.importorskip(package, reason=f"needs the extra {lang}")
