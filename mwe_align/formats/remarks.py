"""Notices about files, gathered so that a folder of thousands gives each one once."""

import logging
from collections import Counter, defaultdict

from mwe_align.base.errors import notices

_MOST_NAMES = 3


class Remarks:
    """A remark is a template with `{files}`, and with `{count}` if it counts something."""

    def __init__(self) -> None:
        self._files: dict[tuple[int, str], list[str]] = defaultdict(list)
        self._counts = Counter[str]()

    def add(self, remark: str, file: str, count: int = 1, level: int = logging.WARNING) -> None:
        self._files[level, remark].append(file)
        self._counts[remark] += count

    def tell(self) -> None:
        """Give a notice for each remark, such as `skipped as empty: a, b, c and 2 more`."""
        for (level, remark), files in self._files.items():
            more = f" and {len(files) - _MOST_NAMES:,} more" * (len(files) > _MOST_NAMES)
            text = remark.replace("{count}", f"{self._counts[remark]:,}")
            notices.log(level, text.replace("{files}", ", ".join(files[:_MOST_NAMES]) + more))
