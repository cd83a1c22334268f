"""CoNLL-U, and CoNLL-U Plus files such as PARSEME's .cupt, whose first line names the columns."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from mwe_align.base.errors import InputError, notices
from mwe_align.base.tags import Tag
from mwe_align.formats.corpora.comments import DocumentComments
from mwe_align.formats.corpora.surface import GivenWord, WrittenSentence, WrittenToken, sentence_passages
from mwe_align.text.corpus import ConlluSentence, Passage
from mwe_align.text.tagsets import UNIVERSAL, Tagset, find_tags, universal_tags

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
DECLARATION = re.compile(r"#\s*global\.columns\s*=(.*)")
_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
_SAMPLE_SENTENCES = 200

ConlluRow = dict[str, str]


def looks_like_conllu(lines: Sequence[str]) -> bool:
    """Whether a file that starts with these lines is CoNLL-U."""
    first = next((line for line in lines if line.strip() and not line.startswith("#")), "")
    declared = bool(lines and DECLARATION.match(lines[0]))
    return declared or (first.count("\t") in (9, 10) and bool(re.match(r"1(-\d+)?\t[^\t]+\t.*\t_", first)))


def read_sentences(name: str, lines: Iterable[str]) -> Iterator[ConlluSentence]:
    """Yield each sentence's lines. Comments go with the next sentence, even across an empty line."""
    columns: tuple[str, ...] = COLUMNS
    held: list[str] = []
    has_rows = False
    for number, line in enumerate(chain(lines, [""]), 1):
        line = line.removeprefix("\ufeff").rstrip(" \t\r")  # files that were joined keep their marks
        if not line and has_rows:
            yield ConlluSentence(number - len(held), columns, "\n".join(held))
            held, has_rows = [], False
        elif line or held:
            held.append(line)
            has_rows = has_rows or bool(line and not line.startswith("#"))
            if line.startswith("#") and (declared := DECLARATION.match(line)):
                columns = tuple(declared[1].upper().split())
                if not {"ID", "FORM"} <= set(columns):
                    raise InputError(f"{name}:{number}: global.columns lacks ID or FORM; name every column")


def read_rows(name: str, sentence: ConlluSentence) -> Iterator[tuple[int, ConlluRow]]:
    """Each word, range and empty node, with its line in the file and its cells by column name."""
    columns = sentence.columns
    for number, line in enumerate(sentence.lines.split("\n"), sentence.first_line):
        if not line or line.startswith("#"):
            continue
        cells = line.split("\t")
        if columns == COLUMNS and len(cells) == len(COLUMNS) + 1:
            columns = (*COLUMNS, "PARSEME:MWE")  # a piece of a .cupt file, without its first line
        if len(cells) != len(columns):
            raise InputError(
                f"{name}:{number}: expected {len(columns)} tab-separated columns, found {len(cells)}; "
                "put a tab between columns and _ in empty ones"
            )
        yield number, dict(zip(columns, cells, strict=True))


def conllu_passages(name: str, lines: Iterable[str]) -> Iterator[Passage]:
    """Yield a file's sentences as passages of running text, with their tokens, lemmas and tags."""
    sentences = read_sentences(name, lines)
    sample = list(islice(sentences, _SAMPLE_SENTENCES))
    column, tagset = _tag_column(name, sample)
    comments = DocumentComments()
    yield from sentence_passages(
        name, (_words(name, each, column, tagset, comments) for each in chain(sample, sentences))
    )


def _tag_column(name: str, sample: list[ConlluSentence]) -> tuple[str, Tagset]:
    rows = [row for sentence in sample for _, row in read_rows(name, sentence)]
    columns = ("UPOS", "XPOS")
    values = [[row[column] for row in rows if row.get(column, "_") != "_"] for column in columns]
    if found := find_tags(values):
        return columns[found[0]], found[1]
    if any(values):
        notices.warning(f"{name}: its tags are of no known set, and are not used; universal tags would be")
    return "", UNIVERSAL


def _words(
    name: str, sentence: ConlluSentence, column: str, tagset: Tagset, comments: DocumentComments
) -> WrittenSentence:
    rows: list[ConlluRow] = []
    ranges: dict[int, tuple[ConlluRow, int]] = {}  # by their first word, with their end
    numbered = list(read_rows(name, sentence))
    for line, row in numbered:
        found = _ID.fullmatch(row["ID"])
        if found and found[2] == ".":
            continue
        if not found or int(found[1]) != len(rows) + 1 or int(found[3] or found[1]) <= len(rows):
            raise InputError(
                f"{name}:{line}: expected the ID {len(rows) + 1}, found {row['ID'][:20]!r}; "
                "number the words from 1, and put an empty line after each sentence"
            )
        if not row["FORM"]:
            raise InputError(f"{name}:{line}: the FORM is empty; give the word, or _")
        if found[2]:
            ranges[len(rows)] = row, int(found[3])
        else:
            rows.append(row)
    if not rows or any(end > len(rows) for _, end in ranges.values()):
        raise InputError(f"{name}:{numbered[-1][0]}: the sentence ends too early; add its missing words")
    tags = universal_tags(tagset, [row["FORM"] for row in rows], [row.get(column, "_") for row in rows])
    words = [_word(row, tag) for row, tag in zip(rows, tags, strict=True)]
    tokens = []
    at = 0
    while at < len(rows):
        row, end = ranges.get(at) or (rows[at], at + 1)
        tokens.append(WrittenToken(row["FORM"], words[at:end], "SpaceAfter=No" not in row.get("MISC", "")))
        at = end
    return WrittenSentence(numbered[0][0], tokens, *comments.read(sentence.lines), sentence)


def _word(row: ConlluRow, tag: Tag | None) -> GivenWord:
    if row["FORM"].isspace():  # like a hyphen, it is neither a word nor a barrier
        return GivenWord(row["FORM"], None, Tag.HYPHEN)
    if tag in (Tag.PRON, Tag.ADJ) and (
        "Poss=Yes" in row.get("FEATS", "")
        or row.get("XPOS") in ("PRP$", "WP$", "PPOSAT")
        or (tag == Tag.PRON and row.get("DEPREL", "").endswith(":poss"))
    ):
        tag = Tag.DET
    lemma = row.get("LEMMA", "_")
    return GivenWord(row["FORM"], None if lemma in ("_", "") else lemma, tag)
