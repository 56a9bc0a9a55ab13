"""What differs between operating systems. Tests set `IS_WINDOWS` to take the other branch."""

from __future__ import annotations

import os
import time

IS_WINDOWS = os.name == "nt"

UNSURE = "?"
# A change within the file system's clock resolution leaves the times as they were. FAT's is 2 s.
_CLOCK_RESOLUTION_NS = 2_000_000_000


def status_of(absolute: str) -> str:
    """Size, times and inode; empty if nothing is there; `UNSURE` if a further change could leave it the same."""
    try:
        status = os.lstat(absolute)
    except (OSError, ValueError):
        return ""
    if abs(time.time_ns() - status.st_ctime_ns) < _CLOCK_RESOLUTION_NS:
        return UNSURE
    return f"{status.st_size:x}.{status.st_mtime_ns:x}.{status.st_ctime_ns:x}.{status.st_ino:x}"
