"""Saves the result of `extract` or `equivalents` in a format for other programs."""

from collections.abc import Iterable

from mwe_align.base.entry import Entries
from mwe_align.formats.results.tbx import TermSide, write_tbx
from mwe_align.formats.results.workbooks import write_workbook
from mwe_align.formats.results.writers import WRITERS
from mwe_align.formats.writing import open_output


def save_result(batches: Iterable[Entries], path: str, form: str, *languages: str) -> None:
    """Write in one of RESULT_FORMATS. `languages` are those of the expressions and of any translations."""
    if form == "xlsx":
        write_workbook(Entries.join(batches), path)
        return
    with open_output(path) as file:
        if form == "tbx":
            entries = Entries.join(batches)
            write_tbx(entries, file, _term_sides(entries, languages))
        else:
            WRITERS[form](batches, file)


def _term_sides(entries: Entries, languages: tuple[str, ...]) -> list[TermSide]:
    """For each language of a termbase, its code and the part of speech of each term."""
    from mwe_align.languages.varieties import language_tag  # slow to load
    from mwe_align.patterns.word_classes import parts_of_speech  # loads a tagger

    columns = entries.columns
    names = [("expression", "example")]
    if "translation" in columns:
        names = [("expression", "source_example"), ("translation", "target_example")]
    return [
        TermSide(
            language_tag(lang),
            parts_of_speech(columns[term], columns[example], columns.get("kind", ()), lang),
        )
        for lang, (term, example) in zip(languages, names, strict=False)
    ]
