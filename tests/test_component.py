import pickle
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import DocBin

from mwe_align import InputError

TEXT = "They  took the rising costs into account. The long-term debt grew.\n\nlong term\n\ndebt"
FOUND = [
    {"expression": "take ... into account", "kind": "", "tokens": [2, 6, 7]},
    {"expression": "long term debt", "kind": "", "tokens": [10, 11, 12, 13]},
]


@pytest.fixture
def lexicon(save):
    return save("lexicon.txt", "take ... into account\nlong term debt\n")


@pytest.mark.parametrize("trained", [False, True])
def test_expressions_have_their_token_indices(lexicon, spacy_model, trained):
    nlp = spacy.load(spacy_model("en_core_web_sm")) if trained else spacy.blank("en")
    nlp.add_pipe("mwe_align", config={"lexicon": str(lexicon)})
    doc, empty, other = nlp.pipe([TEXT, " ", "Nothing."])
    assert (doc._.mwes, empty._.mwes, other._.mwes) == (FOUND, [], [])
    assert [span.text for span in doc.spans["mwe"]] == [
        "took the rising costs into account",
        "long-term debt",
    ]
    (stored,) = DocBin(docs=[doc], store_user_data=True).get_docs(nlp.vocab)
    assert list(stored._.mwes[0]["tokens"]) == [2, 6, 7]


@pytest.mark.parametrize("trained", [False, True])
def test_without_a_lexicon_it_finds_as_mwe_find_does(spacy_model, trained, tmp_path):
    nlp = spacy.load(spacy_model("en_core_web_sm")) if trained else spacy.blank("en")
    nlp.add_pipe("mwe_align")
    nlp.to_disk(tmp_path / "pipeline")
    for each in nlp, spacy.load(tmp_path / "pipeline"):
        found = each("They called the wedding off.")._.mwes
        assert found == [{"expression": "call off", "kind": "verb-particle", "tokens": [1, 4]}]


def test_a_saved_pipeline_needs_no_import_and_no_lexicon_file(lexicon, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("mwe_align", config={"lexicon": str(lexicon)})
    nlp.to_disk(tmp_path / "pipeline")
    lexicon.unlink()
    script = "import spacy, sys; print(spacy.load(sys.argv[1])(sys.argv[2])._.mwes)"
    run = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "pipeline", TEXT], capture_output=True, text=True
    )
    assert run.stdout == f"{FOUND}\n", run.stderr


def test_a_pickled_pipeline_runs_in_a_new_process(lexicon):
    nlp = spacy.blank("en")
    nlp.add_pipe("mwe_align", config={"lexicon": str(lexicon)})
    nlp(TEXT)
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer)(sys.argv[1])._.mwes)"
    run = subprocess.run([sys.executable, "-c", script, TEXT], input=pickle.dumps(nlp), capture_output=True)
    assert run.stdout.decode() == f"{FOUND}\n", run.stderr


def test_stored_bytes_of_version_1():
    nlp = spacy.blank("en")
    nlp.add_pipe("mwe_align").from_bytes(
        b'{"format_version": 1, "name": "a.txt", "lines": ["long term debt"]}'
    )
    assert nlp(TEXT)._.mwes == FOUND[1:]


def test_a_missing_lexicon(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("mwe_align", config={"lexicon": str(tmp_path / "absent")})
    with pytest.raises(InputError, match="absent: No such file"):
        nlp(TEXT)
