"""Workspace paths: relative to the root, with forward slashes. The root itself is ""."""

from __future__ import annotations

import posixpath
import unicodedata
from collections.abc import Iterator

MARKDOWN_SUFFIXES = (".md", ".mdc", ".markdown", ".cursorrules")
WINDOWS_PROGRAM_SUFFIXES = (".cmd", ".bat", ".ps1", ".exe")


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def name(path: str) -> str:
    return path.rpartition("/")[2]


def suffix(path: str) -> str:
    return posixpath.splitext(path)[1]


def stem(path: str) -> str:
    return posixpath.splitext(name(path))[0]


def child(folder: str, rest: str) -> str:
    return f"{folder}/{rest}" if folder else rest


def join(folder: str, written: str) -> str | None:
    """Follow a written relative path from a folder. None if it leaves the workspace."""
    path = child(folder, written.lstrip("/"))
    if _is_plain(path):
        return path
    path = posixpath.normpath(path or ".")
    if path == ".." or path.startswith("../"):
        return None
    return "" if path == "." else path


def _is_plain(path: str) -> bool:
    """Whether it has no empty part, `.` or `..`."""
    between = f"/{path}/"
    return "//" not in between and "/./" not in between and "/../" not in between


def ancestors(path: str) -> Iterator[str]:
    """The folders above a path, nearest first, ending with the root."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def descent(path: str) -> list[str]:
    """The way down to a path: `a`, `a/b`, `a/b/c`."""
    return [part for part in (path, *ancestors(path)) if part][::-1]


def is_within(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(folder + "/")


def relative(path: str, folder: str) -> str:
    if not folder or path.startswith(f"{folder}/"):
        rest = path[len(folder) :].removeprefix("/")
        if _is_plain(rest):
            return rest
    return posixpath.relpath("/" + path, "/" + folder)


def shared_depth(first: str, second: str) -> int:
    """How many leading parts two paths share."""
    if first[:1] != second[:1]:
        return 0
    depth = 0
    for one, other in zip(first.split("/"), second.split("/"), strict=False):
        if one != other:
            break
        depth += 1
    return depth


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN_SUFFIXES)


def is_device_name(name: str) -> bool:
    """Windows can hold no file or folder of such a name, whatever its suffix."""
    stem = name.partition(".")[0].rstrip(" ").lower()
    is_port = len(stem) == 4 and stem[:3] in ("com", "lpt") and stem[3] in "123456789¹²³"
    return is_port or stem in ("con", "prn", "aux", "nul", "conin$", "conout$")


def fold(path: str) -> str:
    """The same for all spellings that differ only in letter case, or in how an accent is composed."""
    return path.lower() if path.isascii() else unicodedata.normalize("NFC", path).lower()
