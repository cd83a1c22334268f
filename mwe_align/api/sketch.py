"""`sketch`: what goes with a word."""

import shutil
from collections.abc import Sequence
from dataclasses import fields
from itertools import chain
from typing import Unpack

from mwe_align.api.corpus import CorpusLike, CorpusSource, Loader, check_files, inputs_of
from mwe_align.api.inputs import FilePath
from mwe_align.api.keywords import TextKeywords, with_keywords
from mwe_align.api.overwriting import anchored, files_named
from mwe_align.api.saving import save_result
from mwe_align.api.signature import analysis_signature
from mwe_align.base.arguments import path_of
from mwe_align.base.entry import Collocate, Entries
from mwe_align.base.errors import InputError, notices
from mwe_align.base.settings import (
    MIN_COUNT,
    PARTS_OF_SPEECH,
    SKETCH_FORMATS,
    Mining,
    check_choice,
    check_range,
)
from mwe_align.formats.results.writers import result_format
from mwe_align.formats.writing import open_output
from mwe_align.patterns.words import has_tags
from mwe_align.workbench.sketch.collocates import Collocations
from mwe_align.workbench.sketch.compounds import parts_of_compound, with_compounds
from mwe_align.workbench.sketch.holding import rows_holding
from mwe_align.workbench.sketch.node import find_node
from mwe_align.workbench.sketch.showing import Sketched
from mwe_align.workbench.sketch.sketch import grouped, usual_min_count

SCREEN_ROWS, PAGE_ROWS = 10, 25  # of each group, unless `top` is given


class Sketch(list[Collocate]):
    """The rows of `mwe sketch`, group by group and best first. `str()` gives what a terminal shows."""

    def __init__(self, sketched: Sketched, top: int | None, paths: Sequence[str]) -> None:
        super().__init__(sketched.rows(top))
        self._sketched, self._top, self._paths = sketched, top, paths

    def __str__(self) -> str:
        return self._sketched.as_text(self._top or SCREEN_ROWS, shutil.get_terminal_size((120, 24)).columns)

    def save(self, path: FilePath, *, format: str | None = None) -> None:
        """Write it as "tsv", "csv", "jsonl" or "html", by default in the format that the suffix names."""
        output = path_of(path, "path")
        format = result_format(format, output, SKETCH_FORMATS)
        check_files(output, self._paths)
        if format == "html":
            with open_output(output) as file:
                file.write(self._sketched.as_page(self._top or PAGE_ROWS))
            return
        has_versus = len(self._sketched.words) > 1
        names = [each.name for each in fields(Collocate) if has_versus or "versus" not in each.name]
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
    **keywords: Unpack[TextKeywords],
) -> Sketch:
    """A word's collocates by grammatical relation, and the expressions and frames that hold it.

    `pos` is "noun", "verb", "adjective" or "adverb", by default the word's commonest. `versus` is another
    word to compare it with. `top` is the most rows in each group.
    """
    return sketch_in(Loader.of(keywords, corpus), corpus, word, pos, versus, top, min_count)


def sketch_in(
    loader: Loader,
    source: CorpusSource,
    word: str,
    pos: str | None,
    versus: str | None,
    top: int | None,
    min_count: int | None,
) -> Sketch:
    """`sketch`, for any source of a corpus."""
    _check(word, pos, versus, top, min_count)
    corpus = loader.load_for_mining(source)
    if not has_tags(corpus):
        raise InputError(
            f"a sketch needs parts of speech, and the text has none as {corpus.lang}; "
            "give a --lang that has a tagger, a --model, or CoNLL-U"
        )
    joined = with_compounds(corpus)
    node = find_node(joined, word, None if pos is None else PARTS_OF_SPEECH.index(pos))
    nodes = [node] if versus is None else [node, find_node(joined, versus, node.pos)]
    mining = Mining(min_count=max(min_count or MIN_COUNT, 2))
    parts = parts_of_compound(corpus, joined, node.lemma)
    holding = rows_holding(corpus, parts, node.pos, mining, loader.workers)
    listed = loader.workers.start(lambda: list(holding) if versus is None else [])
    sides = [Collocations(joined, each) for each in nodes]
    found = [each.all() for each in sides]
    least = [min_count or usual_min_count(each.frequency) for each in sides]
    pos = PARTS_OF_SPEECH[node.pos]
    title = " versus ".join(f"{each.word} ({pos}, {_times(each.frequency)})" for each in sides)
    counts = ",".join(map(str, least))
    signature = f"{analysis_signature(corpus.lang, corpus.analyser)} sketch min-count={counts}"
    notices.info(signature)
    groups = list(grouped([*found[0], *listed()], chain(*found[1:]), least))
    if not groups:
        notices.warning(f"{title} has no collocate that often; try more text, or a lower --min-count")
    sketched = Sketched(corpus, [each.word for each in sides], title, signature, groups)
    return Sketch(sketched, top, anchored([*inputs_of(source), *files_named(vars(loader.analysis))]))


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"


def _check(word: object, pos: str | None, versus: object, top: int | None, min_count: int | None) -> None:
    for each in word, "" if versus is None else versus:
        if not isinstance(each, str):
            raise InputError(
                f"the word is {type(each).__name__}, not a string; give it first, then the corpus"
            )
    if pos is not None:
        check_choice("pos", pos, PARTS_OF_SPEECH)
    for name, value in ("top", top), ("min_count", min_count):
        if value is not None:
            check_range(name, value, 1, 10**9)
