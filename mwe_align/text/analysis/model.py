"""Tokens, lemmas and tags from a trained spaCy pipeline, which sees one sentence at a time."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import Doc

from mwe_align.base.arrays import Ints, split_groups
from mwe_align.base.errors import InputError, check_memory
from mwe_align.base.parallel import Workers
from mwe_align.base.settings import ANY_LANGUAGE
from mwe_align.base.tags import Tag
from mwe_align.languages.profile import profile_of
from mwe_align.text.analysis.outside_tools import splitter
from mwe_align.text.analysis.overlay import Annotation, overlay
from mwe_align.text.corpus import Corpus
from mwe_align.text.tagsets import PENN, UNIVERSAL, universal_tags

MAX_SENTENCE_TOKENS = 1000  # a longer sentence is tagged in stretches of this length
_BATCH_TOKENS = 3000
_UNUSED = ["senter", "ner", "entity_ruler", "entity_linker", "textcat", "spancat"]

_Batch = tuple[Corpus, Ints]  # a part, and the bounds of some of its sentences


class Model:
    """A spaCy pipeline, loaded by its name or from its folder."""

    def __init__(self, name: str) -> None:
        self._nlp = nlp = _load(name)
        # Without a morphologizer, as in English, only the parse tells `have a look` from `have looked`.
        if {"morphologizer", "parser"} <= set(nlp.pipe_names):
            nlp.remove_pipe("parser")
        self.code = nlp.lang or ANY_LANGUAGE
        self.description = (
            f"{nlp.lang}_{nlp.meta['name']} {nlp.meta['version']}, spaCy {spacy.about.__version__}"
        )
        self.split_piece = splitter(
            lambda piece: (token.text for token in nlp.tokenizer(piece)), profile_of(self.code)
        )

    def stream(self, parts: Iterable[Corpus], workers: Workers) -> Iterator[Corpus]:
        """Yield each part with the pipeline's lemmas and tags in place of its own, where it gives any."""
        annotations: list[Annotation] = []
        for part, found in workers.map(self._tag, _batches(parts), "tagging"):
            annotations += found
            if len(annotations) == len(part.form):
                yield replace(overlay(part, annotations), analyser=self.description)
                annotations = []

    def _tag(self, batch: _Batch) -> tuple[Corpus, list[Annotation]]:
        part, bounds = batch
        docs = [
            Doc(
                self._nlp.vocab,
                [part.forms.strings[form] for form in part.form[low:high]],
                [*(part.start[low + 1 : high] > part.end[low : high - 1]).tolist(), False],
            )
            for low, high in pairwise(bounds.tolist())
        ]
        return part, [annotation for doc in self._nlp.pipe(docs) for annotation in annotations_of(doc)]


def _batches(parts: Iterable[Corpus]) -> Iterator[_Batch]:
    for part in parts:
        sentences = part.sentence_bounds
        long = np.flatnonzero(np.diff(sentences) > MAX_SENTENCE_TOKENS)
        cuts = [np.arange(sentences[at], sentences[at + 1], MAX_SENTENCE_TOKENS) for at in long]
        bounds = np.unique(np.concatenate([sentences, *cuts]))
        for low, high in split_groups(bounds, _BATCH_TOKENS):
            yield part, bounds[low : high + 1]


def annotations_of(doc: Doc) -> Iterator[Annotation]:
    """Yield the lemma and the Tag of each token of a tagged Doc. Either may be None."""
    universal = doc.has_annotation("POS")
    values = [token.pos_ if universal else token.tag_ for token in doc]
    tags = universal_tags(UNIVERSAL if universal else PENN, [token.text for token in doc], values)
    for token, tag in zip(doc, tags, strict=True):
        if tag in (Tag.PRON, Tag.ADJ) and "Poss=Yes" in token.morph:
            tag = Tag.DET
        elif universal and tag in (None, Tag.PUNCT):  # only its spelling makes a token a barrier
            tag = Tag.X
        # German pipelines give the lemma `--` to whatever they take for punctuation.
        yield token.lemma_ if token.pos_ != "PUNCT" else None, tag


def _load(name: str) -> spacy.language.Language:
    try:
        return spacy.load(name, exclude=_UNUSED)
    except ImportError as error:
        language = re.match(r"[a-z]*", Path(name).name)
        package = profile_of(language[0] if language else "").spacy_needs or error.name
        remedy = f"run: pip install {package}" if package else " ".join(str(error).split())[:300]
        raise InputError(f"{name}: this spaCy pipeline needs another package; {remedy}") from None
    except Exception as error:  # a damaged or outdated pipeline fails in many ways
        check_memory(error)
        if not Path(name).exists() and re.fullmatch(r"\w+", name) and not spacy.util.is_package(name):
            package = name if "_" in name else f"{name}_{profile_of(name).spacy_pipeline}"
            raise InputError(
                f"the spaCy pipeline {name} is not installed; run: python -m spacy download {package}"
            ) from None
        raise InputError(
            f"{name}: not a spaCy pipeline that loads ({' '.join(str(error).split())[:200]}); "
            "give --model an installed pipeline's name, or the folder that holds its config.cfg"
        ) from None
