"""What differs between operating systems. Tests set `IS_WINDOWS` to take the other branch."""

from __future__ import annotations

import os
import time
from functools import cache

from skill_lsp.model import paths

IS_WINDOWS = os.name == "nt"

UNSURE = "?"
# A change within the file system's clock resolution leaves the times as they were. FAT's is 2 s.
_CLOCK_RESOLUTION_NS = 2_000_000_000
_JUNCTION_TAG = 0xA0000003
_STANDARD_OUTPUT = -11
_OBEYS_ESCAPE_SEQUENCES = 0x4


def status_of(absolute: str) -> str:
    """Size, times and inode; empty if nothing is there; `UNSURE` if a further change could leave it the same."""
    try:
        return describe_status(os.lstat(absolute))
    except (OSError, ValueError):
        return ""


def describe_status(status: os.stat_result) -> str:
    # On Windows `st_ctime` is the time of creation, so a write shows only in `st_mtime`.
    now, written, changed = time.time_ns(), status.st_mtime_ns, status.st_ctime_ns
    if abs(now - changed) < _CLOCK_RESOLUTION_NS or abs(now - written) < _CLOCK_RESOLUTION_NS:
        return UNSURE
    return f"{status.st_size}.{written}.{changed - written}.{status.st_ino}"


def is_link(absolute: str) -> bool:
    """A symlink, or a junction, which Python takes for a plain folder."""
    try:
        return os.path.islink(absolute) or (IS_WINDOWS and _is_junction(os.lstat(absolute)))
    except (OSError, ValueError):
        return False


def is_link_entry(entry: os.DirEntry[str]) -> bool:
    return entry.is_symlink() or (IS_WINDOWS and _is_junction(entry.stat(follow_symlinks=False)))


def _is_junction(status: os.stat_result) -> bool:
    """Other reparse points, such as OneDrive's placeholders, lead nowhere else."""
    return getattr(status, "st_reparse_tag", 0) == _JUNCTION_TAG


def from_here(absolute: str) -> str:
    """As the user would type it. No relative path leads to another drive."""
    try:
        return os.path.relpath(absolute)
    except ValueError:
        return absolute


def as_on_disk(absolute: str) -> str:
    """An existing path as the folders list it. macOS finds a file in any letter case, and with accents in any form."""
    folder, name = os.path.split(absolute)
    if not name:
        return absolute
    folder = as_on_disk(folder)
    may_differ = not name.isascii() or os.path.lexists(os.path.join(folder, name.swapcase()))
    try:
        names = os.listdir(folder) if may_differ else [name]
    except OSError:
        names = [name]
    if name not in names:
        name = next((other for other in names if paths.fold(other) == paths.fold(name)), name)
    return os.path.join(folder, name)


@cache
def terminal_shows_colour() -> bool:
    """Windows 10's console prints escape sequences as text until it is told otherwise, and older ones always do."""
    if not IS_WINDOWS:
        return True
    import ctypes

    kernel = ctypes.windll.kernel32  # type: ignore[attr-defined, unused-ignore]
    handle, mode = kernel.GetStdHandle(_STANDARD_OUTPUT), ctypes.c_ulong()
    if not kernel.GetConsoleMode(handle, ctypes.byref(mode)):
        return False
    return bool(kernel.SetConsoleMode(handle, mode.value | _OBEYS_ESCAPE_SEQUENCES))
