"""The seeds of frames: a phrase, a slot, and a word that the phrase leads one to expect after it."""

import numpy as np

from mwe_align.base.arrays import Flags, Floats, Ints, expand_ranges
from mwe_align.base.tags import Tag
from mwe_align.extraction.alignment.seed import Seeds, find_ngrams
from mwe_align.extraction.candidates import Candidates
from mwe_align.extraction.index import InvertedIndex, LemmaRange
from mwe_align.extraction.lemmas import Lemmas
from mwe_align.kernels.partners import AFTER, BEFORE, SLOT_WIDTHS, Partners, count_partners
from mwe_align.kernels.seeds import group_by_value

LONGEST_PHRASE = 4
SAMPLE = 3000  # occurrences that stand for a phrase of function words
TEMPLATE_SAMPLE = 10  # times the minimum count: those that stand for another phrase
TAG_SAMPLE = 500_000  # words that stand for the corpus
TOPICAL_TAGS = (Tag.NOUN, Tag.PROPN, Tag.VERB, Tag.NUM, Tag.SYM, Tag.X, Tag.WORD)


def rates_after_tags(index: InvertedIndex, at: Ints) -> Floats:
    """How often each function word follows two tags across a slot, as [tag, next tag, function word, width].

    This is what grammar alone predicts, and a frame must do better. Next tag 0 stands for any, and the last
    function word for all other words. `at` has the positions of a sample of the corpus's words.
    """
    lemmas, words = index.lemmas, index.words
    is_closed = _is_closed(lemmas)
    number = np.where(is_closed, np.cumsum(is_closed) - 1, is_closed.sum())
    at = at[words.lemma[at] >= 0]
    tag, following = lemmas.usual_tag[words.lemma[at]] * len(Tag), words.tag[at + 1]
    order, bounds = group_by_value(np.append(tag, np.where(following, tag + following, -1)), len(Tag) ** 2)
    spans = np.column_stack([at[order % max(len(at), 1)]] * 2)
    closed = np.where(words.lemma < 0, -1, np.append(number, is_closed.sum()).take(words.lemma, mode="clip"))
    size = int(is_closed.sum())
    found = count_partners(
        closed.astype(np.int32), words.weight, spans, bounds[:-1], bounds[1:], size, (1, 0), SAMPLE
    )
    rates = np.zeros((len(Tag) ** 2, size + 1, len(SLOT_WIDTHS)), np.float32)
    rates[found.phrase, found.word] = found.counts[:, AFTER] / found.sampled[found.phrase, None]
    return rates.reshape(len(Tag), len(Tag), *rates.shape[1:])


def frame_seeds(
    index: InvertedIndex, lemma_range: LemmaRange, rates: Floats, holding: int | None
) -> Candidates:
    """The seeds that start with a lemma of the range, such as `not only […] but`.

    They have the columns `width`, `hits` and `bits`. `rates` is from `rates_after_tags`. With `holding`, only
    the phrases that have this lemma are tried.
    """
    words, *_ = levels = find_ngrams(index, np.arange(*lemma_range), LONGEST_PHRASE, LONGEST_PHRASE + 1)
    if holding is not None:
        words, *_ = levels = [each[(each.words == holding).any(axis=1)] for each in levels]
    parts = []
    for length, level in enumerate(levels, 1):
        phrases = _whole(index, level, length)
        parts.append(_with_partners(index, phrases, length, np.zeros_like(phrases.low), rates))
    return Candidates.join([*parts, _with_partners(index, *_by_next_tag(index, words), rates)])


def _by_next_tag(index: InvertedIndex, words: Seeds) -> tuple[Seeds, int, Ints]:
    """Each function word once for each tag that follows it: `so` expects `that` only before an adjective."""
    words = words[_is_closed(index.lemmas)[words.words[:, 0]]]
    rows, bounds = expand_ranges(words.low, words.high - words.low)
    word = np.repeat(np.arange(len(words.low)), np.diff(bounds))
    tag = index.words.tag[words.spans[rows, 1] + 1]
    order, bounds = group_by_value(np.where(tag, word * len(Tag) + tag, -1), len(words.low) * len(Tag))
    groups = np.flatnonzero(np.diff(bounds) >= index.lemmas.min_count)
    own = words.words[groups // len(Tag)], np.diff(bounds)[groups], bounds[groups], bounds[groups + 1]
    return Seeds(*own, words.spans[rows[order]]), 1, groups % len(Tag)


def _is_closed(lemmas: Lemmas) -> Flags:
    """Which frequent lemmas are function words that a correlative, such as `either […] or`, may hold."""
    tags = lemmas.usual_tag[: lemmas.frequent]
    is_closed: Flags = ~np.isin(tags, (*TOPICAL_TAGS, Tag.PRON, Tag.AUX)) & lemmas.is_spelled[:-1]
    return is_closed


FIXED_NEIGHBOUR_SHARE = 0.8


def _whole(index: InvertedIndex, phrases: Seeds, length: int) -> Seeds:
    """The phrases without digits or a nearly fixed neighbour. With one, the longer phrase seeds the frame."""
    lemma, spans, size = index.words.lemma, phrases.spans, phrases.high - phrases.low
    is_whole = index.lemmas.is_spelled[phrases.words].all(axis=1) & (size > 1)
    for neighbour in [lemma[spans[:, 1] + 1], lemma[spans[:, 0] - 1]][: 1 + (length < LONGEST_PHRASE)]:
        # A neighbour that most occurrences have is mostly the same in one and the next.
        same = np.append(0, np.cumsum((neighbour[1:] == neighbour[:-1]) & (neighbour[1:] >= 0)))
        rows = np.flatnonzero(is_whole)
        repeats = same[phrases.high[rows] - 1] - same[phrases.low[rows]]
        is_whole[rows] = repeats < FIXED_NEIGHBOUR_SHARE * (size[rows] - 1)
    return phrases[is_whole]


LEAST_BITS = 1.5
ADJECTIVE_BITS = 2.5  # an adjective has a noun after it, and that has its own prepositions
LEAST_EVIDENCE = 12.0  # hits times bits
RAREST = 0.025  # the share of a phrase's occurrences that a partner must follow
BY_TAG_SHARE = 0.1  # likewise, of those that one tag follows
CORRELATIVES = 2  # partners of one phrase
TEMPLATE_SHARE = 0.4
TEMPLATE_BEFORE_SHARE = 0.34


def _with_partners(
    index: InvertedIndex, phrases: Seeds, length: int, next_tag: Ints, rates: Floats
) -> Candidates:
    """Each phrase with the words that follow it strikingly often across a slot.

    `next_tag` has, for each phrase, the tag that follows all these occurrences of it, or 0.
    """
    lemmas, words, least = index.lemmas, index.words, (index.lemmas.min_count, RAREST)
    is_closed = _is_closed(lemmas)
    of_template = TEMPLATE_SAMPLE * max(lemmas.min_count, 4)
    most = np.where(is_closed[phrases.words[:, :length]].all(axis=1), SAMPLE, 0).clip(of_template)
    found = count_partners(
        words.lemma, words.weight, phrases.spans, phrases.low, phrases.high, lemmas.frequent, least, most
    )
    own, sampled = phrases.words[found.phrase, :length], found.sampled[found.phrase]
    after, before = found.counts[:, AFTER], found.counts[:, BEFORE]
    number = np.where(is_closed, np.cumsum(is_closed) - 1, -1)[found.word]
    by_tags = rates[lemmas.usual_tag[own[:, -1]], next_tag[found.phrase], number] * sampled[:, None]
    bits = np.log2(np.maximum(after, 1) / (np.maximum(by_tags, _expected(lemmas, found, own)) + 1))
    width = (after * (bits - 1)).argmax(axis=1)
    hits, bits = after[np.arange(len(width)), width], bits[np.arange(len(width)), width]

    is_correlative = _may_correlate(lemmas, own, found.word) & (hits * bits >= LEAST_EVIDENCE)
    has_adjective = (lemmas.usual_tag[own] == Tag.ADJ).any(axis=1)
    is_correlative &= bits >= np.where(has_adjective, ADJECTIVE_BITS, LEAST_BITS)
    is_correlative &= (next_tag[found.phrase] == 0) | (hits >= BY_TAG_SHARE * sampled)
    is_template = after[:, -1] >= TEMPLATE_SHARE * sampled
    is_template &= before[:, -1] <= TEMPLATE_BEFORE_SHARE * after[:, -1]
    # Where a few templates are the whole corpus, each of their words is common everywhere.
    is_template &= (bits >= LEAST_BITS) | (after[:, -1] == sampled)
    is_template &= lemmas.is_spelled[found.word] & ~is_correlative & (next_tag[found.phrase] == 0)
    merit = hits * np.maximum(bits, 1)
    correlatives = _best(found.phrase, merit, is_correlative, CORRELATIVES)
    rows = np.append(correlatives, _best(found.phrase, merit, is_template, 1))
    patterns = phrases.words[found.phrase[rows]]
    patterns[:, length] = found.word[rows]
    scale = (phrases.high - phrases.low)[found.phrase[rows]] / sampled[rows]
    slots = np.full(len(rows), 1 << length - 1, np.int32)
    widths = np.where(is_template[rows], SLOT_WIDTHS[-1], np.array(SLOT_WIDTHS)[width[rows]])
    return Candidates(words=patterns, slots=slots, width=widths, hits=hits[rows] * scale, bits=bits[rows])


_PRIOR_WORDS = 50  # so that a phrase that opens its sentences is judged by the corpus


def _expected(lemmas: Lemmas, found: Partners, phrase: Ints) -> Floats:
    """How often each partner would follow its phrase by chance, for each width of the slot.

    A word of the phrase's topic is common anywhere near it. So its rate before the phrase counts if that is
    above its rate in the corpus; for a word that the phrase holds itself, its rate far after it.
    """
    seen, counts = found.seen[found.phrase], found.counts
    rate: np.ndarray = lemmas.count[found.word, None] / max(lemmas.size, 1)
    before = (counts[:, BEFORE] + _PRIOR_WORDS * rate) / (seen[:, BEFORE] + _PRIOR_WORDS)
    far_counts, far_seen = np.diff(counts[:, AFTER, -2:]), np.diff(seen[:, AFTER, -2:])
    far = (far_counts + _PRIOR_WORDS * rate) / (far_seen + _PRIOR_WORDS)
    is_repeat = (phrase == found.word[:, None]).any(axis=1, keepdims=True)
    has_topic = lemmas.is_content[found.word, None]
    rate = np.maximum(rate, np.where(is_repeat, far, before * has_topic))
    sampled = found.sampled[found.phrase, None]
    expected: Floats = sampled * -np.expm1(-rate * seen[:, AFTER] / sampled)
    return expected


def _may_correlate(lemmas: Lemmas, phrase: Ints, word: Ints) -> Flags:
    """Whether phrase and word are all function words, with no article or possessive next to the slot."""
    is_closed, profile = _is_closed(lemmas), lemmas.profile
    is_edge = is_closed & ~lemmas.listed(profile.articles | profile.possessives)[: lemmas.frequent]
    # `zum einen` ends in an article, which stands for its noun.
    ends = is_edge[phrase[:, -1]] | (
        phrase.shape[1] > 1 and is_closed[phrase[:, -1]] & ~is_edge[phrase[:, -2]]
    )
    may: Flags = is_closed[phrase].all(axis=1) & ends & is_edge[word]
    return may


def _best(phrase: Ints, merit: Floats, is_allowed: Flags, most: int) -> Ints:
    """The allowed rows that are among their phrase's `most` best."""
    rows = np.flatnonzero(is_allowed)
    rows = rows[np.lexsort((-merit[rows], phrase[rows]))]
    best: Ints = rows[np.arange(len(rows)) - phrase[rows].searchsorted(phrase[rows]) < most]
    return best
