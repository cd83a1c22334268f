"""What a writer must know of the output before its own text, so that it can start anywhere."""

from dataclasses import dataclass

from mwe_align.formats.corpora.conllu import COLUMNS
from mwe_align.formats.corpora.cupt import MWE_COLUMN
from mwe_align.text.corpus import ConlluSentence, Corpus


@dataclass
class Written:
    """The output so far. A writer keeps up to date the fields that it needs."""

    sentences: int = 0
    columns: tuple[str, ...] = ()  # those that the first sentence has in a .cupt file
    line_is_open: bool = False  # the last passage had no last line end
    left_out: int = 0  # matches that the format cannot show

    @staticmethod
    def of(corpus: Corpus) -> "Written":
        """The output of some passages that were read alike, as far as it is known before they are marked."""
        columns: tuple[str, ...] = ()
        if sentences := len(corpus.sentence_bounds) - 1:
            conllu = corpus.passage_of(0).conllu
            columns = cupt_columns(conllu[0] if conllu else None)
        return Written(sentences, columns, not corpus.passages[-1].text.endswith("\n"))

    def followed_by(self, later: "Written") -> "Written":
        """The output once `later` has been added."""
        return Written(self.sentences + later.sentences, self.columns or later.columns, later.line_is_open)


def cupt_columns(given: ConlluSentence | None) -> tuple[str, ...]:
    """The columns in which a sentence is written, which are its file's if that was CoNLL-U."""
    return tuple(dict.fromkeys((*(given.columns if given else COLUMNS), MWE_COLUMN)))
