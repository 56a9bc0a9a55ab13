"""`check --diff`: the fixes as a patch that `git apply` and `patch -p1` take, byte for byte."""

from __future__ import annotations

import re
from difflib import unified_diff
from typing import NamedTuple

from skill_lsp.model import paths
from skill_lsp.model.files import Overlay
from skill_lsp.model.quoting import one_line, printable
from skill_lsp.model.source import LEGACY, Source

_SAVED_FORM = re.compile("(\r|\f|[\udc80-\udcff]+)")


class Patch(NamedTuple):
    text: str
    """Bytes that are not UTF-8 stand as surrogates."""
    caveats: list[str]
    """Where it will not do what `--fix` does."""


def render(overlay: Overlay, prefix: str, for_terminal: bool) -> Patch:
    """`prefix` leads to the workspace. A terminal gets text to read, without carriage returns or stray bytes."""
    parts = [f"create folder {one_line(paths.child(prefix, each))}/\n" for each in sorted(overlay.folders)]
    caveats = []
    # Moves come last, as `patch` reads whatever follows a move's header as part of it.
    for path in sorted(
        {*overlay.sources, *overlay.origins}, key=lambda path: (path in overlay.origins, path)
    ):
        origin = overlay.origins.get(path, path)
        old, new = overlay.base.read(origin), overlay.read(path)
        old_name, new_name = (one_line(paths.child(prefix, each)) for each in (origin, path))
        if (old.encoding, old.bom) != (new.encoding, new.bom):
            parts.append(f"save {new_name} as UTF-8 with no byte order mark\n")
        if origin != path:
            parts.append(f"move {old_name} to {new_name}\n")
            parts.append(
                f"diff --git a/{old_name} b/{new_name}\nrename from {old_name}\nrename to {new_name}\n"
            )
        if old.encoding not in ("utf-8", LEGACY) and not for_terminal:
            caveats.append(f"{new_name} is {old.encoding.upper()}, which a patch cannot hold. Use --fix.")
            continue
        names = "/dev/null" if old.fault else _header("a", old_name), _header("b", new_name)
        texts = [source.text if for_terminal else _as_saved(source) for source in (old, new)]
        shown = _hunks([_masked(text) for text in texts], *names)
        if not for_terminal and shown != _hunks(texts, *names):
            caveats.append(
                f"The patch masks a secret or a control character in {new_name}, so it may not apply."
            )
        parts.append(shown)
    return Patch("".join(parts), caveats)


def _header(side: str, name: str) -> str:
    return f"{side}/{name}\t" if " " in name else f"{side}/{name}"


def _as_saved(source: Source) -> str:
    return "\ufeff" + source.raw if source.bom else source.raw


def _masked(text: str) -> str:
    """`printable` replaces one character for one, so what belongs to the saved form can be put back."""
    masked = list(printable(text))
    for match in _SAVED_FORM.finditer(text):
        masked[match.start() : match.end()] = match[0]
    return "".join(masked)


def _hunks(texts: list[str], old_name: str, new_name: str) -> str:
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in texts)
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"
        for line in unified_diff(old, new, old_name, new_name)
    )
