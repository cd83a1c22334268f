"""The scores of the PARSEME shared task, edition 1.1, for one .cupt file against another."""

from collections.abc import Collection, Iterable, Iterator
from itertools import zip_longest

import numpy as np

from mwe_align.base.errors import InputError
from mwe_align.formats.corpora.cupt import CuptSentence, read_cupt
from mwe_align.marking.evaluation.tally import Tally

Expressions = Collection[frozenset[int]]  # those of one sentence, each as the places of its words
_SCORES = ("mwe-based", "token-based", "discontinuous")
_REMEDY = "annotate the gold file itself, so that both have the same sentences and words"


def score_cupt(gold: str, gold_lines: Iterable[str], result: str, lines: Iterable[str]) -> dict[str, Tally]:
    """The Tally of each scope, from the lines of two .cupt files. `gold` and `result` are their names."""
    scores = score_sentences(_paired(gold, read_cupt(gold, gold_lines), result, read_cupt(result, lines)))
    if not scores["mwe-based"].gold:
        raise InputError(f"{gold}: marks no expression; give the gold file first, and not a blind one")
    return scores


def score_sentences(sentences: Iterable[tuple[Expressions, Expressions]]) -> dict[str, Tally]:
    """The Tally of each scope, from each sentence's gold and predicted expressions. Repeats count once."""
    counts = np.zeros((len(_SCORES), 3), np.int64)
    for gold, predicted in ((set(gold), set(predicted)) for gold, predicted in sentences):
        groups = gold, predicted, gold & predicted
        counts += [
            [len(group) for group in groups],
            [sum(map(len, gold)), sum(map(len, predicted)), _shared_tokens(gold, predicted)],
            [sum(max(each) - min(each) >= len(each) for each in group) for group in groups],
        ]
    return {name: Tally(*row) for name, row in zip(_SCORES, counts.tolist(), strict=True)}


def _shared_tokens(gold: Expressions, predicted: Expressions) -> int:
    """How many tokens gold and predicted expressions share, under the best one-to-one pairing."""
    if not gold or not predicted:
        return 0
    from scipy.optimize import linear_sum_assignment  # slow to import, and lists need none of it

    shared = np.array([[len(one & other) for other in predicted] for one in gold])
    return int(shared[linear_sum_assignment(shared, maximize=True)].sum())


def _paired(
    gold_name: str, gold: Iterable[CuptSentence], name: str, result: Iterable[CuptSentence]
) -> Iterator[tuple[Expressions, Expressions]]:
    for wanted, given in zip_longest(gold, result):
        if given is None:
            raise InputError(f"{name}: ends before the sentence at {gold_name}:{wanted.line}; {_REMEDY}")
        if wanted is None:
            raise InputError(f"{name}:{given.line}: {gold_name} ends before this sentence; {_REMEDY}")
        forms = ([row["FORM"] for row in sentence.words] for sentence in (wanted, given))
        for number, (expected, found) in enumerate(zip_longest(*forms, fillvalue=""), 1):
            if expected != found:
                raise InputError(
                    f"{name}:{given.line}: word {number} is {found[:30]!r}, but {expected[:30]!r} "
                    f"at {gold_name}:{wanted.line}; {_REMEDY}"
                )
        yield _expressions(wanted), _expressions(given)


def _expressions(sentence: CuptSentence) -> Expressions:
    return [frozenset(marked.places) for marked in sentence.marked]
