"""From an analysed corpus to a ranked lexicon."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from mwe_align import __version__
from mwe_align.arrays import Flags, Floats, Ints
from mwe_align.errors import notices
from mwe_align.kernels.profile import Stat
from mwe_align.lexicon import Lexicon
from mwe_align.mining.association import Association
from mwe_align.mining.kinds import is_gappy
from mwe_align.mining.stages import Mined
from mwe_align.mining.store import Store
from mwe_align.parallel import Workers
from mwe_align.ranking.features import features_of
from mwe_align.ranking.glossary import Glossary, find_known, refit
from mwe_align.ranking.keyness import keyness
from mwe_align.ranking.model import built_in_forest
from mwe_align.ranking.score import general_score, term_score
from mwe_align.settings import KINDS, Ranking, check_reference

_ALWAYS_SHOWN = ("tmi", "me", "rankratio")


@dataclass(frozen=True)
class Ranked:
    rows: Ints  # of the mined table, best first
    values: dict[str, np.ndarray]  # by column name, in the order of `rows`


def rank(
    mined: Mined,
    ranking: Ranking,
    workers: Workers,
    reference: Store | None = None,
    glossary: Glossary | None = None,
) -> Ranked:
    """Order the expressions that pruning kept. Ties go to the commoner one, then to the earlier one."""
    check_reference(ranking, reference is not None)
    rows = mined.kept
    association = Association(mined)
    table, kinds = association.table, mined.kinds[rows]
    known = None if glossary is None else find_known(glossary, mined.lemmas, table)
    values: dict[str, np.ndarray] = {"score": _score(mined, association, ranking.terms, known, workers)}
    for name in (*_ALWAYS_SHOWN, ranking.rank_by):
        if name not in ("score", "frequency", "keyness"):
            values[name] = getattr(association, name)
    if reference is not None:
        values["keyness"] = keyness(mined, reference)
    if known is not None:
        values["new"] = ~known

    listed = np.isin(kinds, [KINDS.index(kind) for kind in ranking.kinds or KINDS])
    if ranking.gappy:
        listed &= is_gappy(table, kinds)
    measure = values.get(ranking.rank_by, table.count)
    order = np.lexsort((table.length, table.example[:, 0], -table.count, -measure))
    order = order[listed[order]][: ranking.top]
    if not len(order):
        _explain_empty(mined, len(rows))
    return Ranked(rows[order], {name: column[order] for name, column in values.items()})


def expressions_of(mined: Mined, rows: Ints) -> list[str]:
    return mined.store.expressions(mined.table[rows], mined.kinds[rows])


def ranked_lexicon(
    mined: Mined, ranking: Ranking, find_order: Callable[[], Ranked]
) -> tuple[Ranked, Lexicon]:
    """`find_order` ranks by `ranking`. A whole list's texts are spelled meanwhile, as they need no order."""
    if ranking.top or ranking.kinds or ranking.gappy:
        ranked = find_order()
        texts = _texts(mined, ranked.rows)
    else:
        spelled = mined.store.workers.start(lambda: _texts(mined, mined.kept))
        ranked = find_order()
        places = mined.kept.searchsorted(ranked.rows).tolist()
        texts = [list(map(column.__getitem__, places)) for column in spelled()]
    stats = mined.table.stats[ranked.rows]
    values: dict[str, Sequence[Any]] = {name: column.tolist() for name, column in ranked.values.items()}
    columns = {
        "expression": texts[0],
        "pattern": texts[1],
        "kind": [KINDS[kind] for kind in mined.kinds[ranked.rows].tolist()],
        "count": stats[:, Stat.COUNT].tolist(),
        "gapped": stats[:, Stat.GAPPED].tolist(),
        **{name: values.pop(name) for name in ("score", *_ALWAYS_SHOWN)},
        "example": texts[2],
    }
    return ranked, Lexicon(columns | values)


def _texts(mined: Mined, rows: Ints) -> list[list[str]]:
    table, store = mined.table[rows], mined.store
    patterns = table.patterns.spell(mined.lemmas.strings)
    return [store.expressions(table, mined.kinds[rows]), patterns, store.examples(table)]


def signature(mined: Mined, ranking: Ranking) -> str:
    """The version, the analyser and every setting behind a result, on one line."""
    settings = asdict(mined.settings)
    settings |= settings.pop("gaps") | settings.pop("scoring") | asdict(ranking)
    words = [
        name.replace("_", "-") + ("" if value is True else f"={_brief(value)}")
        for name, value in settings.items()
        if value is not False and value not in (None, ())
    ]
    analysis = f"lang={mined.lemmas.lang} analyser=({mined.store.analyser})"
    return f"mwe-align {__version__} {analysis} {' '.join(words)}"


def _score(
    mined: Mined, association: Association, terms: bool, known: Flags | None, workers: Workers
) -> Floats:
    if not len(mined.kept):
        return np.zeros(0)
    features, tagged = features_of(mined, association), mined.lemmas.tagged
    log_odds = built_in_forest(tagged).log_odds(features, workers)
    if known is not None:
        if known.any():
            notices.info(f"ranking refitted to the {known.sum():,} known expressions that were found")
        else:
            notices.warning(
                "no known expression was found, so the ranking is the usual one and every row is new"
            )
        log_odds = refit(log_odds, features, association.table, known)
    return (term_score if terms else general_score)(log_odds, features, mined.kinds[mined.kept], tagged)


def _brief(value: object) -> str:
    if isinstance(value, frozenset):
        return f"{len(value)}-words"
    return ",".join(value) if isinstance(value, tuple) else str(value)


def _explain_empty(mined: Mined, found: int) -> None:
    least = mined.settings.min_count
    if found:
        notices.warning(f"none of the {found:,} expressions found is of the kind asked for")
    else:
        remedy = f"a lower --min-count, such as {max(2, least // 2)}, or " if least > 2 else ""
        notices.warning(
            f"no expression occurs {least} times in these {mined.lemmas.size:,} words; try {remedy}more text"
        )
