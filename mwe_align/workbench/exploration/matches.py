"""Every match of single patterns, with the way back to the text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise, starmap

import numpy as np

from mwe_align.base.arrays import Flags, Ints, bounds_of, expand_ranges
from mwe_align.base.settings import Gaps
from mwe_align.patterns.matcher import Matcher, Matches
from mwe_align.patterns.pattern import POSSESSIVE, SLOT, Needs, Pattern
from mwe_align.patterns.punctuation import is_unbroken, with_brackets, with_marks
from mwe_align.patterns.words import Words, parts_of, words_of
from mwe_align.text.analysis.quoting import Quoter
from mwe_align.text.corpus import Corpus


@dataclass(frozen=True)
class PatternMatches:
    """The matches of one pattern in a corpus."""

    pattern: Pattern
    quoter: Quoter
    words: Words
    positions: Ints  # [occurrence, word of the pattern] in `words`, in the order of the corpus
    reordered: Flags  # for each occurrence

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, rows: Ints | Flags | list[int]) -> "PatternMatches":
        return replace(self, positions=self.positions[rows], reordered=self.reordered[rows])

    @cached_property
    def tokens(self) -> Ints:
        """[match, word]: the positions in the corpus, ascending."""
        tokens: Ints = self.words.token[np.sort(self.positions)]
        if self.pattern.needs & Needs.PUNCTUATION:
            for row in tokens:
                row[[0, -1]] = with_brackets(self.quoter.corpus, row[0], row[-1])
        return tokens

    @cached_property
    def gaps(self) -> Ints:
        """[occurrence, word]: the words between this one and the next. A reordered match has none."""
        gaps: Ints = self._words_between(self.positions) * ~self.reordered[:, None]
        return gaps

    def _words_between(self, positions: Ints) -> Ints:
        between: Ints = np.maximum(np.diff(positions) - 1, 0)
        if self.pattern.frame:  # which may cross barriers
            inside, bounds = expand_ranges(positions[:, :-1].ravel() + 1, between.ravel())
            between = np.diff(np.cumsum(np.append(0, self.words.token[inside] >= 0))[bounds]).reshape(
                between.shape
            )
        return between

    @property
    def gapped(self) -> int:
        """How many of the matches have words in a slot."""
        return int(self.gaps.any(axis=1).sum())

    @property
    def slots(self) -> list[int]:
        """The places, from 0, of the pattern's words that a slot follows."""
        return [place for place in range(len(self.pattern.words)) if self.pattern.slots >> place & 1]

    def fillers(self, place: int) -> list[str]:
        """What stands in the slot after a word, in each occurrence; often nothing."""
        fillers = np.full(len(self), "", object)
        rows = np.flatnonzero(self.gaps[:, place])
        token, first, last = (
            self.words.token,
            self.positions[rows, place] + 1,
            self.positions[rows, place + 1] - 1,
        )
        fillers[rows] = self.quoter.tokens(token[first + (token[first] < 0)], token[last - (token[last] < 0)])
        return list(fillers)

    def _stretches(self) -> tuple[Ints, Ints, list[int]]:
        """The first and last token of each stretch that no other word parts, and each occurrence's bounds."""
        parts = self._words_between(np.sort(self.positions)) > 0
        edge = np.ones((len(self), 1), np.bool_)
        first, last = self.tokens[np.hstack([edge, parts])], self.tokens[np.hstack([parts, edge])]
        return first, last, bounds_of(parts.sum(axis=1) + 1).tolist()

    def spaced_edges(self) -> list[list[bool]]:
        """For each occurrence, whether a space stands before and after each of its own `pieces`."""
        (first, last, bounds), corpus = self._stretches(), self.quoter.corpus
        after = np.minimum(np.column_stack([first, last + 1]).ravel(), len(corpus.form) - 1)
        is_spaced = (corpus.start[after] > corpus.end[after - 1]).tolist()
        return [is_spaced[2 * low : 2 * high] for low, high in pairwise(bounds)]

    def pieces(self) -> list[list[str]]:
        """Each occurrence's text, cut wherever other words part its own: those are the odd pieces."""
        (first, last, bounds), corpus = self._stretches(), self.quoter.corpus
        runs = self.quoter.tokens(first, last)
        end = np.maximum(corpus.start[np.roll(first, -1)], corpus.end[last])
        end[np.array(bounds[1:], np.int64) - 1] = 0
        pieces = [*chain(*zip(runs, self.quoter.characters(last, corpus.end[last], end), strict=True))]
        return [pieces[2 * low : 2 * high - 1] for low, high in pairwise(bounds)]

    def texts(self) -> Iterator[tuple[str, str]]:
        """Each occurrence's text, and its fillers."""
        is_loose = self.reordered | self.pattern.frame
        in_order, loose = self[~is_loose], iter(self[is_loose].pieces())
        wholes = in_order.quoter.tokens(in_order.tokens[:, 0], in_order.tokens[:, -1])
        fillers = [in_order.fillers(place) for place in self.slots]
        rows = zip(wholes, zip(*in_order.runs(), strict=True), *fillers, strict=True)
        for by_pieces in is_loose.tolist():
            if by_pieces:
                pieces = next(loose)
                whole, runs, own = pieces[0], pieces[::2], pieces[1::2]
            else:
                whole, runs, *own = next(rows)
            if any(own):
                gaps = [f" [{filler}] " if filler else " " for filler in own]
                whole = "".join(run + gap for run, gap in zip(runs, [*gaps, ""], strict=True))
            yield whole, f" {SLOT} ".join(filter(None, own))

    def in_one_order(self) -> "PatternMatches":
        """The matches in the pattern's order or, if there are none, those in the commonest other."""
        if not self.reordered.all() or not len(self):
            return self[~self.reordered]
        is_apart = self.positions[:, 0] != self.positions[:, -1]
        if not is_apart.any():
            return replace(self, pattern=Pattern((self.pattern.joined,)), positions=self.positions[:, :1])
        orders, counts = np.unique(self.positions[is_apart].argsort(), axis=0, return_counts=True)
        order = orders[counts.argmax()]
        positions = self.positions[is_apart & (self.positions.argsort() == order).all(axis=1)][:, order]
        pattern = Pattern(
            tuple(self.pattern.words[at] for at in order), (1 << len(order) - 1) - 1, frame=True
        )
        return replace(
            self, pattern=pattern, positions=positions, reordered=np.zeros(len(positions), np.bool_)
        )

    def beside(self, edge: int, count: int) -> list[int]:
        """So many positions after `edge`, or before it if negative, with -1 for those past its clause."""
        step = 1 if count > 0 else -1
        positions: list[int] = []
        while len(positions) < abs(count) and self.words.token[edge := edge + step] >= 0:
            positions.append(edge)
        return (positions + [-1] * (abs(count) - len(positions)))[::step]

    def forms_at(self, positions: list[int], blank: str) -> list[str]:
        """The word at each position of `words`, or `blank` for a negative one."""
        corpus = self.quoter.corpus
        tokens, lemmas = self.words.token[positions], self.words.lemma[positions]
        is_whole = corpus.lemma[tokens] == lemmas  # one of several words in a token has no form of its own
        cells = zip(positions, corpus.form[tokens].tolist(), lemmas.tolist(), is_whole.tolist(), strict=True)
        forms, parts = corpus.forms.strings, corpus.lemmas.strings
        return [
            blank if at < 0 else forms[form] if whole else parts[lemma] for at, form, lemma, whole in cells
        ]

    def runs(self) -> list[list[str]]:
        """For each stretch of the pattern between its slots, its text in each occurrence in order."""
        tokens = self.words.token[self.positions]
        firsts = [0, *(place + 1 for place in self.slots)]
        return [
            self.quoter.tokens(tokens[:, first], tokens[:, last])
            for first, last in zip(firsts, [*self.slots, -1], strict=True)
        ]


def match_each(corpus: Corpus, patterns: Sequence[Pattern], gaps: Gaps) -> list[PatternMatches]:
    """The matches of each pattern in a corpus."""
    if not patterns:
        return []
    is_punctuated = np.array([Needs.PUNCTUATION in each.needs for each in patterns])
    words = words_of(corpus, gaps, None if is_punctuated.any() else _possible_sentences(corpus, patterns))
    matcher = Matcher.of(patterns, corpus.lemmas.strings)
    matches = matcher.find(words)
    if is_punctuated.any():
        marked = matcher.find(with_marks(corpus, words))
        marked = marked[is_punctuated[marked.pattern]]
        parts = matches[~is_punctuated[matches.pattern]], marked[is_unbroken(corpus, words, marked)]
        matches = Matches.join(parts)
    matches = matches[np.lexsort((matches.positions.min(axis=1), matches.pattern))]
    bounds, quoter = bounds_of(np.bincount(matches.pattern, minlength=len(patterns))).tolist(), Quoter(corpus)
    return [
        PatternMatches(each, quoter, words, matches.positions[own, : len(each.words)], matches.reordered[own])
        for each, own in zip(patterns, starmap(slice, pairwise(bounds)), strict=True)
    ]


def _possible_sentences(corpus: Corpus, patterns: Sequence[Pattern]) -> Ints:
    """1 for each sentence that holds some pattern's rarest word or its joined verb, and 0 for the rest."""
    parts, ids = parts_of(corpus), corpus.lemmas.ids
    count = np.bincount(corpus.lemma, minlength=len(ids)).tolist()
    is_rarest = np.zeros(len(ids), np.bool_)
    for pattern in patterns:
        words = [word for word in pattern.words if word != POSSESSIVE]
        if words and all(word in ids for word in words):
            is_rarest[min((ids[word] for word in words), key=count.__getitem__)] = True
        if pattern.joined in ids:
            is_rarest[ids[pattern.joined]] = True
    is_rarest[[whole for whole, own in parts.items() if is_rarest[list(own)].any()]] = True
    possible = np.zeros(len(corpus.sentence_bounds) - 1, np.int64)
    possible[corpus.sentence_bounds.searchsorted(np.flatnonzero(is_rarest[corpus.lemma]), "right") - 1] = 1
    return possible
