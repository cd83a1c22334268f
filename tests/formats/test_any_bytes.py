import pytest
from fuzzing import LEXICONS, TARGETS, check_lexicon, check_reader
from hypothesis import given, settings
from hypothesis import strategies as st

from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Analysis
from mwe_align.text.analysis.analyser import analyse_passages
from mwe_align.text.corpus import Passage

PIECES = st.sampled_from([b"\t", b"\n", b"\r", b"_", b"-", b".", b"0", b"99", b"<s>", b'"', b"#", b";", b""])


@st.composite
def damaged(draw, samples):
    data = draw(st.sampled_from(samples)).encode()
    for _ in range(draw(st.integers(0, 4))):
        at = draw(st.integers(0, len(data)))
        data = data[:at] + draw(PIECES | st.binary(max_size=3)) + data[at + draw(st.integers(0, 9)) :]
    return data


@pytest.mark.parametrize("target", TARGETS)
@settings(max_examples=150)
@given(data=st.data())
def test_corpus_readers(tmp_path_factory, target, data):
    reading, samples = TARGETS[target]
    check_reader(tmp_path_factory.getbasetemp() / "input", data.draw(damaged(samples) | st.binary()), reading)


@settings(max_examples=300)
@given(damaged(LEXICONS) | st.binary())
def test_the_lexicon_reader(tmp_path_factory, data):
    check_lexicon(tmp_path_factory.getbasetemp() / "input", data)


@given(st.lists(st.text("aS1é .,'-\"!", max_size=20), max_size=4))
def test_tokens_cover_the_text_and_depend_on_their_line_alone(lines):
    def tokens(text):
        corpus = analyse_passages([Passage("text", text)], Analysis(), Workers(1))
        columns = zip(corpus.start, corpus.end, corpus.lemma, corpus.tag, strict=True)
        return [(text[start:end], corpus.lemmas.strings[lemma], tag) for start, end, lemma, tag in columns]

    whole = tokens("\n".join(lines))
    assert "".join(text for text, _, _ in whole) == "".join(lines).replace(" ", "")
    assert whole == [token for line in lines for token in tokens(line)]
