"""Telling the user what a rename left. Source code is searched after the answer, so that nobody waits for it."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

from lsprotocol import types

from skill_lsp.lsp.connection import Connection
from skill_lsp.lsp.root import Root
from skill_lsp.lsp.slices import Pause
from skill_lsp.model.quoting import one_line
from skill_lsp.model.spelling import count
from skill_lsp.model.text import to_units
from skill_lsp.refactor.leftovers import Leftover, OldNames
from skill_lsp.refactor.trial import Trial

_MOST_LISTED = 1000
_MOST_IN_A_MESSAGE = 10
_searches: set[asyncio.Task[None]] = set()
"""The event loop holds its tasks only weakly."""


def find_leftovers(connection: Connection, root: Root, trial: Trial) -> Callable[[], None]:
    """Returns what searches the rest and tells the user, to be called once the edit is given out."""
    names = OldNames(trial)
    if not names.words:
        return lambda: None
    found, others = list(islice(names.in_searched_files(), _MOST_LISTED + 1)), names.other_files()

    async def search_and_send() -> None:
        pause = Pause()
        for path in others:
            if len(found) > _MOST_LISTED:
                break
            moved = trial.moved(path)
            found.extend(islice(names.in_text(moved, _text_of(root, path, moved)), _MOST_LISTED + 1))
            await pause()
        if found:
            _send(connection, root, names.words[-1], sorted(found))

    def report() -> None:
        _searches.add(task := asyncio.create_task(search_and_send()))
        task.add_done_callback(_searches.discard)

    return report


def _text_of(root: Root, *places: str) -> str:
    """The editor may or may not have moved the file by now."""
    for path in places:
        source = root.project.overlay.sources.get(path) or root.project.disk.glance(path)
        if not source.fault:
            return source.text
    return ""


def _send(connection: Connection, root: Root, name: str, found: list[Leftover]) -> None:
    amount = f"over {_MOST_LISTED:,} places" if len(found) > _MOST_LISTED else count(len(found), "place")
    message = one_line(
        f"The rename leaves {name} in {amount} that may mean something else or lie in source code."
    )
    found = found[:_MOST_LISTED]
    if connection.client_offers("leftovers"):
        locations = [_location(root, each) for each in found]
        connection.protocol.notify("skill-lsp/leftovers", {"message": message, "locations": locations})
        return
    places = list(dict.fromkeys(one_line(f"{each.path}:{each.range.line + 1}") for each in found))
    shown = _listed(message, places[:_MOST_IN_A_MESSAGE])
    if len(places) > _MOST_IN_A_MESSAGE:
        shown += "\nThe server's log has them all."
        connection.window_log_message(
            types.LogMessageParams(types.MessageType.Warning, _listed(message, places))
        )
    connection.window_show_message(types.ShowMessageParams(types.MessageType.Warning, shown))


def _listed(message: str, places: Iterable[str]) -> str:
    return "\n".join([f"skill-lsp: {message}", *places])


def _location(root: Root, leftover: Leftover) -> dict[str, Any]:
    line, column, _, end_column = leftover.range
    start, end = (
        {"line": line, "character": to_units(leftover.line, each, root.encoding)}
        for each in (column, end_column)
    )
    return {
        "uri": root.uri(leftover.path),
        "range": {"start": start, "end": end},
        "text": one_line(leftover.line.strip(), 200),
    }
