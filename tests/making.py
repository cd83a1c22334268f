"""Puts paragraphs into each document format, among things that are no prose and say `junk words`."""

import html
import io
import shutil
import subprocess
import textwrap

import pytest

JUNK = "junk words"


def needs_documents():
    for library in "lxml", "selectolax", "docx", "pypdfium2", "openpyxl", "pyarrow":
        pytest.importorskip(library, reason="needs the extra documents")


def convert(files, target):
    """The files as LibreOffice saves them with the suffix `target`."""
    if not shutil.which("soffice"):
        pytest.skip("needs LibreOffice; .ci/run installs it")
    folder = files[0].parent
    command = ["soffice", f"-env:UserInstallation={(folder / '.profile').as_uri()}", "--headless"]
    subprocess.run(
        [*command, "--convert-to", target, "--outdir", folder, *files], check=True, capture_output=True
    )
    return [file.with_suffix(f".{target}") for file in files]


def marked_up(text, before, after):
    return html.escape(text).replace("interest", f"{before}inte{after}rest").replace("é", "&#233;")


def as_html(paragraphs):
    body = "".join(
        f"<p>{marked_up(each, '<b>', '</b>')}<sup><a href='{JUNK}'>1</a></sup></p><!-- {JUNK} -->\n"
        f"<script>{JUNK}</script><pre>{JUNK}</pre><h2>junk</h2><ul><li>words<li>junk</ul>"
        f"<table><tr><td>words<td>junk<td>words</table><nav>{JUNK}</nav><div hidden>{JUNK}</div>\n"
        for each in paragraphs
    )
    return f"<!DOCTYPE html><html><head><style>{JUNK}</style></head><body>\n{body}</body></html>"


def as_markdown(paragraphs):
    body = "".join(
        "\n".join(
            textwrap.wrap(each.replace("interest", "**inte**rest"), 50, break_on_hyphens=False)
        ).replace("account", f'[account](junk/words "{JUNK}")')
        + f"[^1]\n\n```\n{JUNK}\n```\n\n# junk\n- words\n- junk\n\n"
        + f"| words | junk |\n|--|--|\n| words | <a title='{JUNK}'> |\n\n"
        for each in paragraphs
    )
    return f"---\ntitle: {JUNK}\n---\n{body}[^1]: So.\n"


def as_docx(paragraphs, columns=1):
    import docx
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls, qn

    document, space = docx.Document(), nsdecls("w")
    (section,) = document.sections
    section.header.paragraphs[0].text, section.footer.paragraphs[0].text = JUNK, f"More {JUNK} on page "
    section.footer.paragraphs[0]._p.append(parse_xml(f'<w:fldSimple {space} w:instr="PAGE"/>'))
    section._sectPr.find(qn("w:cols")).set(qn("w:num"), str(columns))
    for number, text in enumerate(paragraphs):
        paragraph, (start, found, rest) = document.add_paragraph(), text.partition("inte")
        paragraph.alignment = 3 * (columns > 1)  # justified
        paragraph.add_run(start)
        paragraph.add_run(found).bold = True
        paragraph.add_run(rest)
        if number < 3:
            paragraph.add_run(JUNK).font.hidden = True
            document.add_heading("junk")
            for cell, word in zip(
                document.add_table(1, 3).rows[0].cells, ["words", "junk", "words"], strict=True
            ):
                cell.text = word
    document.save(file := io.BytesIO())
    return file.getvalue()


def as_srt(paragraphs):
    cues = [
        cue for each in paragraphs for cue in [f"[{JUNK}]", *textwrap.wrap(each, 20, break_on_hyphens=False)]
    ]
    return "".join(
        f"{at}\r\n00:{at // 60:02}:{at % 60:02},000 --> 00:{at // 60:02}:{at % 60:02},900\r\n"
        f"<i>{cue}</i>\r\n\r\n"
        for at, cue in enumerate(cues, 1)
    )


def as_tmx(pairs, langs=("en-GB", "DE")):
    units = (
        f"<tu><note>{JUNK}</note>"
        + "".join(
            f'<tuv xml:lang="{lang}"><prop type="x">{JUNK}</prop>'
            f"<seg>{marked_up(text, f'<bpt>{JUNK}</bpt>', '<ept>&lt;/b></ept>')}<ph>{JUNK}</ph></seg></tuv>"
            for lang, text in zip(langs, pair, strict=True)
        )
        + "</tu>\n"
        for pair in pairs
    )
    return f'<?xml version="1.0"?><!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx><body>{"".join(units)}</body></tmx>'


def as_xliff_1(pairs):
    units = (
        f"<trans-unit><source>{marked_up(source, '<g>', '</g>')}<ph>{JUNK}</ph></source>"
        f"<target>{html.escape(target)}</target><alt-trans><source>{JUNK}</source></alt-trans></trans-unit>"
        for source, target in pairs
    )
    opening = '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2">'
    opening += '<file source-language="en" target-language="ger">'
    return f"{opening}<body><group>{''.join(units)}</group></body></file></xliff>"


def as_xliff_2(pairs):
    units = (
        f"<unit><notes><note>{JUNK}</note></notes><segment><source>{marked_up(source, '<pc>', '</pc>')}"
        f"<ph equiv='{JUNK}'/></source><target>{html.escape(target)}</target></segment></unit>"
        for source, target in pairs
    )
    opening = '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en-US" trgLang="de">'
    return f"{opening}<file>{''.join(units)}</file></xliff>"


def as_po(pairs):
    header = 'msgid ""\nmsgstr "Language: de_DE\\nContent-Type: text/plain; charset=UTF-8\\n"\n'
    return header + "".join(
        f'\n#. {JUNK}\nmsgid "{source[:30]}"\n"{source[30:]} <a title=\'{JUNK}\'>%(junk_words)s</a>"\n'
        f'msgstr "{target}"\n\n#~ msgid "{JUNK} {at}"\n#~ msgstr "{JUNK}"\n'
        for at, (source, target) in enumerate(pairs)
    )


def as_xlsx(**sheets):
    import openpyxl

    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def as_parquet(**columns):
    import pyarrow
    from pyarrow import parquet

    parquet.write_table(pyarrow.table(columns), file := io.BytesIO())
    return file.getvalue()
