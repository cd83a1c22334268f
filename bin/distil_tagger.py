#!/usr/bin/env python3
"""Refit the built-in English tagger to the tags that a spaCy pipeline gives a corpus.

python bin/distil_tagger.py CORPUS SPACY_MODEL
"""

import argparse
from itertools import pairwise

import numpy as np
import spacy
from fit_tagger import Training, fit_context
from spacy.tokens import Doc

from mwe_align.base.tags import Tag
from mwe_align.formats.reading import read_lines
from mwe_align.kernels.tokens import OPENS_SENTENCE
from mwe_align.text.analysis.builtin import BuiltinAnalyser
from mwe_align.text.analysis.language import load_language
from mwe_align.text.corpus import Passage, Vocabulary

HAVE_AND_DO = ("have", "has", "had", "having", "do", "does", "did", "doing", "done")
DEMONSTRATIVES = ("this", "that", "these", "those", "which")
TRAINING = Training(rows=1 << 16, passes=12, margin=0, hidden_words=0.3)


def universal_tag(token):
    if token.tag_ == "PRP$":
        return "DET"
    # Without its slow parser, the pipeline cannot tell `have a plan` from `have planned`.
    if token.tag_.startswith("VB") and token.lower_ in HAVE_AND_DO:
        following = [
            later for later in token.doc[token.i + 1 : token.i + 5] if later.tag_ not in ("RB", "PRP")
        ]
        has_verb = following and following[0].tag_.startswith("VB")
        is_negated = following and token.nbor().lower_ in ("not", "n't")
        return "AUX" if has_verb or is_negated else "VERB"
    return token.pos_


def teacher_tags(model, text, tokens):
    nlp = spacy.load(model, exclude=["parser", "ner", "lemmatizer"])
    bounds = np.flatnonzero(np.append(tokens.marks & OPENS_SENTENCE, True))
    words = [text[start:end] for start, end in zip(tokens.start, tokens.end, strict=True)]
    docs = (Doc(nlp.vocab, words[low:high]) for low, high in pairwise(bounds))
    names = [universal_tag(token) for doc in nlp.pipe(docs) for token in doc]
    return np.array([Tag.__members__.get(name, Tag.X) for name in names], np.uint8)


def mend_pronouns(tags, text, tokens):
    """Without its parser, the pipeline also calls `this` and `which` determiners wherever they stand."""
    for at in np.flatnonzero(tags[:-1] == Tag.DET):
        if text[tokens.start[at] : tokens.end[at]].lower() in DEMONSTRATIVES:
            following = tags[at + 2] if tags[at + 1] == Tag.ADV and at + 2 < len(tags) else tags[at + 1]
            if following not in (Tag.NOUN, Tag.PROPN, Tag.ADJ, Tag.NUM, Tag.SYM):
                tags[at] = Tag.PRON
    return tags


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("model")
    parser.add_argument("--every", type=int, default=3, help="use one line in this many")
    arguments = parser.parse_args()
    text = "\n".join(list(read_lines(arguments.corpus))[:: arguments.every])
    analyser = BuiltinAnalyser(load_language("en"), Vocabulary(), Vocabulary(), pretokenized=False)
    tokens = analyser.untagged(Passage(arguments.corpus, text))
    truth = mend_pronouns(teacher_tags(arguments.model, text, tokens), text, tokens)
    weights = fit_context(tokens.attributes, tokens.form, tokens.marks, truth, TRAINING)
    np.savez_compressed(str(analyser.language.profile.tagger), weights=weights)


if __name__ == "__main__":
    main()
