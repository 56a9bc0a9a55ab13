"""The architecture report as the editor shows it, with the graph of the layers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from skill_lsp.db.view import View
from skill_lsp.index.roles import role_of
from skill_lsp.loading.imports import imports_of
from skill_lsp.model.findings import FindingsByFile
from skill_lsp.model.quoting import one_line
from skill_lsp.packs.gradient.layers import runs_upward
from skill_lsp.packs.gradient.layout import layer_of
from skill_lsp.packs.gradient.lines import length_of
from skill_lsp.packs.gradient.report import build_report, bundles_at, find_bundles
from skill_lsp.packs.gradient.report_text import report_text


def editor_reports(
    view: View, findings: FindingsByFile, path: str, uri_of: Callable[[str], str]
) -> list[dict[str, Any]]:
    """Of the bundles at a path or, as for a README, of all."""
    bundles, entries = find_bundles(view, findings), []
    for bundle in bundles_at(bundles, path) or bundles:
        report = build_report(view, [bundle])
        files = {*bundle.files, *(finding.path for finding in bundle.findings)}
        entries.append(
            {
                "bundle": report["bundle"],
                "text": report_text(report),
                "report": report,
                "graph": _graph(view, bundle.files, uri_of),
                "uris": {one_line(file): uri_of(file) for file in sorted(files)},
            }
        )
    return entries


def _graph(view: View, files: list[str], uri_of: Callable[[str], str]) -> dict[str, Any]:
    roles = {path: role for path in files if layer_of(role := role_of(view, path))}
    return {
        "nodes": [
            {
                "path": one_line(path),
                "uri": uri_of(path),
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
