"""`evaluate`: a ranked list, or marked text, against gold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike, fspath
from typing import Unpack

from mwe_align.api.corpus import CorpusLike, CorpusSource, Loader
from mwe_align.api.inputs import LexiconLike, lexicon_of
from mwe_align.api.keywords import CorpusKeywords, GapKeywords, LexiconKeywords, mining_of, with_keywords
from mwe_align.base.arguments import items_of, plain
from mwe_align.base.errors import InputError, UsageError, notices
from mwe_align.base.settings import MIN_COUNT, PRECISION_DEPTHS, Gaps, check_range, language_code
from mwe_align.formats.lists.lexicons import LexiconRow, is_cupt, parse_lexicon, read_list_lines
from mwe_align.formats.reading import display_name
from mwe_align.marking.evaluation.parseme import score_cupt

Figures = dict[str, dict[str, float]]  # by the scope, and then by the column of the command


class EvaluateKeywords(CorpusKeywords, GapKeywords, LexiconKeywords, total=False):
    encoding: str
    min_length: int


@with_keywords
def evaluate(
    gold: LexiconLike,
    result: LexiconLike,
    *,
    top: int | None = None,
    at: int | Iterable[int] | None = None,
    corpus: CorpusLike | None = None,
    min_count: int | None = None,
    **keywords: Unpack[EvaluateKeywords],
) -> Figures:
    """The figures of `mwe evaluate`, by scope and then by column: `figures["all"]["ap"]`.

    `gold` and `result` are each a path, entries or strings; `gold` may also be "wordnet". A list, best first,
    has the scopes "all" and "gappy". Two .cupt files have those of PARSEME. `at` gives the depths for
    precision, by default 10, 100 and 1000. With `corpus`, gold must occur `min_count` times there.
    """
    given = items_of(at, "at", in_any_order=True) if isinstance(at, Iterable) else [at]
    depths = None if at is None else list(dict.fromkeys(map(plain, given)))
    for name, value in [("top", top), ("min_count", min_count), *(("at", depth) for depth in depths or ())]:
        if value is not None:
            check_range(name, value, 1, 10**12)
    loader, mining = Loader.of(keywords, corpus), mining_of(keywords)
    evaluation = Evaluation(loader, mining.gaps, top, depths, corpus, min_count, mining.min_length)
    return evaluation.figures(gold, result)


@dataclass(frozen=True)
class Evaluation:
    """The settings of `evaluate`. None stands for one that was not given."""

    loader: Loader
    gaps: Gaps
    top: int | None
    depths: Sequence[int] | None
    corpus: CorpusSource | None
    min_count: int | None
    min_length: int  # of the gold that counts

    def __post_init__(self) -> None:
        if self.min_count is not None and self.corpus is None:
            raise UsageError("--min-count needs --corpus")
        if self.loader.where and self.corpus is None:
            raise UsageError("--where needs --corpus")

    def figures(self, gold: LexiconLike, result: LexiconLike) -> Figures:
        """Score a .cupt file as marked text, and anything else as a ranked list."""
        reading = self.loader.reading
        if not isinstance(result, str | PathLike):
            return self._of_list(gold, lexicon_of(result, reading, "result").entries)
        path = fspath(result)
        lines = read_list_lines(path, reading)
        if is_cupt(path, lines):
            return self._of_marked_text(gold, display_name(path), lines)
        return self._of_list(gold, parse_lexicon(path, lines, reading.lexicon_field, True).entries)

    def _of_marked_text(self, gold: LexiconLike, name: str, lines: Sequence[str]) -> Figures:
        if self.corpus is not None or self.top or self.depths is not None:
            raise UsageError("--corpus, --top and --at are for ranked lists, not for a .cupt RESULT")
        path, gold_lines = "gold", []
        if isinstance(gold, str | PathLike):
            path = fspath(gold)
            gold_lines = [] if _is_wordnet(gold) else read_list_lines(path, self.loader.reading)
        if not is_cupt(path, gold_lines):
            raise InputError(f"{display_name(path)}: is no .cupt file, but RESULT is; give gold of that text")
        tallies = score_cupt(display_name(path), gold_lines, name, lines)
        return {scope: tally.figures() for scope, tally in tallies.items()}

    def _of_list(self, gold: LexiconLike, ranked: Sequence[LexiconRow]) -> Figures:
        # These load a lemmatiser, which marked text does without.
        from mwe_align.marking.evaluation.gold import attested, gold_of, read_wordnet
        from mwe_align.marking.evaluation.ranked import score_list

        lexicon = read_wordnet() if _is_wordnet(gold) else lexicon_of(gold, self.loader.reading, "gold", True)
        if self.corpus is None:
            wanted = gold_of(lexicon, language_code(self.loader.analysis.lang), self.min_length)
        else:
            lang, parts = self.loader.in_parts(self.corpus)
            whole, least = gold_of(lexicon, lang, self.min_length), self.min_count or MIN_COUNT
            wanted = attested(whole, parts, least, self.gaps)
            notices.info(
                f"{len(wanted.entries):,} of {len(whole.entries):,} gold entries occur {least} times or more"
            )
        depths = PRECISION_DEPTHS if self.depths is None else self.depths
        return {
            scope: tally.figures()
            | {f"p@{depth}": tally.precision_at(depth) for depth in depths}
            | {"ap": tally.average_precision}
            for scope, tally in score_list(wanted, ranked[: self.top]).items()
        }


def _is_wordnet(gold: LexiconLike) -> bool:
    return isinstance(gold, str) and gold.lower() == "wordnet"
