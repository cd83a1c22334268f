"""How much commoner a word is in a corpus than in the language at large."""

from collections.abc import Mapping

import numpy as np

from mwe_align.base.arrays import Floats
from mwe_align.base.errors import notices
from mwe_align.extraction.lemmas import Lemmas

LEAST_GENERAL_RATE = 1e-7  # no word counts as rarer in general language
NEUTRAL_WEIRDNESS = 1.0


def weirdness(lemmas: Lemmas, spellings: Mapping[int, str], reference: Lemmas | None) -> Floats:
    """For each frequent lemma, the logarithm to base 10 of its rate here over its general rate.

    That is the mean of its rates in the package `wordfreq` and in the reference, as far as they exist.
    The package counts forms, so a lemma's printed spelling counts too, if it is another.
    """
    import wordfreq
    from wordfreq.preprocess import preprocess_text

    strings, code = lemmas.strings[: lemmas.frequent], lemmas.profile.code
    rates = []
    if code in wordfreq.available_languages():
        rate_of = wordfreq.get_frequency_dict(code)
        forms = (
            sorted({preprocess_text(form, code) for form in (string, spellings.get(lemma, string))})
            for lemma, string in enumerate(strings)
        )
        rates.append([sum(rate_of.get(form, 0.0) for form in own) for own in forms])
    if reference is not None:
        unseen = 0.0 if rates else 0.5  # a small corpus lacks many common words
        counts = (reference.count[reference.ids[each]] if each in reference.ids else 0 for each in strings)
        rates.append([(count + unseen) / max(reference.size, 1) for count in counts])
    if not rates:
        notices.warning(
            f"{code}: no general word frequencies, so everyday words rank high; --reference gives them"
        )
        return np.full(len(strings), NEUTRAL_WEIRDNESS)
    ratio: Floats = np.log10(
        lemmas.count[: len(strings)] / lemmas.size / (np.mean(rates, axis=0) + LEAST_GENERAL_RATE)
    )
    return ratio
