"""The line that states the version and the settings behind a result. Pages hold it, so it has no paths."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from mwe_align import __version__
from mwe_align.base.errors import Signature
from mwe_align.base.settings import Ranking
from mwe_align.formats.naming import bare_name

if TYPE_CHECKING:  # `bio-tag` need not load the mining stages
    from mwe_align.extraction.driver.mined import Mined


def analysis_signature(lang: str, analyser: str, *settings: str) -> Signature:
    """The version, the language, the analyser and any further settings."""
    return Signature.of(f"mwe-align {__version__} lang={bare_name(lang)} analyser=({analyser})", *settings)


def mining_signature(mined: "Mined", ranking: Ranking, inputs: Mapping[str, str]) -> Signature:
    """`analysis_signature`, then every setting of mining and ranking, and the names of further `inputs`."""
    settings = asdict(replace(mined.settings, min_count=mined.lemmas.min_count))
    settings |= settings.pop("gaps") | settings.pop("scoring") | asdict(ranking) | dict(inputs)
    settings["grammar"] = settings["grammar"] and bare_name(settings["grammar"])
    words = [
        name.replace("_", "-") + ("" if value is True else f"={_brief(value)}")
        for name, value in settings.items()
        if value is not False and value not in (None, ())
    ]
    return analysis_signature(mined.lemmas.lang, mined.store.analyser, *words)


def pair_signature(command: str, options: Mapping[str, Any]) -> Signature:
    """The version, and the options that are set for a command that reads pairs."""
    settings = [f"{name.replace('_', '-')}={value}" for name, value in sorted(options.items()) if value]
    return Signature.of(f"mwe-align {__version__} {command}", *settings)


def _brief(value: object) -> str:
    if isinstance(value, frozenset):
        return f"{len(value)}-words"
    return ",".join(value) if isinstance(value, tuple) else str(value)
