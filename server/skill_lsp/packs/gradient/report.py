"""The architecture report: a bundle's findings and metrics, in the shape of `schemas/report.schema.json`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from skill_lsp.db.view import View
from skill_lsp.index.roles import role_of
from skill_lsp.model import paths
from skill_lsp.model.findings import LOUD, Finding
from skill_lsp.model.kinds import Kind
from skill_lsp.model.quoting import one_line
from skill_lsp.model.roles import LAYERS
from skill_lsp.model.spelling import count
from skill_lsp.packs.gradient.layout import ALL_LAYERS, MEMBERS, gradient_bundle, layer_of
from skill_lsp.packs.gradient.metrics import measure
from skill_lsp.rules.registry import get_rule, prefix_of

Json = dict[str, Any]

SEVERITIES = ("critical", "warning", "info")
_EFFORTS = ("low", "medium", "high")
_MOST_FILES_NAMED = 3
_UNRESOLVED = ("REF-01", "REF-02", "REF-04", "REF-07", "REF-14")
_VIOLATIONS = {
    **dict.fromkeys(_UNRESOLVED, "reference_not_resolvable"),
    **dict.fromkeys(("GR-01", "REF-07"), "bundle_name_mismatch"),
    **dict.fromkeys(("GR-04", "GR-05"), "reference_style_inconsistent"),
    "GR-06": "command_too_verbose",
    "GR-08": "inline_content_exceeded",
}
_CATEGORIES = {
    **dict.fromkeys(("GR-03", "GR-07", "GR-08", "GR-11", "GR-12"), "layer_boundary"),
    **dict.fromkeys(("GR-04", "GR-05", "GR-09", "GR-14"), "reference"),
    "GR-13": "duplication",
}
_EFFORT_BY_RULE = {
    **dict.fromkeys(("GR-03", "GR-08", "GR-09", "GR-11", "GR-12", "GR-13", "REF-08"), "medium"),
    "GR-10": "high",
}


class Bundle(NamedTuple):
    folder: str
    files: list[str]
    """Its Markdown, with the commands and agents that serve it."""
    findings: list[Finding]
    """Those of its files and of its manifest."""


def find_bundles(view: View, findings: Mapping[str, Sequence[Finding]]) -> list[Bundle]:
    """The Gradient bundles among the checked files."""
    bundles: dict[str, Bundle] = {}
    for path in sorted(findings):
        role = role_of(view, path)
        if role.kind in MEMBERS or role.kind is Kind.PLUGIN:
            if (folder := gradient_bundle(view, role)) is None:
                continue
            bundle = bundles.setdefault(folder, Bundle(folder, [], []))
            bundle.findings.extend(findings[path])
            if role.kind in MEMBERS:
                bundle.files.append(path)
    return [bundles[folder] for folder in sorted(bundles) if bundles[folder].files]


def bundles_at(bundles: list[Bundle], path: str) -> list[Bundle]:
    """Those that a file or folder lies in, or holds a file of."""
    return [
        bundle
        for bundle in bundles
        if paths.is_within(path, bundle.folder) or any(paths.is_within(file, path) for file in bundle.files)
    ]


def label_of(bundle: Bundle) -> str:
    return one_line(bundle.folder or ".")


def build_report(view: View, bundles: list[Bundle]) -> Json:
    """For several bundles: their totals, with each one's own report under `bundles`."""
    files = [path for bundle in bundles for path in bundle.files]
    findings = [finding for bundle in bundles for finding in bundle.findings if _is_relevant(finding)]
    metrics = measure(view, [bundle.files for bundle in bundles])
    issues = [_issue(view, finding) for finding in findings]
    issues += (issue for bundle in bundles if (issue := _ratio_issue(view, bundle)))
    issues.sort(key=lambda issue: SEVERITIES.index(issue["severity"]))
    misplaced = {
        finding.path for finding in findings if "layer_boundary" in map(_CATEGORIES.get, _ids(finding))
    }
    layers = {layer_of(role_of(view, path)) for path in files}
    is_broken = any(rule in (*_UNRESOLVED, "REF-08") for finding in findings for rule in _ids(finding))
    report: Json = {
        "status": "FAIL" if any(issue["severity"] == "critical" for issue in issues) else "PASS",
        "summary": {
            "total_files": len(files),
            "layers_present": [layer for layer in ALL_LAYERS if layer in layers],
            "duplication_ratio": metrics["duplication_ratio"]["value"],
            "reference_integrity": "broken" if is_broken else "valid",
            "layer_compliance": 100 * (len(files) - len(misplaced)) // len(files),
        },
        "issues": issues,
        "metrics": metrics,
        "recommendations": _recommendations(issues),
    }
    report["positive_findings"] = _positive_findings(view, report, findings)
    if len(bundles) == 1:
        return {"bundle": label_of(bundles[0]), **report}
    return report | {"bundles": [build_report(view, [bundle]) for bundle in bundles]}


def _ids(finding: Finding) -> tuple[str, ...]:
    return finding.rule, *finding.also


def _is_relevant(finding: Finding) -> bool:
    """Other packs' advice and style say nothing of the architecture."""
    prefix = prefix_of(finding.rule)
    return finding.severity in LOUD or prefix == "GR" or (prefix == "REF" and finding.severity == "info")


def _issue(view: View, finding: Finding) -> Json:
    rule, (first, _, last, _) = get_rule(finding.rule), finding.range
    repeats_spec = rule.id == "GR-13" and role_of(view, finding.related[0].path).layer == "spec"
    # A rule that the user has turned down to a note does not fail the report.
    is_critical = finding.severity == "error" or (
        finding.severity in LOUD and (rule.id == "GR-08" or repeats_spec)
    )
    lines = f"line {first + 1}" if first == last else f"lines {first + 1}-{last + 1}"
    named = "spec_content_duplicated" if repeats_spec else _VIOLATIONS.get(rule.id)
    return {
        "severity": "critical" if is_critical else "warning" if finding.severity == "warning" else "info",
        "category": _CATEGORIES.get(rule.id, "reference" if prefix_of(rule.id) == "REF" else "structure"),
        "file": one_line(finding.path),
        "location": "entire file" if rule.id in ("GR-06", "GR-09", "GR-10") else lines,
        "violation": named or rule.name.replace("-", "_"),
        "details": finding.message,
        "reference": f"skill-lsp explain {rule.id}",
        "rule": rule.id,
        "line": first + 1,
    }


def _ratio_issue(view: View, bundle: Bundle) -> Json | None:
    ratio = measure(view, [bundle.files])["duplication_ratio"]
    if ratio["status"] == "pass":
        return None
    return {
        "severity": "critical" if ratio["status"] == "fail" else "warning",
        "category": "duplication",
        "file": label_of(bundle),
        "location": "entire bundle",
        "violation": "duplication_ratio_exceeded",
        "details": f"The duplication ratio is {ratio['value']:g}, and the target is {ratio['target']:g}.",
        "reference": "skill-lsp explain GR-13",
        "rule": "GR-13",
    }


def _recommendations(issues: list[Json]) -> list[Json]:
    """One for each rule, at the priority of its worst issue. The quickest come first within a priority."""
    by_rule: dict[str, list[Json]] = {}
    for issue in issues:
        # A delegation with enough consumers is noted, and needs nothing done.
        if (issue["rule"], issue["severity"]) != ("GR-14", "info"):
            by_rule.setdefault(issue["rule"], []).append(issue)
    recommendations: list[Json] = []
    for rule_id, group in by_rule.items():
        rule, files = get_rule(rule_id), list(dict.fromkeys(issue["file"] for issue in group))
        more = len(files) - _MOST_FILES_NAMED
        where = ", ".join(files[:_MOST_FILES_NAMED]) + (f" and {more:,} more" if more > 0 else "")
        recommendations.append(
            {
                "priority": SEVERITIES.index(group[0]["severity"]) + 1,
                "action": f"{rule.remedy} ({count(len(group), 'issue')} in {where})",
                "rationale": rule.rationale,
                "effort": _EFFORT_BY_RULE.get(rule_id, "low"),
                "rule": rule_id,
            }
        )
    return sorted(recommendations, key=lambda each: (each["priority"], _EFFORTS.index(each["effort"])))


def _positive_findings(view: View, report: Json, findings: list[Finding]) -> list[str]:
    """Only what was checked: a rule that is turned off earns no praise."""
    settings, layers = view.settings, report["summary"]["layers_present"]
    unmet = {rule for finding in findings for rule in _ids(finding)} | settings.ignore
    unmet |= {rule for rule, level in settings.rules.items() if level == "off"}
    is_pack_on = settings.packs.get("gradient") != "off"
    claims = (
        ("The bundle has all three layers.", (), set(LAYERS) <= set(layers)),
        ("The bundle's name is the same everywhere.", ("GR-01", "REF-07"), is_pack_on),
        ("Every reference resolves.", _UNRESOLVED, settings.packs.get("core") != "off"),
        ("Imports run down the layers, with no cycle.", ("GR-03", "REF-08"), is_pack_on),
        ("Every command is one import of a prompt.", ("GR-06", "GR-07"), is_pack_on and "commands" in layers),
        ("Prompts hold little content of their own.", ("GR-08", "GR-09"), is_pack_on and "prompts" in layers),
        ("No passage is repeated across files.", ("GR-13",), is_pack_on),
    )
    return [claim for claim, rules, applies in claims if applies and unmet.isdisjoint(rules)]
