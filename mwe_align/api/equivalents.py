"""`equivalents`: how a translation memory renders the entries of a lexicon."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from os import PathLike
from typing import Unpack

import numpy as np

from mwe_align.api.corpus import Loader
from mwe_align.api.inputs import FilePath, LexiconLike, lexicon_of, texts_of
from mwe_align.api.keywords import GapKeywords, LexiconKeywords, TextKeywords, mining_of, with_keywords
from mwe_align.api.signature import analysis_signature
from mwe_align.base.arguments import items_of, path_of
from mwe_align.base.entry import Equivalent
from mwe_align.base.errors import InputError, notices
from mwe_align.base.garbage import seldom_collecting
from mwe_align.base.settings import Gaps
from mwe_align.formats.corpora.bitexts import Bitext, Segment
from mwe_align.formats.lists.lexicons import Lexicon
from mwe_align.workbench.equivalents.stages import find_equivalents


class EquivalentsKeywords(TextKeywords, GapKeywords, LexiconKeywords, total=False):
    encoding: str
    input_format: str
    delimiter: str | None
    header: bool


@with_keywords
def equivalents(
    lexicon: LexiconLike,
    bitext: FilePath | Iterable[FilePath] | Iterable[Sequence[str]],
    *,
    target_lang: str | None = None,
    source_field: str | int | None = None,
    target_field: str | int | None = None,
    **keywords: Unpack[EquivalentsKeywords],
) -> list[Equivalent]:
    """The translation of each entry of a lexicon, in its order.

    `lexicon` is the result of `extract`, some strings, or a path. `bitext` is pairs of a source and its
    translation, or one or more paths as `mwe equivalents` takes them. `lang` and `target_lang` name the
    sides; a memory with just two languages needs only the first.
    """
    loader, gaps = Loader.of(keywords), mining_of(keywords).gaps
    listed = lexicon_of(lexicon, loader.reading)
    if hasattr(type(bitext), "columns"):
        raise InputError('bitext: is a whole table; give two columns of it, such as zip(df["en"], df["de"])')
    items = (
        [bitext]
        if isinstance(bitext, str | PathLike)
        else list(items_of(bitext, "bitext", in_any_order=True))
    )
    paths = [path_of(item, "bitext") for item in items if isinstance(item, str | PathLike)]
    if paths and len(paths) == len(items):
        fields = (None if each is None else str(each) for each in (source_field, target_field))
        return equivalents_in(listed, Bitext(paths, loader.reading, target_lang, *fields), loader, gaps)
    if target_lang is None:
        raise InputError("pairs of strings state no language; give target_lang")
    return _translate(listed, list(_segments_of(items)), "bitext", target_lang, loader, gaps)


def equivalents_in(lexicon: Lexicon, bitext: Bitext, loader: Loader, gaps: Gaps) -> list[Equivalent]:
    """`equivalents`, for a memory on disk."""
    segments = list(bitext.segments())
    return _translate(lexicon, segments, ", ".join(bitext.paths), bitext.target_lang or "", loader, gaps)


def _segments_of(items: Iterable[object]) -> Iterator[Segment]:
    for number, item in enumerate(items, 1):
        texts = list(texts_of(item, f"bitext:{number}"))
        if len(texts) != 2:
            raise InputError(f"bitext:{number}: is no pair; give a source and its translation")
        yield texts[0], texts[1]


@seldom_collecting()
def _translate(
    lexicon: Lexicon, segments: Sequence[Segment], name: str, target_lang: str, loader: Loader, gaps: Gaps
) -> list[Equivalent]:
    lines = [(" ".join(source.split()), " ".join(target.split())) for source, target in segments]
    whole = list(filter(all, lines))
    if not whole:
        raise InputError(f"{name}: has no translated segment; check the file, --lang and --target-lang")
    if untranslated := sum(map(any, lines)) - len(whole):
        notices.info(f"{name}: left out {untranslated:,} segments that lack one side")
    target_loader = replace(loader, analysis=replace(loader.analysis, lang=target_lang, model=None))
    source = loader.load([each for each, _ in whole])
    target = target_loader.load([each for _, each in whole])
    notices.info(analysis_signature(source.lang, source.analyser, f"target-lang={target.lang}"))
    first: dict[Segment, int] = {}
    is_first = np.array([first.setdefault(each, at) == at for at, each in enumerate(whole)])
    rows, stretches = find_equivalents(lexicon, source, target, is_first, gaps, loader.workers)
    numbers = [number for number, each in enumerate(lines, 1) if all(each)]
    for each in stretches:
        notices.warning(
            f"{name}: left out segments {numbers[each[0]]} to {numbers[each[-1]]}, "
            f"from {whole[each[0]][0][:40]!r} on, as their two sides do not match; align them again"
        )
    found = sum(each.count > 0 for each in rows)
    notices.info(
        f"{found:,} of {len(rows):,} entries occur in {len(whole) - sum(map(len, stretches)):,} segments, "
        f"and {sum(bool(each.translation) for each in rows):,} have a translation"
    )
    return rows
