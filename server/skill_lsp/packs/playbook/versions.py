"""Version numbers such as `1.2.0`, and ranges such as `>=1.2 <2`, `^1.2` or `1.x`."""

from __future__ import annotations

import re

VERSION = r"v?(\d{1,9}(?:\.\d{1,9}){0,2})(?:[-+][\w.+-]+)?"
_BOUND = r"(>=|<=|[<>=^~]?)v?(\d{1,9}(?:\.\d{1,9}){0,2})(?:\.[x*]){0,2}"

Version = tuple[int, ...]


def parse_version(text: str) -> Version | None:
    """Always three numbers. A suffix such as `-beta` is allowed and plays no part."""
    match = re.fullmatch(VERSION, text, re.ASCII)
    return (*map(int, match[1].split(".")), 0, 0)[:3] if match else None


def parse_range(text: str) -> list[tuple[str, Version]] | None:
    """The bounds that must all hold."""
    words = re.sub(r"(?<=[<>=^~]) +", "", text).replace(",", " ").split()
    matches = [re.fullmatch(_BOUND, word, re.ASCII) for word in words if word != "*"]
    bounds = [(match[1], tuple(map(int, match[2].split(".")))) for match in matches if match]
    return bounds if len(bounds) == len(matches) else None


def in_range(version: Version, bounds: list[tuple[str, Version]]) -> bool:
    return all(_holds(version[: len(bound)], sign, bound) for sign, bound in bounds)


def _holds(version: Version, sign: str, bound: Version) -> bool:
    if sign in ("^", "~"):
        fixed = 2 if sign == "~" else next((at + 1 for at, part in enumerate(bound) if part), len(bound))
        return version >= bound and version[:fixed] == bound[:fixed]
    return ("<" if version < bound else ">" if version > bound else "=") in (sign or "=")
