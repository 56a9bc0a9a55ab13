"""`skill-lsp/report`: the architecture report of Gradient bundles, with the graph of their layers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from skill_lsp.db.view import CHECK
from skill_lsp.index.roles import role_of
from skill_lsp.loading.imports import imports_of
from skill_lsp.lsp.root import Root
from skill_lsp.lsp.transport import RefusalError
from skill_lsp.model.quoting import one_line
from skill_lsp.rules.gradient_layout import layer_of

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
            reports += _reports(root, place.path if place else "")
        return {"reports": reports}


def _reports(root: Root, path: str) -> list[dict[str, Any]]:
    """Of the bundles at a path or, as for a README, of all."""
    # Imported late, so that a workspace with no bundle never loads the pack.
    from skill_lsp.packs.gradient.report import build_report, bundles_at, find_bundles
    from skill_lsp.packs.gradient.report_text import report_text

    bundles, entries = find_bundles(root.view, root.workspace.findings), []
    for bundle in bundles_at(bundles, path) or bundles:
        report = build_report(root.view, [bundle])
        graph = _graph(root, bundle.files)
        entries.append(
            {"bundle": report["bundle"], "text": report_text(report), "report": report, "graph": graph}
        )
    return entries


def _graph(root: Root, files: list[str]) -> dict[str, Any]:
    from skill_lsp.packs.gradient.layers import runs_upward
    from skill_lsp.packs.gradient.lines import length_of

    view = root.view
    roles = {path: role for path in files if layer_of(role := role_of(view, path))}
    return {
        "nodes": [
            {
                "path": one_line(path),
                "uri": root.uri(path),
                "layer": layer_of(role),
                "lines": length_of(view.document(path)),
            }
            for path, role in roles.items()
        ],
        "edges": [
            {"from": one_line(path), "to": one_line(target), "violation": runs_upward(role, roles[target])}
            for path, role in roles.items()
            for target in imports_of(view, path)
            if target in roles
        ],
    }
