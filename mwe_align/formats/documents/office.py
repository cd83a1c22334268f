"""The parts of a Word file or a workbook, and the links between them.

Elements and attributes go by their local names, since Strict Open XML has namespaces of its own.
"""

import posixpath
import zipfile
from collections.abc import Iterator
from functools import cached_property, partial
from urllib.parse import unquote

from lxml import etree

from mwe_align.formats.documents.document import Document
from mwe_align.formats.documents.xml_stream import Element, local_name, xml_elements

_PIECE_BYTES = 1 << 16


class Package:
    """An open Office file. `kind` is the root of its main part: `document` or `workbook`.

    The limit of a document's size also counts the files within it, and each use of a part after the first.
    """

    def __init__(self, document: Document, kind: str, outer: "Package | None" = None) -> None:
        self._document, self._unpacked = document, 0
        self._outermost: Package = outer._outermost if outer else self
        self._used: set[str] = set()
        self._archive = zipfile.ZipFile(document.archive())
        self._parts = {_part_name("/", each.filename): each for each in self._archive.infolist()}
        self._count(sum(each.file_size for each in self._archive.infolist()))
        self._links: dict[str, dict[str, tuple[str, str]]] = {}
        self.main = next(iter(self.linked("/", "officeDocument")), "")
        if not self.main or local_name(root := self.root(self.main)) != kind:
            raise ValueError(f"it holds no {kind}")
        self.main_root = root

    def content(self, part: str) -> bytes:
        if part in self._used:
            self._count(self._parts[part].file_size)
        self._used.add(part)
        return self._archive.read(self._parts[part])

    def root(self, part: str) -> Element:
        # Drawings keep whole pictures in attributes, which are longer than lxml takes by default.
        parser = etree.XMLParser(
            resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True
        )
        return etree.fromstring(self.content(part), parser)

    def elements(self, part: str, name: str) -> Iterator[Element]:
        """The elements of one name, each held only until the next is taken."""
        with self._archive.open(self._parts[part]) as file:
            yield from xml_elements(Document(part, iter(partial(file.read, _PIECE_BYTES), b"")), name)

    def linked(self, part: str, *kinds: str) -> list[str]:
        """The parts of kinds such as `footnotes` to which a part links, in the order of the kinds."""
        return [target for kind in kinds for each, target in self._links_of(part).values() if each == kind]

    def target(self, part: str, link: str) -> str | None:
        """The part to which the link with this id leads. None if it is broken, or leads out of the file."""
        return self._links_of(part).get(link, (None, None))[1]

    def content_type(self, part: str) -> str:
        """As in `text/html`."""
        return self._types.get(part) or self._types.get(posixpath.splitext(part)[1], "")

    def _count(self, size: int) -> None:
        self._outermost._unpacked += size
        self._document.check_size(self._outermost._unpacked)

    @cached_property
    def _types(self) -> dict[str, str]:
        return {
            (each.get("PartName") or f".{each.get('Extension')}").lower(): each.get("ContentType", "")
            for each in self.root("/[content_types].xml")
        }

    def _links_of(self, part: str) -> dict[str, tuple[str, str]]:
        if part not in self._links:
            folder, name = posixpath.split(part)
            listing = _part_name(folder, f"_rels/{name}.rels")
            self._links[part] = {
                link.get("Id", ""): (link.get("Type", "").rpartition("/")[2], target)
                for link in (self.root(listing) if listing in self._parts else ())
                if (target := _part_name(folder, link.get("Target", ""))) in self._parts
            }
        return self._links[part]


def _part_name(folder: str, path: str) -> str:
    """One spelling of a part's name, as Office minds neither case nor the kind of slash."""
    return posixpath.normpath(posixpath.join(folder, unquote(path).replace("\\", "/"))).lower()


def attribute(element: Element | None, name: str) -> str:
    """The value of an attribute in any namespace, or else an empty string."""
    items = () if element is None else element.items()
    return next((value for key, value in items if key.rpartition("}")[2] == name), "")


def is_on(switch: Element | None) -> bool:
    """Whether a property such as `<w:vanish/>` is there, and does not say that it is off."""
    return switch is not None and attribute(switch, "val") not in ("0", "false", "off")
