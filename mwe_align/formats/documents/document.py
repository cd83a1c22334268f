"""What every reader of a document is given, and what it gives back."""

import io
import zipfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from mwe_align.base.errors import InputError
from mwe_align.base.settings import Analysis
from mwe_align.formats.reading import OLD_OFFICE_SIGNATURE, decode_blocks

MAX_DOCUMENT_BYTES = 250_000_000  # unpacked, of one that a library holds in memory


class DocumentError(InputError):
    """A document that cannot be read. In a folder, that is a reason to skip it and not to stop."""


class Prose(NamedTuple):
    """A paragraph, a heading, a cell or a segment, or a part of one."""

    line: int  # or its page, paragraph or segment; never less than the one before
    text: str  # it may be wrapped, and an empty line in it ends a sentence
    runs_on: bool = False  # into the next


@dataclass(frozen=True)
class Document:
    """An open file. Its `pieces` can be taken once."""

    name: str
    pieces: Iterable[bytes]
    encoding: str = "utf-8"
    lang: str = Analysis.lang  # the side that is wanted of a bilingual one
    # What a reader had to pass over, for a notice: {"formulas with no stored value": 2}.
    left_out: Counter[str] = field(default_factory=Counter)

    def content(self) -> bytes:
        """All its bytes."""
        whole = io.BytesIO()
        for piece in self.pieces:
            whole.write(piece)
            self.check_size(whole.tell())
        return whole.getvalue()

    def decode(self, content: bytes, declared: str | None = None) -> str:
        """The text of its `content`. An encoding that the user named overrules one that the file declares."""
        encoding = declared if declared and self.encoding == Document.encoding else self.encoding
        return "".join(decode_blocks(self.name, [content], encoding))

    def archive(self) -> io.BytesIO:
        """The bytes of an Office file, once it is known that they unpack to no more than they say."""
        content = self.content()
        if content.startswith(OLD_OFFICE_SIGNATURE):
            raise DocumentError(
                f"{self.name}: is encrypted, or in an old format; save it again, without a password"
            )
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            self.check_size(sum(part.file_size for part in archive.infolist()))
            if faulty := archive.testzip():
                raise zipfile.BadZipFile(f"{faulty} is corrupt")
        return io.BytesIO(content)

    def check_size(self, size: int) -> None:
        """Raise DocumentError if so many bytes are past the limit."""
        if size > MAX_DOCUMENT_BYTES:
            raise DocumentError(
                f"{self.name}: unpacks past the limit of {MAX_DOCUMENT_BYTES // 10**6} MB; "
                "split it, or save it as plain text"
            )
