"""A sketch as rows for programs, and as text for a screen."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import zip_longest

import numpy as np
from wcwidth import ljust, wcswidth

from mwe_align.base.entry import Collocate
from mwe_align.base.settings import FRAME_KIND
from mwe_align.extraction.spelling.display import with_context
from mwe_align.formats.escaping import printable
from mwe_align.formats.results.grid import aligned, shortened
from mwe_align.text.analysis.quoting import Quoter
from mwe_align.text.corpus import Corpus
from mwe_align.workbench.sketch.holding import EXPRESSION
from mwe_align.workbench.sketch.sketch import SketchGroup, SketchRow

_GUTTER = "    "
_WIDEST_TEXT, _FIGURES = 60, 16  # cells of a terminal
_FURTHER = ("pmi", "tscore", "loglik")  # the measures beside logDice


@dataclass(frozen=True)
class Sketched:
    """All that is shown of one word, or of two."""

    corpus: Corpus
    words: Sequence[str]
    title: str
    signature: str
    groups: Sequence[SketchGroup]
    rank_by: str
    window: int | None

    @property
    def columns(self) -> list[str]:
        """The fields of a Collocate that are filled."""
        names = [each.name for each in fields(Collocate)]
        names = [name for name in names if len(self.words) > 1 or "versus" not in name]
        return [name for name in names if name not in _FURTHER or self.window or name == self.rank_by]

    def rows(self, top: int | None) -> list[Collocate]:
        """The best rows of each group."""
        rows = [row for group in self.groups for row in group.rows[:top]]
        ends = np.array([row.found[0].tokens[0, [0, -1]] for row in rows], np.int64).reshape(-1, 2)
        return list(map(self._as_collocate, rows, self.quoter.tokens(*with_context(self.corpus, *ends.T))))

    def as_text(self, top: int, width: int) -> str:
        """The groups side by side, for a screen of `width` cells."""
        lines = [printable(self.title)]
        for section in self.sections():
            blocks = [self._block(group, top, width) for group in section]
            for band in _bands(blocks, width):
                filled = ([ljust(line, size) for line in block] for block, size in band)
                blanks = [" " * size for _, size in band]
                lines.append("")
                for cells in zip_longest(*filled):
                    line = _GUTTER.join(cell or blank for cell, blank in zip(cells, blanks, strict=True))
                    lines.append(line.rstrip())
        return "\n".join(lines)

    @cached_property
    def quoter(self) -> Quoter:
        return Quoter(self.corpus)

    @cached_property
    def _further(self) -> list[str]:
        return [name for name in self.columns if name in _FURTHER]

    def _as_collocate(self, row: SketchRow, example: str) -> Collocate:
        (count, logdice), (versus_count, versus_logdice) = (
            (each.total, each.measures["logdice"]) if each else (0, None) for each in row
        )
        return Collocate(
            relation=row.found[0].relation,
            collocate=row.found[0].text,
            count=count,
            logdice=logdice,
            example=example,
            versus_count=versus_count if len(self.words) > 1 else None,
            versus_logdice=versus_logdice,
            **{name: row.own.measures.get(name) for name in self._further if row.own},
        )

    def sections(self) -> list[list[SketchGroup]]:
        """What belongs side by side: the collocates and then the rest or, for two words, each relation."""
        sections: dict[str | bool, list[SketchGroup]] = {}
        for group in self.groups:
            key = group.relation if len(self.words) > 1 else group.relation in (EXPRESSION, FRAME_KIND)
            sections.setdefault(key, []).append(group)
        return list(sections.values())

    def heading(self, group: SketchGroup) -> str:
        """Such as `modifier`, or `modifier: mostly strong`."""
        name = f"within {self.window} word{'s' * (self.window > 1)}" if self.window else group.relation
        if len(self.words) == 1:
            return name
        side = f"mostly {self.words[group.side > 0]}" if group.side else "both"
        return f"{name}: {side}"

    def figures(self, row: SketchRow) -> list[str]:
        """The count and the measure, or else the count with each of two words."""
        if len(self.words) > 1:
            return [f"{each.total if each else 0:,}" for each in row]
        return [f"{row.found[0].total:,}", f"{row.found[0].measures[self.measure(row)]:,.1f}"]

    def measure(self, row: SketchRow) -> str:
        """The name of the measure that a row shows. An expression has only logDice."""
        return self.rank_by if self.rank_by in row.found[0].measures else "logdice"

    def _block(self, group: SketchGroup, top: int, width: int) -> list[str]:
        room = max(min(_WIDEST_TEXT, width - _FIGURES), 1)
        rows = [[shortened(row.found[0].text, room), *self.figures(row)] for row in group.rows[:top]]
        lines = [printable(self.heading(group)), *aligned(rows, "<>")]
        lines.insert(1, "─" * max(map(wcswidth, lines)))
        return lines + [f"({len(group.rows) - top:,} more)"] * (len(group.rows) > top)


def _bands(blocks: Sequence[list[str]], width: int) -> list[list[tuple[list[str], int]]]:
    """The blocks with their widths, in as few rows as the screen allows."""
    bands: list[list[tuple[list[str], int]]] = []
    for block in blocks:
        size = max(map(wcswidth, block))
        if not bands or sum(used + len(_GUTTER) for _, used in bands[-1]) + size > width:
            bands.append([])
        bands[-1].append((block, size))
    return bands
