"""Wording and layout that the texts of `context` share."""

from __future__ import annotations

import shutil
import sys
import textwrap

from skill_lsp.cli.terminal import paint, width_of
from skill_lsp.hosts.entries import Cause, Entry, Loads, Reason
from skill_lsp.loading.plan import LoadPlan
from skill_lsp.model.quoting import one_line

FOOTNOTE = "Tokens are estimates. Your home folder is not read, so what you keep there is not shown."
_FAULTS = {
    Cause.HIDDEN: "hidden", Cause.NAME_TAKEN: "hidden", Cause.DISABLED: "off", Cause.MISPLACED: "misplaced",
    Cause.OVER_BUDGET: "no room", Cause.TOO_DEEP: "too deep", Cause.STOPS_HOST: "fatal", Cause.EMPTY: "empty",
    Cause.DUPLICATE: "copy",
}  # fmt: skip
_UNREMARKABLE = (
    Cause.FOREIGN, Cause.NOT_INSTALLED, Cause.OTHER_FOLDER, Cause.IMPORTER_NOT_LOADED, Cause.NO_IMPORTS,
)  # fmt: skip
NOT_READ = "-"
_NARROWEST_REMARK = 30


def starting_point(plan: LoadPlan) -> str:
    place = f"started in {one_line(plan.folder)}" if plan.folder else "started at the root"
    return f"{place}, after reading {one_line(plan.touching)}" if plan.touching else place


def is_unremarkable(entry: Entry) -> bool:
    """It does not load, and nobody would expect it to."""
    return entry.loads is Loads.NEVER and entry.reason.cause in _UNREMARKABLE


def when_loaded(entry: Entry) -> str:
    return "touched" if entry.is_touched else entry.loads.value.replace("-", " ")


def verdict(entry: Entry) -> tuple[str, str]:
    """A word or two, and the style to paint them in."""
    if is_unremarkable(entry):
        return NOT_READ, "dim"
    if entry.loads is Loads.NEVER:
        return _FAULTS.get(entry.reason.cause, "dropped"), "warning"
    word = when_loaded(entry)
    if entry.cut:
        return f"{word}, cut", "warning"
    return word, "good" if entry.tokens else ""


def sentence(reason: Reason) -> str:
    return one_line(reason.text) + ("" if reason.is_confirmed else " (Unconfirmed.)")


def shown_path(entry: Entry) -> str:
    return one_line(entry.path if entry.seen_as == entry.path else f"{entry.seen_as} → {entry.path}")


def padded(text: str, width: int, style: str = "") -> str:
    return painted(text, style) + " " * (width - width_of(text))


def painted(text: str, style: str) -> str:
    return paint(text, style) if style and text else text


def wrapped(text: str, indent: int, style: str = "") -> str:
    """For text that starts in the column `indent`. In a pipe it stays on one line, for the sake of `grep`."""
    room = shutil.get_terminal_size().columns - indent
    if not sys.stdout.isatty() or room < _NARROWEST_REMARK:
        return painted(text, style)
    lines = textwrap.wrap(text, room, break_long_words=False, break_on_hyphens=False)
    return ("\n" + " " * indent).join(painted(line, style) for line in lines)
