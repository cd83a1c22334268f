"""Our lemmas for text whose own came from elsewhere: from a tagged file or a spaCy pipeline."""

from collections.abc import Sequence

from mwe_align.base.tags import VERBS, Tag
from mwe_align.text.analysis.language import Language
from mwe_align.text.analysis.symbols import has_symbol
from mwe_align.text.corpus import Corpus
from mwe_align.text.spelling import tag_by_spelling


def has_external_lemmas(corpus: Corpus, language: Language) -> bool:
    """Whether a file, a spaCy pipeline or an earlier release gave some of the corpus's lemmas."""
    return corpus.analyser != language.description or any(each.conllu for each in corpus.passages)


def dictionary_lemma(language: Language, form: str) -> str:
    """A form's lemma out of context. It lets a lexicon match text that another analyser has read."""
    lemma = (
        language.lemmatise(form) if tag_by_spelling(form) is None and not has_symbol(form) else form.lower()
    )
    return lemma if isinstance(lemma, str) else lemma[0]


def untagged_lemma(language: Language, form: str) -> str:
    """`dictionary_lemma` without a last full stop, since tokenizers disagree on that of `Ludwig XIV.`"""
    return dictionary_lemma(language, form).removesuffix(".")


def lemmas_under(language: Language, words: Sequence[tuple[str, int]]) -> list[str]:
    """The lemma that our analyser gives each form if it has that tag: `left` or `leave` for `left`."""
    lemmas, tagged = [], {}
    for row, (form, tag) in enumerate(words):
        is_word = tag_by_spelling(form) is None and not has_symbol(form)
        if is_word and language.morphology and tag < Tag.WORD:
            tagged[row], is_word = (form, tag), False
        lemma = language.lemmatise(form) if is_word else form.lower()
        lemmas.append(lemma if isinstance(lemma, str) else lemma.as_verb if tag in VERBS else lemma.plain)
    if tagged and language.morphology:
        for row, lemma in zip(
            tagged, language.morphology.lemmas(*zip(*tagged.values(), strict=True)), strict=True
        ):
            lemmas[row] = lemma
    return lemmas
