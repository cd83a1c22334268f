"""The line that states the version and the settings behind a result."""

from dataclasses import asdict

from mwe_align import __version__
from mwe_align.base.settings import Ranking
from mwe_align.mining.stages import Mined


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


def _brief(value: object) -> str:
    if isinstance(value, frozenset):
        return f"{len(value)}-words"
    return ",".join(value) if isinstance(value, tuple) else str(value)
