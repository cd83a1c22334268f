"""Finds what the targets of some pairs say that their sources do not: words, numbers and negations."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Floats, Ints, expand_ranges
from mwe_align.kernels import roles, support
from mwe_align.languages.profile import profile_of
from mwe_align.spans.tracing.detection import languages
from mwe_align.spans.tracing.pairs import Pairs
from mwe_align.spans.tracing.unspaced import mark_unspaced_words

SUPPORTED = 0.5  # a sentence needs more support than this
# What a target may add to its sources. Each branch opens with a fixed character, which is quick to find.
_MARKUP = re.compile(
    r"""\n[ \t]*+(?:[-+*•>\#]++[ \t]++)*+  # bullets, quoted lines and headings, then a list's number
          (?:[*_]*\(?(?:\d{1,3}(?:\.\d{1,2})*|[a-z]|[ivx]{2,4})[.)、](?=[*_]*[ \t\u3040-\u9fff]))?
      | \.(?<=\D.)[ ]\d{1,2}[.)](?=[ ][A-Z]) | :[ ]1[.)](?=[ ][A-Z]) | \([1-9]\)  # a list within a line
      | \[(?:[ x]|\^?(?:[^\W\d]{1,10}[ :_]{0,2})?\d{1,3}(?:[,;–-][ ]?(?:[^\W\d]{1,10}[ ]?)?\d{1,3})*)\]
      | 【[\d:,]{1,9}(?:†[^】\n]{0,80})?】  # this and the last are citation marks
      | \]\([^()\s]{1,500}\) | ```\w+(?=\r?\n)  # a link's address, and the language of some code
      | """
    + "|".join(rf"{digit}(?<![\dm].)" for digit in "¹²³⁴⁵⁶⁷⁸⁹"),  # a note's mark, but not `10²` or `m²`
    re.VERBOSE,
)


class Judged(NamedTuple):
    """The tables of `kernels/support.py`."""

    faults: Ints  # for each token
    sentences: Ints
    numbers: Ints


def judge(pairs: Pairs, lang: str | None) -> Judged:
    """Compare each target with its sources, and complete the tokens' roles. Without `lang`, a pair tells."""
    _mark_markup(pairs)
    faults = np.zeros(len(pairs.tokens.form), np.uint8)
    parts = [_judge(pairs, code, ranges, faults) for code, ranges in _by_language(pairs, lang)]
    sentences, numbers = map(np.concatenate, zip(*parts, strict=True))
    return Judged(faults, sentences[np.argsort(sentences[:, support.START])], numbers)


def support_of(sentences: Ints) -> Floats:
    """For each sentence, the share of its weight that the sources have, or 0 if it changes a fact."""
    weight, unknown = sentences[:, support.WEIGHT], sentences[:, support.UNKNOWN_WEIGHT]
    shares: Floats = (1 - unknown / np.maximum(weight, 1)) * (sentences[:, support.CHANGES] == 0)
    return shares.round(4)


def _by_language(pairs: Pairs, lang: str | None) -> Iterator[tuple[str, Ints]]:
    """Each language with the ranges of its pairs."""
    if lang:
        yield lang, pairs.ranges
        return
    bits, votes = pairs.table.languages(), np.zeros((len(pairs.ranges), len(languages())), np.int32)
    support.vote_languages(pairs.tokens.form, bits, pairs.ranges, np.zeros(len(bits), np.int32), votes)
    chosen = votes.argmax(axis=1)
    for number in sorted(set(chosen.tolist())):
        yield languages()[number].lang, pairs.ranges[chosen == number]


def _judge(pairs: Pairs, lang: str, ranges: Ints, faults: Ints) -> tuple[Ints, Ints]:
    """The sentences and the numbers of the pairs that have these ranges."""
    form, start, end, role = pairs.tokens
    sides = np.concatenate([ranges[:, :2], ranges[:, 2:]])
    lengths = sides[:, 1] - sides[:, 0]
    own = form if len(ranges) == len(pairs.ranges) else form[expand_ranges(sides[:, 0], lengths)[0]]
    facts, values, senses = pairs.table.facts(lang, own)
    if not pairs.text.isascii():
        mark_unspaced_words(pairs, profile_of(lang), ranges, facts)

    sense, heads = np.empty((2, len(form)), np.int32)
    count = roles.mark_sentences(form, start, end, facts, sides, role, sense, heads)
    numbers, amounts = np.empty((count, roles.PER + 1), np.int64), np.empty(count)
    count = roles.read_numbers((form, start, end), facts, values, heads[:count], role, numbers, amounts)
    numbered = numbers, amounts, numbers[:count, roles.FIRST].searchsorted(ranges)

    scratch = np.zeros(senses, np.int32), np.zeros((support.SCRATCH_ROWS, lengths.max() + 1), np.int32)
    sentences = np.empty((lengths[len(ranges) :].sum(), support.CHANGES + 1), np.int64)
    found = support.judge_sentences((role, sense), ranges, numbered, scratch, faults, sentences)
    return sentences[:found], numbers[:count]


def _mark_markup(pairs: Pairs) -> None:
    """Mark the targets' list numbers, citation marks and Markdown."""
    _, start, end, role = pairs.tokens
    ranges = [each.span() for each in _MARKUP.finditer(pairs.text, end[pairs.split - 1]) if each[0] != "\n"]
    for low, high in start.searchsorted(np.array(ranges, np.int32)).reshape(-1, 2).tolist():
        role[low + (pairs.text[start[low]] in ".:") : high] |= (
            roles.MARKUP
        )  # those end the text before a list
