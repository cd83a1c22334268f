import io
import re
import unicodedata

import making
import pytest
from prose import SENTENCES

from mwe_align.formats.documents.document import Document

making.needs_documents()

WRAPPED = [
    "The crew has to drain the tank and then they shut the safety",
    "valve before anyone may climb the ladder to look at the storm",
    "drain from above.",
]
SENTENCE = " ".join(WRAPPED)
TURNS = ["1 0 0 1 99 500", "0 1 -1 0 300 99", "-1 0 0 -1 500 300", "0 -1 1 0 300 700"]
ACCENTS = (
    "acute grave circumflex dieresis tilde cedilla caron ring macron breve ogonek dotlessi fi ffl".split()
)
CODES = {name: f"\\{code:o}" for code, name in enumerate(ACCENTS, 128)}


def as_pdf(*pages, rotate=0):
    """Pages of text operators, in which /H is Helvetica and /C is Courier."""
    pypdf = pytest.importorskip("pypdf", reason="needs the extra dev")
    encoding = f"<</BaseEncoding/WinAnsiEncoding/Differences[128/{'/'.join(ACCENTS)}]>>"
    fonts = "".join(
        f"/{name[0]}<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding{encoding}>>"
        for name in ("Helvetica", "Courier")
    )
    writer = pypdf.PdfWriter()
    for operators in pages:
        page, stream = writer.add_blank_page(595, 842).rotate(rotate), pypdf.generic.ContentStream(None, None)
        page["/Resources"].update(
            pypdf.generic.read_object(io.BytesIO(f"<</Font<<{fonts}>>>> ".encode()), None)
        )
        stream.set_data(f"BT /H 10 Tf 12 TL 1 0 0 1 72 600 Tm {operators} ET".encode("latin1"))
        page.replace_contents(stream)
    writer.write(file := io.BytesIO())
    return file.getvalue()


def read(content, form="pdf"):
    """The paragraphs, and what was left out."""
    from mwe_align.formats.documents import markup, pdf

    document, reader = Document("a", [content]), {"html": markup.html_prose, "pdf": pdf.pdf_prose}[form]
    text = "".join(each.text + " \n"[not each.runs_on] for each in reader(document))
    return text.strip().split("\n"), dict(+document.left_out)


def lines(*texts, font="H", at=""):
    return f"/{font} 10 Tf {at and at + ' Tm'} " + " ".join(f"({text}) Tj T*" for text in texts) + " "


def raised(text):
    return f") Tj /H 7 Tf 4 Ts ({text}) Tj /H 10 Tf 0 Ts ("


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
@pytest.mark.parametrize("turn", TURNS)
def test_text_is_read_in_any_direction(turn, rotate):
    in_runs = [line.replace(" the", ") Tj ( the") for line in WRAPPED]
    assert read(as_pdf(lines(*in_runs, at=turn), rotate=rotate))[0] == [SENTENCE]


def test_one_page_has_text_in_two_directions():
    assert read(as_pdf(lines(*WRAPPED) + lines(*WRAPPED, at=TURNS[3])))[0] == [SENTENCE] * 2


@pytest.mark.parametrize("turn", TURNS[1:])
@pytest.mark.parametrize("beside", [0, 5])
def test_turned_words_that_are_placed_one_by_one(turn, beside):
    words = "".join(
        "".join(f"({word}) Tj {6 * len(word) + 6} 0 Td " for word in line.split())
        + f"{-6 * len(line) - 6} -12 Td "
        for line in ["Shut the safety", "valve and drain", "the tank."]
    )
    page = lines(*WRAPPED * beside, at="1 0 0 1 9 830") + f"/C 10 Tf {turn} Tm {words}"
    assert "Shut the safety valve and drain the tank." in read(as_pdf(page))[0]


@pytest.mark.parametrize("turn", TURNS[1:])
def test_turned_lines_of_one_length(turn):
    box = ["Shut the safety", "valve and drain", "the tank."]
    page = lines(*WRAPPED * 5, at="1 0 0 1 9 830") + lines(*box, font="C", at=turn)
    assert read(as_pdf(page))[0][-1] == " ".join(box)


def test_a_turned_line_ends_also_where_pdfium_puts_a_space():
    from mwe_align.formats.documents.glyphs import Glyph, Type, _in_whole_lines

    glyphs = [Glyph("a", " ", Type(b"H", 10, baseline, 1), 0, 5) for baseline in (100, 100, 88)]
    assert [glyph.before for glyph in _in_whole_lines(glyphs)] == [" ", " ", "\n"]


def test_a_stamp_along_the_edge_does_not_cut_a_sentence():
    stamp = lines("Copy for review", at="0 1 -1 0 30 300")
    footer = lines("Tanks", at="1 0 0 1 72 30")
    pages = lines(*WRAPPED[:2]) + stamp + footer, lines(WRAPPED[2]) + stamp + footer
    assert read(as_pdf(*pages))[0] == [SENTENCE]


@pytest.mark.parametrize(
    ("before", "mark", "after", "expected"),
    [
        ("the tank", "12", " is full", "the tank is full"),
        ("it is full.", "1,2", " So", "it is full. So"),
        ("the tank", "*", ", then", "the tank, then"),
        ("the tank", "a", " is", "the tank is"),
        ("the tank", "iv", " is", "the tank is"),
        ("set it up", "2", " in 1990", "set it up in 1990"),
        ("in 1990", "3", " it was", "in 1990 it was"),
        ("the tank's", "2", " lid", "the tank's lid"),
        ("", "1", "The note", "The note"),
        ("20 m", "2", " of floor", "20 m2 of floor"),
        ("20 cm", "3", ".", "20 cm3."),
        ("the 1", "st", " floor", "the 1st floor"),
        ("le 1", "er", " mai", "le 1er mai"),
        ("le XVIII", "e", " jour", "le XVIIIe jour"),
        ("by ", "14", "C dating", "by 14C dating"),
    ],
)
def test_raised_characters(before, mark, after, expected):
    assert read(as_pdf(lines(before + raised(mark) + after)))[0] == [expected]


@pytest.mark.parametrize(
    ("accent", "letter"),
    list(zip(ACCENTS, "éàôüñçšåōğą", strict=False)),
)
@pytest.mark.parametrize("form", ["[(x)-111({0})444({1}y z)] TJ", "[(x{1})444({0})-111(y z)] TJ"])
def test_an_accent_joins_the_letter_that_it_is_printed_on(accent, letter, form):
    base = unicodedata.normalize("NFD", letter)[0]
    assert read(as_pdf(form.format(CODES[accent], base)))[0] == [f"x{letter}y z"]


@pytest.mark.parametrize(
    ("operators", "expected"),
    [
        ("[(na)27({dieresis})306({dotlessi}f)] TJ", "naïf"),
        ("(Le ) Tj 2.5 Ts [-167({acute})] TJ 0 Ts [500(Etat)] TJ", "Le État"),
        ("(Etat major) Tj 1.7 2.5 Td ({acute}) Tj", "État major"),
        ("(don{acute}t use `a` or a^b) Tj", "don´t use `a` or a^b"),
        ("({fi}rst ba{ffl}e) Tj", "first baffle"),
    ],
)
def test_accents_and_ligatures(operators, expected):
    assert read(as_pdf(operators.format(**CODES)))[0] == [expected]


def with_top_lines(tops, has_body=True):
    body = [lines(f"Body {'abc'[at]}.") * has_body for at in range(3)]
    found, left_out = read(
        as_pdf(
            *(
                lines(top, at="1 0 0 1 72 790") + "1 0 0 1 72 600 Tm " + own
                for top, own in zip(tops, body, strict=True)
            )
        )
    )
    return " ".join(found), left_out


@pytest.mark.parametrize(
    ("top", "numbers", "has_body"),
    [
        ("Drain the tank before step {}.", (1, 2, 3), True),
        ("Tank pressure {} bar", (4, 9, 2), True),
        ("Drain tank {}", (1, 2, 3), False),
        ("Drain the tank", (1, 2, 3), False),
    ],
)
def test_body_text_is_no_header(top, numbers, has_body):
    tops = list(map(top.format, numbers))
    assert all(each in with_top_lines(tops, has_body)[0] for each in tops)


@pytest.mark.parametrize(
    ("top", "counted"),
    [("{}", 0), ("Page {} of 9", 0), ("Tank care and repair 2024 | {}", 3), ("Do not copy this page.", 3)],
)
def test_a_header_is_left_out(top, counted):
    text, left_out = with_top_lines([top.format(page) for page in (7, 8, 9)])
    assert text == "Body a. Body b. Body c." and sum(left_out.values()) == counted


CODE = ["# Fetch the tool.", "git clone tank", "make install"]


def test_code_is_left_out_and_counted():
    page = lines(*WRAPPED, "Then type this:") + lines(*CODE, font="C") + lines("That is all.")
    assert read(as_pdf(page)) == (
        [SENTENCE, "Then type this:", "That is all."],
        {"lines in a fixed-width font, as code": 3},
    )


def test_typed_prose_stays():
    assert read(as_pdf(lines("notes from the yard", font="C"))) == (["notes from the yard"], {})
    for code in [], ["", "x = f(y);", "z[0] += 1;"]:
        page = lines(*WRAPPED, "") + lines(*WRAPPED, *code, font="C")
        assert read(as_pdf(page))[0] == [SENTENCE] * 2


def test_a_fixed_width_word_in_a_sentence_stays():
    page = lines("Type ) Tj /C 10 Tf (make install) Tj /H 10 Tf ( and when it is done, look into the file")
    found, left_out = read(as_pdf(page + lines("build.log", font="C")))
    assert found == ["Type make install and when it is done, look into the file build.log"] and not left_out


def test_the_words_are_those_that_libreoffice_exports(save):
    body = "".join(
        f"<h2>Part {at}</h2><p>{making.marked_up(each, '<b>', '</b>')}<ul><li><font size=2><i>Caf&eacute;"
        f" of 9 m<sup>2</sup><li>The 1<sup>st</sup> <tt>office</tt> floor</ul><!-- {making.JUNK} -->\n"
        for at, each in enumerate(SENTENCES)
    )
    page = save("a.html", f"<!DOCTYPE html><meta charset=utf-8><body>{body}")
    (export,), (printed,) = (making.convert([page], target) for target in ("txt", "pdf"))
    expected = re.findall(r"\w+", export.read_text("utf-8-sig"))
    for form, file in ("html", page), ("pdf", printed):
        assert re.findall(r"\w+", " ".join(read(file.read_bytes(), form)[0])) == expected
