"""The report's metrics, each against its target."""

from __future__ import annotations

from typing import Any

from skill_lsp.db.view import View
from skill_lsp.index.roles import role_of
from skill_lsp.model.settings import Threshold
from skill_lsp.packs.gradient.commands import COMMAND_LINES
from skill_lsp.packs.gradient.duplication import RATIO_FAILURE, RATIO_TARGET, RATIO_WARNING
from skill_lsp.packs.gradient.fingerprints import statement_words
from skill_lsp.packs.gradient.layout import layer_of
from skill_lsp.packs.gradient.lines import body_lines, length_of, reference_count
from skill_lsp.packs.gradient.prompts import DENSITY, DENSITY_FAILURE

Metric = dict[str, Any]

NOT_ASSESSED = "not assessed"


def measure(view: View, bundles: list[list[str]]) -> dict[str, Metric]:
    """Over the files of one or more bundles."""
    layers = {path: layer_of(role_of(view, path)) for files in bundles for path in files}
    return {
        "duplication_ratio": _duplication(view, bundles),
        "reference_density_prompts": _density(view, [path for path in layers if layers[path] == "prompts"]),
        "specs_completeness": {"value": None, "target": 100, "status": NOT_ASSESSED},
        "command_file_size": _command_size(view, [path for path in layers if layers[path] == "commands"]),
    }


def _limit(view: View, threshold: Threshold) -> float:
    return view.settings.thresholds.get(threshold.name, threshold.default)


def _duplication(view: View, bundles: list[list[str]]) -> Metric:
    """Prose lines over distinct prose lines. What two bundles share is no repeat: each is installed alone."""
    total = distinct = 0
    for files in bundles:
        wordings = [
            " ".join(words)
            for path in files
            for line in body_lines(view, path)
            if line.kind == "text" and (words := statement_words(line, view.document(path).text))
        ]
        total, distinct = total + len(wordings), distinct + len(set(wordings))
    ratio = total / distinct if distinct else 1.0
    status = (
        "fail"
        if ratio > _limit(view, RATIO_FAILURE)
        else "warning"
        if ratio > _limit(view, RATIO_WARNING)
        else "pass"
    )
    return {"value": round(ratio, 3), "target": _limit(view, RATIO_TARGET), "status": status}


def _density(view: View, prompts: list[str]) -> Metric:
    target = _limit(view, DENSITY)
    if not (lines := sum(len(body_lines(view, path)) for path in prompts)):
        return {"value": None, "target": target, "status": NOT_ASSESSED}
    density = sum(reference_count(view.document(path)) for path in prompts) / lines
    status = "pass" if density > target else "fail" if density < _limit(view, DENSITY_FAILURE) else "warning"
    return {"value": round(density, 3), "target": target, "status": status}


def _command_size(view: View, commands: list[str]) -> Metric:
    target = _limit(view, COMMAND_LINES)
    if not (sizes := [length_of(view.document(path)) for path in commands]):
        return {"average": None, "max": None, "target": target, "status": NOT_ASSESSED}
    status = "pass" if max(sizes) <= target else "fail"
    return {
        "average": round(sum(sizes) / len(sizes), 1),
        "max": max(sizes),
        "target": target,
        "status": status,
    }
