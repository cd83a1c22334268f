#!/usr/bin/env python3
"""The relations of `mwe sketch` against the trees of treebanks: a table of the docs.

    bin/bench/sketch.py SHARED LANG ... [--tuning] [--errors ROLE]

It reads the raw text of each language's test files. Each half of them is tagged by a tagger that is fitted
anew without it; the English tagger never saw a treebank. SHARED is the folder that data/README.md describes.
"""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
from languages import treebanks

from mwe_align.base.parallel import Workers
from mwe_align.base.settings import NO_GAPS
from mwe_align.base.tags import Tag
from mwe_align.patterns.words import words_of
from mwe_align.text.analysis.builtin import BuiltinAnalyser
from mwe_align.text.analysis.language import TEXTBLOB, Language, load_language, untrained_language
from mwe_align.text.analysis.tagger import WordTagger
from mwe_align.text.corpus import Passage, Vocabulary
from mwe_align.workbench.sketch.headwords import with_compounds
from mwe_align.workbench.sketch.relations import find_relations
from mwe_align.workbench.sketch.rules import Role

sys.path.append(str(Path(__file__).parents[1]))
from fit_tagger import fit
from treebank import Sentence, Word, read_treebanks

NOUNS = (Tag.NOUN, Tag.PROPN)
SCORED = ("object", "modifier", "subject", "adverb", "and/or")
Link = tuple[str, int, int, int]  # the role, the sentence, the word and its head


def gold_role(word: Word, head: Word) -> str | None:
    """The subject of a passive is an object, and `modifier` is that of a noun."""
    relation = word.relation.partition(":")[0]
    if word.tag in NOUNS and head.tag == Tag.VERB and relation in ("obj", "nsubj"):
        return "object" if relation == "obj" or word.relation == "nsubj:pass" else "subject"
    if head.tag in NOUNS and (relation == "amod" or (relation == "compound" and head.tag == Tag.NOUN)):
        return "modifier" if word.tag not in (Tag.NUM, Tag.SYM, Tag.X) else None
    if relation == "advmod" and word.tag == Tag.ADV and head.tag in (Tag.VERB, Tag.ADJ):
        return "adverb"
    if relation == "conj" and (word.tag == head.tag or {word.tag, head.tag} == set(NOUNS)):
        return "and/or" if word.tag in (*NOUNS, Tag.ADJ, Tag.VERB, Tag.ADV) else None
    return None


def written_words(sentence: Sentence) -> list[int]:
    """For each word, the last of those that hyphens join it to: `long-term` is one word."""
    words, owner = sentence.words, list(range(len(sentence.words)))
    for at in reversed(range(len(words) - 1)):
        one, then = words[at : at + 2]
        is_joined = "-" in sentence.text[one.end - 1 : then.start + 1] and then.tag != Tag.PRON
        if is_joined and " " not in sentence.text[one.end : then.start]:
            owner[at] = owner[at + 1]
    return owner


def gold_links(sentences: Sequence[Sentence]) -> Iterator[Link]:
    for number, sentence in enumerate(sentences):
        words, owner = sentence.words, written_words(sentence)
        for at, word in enumerate(words):
            head = words[word.head]
            if word.features.get("PronType", "").endswith("Rel") and head.relation.startswith("acl"):
                at, word = head.head, word._replace(tag=words[head.head].tag)  # it stands for that noun
            role = gold_role(word, head) if word.head >= 0 else None
            if role == "and/or":  # trees link all of a list to its first, and a sketch each to its neighbour
                earlier = (k for k in range(at) if words[k].head == word.head and words[k].relation == "conj")
                word = word._replace(head=max(earlier, default=word.head))
            if role and owner[at] != owner[word.head]:
                yield role, number, owner[at], owner[word.head]


def found_links(sentences: Sequence[Sentence], language: Language) -> Iterator[Link]:
    text = "\n".join(each.text for each in sentences)
    analyser = BuiltinAnalyser(language, Vocabulary(), Vocabulary(), pretokenized=False)
    corpus = with_compounds(next(analyser.stream([Passage("treebank", text)], Workers(1))))
    place, low = np.zeros((len(text) + 1, 2), np.int64), 0
    for number, sentence in enumerate(sentences):
        pairs = zip(sentence.words, written_words(sentence), strict=True)
        for word, owner in sorted(pairs, key=lambda pair: pair[0].tag in (*NOUNS, Tag.VERB)):
            place[low + word.start : low + word.end] = number, owner
        low += len(sentence.text) + 1
    words = words_of(corpus, NO_GAPS)
    roles, *ends = find_relations(corpus, words)
    own, heads = (place[corpus.start[words.token[each]]].tolist() for each in ends)
    for role, tag, (number, word), (_, head) in zip(roles, words.tag[ends[0]], own, heads, strict=True):
        name = Role(role).name.lower().replace("_", "/")
        yield "adverb" if name == "modifier" and tag == Tag.ADV else name, number, word, head


def unseen_halves(lang: str, paths: Sequence[Path]) -> Iterator[tuple[list[Sentence], Language]]:
    """Sentences of the test files, with a language whose tagger was not fitted on them."""
    tests = read_treebanks([str(path) for path in paths if "-test" in path.name])
    if (language := untrained_language(lang)).profile.dictionary == TEXTBLOB:
        yield tests, load_language(lang)
        return
    every = read_treebanks(list(map(str, paths)))
    for half in tests[::2], tests[1::2]:
        held_out = {each.text for each in half}
        morphology, weights = fit([each for each in every if each.text not in held_out], language)
        yield half, replace(language, tagger=WordTagger(morphology.describe, weights), morphology=morphology)


def scores(parts: Iterator[tuple[list[Sentence], Language]], errors: str | None = None) -> dict[str, tuple]:
    """For each role, the precision, the recall, and the number of links in the trees."""
    right, found, wanted = Counter(), Counter(), Counter()
    for sentences, language in parts:
        gold, ours = set(gold_links(sentences)), set(found_links(sentences, language))
        for counter, links in (right, gold & ours), (found, ours), (wanted, gold):
            counter.update(role for role, *_ in links)
        for link in sorted(each for each in gold ^ ours if each[0] == errors):
            _, number, word, head = link
            shown = [each.form for each in sentences[number].words]
            shown[word], shown[head] = f"[{shown[word]}]", f"<{shown[head]}>"
            context = shown[max(min(word, head) - 3, 0) : max(word, head) + 4]
            print("missed" if link in gold else "wrong ", *context)
    return {
        role: (right[role] / max(found[role], 1), right[role] / wanted[role], wanted[role])
        for role in SCORED
        if wanted[role]
    }


@click.command(help=__doc__)
@click.argument("shared", type=click.Path(exists=True, path_type=Path))
@click.argument("langs", nargs=-1)
@click.option("--tuning", is_flag=True, help="For writing rules: the other files, and the built-in tagger.")
@click.option("--errors", type=click.Choice(SCORED), help="Print the links that are wrong or missed.")
def main(shared: Path, langs: tuple[str, ...], tuning: bool, errors: str | None) -> None:
    for lang in langs:
        paths = treebanks(shared, lang)
        others = [str(path) for path in paths if "-test" not in path.name] or list(map(str, paths))
        parts = (
            iter([(read_treebanks(others), load_language(lang))]) if tuning else unseen_halves(lang, paths)
        )
        cells = (f"{role} {p:.3f} {r:.3f} of {n}" for role, (p, r, n) in scores(parts, errors).items())
        print(lang, *cells, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
