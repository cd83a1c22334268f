"""`ExpressionJoiner`, a transformer for scikit-learn. It is public, and needs the extra `sklearn`."""

from dataclasses import dataclass
from typing import Any, Self

from mwe_align.api.annotator import Annotator
from mwe_align.api.extract import extract
from mwe_align.api.inputs import FilePath, Texts, running_texts
from mwe_align.base.errors import install_command
from mwe_align.base.settings import Analysis, Gaps

try:
    from sklearn.base import BaseEstimator, TransformerMixin
    from sklearn.utils.validation import check_is_fitted
except ModuleNotFoundError as error:
    remedy = install_command("sklearn")
    raise ModuleNotFoundError(f"ExpressionJoiner needs scikit-learn; {remedy}", name=error.name) from error


@dataclass(kw_only=True, eq=False, repr=False)
class ExpressionJoiner(TransformerMixin, BaseEstimator):
    """Extracts expressions in `fit`, and joins them in `transform`. Texts are strings or lists of tokens.

    The parameters are keywords of `extract` and `Annotator.join`. Fitting sets `entries_` and `annotator_`.
    """

    lang: str = Analysis.lang
    model: FilePath | None = None
    max_gap: int = Gaps.max_gap
    jobs: int | None = None
    min_count: int | None = None
    top: int | None = None
    kind: str | tuple[str, ...] | list[str] = ()
    keep_all: bool = False
    close_gaps: bool = False
    delimiter: str = "_"
    lemmas: bool = False

    def fit(self, X: Texts, y: object = None) -> Self:
        """Extract the expressions of these texts."""
        shared = {name: getattr(self, name) for name in ("lang", "model", "max_gap", "jobs")}
        own = {name: getattr(self, name) for name in ("min_count", "top", "kind", "keep_all")}
        self.entries_ = extract(X, **shared, **own)
        self.annotator_ = Annotator(self.entries_, **shared)
        return self

    def transform(self, X: Any) -> list[Any]:
        """A list of the texts, with their expressions joined."""
        check_is_fitted(self)
        options = {name: getattr(self, name) for name in ("close_gaps", "delimiter", "lemmas")}
        return self.annotator_.join_batch(X, **options)

    def fit_transform(self, X: Texts, y: object = None) -> list[Any]:
        """`fit` and `transform`, also for texts that can be read only once."""
        return self.fit(texts := list(running_texts(X))).transform(texts)
