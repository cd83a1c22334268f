"""What a writer must know of the output before its own text, so that it can start anywhere."""

from array import array
from dataclasses import dataclass, field

from mwe_align.formats.corpora.conllu import COLUMNS
from mwe_align.formats.corpora.cupt import MWE_COLUMN
from mwe_align.text.corpus import ConlluSentence, Corpus


@dataclass
class Written:
    """The output so far. A writer keeps up to date the fields that it needs."""

    sentences: int = 0
    columns: tuple[str, ...] = ()  # those that the first sentence has in a .cupt file
    line_is_open: bool = False  # the last passage had no last line end
    tokens: int = 0
    # These two are known only after marking.
    left_out: int = 0  # matches that the format cannot show
    places: dict[tuple[str, str], "array[int]"] = field(default_factory=dict)  # by kind and expression

    @staticmethod
    def of(corpus: Corpus) -> "Written":
        """The output of some passages that were read alike, as far as it is known before they are marked."""
        columns: tuple[str, ...] = ()
        if sentences := len(corpus.sentence_bounds) - 1:
            conllu = corpus.passage_of(0).conllu
            columns = cupt_columns(conllu[0] if conllu else None)
        return Written(sentences, columns, not corpus.passages[-1].text.endswith("\n"), len(corpus.form))

    def followed_by(self, later: "Written") -> "Written":
        """The output once `later` has been added."""
        columns, tokens = self.columns or later.columns, self.tokens + later.tokens
        return Written(self.sentences + later.sentences, columns, later.line_is_open, tokens)

    def take_over(self, later: "Written") -> None:
        """Add what the end of the output needs from a part that another writer has written."""
        self.left_out, self.line_is_open = self.left_out + later.left_out, later.line_is_open
        for key, places in later.places.items():
            self.places.setdefault(key, array("q")).extend(places)


def cupt_columns(given: ConlluSentence | None) -> tuple[str, ...]:
    """The columns in which a sentence is written, which are its file's if that was CoNLL-U."""
    return tuple(dict.fromkeys((*(given.columns if given else COLUMNS), MWE_COLUMN)))
