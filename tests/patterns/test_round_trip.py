"""Every row of `extract` leads back to the occurrences that it counted."""

import gzip
import random
from collections import Counter

import pytest

from mwe_align import Annotator, analyse, concordance, explain, extract, read_corpus
from mwe_align.base.settings import Gaps
from mwe_align.formats.lists.lexicons import Lexicon, LexiconRow
from mwe_align.marking.listed import ListedFinder
from mwe_align.text.analysis.quoting import Quoter

CORPORA = {
    "en": "corpus/oanc-144k.txt.gz",
    "fr": "corpus/fr-mixed.txt.gz",
    "de": "corpus/de-mixed.txt.gz",
    "es": "corpus/es-mixed.txt.gz",
    "ru": "corpus/ru-mixed.txt.gz",
    "zh": "conllu/zh_gsdsimp-dev.conllu.gz",
}


@pytest.fixture(scope="module", params=CORPORA)
def listed(request, shared, tmp_path_factory):
    path = shared / f"data/{CORPORA[request.param]}"
    if "conllu" not in path.name:
        with gzip.open(path) as file:
            (path := tmp_path_factory.mktemp("corpus") / "start.txt").write_bytes(
                b"".join(file.readlines(150_000))
            )
    corpus = read_corpus(path, lang=request.param)
    rows, rng = extract(corpus, min_count=3), random.Random(0)
    odd = [row for row in rows if not row.expression.replace(" ", "").isalpha()]
    elided = [row for row in odd if "'" in row.expression and "…" in row.expression]
    return corpus, rows, [row for some in (rows, odd, elided) for row in rng.sample(some, min(len(some), 8))]


def test_no_two_rows_share_a_name(listed):
    assert max(Counter(name for row in listed[1] for name in {row.expression, row.pattern}).values()) == 1


def test_concordance_and_explain_give_the_count(listed):
    corpus, _, sample = listed
    for number, row in enumerate(sample):
        for typed in row.expression, row.pattern:
            assert len(concordance(typed, corpus, min_count=3)) == row.count, typed
        explained = explain((row.expression, row.pattern)[number % 2], corpus, min_count=3)
        assert (explained.pattern, explained.count) == (row.pattern, row.count)


def test_a_row_alone_marks_its_occurrences(listed, tmp_path):
    corpus, _, sample = listed
    for row in sample:
        Annotator([row], lang=corpus.lang).write(corpus, tmp_path / "marked.jsonl")
        assert (tmp_path / "marked.jsonl").read_text("utf-8").count('"source_spans"') == row.count, row


@pytest.mark.parametrize("typed", [False, True])
def test_a_row_matches_the_same_whatever_the_other_rows_and_sentences(listed, typed):
    corpus, rng = listed[0]._corpus, random.Random(0)
    rows = [LexiconRow(row.expression, *[row.pattern, row.kind] * (not typed)) for row in listed[1]]
    texts = rng.sample([line for each in corpus.passages for line in each.text.splitlines() if line], 100)

    def matches(numbers, lines):
        text = analyse([texts[line] for line in lines], lang=corpus.lang)._corpus
        finder = ListedFinder(
            Lexicon("list", [rows[each] for each in numbers]), corpus.lang, Gaps(), for_each=True
        )
        words, found, entry, *_ = finder.find(text)
        tokens, quoter = words.token[found.positions], Quoter(text)
        first, last = tokens.min(axis=1), tokens.max(axis=1)
        columns = entry.tolist(), quoter.places(first), quoter.tokens(first, last)
        return {
            (numbers[row], lines[line - 1], shown) for row, (_, line), shown in zip(*columns, strict=True)
        }

    together = matches(range(len(rows)), range(len(texts)))
    assert together
    for row, line, _ in rng.sample(sorted(together), min(len(together), 15)):
        assert matches([row], [line]) == {each for each in together if each[:2] == (row, line)}


def test_frames_give_their_count(listed):
    corpus, settings = listed[0], {"min_count": 3, "frames": True}
    rows = extract(corpus, **settings)
    contracted = [row for row in rows if len(row.pattern.split()) != len(row.expression.split())]
    assert rows
    for row in rows[:4] + contracted[:4] + rows[-4:]:
        for typed in row.expression, row.pattern:
            assert len(concordance(typed, corpus, **settings)) == row.count, typed
        assert explain(row.expression, corpus, **settings).count == row.count
