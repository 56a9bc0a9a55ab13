"""One root's inventory. An item is worked out again only when something that it rests on has changed."""

from __future__ import annotations

from functools import partial
from typing import Any, NamedTuple

from skill_lsp.db.view import View
from skill_lsp.ide.inventory import Component, component_cost, components, description_of
from skill_lsp.loading.costs import Cost
from skill_lsp.lsp.answers import Topic
from skill_lsp.lsp.root import Root
from skill_lsp.lsp.slices import Pause
from skill_lsp.model.quoting import one_line

INVENTORY = "inventory"

Item = dict[str, Any]


class _Details(NamedTuple):
    description: str
    cost: Cost


class Inventory:
    def __init__(self, root: Root) -> None:
        self._root = root
        self._sent: dict[Component, _Details] = {}
        self._written: dict[Component, tuple[_Details, Item]] = {}
        self._spellings: object = None
        """What the URIs in `_written` depend on."""

    async def items(self) -> list[Item]:
        self._sent = current = await self._read()
        root = self._root
        spellings = {path: buffer.uri for path, buffer in root.buffers.items()}, dict(root.shown_folders)
        known = self._written if spellings == self._spellings else {}
        written, pause = {}, Pause()
        for component, details in current.items():
            if not (pair := known.get(component)) or pair[0] is not details:
                pair = details, self._item(component, details)
                await pause()
            written[component] = pair
        self._written, self._spellings = written, spellings
        return [item for _, item in written.values()]

    async def changed_items(self) -> list[Item] | None:
        """Since they were last sent. None if one has come, gone or been renamed."""
        current, sent = await self._read(), self._sent
        if current.keys() != sent.keys():
            return None
        self._sent = current
        return [self._item(each, details) for each, details in current.items() if details != sent[each]]

    async def _read(self) -> dict[Component, _Details]:
        root, pause = self._root, Pause()
        listed = await root.work_out(lambda: root.answers.keep(Topic(INVENTORY), components))
        if root.refusal:
            return {}
        found = {}
        for component in listed:
            if root.shown_folders and not root.shows(component.path):
                continue
            topic = Topic(INVENTORY, f"{component.kind} {component.path}")
            if not root.answers.has(topic):
                await pause()
                await root.indexed()
            found[component] = root.answers.keep(topic, partial(_details, component=component))
        return found

    def _item(self, component: Component, details: _Details) -> Item:
        def file(path: str, tokens: int) -> dict[str, Any]:
            return {"uri": self._root.uri(path), "path": one_line(path), "tokens": tokens}

        return {
            "kind": component.kind,
            "name": component.name,
            **file(component.path, details.cost.own),
            "description": details.description,
            "totalTokens": details.cost.total,
            "loads": [file(*load) for load in details.cost.loads.items()],
        }


def _details(view: View, component: Component) -> _Details:
    return _Details(description_of(view, component), component_cost(view, component))
