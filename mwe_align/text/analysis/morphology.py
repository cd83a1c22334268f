"""What a treebank taught about a language's words: their likely tags, their lemmas, and their agreement."""

import json
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mwe_align.base.arrays import Flags, Ints, bounds_of
from mwe_align.base.tags import Tag
from mwe_align.kernels.softmax import sum_weights
from mwe_align.languages.profile import ANY_TAG, Profile, rewrite
from mwe_align.text.analysis.dictionary import NO_LEMMA, Dictionary
from mwe_align.text.analysis.prefixes import PREFIX_ROWS, Prefixes
from mwe_align.text.analysis.suffix_rules import SuffixRules, edited, edits_for
from mwe_align.text.analysis.tagger import damaged_tagger, weights_in
from mwe_align.text.analysis.word_features import WORD_ROWS, WordFeatures, look_up, word_features

SCALE = 32  # a weight of 1 in the logit, as stored in a byte
_CONTEXT_OVERCOMES = 10 * SCALE  # the most that a tag may lag out of context, and still win in it
_CLEAR_LEAD = 2 * SCALE
_VERBS = [int(Tag.VERB), int(Tag.AUX)]
# The tags that inflect, and the name of the rules for each.
INFLECTING = {
    Tag.NOUN: "NOUN",
    Tag.PROPN: "PROPN",
    Tag.VERB: "VERB",
    Tag.AUX: "VERB",
    Tag.ADJ: "ADJ",
    Tag.DET: "DET",
}


class Fitted(NamedTuple):
    """The part of a tagger's file that concerns single words."""

    tag_weights: Ints
    agreement_weights: Ints  # for gender and number
    rules: Mapping[str, SuffixRules]
    accents: Mapping[str, str]  # for the Dictionary
    prefix_weights: Ints | None = None  # if the profile has prefixes

    @staticmethod
    def of(arrays: Mapping[str, Ints], profile: Profile) -> "Fitted":
        assert profile.tagger
        weights = (weights_in(arrays, name, profile.tagger, WORD_ROWS) for name in Fitted._fields[:2])
        try:
            tables, accents = (json.loads(arrays[name].tobytes()) for name in Fitted._fields[2:4])
            rules = {
                name: {
                    ending: [(int(cut), str(added)) for cut, added in own] for ending, own in table.items()
                }
                for name, table in tables.items()
            }
            accents = {bare: str(word) for bare, word in accents.items()}
        except (LookupError, ValueError, TypeError, AttributeError):
            raise damaged_tagger(profile.tagger) from None
        cuts = weights_in(arrays, "prefix_weights", profile.tagger, PREFIX_ROWS) if profile.prefixes else None
        return Fitted(next(weights), next(weights), rules, accents, cuts)


class Morphology:
    """Describes forms for the tagger, and gives the lemma of a form once its tag is known."""

    def __init__(self, profile: Profile, dictionary: Dictionary, fitted: Fitted) -> None:
        self.profile, self.dictionary, self.fitted = profile, dictionary, fitted
        self.prefixes = None if fitted.prefix_weights is None else Prefixes(profile, fitted.prefix_weights)
        dictionary.accents = fitted.accents

    def knows(self, word: str) -> bool:
        """Whether the dictionary has a word, in any letter case."""
        small = self.profile.fold(self.profile.lower(word))
        ids = [*self.dictionary.lemmas_of([small, small.capitalize()]), *self.dictionary.ids_of([small])]
        return small in self.profile.common_words or bool(max(ids) != NO_LEMMA)

    def features(self, forms: Sequence[str]) -> WordFeatures:
        entries = look_up(forms, self.dictionary, self.profile)
        return word_features(forms, entries, self.dictionary, self.profile)

    def describe(self, forms: Sequence[str], _: Sequence[str]) -> list[Ints]:
        """What the tagger weighs for each form, as columns. This is its Describer."""
        return tagger_columns(self.features(forms), self.fitted.tag_weights)

    def usual_tags(self, forms: Sequence[str]) -> Ints:
        """Each form's likeliest tag out of context."""
        tags: Ints = sum_weights(self.fitted.tag_weights, self.features(forms).uncased).argmax(axis=1)
        return tags

    def listed_lemmas(self, forms: Sequence[str]) -> list[set[str]]:
        """For each form, what the dictionary lists for it with and without a capital, whatever its tag."""
        _, small, capital = look_up(forms, self.dictionary, self.profile)
        return [{*both} - {""} for both in zip(*map(self.dictionary.spell, (small, capital)), strict=True)]

    def possible_lemmas(self, forms: Sequence[str]) -> list[set[str]]:
        """For each form, the words of its lemmas under all the tags that some sentence may give it."""
        scores = sum_weights(self.fitted.tag_weights, self.features(forms).uncased)
        rows, tags = np.argwhere(scores >= scores.max(axis=1, keepdims=True) - _CONTEXT_OVERCOMES).T.tolist()
        possible: list[set[str]] = [set() for _ in forms]
        for row, lemma in zip(rows, self.lemmas([forms[row] for row in rows], tags), strict=True):
            possible[row].update(lemma.split())
        return possible

    def lemmas(self, forms: Sequence[str], tags: Sequence[int]) -> list[str]:
        """The lemma of each form under its tag, in lower case.

        The profile decides for function words, and other words that do not inflect are their own lemma.
        """
        if self.prefixes:
            forms = list(map(self.prefixes.without_article, forms))
        words, small, capital = look_up(forms, self.dictionary, self.profile)
        is_noun = np.isin(tags, (Tag.NOUN, Tag.PROPN) if self.profile.capital_nouns else ())
        first, second = np.where(is_noun, capital, small), np.where(is_noun, small, capital)
        listed = np.where(first != NO_LEMMA, first, second)
        lemmas, by_tag, open_rows, guesses = self.dictionary.spell(listed), self._by_tag, [], []
        for row, (word, tag) in enumerate(zip(words, tags, strict=True)):
            given, rules = by_tag[tag]
            if rules is None or word in given or forms[row][1:] == ".":
                own, listed[row] = [given.get(word, word)], NO_LEMMA
            else:
                edits = edits_for(word, rules)
                if edits and lemmas[row] == word[: len(word) - edits[0][0]] + edits[0][1] != "":
                    continue  # the likeliest rule and the dictionary agree
                own = [word[: len(word) - cut] + added or word for cut, added in edits] or [word]
                own = self._for_verb(word, own, lemmas[row]) if tag in _VERBS else own
            open_rows.append(row)
            guesses.append(own)
        if guesses:
            chosen = self._choose(guesses, listed[open_rows], np.array(tags)[open_rows])
            for row, lemma in zip(open_rows, chosen, strict=True):
                lemmas[row] = lemma
        if self.profile.separable_verbs:
            for row, (word, tag) in enumerate(zip(words, tags, strict=True)):
                if tag in _VERBS and word[:2] != lemmas[row][:2]:
                    lemmas[row] = self._without_particle(word, lemmas[row])
        return lemmas

    def _without_particle(self, word: str, lemma: str) -> str:
        """A dictionary may list `treedt` under `optreden`, whose particle is then a word of its own."""
        rests = (lemma.removeprefix(each) for each in self.profile.particles if lemma.startswith(each))
        return min((rest for rest in rests if rest[:1] == word[:1] and len(rest) > 2), key=len, default=lemma)

    def _for_verb(self, word: str, guesses: list[str], listed: str) -> list[str]:
        """A verb's guessed lemmas, mended by the dictionary's, and with those for it without a clitic."""
        rules, listed = self.fitted.rules["VERB"], self.profile.fold(listed)
        # `getreten` looks like an infinitive, but so does what the dictionary has for it.
        if word in guesses and listed and edited(listed, rules)[:1] == [listed]:
            guesses = [listed if guess == word else guess for guess in guesses]
        bare = rewrite(word, self.profile.without_clitics)
        return guesses if bare == word else [*guesses, *filter(None, edited(bare, rules)), bare]

    def _choose(self, guesses: list[list[str]], listed: Ints, tags: Ints) -> list[str]:
        """Each word's lemma, from its rules' guesses and the one lemma that the dictionary lists for it.

        A guess is sound if the dictionary lists it, or has it as the lemma of some other form. The first
        sound guess wins, unless the listed lemma fits the tag far better.
        """
        flat = [guess for own in guesses for guess in own]
        sizes = np.fromiter(map(len, guesses), np.int64, len(guesses))
        starts, ids = bounds_of(sizes)[:-1], self.dictionary.ids_of(flat)
        is_sound = (ids != NO_LEMMA) & (
            (ids == np.repeat(listed, sizes)) | (self.dictionary.endings[ids] != 0)
        )
        first_sound = np.minimum.reduceat(np.where(is_sound, np.arange(len(flat)), len(flat)), starts)
        place = np.where(first_sound < len(flat), first_sound, starts)
        chosen = ids[place]
        if len(rows := np.flatnonzero((listed != NO_LEMMA) & (chosen != listed))):
            rows = rows[self._overrules(listed[rows], chosen[rows], is_sound[place[rows]], tags[rows])]
            chosen[rows] = listed[rows]
        spelled = zip(self.dictionary.spell(chosen), place.tolist(), strict=True)
        return [known or flat[at] for known, at in spelled]

    def _overrules(self, listed: Ints, guessed: Ints, is_sound: Flags, tags: Ints) -> Flags:
        """Whether each listed lemma is better than the guess. For the noun `été`, the verb is not."""
        distinct, row = np.unique(np.concatenate([listed, guessed]), return_inverse=True)
        features = self.features(self.dictionary.spell(distinct))
        scores = sum_weights(self.fitted.tag_weights, features.uncased)
        scores -= scores.max(axis=1, keepdims=True)
        rival, own = row.reshape(2, -1)
        is_verb = scores[rival][:, _VERBS].max(axis=1) > scores[rival, Tag.NOUN] + _CLEAR_LEAD
        # Where nouns have capitals, the dictionary has told them from verbs already.
        is_wrong = is_verb & np.isin(tags, (Tag.NOUN, Tag.PROPN)) & (not self.profile.capital_nouns)
        overrules: Flags = ~is_wrong & (~is_sound | (scores[rival, tags] > scores[own, tags] + _CLEAR_LEAD))
        return overrules

    @cached_property
    def _by_tag(self) -> list[tuple[dict[str, str], SuffixRules | None]]:
        """For each tag, the lemmas that the profile gives, and the rules for other words."""
        return [(self._given(tag), self.fitted.rules.get(INFLECTING.get(tag, ""))) for tag in Tag]

    def _given(self, tag: Tag) -> dict[str, str]:
        """From forms to lemmas, for the words whose lemma under this tag the profile lists."""
        profile = self.profile
        given = {
            form: lemma
            for table in (ANY_TAG, tag.name)
            for lemma, forms in profile.lemmas.get(table, {}).items()
            for form in [*forms.split(), lemma]
        }
        if tag == Tag.ADP:
            given |= profile.contractions
        given = {short: given.get(whole, whole) for short, whole in profile.elisions.items()} | given
        return {profile.fold(form): profile.fold(lemma) for form, lemma in given.items()}


def tagger_columns(features: WordFeatures, weights: Ints) -> list[Ints]:
    """Five attributes of each form: its word, likely tags, possible tags, suffix and letter case."""
    uncased = sum_weights(weights, features.uncased)
    as_written, as_small = (uncased + sum_weights(weights, rows) for rows in features[-2:])
    likeliest, others = _likely_tags(as_written)
    family = _likely_tags(as_small)[0] * 4 + features.case + (others << 16)
    columns = features.word, likeliest, family, features.suffix
    return [*((column ^ column >> 32) & 0xFFFFFFFF for column in columns), features.case + 1]


def _likely_tags(scores: Ints) -> tuple[Ints, Ints]:
    """From scores as [form, tag], two numbers for each form.

    The first packs the best tag, the size of its lead and the runner-up. The second has a bit for each tag
    that is possible.
    """
    keyed = np.sort(scores.astype(np.int64) * 16 + np.arange(16), axis=1)
    best, rival = keyed[:, -1], keyed[:, -2]
    lead = np.searchsorted(np.array([0.8, 2, 3.5]) * SCALE, (best >> 4) - (rival >> 4))
    possible = (scores >= (best[:, None] >> 4) - 3 * SCALE) @ (1 << np.arange(16))
    return 1 + (best & 15) + 16 * lead + 64 * np.where(lead < 3, rival & 15, 0), possible
