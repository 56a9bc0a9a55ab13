"""What Cursor loads. Source: its documentation of rules (05cfcc9), skills (1610ef0), subagents (00dfdf6) and
its command line (7346ea2). Its source is not public, and it was not observed."""

from __future__ import annotations

from skill_lsp.hosts.collections import Collection, skills_in
from skill_lsp.hosts.entries import Cause, Entry, Loads, Reason, Trigger
from skill_lsp.hosts.fields import missing
from skill_lsp.hosts.globs import CURSOR_GLOBS
from skill_lsp.hosts.session import Found, Session, waits_for
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.roles import Role

_SKILL_PATHS = CURSOR_GLOBS._replace(key="paths")
_ONLY_AT_THE_ROOT = ("CLAUDE.md", ".cursorrules")


class CursorSession(Session):
    memory_names = ("AGENTS.md", *_ONLY_AT_THE_ROOT)
    collections = (
        skills_in(".cursor/skills", is_found_below=True),
        skills_in(".agents/skills", is_found_below=True),
        skills_in(".claude/skills"),
        skills_in(".codex/skills"),
        Collection(".cursor/commands", Kind.COMMAND),
        Collection(".cursor/agents", Kind.AGENT),
        Collection(".claude/agents", Kind.AGENT),
        Collection(".codex/agents", Kind.AGENT),
        Collection(".cursor/rules", Kind.RULE, ".mdc", is_found_below=True),
    )

    def memory_refusal(self, path: str, owner: str, name: str) -> Reason | None:
        if name in _ONLY_AT_THE_ROOT and owner not in (self.way[0], self.folder):
            text = f"Cursor reads {name} only at the project's root."
            return Reason(Cause.OTHER_FOLDER, text, f"Open {owner} as the project.")
        return None

    def judge(self, role: Role) -> Entry:
        entry = super().judge(role)
        if entry.loads is Loads.START and paths.name(entry.seen_as) == "CLAUDE.md":
            text = f"{entry.reason.text} Only Cursor's command line is said to read it."
            return entry._replace(reason=entry.reason._replace(text=text))
        return entry

    def read(self, found: Found) -> Entry:
        fields, name = found.document.fields, paths.name(found.name_by_place)
        if found.entry.kind is Kind.RULE:
            return _rule(found, name)
        if found.entry.kind is Kind.SKILL:
            return _skill(found, name)
        if found.entry.kind is Kind.COMMAND:
            return found.manual(name, f"Only as /{name}.")
        entry = found.listed(fields.string("name") or name, fields.string("description").strip())
        return entry._replace(precedence=self.nearest_wins(found))


def _rule(found: Found, name: str) -> Entry:
    fields = found.document.fields
    if fields.is_true("alwaysApply"):
        return found.loads(Loads.START, Reason(Cause.ALWAYS_ON, "alwaysApply is set."))
    if patterns := CURSOR_GLOBS.patterns(fields):
        return waits_for(found.entry, Trigger(found.owner, patterns, CURSOR_GLOBS))
    if description := fields.string("description").strip():
        return found.listed(name, description)
    return found.manual(name, f"Only as @{name}.", "Add globs, a description, or alwaysApply: true.")


def _skill(found: Found, name: str) -> Entry:
    """It is known by its folder. The documentation requires two fields, and does not say what happens without."""
    fields = found.document.fields
    for key in ("name", "description"):
        if not fields.string(key):
            return found.refused(missing(key)._replace(is_confirmed=False))
    if fields.is_true("disable-model-invocation"):
        why = f"Only as /{name}: disable-model-invocation is set."
        return found.manual(name, why, "Remove disable-model-invocation.")
    entry = found.listed(name, fields.string("description").strip())
    patterns = _SKILL_PATHS.patterns(fields) or CURSOR_GLOBS.patterns(fields)
    return waits_for(entry, Trigger(found.owner, patterns, CURSOR_GLOBS)) if patterns else entry
