"""What OpenCode 1 loads. Sources: `session/instruction.ts` and `skill/index.ts` at 01e729a, and observations
of 1.19.5."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from skill_lsp.hosts.budgets import as_tags
from skill_lsp.hosts.collections import Collection, Searched, skills_in
from skill_lsp.hosts.entries import Cause, Entry, Loads, Reason
from skill_lsp.hosts.globs import GlobDialect
from skill_lsp.hosts.opencode.reading import read_agent, read_command, read_skill
from skill_lsp.hosts.session import Found, Session
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.lazy import lazy
from skill_lsp.model.roles import Role
from skill_lsp.syntax.data.nodes import EMPTY_MAP, Node

_CONFIGURATIONS = (".opencode/opencode.jsonc", ".opencode/opencode.json", "opencode.jsonc", "opencode.json")
_INSTRUCTIONS = GlobDialect("instructions")


class OpenCodeSession(Session):
    memory_names = ("AGENTS.md", "CLAUDE.md", "CONTEXT.md")
    collections = (
        skills_in(".opencode/skills"),
        skills_in(".opencode/skill"),
        skills_in(".agents/skills"),
        skills_in(".claude/skills"),
        Collection(".opencode/commands", Kind.COMMAND),
        Collection(".opencode/command", Kind.COMMAND),
        Collection(".opencode/agents", Kind.AGENT),
        Collection(".opencode/agent", Kind.AGENT),
    )

    @lazy
    def _configurations(self) -> dict[str, Node]:
        """By file, the nearest first."""
        files = (paths.child(folder, name) for folder in reversed(self.way) for name in _CONFIGURATIONS)
        return {
            file: self.view.document(file).data_as("jsonc").root for file in files if self.view.is_file(file)
        }

    def _listed(self, *keys: str) -> Iterator[tuple[str, str]]:
        """Each relative path under some keys, with the file that lists it."""
        for file, root in self._configurations.items():
            written = (node.text for node in (root.get(*keys) or EMPTY_MAP).items)
            yield from (
                (file, each) for each in written if not each.startswith(("~", "/", "http:", "https:"))
            )

    def all_collections(self) -> Sequence[Collection]:
        added = filter(None, (paths.join("", written) for _, written in self._listed("skills", "paths")))
        return [*self.collections, *(skills_in(folder, searched=Searched.START) for folder in added)]

    def instruction_files(self) -> Iterator[str]:
        """The nearest first, then those that the configuration lists."""
        yield from reversed(list(super().instruction_files()))
        for _, pattern in self._instruction_patterns:
            fixed = pattern.split("*")[0].split("?")[0].split("{")[0].split("[")[0]
            if self.view.is_file(pattern):
                yield pattern
            elif fixed != pattern:
                under = self.view.files_under(paths.parent(fixed))
                yield from (path for path in under if _INSTRUCTIONS.matches(pattern, path))

    @lazy
    def _instruction_patterns(self) -> list[tuple[str, str]]:
        """From the root. Each is tried in every folder on the way."""
        tried = (
            (file, paths.join(folder, written))
            for file, written in self._listed("instructions")
            for folder in reversed(self.way)
        )
        return [(file, pattern) for file, pattern in tried if pattern]

    def judge(self, role: Role) -> Entry:
        entry = super().judge(role)
        if entry.loads is Loads.START:
            return entry
        for file, pattern in self._instruction_patterns:
            if pattern == role.seen_as or _INSTRUCTIONS.matches(pattern, role.seen_as):
                reason = Reason(Cause.CONFIGURED, f"Listed under instructions in {file}.", culprit=file)
                kind = Kind.RULE if role.kind is Kind.RULE else Kind.MEMORY
                return Entry(role.path, kind, Loads.START, reason, role.seen_as)
        return entry

    def memory_refusal(self, path: str, owner: str, name: str) -> Reason | None:
        """On the way, the first name that is found anywhere wins. Below, each folder has its own choice."""
        earlier = self.memory_names[: self.memory_names.index(name)]
        folders = [owner, *reversed(self.way)] if owner in self.way else [owner]
        for winner in earlier:
            if hiding := self.first_file(folders, [winner]):
                return Reason(Cause.HIDDEN, f"{hiding} hides it.", _by_listing(path), hiding)
        return None

    def memory_remedy(self, entry: Entry) -> str:
        return _by_listing(entry.seen_as)

    def read(self, found: Found) -> Entry:
        if found.entry.kind is Kind.COMMAND:
            return read_command(found)
        if found.entry.kind is Kind.AGENT:
            return read_agent(found)
        entry = read_skill(found)
        if entry.loads is not Loads.NEVER and (file := self._denying(entry.name)):
            return found.refused(
                Reason(Cause.DISABLED, f"permission.skill in {file} denies it.", "Allow it.", file)
            )
        return entry._replace(precedence=self.nearest_wins(found), is_winner_known=False)

    def _denying(self, name: str) -> str | None:
        """The last pattern that matches decides."""
        for file, root in self._configurations.items():
            rules = root.get("permission", "skill") or EMPTY_MAP
            actions = [action.text for pattern, action in rules.pairs if fnmatchcase(name, pattern.text)]
            if action := actions[-1] if actions else rules.text:
                return file if action == "deny" else None
        return None

    def listing_line(self, entry: Entry) -> str:
        return as_tags(entry)


def _by_listing(path: str) -> str:
    return f"List {path} under instructions in opencode.json."
