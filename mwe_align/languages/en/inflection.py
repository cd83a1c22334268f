"""English lemmas: suffix rules, checked against a lexicon of words and their commonest Penn tags.

Only nouns and verbs lose endings, since `no longer` and `higher education` are not forms of `no long` and
`high education`. A sketch asks for an adjective's `plain_degree` too.
"""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

_VERBS = ("VB", "VBP")
_BASES = (*_VERBS, "NN", "JJ")
# Such a stem would have doubled its last letter: `hoping` is from `hope`, as `hopping` is from `hop`.
_SHORT_SYLLABLE = re.compile(r"(?:qu|[^aeiou])*[aeiouy][^aeiouwxy]")
_NEEDS_E = re.compile(
    r"(?:[^s]s|[^z]z|[cuv]|[^aeo]at|[^aeiourlw]l|[^n]g|[^aeo][iu][rn]|[^aeo][aiou][bdk]|ut)$"
)
_VOWELS = frozenset("aeiouy")
_DEGREE, _DEGREE_TAGS = re.compile(r"([a-z]{2,})e(?:r|st)"), ("JJR", "JJS", "RBR", "RBS")
_NO_PLURAL = ("us", "is")


class LemmaChoice(NamedTuple):
    """The lemmas of a form such as `left`, of which its tag picks one.

    Few forms have a choice, so that a wrong tag seldom splits a count.
    """

    plain: str
    as_verb: str
    before_noun: str | None = None  # whatever its tag, as taggers waver over `trading partner`


class PennLemmatiser:
    """Gives the lemma of an English form. `tag_of` gives each known word's commonest Penn tag."""

    def __init__(self, tag_of: Callable[[str], str | None]) -> None:
        self._tag, self._degrees = tag_of, _irregular("degrees")
        always, as_verb, otherwise = map(_irregular, ("always", "as a verb", "otherwise"))
        always |= {word: word for word in _section("never inflected")}
        self._listed: dict[str, str | LemmaChoice] = always | {
            form: LemmaChoice(otherwise.get(form, form), lemma, form if form.endswith("ing") else None)
            for form, lemma in as_verb.items()
        }

    def __call__(self, form: str) -> str | LemmaChoice:
        """The form's lemma in lower case, or a choice of them. Letter case matters only in `US`."""
        word = "u.s" if form == "US" else form.lower()
        if listed := self._listed.get(word):
            return listed
        if not word.isalpha():
            word = word[:-1] if word[-1] == "." and word[:-1].isalpha() else word
        elif word[-1] == "s":
            word = self._without_s(word)
        elif word.endswith(("ed", "ing")):
            return self._participle(word)
        elif word.endswith("men") and (self._tag(word) == "NNS" or self._tag(f"{word[:-2]}an") == "NN"):
            word = f"{word[:-2]}an"
        return word

    def plain_degree(self, adjective: str) -> str:
        """`big` for `bigger` and `biggest`, and `good` for `best`. Any other word stays as it is."""
        if adjective in self._degrees or not (found := _DEGREE.fullmatch(adjective)):
            return self._degrees.get(adjective, adjective)
        stem = found[1]
        stems = (
            [f"{stem[:-1]}y"]
            if stem[-1] == "i"
            else [stem, f"{stem}e", *[stem[:-1]] * (stem[-1] == stem[-2])]
        )
        if _SHORT_SYLLABLE.fullmatch(stem):
            del stems[0]
        elif _NEEDS_E.search(stem[-3:]):
            stems.reverse()
        # The lexicon calls `cleaner` a noun, but knows `cleanest`.
        is_graded = any(self._tag(stem + ending) in _DEGREE_TAGS for ending in ("er", "est"))
        known = sorted(filter(self._tag, stems), key=lambda each: self._tag(each) != "JJ")
        return known[0] if is_graded and known else adjective

    def _without_s(self, word: str) -> str:
        tag = self._tag(word) or self._tag(word.title())
        if len(word) < 3 or word.endswith("ss") or tag not in ("NNS", "NNPS", "VBZ", "NN", None):
            return word
        stems = [word[:-1]]
        if word.endswith("ies"):
            stems.insert(0, f"{word[:-3]}y")
        elif word.endswith(("sses", "xes", "zzes", "shes", "ches")):
            stems.insert(0, word[:-2])
        elif word.endswith(("ses", "oes")):
            stems += [word[:-2], f"{word[:-2]}is"]
        # The lexicon calls some plurals singular, and the reverse, so these need a stem that it knows.
        is_doubtful = tag == "NN" or word.endswith(_NO_PLURAL)
        for stem in stems:
            if (base := self._tag(stem)) in _BASES and not (is_doubtful and (len(stem) < 4 or base == "JJ")):
                return stem
        if is_doubtful or (tag is None and word.endswith("ics")):
            return word
        return word[:-2] if word.endswith("oes") and len(word) > 6 else stems[0]

    def _participle(self, word: str) -> str | LemmaChoice:
        tag = self._tag(word)
        verb = self._verb(word, tag)
        if verb is None:
            return word
        if tag in ("NN", "JJ"):
            return LemmaChoice(word, verb, word)
        if self._tag(f"{word}s") == "NNS":
            return LemmaChoice(word, verb, verb)
        return verb

    def _verb(self, word: str, tag: str | None) -> str | None:
        stem = word[:-2] if word[-1] == "d" else word[:-3]
        is_verb = tag in ("VBD", "VBN", "VBG")
        if not (is_verb or tag in ("NN", "JJ", None)) or _VOWELS.isdisjoint(stem):
            return None
        if tag is None and self._tag(word.title()) == "NNP":
            return None
        if word.endswith("eed"):
            return word[:-1] if is_verb else None
        stems = [stem, f"{stem}e"]
        if word.endswith("ied"):
            stems = [f"{stem[:-1]}y", stem]
        elif stem[-2:] == 2 * stem[-1] and stem[-1] not in "aeiou":
            stems.insert(stem[-1] in "lsfz" or len(stem) == 3, stem[:-1])
        elif stem.endswith("ck"):
            stems[1] = stem[:-1]
        elif _SHORT_SYLLABLE.fullmatch(stem) or stem.endswith("is"):
            stems = [f"{stem}e"]
        elif _NEEDS_E.search(stem[-3:]):
            stems.reverse()
        for each in stems:
            if (own := self._tag(each)) in _VERBS or (own and self._tag(f"{each}s") == "VBZ"):
                return each
        tags = list(map(self._tag, stems))
        for base in _BASES:
            if base in tags:
                return stems[tags.index(base)]
        # `unchanged` and `talented` are from no verb.
        return stems[0] if is_verb or (tag is None and len(stem) > 3 and word[:2] != "un") else None


def _section(heading: str) -> list[str]:
    text = Path(__file__).with_name("irregular.txt").read_text("utf-8")
    return text.partition(f"[{heading}]")[2].partition("[")[0].split()


def _irregular(heading: str) -> dict[str, str]:
    entries = (entry.split(":") for entry in _section(heading))
    return {form: lemma for lemma, forms in entries for form in forms.split(",")}
