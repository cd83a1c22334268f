"""Builds Word files and workbooks from the XML of their parts, as no library would write them."""

import io
import zipfile

_BASE = "http://schemas.openxmlformats.org/"
_LINK = f"{_BASE}officeDocument/2006/relationships"
_OFFICE = "application/vnd.openxmlformats-officedocument."
WORD_TYPE = f"{_OFFICE}wordprocessingml.document.main+xml"
_SPACES = {
    "w": f"{_BASE}wordprocessingml/2006/main",
    "r": _LINK,
    "m": f"{_BASE}officeDocument/2006/math",
    "mc": f"{_BASE}markup-compatibility/2006",
    "a": f"{_BASE}drawingml/2006/main",
    "c": f"{_BASE}drawingml/2006/chart",
    "dgm": f"{_BASE}drawingml/2006/diagram",
    "wp": f"{_BASE}drawingml/2006/wordprocessingDrawing",
    "v": "urn:schemas-microsoft-com:vml",
    "o": "urn:schemas-microsoft-com:office:office",
}


def xml(root, inner):
    spaces = "".join(f' xmlns:{prefix}="{space}"' for prefix, space in _SPACES.items())
    return f'<{root} xmlns="{_BASE}spreadsheetml/2006/main"{spaces}>{inner}</{root}>'


def _links(*links):
    inner = "".join(
        f'<Relationship Id="{id}" Type="{_LINK}/{kind}" Target="{to}"/>' for id, kind, to in links
    )
    return f'<Relationships xmlns="{_BASE}package/2006/relationships">{inner}</Relationships>'


def package(main, content, content_type, parts):
    """Each of the `parts` is a name, which is also its link's id, and its kind, content and content type."""
    folder, _, name = main.rpartition("/")
    types = {main: content_type} | {f"{folder}/{each}": part[2] for each, part in parts.items()}
    listed = "".join(f'<Override PartName="/{each}" ContentType="{kind}"/>' for each, kind in types.items())
    listed += (
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    )
    files = {
        "[Content_Types].xml": f'<Types xmlns="{_BASE}package/2006/content-types">{listed}</Types>',
        "_rels/.rels": _links(("main", "officeDocument", main)),
        f"{folder}/_rels/{name}.rels": _links(*((each, part[0], each) for each, part in parts.items())),
        main: content,
    } | {f"{folder}/{each}": part[1] for each, part in parts.items() if part[1] is not None}
    return _zipped(files)


def _zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def replaced(packed, old, new):
    """The file with a text replaced in each part."""
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert any(old.encode() in part for part in parts.values())
    return _zipped({name: part.replace(old.encode(), new.encode()) for name, part in parts.items()})


def strict(packed):
    """The file in the namespaces of Strict Open XML."""
    for old in "wordprocessingml/2006/main", "spreadsheetml/2006/main", "officeDocument/2006/relationships":
        packed = replaced(packed, _BASE + old, f"http://purl.oclc.org/ooxml/{old.replace('2006/', '')}")
    return packed


def word(body, parts={}, main="word/document.xml", content_type=WORD_TYPE, **usual):  # noqa: B006
    """`usual` are parts such as `styles`, by their inner XML."""
    parts = parts | {
        f"{kind}.xml": (kind, xml(f"w:{kind}", inner), f"{_OFFICE}wordprocessingml.{kind}+xml")
        for kind, inner in usual.items()
    }
    return package(main, xml("w:document", f"<w:body>{body}</w:body>"), content_type, parts)


def workbook(*sheets, strings="", styles="", settings=""):
    """Each sheet is the XML of its rows."""
    kind = f"{_OFFICE}spreadsheetml.{{}}+xml".format
    parts = {
        f"sheet{at}.xml": ("worksheet", xml("worksheet", f"<sheetData>{rows}</sheetData>"), kind("worksheet"))
        for at, rows in enumerate(sheets, 1)
    }
    listed = "".join(
        f'<sheet name="{each}" sheetId="{at}" r:id="{each}"/>' for at, each in enumerate(parts, 1)
    )
    parts["strings.xml"] = "sharedStrings", xml("sst", strings), kind("sharedStrings")
    parts["styles.xml"] = "styles", xml("styleSheet", styles), kind("styles")
    main = xml("workbook", f"{settings}<sheets>{listed}</sheets>")
    return package("xl/workbook.xml", main, kind("sheet.main"), parts)
