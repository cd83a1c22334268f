"""The spaCy component `mwe_align`. spaCy always imports this file, so the library loads on first use."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from spacy.language import Language
from spacy.tokens import Doc, Span

from mwe_align.base.errors import InputError
from mwe_align.base.settings import ANY_LANGUAGE, Gaps, Search

if TYPE_CHECKING:
    from mwe_align.marking.docs import DocMarker

FORMAT_VERSION = 3  # of a pipeline without a lexicon; one that has its own is still of version 2
_FILE = "lexicon.json"


@Language.factory(
    "mwe_align",
    default_config={
        "lexicon": None,
        "max_gap": Gaps.max_gap,
        "repair": True,
        "fixed_order": False,
        "lexicon_field": None,
        "lexicon_encoding": "utf-8",
    },
    assigns=["doc.spans", "doc._.mwes"],
)
def make_component(
    nlp: Language,
    name: str,
    lexicon: str | None,
    max_gap: int,
    repair: bool,
    fixed_order: bool = False,
    lexicon_field: str | int | None = None,
    lexicon_encoding: str = "utf-8",
) -> "Component":
    """What `nlp.add_pipe("mwe_align")` calls. `lexicon` is a file's path, or None for the built-in one."""
    gaps, field = (
        Gaps(max_gap, repair, fixed_order=fixed_order),
        str(lexicon_field) if lexicon_field else None,
    )
    return Component(nlp, lexicon, gaps, field, lexicon_encoding)


def _register_extension() -> None:
    if not Doc.has_extension("mwes"):
        Doc.set_extension("mwes", default=[])


def _field_of_version_1(name: str, lines: list[str]) -> str | None:
    """The column that version 1 read, where a lexicon now has to name it."""
    from mwe_align.formats.lists.lexicon_tables import UnclearColumnError
    from mwe_align.formats.lists.lexicons import parse_lexicon

    try:
        parse_lexicon(name, lines)
    except InputError as error:  # any other is raised on first use
        return error.field if isinstance(error, UnclearColumnError) else None
    return None


class Component:
    """Sets `doc._.mwes` and `doc.spans["mwe"]`. A saved pipeline holds a copy of the lexicon."""

    def __init__(
        self, nlp: Language, path: str | None, gaps: Gaps, field: str | None = None, encoding: str = "utf-8"
    ) -> None:
        from mwe_align.formats.corpora.sources import Reading
        from mwe_align.formats.lists.lexicons import read_list_lines

        _register_extension()
        lang = nlp.lang or ANY_LANGUAGE
        self._nlp: Language | None = nlp
        self._lang, self._gaps, self._name, self._field = lang, gaps, path or "", field
        self._marker: DocMarker | None = None
        self._lines: list[str] | None = None
        self._failure = ""
        try:
            self._lines = read_list_lines(path, Reading(encoding, lang=lang)) if path else []
        except InputError as error:  # no fault if a saved pipeline is being loaded, as `from_disk` follows
            self._failure = str(error)

    @property
    def name(self) -> str:
        """Its name in the pipeline."""
        return str(vars(self).get("_pipe_name", "mwe_align"))

    @name.setter
    def name(self, name: str) -> None:
        """spaCy sets this once it has filed the config, which it saves too. So the path leaves that here."""
        from mwe_align.formats.naming import bare_name, is_located

        self._pipe_name = name
        if self._nlp and is_located((config := self._nlp.get_pipe_config(name)).get("lexicon") or ""):
            config["lexicon"] = bare_name(config["lexicon"])
        self._nlp = None

    def __call__(self, doc: Doc) -> Doc:
        if self._marker is None:
            from mwe_align.formats.lists.lexicons import NO_LEXICON, parse_lexicon
            from mwe_align.marking.docs import DocMarker

            lines, built_in = self._lexicon(), not self._name
            lexicon = NO_LEXICON if built_in else parse_lexicon(self._name, lines, self._field)
            self._marker = DocMarker(lexicon, self._lang, Search(self._gaps, built_in=built_in))
        found = self._marker.matches(doc)
        doc._.mwes = [{"expression": each.expression, "kind": each.kind, "tokens": at} for each, at in found]
        doc.spans["mwe"] = [Span(doc, at[0], at[-1] + 1, each.expression) for each, at in found]
        return doc

    def __getstate__(self) -> dict[str, Any]:
        """For `nlp.pipe(n_process=…)`. The marker is built again on first use."""
        from mwe_align.formats.naming import bare_name

        return vars(self) | {"_marker": None, "_nlp": None, "_name": bare_name(self._name)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        _register_extension()  # a new process has not run `__init__`
        vars(self).update(state, _marker=None, _nlp=None)

    def _lexicon(self) -> list[str]:
        if self._lines is None:
            raise InputError(self._failure)
        return self._lines

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        stored = {
            "format_version": 2 if self._name else FORMAT_VERSION,
            "name": self.__getstate__()["_name"],
            "lines": self._lexicon(),
            "field": self._field,
        }
        return json.dumps(stored).encode()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        stored = json.loads(data)
        if stored["format_version"] > FORMAT_VERSION:
            raise InputError("this pipeline was saved by a later mwe-align; upgrade to load it")
        self._name, self._lines, self._marker = stored["name"], stored["lines"], None
        self._field = (
            stored["field"] if "field" in stored else _field_of_version_1(self._name, stored["lines"])
        )
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        Path(path, _FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes(Path(path, _FILE).read_bytes())
