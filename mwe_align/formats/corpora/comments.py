"""A CoNLL-U file's documents and their fields, from comments such as `# newdoc` and `# genre = news`."""

import re

from mwe_align.text.corpus import Fields

_COMMENT = re.compile(
    r"^#[ \t]*(newdoc(?:\b|_))?[ \t]*(meta::)?([^\s=][^\n=]{0,39})?(?:=(.*))?$", re.M | re.I
)
_OF_SENTENCE = re.compile(
    r"(?:source_)?sent_?id|(?:\w+_)?text(?:_(?!id)\w\w\w?|\[.*)?|translit|newpar.*|global\..*", re.I
)


class DocumentComments:
    """Call `read` for each sentence in turn.

    The comments of the sentence that opens a document hold for all of it, unless a later one has its own.
    If some are marked as the document's by `meta::`, the unmarked ones are that sentence's alone.
    """

    def __init__(self) -> None:
        self._document: Fields | None = None
        self._latest: Fields = {}

    def read(self, lines: str) -> tuple[Fields, bool]:
        """A sentence's fields, and whether it opens a document."""
        comments = _COMMENT.findall(lines)
        own, marked = dict[str, str](), dict[str, str]()
        for newdoc, meta, name, value in comments:
            if name and value.strip() and not _OF_SENTENCE.fullmatch(name.strip()):
                (marked if newdoc or meta else own)[name.strip()] = value.strip()
        opens = self._document is None or any(newdoc for newdoc, *_ in comments)
        if opens:
            self._document = marked if any(meta for _, meta, *_ in comments) else marked | own
        fields = {**(self._document or {}), **marked, **own}
        if fields != self._latest:  # so that equal ones are kept once
            self._latest = fields
        return self._latest, opens
