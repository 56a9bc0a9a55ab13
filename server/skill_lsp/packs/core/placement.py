"""Files that lie where their host does not look."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.db.view import View, remembered
from skill_lsp.hosts.api import RuleEnding
from skill_lsp.hosts.registry import host_of
from skill_lsp.index.plugins import COMPONENT_FIELDS, plugin_at
from skill_lsp.index.roles import aliases
from skill_lsp.model import paths
from skill_lsp.model.edits import Fix, Move
from skill_lsp.model.findings import Severity
from skill_lsp.model.kinds import Kind
from skill_lsp.model.roles import MANIFEST_FOLDER, Role
from skill_lsp.model.spelling import is_typo
from skill_lsp.packs.core.samples import (
    DESCRIPTION,
    INSTALLED_SKILL,
    PLUGIN_DOCS,
    SKILL_DOCS,
    with_fields,
)
from skill_lsp.refactor.moves import moved_path
from skill_lsp.resolve.referrers import REFERRERS
from skill_lsp.rules.api import Example, File, Problem, rule

_REPLACING_FIELDS = {Kind.COMMAND: "commands", Kind.AGENT: "agents", Kind.STYLE: "outputStyles"}


class Misplacement(NamedTuple):
    reason: str
    move: Move | None = None
    severity: Severity = "warning"


def is_supporting_material(view: View, path: str) -> bool:
    """Whether a file among skills or agents is evidently there to be read, not to be loaded."""
    stem = paths.stem(path)
    return (
        stem.isupper()
        or stem.lower() in ("index", "template", "shared", "common")
        or any(part.startswith("_") for part in path.split("/")[-2:])
        or bool(view.facts(REFERRERS, path))
    )


def misplacement(view: View, role: Role) -> Misplacement | None:
    if not role.is_loaded:
        return None
    if role.kind is Kind.MEMORY:
        return _misplaced_memory(view, role)
    if role.in_plugin and (found := _inside_manifest_folder(view, role)):
        return found
    if role.kind is Kind.STRAY:
        return _stray_skill(view, role) if host_of(role).schema_of(Kind.SKILL) else None
    if role.kind is Kind.SKILL:
        return _misplaced_skill(view, role) if host_of(role).needs_flat_skills else None
    if role.kind is Kind.RULE:
        return _rule_with_wrong_ending(view, role)
    return _left_out_of_manifest(view, role) if role.in_plugin else None


def _misplaced_memory(view: View, role: Role) -> Misplacement | None:
    name, folder = paths.name(role.path), paths.parent(role.path)
    if name.lower() == "claude.md" and name != "CLAUDE.md":
        if view.exists(proper := paths.child(folder, "CLAUDE.md")):
            return None
        reason = "Where letter case counts, as on Linux, Claude Code finds only the name CLAUDE.md."
        found = Misplacement(reason, Move(role.path, proper))
    elif name == "CLAUDE.local.md" and folder == role.host_folder:
        reason = "Claude Code reads CLAUDE.local.md from a project's root, not from its .claude folder."
        found = Misplacement(reason, Move(role.path, paths.child(role.project, name)) if folder else None)
    else:
        return None
    is_reached = aliases(view, role.path) or (name == "CLAUDE.local.md" and view.facts(REFERRERS, role.path))
    return None if is_reached else found


def _inside_manifest_folder(view: View, role: Role) -> Misplacement | None:
    inside = paths.child(role.plugin or "", MANIFEST_FOLDER)
    if not paths.is_within(role.path, inside) or role.kind in (Kind.RULE, Kind.STRAY):
        return None
    if _is_listed(view, role):
        return None
    moved = paths.parent(role.path) if role.kind is Kind.SKILL else role.path
    rest = "hooks/hooks.json" if role.kind is Kind.HOOKS else paths.relative(moved, inside)
    reason = f"Claude Code looks for a plugin's components beside {MANIFEST_FOLDER}, not in it."
    return Misplacement(reason, Move(moved, paths.child(role.plugin or "", rest)))


def _is_listed(view: View, role: Role) -> bool:
    plugin = plugin_at(view, role.plugin or "")
    places = (role.seen_as, *paths.ancestors(role.seen_as))
    return plugin is not None and any(
        place in plugin.components for place in places if place != plugin.folder
    )


def _stray_skill(view: View, role: Role) -> Misplacement | None:
    if role.collection is None or role.seen_as != role.path:
        return None
    if not role.in_plugin and paths.parent(role.collection) != role.host_folder:
        return None  # A folder such as `tests/skills` is about skills, and holds none.
    name, folder = paths.name(role.path), paths.parent(role.path)
    fields = view.document(role.path).fields
    in_own_folder = Move(role.path, f"{folder}/SKILL.md")
    is_nested = role.collection not in (folder, paths.parent(folder))
    if name.lower() == "skill.md" and folder != role.collection:
        reason = "Where letter case counts, as on Linux, a skill is found only under the name SKILL.md."
        if is_nested and host_of(role).needs_flat_skills:
            reason += f" Its folder must also lie directly in {role.collection}/."
        return Misplacement(reason, in_own_folder)
    is_declared = bool(fields.string("description"))
    reason = "A skill is a folder with a SKILL.md in it, so this file is not loaded."
    if folder == role.collection:
        if name.startswith("_"):
            return None  # The usual mark of a part that skills share.
        if not is_declared and (
            is_supporting_material(view, role.path) or _is_a_note_beside_skills(view, role)
        ):
            return None
    elif name.lower() in ("skills.md", "skill.md.md", f"{paths.name(folder).lower()}.md") and (
        is_declared or not view.facts(REFERRERS, role.path)
    ):
        return Misplacement(reason, in_own_folder)
    elif not (is_declared and fields.string("name")) or is_supporting_material(view, role.path):
        return None
    elif fields.string("name") == paths.name(folder):
        return Misplacement(reason, in_own_folder)
    elif paths.parent(folder) != role.collection:
        return None
    return Misplacement(reason, Move(role.path, f"{role.collection}/{paths.stem(name)}/SKILL.md"))


def _is_a_note_beside_skills(view: View, role: Role) -> bool:
    """Whoever ships skills in their proper folders knows the layout, and this file has no frontmatter."""
    folder = paths.parent(role.path)
    is_bare = role.in_plugin and not view.document(role.path).frontmatter
    return is_bare and any(view.is_file(f"{folder}/{name}/SKILL.md") for name in view.listing(folder))


def _misplaced_skill(view: View, role: Role) -> Misplacement | None:
    folder = paths.parent(role.path)
    above, name = paths.parent(folder), paths.name(folder)
    if role.collection is None:
        host_folder = role.host_folder
        if host_folder is None or paths.parent(above) != host_folder or above == host_folder:
            return None
        if paths.name(above).lower() not in ("skill", "skills") or aliases(view, role.path):
            return None
        reason = f"Claude Code looks for skills in skills/, not in {paths.name(above)}/."
        return Misplacement(reason, Move(folder, paths.child(host_folder, f"skills/{name}")))
    if above == role.collection or not folder or aliases(view, role.path):
        return None
    if paths.name(role.collection) == "rules":
        return None  # There it loads as a rule.
    if folder == role.collection:
        reason = "A skill needs a folder of its own, which gives it its name, so this file is not loaded."
        return None if role.in_plugin else Misplacement(reason)
    if is_part_of_another_skill(view, role) or paths.is_within(folder, f"{role.collection}/synced"):
        return None
    if paths.relative(folder, role.collection).startswith(("_", ".")):
        return None  # Put aside on purpose.
    if _lists_its_skills(view, role):
        return None  # The others are left out on purpose.
    if role.in_plugin and view.is_file(paths.child(paths.parent(role.collection), f"commands/{name}.md")):
        return None  # It is that command, for a host that has only skills.
    reason = f"Claude Code finds only the skills that lie directly in {role.collection}/."
    if role.in_plugin:
        reason += " The manifest's skills field can add other folders."
    return Misplacement(reason, Move(folder, f"{role.collection}/{name}"))


def _lists_its_skills(view: View, role: Role) -> bool:
    """Its plugin's manifest picks skills one by one out of groups."""
    plugin = plugin_at(view, role.plugin) if role.in_plugin and role.plugin is not None else None
    listed = (path for path in (plugin.components if plugin else ()) if paths.parent(path) != role.collection)
    return sum(view.is_file(f"{path}/SKILL.md") for path in listed) > 1


def is_part_of_another_skill(view: View, role: Role) -> bool:
    """A SKILL.md that is a template or a module of the skill around it."""
    folders = paths.ancestors(paths.parent(role.path))
    return any(
        view.is_file(f"{folder}/SKILL.md")
        for folder in folders
        if folder and paths.is_within(folder, role.collection or "")
    )


def _rule_with_wrong_ending(view: View, role: Role) -> Misplacement | None:
    wanted, path = host_of(role).rule_ending, role.path
    if not wanted or role.seen_as != path or not path.endswith(".md") or path.endswith(wanted.ending):
        return None
    stem = path.removesuffix(".md")
    if wanted.ending.endswith(".md") and is_typo(paths.suffix(stem), wanted.ending.removesuffix(".md")):
        stem = stem.removesuffix(paths.suffix(stem))
    move = Move(path, stem + wanted.ending)
    is_meant_as_rule = wanted.is_meant_as_rule(view.document(path))
    if not wanted.fills_its_folder:
        return Misplacement(wanted.reason, move) if is_meant_as_rule else None
    if paths.name(role.collection or "") != "rules" or view.exists(move.to):
        return None
    if not is_meant_as_rule and is_supporting_material(view, path):
        return None
    is_first = _first_ignored_rule(view, paths.parent(path), wanted) == path
    return Misplacement(wanted.reason, move, "warning" if is_first else "info")


@remembered
def _first_ignored_rule(view: View, folder: str, wanted: RuleEnding) -> str | None:
    for name in sorted(view.listing(folder)):
        path = f"{folder}/{name}"
        is_ignored = name.endswith(".md") and not view.exists(path.removesuffix(".md") + wanted.ending)
        if is_ignored and wanted.is_meant_as_rule(view.document(path)):
            return path
    return None


def _left_out_of_manifest(view: View, role: Role) -> Misplacement | None:
    if not (field := _REPLACING_FIELDS.get(role.kind)) or _is_listed(view, role):
        return None
    plugin = plugin_at(view, role.plugin or "")
    if not plugin or COMPONENT_FIELDS[field] not in plugin.replaced:
        return None
    listed = (path for path, default in plugin.components.items() if default == COMPONENT_FIELDS[field])
    if not any(map(view.exists, listed)):
        return None  # The manifest's paths are the fault, and are reported there.
    reason = (
        f"The manifest's {field} field replaces the default folder and omits this file, so it is not loaded."
    )
    return Misplacement(reason, severity="info")


def _symlink_in_the_way(view: View, move: Move) -> str | None:
    links = sorted(view.symlinks().items())
    leading_in = (link for link, target in links if target and paths.is_within(target, move.path))
    return next((link for link in leading_in if not paths.is_within(link, move.path)), None)


def _is_copied_there(file: File, move: Move) -> bool:
    """With the files that go with it."""
    view, moves = file.view, {move.path: move.to}
    place = moved_path(file.path, moves)
    if not view.is_file(place) or view.document(place).text != file.text:
        return False
    return all(view.is_file(moved_path(path, moves)) for path in view.files_under(move.path))


_TEXT = with_fields(DESCRIPTION)


@rule(
    "LD-01",
    "misplaced-file",
    kinds={Kind.SKILL, Kind.STRAY, Kind.COMMAND, Kind.AGENT, Kind.RULE, Kind.STYLE, Kind.MEMORY, Kind.HOOKS},
    severity="warning",
    fix="unsafe",
    absorbs=("SK-01", "HL-03"),
    stops_loading=True,
    summary="A file in a host's folder or a plugin has a name or a place where the host does not look.",
    rationale="The host passes over it without a word, so its instructions never reach the model.",
    remedy="Move or rename it as the message says. A skill is `skills/<name>/SKILL.md`.",
    provenance=f"{SKILL_DOCS}; {PLUGIN_DOCS}; the documentation of Cursor and Copilot",
    bad=Example(
        {".claude/skills/notes.md": _TEXT.replace("---", "«---»", 1)},
        fixed={".claude/skills/notes.md": None, INSTALLED_SKILL: _TEXT},
    ),
    good=Example({INSTALLED_SKILL: _TEXT}),
)
def misplaced_file(file: File) -> Iterator[Problem]:
    if not (found := misplacement(file.view, file.role)):
        return
    move, message = found.move, found.reason
    fixes: tuple[Fix, ...] = ()
    place = moved_path(file.path, {move.path: move.to}) if move else file.path
    if move and _is_copied_there(file, move):
        yield Problem(file.doc.head, f"{message} The same text is loaded from {move.to}.", severity="info")
        return
    if move and file.view.exists(move.to):
        message += f" Its place, {move.to}, is taken."
    elif move and (link := _symlink_in_the_way(file.view, move)):
        message += f" It belongs at {place}, and the symlink {link} must follow."
    elif move:
        message += f" It belongs at {place}."
        # A move out of an ignored place could get private text committed.
        exposes = file.view.is_ignored(move.path) and not file.view.is_ignored(move.to)
        fixes = (Fix(f"Move to {move.to}", operations=(move,), manual=exposes),)
    yield Problem(file.doc.head, message, fixes, found.severity)
