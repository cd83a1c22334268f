"""Closes the slots that a pattern does not use, and fixes a possessive that never varies: `in my view`."""

import numpy as np

from mwe_align.base.arrays import Flags, find
from mwe_align.base.tags import Tag
from mwe_align.extraction.candidates import Candidates
from mwe_align.extraction.index import InvertedIndex
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.extraction.mining.count import count_candidates
from mwe_align.extraction.mining.kinds import is_modifier
from mwe_align.kernels.statistics import Stat
from mwe_align.patterns.pattern import Patterns, keys_of


def fix_what_never_varies(table: Candidates, index: InvertedIndex) -> Candidates:
    """The table with such patterns changed and counted again: `take … place` becomes `take place`.

    A verb and an object that are never seen in that order are left out.
    """
    in_order = table.count - table.reordered
    if not index.lemmas.profile.verb_last:
        table, in_order = table[in_order > 0], in_order[in_order > 0]
    gapless = in_order - table.gapped
    is_compound = is_modifier(table, index.lemmas) & (gapless >= in_order / 2)
    closes = (table.slots != 0) & (gapless >= index.lemmas.min_count) & (is_compound | has_bare_noun(table))
    slots, is_owned = np.where(closes, 0, table.slots), has_fixed_possessive(table, index.lemmas)
    if not (closes | is_owned).any():
        return table
    # A row for each possessive, so that `in our view` is listed beside `in my view`.
    possessives = np.flatnonzero(index.lemmas.is_possessive[: index.lemmas.frequent]).astype(np.int32)
    words = table.words[is_owned, None]
    owned = np.where(words == index.lemmas.possessive, possessives[:, None], words).reshape(
        -1, words.shape[2]
    )
    patterns = Patterns(
        np.vstack([table.words[closes & ~is_owned], owned]),
        np.append(slots[closes & ~is_owned], np.repeat(slots[is_owned], len(possessives))),
    )
    patterns = patterns[find(keys_of(patterns.words), keys_of(table.words[~closes])) < 0]
    return Candidates.join([table[~(closes | is_owned)], count_candidates(index, patterns)])


BARE_GAPLESS_SHARE = 0.75
BARE_MODIFIED_SHARE = 0.04


def has_bare_noun(table: Candidates) -> Flags:
    """Whether a verb's noun takes no modifiers, so that one with an article is another: `take my place`."""
    is_pair = (table.tags[:, 0] == Tag.VERB) & (table.tags[:, 1] == Tag.NOUN) & (table.slots == 1)
    in_order = np.maximum(table.stat(Stat.DESCRIBED) - table.stat(Stat.DESCRIBED_REORDERED), 1)
    modified = table.stat(Stat.DISTINCT_GAPPED) - table.stat(Stat.GAP_ARTICLE)
    is_bare: Flags = is_pair & (table.stat(Stat.DISTINCT_GAPPED) <= (1 - BARE_GAPLESS_SHARE) * in_order)
    is_bare &= modified < BARE_MODIFIED_SHARE * in_order
    return is_bare


FIXED_POSSESSIVE_SHARE = 0.5
# Against the odds of that possessive among all. After a verb it follows the subject, so more is asked.
FIXED_POSSESSIVE_ODDS, AFTER_VERB_ODDS = 15.0, 40.0


def has_fixed_possessive(table: Candidates, lemmas: Lemmas) -> Flags:
    """Whether one possessive belongs to the expression, as in `in my view`."""
    own, is_verbal = table.stat(Stat.POSSESSIVE_TOP), table.tags[:, 0] == Tag.VERB
    others = table.stat(Stat.DESCRIBED) - own
    usual = np.minimum(lemmas.count[table.possessive] / max(lemmas.count[lemmas.possessive], 1), 1)
    odds = np.where(is_verbal, AFTER_VERB_ODDS, FIXED_POSSESSIVE_ODDS)
    is_usual = table.share(Stat.POSSESSIVE_TOP) >= FIXED_POSSESSIVE_SHARE
    is_usual &= own * (1 - usual) >= odds * usual * (others + 1)
    is_fixed: Flags = is_usual | ((others == 0) & ~is_verbal)
    is_fixed &= (table.words == lemmas.possessive).sum(axis=1) == 1
    is_fixed &= lemmas.is_possessive[table.possessive] & (own >= lemmas.min_count)
    return is_fixed
