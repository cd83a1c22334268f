"""Makes one word of those that hyphens join, so that `long-term` is a collocate and `term` is none."""

from dataclasses import replace

import numpy as np

from mwe_align.base.arrays import Ints
from mwe_align.base.tags import Tag
from mwe_align.languages.profile import profile_of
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


def parts_of_compound(corpus: Corpus, joined: Corpus, lemma: int) -> list[int]:
    """The lemmas in `corpus` of a lemma of `joined`, its `with_compounds`: `long` and `term`, or just one."""
    if lemma < len(corpus.lemmas) and (corpus.lemma == lemma).any():
        return [lemma]
    last = int(np.argmax(joined.lemma == lemma))
    first = last - 2 * joined.lemmas.strings[lemma].count("-")
    parts: list[int] = corpus.lemma[first : last + 1 : 2].tolist()
    return parts
