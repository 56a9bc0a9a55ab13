"""The expanded prompt and the inventory, for clients' own views."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from skill_lsp.ide.inventory import Component, component_cost, components, description_of
from skill_lsp.loading.rendering import render
from skill_lsp.lsp.root import Pause, Root
from skill_lsp.lsp.transport import RefusalError
from skill_lsp.model.quoting import one_line
from skill_lsp.rules.registry import fillers

if TYPE_CHECKING:
    from skill_lsp.lsp.server import Server


def register(server: Server) -> None:
    @server.feature("skill-lsp/render")
    async def render_prompt(params: Any) -> dict[str, str]:
        if not (place := await server.indexed_file(str(getattr(params, "uri", "")))):
            raise RefusalError("Only a file of an open workspace can be expanded.")
        if fault := place.document.fault:
            raise RefusalError(one_line(f"{place.path} {fault}."))
        filled = (filler.preview(place.view, place.path) for filler in fillers())
        return {"text": (next(filter(None, filled), None) or render(place.view, place.path)).text}

    @server.feature("skill-lsp/inventory")
    async def inventory(_: Any) -> dict[str, list[dict[str, Any]]]:
        items, pause = {}, Pause()
        for root in server.roots:
            await root.indexed()
            for component in components(root.view) if not root.refusal else ():
                if root.shows(component.path) or not root.shown_folders:
                    items[component.kind, root.uri(component.path)] = _item(root, component)
                await pause()
        return {"items": list(items.values())}


def _item(root: Root, component: Component) -> dict[str, Any]:
    def file(path: str, tokens: int) -> dict[str, Any]:
        return {"uri": root.uri(path), "path": one_line(path), "tokens": tokens}

    cost = component_cost(root.view, component)
    return {
        "kind": component.kind,
        "name": component.name,
        **file(component.path, cost.own),
        "description": description_of(root.view, component),
        "totalTokens": cost.total,
        "loads": [file(*load) for load in cost.loads.items()],
    }
