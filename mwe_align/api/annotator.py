"""`Annotator`: a lexicon that is ready to be found in strings, one at a time or in batches."""

import functools
import json
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

from mwe_align.api.annotate import annotated_text, check_marked_output, marking_of
from mwe_align.api.corpus import CorpusLike, Loader, inputs_of, paths_of
from mwe_align.api.inputs import FilePath, LexiconLike, lexicon_of, texts_of
from mwe_align.api.keywords import (
    GapKeywords,
    LexiconKeywords,
    TextKeywords,
    given_for,
    mining_of,
    reading_of,
    with_keywords,
    workers_of,
)
from mwe_align.api.overwriting import anchored, check_apart, files_named
from mwe_align.base.arguments import path_of, plain, texts_unless_files
from mwe_align.base.errors import InputError
from mwe_align.base.garbage import seldom_collecting
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import ANY_LANGUAGE, Analysis, Gaps, Mining, language_code
from mwe_align.formats.carrying import packed_file, packed_language, unpacked
from mwe_align.formats.corpora.sources import Reading, passages_from_texts
from mwe_align.formats.lists.lexicons import Lexicon, LexiconRow, cupt_lexicon
from mwe_align.formats.naming import bare_name, is_located
from mwe_align.formats.writing import open_output
from mwe_align.marking.joining import Edit, apply_edits, edits_of
from mwe_align.marking.marked import MarkedPassage, mark
from mwe_align.marking.marking import marker_of
from mwe_align.patterns.words import grammar_of
from mwe_align.text.analysis.analyser import Analyser

FORMAT_VERSION = 2  # of what a pickle holds. One that carries no files is still of version 1.


@dataclass(frozen=True)
class Match:
    """One occurrence of a lexicon's entry in a text."""

    expression: str  # as the lexicon has it
    kind: str  # empty if the lexicon has none
    spans: tuple[tuple[int, int], ...]  # the start and end in the text of each run of words between gaps


class AnnotatorKeywords(TextKeywords, GapKeywords, LexiconKeywords, total=False):
    encoding: str
    min_length: int


class Annotator:
    """Finds a lexicon's expressions in text, in any inflection and across gaps, as `mwe annotate` does.

    `lexicon` is the result of `extract`, a table of it, some strings, or the path of any lexicon.
    An Annotator can be pickled, and shared between threads.
    """

    @with_keywords
    def __init__(self, lexicon: LexiconLike, **keywords: Unpack[AnnotatorKeywords]) -> None:
        listed = lexicon_of(lexicon, reading_of(keywords))
        settings = given_for(Analysis, keywords) | given_for(Gaps, keywords) | given_for(Reading, keywords)
        settings |= given_for(Mining, keywords)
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
            "format_version": FORMAT_VERSION if files else 1,
            "name": bare_name(listed.name),
            "settings": settings,
            "files": files,
        }
        self._state = json.dumps(
            state | ({"cupt": listed.cupt} if listed.cupt else {"rows": [row[:3] for row in listed.entries]})
        )
        self._engine = _Engine(self._state, listed.name, paths)
        self._inputs = anchored(files_named({"lexicon": lexicon, **keywords}))

    def find(self, text: str) -> list[Match]:
        """The matches in one text, in its order. No two share a word."""
        return self._find(_one(text, "find"), Workers(1))[0]

    def join(self, text: str, *, close_gaps: bool = False) -> str:
        """The text with each match's words joined by `_`. `close_gaps` makes `gave it up` `gave_up it`."""
        return self._join(_one(text, "join"), close_gaps, Workers(1))[0]

    @seldom_collecting()
    def find_batch(self, texts: Iterable[str]) -> list[list[Match]]:
        """`find` for each text, and many times as fast."""
        return self._find(_several(texts), self._engine.workers)

    @seldom_collecting()
    def join_batch(self, texts: Iterable[str], *, close_gaps: bool = False) -> list[str]:
        """`join` for each text, and many times as fast."""
        return self._join(_several(texts), close_gaps, self._engine.workers)

    def write(
        self, corpus: CorpusLike, path: FilePath, *, format: str | None = None, close_gaps: bool = False
    ) -> None:
        """Write a whole corpus with its matches. `format` is "cupt", "bio", "jsonl" or "joined"."""
        output, engine = path_of(path, "path"), self._engine
        marking = marking_of(engine.gaps, engine.min_length, format, output, close_gaps)
        check_marked_output(output, paths_of(corpus), marking)
        check_apart(output, [*self._inputs, *inputs_of(corpus)])
        texts, _ = annotated_text(engine.lexicon, Loader.of(engine.keywords), corpus, marking)
        with seldom_collecting(), open_output(output) as file:
            file.writelines(texts)

    def __repr__(self) -> str:
        return f"<Annotator of {len(self._engine.lexicon.entries):,} entries, lang={self._engine.lang}>"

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
                found[number].append(Match(entry.expression, entry.kind, spans))
        return found

    def _join(self, texts: Sequence[str], close_gaps: bool, workers: Workers) -> list[str]:
        joined = list(texts)
        for marked in self._engine.mark(texts, workers):
            edits: dict[int, list[Edit]] = {}
            for low, high, new in edits_of(marked, close_gaps):
                number, shift = _text_at(marked, low)
                edits.setdefault(number, []).append((low - shift, high - shift, new))
            for number, own in edits.items():
                joined[number] = apply_edits(texts[number], own)
        return joined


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
        self._loader, mining = Loader.of(self.keywords), mining_of(self.keywords)
        self.gaps, self.min_length = mining.gaps, mining.min_length
        self.workers = self._loader.workers
        if "cupt" in stored:
            self.lexicon = cupt_lexicon(name, stored["cupt"])
        else:
            # A row may have further cells, which marking does not need.
            self.lexicon = Lexicon(name, [LexiconRow(*row[:3]) for row in stored["rows"]])
        self._analyser = Analyser(self._loader.analysis)
        self.lang = self._analyser.lang
        grammar_of(self.gaps, self.lang)  # so that a bad file is refused now
        self._marker = marker_of(self.lexicon, self.lang, self.gaps, self.min_length)
        self._lock = threading.Lock()  # the analyser's vocabularies grow as it reads

    def mark(self, texts: Sequence[str], workers: Workers) -> Iterator[MarkedPassage]:
        """The texts, gathered into passages, with their matches."""
        if not any(map(str.strip, texts)):
            return
        with self._lock:
            try:
                passages = passages_from_texts(texts, self._loader.reading.layout)
                yield from mark(self._analyser.stream(passages, workers), self._marker)
            except BaseException:  # such as Ctrl-C, which may leave the analyser's tables half filled
                self._analyser = Analyser(self._loader.analysis)
                raise


# A pool of processes sends the Annotator again with every task.
_unpickled_engine = functools.lru_cache(maxsize=4)(_Engine)


def _one(text: object, method: str) -> list[str]:
    if isinstance(text := plain(text), Iterable) and not isinstance(text, str | bytes):
        raise InputError(f"text: is {type(text).__name__}, not a string; give several to {method}_batch")
    return _several([text], "text")


def _several(texts: object, name: str = "texts") -> list[str]:
    return texts_unless_files(texts_of(texts, name), name)


def _text_at(marked: MarkedPassage, character: int) -> tuple[int, int]:
    """The number of the text that holds a character of the passage, from 0, and where that text starts."""
    line, offset = marked.place_of(character)
    return line - 1, character - offset
