"""Vertical files, as from Sketch Engine, CWB and TreeTagger: a token or a structure tag on each line."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

from mwe_align.base.errors import InputError, notices
from mwe_align.base.tags import Tag
from mwe_align.formats.corpora.surface import GivenWord, WrittenSentence, WrittenToken, sentence_passages
from mwe_align.text.corpus import Passage
from mwe_align.text.tagsets import UNIVERSAL, Tagset, find_tags, tag_of, universal_tags

_SAMPLE_LINES = 2000
_EVEN_SHARE = 0.9  # of the lines, which have one width
_LEAST_TAGS = {"\t": 3, None: 5}  # word classes, by the separator of the columns
_STRUCTURE = re.compile(r"<(/?)([A-Za-z?!][^\s/>]*+)[^\t]*>")
_SENTENCES = frozenset(["s", "sentence", "sent"])
_DOCUMENTS = frozenset(["doc", "document", "text", "file", "article"])
_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_BLOCKS = _SENTENCES | _DOCUMENTS | {"p", "paragraph", "div", "head", "title", "u", "item", "li"}
_FULL_STOPS = (".", "!", "?", "。", "！", "？")
_ENTITY = re.compile(r"&#?\w{1,8};")
_NO_LEMMA = frozenset(["", "_", "<unknown>", "@card@", "@ord@", "[number]", "[url]", "|"])
_LEMPOS = re.compile(r".+-[a-z]")


class _Columns(NamedTuple):
    separator: str | None  # None is any run of spaces
    word: int
    tag: int | None
    lemma: int | None
    tagset: Tagset
    lempos: bool  # lemmas end in a letter for their word class: `take-v`


def looks_like_vertical(lines: Sequence[str]) -> bool:
    """Whether a file that starts with these lines has a token on each, with structures or with tags.

    Prose may have `CD` or `IN` at one place of a few lines, but not several tags in lines all of one width.
    """
    separator, columns = _sample_columns(lines)
    if not columns or sum(" " in word for word in columns[0]) > len(columns[0]) / 10:
        return False
    if any(line.strip() in ("</s>", "<g/>") for line in lines):
        return True
    widths = [len(line.split(separator)) for line in _token_lines(lines)]
    if not (found := find_tags(columns[1:])) or widths.count(len(columns)) < _EVEN_SHARE * len(widths):
        return False
    tags = {tag_of(found[1], value) for value in columns[1 + found[0]]} - {None}
    return len(tags - {Tag.PUNCT}) >= _LEAST_TAGS[separator] or (separator == "\t" and Tag.PUNCT in tags)


def vertical_passages(name: str, lines: Iterable[str], names: str | None = None) -> Iterator[Passage]:
    """Yield a file's sentences as passages of running text, with their tokens, lemmas and tags.

    `names` lists the columns, as in `word,tag,lemma`. Without it their values tell them apart.
    """
    lines = iter(lines)
    sample = list(islice(lines, _SAMPLE_LINES))
    columns = _find_columns(name, sample, names)
    yield from sentence_passages(
        name, _sentences(name, chain(sample, lines), columns, _parts_sentences(sample, columns))
    )


def _token_lines(lines: Sequence[str]) -> list[str]:
    return [line for line in map(str.strip, lines) if line and not _STRUCTURE.fullmatch(line)]


def _sample_columns(lines: Sequence[str]) -> tuple[str | None, list[tuple[str, ...]]]:
    """The separator, and the values in each column of the token lines that have the usual width."""
    tokens = _token_lines(lines)
    for separator in ("\t", None):
        rows = [line.split(separator, 30) for line in tokens]
        width = sorted(map(len, rows))[len(rows) // 2] if rows else 0
        columns = list(zip(*(row[:width] for row in rows if len(row) >= width), strict=True))
        if width > 1 and (separator or find_tags(columns[1:])):
            return separator, columns
    return "\t", [tuple(tokens)] if tokens else []


def _find_columns(name: str, sample: list[str], names: str | None) -> _Columns:
    separator, columns = _sample_columns(sample)
    if names is None:
        word = int(len(columns) > 1 and all(map(str.isdecimal, columns[0])))
        others = list(range(word + 1, len(columns)))
        lemma = _lemma_column(columns, word, others)
        tags = [other for other in others if other != lemma]
    else:
        places = {title.strip().lower(): place for place, title in enumerate(names.split(","))}
        if "word" not in places or len(places) > len(columns) > 0:
            raise InputError(
                f"{name}: --columns must name `word` and at most the file's {len(columns)} columns, "
                "such as word,tag,lemma"
            )
        word, lemma = places["word"], places.get("lemma", places.get("lempos"))
        tags = [places[title] for title in ("upos", "tag", "pos") if title in places]
    values = dict(enumerate(columns))
    found = find_tags([values.get(place, ()) for place in tags])
    if tags and not found:
        notices.warning(
            f"{name}: its tags are not universal, Penn, STTS or French TreeTagger tags, and are not used"
        )
    lemmas = values.get(lemma, ()) if lemma is not None else ()
    lempos = sum(bool(_LEMPOS.fullmatch(value)) for value in lemmas) > len(lemmas) / 2
    return _Columns(
        separator, word, tags[found[0]] if found else None, lemma, found[1] if found else UNIVERSAL, lempos
    )


def _lemma_column(columns: list[tuple[str, ...]], word: int, others: list[int]) -> int | None:
    """The first column that mostly starts as the words do. One that only lowers their case comes last."""
    alike = []
    for other in others:
        pairs = [
            (form.lower(), value.lower()) for form, value in zip(columns[word], columns[other], strict=True)
        ]
        pairs = [(form, value) for form, value in pairs if form[:1].isalpha() and value not in _NO_LEMMA]
        starts_alike = sum(form[:1] == value[:1] for form, value in pairs) > len(pairs) / 2
        if starts_alike and not find_tags([columns[other]]):
            alike.append((all(form == value for form, value in pairs), other))
    return min(alike)[1] if alike else None


def _parts_sentences(sample: list[str], columns: _Columns) -> bool:
    """Whether empty lines part the file's sentences, as in DiMSUM. Then a full stop ends none."""
    rows = [line.strip().split(columns.separator) if line.strip() else [] for line in sample]
    if columns.word and all(row[0].isdecimal() for row in rows if row):  # its words are numbered
        return not all(rows) or sum(row[0] == "1" for row in rows) == 1
    after_stops = [
        not after for row, after in pairwise(rows) if set(row[columns.word :][:1]) & set(_FULL_STOPS)
    ]
    return 2 * sum(after_stops) > len(after_stops)


def _sentences(
    name: str, lines: Iterable[str], columns: _Columns, is_parted: bool
) -> Iterator[WrittenSentence]:
    needed = 1 + max(columns.word, columns.tag or 0, columns.lemma or 0)
    rows: list[list[str]] = []
    glued: set[int] = set()
    first_line, in_sentence, opens = 0, False, True
    attributes: dict[str, dict[str, str]] = {}  # of each open structure that is a document
    fields: dict[str, str] = {}
    for number, line in enumerate(chain(lines, [""]), 1):
        line = line.removeprefix("\ufeff").strip()
        if structure := _STRUCTURE.fullmatch(line):
            kind = structure[2].lower()
            ends = kind in _BLOCKS
            if kind == "g":
                glued.add(len(rows) - 1)
            elif kind in _SENTENCES:
                in_sentence = not structure[1]
        elif not (ends := not line):
            cells = [cell.strip() for cell in line.split(columns.separator)]
            if len(cells) < needed or not cells[columns.word]:
                raise InputError(
                    f"{name}:{number}: expected a word and {needed - 1} more columns, found {len(cells)} "
                    "in all; put a tab between columns, or name fewer with --columns"
                )
            first_line = first_line if rows else number
            rows.append(cells)
            ends = not (in_sentence or is_parted) and cells[columns.word] in _FULL_STOPS
        if ends:
            if rows:
                yield WrittenSentence(first_line, _tokens(rows, glued, columns), fields, opens)
            rows, glued, opens = [], set(), opens and not rows
        if structure and kind in _DOCUMENTS:
            attributes.pop(kind, None)
            if not structure[1]:
                attributes[kind] = {
                    key: _unescape("".join(value)) for key, *value in _ATTRIBUTE.findall(line)
                }
            fields, opens = dict(chain(*map(dict.items, attributes.values()))), True


def _tokens(rows: list[list[str]], glued: set[int], columns: _Columns) -> list[WrittenToken]:
    forms = [_unescape(row[columns.word]) for row in rows]
    values = ["" if columns.tag is None else row[columns.tag] for row in rows]
    tags = universal_tags(columns.tagset, forms, values)
    return [
        WrittenToken(form, [GivenWord(form, _lemma(row, columns), tag)], at not in glued)
        for at, (row, form, tag) in enumerate(zip(rows, forms, tags, strict=True))
    ]


def _lemma(row: list[str], columns: _Columns) -> str | None:
    lemma = "" if columns.lemma is None else row[columns.lemma]
    if columns.lempos and _LEMPOS.fullmatch(lemma):
        lemma = lemma[:-2]
    return None if lemma in _NO_LEMMA else _unescape(lemma.strip("|").partition("|")[0]) or None


def _unescape(text: str) -> str:
    return (
        _ENTITY.sub(lambda found: html.unescape(found[0]).strip() or found[0], text) if "&" in text else text
    )
