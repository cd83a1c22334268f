import re

import making
import pytest
from packing import WORD_TYPE, replaced, strict, word, xml

from mwe_align.formats.documents import document as documents
from mwe_align.formats.documents.catalogue import read_prose
from mwe_align.formats.documents.document import Document, DocumentError

making.needs_documents()


def run(text, properties=""):
    inner = text if text.startswith("<") else f'<w:t xml:space="preserve">{text}</w:t>'
    return f"<w:r><w:rPr>{properties}</w:rPr>{inner}</w:r>"


def p(*runs, properties=""):
    inner = "".join(each if each.startswith("<") else run(each) for each in runs)
    return f"<w:p><w:pPr>{properties}</w:pPr>{inner}</w:p>"


def field(*code, result=None, data=""):
    mark = '<w:r><w:fldChar w:fldCharType="{}">{}</w:fldChar></w:r>'.format
    inner = "".join(each if each[0] == "<" else run(f"<w:instrText>{each}</w:instrText>") for each in code)
    shown = "" if result is None else mark("separate", "") + run(result)
    return mark("begin", data) + inner + shown + mark("end", "")


def table(*rows):
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>"


def style(name, properties="", based_on="", kind="character"):
    inner = f'<w:name w:val="{name}"/><w:basedOn w:val="{based_on}"/><w:rPr>{properties}</w:rPr>'
    return f'<w:style w:type="{kind}" w:styleId="{name}">{inner}</w:style>'


def read(content):
    """The text of each paragraph by its number, and what was left out."""
    document = Document("a.docx", [content])
    return {line: text for line, text, _ in read_prose("docx", document)}, +document.left_out


def shown(*arguments, **parts):
    paragraphs, left_out = read(word(*arguments, **parts))
    assert not left_out
    return "|".join(paragraphs.values())


BY = 'w:id="1" w:author="a"'
JUNK, HIDE = run("junk"), "<w:vanish/>"
BOX = f"<w:pict><v:shape><v:textbox><w:txbxContent>{p('box')}</w:txbxContent></v:textbox></v:shape></w:pict>"
RUBY = f"<w:ruby><w:rt>{run('bèng')}</w:rt><w:rubyBase>{run('泵')}</w:rubyBase></w:ruby>"
PROMPT = "<w:sdt><w:sdtPr><w:showingPlcHdr{}/></w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>".format
EITHER = '<mc:AlternateContent><mc:Choice Requires="v">{}</mc:Choice><mc:Fallback>{}</mc:Fallback>'
EITHER = f"{EITHER}</mc:AlternateContent>".format
LIST = '<w:ffData><w:ddList><w:result w:val="1"/><w:listEntry w:val="no"/><w:listEntry w:val="yes"/>'
STYLES = (
    style("Hid", HIDE)
    + style("Heir", based_on="Hid")
    + style("Seen", '<w:vanish w:val="0"/>', "Heir")
    + style("Aside", HIDE, kind="paragraph")
    + style("Remark", based_on="Aside", kind="paragraph")
    + style("Loop", based_on="Loop")
    + style("Greek", '<w:rFonts w:ascii="Symbol"/>')
)
# What stands between `a` and `b` in a paragraph, and what is read in its place.
WITHIN = {
    "ruby": (run(RUBY), "泵"),
    "ruby as a field": (field(r"EQ \* jc2 \o\ad(\s\up 9(bèng),泵)"), "泵"),
    "tab": (run("<w:tab/>"), " "),
    "tab to a margin": (run('<w:ptab w:alignment="right"/>'), " "),
    "soft hyphen": (run("<w:softHyphen/>"), ""),
    "no-break hyphen": (run("<w:noBreakHyphen/>"), "-"),
    "equation": ("<m:oMath><m:r><m:t>Q</m:t></m:r></m:oMath>", "…"),
    "old equation": (run('<w:object><o:OLEObject ProgID="Equation.3"/></w:object>'), "…"),
    "equation as a field": (field(r"EQ \f(1,2)"), "…"),
    "picture": (run("<w:drawing><wp:inline/></w:drawing>"), "…"),
    "floating picture": (
        run("<w:drawing><wp:anchor><wp:posOffset>7</wp:posOffset></wp:anchor></w:drawing>"),
        "",
    ),
    "prompt": (PROMPT("", JUNK), "…"),
    "answer": (PROMPT(' w:val="0"', run("X")), "X"),
    "drop-down list": (field("FORMDROPDOWN", data=f"{LIST}</w:ddList></w:ffData>"), "yes"),
    "symbol": (run('<w:sym w:font="Symbol" w:char="F06D"/>'), "µ"),
    "symbol of a usual font": (run('<w:sym w:font="Arial" w:char="00E9"/>'), "é"),
    "unknown symbol": (run('<w:sym w:font="Runes" w:char="F041"/>'), "…"),
    "Symbol font": (run("a\uf062\uf0b0", '<w:rFonts w:ascii="Symbol"/>'), "αβ°"),
    "Symbol font by style": (run("W", '<w:rStyle w:val="Greek"/>'), "Ω"),
    "Wingdings": (run("J", '<w:rFonts w:ascii="Wingdings"/>'), "…"),
    "symbol as a field": (field(r'SYMBOL 97 \f "Symbol" \s 12'), "α"),
    "emoji": (run(EITHER("<v:newer/>", "<w:t>☺</w:t>")), "☺"),
    "field": (field("REF junk", result="X"), "X"),
    "simple field": (f'<w:fldSimple w:instr="REF junk">{run("X")}</w:fldSimple>', "X"),
    "field in a field's code": (field("IF ", field("REF x", result="junk"), " = 1", result="X"), "X"),
    "entry of the index": (field('XE "junk"'), ""),
    "field that never ends": (run('<w:fldChar w:fldCharType="begin"/>'), ""),
    "moved": (f"<w:moveFrom {BY}>{JUNK}</w:moveFrom><w:moveTo {BY}>{run('X')}</w:moveTo>", "X"),
    "hidden by a style": (run("junk", '<w:rStyle w:val="Hid"/>'), ""),
    "hidden by inheritance": (run("junk", '<w:rStyle w:val="Heir"/>'), ""),
    "shown by an heir": (run("X", '<w:rStyle w:val="Seen"/>'), "X"),
    "shown by hand": (run("X", '<w:rStyle w:val="Hid"/><w:vanish w:val="off"/>'), "X"),
    "once hidden": (run("X", f"<w:rPrChange {BY}><w:rPr>{HIDE}</w:rPr></w:rPrChange>"), "X"),
    "style based on itself": (run("X", '<w:rStyle w:val="Loop"/>'), "X"),
    "hidden text box": (run(BOX, HIDE), ""),
}
REMARK = '<w:pStyle w:val="Remark"/>'
GONE = f"<w:rPr><w:del {BY}/></w:rPr>"
BODIES = {
    "deleted ends": (p("a ", properties=GONE) + p("b ", properties=GONE) + p("c") + p("d"), "a b c|d"),
    "moved end": (p("a ", properties=f"<w:rPr><w:moveFrom {BY}/></w:rPr>") + p("b"), "a b"),
    "hidden end": (p("a ", properties=f"<w:rPr>{HIDE}</w:rPr>") + p("b"), "a b"),
    "run-in heading": (p("a", properties=f"<w:rPr>{HIDE}<w:specVanish/></w:rPr>") + p("b"), "a|b"),
    "end of a cell": (table(f"<w:tc>{p('a', properties=GONE)}</w:tc><w:tc>{p('b')}</w:tc>"), "a|b"),
    "drop cap": (p("O", properties='<w:framePr w:dropCap="drop"/>') + p("nce"), "Once"),
    "hidden paragraph": (p("junk", properties=REMARK) + p("a"), "a"),
    "hidden twice": (p(run("a", '<w:rStyle w:val="Hid"/>'), properties=REMARK), "a"),
    "deleted row": (table(f"<w:trPr><w:del {BY}/></w:trPr><w:tc>{p('junk')}</w:tc>") + p("a"), "a"),
    "deleted cell": (table(f"<w:tc><w:tcPr><w:cellDel {BY}/></w:tcPr>{p('junk')}</w:tc>") + p("a"), "a"),
    "prompt": (PROMPT("", p("junk")) + p(PROMPT("", JUNK)) + p("a"), "a"),
    "text box": (p("a ", run(EITHER(BOX, BOX)), "b"), "a b|box"),
    "WordArt": (p(run('<w:pict><v:shape><v:textpath string="a b"/></v:shape></w:pict>')), "a b"),
}


@pytest.mark.parametrize("name", WITHIN)
def test_what_word_shows_within_a_paragraph(name):
    inner, text = WITHIN[name]
    assert shown(p("a", inner, "b"), styles=STYLES) == f"a{text}b"


@pytest.mark.parametrize("name", BODIES)
def test_the_paragraphs_that_word_shows(name):
    body, text = BODIES[name]
    assert shown(body, styles=STYLES) == text


def test_paragraphs_that_are_joined_or_left_out_keep_their_numbers():
    body = BODIES["deleted ends"][0] + BODIES["deleted row"][0]
    assert read(word(body))[0] == {1: "a b c", 4: "d", 6: "a"}


def test_any_file_that_word_opens_is_read():
    body = p("a", run("junk", '<w:rStyle w:val="Hid"/>'))
    plain = word(body, styles=STYLES)
    for content in (
        strict(plain),
        word(body, {"NULL": ("image", None, "image/png"), "x": ("footnotes", None, "")}, styles=STYLES),
        word(body, main="text/document2.xml", styles=STYLES),
        word(body, content_type="application/vnd.ms-word.document.macroEnabled.main+xml", styles=STYLES),
        word(body, content_type=WORD_TYPE.replace(".document.", ".template."), styles=STYLES),
        replaced(plain, 'Target="styles.xml"', r'Target="\Word\%53tyles.xml"'),
    ):
        assert read(content) == ({1: "a"}, {})


def test_a_workbook_is_no_word_file():
    with pytest.raises(DocumentError, match="holds no document"):
        read(making.as_xlsx(one=[["a"]]))


def test_a_note_goes_with_its_mark():
    mark = '<w:footnoteReference w:id="{}"/>'.format
    own_mark = '<w:footnoteReference w:customMarkFollows="1" w:id="3"/><w:t>x</w:t>'
    body = p("a", run(mark(1)), f"<w:del {BY}>{run(mark(2))}</w:del>", run(own_mark))
    notes = f'<w:footnote w:id="0" w:type="continuationNotice">{p("junk")}</w:footnote>' + "".join(
        f'<w:footnote w:id="{at}">{p(text)}</w:footnote>' for at, text in enumerate(["b", "junk", "c"], 1)
    )
    assert shown(body, endnotes=f'<w:endnote w:id="2">{p("d")}</w:endnote>', footnotes=notes) == "a|b|c|d"


def test_smartart_and_charts():
    text = "<a:p><a:r><a:t>{}</a:t></a:r><a:r><a:t> pump</a:t></a:r></a:p>".format
    series = (
        "<c:strCache><c:v>flow rate</c:v></c:strCache><c:f>junk</c:f><c:numCache><c:v>7</c:v></c:numCache>"
    )
    parts = {
        "data": ("diagramData", xml("dgm:dataModel", text("heat")), ""),
        "chart": ("chart", xml("c:chartSpace", text("oil") + series * 2), ""),
    }
    body = p("a", run('<w:drawing><dgm:relIds r:dm="data"/><c:chart r:id="chart"/></w:drawing>'))
    assert shown(body, parts) == "a|heat pump|oil pump|flow rate"


CHUNK = '<w:altChunk r:id="chunk"/>'
MHT = (
    'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="B"\n\n--B\n'
    "Content-Type: text/html; charset=cp850\nContent-Transfer-Encoding: quoted-printable\n\n"
    "<p>caf=82 no=\nir<p>Two\n--B\nContent-Type: text/css\n\njunk\n--B--\n"
)


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("text/html", "<style>junk</style><p>café noir<p>Two"),
        ("text/html", "<p>café noir<p>Two".encode("cp1252")),
        ("application/xhtml+xml", "<p>café noir</p><p>Two</p>".encode("utf-16")),
        ("message/rfc822", MHT),
        ("text/plain", "café noir\r\nTwo"),
        ("text/plain", "café noir\r\nTwo".encode("utf-16")),
        (WORD_TYPE, word(p("café noir") + p("Two"))),
    ],
    ids=range(7),
)
def test_an_embedded_body_is_read_in_its_place(kind, content):
    assert shown(p("a") + CHUNK + p("b"), {"chunk": ("aFChunk", content, kind)}) == "a|café noir|Two|b"


def test_what_cannot_be_read_is_counted():
    sheet = run('<w:object><o:OLEObject ProgID="Excel.Sheet.12"/></w:object>')
    body = p("a") + CHUNK + '<w:altChunk r:id="broken"/>' + p(sheet, '<w:subDoc r:id="outside"/>')
    content = word(body, {"chunk": ("aFChunk", r"{\rtf1 text}", "application/rtf")})
    assert read(content) == ({1: "a"}, {"embedded or linked files": 4})


@pytest.mark.parametrize(
    ("kind", "content"), [("text/plain", "a" * 50_000), (WORD_TYPE, word(p("a" * 50_000)))], ids=[0, 1]
)
def test_embedded_files_count_towards_the_limit(monkeypatch, kind, content):
    monkeypatch.setattr(documents, "MAX_DOCUMENT_BYTES", 200_000)
    parts = {"chunk": ("aFChunk", content, kind)}
    assert len(read(word(CHUNK * 2, parts))[0]) == 2
    with pytest.raises(DocumentError, match="past the limit"):
        read(word(CHUNK * 5, parts))


def test_no_external_entity_is_loaded(save):
    outside = f'<!DOCTYPE x [<!ENTITY x SYSTEM "{save("private", "secret").as_uri()}">]><w:document '
    assert read(replaced(word(p("a &x;")), "<w:document ", outside))[0] == {1: "a"}


def test_the_words_are_those_of_libreoffice(save):
    alike = ["tab", "soft hyphen", "field", "simple field", "entry of the index", "answer", "shown by hand"]
    body = "".join(p(f"Before {at}", WITHIN[name][0], "after") for at, name in enumerate(alike))
    body += p("熱", run(RUBY)) + table(f"<w:tc>{p('heat')}</w:tc><w:tc>{p('pump')}</w:tc>") + p("End")
    path = save("a.docx", word(body, styles=STYLES))
    (exported,) = making.convert([path], "txt")
    theirs = exported.read_text("utf-8-sig").replace("\xad", "")
    assert re.findall(r"\w+", " ".join(read(path.read_bytes())[0].values())) == re.findall(r"\w+", theirs)
