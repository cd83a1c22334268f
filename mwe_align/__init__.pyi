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
from .api.reuse import SharedPassages as SharedPassages
from .api.reuse import reuse as reuse
from .api.sketch import Sketch as Sketch
from .api.sketch import sketch as sketch
from .api.sources import copy_spans as copy_spans
from .api.sources import locate as locate
from .api.write_lexicon import write_lexicon as write_lexicon
from .base.entry import Collocate as Collocate
from .base.entry import Entry as Entry
from .base.entry import Equivalent as Equivalent
from .base.entry import SharedPassage as SharedPassage
from .base.errors import InputError as InputError
from .formats.results.concordances import ConcordanceLine as ConcordanceLine
from .spans.labels import bio_tags as bio_tags
from .spans.labels import bio_tags_batch as bio_tags_batch
from .spans.locating import Location as Location
from .spans.mask import allowed_tokens as allowed_tokens
from .spans.tracing.attribution import Attribution as Attribution
from .workbench.align import Alignment as Alignment
from .workbench.exploration.explanation import Explanation as Explanation

__version__: str
