"""The patterns that a query may mean. It is compiled as a lexicon's row is, with the corpus at hand."""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mwe_align.base.errors import InputError
from mwe_align.base.settings import FRAME_KIND, MAX_LENGTH, Mining
from mwe_align.base.tags import Tag
from mwe_align.formats.lists.cql import has_tokens
from mwe_align.formats.lists.lexicons import LexiconRow
from mwe_align.languages.profile import Profile
from mwe_align.patterns.compiler import Compiler, Target
from mwe_align.patterns.letters import LetterMatcher
from mwe_align.patterns.notation import contracted_or_not, mark_slots, most_words, with_possessive
from mwe_align.patterns.open_words import OpenPattern, compile_open
from mwe_align.patterns.pattern import NO_WORD, POSSESSIVE, SLOT, Needs, Pattern, Patterns, Reading
from mwe_align.patterns.tokens import tokenise_expressions
from mwe_align.patterns.words import words_of
from mwe_align.text.analysis.external_lemmas import has_external_lemmas
from mwe_align.text.analysis.language import Language, language_of
from mwe_align.text.analysis.written_words import written_key
from mwe_align.text.corpus import Corpus, Vocabulary
from mwe_align.text.spelling import normalise


class Query(NamedTuple):
    """A typed text with its patterns, from the most literal to the most guessed."""

    text: str
    literal: list[Pattern]  # word for word, by each way of finding lemmas
    opened: list[Pattern]  # as `extract` may list it: with POSSESSIVE, or a slot for each inner article
    loosened: list[Pattern]  # with the slot after a verb that dictionaries leave out
    first_words: set[str]  # the lemmas with which a row that it means may start
    is_broken: bool = False  # by punctuation, so that `extract` cannot list it


def compile_query(text: str, corpus: Corpus, mining: Mining) -> Query:
    """The patterns of a text, in the corpus's lemmas. Raises InputError if it can be no expression."""
    language = language_of(corpus.lang)
    if mining.bundles:
        bundle = bundle_of(text, language)
        if not 0 < len(bundle.words) <= MAX_LENGTH:
            raise InputError(f"{text[:60]!r} has {len(bundle.words)} words; give from 1 to {MAX_LENGTH}")
        return Query(text, [bundle], [], [], {bundle.words[0]})
    profile, vocabulary, lemmas_of = language.profile, Vocabulary(), _lemmas_in(corpus)
    external = has_external_lemmas(corpus, language)
    target = Target(language, external, mining.gaps.moves, lambda form: [*lemmas_of(form), form][0])
    compiler = Compiler([LexiconRow(text, kind=FRAME_KIND * mining.frames)], target, vocabulary)
    length, most = int(compiler.tokens.length[0]), most_words(compiler.frame[0])
    if not 0 < length <= most:
        raise InputError(f"{text[:60]!r} has {length} words; give from 1 to {most}")
    is_broken = compiler.tokens.broken[0] and not compiler.frame[0]
    pieces = mark_slots(with_possessive(text, profile)).lower().split()
    is_whole = all(each.isalpha() or each == SLOT or each in corpus.lemmas.ids for each in pieces)  # `no.`
    patterns = compiler.patterns(1)
    patterns = patterns.adding(needs=patterns.needs & Needs.PUNCTUATION.value)
    literal, loosened = (
        list(dict.fromkeys(patterns[patterns.reading == each].unpacked(vocabulary.strings)))
        for each in (Reading.LITERAL, Reading.LOOSENED)
    )
    if spelled := patterns[patterns.reading == Reading.LETTERS].unpacked(vocabulary.strings):
        as_cut = LetterMatcher(spelled, profile).in_lemmas(corpus, words_of(corpus, mining.gaps))
        literal = list(dict.fromkeys(literal + as_cut))
    if not literal:
        raise InputError(f"{text[:60]!r} is no expression; give words, and put a word after each one's")
    forms = [vocabulary.strings[each] for each in compiler.tokens.forms[0].tolist()]
    opened = [_with_placeholder(each, profile) for each in literal]
    if any(is_article := _articles_in(forms, corpus, profile)) and not is_broken:
        for words in compiler.spellings():
            (pattern,) = Patterns(words, compiler.tokens.slots).unpacked(vocabulary.strings)
            opened += contracted_or_not(_with_slots_for(is_article, pattern), profile)[:1]
    first_words = {pattern.words[0] for pattern in literal}.union(lemmas_of(forms[0]))
    if profile.verb_last or profile.with_reflexive:  # a row may be printed with another word first
        first_words.update(*(pattern.words for pattern in literal))
    return Query(text, literal, opened, loosened, first_words, is_broken and not is_whole)


def open_query(text: str, corpus: Corpus, mining: Mining) -> OpenPattern | None:
    """The pattern of a text that has open words, as a lexicon would have it, or None for any other text."""
    if not has_tokens(text):
        return None
    language = language_of(corpus.lang)
    target = Target(language, has_external_lemmas(corpus, language))
    return compile_open([LexiconRow(text)], language, target.any_lemmas, mining.bundles)[0]


def bundle_of(text: str, language: Language) -> Pattern:
    """The pattern of a bundle, whose words are as written and not lemmas."""
    written = normalise(text).split()
    if not language.profile.spaces and len(written) == 1:
        written = list(tokenise_expressions([text], language)[0].forms)
    return Pattern(tuple(written_key(word, language.profile) for word in written))


def _lemmas_in(corpus: Corpus) -> Callable[[str], list[str]]:
    """A function that gives the lemmas which a form in lower case has in the corpus, commonest first."""
    lower = np.array(list(map(str.lower, corpus.forms.strings)), object)

    @functools.cache
    def lemmas_of(form: str) -> list[str]:
        tokens = np.isin(corpus.form, np.flatnonzero(lower == form), kind="sort")  # the quicker for a few
        counts = dict(zip(*np.unique(corpus.lemma[tokens], return_counts=True), strict=True))
        ordered = sorted((-count, corpus.lemmas.strings[lemma]) for lemma, count in counts.items())
        return [lemma for _, lemma in ordered]

    return lemmas_of


def _with_placeholder(pattern: Pattern, profile: Profile) -> Pattern:
    """`make up one's mind` for `make up his mind`."""
    first, *rest = pattern.words
    rest = [POSSESSIVE if word in profile.possessives else word for word in rest]
    return pattern._replace(words=(first, *rest))


def _articles_in(forms: list[str], corpus: Corpus, profile: Profile) -> list[bool]:
    """For each form, whether it is a determiner that may stand in a slot."""

    def is_determiner(form: str) -> bool:
        tags = corpus.tag[corpus.form == corpus.forms.ids.get(form, NO_WORD)]
        return 2 * int(np.sum(tags == Tag.DET)) > len(tags)

    optional, inner = profile.articles | profile.possessives, range(not profile.verb_last, len(forms) - 1)
    return [place in inner and (form in optional or is_determiner(form)) for place, form in enumerate(forms)]


def _with_slots_for(is_dropped: list[bool], pattern: Pattern) -> Pattern:
    """`make … decision` for `make a decision`, if the article is to be dropped."""
    slots = pattern.slots | sum(dropped << place for place, dropped in enumerate(is_dropped))
    parts = ([word] * (not dropped) for word, dropped in zip(pattern.words, is_dropped, strict=True))
    return pattern._replace(slots=slots).with_parts(parts)
