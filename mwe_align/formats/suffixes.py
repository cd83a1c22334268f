"""Which format the name of an output file asks for."""

from collections.abc import Mapping

from mwe_align.base.errors import InputError
from mwe_align.formats.reading import format_suffix

_WELL_KNOWN = frozenset(
    """csv tsv json jsonl ndjson yaml yml xml html htm xlsx xlsm xls ods parquet feather arrow orc avro h5
    hdf5 sqlite npy npz pkl pickle rds pdf doc docx odt rtf epub pptx zip tar tbx tmx xlf xliff po conllu
    cupt spacy png jpg jpeg svg""".split()
)


def format_by_suffix(path: str, formats: Mapping[str, str], default: str) -> str:
    """The one of `formats` that the path's suffix stands for, or else the default.

    Raises InputError if the suffix promises some other format, so that no `.xlsx` file holds TSV.
    """
    suffix = format_suffix(path)
    if suffix in _WELL_KNOWN and suffix not in formats:
        named = ", ".join(f".{each}" for each in formats)
        choice = ", or name the format with --format" * (len({default, *formats.values()}) > 1)
        raise InputError(
            f"{path}: this command writes no .{suffix} files; use a suffix such as {named}{choice}"
        )
    return formats.get(suffix, default)
