"""`sketch`: what goes with a word."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from itertools import chain
from typing import Unpack

from mwe_align.api.corpus import CorpusLike, CorpusSource, Loader, check_files, inputs_of
from mwe_align.api.inputs import FilePath
from mwe_align.api.keywords import CorpusKeywords, with_keywords
from mwe_align.api.overwriting import anchored, files_named
from mwe_align.api.saving import save_result
from mwe_align.api.signature import analysis_signature
from mwe_align.base.arguments import path_of
from mwe_align.base.entry import Collocate, Entries
from mwe_align.base.errors import InputError, notices
from mwe_align.base.settings import (
    COLLOCATION_MEASURES,
    MAX_WINDOW,
    MIN_COUNT,
    PARTS_OF_SPEECH,
    SKETCH_FORMATS,
    Mining,
    check_choice,
    check_range,
)
from mwe_align.formats.results.writers import result_format
from mwe_align.formats.writing import open_output, screen_width
from mwe_align.patterns.words import has_tags
from mwe_align.workbench.sketch.collocates import NearWords, RelatedWords
from mwe_align.workbench.sketch.headwords import lemmas_behind, with_compounds, with_plain_degrees
from mwe_align.workbench.sketch.holding import rows_holding
from mwe_align.workbench.sketch.node import OTHER_POS, find_node
from mwe_align.workbench.sketch.page import sketch_page
from mwe_align.workbench.sketch.showing import Sketched
from mwe_align.workbench.sketch.sketch import grouped, usual_min_count

SCREEN_ROWS, PAGE_ROWS = 10, 25  # of each group, unless `top` is given
_FOR_WINDOW = 3  # times as many, as that is the only group


class Sketch(list[Collocate]):
    """The rows of `mwe sketch`, group by group and best first. `str()` gives what a terminal shows."""

    def __init__(self, sketched: Sketched, top: int | None, paths: Sequence[str]) -> None:
        super().__init__(sketched.rows(top))
        self._sketched, self._top, self._paths = sketched, top, paths
        self._times = _FOR_WINDOW if sketched.window else 1

    def __str__(self) -> str:
        return self._sketched.as_text(self._top or SCREEN_ROWS * self._times, screen_width())

    def save(self, path: FilePath, *, format: str | None = None) -> None:
        """Write it as "tsv", "csv", "jsonl" or "html", by default in the format that the suffix names."""
        output = path_of(path, "path")
        format = result_format(format, output, SKETCH_FORMATS)
        check_files(output, self._paths)
        if format == "html":
            with open_output(output) as file:
                file.write(sketch_page(self._sketched, self._top or PAGE_ROWS * self._times))
            return
        names = self._sketched.columns
        save_result([Entries({name: [getattr(row, name) for row in self] for name in names})], output, format)


@with_keywords
def sketch(
    word: str,
    corpus: CorpusLike,
    *,
    pos: str | None = None,
    versus: str | None = None,
    top: int | None = None,
    min_count: int | None = None,
    window: int | None = None,
    rank_by: str = "logdice",
    **keywords: Unpack[CorpusKeywords],
) -> Sketch:
    """A word's collocates by grammatical relation, and the expressions and frames that hold it.

    `pos` is "noun", "verb", "adjective" or "adverb", by default the word's commonest. `versus` is another
    word to compare it with. `top` is the most rows in each group. With `window`, the collocates are the words
    within so many of it, which needs no tags. `rank_by` is "logdice", "pmi", "tscore" or "loglik".
    """
    choices = Sketching(word, pos, versus, top, min_count, window, rank_by)
    return sketch_in(Loader.of(keywords, corpus), corpus, choices)


@dataclass(frozen=True)
class Sketching:
    """The arguments of `sketch`."""

    word: str
    pos: str | None
    versus: str | None
    top: int | None
    min_count: int | None
    window: int | None
    rank_by: str

    def __post_init__(self) -> None:
        for each in self.word, "" if self.versus is None else self.versus:
            if not isinstance(each, str):
                raise InputError(
                    f"the word is {type(each).__name__}, not a string; give it first, then the corpus"
                )
        if self.pos is not None:
            check_choice("pos", self.pos, PARTS_OF_SPEECH)
        check_choice("rank_by", self.rank_by, COLLOCATION_MEASURES)
        for name, most in ("top", 10**9), ("min_count", 10**9), ("window", MAX_WINDOW):
            if (value := getattr(self, name)) is not None:
                check_range(name, value, 1, most)


def sketch_in(loader: Loader, source: CorpusSource, choices: Sketching) -> Sketch:
    """`sketch`, for any source of a corpus."""
    word, pos, versus, top, min_count, window, rank_by = astuple(choices)
    corpus = loader.load_for_mining(source)
    if (pos or not window) and not has_tags(corpus):
        raise InputError(
            f"a sketch needs parts of speech, and the text has none as {corpus.lang}; "
            "give --window 5 without --pos, a --lang that has a tagger, a --model, or CoNLL-U"
        )
    joined = with_plain_degrees(with_compounds(corpus))
    node = find_node(joined, word, PARTS_OF_SPEECH.index(pos) if pos else OTHER_POS if window else None)
    nodes = [node] if versus is None else [node, find_node(joined, versus, node.pos)]
    mining = Mining(min_count=max(min_count or MIN_COUNT, 2))
    holding = rows_holding(
        corpus, lemmas_behind(corpus, joined, node.lemma), node.pos, mining, loader.workers
    )
    listed = loader.workers.start(lambda: list(holding) if versus is None and not window else [])
    sides = [NearWords(joined, each, window) if window else RelatedWords(joined, each) for each in nodes]
    found = [each.all() for each in sides]
    least = [min_count or usual_min_count(each.frequency) for each in sides]
    as_pos = "" if node.pos == OTHER_POS else f"{PARTS_OF_SPEECH[node.pos]}, "
    title = " versus ".join(f"{each.word} ({as_pos}{_times(each.frequency)})" for each in sides)
    settings = {"min-count": least, "window": [window] * bool(window), "where": loader.where}
    settings["rank-by"] = [rank_by] * (rank_by != "logdice")
    stated = " ".join(f"{name}={','.join(map(str, values))}" for name, values in settings.items() if values)
    notices.info(signature := analysis_signature(corpus.lang, corpus.analyser, "sketch", stated))
    groups = list(grouped([*found[0], *listed()], chain(*found[1:]), least, rank_by))
    if not groups:
        notices.warning(f"{title} has no collocate that often; try more text, or a lower --min-count")
    sketched = Sketched(corpus, [each.word for each in sides], title, signature, groups, rank_by, window)
    return Sketch(sketched, top, anchored([*inputs_of(source), *files_named(vars(loader.analysis))]))


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"
