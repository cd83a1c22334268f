"""Everything that can change a result, with its default and its limits."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from mwe_align.base.errors import InputError, UsageError

ANY_LANGUAGE = "xx"  # spaCy's code for it
PROFILE_FILE = "profile.toml"
MAX_GAP = 7
MAX_LENGTH = 12
MAX_FRAME_WORDS = 30
MAX_POINTS = 1000
MIN_COUNT = 5  # in a large corpus
SMALLER_MIN_COUNTS = {50_000: 2, 150_000: 3, 400_000: 4}  # below so many words
MINING_METHODS = ("align", "ngram")
MEASURES = ("score", "frequency", "tmi", "me", "rankratio", "loglik", "pmi", "logdice", "cvalue", "tscore")
COLLOCATION_MEASURES = ("logdice", "pmi", "tscore", "loglik")
KEYNESS_MEASURES = ("keyness", "keyness_loglik", "log_ratio")  # these need a reference corpus
FRAME_KIND, WORD_KIND, BUNDLE_KIND = "frame", "word", "bundle"
VERBAL_KINDS = ("verb-particle", "verb-object", "verb-preposition")
KINDS = (
    "noun",
    "name",
    *VERBAL_KINDS,
    "prepositional",
    "other",
    "function",
    FRAME_KIND,
    WORD_KIND,
    BUNDLE_KIND,
)
IDIOM_KIND = "idiom"
# Those of `find`. The judge's weights go by this order.
FOUND_KINDS = (IDIOM_KIND, *KINDS[: KINDS.index(FRAME_KIND)])
ACCEPTED, REJECTED = "accepted", "rejected"  # in the column `status` of a reviewed lexicon
LAYOUTS = ("auto", "lines", "wrapped")
BINARY_TABLE_FORMATS = ("xlsx", "parquet")
TABLE_FORMATS = ("jsonl", "csv", "tsv", "raw-tsv", *BINARY_TABLE_FORMATS)
MEMORY_FORMATS = ("tmx", "xliff", "po")
_PROSE_FORMATS = ("html", "markdown", "docx", "pdf", "srt", "tbx")
INPUT_FORMATS = ("auto", "text", *TABLE_FORMATS, "conllu", "vertical", *_PROSE_FORMATS, *MEMORY_FORMATS)
ALIGNMENT_METHODS = ("local", "lcs", "star")
TAG_RULES = ("joint", "paper", "none")
ANNOTATION_FORMATS = ("cupt", "bio", "jsonl", "joined", "text", "html")
RESULT_FORMATS = ("tsv", "csv", "jsonl", "xlsx", "tbx")
ENTRY_FORMATS = (*RESULT_FORMATS, "html")
SKETCH_FORMATS = ("tsv", "csv", "jsonl", "html")
PARTS_OF_SPEECH = ("noun", "verb", "adjective", "adverb")  # that a word may be sketched as
REUSE_FORMATS = ("tsv", "csv", "jsonl", "html")
MIN_WORDS, FEWEST_WORDS = 20, 4  # of a shared passage: by default, and at the least
FEW_WORDS = 5_000  # under this, a text is too short for statistics
UNCUT_WORDS = 500  # and under this, the model cannot tell noise at all
REPORT_ROWS = 10_000  # unless `top` is given
CONCORDANCE_SORTS = ("position", "left", "right", "filler")
CONCORDANCE_CONTEXT, MAX_CONTEXT = 80, 10_000  # characters on each side
MAX_GROUPS = 200  # values of the field of --by
MAX_WINDOW = 50  # words on each side
PRECISION_DEPTHS = (10, 100, 1000)


def check_range(name: str, value: int, low: int, high: int) -> None:
    """Raise InputError unless the setting `name` is a whole number from `low` to `high`."""
    if not isinstance(value, int) or isinstance(value, bool) or not low <= value <= high:
        raise InputError(f"{name} is {value!r}; give a whole number from {low} to {high:,}")


def check_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    """Raise InputError unless the setting `name` is one of the choices."""
    if value not in choices:
        raise InputError(f"{name} is {value!r}; give one of {', '.join(choices)}")


@dataclass(frozen=True)
class Analysis:
    """How text becomes tokens, lemmas and tags."""

    lang: str = "en"
    model: str | None = None
    pretokenized: bool = False


@dataclass(frozen=True)
class Gaps:
    """What may fill a slot, and whether words may move. `grammar` is a path, or None for the built-in one."""

    max_gap: int = 4
    repair: bool = True
    grammar: str | None = None
    fixed_order: bool = False

    def __post_init__(self) -> None:
        check_range("max_gap", self.max_gap, 0, MAX_GAP)

    @property
    def moves(self) -> bool:
        """Whether tagged words may stand in another order. Without a grammar or without gaps, none may."""
        return self.repair and self.max_gap > 0 and not self.fixed_order


NO_GAPS = Gaps(max_gap=0, repair=False)


@dataclass(frozen=True)
class Scoring:
    """Points for matched words, and penalties. A gap of k words costs `gap_open + k * gap_extend`."""

    content_match: int = 6
    function_match: int = 4
    mismatch: int = 2
    gap_open: int = 1
    gap_extend: int = 2
    repair_penalty: int = 2

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            check_range(name, value, 0 if name in ("gap_open", "repair_penalty") else 1, MAX_POINTS)


@dataclass(frozen=True)
class Mining:
    """How candidates are found and kept. `never_first` and `never_last` replace the built-in lists."""

    min_count: int | None = None  # or else `min_count_for` the corpus, which is in its Lemmas
    min_length: int = 2
    max_length: int = 6
    min_score: int = 8
    method: str = "align"
    exhaustive: bool = False
    unpruned: bool = False
    never_first: frozenset[str] | None = None
    never_last: frozenset[str] | None = None
    frames: bool = False
    bundles: bool = False
    gaps: Gaps = field(default_factory=Gaps)
    scoring: Scoring = field(default_factory=Scoring)

    def __post_init__(self) -> None:
        if self.min_count is not None:
            check_range("min_count", self.min_count, 1, 10**9)
        check_range("max_length", self.max_length, 1, MAX_LENGTH)
        if self.max_length == 1 != self.min_length:
            raise UsageError("--max-length 1 needs --min-length 1")
        check_range("min_length", self.min_length, 1, MAX_FRAME_WORDS if self.frames else self.max_length)
        check_range("min_score", self.min_score, 0, MAX_LENGTH * MAX_POINTS)
        check_choice("method", self.method, MINING_METHODS)
        if self.bundles and self.frames:
            raise UsageError("--bundles and --frames are two lists; give one of them")
        if self.bundles:  # they are all the n-grams of `as_written`, with no filter but the user's own
            edges = {name: getattr(self, name) or frozenset() for name in ("never_first", "never_last")}
            vars(self).update(edges, method="ngram", unpruned=True)
        if self.is_frequency_list:
            vars(self).update(min_count=self.min_count or 1)

    @property
    def is_frequency_list(self) -> bool:
        return self.bundles and self.max_length == 1

    @property
    def width(self) -> int:
        """The columns of a table of patterns. Pairs are mined in any case, to rank words among them."""
        return max(self.max_length, 2)


@dataclass(frozen=True)
class Search:
    """What is marked in a text. No `kinds` means all."""

    gaps: Gaps = field(default_factory=Gaps)
    min_length: int = Mining.min_length
    kinds: tuple[str, ...] = ()
    built_in: bool = False  # as by `mwe find`; the user's lexicon then only adds entries and takes some away


@dataclass(frozen=True)
class Ranking:
    """Which expressions are listed, and in what order. No `kinds` means all."""

    rank_by: str = "score"
    top: int | None = None
    kinds: tuple[str, ...] = ()
    gappy: bool = False
    terms: bool = False
    range: bool = False
    min_range: int | None = None
    keep_all: bool = False
    by: str | None = None  # a field of the documents

    def __post_init__(self) -> None:
        check_choice("rank_by", self.rank_by, MEASURES + KEYNESS_MEASURES)
        if self.by is not None and not isinstance(self.by, str):
            raise InputError(f"by is {self.by!r}; give the name of one field")
        for kind in self.kinds:
            check_choice("kind", kind, KINDS)
        if self.top is not None:
            check_range("top", self.top, 1, 10**12)
        if self.min_range is not None:
            check_range("min_range", self.min_range, 1, 10**9)

    @property
    def ends_at_cut(self) -> bool:
        """Whether the rows that are more likely noise than expressions are left out."""
        return self.rank_by == "score" and not (self.keep_all or self.top)


def min_count_for(words: int) -> int:
    """The minimum count that a corpus of so many words gets if none is given."""
    return next((count for below, count in SMALLER_MIN_COUNTS.items() if words < below), MIN_COUNT)


def edge_words(lines: Iterable[str]) -> frozenset[str]:
    """The lemmas and tags of a list that replaces `never_first` or `never_last`."""
    text = " ".join(re.split(r"(?<![^\s,;])#", line)[0] for line in lines)  # a comment, but not `C#`
    return frozenset(word.strip('"') for word in text.replace(",", " ").replace(";", " ").split())


def language_code(lang: str | os.PathLike[str]) -> str:
    """A language's bare code, as `pt` for `pt-BR` or `PT`, or the absolute path of its folder."""
    found = re.fullmatch(r"([a-z]{2,3})(?:[-_@][\w.@-]+)?", lang.lower()) if isinstance(lang, str) else None
    # `pt-BR` is a code even beside a folder of texts with that name.
    is_path = isinstance(lang, str | os.PathLike) and not (found and found[0] == found[1])
    if is_path and os.path.isfile(Path(lang, PROFILE_FILE)):  # noqa: PTH113 (never raises)
        return str(Path(lang).resolve())
    if found:
        return found[1]
    raise InputError(
        f"{str(lang)!r} is not a language code, nor a folder with a {PROFILE_FILE}; "
        "give --lang a code such as en, fr, de or zh"
    )
