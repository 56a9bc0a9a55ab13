"""Resolving `/command`, `plugin:skill`, `@agent` and the like."""

from __future__ import annotations

import re
from typing import NamedTuple

from skill_lsp.db.view import View
from skill_lsp.hosts.registry import default_host, host_folders
from skill_lsp.index.names import NAMESPACES, Name, last_part, names_ending, nearest_first, nearness
from skill_lsp.index.plugins import plugin_at
from skill_lsp.index.territory import territory_of
from skill_lsp.model import paths
from skill_lsp.model.kinds import INVOCABLE, Kind
from skill_lsp.model.roles import Role
from skill_lsp.resolve.name_misses import judge_name_miss
from skill_lsp.resolve.resolution import UNKNOWN, Resolution
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.markdown.references import Reference

_KINDS = {
    **dict.fromkeys(("slash", "skill", "the skill"), (Kind.SKILL, Kind.COMMAND)),
    **dict.fromkeys(("agent", "mention", "the agent"), (Kind.AGENT,)),
}
_BEFORE_A_ROUTE = r"""\b(?:GET|POST|PUT|PATCH|DELETE|HEAD|(?i:route|endpoint|url|path|cd))\W{1,3}$"""
_AFTER_A_ROUTE = r"""\?\w|[`"'*]* (?:route|endpoint|page|folder|directory|path|URL)s?\b"""


class Match(NamedTuple):
    name: Name
    is_guess: bool


def match_name(view: View, role: Role, written: str, form: str) -> Match | None:
    """The skill, command or agent of this workspace that a written name means."""
    if form == "slash" and written in default_host().built_ins.commands:
        return None
    kinds = _KINDS.get(form, INVOCABLE)
    names = [name for name in names_ending(view, last_part(written)) if name.kind in kinds]
    if found := _called(names, written, form):
        # A command often wraps the skill of its name, and then says "the skill" of that one.
        wrapped = [name for name in found if name.kind is Kind.SKILL and form == "the skill"]
        return _nearest(view, role, wrapped or found)
    namespace, colon, member = written.partition(":")
    if not colon or not names or form == "qualified" or view.facts(NAMESPACES, namespace):
        return None
    # An installer may add the namespace, unless a plugin or a host's folder has settled the name already.
    unsettled = [name for name in names if name.name == member and _is_in_source_collection(view, name)]
    return _nearest(view, role, unsettled)._replace(is_guess=True) if unsettled else None


def find_name(view: View, role: Role, written: str, form: str) -> Name | None:
    match = match_name(view, role, written, form)
    return match.name if match else None


def _called(names: list[Name], written: str, form: str) -> list[Name]:
    """Those with this very name, or else those that have it but for their folders."""
    if exact := [name for name in names if written in (name.name, name.qualified)]:
        return exact
    namespace, colon, member = written.partition(":")
    if colon:
        return [name for name in names if name.plugin == namespace and name.name.endswith(f":{member}")]
    return [name for name in names if name.kind is Kind.AGENT and form != "word"]


def _is_in_source_collection(view: View, name: Name) -> bool:
    return not name.plugin and (paths.name(name.scope) or view.root_name) not in host_folders()


def _nearest(view: View, role: Role, names: list[Name]) -> Match:
    if len(names) == 1:
        return Match(names[0], False)
    territory = territory_of(view, role.path)
    names = [name for name in names if territory_of(view, name.path) == territory] or names
    best, *others = nearest_first(names, role.path)
    rival = next((other for other in others if other.scope != best.scope), None)
    return Match(best, rival is not None and nearness(rival, role.path) == nearness(best, role.path))


def resolve_name(view: View, role: Role, document: Document, reference: Reference) -> Resolution:
    written, form = reference.target, reference.form
    if match := match_name(view, role, written, form):
        is_guess = match.is_guess or _may_be_something_else(role, document, reference, match.name)
        return Resolution(match.name.path, is_guess=is_guess)
    namespace, colon, member = written.partition(":")
    if form == "slash" and (
        script := _workflow_script(view, role, namespace if colon else "", member or written)
    ):
        return Resolution(script)
    return judge_name_miss(
        view, role, document, reference, lambda *asked: bool(match_name(view, role, *asked))
    )


def _may_be_something_else(role: Role, document: Document, reference: Reference, name: Name) -> bool:
    """A bare `/health` may be a route or a folder, and a plain word in another plugin may be anyone's."""
    written, (start, end) = reference.target, reference.span
    if ":" in written:
        return False
    if "-" not in written and role.in_plugin and name.plugin and name.scope != role.plugin:
        return True
    if reference.form != "slash":
        return False
    before = document.text[max(document.lines.line_at(start).start, start - 80) : start]
    if re.search(_BEFORE_A_ROUTE, before) or re.match(_AFTER_A_ROUTE, document.text[end : end + 20]):
        return True
    # In code, an invocation stands first on its line or follows a word. A route is quoted or a key.
    is_code_like = before.endswith(('"', "'", "(")) or document.text.startswith(":\n", end)
    return reference.zone == "fence" and "-" not in written and is_code_like


def resolve_mention(view: View, role: Role, written: str) -> Resolution:
    """`@agent-reviewer`, or `@reviewer` as conventions write it."""
    for spelling in dict.fromkeys((written, written.removeprefix("agent-"))):
        if match := match_name(view, role, spelling, "mention"):
            return Resolution(match.name.path, is_guess=match.is_guess)
    return UNKNOWN


def _workflow_script(view: View, role: Role, namespace: str, name: str) -> str | None:
    plugin = plugin_at(view, role.plugin) if role.plugin is not None else None
    if plugin and namespace in ("", plugin.name):
        folder = plugin.folder
    elif role.host_folder is not None and not namespace:
        folder = role.host_folder
    else:
        return None
    if not view.is_folder(scripts := paths.child(folder, "workflows")):
        return None
    if view.is_file(path := f"{scripts}/{name}.js"):
        return path
    declares = re.compile(rf"""\bname:\s*["'`]{re.escape(name)}["'`]""")
    candidates = (f"{scripts}/{file}" for file in sorted(view.listing(scripts)) if file.endswith(".js"))
    return (
        next((path for path in candidates if declares.search(view.document(path).text[:2000])), None)
        if namespace
        else None
    )
