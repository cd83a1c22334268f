"""Which word of a corpus a sketch is about."""

from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Flags, Ints
from mwe_align.base.errors import InputError, notices
from mwe_align.base.settings import PARTS_OF_SPEECH
from mwe_align.base.tags import Tag
from mwe_align.languages.profile import profile_of
from mwe_align.patterns.reordering import ids_in_any_case
from mwe_align.text.analysis.external_lemmas import dictionary_lemma
from mwe_align.text.analysis.language import language_of
from mwe_align.text.corpus import Corpus
from mwe_align.text.spelling import normalise

NOUN, VERB, ADJECTIVE, ADVERB, OTHER_POS = range(5)  # the places in PARTS_OF_SPEECH, and one for the rest
_POS_OF = {
    Tag.NOUN: NOUN,
    Tag.PROPN: NOUN,
    Tag.VERB: VERB,
    Tag.AUX: VERB,
    Tag.ADJ: ADJECTIVE,
    Tag.ADV: ADVERB,
}
POS_OF_TAG = np.array([_POS_OF.get(tag, OTHER_POS) for tag in Tag], np.uint8)
_NOTED_SHARE = 0.05  # a rarer part of speech may be the tagger's slip


class Node(NamedTuple):
    """A lemma as one part of speech."""

    lemma: int
    pos: int


def find_node(corpus: Corpus, word: str, pos: int | None) -> Node:
    """The commonest lemma and part of speech of a word in any inflection. Raises InputError for none.

    The `pos` OTHER_POS stands for any.
    """
    profile, word = profile_of(corpus.lang), normalise(word).strip()
    lower = profile.lower(word)
    is_lemma, is_form = np.zeros(len(corpus.lemmas), np.bool_), np.zeros(len(corpus.forms), np.bool_)
    ids = corpus.lemmas.ids
    is_lemma[[ids[each] for each in (lower, profile.fold(lower)) if each in ids]] = True
    is_form[ids_in_any_case(corpus.forms, [word, lower])] = True
    tokens = np.flatnonzero((is_lemma[corpus.lemma] | is_form[corpus.form]) & (corpus.tag != Tag.HYPHEN))
    tokens = tokens[is_lemma[corpus.lemma[tokens]] | (corpus.tag[tokens - 1] != Tag.HYPHEN)]
    if not len(tokens) and (lemma := dictionary_lemma(language_of(corpus.lang), lower)) in corpus.lemmas.ids:
        tokens = np.flatnonzero((corpus.lemma == corpus.lemmas.ids[lemma]) & (corpus.tag != Tag.HYPHEN))
    if not len(tokens):
        remedy = "give one word, or see mwe concordance" if " " in word else "check its spelling and --lang"
        raise InputError(f"{word[:60]!r} is no word of the corpus; {remedy}")
    its_pos = POS_OF_TAG[corpus.tag[tokens]]
    counts = np.bincount(its_pos, minlength=OTHER_POS + 1)[:OTHER_POS]
    if pos == OTHER_POS:
        its_pos[:] = OTHER_POS
    elif not counts.any():
        raise InputError(
            f"{word[:60]!r} is no noun, verb, adjective or adverb here; give --window 5, without --pos"
        )
    elif pos is None:
        pos = int(counts.argmax())
        for other in np.flatnonzero(counts >= _NOTED_SHARE * counts.sum()).tolist():
            if other != pos:
                name = PARTS_OF_SPEECH[other]
                notices.info(f"{word!r} is shown as {with_article(pos)}; for the {name}, give --pos {name}")
    elif not counts[pos]:
        usual = with_article(int(counts.argmax()))
        raise InputError(f"{word[:60]!r} is never {with_article(pos)} here, but {usual}; check --pos")
    lemmas, uses = np.unique(corpus.lemma[tokens[its_pos == pos]], return_counts=True)
    ranked = zip((-uses).tolist(), map(corpus.lemmas.strings.__getitem__, lemmas.tolist()), strict=True)
    return Node(corpus.lemmas.ids[min(ranked)[1]], pos)


def with_article(pos: int) -> str:
    """`a noun`, `an adverb`."""
    return f"{'an' if PARTS_OF_SPEECH[pos][0] == 'a' else 'a'} {PARTS_OF_SPEECH[pos]}"


def sentences_with(corpus: Corpus, lemmas: Ints | list[int]) -> Flags:
    """For each sentence, whether it holds one of these lemmas."""
    is_wanted = np.zeros(len(corpus.lemmas), np.bool_)
    holds = np.zeros(len(corpus.sentence_bounds) - 1, np.bool_)
    is_wanted[lemmas] = True
    holds[corpus.sentence_bounds.searchsorted(np.flatnonzero(is_wanted[corpus.lemma]), "right") - 1] = True
    return holds
