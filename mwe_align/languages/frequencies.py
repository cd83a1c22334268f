"""How common a word is in general language, by the package `wordfreq`."""

import functools
import gzip
from collections.abc import Callable, Iterable

from mwe_align.languages.varieties import NAMES, variety_of


@functools.cache
def general_rate(lang: str) -> Callable[[Iterable[str]], float] | None:
    """What gives the share of running words that some forms have together, or None if there is no list.

    Of a language with two scripts, the package lists only one, so forms are put into that.
    """
    import wordfreq
    from wordfreq.preprocess import preprocess_text

    language, simpler = variety_of(lang).language, {}
    code = NAMES["wordfreq"].get(language, language)
    if code not in wordfreq.available_languages():
        return None
    rate_of = wordfreq.get_frequency_dict(code)
    if wordfreq.get_language_info(language)["lookup_transliteration"]:
        # Its own function for this needs the package jieba.
        with gzip.open(wordfreq.util.data_path("_chinese_mapping.msgpack.gz")) as file:
            simpler = wordfreq.msgpack.load(file, strict_map_key=False)

    def rate(forms: Iterable[str]) -> float:
        keys = sorted({preprocess_text(form, language).translate(simpler) for form in forms})
        return float(sum(rate_of.get(key, 0.0) for key in keys))

    return rate
