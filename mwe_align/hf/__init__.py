"""BioCopy for Hugging Face transformers. The names in `__all__` are public, and need the extra `model`."""

try:
    import accelerate  # noqa: F401 (the trainer needs it, and would say so only later)
    import transformers  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        'BioCopy models need an extra; run pip install ".[model]" in mwe-align\'s folder', name=error.name
    ) from error

from mwe_align.hf.decoding import BioCopyLogitsProcessor
from mwe_align.hf.head import add_tag_head, load_biocopy
from mwe_align.hf.training import BioCopyCollator, BioCopyTrainer

__all__ = ["BioCopyCollator", "BioCopyLogitsProcessor", "BioCopyTrainer", "add_tag_head", "load_biocopy"]
