"""Gold expressions, from a list, a .cupt file or WordNet, and those of them that a corpus holds."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mwe_align.base.errors import InputError, notices
from mwe_align.base.settings import Analysis, Gaps, Mining
from mwe_align.formats.lists.lexicons import Lexicon, LexiconRow
from mwe_align.marking.evaluation.keys import Key, key_of
from mwe_align.marking.listed import ListedFinder
from mwe_align.patterns.notation import has_slot
from mwe_align.text.corpus import Corpus

WORDNET = "wordnet"


@dataclass(frozen=True)
class Gold:
    """The expressions that count as correct, by their keys, and the keys of those that are gappy."""

    name: str
    lang: str
    entries: Mapping[Key, Sequence[LexiconRow]]  # the spellings of each expression
    gappy: frozenset[Key]


def read_wordnet() -> Lexicon:
    """The multi-word entries of the WordNet that NLTK finds."""
    import nltk.data

    names: set[str] = set()
    # NLTK's own reader would first load every synset, and ask for the multilingual data too.
    for part in ("noun", "verb", "adj", "adv"):
        try:
            with nltk.data.find(f"corpora/wordnet/index.{part}").open() as file:
                names.update(line.partition(" ")[0] for line in file.read().decode().splitlines())
        except LookupError:
            raise InputError("NLTK finds no WordNet; run: python -m nltk.downloader wordnet") from None
    return Lexicon(WORDNET, [LexiconRow(name.replace("_", " ")) for name in sorted(names) if "_" in name])


def gold_of(lexicon: Lexicon, lang: str = Analysis.lang, min_length: int = Mining.min_length) -> Gold:
    """The Gold of a lexicon's entries that are long enough. One is gappy if it has a slot or that kind."""
    entries: dict[Key, list[LexiconRow]] = {}
    short, size = 0, "one word" if min_length == 2 else "too few words"
    for entry in lexicon.entries:
        if len(key := key_of(entry.expression, lang)) >= min_length:
            entries.setdefault(key, []).append(entry)
        else:
            short += 1
    if not entries:
        what = "single words" if min_length == 2 else "shorter entries"
        raise InputError(f"{lexicon.name}: lists only {what}; give longer ones, or a lower --min-length")
    if short and lexicon.name != WORDNET:
        notices.info(f"{lexicon.name}: left out {short:,} entries of {size}")
    gappy = (key for key, spellings in entries.items() if any(map(_is_gappy, spellings)))
    return Gold(lexicon.name, lang, entries, frozenset(gappy))


def attested(gold: Gold, parts: Iterable[Corpus], min_count: int, gaps: Gaps) -> Gold:
    """The part of the gold that occurs `min_count` times in a corpus, which may come in parts.

    If the gold calls no entry gappy, an entry is gappy when half of its occurrences or more have a gap.
    """
    keys = list(gold.entries)
    lexicon = Lexicon(gold.name, [entry for key in keys for entry in gold.entries[key]])
    finder = ListedFinder(lexicon, gold.lang, gaps, min(2, *map(len, keys)), for_each=True)
    finder.check()
    owner = np.repeat(np.arange(len(keys)), [len(gold.entries[key]) for key in keys])
    count, gapped = np.zeros((2, len(keys)), np.int64)
    for part in parts:
        words, matches, entry, *_ = finder.find(part)
        places = owner[entry] * len(words.token) + matches.positions[:, 0]
        count += np.bincount(np.unique(places) // len(words.token), minlength=len(keys))
        gapped += np.bincount(np.unique(places[matches.gap > 0]) // len(words.token), minlength=len(keys))
    kept = {keys[row]: gold.entries[keys[row]] for row in np.flatnonzero(count >= min_count)}
    if not kept:
        raise InputError(
            f"{gold.name}: no entry occurs {min_count} times in the corpus; lower --min-count or check --lang"
        )
    gappy = gold.gappy or frozenset(keys[row] for row in np.flatnonzero(2 * gapped >= count))
    return Gold(gold.name, gold.lang, kept, gappy.intersection(kept))


def _is_gappy(entry: LexiconRow) -> bool:
    return entry.kind.lower() == "gappy" or has_slot(entry)
