"""A corpus in the words that a reader sees, which is how bundles count them."""

from dataclasses import replace

import numpy as np

from mwe_align.base.arrays import Flags
from mwe_align.base.tags import Tag
from mwe_align.languages.profile import Profile, profile_of
from mwe_align.text.analysis.quoting import Quoter
from mwe_align.text.corpus import Corpus, Vocabulary
from mwe_align.text.spelling import fold_case


def written_key(word: str, profile: Profile) -> str:
    """What stands for a word in any letter case: `The` and `THE` both give `the`."""
    key = fold_case(word, profile)
    return "one’s" if key == "one's" else key  # in a pattern, the latter is any possessive


def as_written(corpus: Corpus) -> Corpus:
    """The corpus with `don't` and `long-term` as one token each, and each `written_key` in place of a lemma.

    Every token with a letter or a digit is a WORD, and every other one is PUNCT.
    """
    profile = profile_of(corpus.lang)
    is_word = np.array([any(map(str.isalnum, form)) for form in corpus.forms.strings], np.bool_)[corpus.form]
    opens = ~_continues_word(corpus, is_word, profile.spaces)
    first = np.flatnonzero(opens)
    last = np.append(first, len(opens))[1:] - 1
    forms, form, joined = Vocabulary(corpus.forms.strings), corpus.form[first], np.flatnonzero(last > first)
    form[joined] = forms.add_all(Quoter(corpus).tokens(first[joined], last[joined]))
    keys = Vocabulary()
    key_of_form = np.array(keys.add_all(written_key(each, profile) for each in forms.strings), np.int32)
    return replace(
        corpus,
        forms=forms,
        lemmas=keys,
        passage_bounds=first.searchsorted(corpus.passage_bounds),
        sentence_bounds=first.searchsorted(corpus.sentence_bounds),
        form=form,
        lemma=key_of_form[form],
        tag=np.where(is_word[first], np.uint8(Tag.WORD), np.uint8(Tag.PUNCT)),
        start=corpus.start[first],
        end=corpus.end[last],
        matches_overlap=True,
    )


def _continues_word(corpus: Corpus, is_word: Flags, has_spaces: bool) -> Flags:
    """For each token, whether it is written onto the word before it."""
    touches = np.zeros(len(is_word) + 1, np.bool_)
    touches[1:-1] = (corpus.start[1:] <= corpus.end[:-1]) & has_spaces
    touches[corpus.sentence_bounds] = False
    is_part = is_word.copy()
    is_part[1:-1] |= (
        (corpus.tag[1:-1] == Tag.HYPHEN) & touches[1:-2] & touches[2:-1] & is_word[:-2] & is_word[2:]
    )
    continues: Flags = touches[:-1] & is_part & np.roll(is_part, 1)
    return continues
