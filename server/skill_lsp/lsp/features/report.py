"""`skill-lsp/report`: the reports that packs make of a workspace."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from skill_lsp.db.stages import CHECK
from skill_lsp.lsp.answers import Topic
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
            await root.indexed(CHECK)
            if root.refusal:
                raise RefusalError(root.refusal)
            root.answers.follow_everything(Topic("report"))
            for pack in packs():
                if pack.reports:
                    reports += pack.reports(
                        root.view, root.workspace.findings, place.path if place else "", root.uri
                    )
        return {"reports": reports}
