"""`copy_spans` and `locate`: where in its sources a text, or a string, came from."""

from collections.abc import Iterable

from mwe_align.api.inputs import texts_of
from mwe_align.base.arguments import items_of, plain, texts_unless_files
from mwe_align.base.errors import InputError
from mwe_align.base.settings import language_code
from mwe_align.spans.locating import Location, locations
from mwe_align.spans.tracing.attribution import Attribution
from mwe_align.spans.tracing.tracer import Tracing


def copy_spans(
    sources: str | Iterable[str],
    target: str,
    *,
    fuzzy: bool = False,
    ignore_case: bool = False,
    min_span: int = 1,
    lang: str | None = None,
) -> Attribution:
    """Find the whole words that `target` copies from one source or several, and what they do not support.

    With `fuzzy`, a span goes on across changed, dropped and added words, and lists them as `differences`.
    Spans of fewer than `min_span` words are left out. `lang` says whose lemmas, numbers, negations and
    function words count; by default the texts tell.

    >>> result = copy_spans("The bridge opened in 1932.", "It opened in 1933.")
    >>> [span.text for span in result.spans], result.unsupported[0].text, result.sentences[0].supported
    (['opened in'], '1933', False)
    """
    is_several = isinstance(sources, Iterable) and not isinstance(sources, str)
    texts = list(map(plain, items_of(sources, "sources") if is_several else [sources]))
    for text in *texts, target:
        if not isinstance(text, str):
            raise InputError(f"got a {type(text).__name__}; give strings as the sources and as the target")
    texts_unless_files(texts, "sources")
    texts_unless_files([target], "target")
    return Tracing(
        [(texts, target)], ignore_case, fuzzy, plain(min_span), lang and language_code(lang)
    ).attributions()[0]


def locate(source: str, strings: str | Iterable[str]) -> list[Location | None]:
    """The best place in `source` of each string, which may have a typo, another ending or a word less.

    A string that is not there gets None. Letter case, accents and white space make no difference.

    >>> locate("The Los Angeles Kings won in 2012.", ["los angles kings", "Boston Bruins"])
    [Location(source_chars=(4, 21), text='Los Angeles Kings', score=0.9412), None]
    """
    if not isinstance(source := plain(source), str):
        raise InputError(
            f"source: is {type(source).__name__}, not a string; give one text, such as Path(…).read_text()"
        )
    return locations(texts_unless_files([source], "source")[0], list(texts_of(strings, "strings")))
