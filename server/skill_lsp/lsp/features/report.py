"""`skill-lsp/report`: the reports that packs make of a workspace."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from skill_lsp.db.stages import CHECK
from skill_lsp.lsp.answers import Topic
from skill_lsp.lsp.root import Root
from skill_lsp.lsp.transport import RefusalError
from skill_lsp.rules.registry import packs

if TYPE_CHECKING:
    from skill_lsp.lsp.server import Server


def register(server: Server) -> None:
    @server.feature("skill-lsp/report")
    async def report(params: Any) -> dict[str, Any]:
        uri = getattr(params, "uri", None)
        place = server.place(uri) if isinstance(uri, str) else None
        reports = []
        for root in [place.root] if place else server.roots:
            reports += await root.work_out(partial(_reports, root, place.path if place else ""), CHECK)
            root.answers.follow_everything(Topic("report"))
        return {"reports": reports}


def _reports(root: Root, path: str) -> list[Any]:
    if root.refusal:
        raise RefusalError(root.refusal)
    makers = [pack.reports for pack in packs() if pack.reports]
    return [report for make in makers for report in make(root.view, root.workspace.findings, path, root.uri)]
