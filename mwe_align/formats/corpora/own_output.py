"""Tells our own output from a user's text, so that a run over a folder never reads the result of the last."""

import os
import re
import stat
from collections.abc import Collection
from contextlib import suppress

from mwe_align.formats.folders import leads_to
from mwe_align.formats.reading import INDEX_SIGNATURE, file_name, format_suffix
from mwe_align.formats.results.workbooks import is_own_workbook

_RESULT = re.compile(
    r"""<!doctype\ html>.{0,500}
      <title>(?:(?:Multi-word|Marked)\ expressions|Copied\ spans|Shared\ passages|Word\ sketch)
      (?:</title> | :\ [^<]*</title>\n<style>\n/\*\ What\ all\ pages\ share)
    | expression,pattern,kind,count, | \{"expression":\ "[^\n]*",\ "pattern":\ "[^\n]*",\ "kind":
    | expression,translation,count,share, | \{"expression":\ "[^\n]*",\ "translation":\ "[^\n]*",\ "count":
    | <\?xml.{0,200}<martif.{0,300}<p>mwe-align</p>
    | file,line,start,end,other_file, | \{"file":\ "[^\n]*",\ "line":\ \d+,\ "start":[^\n]*"other_file":
    | file,line,left,match,right,filler[,\n]
    | relation,collocate,count,logdice, | \{"relation":\ "[^\n]*",\ "collocate":
    | scope,[a-z,]*precision,recall,
    | (?:expression\ \ [^\n]*\n)?pattern\ \ [^\n]*\n(?:kind\ \ [^\n]*\n)?count\ +\d+\ \(""",
    re.VERBOSE | re.DOTALL,
)
# Each format of `annotate` that names the file which it marks.
_MARKED_FILE = re.compile(
    r"""\#\ global\.columns\ =[^\n]*\n(?:\#[^\n]*\n)*?\#\ source_sent_id\ =\ \.\ (\S+)\ \S+\n
    | 1(?:\t[^\t\n]*){3}\t[BO]\t0\t\t\t(\S+)\.1\n
    | \{"file":\ "([^"]+)",\ "line":\ \d+,\ "offset": """,
    re.VERBOSE,
)


def plain_name(path: str) -> str:
    """A file's name as `annotate` writes it in its output: `my texts/a b.txt` gives `a_b.txt`."""
    return file_name(path).replace(" ", "_")


def is_own_output(path: str, start: bytes, names: Collection[str]) -> bool:
    """Whether a file with these first bytes is a result of ours, an index, or the file that stdout goes to.

    The output of `annotate` is a fair corpus too. It counts only if the file that it marks is among `names`,
    which are the `plain_name` of each file of the corpus.
    """
    text = start.decode("utf-8", "replace").removeprefix("\ufeff")
    if start.startswith(INDEX_SIGNATURE) or _RESULT.match(text.replace("\t", ",")):
        return True
    if start.startswith(b"PK") and format_suffix(path) == "xlsx" and is_own_workbook(path):
        return True
    if marked := _MARKED_FILE.match(text):
        source = plain_name("".join(filter(None, marked.groups())))
        if source in names and source != plain_name(path):
            return True
    with suppress(OSError):
        return stat.S_ISREG((stdout := os.fstat(1)).st_mode) and leads_to(path, stdout)
    return False
