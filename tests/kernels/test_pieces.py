"""The kernels that cut text into pieces and number them."""

import re

from hypothesis import given
from hypothesis import strategies as st

from mwe_align.text.analysis.growing import Numbering
from mwe_align.text.analysis.pieces import cut_passages
from mwe_align.text.corpus import Passage

PIECE = re.compile(r"(?:[^\s\0;,]|,(?=[^\s\0;,]))+|[;,]")
LINE_END = re.compile("\r\n|[\r\n\u2028\u2029]")


@given(st.lists(st.text("ab\0é😀,; \r\n\u2028\u2029", max_size=60), min_size=1), st.booleans())
def test_pieces_are_those_of_a_regular_expression_and_are_numbered_as_they_come(texts, wrapped):
    table, numbers = Numbering(), {}
    for text in texts:
        found, known = list(PIECE.finditer(text)), len(numbers)
        gaps = PIECE.split(text.replace("\u2029", "\u2029\u2029"))[:-1]
        cut = cut_passages([Passage("text", text, wrapped=wrapped)], "xx", False)
        assert list(zip(cut.pieces.start, cut.pieces.end, strict=True)) == [each.span() for each in found]
        opens = [not at or len(LINE_END.findall(gap)) > wrapped for at, gap in enumerate(gaps)]
        assert cut.pieces.opens.tolist() == opens
        rows, new = table.number(cut.hashes)
        assert rows.tolist() == [numbers.setdefault(each[0], len(numbers)) for each in found]
        assert cut.strings(new) == list(numbers)[known:]
