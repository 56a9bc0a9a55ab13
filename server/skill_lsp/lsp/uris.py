"""File URIs, in the spellings that clients use."""

from __future__ import annotations

import os
import re
from urllib.parse import quote, unquote, urlsplit


def to_path(uri: str, windows: bool = os.name == "nt") -> str | None:
    """None for what is no file, such as `untitled:`."""
    try:
        parts = urlsplit(uri.replace("#", "%23").replace("?", "%3F"))
    except ValueError:
        return None
    path = unquote(parts.path, errors="surrogateescape")
    if parts.scheme != "file" or not path.startswith("/") or "\0" in path:
        return None
    if windows and re.fullmatch(r"[A-Za-z]:", drive := unquote(parts.netloc)):
        path = drive.upper() + path
    elif parts.netloc not in ("", "localhost"):
        path = f"//{parts.netloc}{path}"
    elif windows and re.match(r"/[A-Za-z]:", path):
        path = path[1].upper() + path[2:]
    return path.replace("/", "\\") if windows else path


def from_path(path: str, windows: bool = os.name == "nt") -> str:
    if windows:
        path = path.replace("\\", "/")
        if path.startswith("//"):
            return "file:" + quote(path, errors="surrogateescape")
        return f"file:///{path[:2].lower()}{quote(path[2:], errors='surrogateescape')}"
    return "file://" + quote(path, errors="surrogateescape")


def to_unfollowed_path(uri: str) -> str | None:
    """The real path of an entry, which may itself be a symlink."""
    if not (absolute := to_path(uri)):
        return None
    folder, name = os.path.split(os.path.normpath(absolute))
    return os.path.join(os.path.realpath(folder), name)
