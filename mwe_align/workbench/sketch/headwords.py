"""The words as a sketch counts them: `long-term` is one, and `stronger` is a form of `strong`."""

from dataclasses import replace

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.base.tags import Tag
from mwe_align.languages.profile import profile_of
from mwe_align.text.analysis.language import language_of
from mwe_align.text.corpus import Corpus, Vocabulary

_LONGEST_PREFIX = 2


def with_compounds(corpus: Corpus) -> Corpus:
    """The corpus with `long-term` as one word: `term` has its lemma, tag and start; `long` is skipped."""
    hyphens = 1 + np.flatnonzero(corpus.tag[1:-1] == Tag.HYPHEN)
    before, after = corpus.tag[hyphens - 1], corpus.tag[hyphens + 1]
    # Not `dit-il`, nor `Ein- und Ausgang`.
    hyphens = hyphens[(before != Tag.PUNCT) & ~np.isin(after, (Tag.PUNCT, Tag.PRON, Tag.CCONJ, Tag.HYPHEN))]
    first = hyphens[~np.isin(hyphens - 2, hyphens)] - 1
    last = hyphens[~np.isin(hyphens + 2, hyphens)] + 1
    lemma, tag, start = corpus.lemma.copy(), corpus.tag.copy(), corpus.start.copy()
    lemmas, profile = Vocabulary(corpus.lemmas.strings), profile_of(corpus.lang)
    tag[last] = _tags(corpus, first, last, profile.head_last)
    is_inflected = np.isin(tag[last], (Tag.NOUN, Tag.VERB)).tolist()
    rows = zip(first.tolist(), last.tolist(), is_inflected, corpus.lemma[last].tolist(), strict=True)
    forms = corpus.form.data
    keys = [
        (forms[low : high + 1 : 2].tobytes(), ending if inflects else -1)
        for low, high, inflects, ending in rows
    ]
    ids = {}
    for key in dict.fromkeys(keys):
        parts = [corpus.forms.strings[form] for form in memoryview(key[0]).cast("i")]
        parts[-1] = parts[-1] if key[1] < 0 else lemmas.strings[key[1]]
        ids[key] = lemmas.add(profile.lower("-".join(parts)))
    lemma[last] = list(map(ids.__getitem__, keys))
    tag[hyphens - 1], start[last] = Tag.HYPHEN, start[first]
    return replace(corpus, lemmas=lemmas, lemma=lemma, tag=tag, start=start)


def _tags(corpus: Corpus, first: Ints, last: Ints, head_last: bool) -> Ints:
    """Each compound's tag, by its last part: `state-owned` is an adjective, but `re-elect` a verb."""
    own, following = corpus.tag[last], corpus.tag.take(last + 1, mode="clip")
    has_prefix = (last - first == 2) & (corpus.end[first] - corpus.start[first] <= _LONGEST_PREFIX)
    is_attribute = np.isin(following, (Tag.NOUN, Tag.PROPN, Tag.ADJ)) & head_last  # `long-term debt`
    cases = {
        Tag.VERB: (own == Tag.VERB) & has_prefix,
        Tag.NUM: own == Tag.NUM,
        Tag.PROPN: own == Tag.PROPN,
        Tag.NOUN: np.isin(own, (Tag.NOUN, Tag.ADP)) & ~is_attribute,
    }
    return np.select(list(cases.values()), list(cases), Tag.ADJ)


def with_plain_degrees(corpus: Corpus) -> Corpus:
    """The corpus with `strong` as the lemma of `stronger` and `strongest`, if its analyser lacks that."""
    if not (plain_degree := language_of(corpus.lang).plain_degree):
        return corpus
    lemmas, is_adjective = Vocabulary(corpus.lemmas.strings), corpus.tag == Tag.ADJ
    own, places = np.unique(corpus.lemma[is_adjective], return_inverse=True)
    plain = [lemmas.add(plain_degree(lemmas.strings[each])) for each in own.tolist()]
    lemma = corpus.lemma.copy()
    lemma[is_adjective] = np.array(plain, lemma.dtype)[places]
    return replace(corpus, lemmas=lemmas, lemma=lemma)


def lemmas_behind(corpus: Corpus, joined: Corpus, lemma: int) -> list[list[int]]:
    """The lemmas in `corpus` for one in `joined`: `[[long, term]]`, or `[[strong], [stronger]]`."""
    tokens, hyphens = np.flatnonzero(joined.lemma == lemma), joined.lemmas.strings[lemma].count("-")
    if not hyphens:
        return [[each] for each in np.unique(corpus.lemma[tokens]).tolist()]
    if (corpus.lemma[tokens] == lemma).any():
        return [[lemma]]
    return [corpus.lemma[tokens[0] - 2 * hyphens : tokens[0] + 1 : 2].tolist()]
