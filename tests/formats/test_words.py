"""Symbols, line ends, colour codes and odd tokens inside terms, and the offsets that lead back to them."""

import json

import pytest
import spacy
from prose import counts_of

from mwe_align import Annotator, concordance, explain

TERMS = [
    "C++ compiler",
    "C compiler",
    "C# compiler",
    "Node.js server",
    "TCP/IP stack",
    "A* search",
    ".NET server",
]
USES = [
    "We tested the {} again.",
    "Nobody likes our {}, sadly.",
    "Each {} fails on Monday.",
    "Buy one {} now.",
]
CODE = "".join(f"{use.format(term)}\n" for term in TERMS for use in USES)


def spans_in(mwe, save, lexicon, text, *flags, name="text.txt"):
    result = mwe("annotate", save("list", lexicon), save(name, text), "--format", "jsonl", *flags)
    found = (each for line in result.stdout.splitlines() for each in json.loads(line)["expressions"])
    return [span for each in found for span in each["source_spans"]]


@pytest.mark.parametrize("lang", ["en", "de", "sv"])
def test_terms_with_symbols(extract, mwe, save, lang):
    listed = extract("-", "--lang", lang, stdin=CODE)
    assert dict.fromkeys(TERMS, 4).items() <= counts_of(listed).items()
    for term in TERMS:
        assert [CODE[slice(*span)] for span in spans_in(mwe, save, term, CODE, "--lang", lang)] == [term] * 4
        assert [line.match for line in concordance(term, CODE, lang=lang)] == [term] * 4


def test_terms_with_symbols_in_a_spacy_doc(save):
    nlp = spacy.blank("en")
    nlp.add_pipe("mwe_align", config={"lexicon": str(save("list", "\n".join(TERMS)))})
    doc = nlp(CODE)
    assert [span.text for span in doc.spans["mwe"]] == [term for term in TERMS for _ in USES]


@pytest.mark.parametrize("typed", ["take * into account", "take *into account", "take*into account*"])
def test_any_other_star_is_a_slot(typed):
    assert Annotator([typed]).join("We take it into account.") == "We take it into_account."


def test_symbols_hide_no_term():
    annotator = Annotator(["heart failure", "kidney disease"])
    texts = ["heart failure/kidney disease", "*heart failure* or heart failure.The kidney disease.12"]
    assert annotator.join_batch(texts) == [
        "heart_failure/kidney_disease",
        "*heart_failure* or heart_failure.The kidney_disease.12",
    ]


@pytest.mark.parametrize(
    ("lang", "term", "broken"),
    [
        ("en", "interest rate", "inter-\nest rate"),
        ("en", "interest rate", "inter\u00ad\r\n  est rate"),
        ("en", "long-term debt", "long-\nterm debt"),
        ("en", "dark color", "dark col-\nor"),
        ("de", "erneuerbare Energie", "erneuer-\nbare Energie"),
        ("de", "großer Nord-Süd-Gipfel", "großer Nord-\nSüd-Gipfel"),
        ("fr", "énergie éolienne", "énergie éo-\nlienne"),
        ("pl", "stopa procentowa", "stopa procen-\ntowa"),
    ],
)
def test_a_word_that_a_line_end_breaks(extract, mwe, save, lang, term, broken):
    text, flags = (
        "".join(f"{each}: {broken} ({each})\n\n" for each in "ABC"),
        ["--layout", "wrapped", "--lang", lang],
    )
    assert counts_of(extract("-", "--unpruned", *flags, stdin=text))[term] == 3
    assert [text[slice(*span)] for span in spans_in(mwe, save, term, text, *flags)] == [broken] * 3
    joined = mwe("annotate", save("list", term), "-", "--format", "joined", *flags, stdin=text).stdout
    assert joined.count(term.replace(" ", "_").replace("-", "_")) == 3


@pytest.mark.parametrize(
    "coloured", ["\x1b[31mdisk full \x1b[0m", "\x1b[1;31mdisk\x1b[0m full\x1b[m\x1b[K", "di\x1b[01msk full"]
)
def test_colour_codes_make_no_difference(extract, mwe, save, coloured):
    log = "".join(f"{each}: {coloured} today\n" for each in ("sda", "sdb", "sdc"))
    plain = "".join(f"{each}: disk full today\n" for each in ("sda", "sdb", "sdc"))
    assert extract("-", stdin=log).stdout == extract("-", stdin=plain).stdout and counts_of(
        extract("-", stdin=log)
    )
    found = [log[slice(*span)] for span in spans_in(mwe, save, "disk full", log)]
    assert len(found) == 3 and all(each.startswith("di") and each.endswith("full") for each in found)


@pytest.mark.parametrize("space", [" ", "\u00a0"])
def test_a_form_that_is_a_space(mwe, save, space):
    words = [("ice", "NOUN"), (space, "X"), ("cream", "NOUN")]
    rows = [f"{at}\t{form}\t{form}\t{tag}" + "\t_" * 6 for at, (form, tag) in enumerate(words, 1)]
    result = mwe("annotate", save("list", "ice cream"), save("a.conllu", "\n".join(rows)))
    marked = [line.rsplit("\t", 1) for line in result.stdout.splitlines() if "\t" in line]
    assert [row for row, _ in marked] == rows and (marked[0][1], marked[2][1]) == ("1:MWE", "1")


@pytest.mark.parametrize(
    ("name", "table", "cell"),
    [
        ("a.csv", "id,text\n1,  no ice cream\n", "  no ice cream"),
        ("a.csv", 'id;text\r\n1; "  A ""b"",\r\n\r\nice cream"\r\n', '  A "b",\r\n\r\nice cream'),
        ("a.csv", "text\n ice cream\n", " ice cream"),
        ("a.tsv", "id\ttext\r\n1\t  no ice cream\r\n", "  no ice cream"),
        ("a.tsv", 'id\ttext\r\n1\t" a\r\nice cream"\r\n', " a\r\nice cream"),
        ("a.jsonl", '{"text": "\\n  no ice cream"}', "\n  no ice cream"),
    ],
)
def test_offsets_count_from_the_first_character_of_a_cell(mwe, save, name, table, cell):
    (span,) = spans_in(mwe, save, "ice cream", table, "--text-field", "text", name=name)
    assert cell[slice(*span)] == "ice cream"


@pytest.mark.parametrize("path", ["messages.1.content", "messages[1].content", "messages.-1.content"])
def test_a_json_path_into_a_list(mwe, save, path):
    row = json.dumps({"messages": [{"content": "ice cream"}, {"content": "No ice cream"}]})
    assert spans_in(mwe, save, "ice cream", row, "--text-field", path, name="a.jsonl") == [[3, 12]]


def test_a_json_path_past_the_list(refusal, save):
    rows = save("a.jsonl", '{"messages": ["a"]}')
    assert "a.jsonl:1: no field 'messages.1', as this row's list has 1" in refusal(
        rows, "--text-field", "messages.1"
    )


@pytest.mark.parametrize(
    ("typed", "text"),
    [("salt pepper", "Add salt, pepper"), ("take ... into account", "We take this, sadly, into account")],
)
def test_explain_names_the_comma(typed, text):
    reason = explain(typed, [f"{text} {number}." for number in range(6)]).reason
    assert "a comma" in reason and "6 of 6" in reason and "--min-count" not in reason
    assert "even with those, its count is under" in explain(typed, [text]).reason
