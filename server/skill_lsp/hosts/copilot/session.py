"""What Copilot's command line loads. Sources: its documentation at 16e1b80, its changelog of 2026-08-03, and
observations of 1.0.102. Reasons say where VS Code differs, by its documentation of 2026-07-29."""

from __future__ import annotations

from skill_lsp.hosts.collections import Collection, Searched, skills_in
from skill_lsp.hosts.entries import Cause, Entry, Loads, Reason, Trigger
from skill_lsp.hosts.fields import (
    NO_FRONTMATTER,
    first_line,
    parse_fields,
    split_frontmatter,
    text_fault,
    too_long,
)
from skill_lsp.hosts.globs import COPILOT_APPLY_TO
from skill_lsp.hosts.session import Found, Session, waits_for
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.roles import Role

_LONGEST = {"name": 64, "description": 1024}
_EVERY_FILE = ("*", "**", "**/*")


class CopilotSession(Session):
    memory_names = (
        ".github/copilot-instructions.md",
        "AGENTS.md",
        "CLAUDE.md",
        ".claude/CLAUDE.md",
        "GEMINI.md",
    )
    sends_copies_once = True
    collections = (
        skills_in(".github/skills"),
        skills_in(".agents/skills"),
        skills_in(".claude/skills"),
        Collection(".github/prompts", Kind.COMMAND, ".prompt.md"),
        Collection(".claude/commands", Kind.COMMAND),
        Collection(".github/agents", Kind.AGENT),
        Collection(".claude/agents", Kind.AGENT),
        Collection(
            ".github/instructions",
            Kind.RULE,
            ".instructions.md",
            searched=Searched.ROOT_AND_START,
            is_found_below=True,
        ),
    )

    def elsewhere(self, role: Role, entry: Entry) -> Entry:
        entry = super().elsewhere(role, entry)
        if "/.claude/rules/" in f"/{entry.seen_as}":
            text = "Copilot's command line does not look in .claude/rules, though VS Code does."
            return entry.refused(entry.reason._replace(text=text))
        if entry.seen_as.endswith(".chatmode.md"):
            text = (
                "Copilot's command line reads no chat modes. VS Code may still, though agents replace them."
            )
            return entry.refused(entry.reason._replace(text=text, is_confirmed=False))
        return entry

    def read(self, found: Found) -> Entry:
        if found.entry.kind is Kind.RULE:
            return _instructions(found)
        if found.collection.ending == ".prompt.md":
            name = found.document.fields.string("name") or paths.name(found.name_by_place)
            return found.manual(name, f"Only as /{name}, and only in an editor.")
        if found.entry.kind is Kind.COMMAND:
            name = paths.name(found.name_by_place)
            entry = found.manual(name, f"As /{name}.")
        else:
            entry = _skill(found) if found.entry.kind is Kind.SKILL else _agent(found)
        return entry._replace(precedence=self.nearest_wins(found))


def _instructions(found: Found) -> Entry:
    patterns = COPILOT_APPLY_TO.patterns(found.document.fields)
    if not patterns:
        why = "Without applyTo, no file brings it in. VS Code may choose it by its description."
        return found.manual("", why, 'Add applyTo: "**".')
    entry = waits_for(found.entry, Trigger(found.owner, patterns, COPILOT_APPLY_TO))
    if any(pattern in _EVERY_FILE for pattern in patterns):
        text = "Once the agent reads any file. VS Code always loads it."
        return entry._replace(reason=entry.reason._replace(text=text))
    return entry


def _skill(found: Found) -> Entry:
    """Strict YAML, with nothing repaired."""
    frontmatter, body = split_frontmatter(found.document.text)
    fields = NO_FRONTMATTER if frontmatter is None else parse_fields(frontmatter)
    if isinstance(fields, Reason):
        return found.refused(fields)
    for key, longest in _LONGEST.items():
        if fault := text_fault(fields, key, is_required=False):
            return found.refused(fault)
        if len(fields.string(key)) > longest:
            return found.refused(too_long(key, longest))
    name = fields.string("name") or found.name_by_place
    if fields.string("disable-model-invocation").lower() == "true":
        why = f"Only as /{name}: disable-model-invocation is set."
        return found.manual(name, why, "Remove disable-model-invocation.")
    return found.listed(name, fields.string("description").strip() or first_line(body))


def _agent(found: Found) -> Entry:
    """It is known by its file's name."""
    fields, name = found.document.fields, paths.name(found.name_by_place).removesuffix(".agent")
    if fault := text_fault(fields, "description"):
        return found.refused(fault._replace(is_confirmed=False))
    if fields.string("target") == "vscode":
        text = "Its target is vscode, so only VS Code offers it."
        return found.loads(Loads.MANUAL, Reason(Cause.BY_REQUEST, text, "Remove target."))._replace(name=name)
    if fields.is_true("disable-model-invocation") or fields.string("infer") == "false":
        return found.manual(
            name, "Only when the user picks it.", "Remove disable-model-invocation and infer."
        )
    return found.listed(name, fields.string("description").strip())
