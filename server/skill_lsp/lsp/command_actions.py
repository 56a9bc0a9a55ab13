"""Code actions as bare commands, for a client that takes no literals."""

from __future__ import annotations

import itertools
from typing import NamedTuple

from lsprotocol import types

from skill_lsp.lsp.connection import Connection
from skill_lsp.lsp.root import Root
from skill_lsp.lsp.transport import RefusalError

LITERALS = "text_document.code_action.code_action_literal_support"
APPLY_FIX = "skill-lsp.applyFix"
"""Takes the number that the server gave a fix when it offered it."""

_MOST_OFFERS_KEPT = 200


class _Offer(NamedTuple):
    root: Root
    revision: int
    title: str
    edit: types.WorkspaceEdit


class CommandActions:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._numbers = itertools.count(1)
        self._offers: dict[int, _Offer] = {}

        @connection.command(APPLY_FIX)
        async def apply_fix(number: int) -> None:
            await self._apply(number)

    def as_commands(self, root: Root, actions: list[types.CodeAction]) -> list[types.Command]:
        """An edit is left out for a client that cannot be asked to apply one."""
        commands = []
        for action in actions:
            if action.command:
                commands.append(action.command)
            elif action.edit and self._connection.client_can("workspace.apply_edit"):
                number = next(self._numbers)
                self._offers[number] = _Offer(root, root.revision, action.title, action.edit)
                self._offers.pop(number - _MOST_OFFERS_KEPT, None)
                commands.append(types.Command(action.title, APPLY_FIX, arguments=[number]))
        return commands

    async def _apply(self, number: int) -> None:
        offer = self._offers.pop(number, None)
        if offer:
            offer.root.sync()
        if not offer or offer.revision != offer.root.revision:
            raise RefusalError("The text has changed since that fix was offered. Ask for it again.")
        await self._connection.workspace_apply_edit_async(
            types.ApplyWorkspaceEditParams(offer.edit, offer.title)
        )
