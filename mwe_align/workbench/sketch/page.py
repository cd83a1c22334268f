"""A sketch as a web page, whose rows open their examples. It needs no script."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise
from pathlib import PurePath

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.extraction.spelling.display import with_context
from mwe_align.formats.results.web_pages import escaped, page_ends, subject_of
from mwe_align.workbench.sketch.showing import Sketched
from mwe_align.workbench.sketch.sketch import SHARED_WITHIN, SketchGroup, SketchRow

_EXAMPLES, _FOLDED_ROWS = 5, 500
_MEASURES = {  # each with its title and its meaning
    "logdice": (
        "logDice",
        "says how typical the pair is, whatever the size of the corpus: 14 is the most, and one point less "
        "means half as typical",
    ),
    "pmi": ("PMI", "says how much more often than by chance the two meet, and favours rare words"),
    "tscore": ("t-score", "says how far the count lies above chance, and favours common words"),
    "loglik": ("G²", "says how sure it is that the two do not meet by chance"),
}


def sketch_page(sketched: Sketched, top: int) -> str:
    """The whole page. Each group shows its `top` rows, and folds the others away."""
    sections = (
        f"<div class=groups>{''.join(_section(sketched, group, top) for group in section)}</div>"
        for section in sketched.sections()
    )
    corpus = subject_of(passage.source for passage in sketched.corpus.passages)
    start, end = page_ends(
        __package__,
        "Word sketch",
        " versus ".join(sketched.words),
        scripts=(),
        summary=f"<bdi>{escaped(sketched.title)}</bdi> in <bdi>{escaped(corpus)}</bdi>",
        explanation=_explanation(sketched),
        signature=escaped(sketched.signature),
    )
    return start + "\n".join(sections) + end


def _explanation(sketched: Sketched) -> str:
    """What this page's groups and figures mean."""
    groups = "Each group is a grammatical relation. Rules find these, so some examples will be wrong. "
    if len(sketched.words) == 1:
        used = (sketched.measure(group.rows[0]) for group in sketched.groups)
        meanings = ("<b>{}</b> {}.".format(*_MEASURES[name]) for name in dict.fromkeys(used))
        figures = " ".join(["<b>Count</b> is how often a word goes with this one.", *meanings])
    else:
        one, other = (f"<bdi>{escaped(word)}</bdi>" for word in sketched.words)
        figures = (
            f"The figures count how often a word goes with {one}, and how often with {other}. <b>Mostly</b> "
            f"means that it goes with only one of them, or is over {2**SHARED_WITHIN:g} times as typical of "
            "it, allowing for how common each is. <b>Both</b> has the words that they share more evenly."
        )
    return groups * (not sketched.window) + figures


def _section(sketched: Sketched, group: SketchGroup, top: int) -> str:
    measure = _MEASURES[sketched.measure(group.rows[0])][0]
    columns = sketched.words if len(sketched.words) > 1 else ("count", measure)
    titles = "".join(f"<span>{escaped(each)}</span>" for each in columns)
    shown = f"<h2><b>{escaped(sketched.heading(group))}</b>{titles}</h2>\n{_rows(sketched, group.rows[:top])}"
    if rest := group.rows[top:]:
        folded = _rows(sketched, rest[:_FOLDED_ROWS])
        if len(rest) > _FOLDED_ROWS:
            folded += f"<p class=faint>The last {len(rest) - _FOLDED_ROWS:,} are only in a TSV file.</p>"
        shown += f"<details class=more><summary>{len(rest):,} more</summary>{folded}</details>"
    return f"<section>{shown}</section>"


def _rows(sketched: Sketched, rows: Sequence[SketchRow]) -> str:
    return "".join(
        f"<details class=row><summary><bdi>{escaped(row.found[0].text)}</bdi>"
        + "".join(f"<span>{figure}</span>" for figure in sketched.figures(row))
        + f"</summary>{''.join(_examples(sketched, row))}</details>\n"
        for row in rows
    )


def _examples(sketched: Sketched, row: SketchRow) -> Iterator[str]:
    """Occurrences from all over the corpus, with each wording once."""
    for each in row.found:
        spread = each.tokens[np.unique(np.linspace(0, len(each.tokens) - 1, 2 * _EXAMPLES).astype(int))]
        texts = (_marked(sketched, tokens) for tokens in spread)
        quotations = dict(zip(texts, sketched.quoter.places(spread[:, 0]), strict=True))
        for text, (file, line) in islice(quotations.items(), _EXAMPLES):
            yield f"<p dir=auto>{text} <cite>{escaped(PurePath(file).name)}:{line}</cite></p>"


def _marked(sketched: Sketched, tokens: Ints) -> str:
    """An occurrence in its context, with `…` where the sentence goes on."""
    corpus = sketched.corpus
    (low,), (high,) = with_context(corpus, tokens[:1], tokens[-1:])
    (opening,), (closing,) = sketched.quoter.sentences(tokens[:1])
    spans = dict(zip(corpus.start[tokens].tolist(), corpus.end[tokens].tolist(), strict=True))
    cuts = [corpus.start[low], *chain(*spans.items()), corpus.end[high]]
    text = corpus.passage_of(tokens[0]).text
    pieces = (escaped(" ".join(f"|{text[start:end]}|".split())[1:-1]) for start, end in pairwise(cuts))
    marked = "".join(f"<mark>{piece}</mark>" if at % 2 else piece for at, piece in enumerate(pieces))
    return "…" * int(low > opening) + marked + "…" * int(high < closing)
