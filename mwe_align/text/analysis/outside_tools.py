"""Other packages' tools: spaCy's tokenizers and stop words, simplemma's lemmas, and jieba's words."""

import functools
import pkgutil
from collections.abc import Callable, Iterable

import regex

from mwe_align.base.errors import InputError
from mwe_align.base.settings import ANY_LANGUAGE
from mwe_align.languages.profile import Profile
from mwe_align.text.analysis.dictionary import simplemma_file
from mwe_align.text.analysis.symbols import keep_symbols
from mwe_align.text.analysis.tokenizer import ProfileTokenizer, Splitter

JIEBA = "jieba"
_LONGEST_WORD = 100  # past it, spaCy's rules take quadratic time, and no dictionary has the word
_LONGEST_CLAUSE = 2000
_COMPOUND = range(4, 17)  # letters
# Of jieba's classes: people, then those and places, then those and idioms, foreign words and numbers.
_PEOPLE = ("nr", "nrt", "nrfg")
_NAMES, _NO_COMPOUNDS = (*_PEOPLE, "ns"), (*_PEOPLE, "i", "eng", "m")
# What spaCy leaves stuck to a word: dashes at its ends, pictographs, and the rarer quotation marks.
_STUCK = r"(^\p{Pd}+|(?<!\p{Pd})\p{Pd}++(?=\W{0,9}$)|[\p{Extended_Pictographic}\p{Emoji_Modifier}‹›‚‟]+)"


def splitter(tokenize: Callable[[str], Iterable[str]], profile: Profile) -> Splitter:
    """Make a Splitter, which gives offsets, of another package's function from a text to its words."""
    own, stuck = ProfileTokenizer(profile), regex.compile(_STUCK)

    def split_piece(piece: str) -> list[tuple[int, int]]:
        if profile.spaces and len(piece) > _LONGEST_WORD:
            return own(piece)
        spans, end = [], 0
        for part in [piece] if piece.isalpha() else stuck.split(piece):
            for low in range(0, len(part), _LONGEST_CLAUSE):
                for word in tokenize(part[low : low + _LONGEST_CLAUSE]):
                    if word and (start := piece.find(word, end)) >= 0:
                        end = start + len(word)
                        spans.append((start, end))
        return keep_symbols(piece, spans)

    return split_piece


def spacy_code(profile: Profile) -> str | None:
    """The code under which spaCy has rules for the language, or None."""
    import spacy.lang

    codes = {module.name for module in pkgutil.iter_modules(spacy.lang.__path__) if module.ispkg}
    return profile.code if profile.code in codes else None


def spacy_splitter(profile: Profile) -> Splitter:
    """spaCy's tokenizer for the language. Raises InputError if it needs a package that is missing."""
    import spacy

    try:
        tokenizer = spacy.blank(spacy_code(profile) or ANY_LANGUAGE).tokenizer
    except ImportError as error:
        raise InputError(
            f"the tokenizer for {profile.code!r} is not installed; "
            f"run: pip install {profile.spacy_needs or error.name}"
        ) from None
    exceptions = getattr(tokenizer, "rules", None)

    def tokenize(piece: str) -> Iterable[str]:
        if exceptions is not None and piece.isalpha() and piece not in exceptions:
            return [piece]
        return (token.text for token in tokenizer(piece))

    return splitter(tokenize, profile)


def spacy_stop_words(profile: Profile) -> set[str]:
    import spacy

    return spacy.util.get_lang_class(spacy_code(profile) or ANY_LANGUAGE).Defaults.stop_words


def simplemma_lemmatiser(profile: Profile) -> Callable[[str], str] | None:
    """A function from a form to its lemma in lower case, which needs no tag, or None without a dictionary."""
    path = simplemma_file(profile)
    return functools.partial(_lemmatise, profile, path.stem) if path else None


def _lemmatise(profile: Profile, dictionary: str, form: str) -> str:
    import simplemma

    word = form.lstrip("-")  # as spaCy cuts `dit-il`
    if not profile.capital_nouns:  # where a capital tells a noun from a verb
        word = profile.lower(word)
    elif word.isupper():
        word = word.capitalize()
    return (word if not 0 < len(word) <= _LONGEST_WORD else simplemma.lemmatize(word, dictionary)).lower()


def simplemma_knows(profile: Profile) -> Callable[[str], bool] | None:
    """A test of whether a word is in the language's dictionary, or None without one."""
    path = simplemma_file(profile)
    return functools.partial(_is_known, path.stem) if path else None


def _is_known(dictionary: str, word: str) -> bool:
    import simplemma

    return simplemma.is_known(word.lower(), dictionary)


def jieba_splitter(profile: Profile) -> Splitter:
    """jieba's words, with each compound cut into its parts, so that it can be an expression: `军事 行动`."""
    import rjieba

    return splitter(lambda text: (part for word in rjieba.cut(text) for part in _parts_of(word)), profile)


@functools.lru_cache(1 << 16)
def _parts_of(word: str) -> list[str]:
    """The longest words of jieba's dictionary that make up a longer one, if there are any."""
    import rjieba

    if len(word) not in _COMPOUND or jieba_classes(word) in _NO_COMPOUNDS:
        return [word]
    for cut in range(2, len(word) - 1):
        first, last = word[:cut], word[cut:]
        # A foreign name may seem to end in another: 马来西亚.
        if rjieba.has_word(first) and rjieba.has_word(last) and jieba_classes(last) not in _NAMES:
            return _parts_of(first) + _parts_of(last)
    return [word]


def jieba_classes(word: str) -> str:
    """The classes that jieba's dictionary gives to a word, or to the last two parts of one that it lacks."""
    import rjieba

    return " ".join(kind for _, kind in rjieba.tag(word[-_LONGEST_WORD:], False)[-2:])
