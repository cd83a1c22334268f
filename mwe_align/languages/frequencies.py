"""How common a word is in general language, by the package `wordfreq`."""

import functools
import gzip
from collections.abc import Callable, Mapping, Sequence


def general_list(lang: str, wordlist: str = "best") -> Mapping[str, float]:
    """Each word's share of running words. It is empty if the package has no list for the language."""
    import wordfreq

    from mwe_align.languages.varieties import NAMES, variety_of  # `langcodes` is slow to load too

    language = variety_of(lang).language
    code = NAMES["wordfreq"].get(language, language)
    return wordfreq.get_frequency_dict(code, wordlist) if code in wordfreq.available_languages() else {}


@functools.cache
def general_rates(lang: str, wordlist: str = "best") -> Callable[[Sequence[str]], list[float]] | None:
    """What gives each form's share of running words, or None if there is no list.

    The list "small" loads at once, and ends at one in a million. Of a language with two scripts, the package
    lists only one, so forms are put into that.
    """
    import wordfreq
    from wordfreq.preprocess import preprocess_text

    from mwe_align.languages.varieties import variety_of

    language, simpler = variety_of(lang).language, {}
    if not (rate_of := general_list(lang, wordlist)):
        return None
    if wordfreq.get_language_info(language)["lookup_transliteration"]:
        # Its own function for this needs the package jieba.
        with gzip.open(wordfreq.util.data_path("_chinese_mapping.msgpack.gz")) as file:
            simpler = wordfreq.msgpack.load(file, strict_map_key=False)

    def rates(forms: Sequence[str]) -> list[float]:
        lines = "".join(form.replace("\n", " ") + "\n" for form in forms)  # one call is far quicker than many
        keys = preprocess_text(lines, language).translate(simpler).split("\n")[:-1]
        return [rate_of.get(key, 0.0) for key in keys]

    return rates
