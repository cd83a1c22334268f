"""What must hold for any bytes given to a reader. The quick tests and bin/fuzz.py share it."""

from mwe_align.base.errors import InputError
from mwe_align.formats.corpora.sources import Reading, read_passages
from mwe_align.formats.lists.lexicons import read_lexicon

CUPT = """\
# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE
# source_sent_id = . . 1
# text = Il fait face au vent.
1\tIl\til\tPRON\t_\t_\t2\tnsubj\t_\t_\t*
2\tfait\tfaire\tVERB\t_\t_\t0\troot\t_\t_\t1:VID
3\tface\tface\tNOUN\t_\t_\t2\tobj\t_\t_\t1
4-5\tau\t_\t_\t_\t_\t_\t_\t_\t_\t*
4\tà\tà\tADP\t_\t_\t6\tcase\t_\t_\t*
5\tle\tle\tDET\t_\t_\t6\tdet\t_\t_\t*
5.1\tgrand\tgrand\tADJ\t_\t_\t_\t_\t_\t_\t*
6\tvent\tvent\tNOUN\t_\t_\t2\tobl\t_\tSpaceAfter=No\t*
7\t.\t.\tPUNCT\t_\t_\t2\tpunct\t_\t_\t*

"""
CONLLU = """\
# sent_id = 1
1\tTheir\tthey\tPRON\tPRP$\tPoss=Yes\t2\tnmod:poss\t_\t_
2\tmice\tmouse\tNOUN\tNNS\t_\t5\tnsubj\t_\t_
3-4\tdon't\t_\t_\t_\t_\t_\t_\t_\t_
3\tdo\tdo\tAUX\tVBP\t_\t5\taux\t_\t_
4\tn't\tnot\tPART\tRB\t_\t5\tadvmod\t_\t_
5\tbite\tbite\tVERB\tVB\t_\t0\troot\t_\t_

"""
VERTICAL = """\
<doc id="one">
<s>
Their\tPP$\ttheir
mice\tNNS\tmouse
have\tVHP\thave
gone\tVVN\tgo
to\tTO\tto
R&amp;D\tNP\t<unknown>
<g/>
.\tSENT\t.
</s>
</doc>
"""
WRAPPED = """\
The harbour board met on Monday and agreed to take the rising
costs into account when it sets next year's fees. Its long-
term debt has doubled since the new pier was built, and the
members who spoke saw no other way to pay it off.

Nobody objected.
"""
TABLES = ['id;Text\n1;"One; two\nthree"\n', '{"text": "One \\ud800 two."}\n', "id\ttext\n1\tOne two\n"]
LEXICONS = [
    CUPT,
    "expression\tpattern\tkind\nplay a role\tplay … role\tverb-object\n",
    'Terms;;\n\n"Expression";"Count"\n"interest rate";3\n',
    '{"expression": "interest rate", "kind": "noun"}\n',
    "# mine\n1. take ... into account\ngive sth up\n",
]

TARGETS = {
    "conllu": (Reading(input_format="conllu"), [CUPT, CONLLU]),
    "vertical": (Reading(input_format="vertical"), [VERTICAL, "mice NNS B-NP\nran VBD O\n", "a\tDT\ta-x\n"]),
    "layout": (Reading(input_format="text"), [WRAPPED, "it is new\nyork is big\n", "一二三。\n四五"]),
    "auto": (Reading(), [CUPT, CONLLU, VERTICAL, WRAPPED, *TABLES]),
    "table": (Reading(text_field="text"), TABLES),
}


def check_reader(path, data, reading):
    """Returns the passages, or none after a proper error."""
    path.write_bytes(data)
    try:
        passages = list(read_passages([str(path)], reading))
    except InputError as error:
        assert str(error).startswith(str(path)) and "\n" not in str(error)
        return []
    assert any(passage.text.strip() for passage in passages)
    for passage in passages:
        assert passage.line_number(passage.text[:-1].count("\n")) >= passage.first_line >= 1
        if passage.sentences is not None:
            assert len(passage.sentences) == passage.text.count("\n") and all(passage.sentences)
            for token in (token for sentence in passage.sentences for token in sentence):
                assert 0 <= token.start < token.end < len(passage.text) and token.form
    if reading.input_format == "text":
        original = data.decode().removeprefix("\ufeff") if not data.startswith(_COMPRESSED) else None
        text = "".join(passage.text for passage in passages)
        assert original is None or text in (original, original.replace("\r", "\n"))
    return passages


def check_lexicon(path, data):
    path.write_bytes(data)
    try:
        entries = read_lexicon(str(path)).entries
    except InputError as error:
        assert str(error).startswith(str(path)) and "\n" not in str(error)
    else:
        assert entries and all(entry.expression for entry in entries)


_COMPRESSED = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")
