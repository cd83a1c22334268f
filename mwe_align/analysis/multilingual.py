"""Languages without a built-in tagger: spaCy's tokenizers and stop words, and simplemma's lemmas."""

import functools
import pkgutil
from collections.abc import Callable, Iterable
from importlib.metadata import version

import simplemma
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from mwe_align.analysis import english
from mwe_align.analysis.language import Language, Splitter
from mwe_align.base.errors import InputError
from mwe_align.languages.files import UNSPACED_LANGUAGES

TOKENIZER_PACKAGES = {
    "ja": "sudachipy sudachidict_core",
    "ko": "natto-py",
    "th": "pythainlp",
    "vi": "pyvi",
    "zh": "spacy-pkuseg",  # for spaCy's trained pipelines only
}
_LONGEST_WORD = 100  # past it, spaCy's rules take quadratic time, and no dictionary has the word
_LONGEST_CLAUSE = 2000
_DICTIONARIES = {"bs": "hbs", "hr": "hbs", "sr": "hbs"}
_ALIASES = {"no": "nb", "mul": "xx"}
# jieba's classes of function word: preposition, conjunction, particle, pronoun, adverb, number, and so on.
_CHINESE_CLOSED_CLASSES = ("p", "c", "u", "r", "d", "m", "q", "f", "y", "e", "o", "k", "zg")
_CHINESE_AUXILIARIES = frozenset("是 有 没有 会 能 可以 可 要 应 应该 到 来 去 等 不是 也是 就是".split())

# spaCy's stop lists hold light verbs and general nouns, which many expressions are built on.
_CONTENT_LEMMAS = {
    "de": """beispiel ende jahr mittel recht tag tat teil uhr zeit geben gehen kommen machen nehmen sagen
        sehen tun allgemein groß gross gut hoch klein kurz lang leicht neu offen richtig schlecht""",
    "es": """acuerdo cuenta día ejemplo estado fin lado lugar manera modo momento parte tiempo trabajo vez
        verdad dar decir dejar hacer ir llevar poner tener ver bueno grande nuevo""",
    "fr": """effet façon gens personne retour dire faire laisser parler penser permettre rendre rester
        savoir suivre tenir tendre voir bas ouvert ouvrir premier""",
    "it": """anno caso casa conto cosa fine giorno governo lavoro luogo ministro modo mondo ora paese parte
        persona posto stato tempo vita volta dire fare buono grande nuovo""",
    "nl": "doen gaan komen zeggen",
    "pt": """ano área conselho custa direita estado exemplo fim forma grupo local lado lugar meio momento
        nível número obra parte ponto questão relação sistema tempo tipo valor vez dar dizer fazer pôr
        ver bom grande novo""",
}


@functools.cache
def load_language(code: str, needs_tokenizer: bool = True) -> Language:
    """The tools for a language other than English. Raises InputError if there are none.

    Without `needs_tokenizer`, spaCy's tokenizer is not loaded.
    """
    code = _ALIASES.get(code, code)
    if code == "zh":
        return _chinese()
    import spacy
    import spacy.lang

    in_spacy = code in {module.name for module in pkgutil.iter_modules(spacy.lang.__path__) if module.ispkg}
    dictionary = _DICTIONARIES.get(code, code)
    has_lemmas = dictionary in SUPPORTED_LANGUAGES
    if not in_spacy and not has_lemmas:
        raise InputError(
            f"no tokenizer for the language {code!r}; give --lang a two-letter code such as fr or de, "
            "or xx for any language that puts spaces between words"
        )
    rules = code if in_spacy else "xx"
    lemmatise = functools.partial(_lemmatise, dictionary) if has_lemmas else str.lower
    split_piece: Splitter = english.split_piece
    if needs_tokenizer:
        # Korean has spaces, and its own tokenizer needs a program that pip cannot install.
        config = {"nlp": {"tokenizer": {"@tokenizers": "spacy.Tokenizer.v1"}}} if code == "ko" else {}
        try:
            tokenizer = spacy.blank(rules, config=config).tokenizer
        except ImportError:
            raise InputError(
                f"the tokenizer for {code!r} is not installed; run: pip install {TOKENIZER_PACKAGES[code]}"
            ) from None
        split_piece = splitter(lambda piece: (token.text for token in tokenizer(piece)), code)
    stop_words = spacy.util.get_lang_class(rules).Defaults.stop_words
    content = frozenset(_CONTENT_LEMMAS.get(code, "").split())
    return Language(
        code,
        f"spaCy {version('spacy')} tokenizer" + has_lemmas * f", simplemma {simplemma.__version__}",
        split_piece,
        lemmatise,
        lambda lower, lemma: (
            lemma not in content and (lower.lstrip("-") in stop_words or lemma in stop_words)
        ),
        lacks=("lemmas",) * (not has_lemmas) + ("stop words",) * (not stop_words),
    )


def splitter(tokenize: Callable[[str], Iterable[str]], code: str) -> Splitter:
    """Make a Splitter of a function from text to words. Very long text is cut up for it first."""

    def split_piece(piece: str) -> list[tuple[int, int]]:
        if code not in UNSPACED_LANGUAGES and len(piece) > _LONGEST_WORD:
            return english.split_piece(piece)
        spans, end = [], 0
        for low in range(0, len(piece), _LONGEST_CLAUSE):
            for word in tokenize(piece[low : low + _LONGEST_CLAUSE]):
                if word and (start := piece.find(word, end)) >= 0:
                    end = start + len(word)
                    spans.append((start, end))
        return spans

    return split_piece


def _lemmatise(dictionary: str, form: str) -> str:
    word = form.lstrip("-")  # French `-il`
    if dictionary in ("de", "lb"):  # where a capital tells a noun from a verb
        word = word.capitalize() if word.isupper() else word
    else:
        word = (word.replace("I", "ı").replace("İ", "i") if dictionary == "tr" else word).lower()
    return (word if len(word) > _LONGEST_WORD else simplemma.lemmatize(word, lang=dictionary)).lower()


def _chinese() -> Language:
    import rjieba

    def is_stop_word(word: str, _: str) -> bool:
        """spaCy's Chinese stop list is full of nouns and verbs, so the dictionary's word class decides."""
        classes = [kind for _, kind in rjieba.tag(word[:_LONGEST_WORD], False)]
        return word in _CHINESE_AUXILIARIES or (
            len(classes) == 1 and classes[0].startswith(_CHINESE_CLOSED_CLASSES)
        )

    return Language("zh", f"rjieba {version('rjieba')}", splitter(rjieba.cut, "zh"), str.lower, is_stop_word)
