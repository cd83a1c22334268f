"""A sketch as rows for programs, as text for a screen, and as a web page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from html import escape
from itertools import chain, islice, pairwise, zip_longest
from pathlib import PurePath

import numpy as np
from wcwidth import ljust, wcswidth

from mwe_align.base.arrays import Ints
from mwe_align.base.entry import Collocate
from mwe_align.base.settings import FRAME_KIND
from mwe_align.extraction.spelling.display import with_context
from mwe_align.formats.escaping import printable, xml_text
from mwe_align.formats.results.grid import aligned, shortened
from mwe_align.formats.results.web_pages import page_ends
from mwe_align.text.analysis.quoting import Quoter
from mwe_align.text.corpus import Corpus
from mwe_align.workbench.sketch.holding import EXPRESSION
from mwe_align.workbench.sketch.sketch import SketchGroup, SketchRow

_GUTTER = "    "
_WIDEST_TEXT, _FIGURES = 60, 16  # cells of a terminal
_EXAMPLES = 5
_FURTHER = {
    "pmi": "PMI",
    "tscore": "t-score",
    "loglik": "G²",
}  # the measures beside logDice, with their titles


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
        return list(map(self._as_collocate, rows, self._quoter.tokens(*with_context(self.corpus, *ends.T))))

    def as_text(self, top: int, width: int) -> str:
        """The groups side by side, for a screen of `width` cells."""
        lines = [printable(self.title)]
        for section in self._sections():
            blocks = [self._block(group, top, width) for group in section]
            for band in _bands(blocks, width):
                filled = ([ljust(line, size) for line in block] for block, size in band)
                blanks = [" " * size for _, size in band]
                lines.append("")
                for cells in zip_longest(*filled):
                    line = _GUTTER.join(cell or blank for cell, blank in zip(cells, blanks, strict=True))
                    lines.append(line.rstrip())
        return "\n".join(lines)

    def as_page(self, top: int) -> str:
        """A web page that needs no other file."""
        sections = (
            f"<div class=groups>{''.join(self._section(group, top) for group in section)}</div>"
            for section in self._sections()
        )
        start, end = page_ends("mwe_align.workbench.sketch", "Word sketch", scripts=())
        heading = f"<h1 dir=auto>{_text(self.title)}</h1>"
        return start + heading + "\n".join(sections) + f"<footer>{_text(self.signature)}</footer>" + end

    @cached_property
    def _quoter(self) -> Quoter:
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

    def _sections(self) -> list[list[SketchGroup]]:
        """What belongs side by side: the collocates and then the rest or, for two words, each relation."""
        sections: dict[str | bool, list[SketchGroup]] = {}
        for group in self.groups:
            key = group.relation if len(self.words) > 1 else group.relation in (EXPRESSION, FRAME_KIND)
            sections.setdefault(key, []).append(group)
        return list(sections.values())

    def _heading(self, group: SketchGroup) -> str:
        name = f"within {self.window} word{'s' * (self.window > 1)}" if self.window else group.relation
        if len(self.words) == 1:
            return name
        side = f"mostly {self.words[group.side > 0]}" if group.side else "both"
        return f"{name}: {side}"

    def _figures(self, row: SketchRow) -> list[str]:
        """The count and the measure, or else the count with each of two words."""
        if len(self.words) > 1:
            return [f"{each.total if each else 0:,}" for each in row]
        return [f"{row.found[0].total:,}", f"{row.found[0].measures[self._measure(row)]:,.1f}"]

    def _measure(self, row: SketchRow) -> str:
        return self.rank_by if self.rank_by in row.found[0].measures else "logdice"

    def _block(self, group: SketchGroup, top: int, width: int) -> list[str]:
        room = max(min(_WIDEST_TEXT, width - _FIGURES), 1)
        rows = [[shortened(row.found[0].text, room), *self._figures(row)] for row in group.rows[:top]]
        lines = [printable(self._heading(group)), *aligned(rows, "<>")]
        lines.insert(1, "─" * max(map(wcswidth, lines)))
        return lines + [f"({len(group.rows) - top:,} more)"] * (len(group.rows) > top)

    def _section(self, group: SketchGroup, top: int) -> str:
        rows = (
            f"<details><summary><bdi>{_text(row.found[0].text)}</bdi>"
            + "".join(f"<span>{figure}</span>" for figure in self._figures(row))
            + f"</summary>{''.join(self._examples(row))}</details>\n"
            for row in group.rows[:top]
        )
        measure = _FURTHER.get(self._measure(group.rows[0]), "logDice")
        columns = self.words if len(self.words) > 1 else ("count", measure)
        titles = "".join(f"<span>{_text(each)}</span>" for each in columns)
        heading = f"<h2><b>{_text(self._heading(group))}</b>{titles}</h2>"
        more = f"<p class=more>{len(group.rows) - top:,} more</p>" * (len(group.rows) > top)
        return f"<section>{heading}\n{''.join(rows)}{more}</section>"

    def _examples(self, row: SketchRow) -> Iterator[str]:
        """Occurrences from all over the corpus, with each wording once."""
        for each in row.found:
            spread = each.tokens[np.unique(np.linspace(0, len(each.tokens) - 1, 2 * _EXAMPLES).astype(int))]
            quotations = dict(zip(map(self._marked, spread), self._quoter.places(spread[:, 0]), strict=True))
            for text, (file, line) in islice(quotations.items(), _EXAMPLES):
                yield f"<p dir=auto>{text} <cite>{_text(PurePath(file).name)}:{line}</cite></p>"

    def _marked(self, tokens: Ints) -> str:
        corpus = self.corpus
        low, high = with_context(corpus, tokens[:1], tokens[-1:])
        spans = dict(zip(corpus.start[tokens].tolist(), corpus.end[tokens].tolist(), strict=True))
        cuts = [corpus.start[low[0]], *chain(*spans.items()), corpus.end[high[0]]]
        text = corpus.passage_of(tokens[0]).text
        pieces = (_text(" ".join(f"|{text[start:end]}|".split())[1:-1]) for start, end in pairwise(cuts))
        return "".join(f"<mark>{piece}</mark>" if at % 2 else piece for at, piece in enumerate(pieces))


def _bands(blocks: Sequence[list[str]], width: int) -> list[list[tuple[list[str], int]]]:
    """The blocks with their widths, in as few rows as the screen allows."""
    bands: list[list[tuple[list[str], int]]] = []
    for block in blocks:
        size = max(map(wcswidth, block))
        if not bands or sum(used + len(_GUTTER) for _, used in bands[-1]) + size > width:
            bands.append([])
        bands[-1].append((block, size))
    return bands


def _text(text: str) -> str:
    return escape(xml_text(text))
