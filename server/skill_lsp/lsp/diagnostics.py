"""Pushing findings: everything for open files, errors and warnings for closed ones, and only what differs."""

from __future__ import annotations

from lsprotocol import types

from skill_lsp.engine.accepting import configured_baseline, not_accepted
from skill_lsp.lsp.connection import Connection
from skill_lsp.lsp.crossing_findings import crossing_results
from skill_lsp.lsp.crossings import Roots
from skill_lsp.lsp.root import Place, Root
from skill_lsp.model.findings import LOUD, SEVERITIES, Finding
from skill_lsp.model.settings import CONFIG_FILE

SOURCE = "skill-lsp"


def to_diagnostic(root: Root, finding: Finding) -> types.Diagnostic:
    related = [
        types.DiagnosticRelatedInformation(types.Location(root.uri(path), root.range(path, place)), message)
        for path, place, message in finding.related
    ]
    return types.Diagnostic(
        range=root.range(finding.path, finding.range),
        message=finding.message,
        severity=types.DiagnosticSeverity(SEVERITIES.index(finding.severity) + 1),
        code=finding.rule,
        source=SOURCE,
        related_information=related or None,
    )


class Publisher:
    def __init__(self, connection: Connection, root: Root, roots: Roots) -> None:
        self._roots = roots
        self._connection = connection
        self._root = root
        self._shown: dict[str, dict[str, list[Finding]]] = {}
        """By path and URI: the findings that the client now shows."""
        self._baseline = configured_baseline(root.view)

    def publish(self, path: str, findings: list[Finding] | None = None) -> None:
        root, tabs = self._root, self._root.tabs(path)
        findings = self._to_show(path, findings)
        is_awaited = path in root.unanswered
        root.unanswered.discard(path)
        before = self._shown.pop(path, {})
        # A tab that is behind keeps the findings that fit its own text.
        now = {
            uri: before.get(uri, []) if root.is_behind(path, uri) else findings
            for uri in tabs or [root.uri(path)]
        }
        for uri in before.keys() - now.keys():
            self._send(uri, [], None)
        for uri, found in now.items():
            if not root.is_behind(path, uri) and (is_awaited or found != before.get(uri, [])):
                self._send(uri, found, tabs[uri].version if tabs else None)
        if shown := {uri: found for uri, found in now.items() if found}:
            self._shown[path] = shown

    def _to_show(self, path: str, findings: list[Finding] | None) -> list[Finding]:
        root = self._root
        if findings is None:
            findings = root.project.mistakes if path == CONFIG_FILE else root.workspace.findings.get(path, [])
        findings = not_accepted(root.view, findings)
        if path in root.buffers:
            across = crossing_results(self._roots, Place(root, path))
            findings = findings + [result.finding for result in across]
        elif findings:
            is_shown = path == CONFIG_FILE or root.shows(path)
            is_ours = is_shown and self._roots.root_at(root.project.disk.absolute(path)) is root
            findings = [each for each in findings if is_ours and each.severity in LOUD and not each.vendored]
        return [finding for finding in findings if finding.severity in self._connection.shown_severities]

    def follow_baseline(self) -> None:
        """A changed baseline changes no finding, only which of them are shown."""
        before, self._baseline = self._baseline, configured_baseline(self._root.view)
        if before is not self._baseline:
            old, new = before.by_path, self._baseline.by_path
            for path in sorted(old.keys() | new.keys()):
                if old.get(path) != new.get(path):
                    self.publish(path)

    def publish_folders(self) -> None:
        found = {finding.path: [finding] for finding in self._root.workspace.folder_findings()}
        known = self._root.workspace.findings
        for path in {*found, *(path for path in self._shown if path not in known and path != CONFIG_FILE)}:
            self.publish(path, found.get(path, []))

    def clear(self) -> None:
        for by_uri in self._shown.values():
            for uri in by_uri:
                self._send(uri, [], None)
        self._shown = {}

    def counts(self) -> dict[str, int]:
        by_file = (max(by_uri.values(), key=len) for by_uri in self._shown.values())
        severities = [finding.severity for findings in by_file for finding in findings]
        return {"errors": severities.count("error"), "warnings": severities.count("warning")}

    def _send(self, uri: str, findings: list[Finding], version: int | None) -> None:
        diagnostics = [to_diagnostic(self._root, finding) for finding in findings]
        self._connection.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(uri, diagnostics, version)
        )
