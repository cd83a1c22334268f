"""What the ranking model sees of a candidate. No feature names a word, and counts enter as ratios or logs."""

import numpy as np

from mwe_align.base.arrays import Floats, Ints
from mwe_align.base.tags import CONTENT_TAGS, Tag
from mwe_align.extraction import measures
from mwe_align.extraction.candidates import Candidates, Features
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.extraction.mining.function_words import LEXICAL_TAGS
from mwe_align.extraction.mining.kinds import Kind, capital_share, stranded_share
from mwe_align.extraction.mining.prune import SOFT_FILTERS
from mwe_align.kernels.statistics import FIRST, LAST, LEFT, RIGHT, WHOLE, Stat
from mwe_align.patterns.pattern import NO_WORD

_SHARES = (
    Stat.DISTINCT_GAPPED,
    Stat.GAP_DETERMINER,
    Stat.BURSTS,
    Stat.HYPHENATED,
    Stat.MID_CLAUSE,
    Stat.CAPITAL_LAST,
    Stat.FIRST_IS_LEMMA,
    Stat.LAST_IS_LEMMA,
    Stat.LEFT_TOP,
    Stat.RIGHT_TOP,
    Stat.RIGHT_KINDS,
    Stat.SETTING_TOP,
    Stat.SPELLING_TOP,
    Stat.DETERMINER_TOP,
)
_OWN_TAGS = (Tag.NOUN, Tag.PROPN, Tag.VERB, Tag.ADJ, Tag.ADV, Tag.ADP)
_NEXT_TAGS = (Tag.NOUN, Tag.VERB, Tag.ADJ, Tag.ADP, Tag.DET, Tag.PRON, Tag.PART)
_EDGE_TAGS = {
    ("left", LEFT): (*_NEXT_TAGS, Tag.ADV, Tag.AUX, Tag.NUM),
    ("first", FIRST): (Tag.NOUN, Tag.VERB, Tag.ADJ, Tag.ADV, Tag.DET, Tag.PRON, Tag.PART),
    ("last", LAST): (Tag.NOUN, Tag.PROPN, Tag.ADP, Tag.AUX, Tag.PRON, Tag.PART, Tag.CCONJ, Tag.SCONJ),
    ("right", RIGHT): (Tag.NOUN, Tag.PROPN, Tag.ADJ, Tag.ADP, Tag.DET, Tag.AUX, Tag.NUM),
}
UNKNOWN = -100.0  # below any value of a feature


def features_of(table: Candidates, lemmas: Lemmas) -> Features:
    """Named columns for phrases that have `reason` and the columns for ranking. Some need tagged text."""
    features = _association(table, lemmas) | _context(table, lemmas) | _words(table, lemmas)
    features |= _general(table, lemmas) | table.nestedness
    if lemmas.tagged:
        features |= _grammar(table, lemmas)
    features |= {f"doubt {each.name.lower()}": table.reason == each for each in SOFT_FILTERS}
    return {name: column.astype(np.float32) for name, column in features.items()}


def is_general(name: str) -> bool:
    """Whether a feature needs general word frequencies."""
    return name.startswith("general ")


def without_general(features: Features) -> Features:
    """The features as a language without general word frequencies has them."""
    return features | {name: np.full_like(features[name], UNKNOWN) for name in filter(is_general, features)}


def _association(table: Candidates, lemmas: Lemmas) -> Features:
    words, size = lemmas.word_counts(table), max(lemmas.size, 1)
    first, last, count = words[:, 0], table.at_end(words), table.count
    after_first, before_last = np.where(table.length == 2, [last, first], table.part_counts.T)
    first_split = np.log2(count / first * size / after_first)
    last_split = np.log2(count / last * size / before_last)
    weakest = np.minimum(first_split, last_split)
    return {
        "log count": np.log2(table.distinct),
        "log rate": np.log2(count / size),
        "unrepeated": table.distinct / count,
        "pmi per joint": measures.pmi(count, words, size) / (table.length - 1),
        "first split": first_split,
        "last split": last_split,
        "weakest split": weakest,
        "normalised split": weakest / np.log2((size + 1) / count),
        "evidence": np.log2(1 + table.distinct * np.maximum(weakest, 0)),
        "logdice": measures.log_dice(count, words),
        "rank ratio": np.log2(table.rankratio),
        "given first": np.log2(count / first),
        "given last": np.log2(count / last),
        "given all but first": np.log2(count / after_first),
        "given all but last": np.log2(count / before_last),
        "given rarest": np.log2(count / np.where(words > 0, words, size).min(axis=1)),
        "first rate": np.log2(first / size),
        "second rate": np.log2(words[:, 1] / size),
        "last rate": np.log2(last / size),
        "highest rate": np.log2(words.max(axis=1) / size),
    }


def _general(table: Candidates, lemmas: Lemmas) -> Features:
    """How common the words are in general language. Weirdness is their rate here over that."""
    known = lemmas.general_bits
    bits = np.where(table.is_word, 0.0 if known is None else known[table.words], 0.0)
    features: Features = {"general rarest": bits.min(axis=1)}
    features["general pmi"] = (np.log2(table.count / lemmas.size) - bits.sum(axis=1)) / (table.length - 1)
    weirdness = np.log2(lemmas.count[table.words] / lemmas.size + 1e-12) - bits
    for name, values in ("rate", bits), ("weirdness", weirdness):
        features |= {f"general first {name}": values[:, 0], f"general last {name}": table.at_end(values)}
    return without_general(features) if known is None else features


def _context(table: Candidates, lemmas: Lemmas) -> Features:
    features: Features = {stat.name.lower().replace("_", " "): table.share(stat) for stat in _SHARES}
    features["capital first"] = capital_share(table)
    if lemmas.tagged and lemmas.profile.capital_nouns:  # a common noun's capital says nothing
        features["capital first"] = features["capital first"] * (1 - table.tag_share(FIRST, Tag.NOUN))
        features["capital last"] = features["capital last"] * (1 - table.tag_share(LAST, Tag.NOUN))
    features["log described"] = np.log2(table.stat(Stat.DESCRIBED))
    features["reordered"] = table.reordered / table.count
    for name, edge in (("left", LEFT), ("right", RIGHT)):
        features[f"{name} barrier"] = table.tag_share(edge, Tag.PUNCT)
        features[f"{name} content"] = table.tag_share(edge, *CONTENT_TAGS)
    return features


def _words(table: Candidates, lemmas: Lemmas) -> Features:
    letters = lemmas.letters
    features: Features = {
        "length": table.length,
        "slot": table.slots != 0,
        "digit": np.asarray(lemmas.has_digit[table.words].any(axis=1)),
        "content words": (lemmas.is_content[table.words] & (table.words != NO_WORD)).sum(axis=1),
    }
    for name, word in (("first", table.words[:, 0]), ("last", table.at_end(table.words))):
        features[f"{name} letters"] = letters[word] / max(letters.sum(), 1) * len(letters)
        features[f"{name} is content"] = lemmas.is_content[word]
        features[f"{name} ends clauses"] = _shares(lemmas.next_tags[word])[:, Tag.PUNCT]
    return features


def _grammar(table: Candidates, lemmas: Lemmas) -> Features:
    features: Features = {f"is {kind.name.lower()}": table.kind == kind for kind in Kind if kind < Kind.FRAME}
    features["few formulas listed"] = np.full(len(table), lemmas.profile.few_formulas_listed)
    features["has verb"] = table.holds(Tag.VERB)
    features["has name"] = table.holds(Tag.PROPN)
    features["lexical words"] = (np.isin(table.tags, LEXICAL_TAGS) & table.is_word).sum(axis=1)
    is_inner = np.arange(1, table.tags.shape[1]) < table.length[:, None] - 1
    for tag in Tag.ADP, Tag.DET, Tag.VERB:
        features[f"inner {tag.name}"] = ((table.tags[:, 1:] == tag) & is_inner).any(axis=1)
    here = np.ascontiguousarray(table.edge_tags.transpose(1, 2, 0), np.float32) / WHOLE  # [edge, tag, row]
    for (name, edge), tags in _EDGE_TAGS.items():
        features |= {f"{name} {tag.name}": here[edge, tag] for tag in tags}
        features[f"{name} tags agree"] = here[edge].max(axis=0)
    for name, edge, word in (("first", FIRST, table.words[:, 0]), ("last", LAST, table.at_end(table.words))):
        elsewhere, following = _shares(lemmas.tags[word]).T, _shares(lemmas.next_tags[word]).T
        features |= {f"{name} {tag.name} elsewhere": elsewhere[tag] for tag in _OWN_TAGS}
        features |= {f"{name} before {tag.name}": following[tag] for tag in _NEXT_TAGS}
        features[f"{name} tags agree elsewhere"] = elsewhere.max(axis=0)
        features[f"{name} unlike elsewhere"] = np.abs(here[edge] - elsewhere).sum(axis=0)
        features[f"{name} stranded"] = stranded_share(lemmas, word)
    # Words that act as one have other neighbours than the last of them has by itself.
    features["right unlike last word's"] = np.abs(here[RIGHT] - following).sum(axis=0)
    return features


def _shares(counts: Ints) -> Floats:
    shares: Floats = counts / counts.sum(axis=1, keepdims=True)
    return shares
