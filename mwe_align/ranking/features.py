"""What the ranking model sees of a candidate. No feature names a word, and counts enter as ratios or logs."""

import numpy as np

from mwe_align.base.arrays import Floats, Ints
from mwe_align.base.tags import CONTENT_TAGS, Tag
from mwe_align.kernels.statistics import FIRST, LAST, LEFT, RIGHT, WHOLE, Stat
from mwe_align.mining.function_words import LEXICAL_TAGS
from mwe_align.mining.kinds import Kind, capital_share, stranded_share
from mwe_align.mining.lemmas import Lemmas
from mwe_align.mining.nesting import nestings
from mwe_align.mining.prune import DOUBTS, Verdict
from mwe_align.mining.stages import Mined
from mwe_align.mining.table import Candidates
from mwe_align.patterns.pattern import NO_WORD, keys_of
from mwe_align.ranking import measures
from mwe_align.ranking.association import Association

Features = dict[str, np.ndarray]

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


def features_of(mined: Mined, association: Association) -> Features:
    """Named columns for the candidates that pruning kept. Those that need tags are there only with tags."""
    lemmas, table = mined.lemmas, association.table
    own = mined.store.workers.start(
        lambda: _context(lemmas, table) | _words(lemmas, table) | _family(lemmas, table)
    )
    features = _association(lemmas, association) | own()
    if lemmas.tagged:
        features |= _grammar(lemmas, table, mined.kinds[mined.kept])
    features |= {doubt_feature(each): mined.verdict[mined.kept] == each for each in DOUBTS}
    features["as one word"] = mined.joined_counts(lemmas)[mined.kept] / table.count
    return {name: column.astype(np.float32) for name, column in features.items()}


def doubt_feature(verdict: Verdict) -> str:
    """The name of the feature that says whether a candidate has this verdict."""
    return f"doubt {verdict.name.lower()}"


def _association(lemmas: Lemmas, association: Association) -> Features:
    table, size = association.table, max(lemmas.size, 1)
    words, reductions = association.word_counts, association.reduction_counts
    first, last, count = words[:, 0], table.at_end(words), table.count
    after_first, before_last = reductions[:, 0], table.at_end(reductions)
    first_split = np.log2(count / first * size / after_first)
    last_split = np.log2(count / last * size / before_last)
    weakest = np.minimum(first_split, last_split)
    return {
        "log count": np.log2(table.distinct),
        "log rate": np.log2(count / size),
        "unrepeated": table.distinct / count,
        "pmi per joint": association.pmi / (table.length - 1),
        "first split": first_split,
        "last split": last_split,
        "weakest split": weakest,
        "normalised split": weakest / np.log2((size + 1) / count),
        "evidence": np.log2(1 + table.distinct * np.maximum(weakest, 0)),
        "expectation": np.log2(measures.dice(count, reductions)),
        "logdice": association.logdice,
        "rank ratio": np.log2(association.rankratio),
        "given first": np.log2(count / first),
        "given last": np.log2(count / last),
        "given all but first": np.log2(count / after_first),
        "given all but last": np.log2(count / before_last),
        "given rarest": np.log2(count / np.where(words > 0, words, size).min(axis=1)),
        "first rate": np.log2(first / size),
        "last rate": np.log2(last / size),
        "highest rate": np.log2(words.max(axis=1) / size),
    }


def _context(lemmas: Lemmas, table: Candidates) -> Features:
    features: Features = {stat.name.lower().replace("_", " "): table.share(stat) for stat in _SHARES}
    features["capital first"] = capital_share(table)
    if lemmas.tagged and lemmas.profile.capital_nouns:  # a common noun's capital says nothing
        features["capital first"] = features["capital first"] * (1 - table.tag_share(FIRST, Tag.NOUN))
        features["capital last"] = features["capital last"] * (1 - table.tag_share(LAST, Tag.NOUN))
    features["log described"] = np.log2(table.stats[:, Stat.DESCRIBED])
    features["reordered"] = table.stats[:, Stat.REORDERED] / table.count
    features["gap length"] = _of_gapped(table, Stat.GAP_WORDS)
    for name, edge in (("left", LEFT), ("right", RIGHT)):
        features[f"{name} barrier"] = table.tag_share(edge, Tag.PUNCT)
        features[f"{name} content"] = table.tag_share(edge, *CONTENT_TAGS)
    return features


def _words(lemmas: Lemmas, table: Candidates) -> Features:
    strings = lemmas.strings[: lemmas.frequent]
    letters = np.fromiter(map(len, strings), np.int64)
    has_digit = np.array([*(any(map(str.isdigit, string)) for string in strings), False])
    letters_to_usual = letters / max(letters.sum(), 1) * len(letters)
    phrase_final = lemmas.next_tags[:, Tag.PUNCT] / lemmas.next_tags.sum(axis=1)
    features: Features = {
        "length": table.length,
        "slot": table.slots != 0,
        "digit": np.asarray(has_digit[table.words].any(axis=1)),
        "content words": (lemmas.is_content[table.words] & (table.words != NO_WORD)).sum(axis=1),
    }
    for name, word in (("first", table.words[:, 0]), ("last", table.at_end(table.words))):
        features[f"{name} letters"] = letters_to_usual[word]
        features[f"{name} is content"] = lemmas.is_content[word]
        features[f"{name} ends clauses"] = phrase_final[word]
    return features


def _family(lemmas: Lemmas, table: Candidates) -> Features:
    """How a candidate stands among those that contain it, and those that share an edge word with it."""
    in_host, in_hosts, of_part = np.zeros(len(table)), np.zeros((2, len(table))), np.zeros(len(table))
    for longer, shorter, start in nestings(table):
        share = table.count[longer] / table.count[shorter]
        np.maximum.at(in_host, shorter, share)
        np.maximum.at(of_part, longer, share)
        np.add.at(in_hosts[int(start == 0)], shorter, share)
    features: Features = {"in one host": in_host}
    if lemmas.tagged:
        features["share of a part"] = of_part
        features |= {"in hosts to the left": in_hosts[0], "in hosts to the right": in_hosts[1]}
    for name, word in (("first", table.words[:, 0]), ("last", table.at_end(table.words))):
        features[f"{name} siblings"] = np.log2(np.bincount(word)[word] / len(table))
        features[f"{name} sibling share"] = np.log2(table.count / np.bincount(word, table.count)[word])
    return features


def _grammar(lemmas: Lemmas, table: Candidates, kinds: Ints) -> Features:
    features: Features = {f"is {kind.name.lower()}": kinds == kind for kind in Kind if kind < Kind.FRAME}
    features |= {stat.name.lower().replace("_", " "): _of_gapped(table, stat) for stat in _GAP_SHARES}
    features["few formulas listed"] = np.full(len(table), lemmas.profile.few_formulas_listed)
    features["reflexive"] = table.share(Stat.REFLEXIVE)
    features["has verb"] = table.holds(Tag.VERB)
    features["has name"] = table.holds(Tag.PROPN)
    shape = np.unique(
        keys_of(np.where(table.is_word, table.tags.astype(np.int32), NO_WORD)), return_inverse=True
    )[1]
    features["shape share"] = np.log2(np.bincount(shape)[shape] / len(table))
    features["count in shape"] = np.log2(
        table.distinct * np.bincount(shape)[shape] / np.bincount(shape, table.distinct)[shape]
    )
    features["determiner top"] = table.share(Stat.DETERMINER_TOP)
    is_inner = np.arange(1, table.tags.shape[1]) < table.length[:, None] - 1
    for tag in _INNER_TAGS:
        features[f"inner {tag.name}"] = ((table.tags[:, 1:] == tag) & is_inner).any(axis=1)
    for name, edge in (("left", LEFT), ("right", RIGHT)):
        features |= {f"{name} {tag.name}": table.tag_share(edge, tag) for tag in _NEIGHBOUR_TAGS}
    tag_shares, stranded = lemmas.tags / lemmas.tags.sum(axis=1, keepdims=True), stranded_share(lemmas)
    before_noun = lemmas.next_tags[:, Tag.NOUN] / lemmas.next_tags.sum(axis=1)
    for name, edge, word in (("first", FIRST, table.words[:, 0]), ("last", LAST, table.at_end(table.words))):
        for tag in _OWN_TAGS:
            features[f"{name} {tag.name}"] = table.tag_share(edge, tag)
            features[f"{name} {tag.name} elsewhere"] = tag_shares[word, tag]
        features[f"{name} stranded"] = stranded[word]
        features[f"{name} before nouns"] = before_noun[word]
        family = word.astype(np.int64) * len(Kind) + kinds
        features[f"{name} kin"] = np.log2(np.bincount(family)[family] / len(table))
        features[f"{name} kin share"] = np.log2(table.count / np.bincount(family, table.count)[family])
    return features | _as_one_word(lemmas, table)


def _as_one_word(lemmas: Lemmas, table: Candidates) -> Features:
    """Signs that words act as one: what stands beside them is varied, and not what their last word has."""
    left, right = (table.edge_tags[:, edge].astype(np.float32) / WHOLE for edge in (LEFT, RIGHT))
    usual = (lemmas.next_tags / lemmas.next_tags.sum(axis=1, keepdims=True)).astype(np.float32)
    features: Features = {
        "left tag top": left.max(axis=1),
        "right tag top": right.max(axis=1),
        "right unlike last word's": np.abs(right - usual[table.at_end(table.words)]).sum(axis=1),
        "lexical words": (np.isin(table.tags, LEXICAL_TAGS) & table.is_word).sum(axis=1),
        "has owner": np.asarray((table.words == lemmas.owner).any(axis=1)),
        "gap article": _of_gapped(table, Stat.GAP_ARTICLE),
    }
    for name, edge in (("first", FIRST), ("last", LAST)):
        features |= {f"{name} {tag.name}": table.tag_share(edge, tag) for tag in _CLOSED_TAGS}
    return features


def _of_gapped(table: Candidates, stat: Stat) -> Floats:
    share: Floats = table.stats[:, stat] / np.maximum(table.stats[:, Stat.DISTINCT_GAPPED], 1)
    return share
