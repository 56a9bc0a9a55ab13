"""Gradient architecture: specs, context and prompts in layers, behind thin commands."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from skill_lsp.db.facts import Facts
from skill_lsp.db.view import View
from skill_lsp.model.findings import FindingsByFile
from skill_lsp.packs.gradient.layout import MEMBERS, gradient_bundle
from skill_lsp.rules.api import File
from skill_lsp.rules.pack import Pack, Subcommand

if TYPE_CHECKING:
    from skill_lsp.rules.commands import Command


def _facts(file: File) -> Facts:
    facts: Facts = {}
    # Any agent file can be a consumer of a load command, in a bundle or not.
    if any(found.reference.form == "slash" for found in file.references):
        from skill_lsp.packs.gradient.consumers import consumer_facts

        facts |= consumer_facts(file)
    if file.kind in MEMBERS and (bundle := gradient_bundle(file.view, file.role)) is not None:
        from skill_lsp.packs.gradient.fingerprints import fingerprint_facts
        from skill_lsp.packs.gradient.import_forms import form_facts

        facts |= fingerprint_facts(file, bundle) | form_facts(file, bundle)
    return facts


def _is_in_bundle(file: File) -> bool:
    return gradient_bundle(file.view, file.role) is not None


def _reports(
    view: View, findings: FindingsByFile, path: str, uri_of: Callable[[str], str]
) -> list[dict[str, Any]]:
    from skill_lsp.packs.gradient.editor_report import editor_reports

    return editor_reports(view, findings, path, uri_of)


def _report_command() -> Command:
    from skill_lsp.packs.gradient import report_command

    return report_command


PACK = Pack(
    "gradient",
    "Layered bundles. On where a bundle has at least two of `spec/`, `context/` and `prompts/`.",
    modules=("structure", "layers", "import_style", "commands", "prompts", "duplication", "delegation"),
    detect=_is_in_bundle,
    keeps_thin=_is_in_bundle,
    facts=_facts,
    reports=_reports,
    commands=(Subcommand("report", "Print the architecture report of Gradient bundles", _report_command),),
)
