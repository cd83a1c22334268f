"""What the ranking model sees of a candidate. No feature names a word, and counts enter as ratios or logs."""

import numpy as np

from mwe_align.base.arrays import Floats, Ints
from mwe_align.base.tags import CONTENT_TAGS, Tag
from mwe_align.extraction import measures
from mwe_align.extraction.candidates import Candidates, Features
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.extraction.mining.function_words import LEXICAL_TAGS
from mwe_align.extraction.mining.kinds import Kind, capital_share, stranded_share
from mwe_align.extraction.mining.prune import SOFT_FILTERS, PruneReason
from mwe_align.extraction.ranking.association import reduction_counts
from mwe_align.kernels.statistics import FIRST, LAST, LEFT, RIGHT, WHOLE, Stat
from mwe_align.patterns.pattern import NO_WORD

_SHARES = (
    Stat.DISTINCT_GAPPED,
    Stat.BURSTS,
    Stat.HYPHENATED,
    Stat.CAPITAL_LAST,
    Stat.FIRST_IS_LEMMA,
    Stat.LAST_IS_LEMMA,
    Stat.LEFT_TOP,
    Stat.LEFT_KINDS,
    Stat.RIGHT_TOP,
    Stat.RIGHT_KINDS,
    Stat.SETTING_TOP,
    Stat.SETTING_KINDS,
    Stat.FIRST_FORM_TOP,
    Stat.SPELLING_TOP,
)
_GAP_SHARES = (Stat.GAP_DETERMINER, Stat.GAP_POSSESSIVE, Stat.GAP_PRONOUN, Stat.GAP_NOUN)
_OWN_TAGS = (Tag.NOUN, Tag.PROPN, Tag.VERB, Tag.ADJ, Tag.ADV, Tag.ADP)
_NEIGHBOUR_TAGS = (*_OWN_TAGS, Tag.DET, Tag.AUX, Tag.PRON, Tag.PART, Tag.NUM)
_CLOSED_TAGS = (Tag.DET, Tag.AUX, Tag.PRON, Tag.PART, Tag.CCONJ, Tag.SCONJ)
_INNER_TAGS = (Tag.ADP, Tag.CCONJ, Tag.DET, Tag.VERB)


def features_of(table: Candidates, lemmas: Lemmas) -> Features:
    """Named columns for phrases that have `reason` and the columns for ranking. Some need tagged text."""
    features = _association(table, lemmas) | _context(table, lemmas) | _words(table, lemmas)
    hosts = ["share of a part", "in hosts to the left", "in hosts to the right"] * lemmas.tagged
    siblings = "first siblings", "first sibling share", "last siblings", "last sibling share"
    features |= {name: table.nestedness[name] for name in ("in one host", *hosts, *siblings)}
    if lemmas.tagged:
        features |= _grammar(table, lemmas)
    features |= {soft_filter_feature(each): table.reason == each for each in SOFT_FILTERS}
    features["as one word"] = table.joined / table.count
    return {name: column.astype(np.float32) for name, column in features.items()}


def soft_filter_feature(reason: PruneReason) -> str:
    """The name of the feature that says whether a candidate has this reason, as the model files spell it."""
    return f"doubt {reason.name.lower()}"


def _association(table: Candidates, lemmas: Lemmas) -> Features:
    words, size = lemmas.word_counts(table), max(lemmas.size, 1)
    reductions = reduction_counts(table, words)
    first, last, count = words[:, 0], table.at_end(words), table.count
    after_first, before_last = reductions[:, 0], table.at_end(reductions)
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
        "expectation": np.log2(measures.dice(count, reductions)),
        "logdice": measures.log_dice(count, words),
        "rank ratio": np.log2(table.rankratio),
        "given first": np.log2(count / first),
        "given last": np.log2(count / last),
        "given all but first": np.log2(count / after_first),
        "given all but last": np.log2(count / before_last),
        "given rarest": np.log2(count / np.where(words > 0, words, size).min(axis=1)),
        "first rate": np.log2(first / size),
        "last rate": np.log2(last / size),
        "highest rate": np.log2(words.max(axis=1) / size),
    }


def _context(table: Candidates, lemmas: Lemmas) -> Features:
    features: Features = {stat.name.lower().replace("_", " "): table.share(stat) for stat in _SHARES}
    features["capital first"] = capital_share(table)
    if lemmas.tagged and lemmas.profile.capital_nouns:  # a common noun's capital says nothing
        features["capital first"] = features["capital first"] * (1 - table.tag_share(FIRST, Tag.NOUN))
        features["capital last"] = features["capital last"] * (1 - table.tag_share(LAST, Tag.NOUN))
    features["log described"] = np.log2(table.stat(Stat.DESCRIBED))
    features["reordered"] = table.reordered / table.count
    features["gap length"] = _of_gapped(table, Stat.GAP_WORDS)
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
    features |= {stat.name.lower().replace("_", " "): _of_gapped(table, stat) for stat in _GAP_SHARES}
    features["few formulas listed"] = np.full(len(table), lemmas.profile.few_formulas_listed)
    features["reflexive"] = table.share(Stat.REFLEXIVE)
    features["has verb"] = table.holds(Tag.VERB)
    features["has name"] = table.holds(Tag.PROPN)
    features |= {name: table.nestedness[name] for name in ("shape share", "count in shape")}
    features["determiner top"] = table.share(Stat.DETERMINER_TOP)
    is_inner = np.arange(1, table.tags.shape[1]) < table.length[:, None] - 1
    for tag in _INNER_TAGS:
        features[f"inner {tag.name}"] = ((table.tags[:, 1:] == tag) & is_inner).any(axis=1)
    for name, edge in (("left", LEFT), ("right", RIGHT)):
        features |= {f"{name} {tag.name}": table.tag_share(edge, tag) for tag in _NEIGHBOUR_TAGS}
    for name, edge, word in (("first", FIRST, table.words[:, 0]), ("last", LAST, table.at_end(table.words))):
        elsewhere = _shares(lemmas.tags[word])
        for tag in _OWN_TAGS:
            features[f"{name} {tag.name}"] = table.tag_share(edge, tag)
            features[f"{name} {tag.name} elsewhere"] = elsewhere[:, tag]
        features[f"{name} stranded"] = stranded_share(lemmas, word)
        features[f"{name} before nouns"] = _shares(lemmas.next_tags[word])[:, Tag.NOUN]
        features |= {each: table.nestedness[each] for each in (f"{name} kin", f"{name} kin share")}
    return features | _as_one_word(table, lemmas)


def _as_one_word(table: Candidates, lemmas: Lemmas) -> Features:
    """Signs that words act as one: varied neighbours, unlike those that the last word has elsewhere."""
    left, right = (table.edge_tags[:, edge].astype(np.float32) / WHOLE for edge in (LEFT, RIGHT))
    usual = _shares(lemmas.next_tags[table.at_end(table.words)]).astype(np.float32)
    features: Features = {
        "left tag top": left.max(axis=1),
        "right tag top": right.max(axis=1),
        "right unlike last word's": np.abs(right - usual).sum(axis=1),
        "lexical words": (np.isin(table.tags, LEXICAL_TAGS) & table.is_word).sum(axis=1),
        "has owner": np.asarray((table.words == lemmas.possessive).any(axis=1)),
        "gap article": _of_gapped(table, Stat.GAP_ARTICLE),
    }
    for name, edge in (("first", FIRST), ("last", LAST)):
        features |= {f"{name} {tag.name}": table.tag_share(edge, tag) for tag in _CLOSED_TAGS}
    return features


def _shares(counts: Ints) -> Floats:
    shares: Floats = counts / counts.sum(axis=1, keepdims=True)
    return shares


def _of_gapped(table: Candidates, stat: Stat) -> Floats:
    share: Floats = table.stat(stat) / np.maximum(table.stat(Stat.DISTINCT_GAPPED), 1)
    return share
