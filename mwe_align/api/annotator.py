"""`Annotator`: a lexicon that is ready to be found in texts, one at a time or in batches."""

import functools
import json
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path
from typing import Any, TypeVar, Unpack, cast

from mwe_align.api.annotate import annotated_text, check_marked_output, marking_of, search_of
from mwe_align.api.corpus import CorpusLike, Loader, inputs_of, paths_of
from mwe_align.api.inputs import FilePath, LexiconLike, Texts, lexicon_of, running_texts
from mwe_align.api.keywords import (
    GapKeywords,
    LexiconKeywords,
    TextKeywords,
    given_for,
    reading_of,
    with_keywords,
    workers_of,
)
from mwe_align.api.overwriting import anchored, check_apart, files_named
from mwe_align.base.arguments import path_of, texts_unless_files
from mwe_align.base.errors import InputError
from mwe_align.base.garbage import seldom_collecting
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import ANY_LANGUAGE, Analysis, Gaps, Mining, check_range, language_code
from mwe_align.formats.carrying import packed_file, packed_language, unpacked
from mwe_align.formats.corpora.sources import Reading, passages_from_texts
from mwe_align.formats.corpora.token_lists import TokenList
from mwe_align.formats.lists.lexicons import NO_LEXICON, NO_SCORE, Lexicon, LexiconRow, cupt_lexicon
from mwe_align.formats.naming import bare_name, is_located
from mwe_align.formats.writing import open_output
from mwe_align.marking.joining import Edit, Joining, apply_edits, edits_of
from mwe_align.marking.marked import MarkedPassage, mark
from mwe_align.marking.marking import marker_of
from mwe_align.patterns.words import grammar_of
from mwe_align.text.analysis.analyser import Analyser

FORMAT_VERSION = 2  # of what a pickle holds. One that needs nothing new is still of version 1.
Text = TypeVar("Text", str, list[str])


@dataclass(frozen=True)
class Match:
    """One occurrence of a lexicon's entry in a text."""

    expression: str  # as the lexicon has it
    kind: str  # empty if the lexicon has none
    spans: tuple[tuple[int, int], ...]  # of each run of words between gaps, in characters or a list's tokens


class AnnotatorKeywords(TextKeywords, GapKeywords, LexiconKeywords, total=False):
    encoding: str
    min_length: int
    kind: str | Iterable[str]
    built_in: bool


class Annotator:
    """Finds expressions in text, in any inflection and across gaps, as `mwe find` and `mwe annotate` do.

    `lexicon` is the result of `extract`, a table of it, some strings, or the path of any lexicon. Without
    one, the built-in lexicon and judge are used. With `built_in=True`, it adds to those.
    A text is a string or a list of tokens. An Annotator can be pickled, and shared between threads.
    """

    @with_keywords
    def __init__(self, lexicon: LexiconLike | None = None, **keywords: Unpack[AnnotatorKeywords]) -> None:
        listed = NO_LEXICON if lexicon is None else lexicon_of(lexicon, reading_of(keywords))
        search = search_of(keywords)
        settings = given_for(Analysis, keywords) | given_for(Gaps, keywords) | given_for(Reading, keywords)
        added = {"kind": search.kinds, "built_in": search.built_in or lexicon is None}
        added = {name: value for name, value in added.items() if value}
        settings |= given_for(Mining, keywords) | added
        settings |= {"jobs": workers_of(keywords).jobs, "progress": bool(keywords.get("progress"))}
        if settings.get("model") and Path(settings["model"]).exists():
            settings["model"] = str(Path(settings["model"]).absolute())  # for any working folder
        paths: dict[str, str] = {}
        files: dict[str, Any] = {}
        if grammar := settings.get("grammar"):
            grammar_of(Gaps(grammar=grammar), ANY_LANGUAGE)  # so that a fault is told of the user's own file
            paths["grammar"], files["grammar"] = anchored([grammar])[0], packed_file(grammar)
        if "lang" in settings and is_located(folder := language_code(settings["lang"])):
            paths["lang"], files["lang"] = folder, packed_language(folder)
        settings |= {name: bare_name(path) for name, path in paths.items()}
        state = {
            "format_version": FORMAT_VERSION if files or added else 1,
            "name": bare_name(listed.name),
            "settings": settings,
            "files": files,
            "rejected": [row[:3] for row in listed.rejected if search.built_in],
        }
        rows = {"rows": [row[:3] for row in listed.entries], "scores": [row.score for row in listed.entries]}
        self._state = json.dumps(state | ({"cupt": listed.cupt} if listed.cupt else rows))
        self._engine = _Engine(self._state, listed.name, paths)
        self._inputs = anchored(files_named({"lexicon": lexicon, **keywords}))

    def find(self, text: str | Sequence[str]) -> list[Match]:
        """The matches in one text, in its order. No two share a word."""
        return self._find(_several([text], "text"), Workers(1))[0]

    def join(
        self, text: Text, *, close_gaps: bool = False, delimiter: str = "_", lemmas: bool = False
    ) -> Text:
        """The text with each match's words joined by `delimiter`.

        `close_gaps` makes `gave it up` into `gave_up it`, and `lemmas` makes `took place` into `take_place`.
        """
        joining = Joining(close_gaps, delimiter, lemmas)
        return cast(Text, self._join(_several([text], "text"), joining, Workers(1))[0])

    @seldom_collecting()
    def find_batch(self, texts: Texts) -> list[list[Match]]:
        """`find` for each text, and many times as fast."""
        return self._find(_several(texts), self._engine.workers)

    @seldom_collecting()
    def join_batch(
        self, texts: Iterable[Text], *, close_gaps: bool = False, delimiter: str = "_", lemmas: bool = False
    ) -> list[Text]:
        """`join` for each text, and many times as fast."""
        return self._join(_several(texts), Joining(close_gaps, delimiter, lemmas), self._engine.workers)

    def write(
        self,
        corpus: CorpusLike,
        path: FilePath,
        *,
        format: str | None = None,
        close_gaps: bool = False,
        delimiter: str = "_",
        lemmas: bool = False,
        where: str | Iterable[str] | Mapping[str, Any] = (),
    ) -> None:
        """Write a corpus with its matches. `format` is "cupt", "bio", "jsonl", "joined", "text" or "html"."""
        output, engine, joining = path_of(path, "path"), self._engine, Joining(close_gaps, delimiter, lemmas)
        marking = marking_of(engine.search, format, output, paths_of(corpus), joining)
        check_marked_output(output, paths_of(corpus), marking)
        check_apart(output, [*self._inputs, *inputs_of(corpus)])
        texts, _ = annotated_text(
            engine.lexicon, Loader.of({**engine.keywords, "where": where}), corpus, marking
        )
        with seldom_collecting(), open_output(output) as file:
            file.writelines(texts)

    def __repr__(self) -> str:
        engine = self._engine
        built_in = "the built-in lexicon and " * engine.search.built_in
        return f"<Annotator of {built_in}{len(engine.lexicon.entries):,} entries, lang={engine.lang}>"

    def __getstate__(self) -> str:
        return self._state

    def __setstate__(self, state: str) -> None:
        self._state, self._engine = state, _unpickled_engine(state)
        self._inputs = files_named(self._engine.keywords)

    def _find(self, texts: Sequence[str], workers: Workers) -> list[list[Match]]:
        found: list[list[Match]] = [[] for _ in texts]
        for marked in self._engine.mark(texts, workers):
            start, end = marked.start, marked.end
            for entry, runs in marked.matches:
                number, shift = _text_at(marked, start[runs[0][0]])
                spans = tuple([(start[low] - shift, end[high - 1] - shift) for low, high in runs])
                if isinstance(text := texts[number], TokenList):
                    spans = tuple([text.span(*each) for each in spans])
                found[number].append(Match(entry.expression, entry.kind, spans))
        return found

    def _join(self, texts: Sequence[str], joining: Joining, workers: Workers) -> list[Any]:
        edits: list[list[Edit]] = [[] for _ in texts]
        for marked in self._engine.mark(texts, workers):
            for low, high, new in edits_of(marked, joining):
                number, shift = _text_at(marked, low)
                edits[number].append((low - shift, high - shift, new))
        edit: Any = TokenList.edited if texts and isinstance(texts[0], TokenList) else apply_edits
        return list(map(edit, texts, edits))


class _Engine:
    """All that an Annotator builds from its state, and that a pickle leaves out."""

    def __init__(self, state: str, name: str = "", paths: Mapping[str, str] | None = None) -> None:
        """`name` and `paths` are the lexicon's and the carried files', if those are still at hand."""
        stored = json.loads(state)
        if stored["format_version"] > FORMAT_VERSION:
            raise InputError("this Annotator was pickled by a later mwe-align; upgrade to load it")
        name, settings, files = name or stored["name"], stored["settings"], stored.get("files", {})
        paths = paths or {key: unpacked(settings[key], content) for key, content in files.items()}
        self.keywords: Mapping[str, Any] = settings | paths
        self._loader, self.search = Loader.of(self.keywords), search_of(self.keywords)
        check_range("min_length", self.search.min_length, 1, Mining.max_length)
        self.workers = self._loader.workers
        if "cupt" in stored:
            self.lexicon = cupt_lexicon(name, stored["cupt"])
        else:
            # Earlier releases stored no scores, and further cells that marking does not need.
            rows = zip(stored["rows"], stored.get("scores", repeat(NO_SCORE)), strict=False)
            entries = [LexiconRow._make([*row[:3], "", score]) for row, score in rows]
            self.lexicon = Lexicon(
                name, entries, rejected=[LexiconRow(*row) for row in stored.get("rejected", ())]
            )
        self._analyser = functools.cache(Analyser)  # one for strings, and one for lists of tokens
        self.lang = self._analyser(self._loader.analysis).lang
        grammar_of(self.search.gaps, self.lang)  # so that a bad file is refused now
        self._marker = marker_of(self.lexicon, self.lang, self.search)
        self._lock = threading.Lock()  # the analyser's vocabularies grow as it reads

    def mark(self, texts: Sequence[str], workers: Workers) -> Iterator[MarkedPassage]:
        """The texts, gathered into passages, with their matches."""
        if not any(map(str.strip, texts)):
            return
        with self._lock:
            try:
                passages = passages_from_texts(texts, self._loader.reading.layout)
                analyser = self._analyser(self._loader.analysis_for(texts[0]))
                yield from mark(analyser.stream(passages, workers), self._marker)
            except BaseException:  # such as Ctrl-C, which may leave the analyser's tables half filled
                self._analyser.cache_clear()
                raise


# A pool of processes sends the Annotator again with every task.
_unpickled_engine = functools.lru_cache(maxsize=4)(_Engine)


def _several(texts: object, name: str = "texts") -> list[str]:
    return texts_unless_files(running_texts(texts, name), name)


def _text_at(marked: MarkedPassage, character: int) -> tuple[int, int]:
    """The number of the text that holds a character of the passage, from 0, and where that text starts."""
    line, offset = marked.lines.place_of(character)
    return line - 1, character - offset
