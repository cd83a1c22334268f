"""Puts single words and phrases on one scale: the log odds of being a term of the corpus's domain.

The odds are a weighted sum of named features. The weights are round numbers, and no model is fitted.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import regex

from mwe_align.base.arrays import Flags, Floats, Ints
from mwe_align.base.errors import notices
from mwe_align.base.tags import Tag
from mwe_align.extraction.candidates import Candidates, Features
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.extraction.mining.kinds import NAME_CAPITAL_SHARE, Kind, capital_share
from mwe_align.kernels.statistics import LEFT
from mwe_align.languages.frequencies import general_rates

WORD_WEIGHTS = {
    "is word": -3.0,
    "weirdness": 1.0,
    "log count": 0.1,
    "log hosts": 0.2,  # many terms are built on it
    "only in one host": -4.0,
    "in prose": 1.0,  # unlike the symbols of a formula and the words of a bibliography
    "acronym": 1.0,
    "name": 0.5,
    "symbol": -2.0,
    "adjective": -0.5,
    "verb": -2.0,
    "other part of speech": -3.0,
}
PHRASE_WEIGHTS = {"is phrase": -1.0, "model's odds": 0.7, "weirdness": 0.7, "log count": 0.5}
COMPOUND_ODDS = -1.0  # in place of the model's, which takes `E-Mail` for no phrase
MOST_WEIRDNESS, NEUTRAL_WEIRDNESS = 3.5, 1.0
LEAST_GENERAL_RATE = 1e-7  # no word counts as rarer in general language
NESTED_SHARES = (0.7, 1.0)  # of a word's occurrences in one phrase: from none of the penalty to all of it
PROSE_SHARE = 0.4  # after an article or a preposition

_ACRONYM = regex.compile(r"\p{Lu}.*\p{Lu}")
_SYMBOL = regex.compile(r"\p{Cased}\p{Ll}?$|\p{N}|.*[_.]")  # `x`, `Cp`, `1990s`, `P_ref`, `E.1`


def termhood(
    table: Candidates,
    lemmas: Lemmas,
    phrase_odds: Floats,
    words: Candidates,
    spellings: Sequence[str],
    reference: Lemmas | None,
) -> tuple[Floats, Features]:
    """The log odds of each row of the table, and the features behind them.

    Its first rows are the phrases, for which `phrase_odds` has the log odds of being a term by their form.
    The rest are the `words`, which come with all their columns and their `spellings`.
    """
    count, kinds = len(phrase_odds), table.listed_kind
    phrases, is_compound = table[:count], kinds[:count] == Kind.WORD
    by_lemma = weirdness(lemmas, dict(zip(words.words[:, 0].tolist(), spellings, strict=True)), reference)
    is_content = table.is_word & lemmas.is_content[table.words]
    mean = (by_lemma[table.words] * is_content).sum(axis=1) / np.maximum(is_content.sum(axis=1), 1)
    shared = {"weirdness": np.minimum(mean, MOST_WEIRDNESS), "log count": np.log2(table.distinct)}

    of_phrases: Features = {name: column[:count] for name, column in shared.items()}
    of_phrases["is phrase"] = np.ones(count)
    of_phrases["model's odds"] = np.where(is_compound, COMPOUND_ODDS, phrase_odds)
    hosts = (Kind.NOUN, Kind.NAME, Kind.WORD) if lemmas.tagged else (Kind.NAME, Kind.OTHER)
    is_host = np.isin(kinds[:count], hosts)
    of_words: Features = {name: column[count:] for name, column in shared.items()}
    of_words |= _nesting(lemmas, words, phrases[is_host]) | _shape(lemmas, words, spellings)
    parts = [
        ("phrase", of_phrases, PHRASE_WEIGHTS, (0, len(words))),
        ("word", of_words, WORD_WEIGHTS, (count, 0)),
    ]
    features, log_odds = {}, np.zeros(len(table))
    for part, own, weights, padding in parts:
        for name, weight in weights.items():
            features[f"{part}: {name}"] = column = np.pad(own[name].astype(np.float64), padding)
            log_odds += weight * column
    return log_odds, features


def weirdness(lemmas: Lemmas, spellings: Mapping[int, str], reference: Lemmas | None) -> Floats:
    """For each frequent lemma, the logarithm to base 10 of its rate here over its general rate.

    That is the mean of its rates in the package `wordfreq` and in the reference, as far as they exist.
    The package counts forms, so a lemma's printed spelling counts too, if it is another.
    """
    strings, code = lemmas.strings[: lemmas.frequent], lemmas.profile.code
    rates: list[Floats] = []
    if rates_of := general_rates(code):
        printed = [spellings.get(lemma, string) for lemma, string in enumerate(strings)]
        is_other = [one.casefold() != other.casefold() for one, other in zip(printed, strings, strict=True)]
        rates.append(np.add(rates_of(strings), np.multiply(rates_of(printed), is_other)))
    if reference is not None:
        unseen = 0.0 if rates else 0.5  # a small corpus lacks many common words
        counts = (reference.count[reference.ids[each]] if each in reference.ids else 0 for each in strings)
        rates.append((np.fromiter(counts, np.float64) + unseen) / max(reference.size, 1))
    if not rates:
        notices.warning(
            f"{code}: no general word frequencies, so everyday words rank high; --reference gives them"
        )
        return np.full(len(strings), NEUTRAL_WEIRDNESS)
    own_rate = lemmas.count[: len(strings)] / lemmas.size
    ratio: Floats = np.log10(own_rate / (np.mean(rates, axis=0) + LEAST_GENERAL_RATE))
    return ratio


def _nesting(lemmas: Lemmas, words: Candidates, hosts: Candidates) -> Features:
    """How many of the phrases `hosts` hold each word, and how much of its count the commonest of them has."""
    rows, places = np.nonzero(hosts.is_word)
    inside, lemma = hosts.words[rows, places], words.words[:, 0]
    most: Ints = np.zeros(lemmas.frequent, np.int64)
    np.maximum.at(most, inside, hosts.count[rows])
    share = most[lemma] / words.count
    return {
        "log hosts": np.log2(1 + np.bincount(inside, minlength=lemmas.frequent)[lemma]),
        "only in one host": np.interp(share, NESTED_SHARES, (0, 1)),
    }


def _shape(lemmas: Lemmas, words: Candidates, spellings: Sequence[str]) -> Features:
    def matching(pattern: regex.Pattern[str]) -> Flags:
        return np.array([bool(pattern.match(each)) for each in spellings], np.bool_)

    tag, is_acronym = words.tags[:, 0], matching(_ACRONYM)
    is_name = tag == Tag.PROPN if lemmas.profile.capital_nouns else capital_share(words) >= NAME_CAPITAL_SHARE
    return {
        "is word": np.ones(len(words)),
        "in prose": np.minimum(words.tag_share(LEFT, Tag.DET, Tag.ADP, Tag.STOP) / PROSE_SHARE, 1),
        "acronym": is_acronym,
        "name": is_name & ~is_acronym,
        "symbol": matching(_SYMBOL),
        "adjective": tag == Tag.ADJ,
        "verb": tag == Tag.VERB,
        "other part of speech": ~np.isin(tag, (Tag.NOUN, Tag.PROPN, Tag.ADJ, Tag.VERB, Tag.WORD)),
    }
