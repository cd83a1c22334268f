#!/usr/bin/env python3
"""Writes the built-in lexicon of `mwe find`, and the facts about common words, into each language's folder.

    micromamba create --prefix ~/nltk --channel conda-forge --no-deps nltk_data
    python bin/build_lexicons.py ~/nltk/lib/nltk_data/corpora [LANG...]

The entries come from the model-written lists in data/expressions, from wordnets, and from what `extract`
finds in open corpora. NOTICE credits them. Run `make judge` afterwards.
"""

import argparse
import gzip
import re
from collections import defaultdict
from pathlib import Path

import wordfreq

import mwe_align
from mwe_align.base.settings import FOUND_KINDS
from mwe_align.base.tags import VERBS, Tag
from mwe_align.languages.profile import BUILT_IN, profile_of, rewrite
from mwe_align.marking.judging import stock
from mwe_align.marking.judging.stock import Source
from mwe_align.marking.judging.traits import RAREST, word_facts
from mwe_align.patterns.tokens import tokenise_expressions
from mwe_align.text.analysis.external_lemmas import dictionary_lemma
from mwe_align.text.analysis.language import load_language

WRITTEN = Path(__file__).parents[1] / "data/expressions"
# For each language: its code in the Open Multilingual Wordnet, its wordnets there, and its name in Europarl.
LANGUAGES = {
    "en": ("eng", [], "english"),
    "fr": ("fra", [], "french"),  # WOLF's licence cannot be joined with Wiktionary's
    "de": ("deu", [], "german"),
    "es": ("spa", ["mcr"], "spanish"),
    "it": ("ita", ["ita", "iwn"], "italian"),
    "pt": ("por", ["por"], "portuguese"),
    "nl": ("nld", ["nld"], "dutch"),
}
MORE_ENGLISH = (
    "masc_tagged/*/*.txt",
    "state_union/*.txt",
    "inaugural/*.txt",
    "movie_reviews/*/*.txt",
    "pros_cons/Integrated*.txt",
)
PARTS = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
COMMON_WORDS = 25_000
# A wordnet's rare entries would slow every start. So their words must be this common, as Zipf values.
LEAST_ZIPF, LEAST_NAME_ZIPF = 3.3, 3.8
SPECIES = (5, 20)  # WordNet's classes of animals and plants, most of which nobody names
HIGH_SCORE = 2.0
LONGEST_MOVED = 4  # words of an entry whose verb the matcher brings to the front
MANY_ROWS = 30_000  # past this, a wordnet's entry must also occur in the corpora
MARKUP = re.compile(r"_\S+|</?\w+>|(?<=\w') | (?=n't|'s\b)")
PLAIN = re.compile(r"[^\W\d_]+(?:(?:[ '-]|' | … )[^\W\d_]+)+")


def written(lang):
    """Yield each expression of the model-written list, with its kind and sources."""
    for line in (WRITTEN / f"{lang}.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            kind = line.strip("[]")
        elif line:
            sources = Source.WRITTEN | Source.OFTEN_LITERAL * line.endswith(" ?")
            yield line.removesuffix(" ?").replace("...", "…"), kind, sources


def synsets(folder):
    """Yield the id, the class and the words of each synset of an English wordnet."""
    for part, letter in PARTS.items():
        for line in (folder / f"data.{part}").read_text("utf-8").splitlines():
            if line[:1].isdigit():
                offset, number, _, size, *cells = line.split()
                words = [re.sub(r"\(\w+\)$", "", word) for word in cells[: 2 * int(size, 16) : 2]]
                yield f"{offset}-{letter}", int(number), words


def senses(corpora, lang):
    """Yield each sense in a language's wordnets: its word, part of speech, class and source."""
    code, wordnets, _ = LANGUAGES[lang]
    if lang == "en":
        folder = corpora / "wordnet2021"
        lines = (line.split() for line in (folder / "index.noun").read_text("utf-8").splitlines())
        rank = {(cells[0], f"{offset}-n"): at for cells in lines for at, offset in enumerate(cells)}
        every = [(word, key, number) for key, number, words in synsets(folder) for word in words]
        for word, key, number in sorted(every, key=lambda each: rank.get((each[0].lower(), each[1]), 0)):
            yield word.replace("_", " "), key[-1], number, Source.WORDNET
    classes = {key: number for key, number, _ in synsets(corpora / "wordnet")}
    paths = {corpora / f"extended_omw/wikt/wn-wikt-{code}.tab": Source.WIKTIONARY}
    paths |= {corpora / f"omw-1.4/{name}/wn-data-{code}.tab": Source.WORDNET for name in wordnets}
    for path, source in paths.items():
        for key, field, word in re.findall(r"^(\d+-\w)\t(\S+)\t(.+)$", path.read_text("utf-8"), re.MULTILINE):
            if field.endswith("lemma") and key in classes:
                yield word.replace("_", " ").replace("’", "'").strip(), key[-1], classes[key], source


def from_wordnets(every, lang):
    """Yield their common expressions, as `written` does. A kind that the tags must tell is empty."""
    for text, part, number, source in every:
        if " " in text or ("-" in text and not profile_of(lang).hyphens_make_words):
            is_name = part == "n" and all(word[0].isupper() for word in (text, text.split()[-1]))
            least = LEAST_NAME_ZIPF if is_name or number in SPECIES else LEAST_ZIPF
            if PLAIN.fullmatch(text) and min(wordfreq.zipf_frequency(w, lang) for w in text.split()) >= least:
                yield text, "name" if is_name else "noun" if part == "n" else part, source


def sentences(corpora, patterns):
    """Yield the lines of some of NLTK's corpora, without their tags and the spaces that a tokenizer added."""
    for pattern in patterns:
        for path in sorted(corpora.glob(pattern)):
            yield from MARKUP.sub("", path.read_text("utf-8", "replace")).splitlines()


def mined(texts, lang):
    """Yield what `extract` lists, as `written` does."""
    for entry in mwe_align.extract(texts, lang=lang):
        if PLAIN.fullmatch(entry.expression) and entry.kind != "name":
            yield entry.expression, entry.kind, Source.MINED | Source.MINED_HIGH * (entry.score >= HIGH_SCORE)


def is_worth_its_time(row, met, profile):
    """Each row slows every start. `met` are the expressions that the corpora have, if that is asked."""
    text, kind, sources = row
    if sources & (Source.WRITTEN | Source.WIKTIONARY):
        return True
    if sources & Source.WORDNET:
        return met is None or text in met
    is_pair = len([word for word in text.split() if word not in ("…", *profile.articles)]) == 2
    return sources & Source.MINED_HIGH and (
        kind == "noun" or (kind in ("verb-object", "verb-particle") and is_pair)
    )


def kind_by_tags(part, tokens, profile):
    if part != "v":
        return "prepositional" if tokens.tags[0] == Tag.ADP else "other"
    rest = tokens.tags[:-1] if profile.verb_last else tokens.tags[1:]
    if Tag.NOUN in rest:
        return "verb-object"
    if tokens.forms[1] in profile.particles:
        return "verb-particle"
    return "verb-preposition" if rest[-1] == Tag.ADP and not set(rest) & set(VERBS) else "other"


def lexicon_rows(entries, lang):
    """One row for all entries with the same lemmas, with the earliest one's spelling and kind."""
    language, rows = load_language(lang), {}
    tokenised = tokenise_expressions([text for text, _, _ in entries], language)
    for (text, kind, source), tokens in zip(entries, tokenised, strict=True):
        if len(tokens.forms) > 1:
            kind = kind if kind in FOUND_KINDS else kind_by_tags(kind, tokens, language.profile)
            rows.setdefault(tokens.lemmas, [text, kind, 0])[2] |= source.value
    return list(rows.values())


def with_other_orders(rows, lang):
    """Yield each row, and again with a way to seek it where the matcher's own moves do not reach."""
    language = load_language(lang)
    profile = language.profile
    for row, tokens in zip(rows, tokenise_expressions([text for text, _, _ in rows], language), strict=True):
        yield *row, ""
        first, *rest = words = row[0].split()
        stems = dictionary_lemma(language, first), first[:-2], first[:-3]
        verbs = [stem for stem in stems if stem != first == rewrite(stem, profile.with_reflexive)]
        if verbs and row[1] != "noun" and first.startswith(verbs[0][:2]):
            yield (
                *row,
                " ".join([max(profile.reflexives, key=lambda word: (word.isalpha(), word)), verbs[0], *rest]),
            )
        elif profile.verb_last and len(words) > LONGEST_MOVED and tokens.tags[-1] in VERBS:
            yield *row, " ".join([words[-1], "…", *words[:-1]])


def word_rows(every, lang):
    """The commonest words with their facts. A noun has the class of its first sense."""
    language, known, classes = load_language(lang), defaultdict(int), {}
    for text, part, number, _ in every:
        is_name = text[0].isupper() and not (language.profile.capital_nouns and language.knows(text))
        for word in text.split() if is_name else [text]:
            known[word.lower()] |= 2 if word[0].isupper() and is_name else 1
        if part == "n" and not is_name:
            classes.setdefault(text.lower(), number)
    for word in filter(str.isalpha, wordfreq.top_n_list(lang, COMMON_WORDS)):
        status = known[word] | known[dictionary_lemma(language, word)] & 1
        rarity = min(max(int(2 * (6.25 - wordfreq.zipf_frequency(word, lang))), 0), RAREST - 1)
        yield word, word_facts(status, rarity, classes.get(word, 0))


def save(path, titles, rows):
    text = "".join("\t".join(map(str, row)) + "\n" for row in (titles, *rows))
    path.write_bytes(gzip.compress(text.encode(), mtime=0))
    print(f"{path}: {len(rows):,} rows")


def build(corpora, lang):
    every = list(senses(corpora, lang))
    texts = list(sentences(corpora, [f"europarl_raw/{LANGUAGES[lang][2]}/*", *MORE_ENGLISH * (lang == "en")]))
    rows, met = lexicon_rows([*written(lang), *from_wordnets(every, lang), *mined(texts, lang)], lang), None
    if len(rows) > MANY_ROWS:
        listed = mwe_align.Annotator(
            [text for text, _, sources in rows if sources & Source.WORDNET], lang=lang
        )
        met = {match.expression for found in listed.find_batch(texts) for match in found}
    rows = [row for row in rows if is_worth_its_time(row, met, profile_of(lang))]
    save(
        BUILT_IN / lang / stock.EXPRESSIONS_FILE, stock.EXPRESSION_TITLES, list(with_other_orders(rows, lang))
    )
    save(BUILT_IN / lang / stock.WORDS_FILE, stock.WORD_TITLES, sorted(word_rows(every, lang)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("langs", nargs="*", default=LANGUAGES)
    arguments = parser.parse_args()
    for code in arguments.langs:
        build(arguments.corpora, code)
