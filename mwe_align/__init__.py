"""Multi-word expressions and copy labels, by sequence alignment.

    corpus = read_corpus("articles/")      # or analyse(strings)
    entries = extract(corpus)              # then explain, concordance, evaluate or write_lexicon
    Annotator(entries).join("I like ice cream.")

The public API is what `__init__.pyi` lists, `mwe_align.hf.__all__` and
`mwe_align.sklearn.ExpressionJoiner`. Every other module is private.
"""

import lazy_loader

__version__ = "0.2.0"

# Each name is loaded on first use, so that `mwe --help` does not wait for NumPy and Numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
