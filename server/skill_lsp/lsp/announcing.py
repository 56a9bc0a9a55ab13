"""`skill-lsp/changed`: which of the answers that a client was given are out of date."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable, Sequence

from skill_lsp.lsp.answers import Topic
from skill_lsp.lsp.connection import Connection
from skill_lsp.lsp.inventory import INVENTORY, Inventory, Item
from skill_lsp.lsp.root import Root

CAPABILITY = "changes"

_PAUSE_SECONDS = 0.3
_MOST_PAUSES_AWAITED = 10


async def announce_changes(connection: Connection, root: Root, inventory: Inventory) -> None:
    """Once the typing pauses. Items of the inventory come with the news, so that it need not be asked for."""
    for _ in range(_MOST_PAUSES_AWAITED):
        revision = root.revision
        await asyncio.sleep(_PAUSE_SECONDS)
        if root.revision == revision:
            break
    outdated, root.answers.outdated = root.answers.outdated, set()
    topics = {topic for topic in outdated if topic.request != INVENTORY}
    items = await inventory.changed_items() if topics != outdated else []
    if items is None:
        topics.add(Topic(INVENTORY))
    announce(connection, topics, items or [])


def announce(connection: Connection, topics: Iterable[Topic], items: Sequence[Item] = ()) -> None:
    requests = [{"request": request, "uri": uri or None} for request, uri in sorted(topics)]
    if (requests or items) and connection.client_offers(CAPABILITY):
        connection.protocol.notify("skill-lsp/changed", {"outdated": requests, "items": items})
