"""What Gemini CLI loads. Sources: its source at 5411f11, and observations of 0.72.0."""

from __future__ import annotations

from collections.abc import Sequence

from skill_lsp.hosts.budgets import as_tags
from skill_lsp.hosts.collections import Collection, Searched, skills_in
from skill_lsp.hosts.entries import Cause, Entry, Loads, Reason
from skill_lsp.hosts.fields import text_fault
from skill_lsp.hosts.gemini.reading import read_agent, read_skill
from skill_lsp.hosts.session import Found, Session
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.lazy import lazy
from skill_lsp.syntax.data.nodes import EMPTY_MAP, Node


class GeminiSession(Session):
    memory_names = ("GEMINI.md",)
    collections = (
        skills_in(".agents/skills", 1, Searched.START),
        skills_in(".gemini/skills", 1, Searched.START),
        Collection(".gemini/commands", Kind.COMMAND, ".toml", searched=Searched.START),
        Collection(".gemini/agents", Kind.AGENT, depths=range(1), searched=Searched.START),
    )

    @property
    def _settings_file(self) -> str:
        """Only the starting folder's is read."""
        return paths.child(self.folder, ".gemini/settings.json")

    @lazy
    def _settings(self) -> Node:
        return self.view.document(self._settings_file).data_as("json-with-comments").root

    def _texts(self, *keys: str) -> list[str]:
        return [node.text for node in (self._settings.get(*keys) or EMPTY_MAP).scalars()]

    def all_memory_names(self) -> Sequence[str]:
        added = (paths.join("", name.strip()) for name in self._texts("context", "fileName"))
        return list(dict.fromkeys((*filter(None, added), *self.memory_names)))

    def memory_remedy(self, entry: Entry) -> str:
        return f"List {paths.name(entry.seen_as)} under context.fileName in {self._settings_file}."

    def read(self, found: Found) -> Entry:
        if found.entry.kind is Kind.COMMAND:
            return _command(found)
        is_skill = found.entry.kind is Kind.SKILL
        entry = read_skill(found) if is_skill else self._agent(found)
        if entry.loads is Loads.NEVER:
            return entry
        if self._is_skill_off(entry.name) if is_skill else self._is_agent_off(entry.name):
            file = self._settings_file
            return found.refused(Reason(Cause.DISABLED, f"{file} turns it off.", "Turn it on there.", file))
        return entry._replace(precedence=self.nearest_wins(found))

    def _is_skill_off(self, name: str) -> bool:
        disabled = [each.lower() for each in self._texts("skills", "disabled")]
        return name.lower() in disabled or self._settings.string("skills", "enabled") == "false"

    def _is_agent_off(self, name: str) -> bool:
        return self._settings.string("agents", "overrides", name, "enabled") == "false"

    def _agent(self, found: Found) -> Entry:
        if found.inner.startswith("_"):
            return found.refused(Reason(Cause.MISPLACED, "Its file's name starts with _.", "Rename it."))
        if found.entry.seen_as in self.view.symlinks():
            return found.refused(
                Reason(Cause.MISPLACED, "Gemini CLI skips an agent that is a symlink.", "Copy it.")
            )
        return read_agent(found)

    def listing_line(self, entry: Entry) -> str:
        return as_tags(entry)


def _command(found: Found) -> Entry:
    fields, fault = found.document.data
    if fault:
        return found.refused(Reason(Cause.UNREADABLE, f"It is not valid TOML: {fault.message}."))
    if refusal := text_fault(fields, "prompt") or text_fault(fields, "description", is_required=False):
        return found.refused(refusal._replace(remedy=f"Give {refusal.field} as text."))
    name = found.name_by_place.replace(":", "_").replace("/", ":")
    return found.manual(name, f"Only as /{name}.")
