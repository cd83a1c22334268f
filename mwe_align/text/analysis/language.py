"""The built-in analyser's tools for one language, as its profile asks for them."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from zlib import crc32

from mwe_align.base.errors import InputError
from mwe_align.base.garbage import release_free_memory
from mwe_align.base.settings import language_code
from mwe_align.kernels.lexicon import Lexicon
from mwe_align.languages.en.inflection import LemmaChoice, PennLemmatiser
from mwe_align.languages.en.lexicon import read_word_tags
from mwe_align.languages.profile import Profile, profile_of
from mwe_align.text.analysis import outside_tools
from mwe_align.text.analysis.adapters import Adapter, lemma_by, load_adapter
from mwe_align.text.analysis.dictionary import Dictionary, simplemma_file
from mwe_align.text.analysis.morphology import Fitted, Morphology
from mwe_align.text.analysis.tagger import WordTagger, describe_by_lexicon, read_tagger, weights_in
from mwe_align.text.analysis.tokenizer import ProfileTokenizer, Splitter

TEXTBLOB = "textblob"


@dataclass(frozen=True)
class Language:
    """The tools for one language. The defaults use none, which is enough for input that comes analysed."""

    profile: Profile
    split_piece: Splitter
    description: str = "the input's own tokens, lemmas and tags"  # for the run's signature
    lemmatise: Callable[[str], str | LemmaChoice] = str.lower  # a normalised form, without its tag
    plain_degree: Callable[[str], str] | None = None  # `big` for `bigger`, if `lemmatise` keeps them apart
    is_stop_word: Callable[[str, str], bool] = lambda lower, lemma: False
    knows: Callable[[str], bool] | None = None  # whether its dictionary has a word, in any letter case
    tagger: WordTagger | None = None
    morphology: Morphology | None = None  # if there is one, the analyser takes its lemmas
    adapter: Adapter | None = None  # if there is one, it gives the tokens, lemmas and tags
    lacks: tuple[str, ...] = ()  # of "lemmas" and "stop words"


@functools.cache
def bare_language(lang: str) -> Language:
    """A language with its profile and our tokenizer, but no other tool."""
    return Language(profile_of(lang), ProfileTokenizer(profile_of(lang)))


@functools.cache
def load_language(lang: str, needs_tokenizer: bool = True) -> Language:
    """The tools for a language, loaded once. Raises InputError if there are none.

    Without `needs_tokenizer`, spaCy's tokenizer is not loaded, and an adapter's extra may be missing.
    """
    language = bare_language(lang)
    if language.profile.analyser:
        try:
            adapter, description = load_adapter(language.profile)
        except InputError:
            if needs_tokenizer:
                raise
        else:
            lemmatise = functools.partial(lemma_by, adapter)
            return replace(language, description=description, lemmatise=lemmatise, adapter=adapter)
    return _with_tagger(lang) if language.profile.tagger else _without_tagger(language, needs_tokenizer)


def language_of(lang: str) -> Language:
    """A language's built-in tools, or a Language without any if there are none.

    That is no fault: tagged input and spaCy pipelines come in more languages than the tools do.
    """
    code = lang if Path(lang).is_absolute() else language_code(lang)  # an index may outlive its folder
    try:
        return load_language(code)
    except InputError:
        if (language := bare_language(code)).profile.tagger:  # which is damaged
            raise
        return language


def untrained_language(lang: str) -> Language:
    """What a tagger needs before it is fitted: a tokenizer, and the common words that open sentences."""
    language = bare_language(lang)
    profile = language.profile
    if profile.dictionary == outside_tools.JIEBA:
        language = replace(language, split_piece=outside_tools.jieba_splitter(profile))
    elif not (profile.spaces or profile.analyser):
        language = replace(language, split_piece=outside_tools.spacy_splitter(profile))
    return replace(language, is_stop_word=lambda lower, lemma: lower in profile.common_words)


@functools.cache
def _with_tagger(lang: str) -> Language:
    language = untrained_language(lang)
    profile = language.profile
    assert profile.tagger
    arrays = read_tagger(profile.tagger)
    weights = weights_in(arrays, "weights", profile.tagger)
    if profile.dictionary == TEXTBLOB:
        lexicon = Lexicon(read_word_tags())
        tagger = WordTagger(functools.partial(describe_by_lexicon, lexicon), weights)
        return replace(
            language,
            description="built-in",
            lemmatise=(lemmatiser := PennLemmatiser(lexicon.tag_of)),
            plain_degree=lemmatiser.plain_degree,
            knows=lambda word: bool(lexicon.tag_of(word.lower()) or lexicon.tag_of(word.capitalize())),
            tagger=tagger,
        )
    morphology = Morphology(profile, Dictionary(profile), Fitted.of(arrays, profile))
    if morphology.prefixes:
        language = replace(language, split_piece=morphology.prefixes.splitter(language.split_piece))
    is_jieba = profile.dictionary == outside_tools.JIEBA
    release_free_memory()  # unpacking a dictionary takes several times its size
    return replace(
        language,
        # An index keeps this, and so a later tagger can tell that the lemmas in it may not be its own.
        description=f"built-in, tagger {crc32(weights.data):08x}" + ", compounds cut" * is_jieba,
        lemmatise=outside_tools.simplemma_lemmatiser(profile) or str.lower,
        knows=morphology.knows if simplemma_file(profile) else None,
        tagger=WordTagger(morphology.describe, weights),
        morphology=morphology,
    )


def _without_tagger(language: Language, needs_tokenizer: bool) -> Language:
    profile = language.profile
    if not (outside_tools.spacy_code(profile) or simplemma_file(profile) or profile.code != profile.lang):
        raise InputError(
            f"no tokenizer for the language {profile.lang!r}; give --lang a two-letter code "
            "such as fr or de, or xx for any language that puts spaces between words"
        )
    description = f"spaCy {version('spacy')} tokenizer"
    if profile.code != profile.lang and profile.spaces:
        description = "built-in tokenizer"
    elif needs_tokenizer:
        language = replace(language, split_piece=outside_tools.spacy_splitter(profile))
    lemmatise = outside_tools.simplemma_lemmatiser(profile)
    stop_words = outside_tools.spacy_stop_words(profile) | profile.common_words
    return replace(
        language,
        description=description + (f", simplemma {version('simplemma')}" if lemmatise else ""),
        lemmatise=lemmatise or str.lower,
        knows=outside_tools.simplemma_knows(profile),
        is_stop_word=lambda lower, lemma: lower.lstrip("-") in stop_words or lemma in stop_words,
        lacks=("lemmas",) * (not lemmatise) + ("stop words",) * (not stop_words),
    )
