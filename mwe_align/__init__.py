"""Multi-word expressions and copy labels, by sequence alignment.

The names in `__all__`, here and in `mwe_align.hf`, are the public API. Every other module is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mwe_align.api.extraction import extract as extract
    from mwe_align.base.entry import Entry as Entry
    from mwe_align.base.errors import InputError as InputError
    from mwe_align.biocopy.labels import bio_tags as bio_tags
    from mwe_align.biocopy.labels import bio_tags_batch as bio_tags_batch
    from mwe_align.biocopy.mask import allowed_tokens as allowed_tokens

__version__ = "0.1.0"

# Loaded on first use, so that `mwe --help` does not wait for NumPy and Numba.
_HOMES = {
    "Entry": "base.entry",
    "InputError": "base.errors",
    "allowed_tokens": "biocopy.mask",
    "bio_tags": "biocopy.labels",
    "bio_tags_batch": "biocopy.labels",
    "extract": "api.extraction",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
