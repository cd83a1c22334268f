"""Puts a noun and the adjectives that agree with it into the nominative, as a dictionary cites them."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from mwe_align.base.arrays import Floats, bounds_of
from mwe_align.base.tags import NOUNS, Tag
from mwe_align.kernels.softmax import sum_weights
from mwe_align.languages.profile import Profile
from mwe_align.text.analysis.dictionary import NO_LEMMA
from mwe_align.text.analysis.morphology import SCALE, Morphology
from mwe_align.text.analysis.suffix_rules import edited
from mwe_align.text.analysis.word_features import look_up
from mwe_align.text.corpus import Vocabulary

AGREEING = (Tag.NOUN, Tag.PROPN, Tag.ADJ)
_BEFORE_HEAD = (Tag.ADJ, Tag.ADV, Tag.CCONJ, Tag.HYPHEN)
_NO_WORD = "."
_DOUBT = 0.002  # so that no single word has a veto
_NUMBER_LEAD = 1.5  # log odds
_GENDERS = ("", "Masc", "Fem", "Neut")

_Word = tuple[str, int, int]  # a form, its tag and its cell


class Cell(NamedTuple):
    """A cell of a declension table: the case, number and gender that the words of a phrase share."""

    is_nominative: bool  # without it, `der` and `schwarze` would both suggest the feminine
    number: str
    gender: str


CELLS = tuple(map(Cell._make, product((True, False), ("Sing", "Plur"), _GENDERS)))


class NounPhrase(NamedTuple):
    """A noun phrase as one sentence has it. A word before a hyphen has the tag HYPHEN."""

    forms: Sequence[str]
    tags: Sequence[int]
    determiner: str  # the one before the phrase, or ""
    number: str = ""  # "Sing" or "Plur", if the caller has reason to prefer one
    insists: bool = False  # whether to put the phrase into `number` even if it stands in the other


def cell_of(features: Mapping[str, str]) -> int | None:
    """The index in CELLS for a treebank's features, such as `Case=Nom` and `Number=Sing`, or None."""
    gender = features.get("Gender", "").partition(",")[0]
    cell = Cell(features.get("Case") == "Nom", features.get("Number", ""), gender * (gender in _GENDERS))
    return CELLS.index(cell) if cell in CELLS else None


def rules_names(tag: int, cell: int) -> list[str]:
    """Which tables of suffix rules give a word's nominative, best first: `ADJ Plur Fem`, `ADJ Plur`."""
    _, number, gender = CELLS[cell]
    genders = dict.fromkeys([gender, ""] if number == "Plur" else [gender])
    return [f"{'ADJ' if tag == Tag.ADJ else 'NOUN'} {number} {each}".strip() for each in genders]


def nominatives(phrases: Sequence[NounPhrase], morphology: Morphology) -> list[dict[int, str]]:
    """For each phrase, the words that change in the nominative, by their places in it.

    `schwarzen Löchern` gives `{0: "schwarze", 1: "Löcher"}`. The head, its adjectives and the determiner vote
    on the Cell. The number stays, unless the phrase insists on another. If one word's nominative cannot be
    found, no word changes.
    """
    forms = Vocabulary([_NO_WORD])
    forms.add_all(form for phrase in phrases for form in (*phrase.forms, phrase.determiner or _NO_WORD))
    features, fitted = morphology.features(forms.strings), morphology.fitted
    tag_scores = sum_weights(fitted.tag_weights, np.vstack([features.uncased, features.as_small]))
    likeliest = tag_scores.argmax(axis=1)
    # Before the last noun, a verb is a participle: `Yhdistyneen kuningaskunnan`.
    is_adjective = (likeliest == Tag.ADJ) | ((likeliest == Tag.VERB) & morphology.profile.head_last)
    adjectives = {forms.strings[form] for form in np.flatnonzero(is_adjective).tolist()}
    groups = [agreeing_words(phrase, adjectives, morphology.profile) for phrase in phrases]
    voters = [
        forms.ids[form]
        for phrase, group in zip(phrases, groups, strict=True)
        for form in (phrase.determiner or _NO_WORD, *(phrase.forms[place] for place in group))
    ]
    scores = sum_weights(fitted.agreement_weights, features.uncased) / SCALE
    scores[0] = 0
    has_genders = any(name.endswith(_GENDERS[1:]) for name in fitted.rules)
    votes = np.add.reduceat(
        _log_chances(scores, has_genders)[voters],
        bounds_of(np.array([len(each) + 1 for each in groups]))[:-1],
    )
    votes += _NUMBER_LEAD * np.equal.outer([each.number for each in phrases], [each.number for each in CELLS])
    cells = map(_in_wanted_number, phrases, votes.argmax(axis=1).tolist())
    words = [
        {place: (phrase.forms[place], tag, cell) for place, tag in group.items()}
        for phrase, group, cell in zip(phrases, groups, cells, strict=True)
    ]
    distinct = list(dict.fromkeys(word for own in words for word in own.values()))
    cited = dict(zip(distinct, _inflect(distinct, morphology, has_genders), strict=True))
    changed = ({place: cited[word] for place, word in own.items() if cited[word] != word[0]} for own in words)
    inflected = _inflected_adjectives(distinct, morphology)
    head_last = morphology.profile.head_last
    nouns = _sure_nouns(forms.strings, morphology) if head_last else set()

    def is_sound(phrase: NounPhrase, own: dict[int, str], group: dict[int, _Word]) -> bool:
        if not own or not all(own.values()) or _breaks_agreement(own, group, inflected):
            return False
        return not head_last or (
            max(group) in own and _ends_alike(phrase.forms, list(group), inflected, nouns)
        )

    rows = zip(phrases, changed, words, strict=True)
    return [own if is_sound(phrase, own, group) else {} for phrase, own, group in rows]


def _inflected_adjectives(words: Sequence[_Word], morphology: Morphology) -> set[str]:
    forms = sorted({form for form, tag, _ in words if tag == Tag.ADJ})
    lemmas = morphology.lemmas(forms, [Tag.ADJ] * len(forms)) if forms else []
    return {
        form for form, lemma in zip(forms, lemmas, strict=True) if morphology.profile.lower(form) != lemma
    }


def _breaks_agreement(changed: Mapping[int, str], words: Mapping[int, _Word], inflected: set[str]) -> bool:
    """Whether a noun changes while one of its adjectives stays inflected: `sähköisessä muoto`."""
    stays = any(
        tag == Tag.ADJ and form in inflected and at not in changed for at, (form, tag, _) in words.items()
    )
    return stays and any(words[place][1] != Tag.ADJ for place in changed)


def _sure_nouns(forms: Sequence[str], morphology: Morphology) -> set[str]:
    """Those of the forms that the dictionary lists under a noun."""
    listed = [
        (form, min(own)) for form, own in zip(forms, morphology.listed_lemmas(forms), strict=True) if own
    ]
    tags = morphology.usual_tags([lemma for _, lemma in listed]).tolist() if listed else []
    return {form for (form, _), tag in zip(listed, tags, strict=True) if tag in NOUNS}


def _ends_alike(forms: Sequence[str], group: Sequence[int], inflected: set[str], nouns: set[str]) -> bool:
    """Whether just the words that are to change end as the last does, where agreeing words share an ending.

    `Yhdistyneiden Kansakuntien` fails if its first word was taken for a noun that the dictionary lacks.
    """
    endings = [normalize("NFD", form[-1].lower())[0] for form in forms]
    if any(forms[place] in inflected and endings[place] != endings[-1] for place in group):
        return False
    before = min(group) - 1
    return before < 0 or endings[before] != endings[-1] or forms[before] in nouns


def _in_wanted_number(phrase: NounPhrase, cell: int) -> int:
    if not phrase.insists or phrase.number in ("", CELLS[cell].number):
        return cell
    return CELLS.index(Cell(False, phrase.number, CELLS[cell].gender))  # so that it is inflected anew


def _log_chances(scores: Floats, has_genders: bool) -> Floats:
    """The log probability of each cell, as [form, cell].

    A form that shows no gender, as a Russian plural adjective, fits every gender.
    """
    chances = np.exp(scores - scores.max(axis=1, keepdims=True)).reshape(len(scores), -1, len(_GENDERS))
    chances[:, :, 1:] += chances[:, :, :1]
    if has_genders:
        chances[:, :, 0] = 0
    logs: Floats = np.log(chances / chances.sum(axis=(1, 2), keepdims=True) + _DOUBT).reshape(scores.shape)
    return logs


def agreeing_words(phrase: NounPhrase, adjectives: set[str], profile: Profile) -> dict[int, int]:
    """The head of a phrase and the words that agree with it, as `{place: tag}`.

    `adjectives` are forms that are usually adjectives, whatever the phrase's tags say.
    """
    last = len(phrase.tags) - 1
    # Treebanks tag the adjective in a name as a proper noun.
    tags = [
        Tag.ADJ
        if tag in (Tag.PROPN, Tag.NOUN) and place < last and form in adjectives and form[0].isupper()
        else tag
        for place, (form, tag) in enumerate(zip(phrase.forms, phrase.tags, strict=True))
    ]
    others = [place for place, tag in enumerate(tags) if tag not in _BEFORE_HEAD]
    head = last if profile.head_last or not others else others[0]
    if profile.head_last and Tag.ADP in tags[1:]:  # `onset of symptoms`
        head = tags.index(Tag.ADP, 1) - 1
    if tags[head] not in AGREEING:
        return {}
    low, high = max((place + 1 for place in others if place < head), default=0), head + 1
    # A name is declined throughout: `Владимира Путина`.
    following = Tag.PROPN if tags[head] == Tag.PROPN else Tag.ADJ if profile.adjectives_after_noun else None
    while high <= last and tags[high] == following:
        high += 1
    places = (at for at in range(low, high) if profile.lower(phrase.forms[at]) not in profile.indeclinable)
    return {place: tags[place] for place in places if tags[place] in AGREEING}


def _inflect(words: Sequence[_Word], morphology: Morphology, has_genders: bool) -> list[str]:
    """For each form with its tag and cell, the likeliest nominative that the dictionary confirms, or ""."""
    if not words:
        return []
    dictionary, profile = morphology.dictionary, morphology.profile
    forms, tags, cells = zip(*words, strict=True)
    entries, lemmas = look_up(forms, dictionary, profile), morphology.lemmas(forms, tags)
    choices = list(
        map(partial(_choices, morphology, has_genders), entries.words, map(profile.fold, lemmas), tags, cells)
    )
    tried = look_up([choice for own in choices for choice in own], dictionary, profile)
    row = np.repeat(np.arange(len(words)), list(map(len, choices)))
    # A noun must keep its lemma. The dictionary has some forms of an adjective as words of their own.
    is_same = (tried.small == entries.small[row]) & (tried.small != NO_LEMMA)
    is_same |= (tried.capital == entries.capital[row]) & (tried.capital != NO_LEMMA)
    is_known = np.maximum(tried.small, tried.capital) != NO_LEMMA
    is_adjective = np.array(tags) == Tag.ADJ
    # For a word that the dictionary lacks, the rules must do, but weak endings would change a foreign word.
    is_trusted = (np.maximum(entries.small, entries.capital) == NO_LEMMA) & (not profile.weak_adjectives)
    if profile.head_last:  # where stems change so often that only a noun's lemma is a fair guess
        is_trusted &= ~is_adjective & np.array([CELLS[each].number == "Sing" for each in cells])
        is_known &= (entries.small[row] != NO_LEMMA) | (tried.small == dictionary.ids_of(tried.words))
    is_sound = iter((is_known & (is_same | is_adjective[row])).tolist())
    cited, known = [], set(dictionary.spell(dictionary.ids_of(lemmas)))
    for form, word, lemma, own, trusted in zip(
        forms, entries.words, lemmas, choices, is_trusted, strict=True
    ):
        sure = (word, lemma) if trusted or not profile.head_last or lemma in known else (word,)
        sound = [choice for choice in own if next(is_sound) or choice == own[0] in sure] or own * int(trusted)
        cited.append(respelled(form, sound[0], lemma, profile) if sound else "")
    return cited


def _choices(
    morphology: Morphology, has_genders: bool, word: str, lemma: str, tag: int, cell: int
) -> list[str]:
    """What the nominative of a folded word may be, the likeliest first."""
    if CELLS[cell].is_nominative and not (tag == Tag.ADJ and morphology.profile.weak_adjectives):
        return [word]
    if tag != Tag.ADJ and CELLS[cell].number == "Sing":
        # The lemma of a mistagged name may be another word altogether.
        return [lemma if word[:2] == lemma[:2] and len(lemma) <= len(word) + 1 else word]
    rules = morphology.fitted.rules
    tables = [rules[name] for name in rules_names(tag, cell) if name in rules]
    of_word, of_lemma = (
        [new for table in tables for new in edited(old, table) if new] for old in (word, lemma)
    )
    if tag == Tag.ADJ:  # without genders, the singular is the lemma, unless a rule keeps a comparative
        as_lemma = [lemma] * (not has_genders and CELLS[cell].number == "Sing")
        return [*(new for new in of_word if new != word or not as_lemma), *as_lemma] or [word]
    changing = [new for new in of_word[:1] if new != word]
    stem = word[: len(lemma)]  # its vowel may show the plural: `Knöpfen`
    if stem != lemma == "".join(normalize("NFD", letter)[0] for letter in stem):
        changing.append(word[:-1])
    may_be_lemma = lemma in of_lemma[:1]  # as `Lehrer` is its own plural
    return [new for new in (*changing, *of_lemma, *of_word) if new != lemma or may_be_lemma] or [word]


def respelled(form: str, word: str, lemma: str, profile: Profile) -> str:
    """Spell the folded `word` as its other form `form` does: `strasse` after `Straßen` is `Straße`."""
    folded = profile.fold(word)
    if profile.fold(profile.lower(form)) == folded:
        return form
    if profile.fold(lemma) == folded:
        word = lemma
    else:
        stems = (form[:length] for length in range(len(form), -1, -1))
        stem = next(each for each in stems if folded.startswith(profile.fold(profile.lower(each))))
        word = stem + folded[len(profile.fold(profile.lower(stem))) :]
    return word.upper() if form.isupper() else form[0] + word[1:] if form[0].lower() == word[:1] else word
