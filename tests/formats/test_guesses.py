"""A guess from content never takes prose for something else, and is said."""

import gzip
import logging
import zlib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from prose import SENTENCES, TEXT

from mwe_align import Annotator, extract
from mwe_align.base.errors import is_out_of_memory
from mwe_align.formats import reading
from mwe_align.formats.corpora.sources import Reading, read_passages
from mwe_align.formats.lists.lexicons import read_lexicon

# Model-written. Each has something that a format is known by.
LOOKALIKES = [
    "I bought a CD in New York.",
    "We sold a CD in Paris.",
    "Baltimore MD",
    "Gary IN",
    "Malcolm X",
    "WELCOME TO THE PARTY",
    "Track 4\tCD",
    "The NOUN comes before the VERB here.",
    "# 1 in the charts",
    "#MeToo began in 2006.",
    "<html> is the root of a page.",
    "<!DOCTYPE html> opens a page.",
    "<xliff> and <tmx> hold translations.",
    "<g/> glues two tokens.",
    "%PDF-1.4 opens such a file.",
    "BZh is how bzip2 signs.",
    "{\\rtf is how RTF opens.",
    '{"name": "Ann"} is an object.',
    "",
]
TAGGED = [("The", "DT"), ("old", "JJ"), ("dog", "NN"), ("ran", "VBD"), ("off", "RP"), (".", ".")]
quickly = settings(
    max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck), database=None
)


@pytest.fixture
def comes_back(mwe, save):
    lexicon = save("list.txt", "zzz yyy")

    def check(lines, on_stdin):
        text = "".join(f"{line}\n" for line in lines)
        if text.strip():
            file = "-" if on_stdin else save("text.txt", text)
            assert mwe("annotate", lexicon, file, "--format", "joined", stdin=text).stdout == text

    return check


@pytest.mark.parametrize("on_stdin", [False, True])
def test_a_line_that_looks_like_a_format_comes_back_whole(comes_back, on_stdin):
    for line in LOOKALIKES:
        comes_back([line], on_stdin)


@quickly
@given(lines=st.lists(st.sampled_from(LOOKALIKES + SENTENCES[:3]), max_size=6), on_stdin=st.booleans())
def test_any_lines_of_prose_come_back_whole(comes_back, lines, on_stdin):
    comes_back(lines, on_stdin)


def test_any_lines_of_real_prose_come_back_whole(comes_back, shared):
    with gzip.open(shared / "data/corpus/mixed-200k.txt.gz", "rt", encoding="utf-8") as file:
        real = file.read().splitlines()
    # Few lines have a word that is also a tag, so those are drawn as often as all others.
    with_tags = [
        line for line in real if not {"CD", "IN", "TO", "X", "MD", "$", "#"}.isdisjoint(line.split())
    ]

    @quickly
    @given(st.lists(st.sampled_from(with_tags) | st.sampled_from(real[::50]), max_size=4), st.booleans())
    def check(lines, on_stdin):
        comes_back(lines, on_stdin)

    check()


@pytest.mark.parametrize(
    ("content", "title"),
    [
        ("".join(f"{word} {tag}\n" for word, tag in TAGGED), "vertical text"),
        ("".join(f"{word}\t{tag}\n" for word, tag in TAGGED), "vertical text"),
        ("<s>\n" + "".join(f"{word}\n" for word, _ in TAGGED) + "</s>\n", "vertical text"),
        ("".join(f"{at}\t{word}" + "\t_" * 8 + "\n" for at, (word, _) in enumerate(TAGGED, 1)), "CoNLL-U"),
    ],
    ids=range(4),
)
def test_a_guess_is_said_once_for_a_folder(mwe, save, content, title):
    (folder,) = {save(f"folder/{number}.txt", content).parent for number in range(5)}
    result = mwe("annotate", save("list.txt", "old dog"), folder, "--format", "joined")
    assert result.stdout == "The old_dog ran off .\n" * 5
    assert result.stderr.count("by the content") == 1 and f"and 2 more: read as {title}," in result.stderr


def test_a_suffix_is_no_guess(save, caplog):
    with caplog.at_level(logging.INFO, "mwe_align"):
        assert list(read_passages([str(save("a.vert", "CD\tNN\n"))]))
    assert not caplog.text


@pytest.mark.parametrize(
    ("name", "content", "entries"),
    [
        ("a.txt", "# my terms, sorted\n#\n## part one\n#MeToo movement\n", ["#MeToo movement"]),
        ("a.txt", "# notes\nheat pump\tcheap\n# of cycles\tdear\n", ["heat pump", "# of cycles"]),
        ("a.csv", "#,term,note,status\n1,heat pump,,accepted\n2,hot dog,,rejected\n", ["heat pump"]),
        ("a.txt", "#\tterm\tstatus\n#1\theat pump\t\n#2\thot dog\trejected\n", ["heat pump"]),
        ("a.csv", "# of cycles\nheat pump\n", ["# of cycles", "heat pump"]),
        ("a.csv", "term,note\nheat pump,a\tb\nhot dog,c\n", ["heat pump", "hot dog"]),
        ("a.csv", "heat pump;a\tb\nhot dog;c\td\n", ["heat pump", "hot dog"]),
        ("a.csv", "heat\tpump\nhot dog\nred wine\n", ["heat pump", "hot dog", "red wine"]),
        ("a.csv", "heat pump\ta, b\nhot dog\tc\n", ["heat pump", "hot dog"]),
        ("a.txt", "2,4-D salt\nN,N-dimethyl amine\n", ["2,4-D salt", "N,N-dimethyl amine"]),
        ("a.csv", 'term,note\rheat pump,"a\nb"\rhot dog,c\r', ["heat pump", "hot dog"]),
    ],
    ids=range(11),
)
def test_the_entries_of_a_list(save, name, content, entries):
    assert [row.expression for row in read_lexicon(str(save(name, content))).entries] == entries


def test_a_workbook_has_no_comments(save):
    import making

    making.needs_documents()
    book = save("a.xlsx", making.as_xlsx(one=[["#", "term"], ["#1", "heat pump"], ["# 2", "hot dog"]]))
    assert [row.expression for row in read_lexicon(str(book)).entries] == ["heat pump", "hot dog"]


def test_a_hash_ends_no_word_in_a_list_of_edges(save):
    texts = [f"{word}, C# code, C code" for word in ("good", "old", "some")]
    edges = save("edges.txt", "c# # but not c\n")
    found = {each.pattern for each in extract(texts, min_count=3, never_first=edges)}
    assert found == {"c code"}


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("a.csv", ["id,text", '1,"one\ntwo"', "2,three"]),
        ("a.tsv", ["id\ttext", "1\tone two", "2\tthree"]),
        ("a.jsonl", ['{"text": "one two"}', '{"text": "three"}']),
    ],
)
def test_a_table_with_cr_line_ends(save, name, rows):
    def read(end):
        return list(read_passages([str(save(name, end.join([*rows, ""])))], Reading(text_field="text")))

    assert read("\r") == read("\n")


def test_parallel_files_with_cr_line_ends(mwe, save):
    def labels(end):
        return mwe("bio-tag", save("a.src", f"a b{end}c d{end}"), save("a.tgt", f"a b{end}d{end}")).stdout

    assert labels("\r") == labels("\n")


@pytest.mark.parametrize(
    "error", [MemoryError(), OSError(12, "Cannot allocate memory"), zlib.error("Out of memory")], ids=repr
)
def test_lack_of_memory_is_no_damage(refusal, save, monkeypatch, error):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(reading, "xopen", fail)
    assert "out of memory" in refusal(save("a.txt.gz", gzip.compress(TEXT.encode())))
    with pytest.raises(MemoryError):
        Annotator(save("list.txt.gz", gzip.compress(b"heat pump")))


def test_lack_of_memory_skips_no_document(refusal, save, monkeypatch):
    import making

    making.needs_documents()
    from mwe_align.formats.documents import memories

    def fail(*_):
        raise RuntimeError("std::bad_alloc")

    monkeypatch.setattr(memories, "tmx_prose", fail)
    save("folder/a.tmx", making.as_tmx([("one", "eins")]))
    assert "out of memory" in refusal(save("folder/b.txt", TEXT).parent)
    assert not is_out_of_memory(ValueError("not a zip file"))
