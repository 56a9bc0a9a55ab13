"""How imports of a bundle's files are written."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.model.edits import Edit, Fix
from skill_lsp.model.spelling import count
from skill_lsp.packs.gradient.import_forms import (
    Style,
    import_path,
    installed_prefix,
    prefix_of,
    prefix_uses,
    style_of,
    usual_prefixes,
)
from skill_lsp.packs.gradient.layout import MEMBERS, gradient_bundle, layer_of
from skill_lsp.packs.gradient.samples import PROVENANCE, in_bundle
from skill_lsp.resolve.resolution import Origin
from skill_lsp.resolve.resolver import Resolved
from skill_lsp.rules.api import Example, File, Problem, rule

_PROMPT = "tidy/prompts/load-rules.md"
_IMPORT = "@~/.claude/tidy/spec/naming-spec.md\n"


def _respell(file: File, bundle: str, found: Resolved, prefixes: list[str], safe: bool) -> tuple[Fix, ...]:
    path = import_path(file, bundle, found.resolution.target or "", prefixes)
    return (Fix(f"Write @{path}", (Edit(found.reference.target_span, path),), safe=safe),) if path else ()


@rule(
    "GR-04",
    "file-relative-import",
    kinds=MEMBERS,
    severity="warning",
    fix="safe",
    applies=lambda file: layer_of(file.role) in ("prompts", "commands", "agents"),
    summary="A prompt, command or agent imports by a path relative to itself.",
    rationale="These files run in the user's project, so the path is looked up there and not in the bundle.",
    remedy="Write the path as the rest of the bundle does, usually from `~/.claude/<bundle>/`.",
    provenance=PROVENANCE,
    bad=Example(in_bundle(_PROMPT, "«@../spec/naming-spec.md»\n"), fixed={_PROMPT: _IMPORT}),
    good=Example(in_bundle(_PROMPT, _IMPORT)),
)
def file_relative_import(file: File) -> Iterator[Problem]:
    for found in file.references:
        if not found.loads or not found.resolution.base or found.resolution.base.origin is not Origin.FILE:
            continue
        fixes: tuple[Fix, ...] = ()
        if (bundle := gradient_bundle(file.view, file.role)) is not None:
            # Where no import shows how the bundle is installed, the convention's place is a guess.
            fixes = _respell(file, bundle, found, usual_prefixes(file, bundle), safe=True) or _respell(
                file, bundle, found, [installed_prefix(file.view, bundle)], safe=False
            )
        message = f"@{found.reference.target} is relative to this file, which runs in the user's project."
        yield Problem(found.reference.span, f"{message} {fixes[0].title}." if fixes else message, fixes)


@rule(
    "GR-05",
    "mixed-import-forms",
    kinds=MEMBERS,
    severity="info",
    fix="safe",
    summary="A bundle mixes `@./<bundle>/` and `@~/.claude/<bundle>/`. The rarer form is reported.",
    rationale="One form works in the checkout and the other once installed, so a mix works fully in neither.",
    remedy="Use one form throughout.",
    provenance=PROVENANCE,
    bad=Example(in_bundle(_PROMPT, "«@./tidy/spec/naming-spec.md»\n"), fixed={_PROMPT: _IMPORT}),
    good=Example(in_bundle(_PROMPT, _IMPORT)),
)
def mixed_import_forms(file: File) -> Iterator[Problem]:
    view = file.view
    if (bundle := gradient_bundle(view, file.role)) is None:
        return
    for found in file.references:
        prefix = prefix_of(found, bundle)
        if (style := style_of(prefix)) == "other":
            continue
        rival: Style = "development" if style == "installed" else "installed"
        if not (theirs := prefix_uses(view, bundle, rival).total()):
            continue
        ours = prefix_uses(view, bundle, style).total()
        if ours < theirs or (ours == theirs and style == "development"):
            usual = usual_prefixes(file, bundle, (rival,))
            message = (
                f"The bundle has {count(ours, 'import')} from @{prefix} and {theirs:,} from @{usual[0]}."
            )
            yield Problem(found.reference.span, message, _respell(file, bundle, found, usual, safe=True))
