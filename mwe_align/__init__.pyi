# The public API. Type checkers read this list, and so does `__init__.py`.

from .api.align import align as align
from .api.annotator import Annotator as Annotator
from .api.annotator import Match as Match
from .api.corpus import AnalysedCorpus as AnalysedCorpus
from .api.corpus import analyse as analyse
from .api.corpus import read_corpus as read_corpus
from .api.equivalents import equivalents as equivalents
from .api.evaluate import evaluate as evaluate
from .api.explore import concordance as concordance
from .api.explore import explain as explain
from .api.extract import extract as extract
from .api.sketch import Sketch as Sketch
from .api.sketch import sketch as sketch
from .api.write_lexicon import write_lexicon as write_lexicon
from .base.entry import Collocate as Collocate
from .base.entry import Entry as Entry
from .base.entry import Equivalent as Equivalent
from .base.errors import InputError as InputError
from .formats.results.concordances import ConcordanceLine as ConcordanceLine
from .spans.attribution import Attribution as Attribution
from .spans.attribution import copy_spans as copy_spans
from .spans.labels import bio_tags as bio_tags
from .spans.labels import bio_tags_batch as bio_tags_batch
from .spans.mask import allowed_tokens as allowed_tokens
from .workbench.align import Alignment as Alignment
from .workbench.exploration.explanation import Explanation as Explanation

__version__: str
