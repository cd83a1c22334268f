"""BioCopy for Hugging Face transformers. The names in `__all__` are public, and need the extra `model`."""

from mwe_align.base.errors import install_command

try:
    import accelerate  # noqa: F401 (the trainer needs it, and would say so only later)
    import transformers  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"BioCopy models need an extra; {install_command('model')}", name=error.name
    ) from error

from mwe_align.hf.collating import BioCopyCollator
from mwe_align.hf.decoding import BioCopyLogitsProcessor
from mwe_align.hf.head import add_tag_head
from mwe_align.hf.loading import load_biocopy
from mwe_align.hf.quotes import QuoteLogitsProcessor
from mwe_align.hf.training import BioCopyTrainer

__all__ = [
    "BioCopyCollator",
    "BioCopyLogitsProcessor",
    "BioCopyTrainer",
    "QuoteLogitsProcessor",
    "add_tag_head",
    "load_biocopy",
]
