"""The expanded prompt and the inventory, for clients' own views."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from skill_lsp.db.view import View
from skill_lsp.loading.rendering import render
from skill_lsp.lsp.answers import Topic
from skill_lsp.lsp.transport import RefusalError
from skill_lsp.model.quoting import one_line
from skill_lsp.rules.registry import fillers

if TYPE_CHECKING:
    from skill_lsp.lsp.server import Server


def register(server: Server) -> None:
    @server.feature("skill-lsp/render")
    async def render_prompt(params: Any) -> dict[str, str]:
        uri = str(getattr(params, "uri", ""))
        if not (place := await server.indexed_file(uri)):
            raise RefusalError("Only a file of an open workspace can be expanded.")
        return {"text": await place.root.followed(Topic("render", uri), lambda view: _text(view, place.path))}

    @server.feature("skill-lsp/inventory")
    async def inventory(_: Any) -> dict[str, list[dict[str, Any]]]:
        items = [item for worker in list(server.workers.values()) for item in await worker.inventory.items()]
        return {"items": list({(item["kind"], item["uri"]): item for item in items}.values())}


def _text(view: View, path: str) -> str:
    if fault := view.document(path).fault:
        raise RefusalError(one_line(f"{path} {fault}."))
    filled = (filler.preview(view, path) for filler in fillers())
    return (next(filter(None, filled), None) or render(view, path)).text
