"""Under `check --since`: permission rules and servers that still name a path which the change has moved."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.db.view import Earlier
from skill_lsp.hosts.config import nouns
from skill_lsp.model import paths
from skill_lsp.model.edits import Fix
from skill_lsp.packs.config.editing import readable_configs
from skill_lsp.packs.config.files import CONFIGURING
from skill_lsp.packs.config.moves import following, matches_at_any_depth
from skill_lsp.packs.config.samples import SETTINGS, with_permissions
from skill_lsp.packs.config.written_paths import PathReader, WrittenPath
from skill_lsp.rules.api import Example, File, Problem, rule

_EARLIER = with_permissions('"deny": ["Read(./keys/**)"]') | {"keys/a.pem": "a\n"}
_MOVED = {"vault/a.pem": "a\n"}
_GUARDED = with_permissions('"deny": ["Read(./keys/**)", "Read(./vault/**)"]')


@rule(
    "CF-23",
    "configuration-left-behind",
    kinds=CONFIGURING,
    severity="warning",
    fix="unsafe",
    applies=lambda file: file.view.earlier is not None,
    summary="Under `check --since`: a permission rule or an MCP server names a path that the change has moved.",
    rationale="A deny rule on the old folder looks active and guards nothing, and a server without its script never starts.",
    remedy="Name the new path in the same change. The fix keeps a deny or ask rule, and adds one for the new path.",
    provenance="The repository's history",
    bad=Example(
        with_permissions('"deny": ["Read(./«keys»/**)"]') | _MOVED,
        fixed={SETTINGS: _GUARDED[SETTINGS]},
        earlier=_EARLIER,
    ),
    good=Example(_GUARDED | _MOVED, earlier=_EARLIER),
)
def configuration_left_behind(file: File) -> Iterator[Problem]:
    if not (earlier := file.view.earlier):
        return
    reader = PathReader(file.view, file.role, file.text)
    configs = readable_configs(file.view, file.role, file.doc)
    written = [each for config in configs for each in reader.paths_in(config)]
    in_rules = {each.target(file.text) for each in written if each.part.noun == nouns.PERMISSION_RULE}
    for each in written:
        target = each.target(file.text)
        if not target or file.view.exists(target) or not earlier.view.exists(target):
            continue
        rename = earlier.rename_of(target)
        moved_to = rename.to if rename and file.view.exists(rename.to) else None
        if any(shape.noun == nouns.SERVER for _, shape in each.part.owners):
            yield _lost(file, earlier, each, moved_to, "the server may not start")
        elif each.part.noun == nouns.PERMISSION_RULE and moved_to and moved_to not in in_rules:
            still_matches = matches_at_any_depth(file.text, each) and paths.name(moved_to) == paths.name(
                target
            )
            if not still_matches:
                yield _lost(file, earlier, each, moved_to, "this rule no longer covers it")


def _lost(file: File, earlier: Earlier, written: WrittenPath, moved_to: str | None, outcome: str) -> Problem:
    target = written.target(file.text) or ""
    if not moved_to:
        return Problem(written.span, f"{target} was removed since {earlier.name}, so {outcome}.")
    edits = tuple(following(file.text, written, {target: moved_to}))
    message = f"{target} was moved to {moved_to} since {earlier.name}, so {outcome}."
    return Problem(written.span, message, (Fix(f"Follow it to {moved_to}", edits),) if edits else ())
