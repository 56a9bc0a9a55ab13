"""What `.skill-lsp.yaml` says, through its mistakes."""

from __future__ import annotations

from skill_lsp.db.view import View
from skill_lsp.engine.configuration import Configuration, doubts_about, read_configuration
from skill_lsp.model.findings import Finding, Severity
from skill_lsp.model.settings import CONFIG_FILE
from skill_lsp.syntax.data.nodes import Fault

CONFIG_MISTAKE = "configuration"
"""Stands for a rule's ID in findings about the configuration."""


class SettingsFile:
    def __init__(self) -> None:
        self.configuration = Configuration()
        self.mistakes: list[Finding] = []
        """Errors, and warnings about what is valid but doubtful."""
        self._last_good = Configuration()

    def read(self, view: View) -> None:
        """Beside a mistake the good entries apply, over the last reading without one: the user may be mid-word."""
        if not view.exists(CONFIG_FILE):
            self.configuration = self._last_good = Configuration()
            self.mistakes = []
            return
        document = view.document(CONFIG_FILE)
        good_entries, faults = read_configuration(document)
        if not faults:
            self._last_good = good_entries
        self.configuration = good_entries.laid_over(self._last_good)
        self.mistakes = _findings(view, faults, "error") + _findings(view, doubts_about(document), "warning")

    def faults_of_baseline(self, view: View) -> list[Finding]:
        if "baseline" not in self.configuration.values:
            return []
        from skill_lsp.engine.accepting import configured_baseline

        if not (fault := configured_baseline(view).fault):
            return []
        document = view.document(CONFIG_FILE)
        entry = document.data.root.get("baseline")
        return _findings(view, [Fault(entry.span if entry else document.head, fault)], "warning")


def _findings(view: View, faults: list[Fault], severity: Severity) -> list[Finding]:
    lines = view.document(CONFIG_FILE).lines
    return [
        Finding(CONFIG_FILE, lines.range(span), CONFIG_MISTAKE, severity, message) for span, message in faults
    ]
