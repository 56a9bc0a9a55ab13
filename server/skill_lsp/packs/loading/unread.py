"""Files that look like instructions, and that no host reads."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.db.view import View
from skill_lsp.hosts.entries import Cause, Entry, Loads
from skill_lsp.hosts.registry import default_host, modelled_hosts
from skill_lsp.index.plugins import MANIFEST
from skill_lsp.index.roles import is_for_people
from skill_lsp.loading.hosts_in_use import owner_of
from skill_lsp.loading.readers import home_folder
from skill_lsp.model import paths
from skill_lsp.model.edits import Fix, Move
from skill_lsp.model.findings import Severity
from skill_lsp.model.kinds import Kind
from skill_lsp.packs.loading.hidden import only_points_to
from skill_lsp.packs.loading.samples import DOCUMENTED
from skill_lsp.resolve.missing_path import is_in_sample
from skill_lsp.resolve.referrers import REFERRERS
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.rules.readings import entry_alone, in_use, names_of_hosts

_SHARED_NAME = "AGENTS.md"
_MEANT_AS_SHARED = "AGENT.md"
_PLUGIN_ROOT = "${CLAUDE_PLUGIN_ROOT}"
_ORDERS_ITS_USE = (
    r"(?im)(?:^[-*\d. ]*|[.,:] )(?:(?:always|first|then) )?(?:run|read|follow|load|execute) [^.\n]{0,40}?"
    rf"{re.escape(_PLUGIN_ROOT)}/\w"
)
_RULES = "# Orchard\n\nRun make.\n"


@rule(
    "HL-03",
    "never-read",
    kinds={Kind.MEMORY, Kind.COMMAND, Kind.AGENT},
    severity="warning",
    fix="unsafe",
    applies=lambda file: file.host.is_modelled and not file.role.in_plugin and file.role.is_loaded,
    summary="No host reads this file: an `AGENT.md`, an `AGENTS.local.md`, a `.gemini/GEMINI.md`, or "
    "Markdown among Gemini CLI's commands.",
    rationale="It has a name, a place or a format that its host does not look for, and nothing refers to it.",
    remedy="Rename or convert it as the message says, or import it from a file that does load.",
    provenance=DOCUMENTED,
    bad=Example(
        {"AGENT.md": "«# Orchard»\n\nRun make.\n", "opencode.json": "{}\n"},
        fixed={"AGENT.md": None, "AGENTS.md": _RULES},
    ),
    good=Example({"AGENTS.md": _RULES, "opencode.json": "{}\n"}),
)
def never_read(file: File) -> Iterator[Problem]:
    view = file.view
    if not file.text.strip() or (file.kind is Kind.MEMORY and is_in_sample(file.role)):
        return
    if file.kind is Kind.MEMORY and (message := _out_of_the_way(file)):
        is_a_pointer = only_points_to(file.text, f"../{paths.name(file.path)}")
        if not view.facts(REFERRERS, file.path) and not is_a_pointer:
            yield Problem(file.doc.head, message, severity="info")
        return
    entry = entry_alone(view, file.host, file.path)
    if not _is_passed_over(entry) or view.facts(REFERRERS, file.path):
        return
    if not all(_is_passed_over(entry_alone(view, host, file.path)) for host in modelled_hosts().values()):
        return
    if file.kind is Kind.MEMORY:
        yield _unread_memory(file, entry)
    elif file.host in in_use(file) and (problem := _unread_in_collection(file, entry)):
        yield problem


def _out_of_the_way(file: File) -> str | None:
    """For a memory file that only work in its own folder would bring in. It may be kept there on purpose."""
    view, host = file.view, file.host
    folder, name = paths.parent(file.path), paths.name(file.path)
    if folder and paths.name(folder) in host.folders:
        if any(entry_alone(view, each, file.path).loads is Loads.START for each in modelled_hosts().values()):
            return None
        if name in host.started_in(view, "").memory_names:
            where = f"a project's {paths.name(folder)} folder"
            return f"{host.name} does not start with the {name} in {where}. It belongs one folder up."
    is_in_manifest_root = folder and folder == file.role.plugin and view.is_file(f"{folder}/{MANIFEST}")
    if is_in_manifest_root and owner_of(file.path) is default_host() and _addresses_installers(file):
        return (
            f"Those who install this plugin do not get its {name}. Instructions for them belong in a skill."
        )
    return None


def _addresses_installers(file: File) -> bool:
    """Notes for a plugin's developers name its variable too, but only to explain it."""
    if _PLUGIN_ROOT not in file.text:
        return False
    has_skills = file.view.is_folder(paths.child(paths.parent(file.path), "skills"))
    return not has_skills or bool(re.search(_ORDERS_ITS_USE, file.text))


def _is_passed_over(entry: Entry) -> bool:
    is_unsought = entry.reason.cause in (Cause.FOREIGN, Cause.MISPLACED) and entry.reason.is_confirmed
    return entry.loads is Loads.NEVER and is_unsought


def _unread_memory(file: File, entry: Entry) -> Problem:
    name, hosts = paths.name(file.role.seen_as), in_use(file)
    readers = f"No host in use ({names_of_hosts(hosts)})" if hosts else "None of the common hosts"
    if entry.reason.cause is Cause.MISPLACED:
        return Problem(file.doc.head, f"{entry.reason.text} {entry.reason.remedy}", severity="info")
    message = f"{readers} reads a file named {name}."
    if name != _MEANT_AS_SHARED:
        return Problem(
            file.doc.head, f"{message} {entry.reason.remedy}", severity="warning" if hosts else "info"
        )
    place = paths.child(paths.parent(file.path), _SHARED_NAME)
    fixes: tuple[Fix, ...] = ()
    if not file.view.exists(place) and file.role.seen_as == file.path:
        exposes = file.view.is_ignored(file.path) and not file.view.is_ignored(place)
        fixes = (Fix(f"Rename to {_SHARED_NAME}", operations=(Move(file.path, place),), manual=exposes),)
    severity: Severity = "warning" if _leaves_a_host_without(file) else "info"
    return Problem(
        file.doc.head, f"{message} The name that most hosts read is {_SHARED_NAME}.", fixes, severity
    )


def _leaves_a_host_without(file: File) -> bool:
    """Otherwise the file may be meant for a host that is not modelled."""
    home = home_folder(file.view, file.path)
    sessions = (host.started_in(file.view, home) for host in in_use(file))
    return any(not session.first_file([home], session.all_memory_names()) for session in sessions)


def _unread_in_collection(file: File, entry: Entry) -> Problem | None:
    view, folder = file.view, paths.parent(file.path)
    if not _stands_alone(view, file.path) or _is_named_by_a_neighbour(view, file.path):
        return None
    # A whole folder of them is one mistake.
    alone = (path for path in _markdown_in(view, folder) if _stands_alone(view, path))
    is_first = file.path == next((path for path in alone if not view.facts(REFERRERS, path)), None)
    if entry.reason.cause is Cause.FOREIGN:
        # Projects keep such folders for a script to install, or for their instructions to point at.
        message = f"{entry.reason.text} Nothing in it loads unless an instruction points there."
        return Problem(file.doc.head, message, severity="info") if is_first else None
    message = f"This file is not loaded: {entry.reason.text}"
    # Scripts and CI jobs keep plain text in a `prompts` folder too.
    is_meant_to_load = bool(file.doc.fields.pairs) or (
        file.kind is Kind.COMMAND and paths.name(folder) != "prompts"
    )
    return Problem(file.doc.head, message, severity="warning" if is_first and is_meant_to_load else "info")


def _markdown_in(view: View, folder: str) -> list[str]:
    return [f"{folder}/{name}" for name in sorted(view.listing(folder)) if paths.is_markdown(name)]


def _stands_alone(view: View, path: str) -> bool:
    """It is no note for people, and no source or twin of a file in the host's own format."""
    stem = paths.stem(path)
    if not paths.is_markdown(path) or is_for_people(path) or stem.isupper() or "/_" in path:
        return False
    return not view.exists(f"{paths.parent(path)}/{stem}.toml")


def _is_named_by_a_neighbour(view: View, path: str) -> bool:
    """A command in TOML can pull in Markdown, from its own folder or one below."""
    folders = (paths.parent(path), paths.parent(paths.parent(path)))
    others = (
        f"{folder}/{name}" for folder in folders for name in view.listing(folder) if name.endswith(".toml")
    )
    return any(paths.name(path) in view.document(other).text for other in others)
