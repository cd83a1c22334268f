#!/usr/bin/env python3
"""Fits the judge of `mwe find`, and writes its weights into the package.

    python bin/fit_judge.py ../shared NLTK_CORPORA

NLTK_CORPORA is the folder that `build_lexicons.py` takes, of which this needs masc_tagged.
It first reports how well literal uses are told from figurative ones, for idioms that a fit has not seen.
"""

import argparse
import functools
import gzip
import re
from collections import defaultdict
from pathlib import Path
from zlib import crc32

import numpy as np
from nltk.tokenize.treebank import TreebankWordDetokenizer

from mwe_align.base.parallel import Workers
from mwe_align.base.settings import Analysis, Gaps
from mwe_align.base.tags import VERBS
from mwe_align.formats.lists.lexicons import cupt_lexicon
from mwe_align.kernels.cues import CELL_BITS
from mwe_align.languages.profile import BUILT_IN, GENERAL
from mwe_align.marking.judging import judge
from mwe_align.marking.judging.candidates import KIND, Group
from mwe_align.marking.judging.finder import LEAST_ODDS
from mwe_align.marking.judging.judge import Examples, Memory
from mwe_align.marking.judging.learning import Example, Lesson, marked_entries
from mwe_align.marking.judging.scene import Scout
from mwe_align.marking.judging.stock import WEIGHT_STEP, WEIGHTS_FILE
from mwe_align.marking.judging.traits import Trait
from mwe_align.text.analysis.analyser import analyse_passages
from mwe_align.text.corpus import Passage

# A file in a style of its own also teaches weights that are not used later, and which take up its habits.
OURS, PARSEME, MAGPIE = range(3)
MARKED = Path(__file__).parents[1] / "data/marked"
TESTS = (
    "conllu/streusle-dev.cupt",
    "conllu/en-test.cupt",
    "conllu/sequoia-dev.cupt",
    "treebanks/en/en_ewt-ud-test.conllu",
)
UNFIT = re.compile(r"^# source_sent_id.*(sequoia|partut)", re.IGNORECASE | re.MULTILINE)  # by their licences
SPELLINGS = {str: 1.0, str.lower: 0.2}  # how much each counts; many corpora have no capitals
MAGPIE_IMPORTANCE, SEEN_IMPORTANCE, UNLISTED_IMPORTANCE, FOLDS = 0.25, 0.3, 0.15, 5
MASC_IMPORTANCE, PAIRED_IMPORTANCE = 0.3, 1.5  # only our English sentences show both uses side by side


def examples(scene, labels, style, importance):
    return Examples.of(scene._replace(own=scene.own | {"style": style}), labels, importance)


def fit(parts):
    return judge.fit(np.zeros(1 << CELL_BITS), parts)


def only(part, rows):
    return Examples(*(column[rows] for column in part))


def sentences_of(path):
    """Each sentence's lines, with its words."""
    blocks = gzip.decompress(path.read_bytes()).decode().split("\n\n")
    return [(block, tuple(re.findall(r"^\d+\t([^\t]+)", block, re.MULTILINE))) for block in blocks]


def from_file(data, name, lang, style, is_covered):
    """Yield the examples of a .cupt file, without the sentences that a test set has too.

    It is also read as `mwe annotate` would, so that the judge knows what to make of a user's own entries.
    `is_covered` says which of a scene's candidates the file would mark if they were expressions.
    """
    tested = {words for test in TESTS for _, words in sentences_of(data / f"{test}.gz")}
    every = sentences_of(data / f"conllu/{name}.cupt.gz")
    kept = (block for block, words in every if words not in tested and not UNFIT.search(block))
    lesson = Lesson(cupt_lexicon(name, [every[0][0].split("\n")[0], *"\n\n".join(kept).split("\n")]), lang)
    share = 1 / len(lesson.views)
    for scene, entry in lesson.scenes(Scout(lang, Gaps())):
        yield examples(scene.only(rows := is_covered(scene)), entry[rows] >= 0, style, share)
    memory = Memory(views := list(lesson.scenes(Scout(lang, Gaps(), lesson.seen()))), lesson.marked)
    for scene, entry in views:
        scene = memory.recalled(scene, entry >= 0)
        rows = scene.candidates.groups & Group.SEEN > 0
        yield examples(scene.only(rows), entry[rows] >= 0, style, share * SEEN_IMPORTANCE)


def is_any(scene):
    return np.ones(len(scene.candidates), bool)


def is_verbal(scene):
    """PARSEME marks only what has a verb, and most of its teams leave out a verb with its preposition."""
    found = scene.candidates
    others = [KIND[each] for each in ("verb-preposition", "function", "noun", "name")]
    has_verb = np.isin(scene.words.tag[found.positions()], VERBS).any(axis=1)
    return has_verb & (found.groups != Group.SPAN) & ~np.isin(found.kind, others)


def written_sentences(path):
    """Yield each line such as `They {called}1 it {off}1.` as its text and its expressions' edges."""
    for line in path.read_text("utf-8").splitlines():
        text, edges = "", defaultdict(list)
        for plain, own, number in re.findall(r"([^{]*)(?:\{(.*?)\}(\d?))?", line):
            text += plain + own
            if own:
                edges[number or len(text)] += len(text) - len(own), len(text)
        yield text, list(edges.values())


def masc_sentences(folder):
    """The same for MASC, of which we keep only the labels: a file, a line, and offsets into `masc_text`."""
    lines_of = functools.cache(lambda name: (folder / name).read_text("utf-8", "replace").split("\n"))
    for row in (MARKED / "masc.tsv").read_text("utf-8").splitlines():
        name, number, *edges = row.split("\t")
        yield masc_text(lines_of(name)[int(number) - 1]), [list(map(int, each.split())) for each in edges]


def masc_text(line):
    """A tagged line as running text, without its addresses and handles."""
    text = TreebankWordDetokenizer().detokenize([word.rsplit("_", 1)[0] for word in line.split()])
    text = re.sub(r"(?<=[#@]) (?=\w)| (?=[.,!?])", "", text)
    text = re.sub(r"@\w+", "@user", re.sub(r"\s*(http|www\.)\S*(\s*:\s*//\S+)?", "", text))
    return (text if text.count('"') % 2 else re.sub(r'\s*"\s*(.*?)\s*"', r' "\1"', text)).strip()


def from_marked(sentences, lang, importance):
    """Yield the examples in some model-labelled sentences."""
    texts, expressions = zip(*sentences, strict=True)
    starts = np.cumsum([0, *(len(text) + 1 for text in texts)])
    edges = [start + each for start, own in zip(starts, expressions, strict=False) for each in own]
    for spell, share in SPELLINGS.items():
        corpus = analyse_passages([Passage(lang, spell("\n".join(texts)))], Analysis(lang), Workers(1))
        runs = (corpus.start.searchsorted(each).reshape(-1, 2).tolist() for each in edges)
        marked = [Example(0, tuple(token for run in own for token in range(*run))) for own in runs]
        labels = marked_entries(scene := Scout(lang, Gaps()).scene(corpus), marked) >= 0
        yield examples(scene, labels, OURS, importance * share)
        yield as_unlisted(scene, labels, importance * share * UNLISTED_IMPORTANCE)


def as_unlisted(scene, labels, importance):
    """The listed verbs with a particle, as if they were new. Too few others are marked to learn from."""
    found, traits = scene.candidates, scene.traits.copy()
    rows = (found.kind == KIND["verb-particle"]) & (found.groups == Group.PAIR | Group.LISTED)
    traits[:, Trait.TIE], found = 0, found.adding(groups=Group.PAIR.value, doubt=-1)
    scene = scene._replace(traits=traits, candidates=found, own=scene.own | {"sources": 0})
    return examples(scene.only(rows), labels[rows], OURS, importance)


def from_magpie(data):
    """The built-in entry that matches at each use's key words, whether it is figurative, and its fold."""
    lines = gzip.decompress((data / "idioms/magpie.tsv.gz").read_bytes()).decode().splitlines()
    texts, flags, idioms, labels, *_ = zip(*(line.split("\t") for line in lines), strict=True)
    passage = Passage("magpie", text := "\n".join(texts))
    scene = Scout("en", Gaps()).scene(analyse_passages([passage], Analysis(), Workers(1)))
    scene = scene.only(scene.candidates.entry >= 0)
    use_starts = np.cumsum([0, *(len(each) + 1 for each in texts)])
    starts, best = scene.corpus.start[scene.words.token[scene.candidates.positions()]], {}
    uses = use_starts.searchsorted(starts[:, 0], "right") - 1
    for row, (own, use) in enumerate(zip(starts.tolist(), uses, strict=True)):
        keys = {at for at, flag in enumerate(flags[use].split()) if flag == "1"}
        covers = keys <= {text.count(" ", use_starts[use], start) for start in own}
        if keys and covers and abs(len(set(own)) - len(idioms[use].split())) <= 1:
            rank = scene.candidates.kind[row] == KIND["idiom"], len(set(own)), row
            best[use] = max(best.get(use, ()), rank)
    use_of = dict(sorted((row, use) for use, (*_, row) in best.items()))
    scene = scene.only(np.isin(np.arange(len(starts)), list(use_of)))
    print(f"MAGPIE: the lexicon matches {len(use_of):,} of {len(lines):,} uses")
    is_figurative = np.array([labels[use] == "figurative" for use in use_of.values()])
    return scene, is_figurative, np.array([crc32(idioms[use].encode()) % FOLDS for use in use_of.values()])


def report(others, scene, is_figurative, fold):
    """Each fold's idioms are judged by a fit to the rest, as `mwe find` would judge them."""
    taught, asked = (examples(scene, is_figurative, style, MAGPIE_IMPORTANCE) for style in (MAGPIE, OURS))
    odds = np.zeros(len(fold))
    for number in range(FOLDS):
        weights = fit([*others, only(taught, fold != number)])
        odds[fold == number] = weights[asked.cells[fold == number]].sum(axis=1)
    for name, said in ("judge", odds > LEAST_ODDS), ("always figurative", np.ones(len(fold), bool)):
        figurative, literal = said[is_figurative].mean(), 1 - said[~is_figurative].mean()
        right = (said == is_figurative).mean()
        print(f"{name}: {right:.3f} right; figurative marked {figurative:.3f}, literal passed {literal:.3f}")


def main(shared, corpora):
    data, english, others = shared / "data", [], []
    english += from_file(data, "streusle-train", "en", OURS, is_any)
    english += from_file(data, "en-train", "en", PARSEME, is_verbal)
    for lang in "de", "es", "fr":
        others += from_file(data, f"{lang}-dev", lang, OURS, is_verbal)
    english += from_marked(masc_sentences(corpora / "masc_tagged"), "en", MASC_IMPORTANCE)
    english += from_marked(written_sentences(MARKED / "en.txt"), "en", PAIRED_IMPORTANCE)
    for path in sorted(set(MARKED.glob("*.txt")) - {MARKED / "en.txt"}):
        others += from_marked(written_sentences(path), path.stem, 1.0)
    scene, is_figurative, fold = from_magpie(data)
    report(english, scene, is_figurative, fold)
    idioms = examples(scene, is_figurative, MAGPIE, MAGPIE_IMPORTANCE)
    # English has enough examples to do better alone.
    for folder, own in (BUILT_IN / "en", english), (GENERAL, english + others):
        steps = np.round(fit([*own, idioms]) / WEIGHT_STEP).astype(np.int16)
        strides = np.diff(cells := np.flatnonzero(steps), prepend=0).astype(np.uint16)
        np.savez_compressed(folder / WEIGHTS_FILE, strides=strides, steps=steps[cells])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("corpora", type=Path)
    main(**vars(parser.parse_args()))
