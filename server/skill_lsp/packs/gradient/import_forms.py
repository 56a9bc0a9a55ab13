"""The ways in which a bundle's files write the path to the bundle, and which way is usual."""

from __future__ import annotations

from collections import Counter
from typing import Literal

from skill_lsp.db.facts import Facts, FactTable
from skill_lsp.db.stages import LINK_UP
from skill_lsp.db.view import View, remembered
from skill_lsp.index.bundles import bundle_name
from skill_lsp.model import paths
from skill_lsp.model.text import Span
from skill_lsp.resolve.resolution import Origin
from skill_lsp.resolve.resolver import Resolved, resolve
from skill_lsp.rules.api import File
from skill_lsp.syntax.markdown.references import Reference

FORMS = FactTable[dict[str, int]]("gradient-forms", LINK_UP)
"""By style and bundle: the prefixes that each file's imports use, with their counts."""

Style = Literal["installed", "development", "other"]
_STYLES: tuple[Style, ...] = ("installed", "development", "other")


def prefix_of(found: Resolved, bundle: str) -> str:
    """What stands for the bundle in an import, such as `~/.claude/tidy/`. Empty if nothing does."""
    target, base = found.resolution.target, found.resolution.base
    if (
        not (found.loads and target and base)
        or base.origin is Origin.FILE
        or not paths.is_within(target, bundle)
    ):
        return ""
    written, rest = found.reference.target, paths.relative(target, bundle)
    return written[: -len(rest)] if written.endswith(f"/{rest}") else ""


def style_of(prefix: str) -> Style:
    if prefix.startswith("~/.claude/"):
        return "installed"
    return "development" if prefix.startswith("./") and prefix.count("/") == 2 else "other"


def form_facts(file: File, bundle: str) -> Facts:
    uses = Counter(prefix for found in file.references if (prefix := prefix_of(found, bundle)))
    facts: Facts = {}
    for style in set(map(style_of, uses)):
        in_style = {prefix: number for prefix, number in uses.items() if style_of(prefix) == style}
        facts |= FORMS.entry(f"{style}:{bundle}", in_style)
    return facts


@remembered
def prefix_uses(view: View, bundle: str, style: Style) -> Counter[str]:
    total: Counter[str] = Counter()
    for uses in view.facts(FORMS, f"{style}:{bundle}").values():
        total.update(uses)
    return total


def usual_prefixes(file: File, bundle: str, styles: tuple[Style, ...] = _STYLES) -> list[str]:
    """Commonest first. A host fills in variables in commands and agents, but not in what they import."""
    ranked = sorted(
        (-uses, _STYLES.index(style), prefix)
        for style in styles
        for prefix, uses in prefix_uses(file.view, bundle, style).items()
    )
    return [prefix for _, _, prefix in ranked if file.role.layer is None or "${" not in prefix]


def import_path(file: File, bundle: str, target: str, prefixes: list[str]) -> str | None:
    """An import path with the first of the prefixes that leads from this file to that very target."""
    if not paths.is_within(target, bundle):
        return None
    for prefix in prefixes:
        written, nowhere = prefix + paths.relative(target, bundle), Span(0, 0)
        found = resolve(
            file.view, file.role, file.doc, Reference("import", nowhere, written, nowhere, "prose")
        )
        if found.resolves and found.target == target and reads_back(written):
            return written.replace(" ", "\\ ")
    return None


def reads_back(path: str) -> bool:
    """Whether an import can hold the path: these characters would end it."""
    return not any(character in path for character in "`'\"(),;|@#\n")


def installed_prefix(view: View, bundle: str) -> str:
    return f"~/.claude/{bundle_name(view, bundle)}/"


def import_of(file: File, bundle: str, target: str) -> str | None:
    """An import of one of the bundle's files, in its usual form or else the convention's."""
    path = import_path(
        file, bundle, target, [*usual_prefixes(file, bundle), installed_prefix(file.view, bundle)]
    )
    return path and f"@{path}"
