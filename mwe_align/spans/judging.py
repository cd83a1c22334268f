"""How good a model's outputs are, beside their targets and sources. It needs no model, and knows no task."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from mwe_align.formats.corpora.several_texts import separate_texts
from mwe_align.spans.words import WORD_OR_MARK
from mwe_align.text.spelling import fold_case

_LACKING = 0.05  # a rarer lack in the source is a slip in the data
_LEAST_SHARE = 0.01  # so that the words decide between outputs whose spans all stray


class Judgement(NamedTuple):
    """Counts over some outputs. In Chinese or Thai, a word is a character."""

    outputs: int
    words: int
    target_words: int
    shared_words: int
    spans: int  # runs of words that should be copies
    stray_spans: int  # those that are in no source, nor in the target

    @property
    def word_f1(self) -> float:
        return 200 * self.shared_words / max(self.words + self.target_words, 1)

    @property
    def score(self) -> float:
        """`word_f1`, less the share of the spans that stray."""
        # Where outputs seldom copy, the share of a handful of spans would be mostly luck.
        return self.word_f1 * max(1 - self.stray_spans / max(self.spans, self.outputs), _LEAST_SHARE)


def own_words(pairs: Iterable[Sequence[str]]) -> set[str]:
    """The words that targets use even where their source lacks them. A model should copy all others.

    >>> sorted(own_words([("Ada was born in Leeds.", "Ada; Leeds; birthplace")]))
    [';', 'birthplace']
    """
    used, lacking = Counter[str](), Counter[str]()
    for source, target in pairs:
        words = set(_words(target))
        used.update(words)
        lacking.update(words.difference(_words(source)))
    return {word for word, count in lacking.items() if count > _LACKING * used[word]}


def judge(pairs: Iterable[Sequence[str]], outputs: Iterable[str], own: set[str]) -> Judgement:
    """Compare each pair's output with its target, and look for its spans in its sources.

    >>> judge([("Ada was born in Leeds.", "Ada; Leeds")], ["Ada; New Leeds"], own={";"})
    Judgement(outputs=1, words=4, target_words=3, shared_words=3, spans=2, stray_spans=1)
    """
    counts = []
    for (source, target), output in zip(pairs, outputs, strict=True):
        words, wanted = _words(output), _words(target)
        known = "\n".join(_spaced(_words(text)) for text in [*separate_texts(source), target])
        spans = [_spaced(run) for is_own, run in groupby(words, own.__contains__) if not is_own]
        shared = (Counter(words) & Counter(wanted)).total()
        counts.append((len(words), len(wanted), shared, len(spans), sum(span not in known for span in spans)))
    return Judgement(len(counts), *map(sum, zip(*counts, strict=True)))


def _words(text: str) -> list[str]:
    return [fold_case(word) for word in WORD_OR_MARK.findall(text)]


def _spaced(words: Iterable[str]) -> str:
    return f" {' '.join(words)} "
