"""Passes over matches of a list whose tags show that they are not the expression."""

from collections.abc import Sequence

import numpy as np

from mwe_align.base.arrays import Flags, Ints
from mwe_align.base.tags import Tag
from mwe_align.kernels.links import FARTHEST
from mwe_align.languages.profile import profile_of
from mwe_align.patterns.matcher import Matches
from mwe_align.patterns.pattern import Needs
from mwe_align.patterns.words import Words
from mwe_align.text.corpus import Corpus

_OPENS_NOUN_PHRASE = (Tag.DET, Tag.ADJ, Tag.NUM, Tag.NOUN, Tag.PROPN, Tag.PRON)


def meets_needs(corpus: Corpus, words: Words, matches: Matches, needs: Ints) -> Flags:
    """Whether the text shows what each match's pattern needs, beyond what the Matcher has checked."""
    last = matches.positions[:, -1]
    governs = (words.tag[last] == Tag.ADP) & np.isin(words.tag[last + 1], _OPENS_NOUN_PHRASE)
    is_particle = ~governs & (words.tag[last] != Tag.DET)
    meets: Flags = is_particle | (needs & Needs.PARTICLE == 0)
    first = matches.positions[:, 0]
    is_noun = (words.tag[first] == Tag.NOUN) & np.isin(words.tag[first - 1], (Tag.DET, Tag.ADJ))
    # Two nouns or two adverbs are no verb and its particle either: `an hour line up`, `lay back down`.
    is_noun |= (words.tag[first] == words.tag[last]) & np.isin(words.tag[first], (Tag.NOUN, Tag.ADV))
    meets &= ~is_noun | (needs & Needs.NO_NOUN == 0)
    is_verb_form = (words.tag[first] == Tag.AUX) & (words.tag[last] == Tag.VERB)
    meets &= ~is_verb_form | (needs & Needs.NO_AUXILIARY == 0)
    for row in np.flatnonzero(meets & (needs & Needs.AGREEMENT > 0)).tolist():
        meets[row] = _agrees(corpus, words, matches.positions[row].tolist())
    return meets


def is_literal(corpus: Corpus, words: Words, matches: Matches) -> Flags:
    """Whether the words plainly belong to their neighbours, and not to each other."""
    literal: Flags = _opens_noun_phrase(corpus, words, matches) | _has_complement(words, matches)
    literal |= _opens_compound(corpus, words, matches)
    return literal


def _opens_noun_phrase(corpus: Corpus, words: Words, matches: Matches) -> Flags:
    """Whether a last adjective has the noun of a first preposition after it: `in short trousers`."""
    first, last = matches.positions[:, 0], matches.positions[:, -1]
    tag, token = words.tag, words.token[last]
    noun = last + 1 + (tag[last + 1] == Tag.ADJ)
    opens: Flags = (tag[first] == Tag.ADP) & (tag[last] == Tag.ADJ) & (tag[noun] == Tag.NOUN)
    if profile_of(corpus.lang).head_last:  # there, an adjective that is inflected is one like `at least`
        for row in np.flatnonzero(opens).tolist():
            opens[row] = _is_base_form(corpus, token[row])
    return opens


def _opens_compound(corpus: Corpus, words: Words, matches: Matches) -> Flags:
    """Whether a verb's noun only modifies the real object: `make a decision tree`."""
    first, last, tag = matches.positions[:, 0], matches.positions[:, -1], words.tag
    time_nouns = profile_of(corpus.lang).time_nouns
    opens: Flags = (tag[first] == Tag.VERB) & (tag[last] == Tag.NOUN) & (tag[last + 1] == Tag.NOUN)
    opens &= ~matches.reordered & bool(time_nouns)
    for row in np.flatnonzero(opens).tolist():
        head = corpus.lemmas.strings[words.lemma[last[row] + 1]]
        opens[row] = _is_base_form(corpus, words.token[last[row]]) and head not in time_nouns
    return opens


def _is_base_form(corpus: Corpus, token: int) -> bool:
    form: str = corpus.forms.strings[corpus.form[token]]
    return bool(form.lower() == corpus.lemmas.strings[corpus.lemma[token]])


def _has_complement(words: Words, matches: Matches) -> Flags:
    """Whether a verb's pronoun is a real object, as an adjective follows it: `make it (more) difficult`."""
    first, last, tag = matches.positions[:, 0], matches.positions[:, -1], words.tag
    is_pair = (tag[first] == Tag.VERB) & (tag[last] == Tag.PRON) & (last == first + 1) & ~matches.reordered
    has: Flags = is_pair & (tag[last + 1 + (tag[last + 1] == Tag.ADV)] == Tag.ADJ)
    return has


def _agrees(corpus: Corpus, words: Words, positions: Sequence[int]) -> bool:
    """Whether a pronoun among these words is of its subject's person: `je me souviens`, not `il me voit`."""
    profile = profile_of(corpus.lang)

    def forms(at: Ints) -> list[str]:
        tokens = words.token[at]
        return [corpus.forms.strings[form].lower() for form in corpus.form[tokens[tokens >= 0]].tolist()]

    own = [profile.elisions.get(form, form) for form in forms(np.array(positions))]
    signs = [sign for form in own for sign in profile.reflexive_agreement.get(form, "").split()]
    low, high = min(positions), max(positions)
    while words.token[low - 1] >= 0 and min(positions) - low < FARTHEST:
        low -= 1
    while profile.verb_last and words.token[high + 1] >= 0 and high - max(positions) < 2:
        high += 1
    others = forms(np.setdiff1d(np.arange(low, high + 1), positions))
    verbs = forms(np.array([at for at in positions if words.tag[at] == Tag.VERB], np.int64))
    endings = tuple(sign[1:] for sign in signs if sign.startswith("-"))
    return any(form in signs for form in others) or any(verb.endswith(endings) for verb in verbs)
