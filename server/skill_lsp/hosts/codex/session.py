"""What Codex loads. Sources: `agents_md.rs` at 03da653, the skill loader at 95d36bb and `parser.rs` at 12d34f8."""

from __future__ import annotations

import re
from collections.abc import Sequence

from skill_lsp.hosts.budgets import is_listed_skill, listing_budget, listing_size, shortened
from skill_lsp.hosts.codex.limits import MEMORY_BYTES
from skill_lsp.hosts.codex.policy import IMPLICIT_USE, POLICY_FILE
from skill_lsp.hosts.codex.skills import read_skill
from skill_lsp.hosts.collections import Collection, skills_in
from skill_lsp.hosts.config.role_layers import role_layered_by
from skill_lsp.hosts.entries import Budget, Cause, Cut, Entry, Loads, Reason
from skill_lsp.hosts.fields import text_fault
from skill_lsp.hosts.session import Found, Session
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.lazy import lazy
from skill_lsp.model.text import BYTES_IN_A_TOKEN
from skill_lsp.syntax.data.nodes import EMPTY_MAP, Node

_CONFIGURATION = ".codex/config.toml"
_LISTING_CHARACTERS = 8000
_MOST_LISTING_TOKENS = 10_000


class CodexSession(Session):
    memory_names = ("AGENTS.override.md", "AGENTS.md")
    finds_memory_below = False
    collections = (
        skills_in(".agents/skills", 6),
        skills_in(".codex/skills", 6),
        Collection(".codex/agents", Kind.AGENT, ".toml"),
    )

    @lazy
    def _configurations(self) -> dict[str, Node]:
        """By file, the nearest first. They count only in a project that the user trusts."""
        files = (paths.child(folder, _CONFIGURATION) for folder in reversed(self.way))
        return {file: self.view.document(file).data.root for file in files if self.view.is_file(file)}

    def _setting(self, *keys: str) -> Node:
        return next(filter(None, (root.get(*keys) for root in self._configurations.values())), EMPTY_MAP)

    def _count(self, *keys: str) -> int | None:
        digits = self._setting(*keys).text.replace("_", "").removeprefix("+")
        return int(digits) if re.fullmatch("[0-9]{1,18}", digits) else None

    def all_memory_names(self) -> Sequence[str]:
        fallbacks = (name.text for name in self._setting("project_doc_fallback_filenames").items)
        return list(dict.fromkeys((*self.memory_names, *filter(None, fallbacks))))

    def memory_refusal(self, path: str, owner: str, name: str) -> Reason | None:
        """A folder's file is chosen by existence, so an empty one hides the next too."""
        chosen = self.first_file([owner], self.all_memory_names())
        if chosen in (None, path):
            return None
        return Reason(
            Cause.HIDDEN, f"{chosen} hides it.", f"Move its text to {chosen}, or remove that.", chosen or ""
        )

    def memory_remedy(self, entry: Entry) -> str:
        name = paths.name(entry.seen_as)
        return f"Move its text to AGENTS.md, or list {name} in project_doc_fallback_filenames and have no AGENTS.md there."

    def read(self, found: Found) -> Entry:
        if found.entry.kind is Kind.AGENT:
            return self._agent(found)
        if any(folder.startswith(".") for folder in found.inner.split("/")):
            return found.refused(
                Reason(Cause.MISPLACED, "Codex skips folders that start with a dot.", "Rename the folder.")
            )
        entry = read_skill(found)
        if entry.loads is Loads.NEVER:
            return entry
        if file := self._disabling(entry):
            return found.refused(
                Reason(Cause.DISABLED, f"skills.config in {file} turns it off.", "Remove that entry.", file)
            )
        policy = paths.child(paths.parent(entry.path), POLICY_FILE)
        if self.view.document(policy).data.root.string("policy", IMPLICIT_USE).lower() == "false":
            why = f"Only as ${entry.name}: {policy} turns implicit invocation off."
            return found.manual(entry.name, why, f"Remove {IMPLICIT_USE}.")
        return entry

    def _disabling(self, entry: Entry) -> str | None:
        for file, root in self._configurations.items():
            for rule in reversed((root.get("skills", "config") or EMPTY_MAP).items):
                written = rule.string("path").removesuffix("/SKILL.md").rstrip("/")
                folder = paths.parent(entry.seen_as)
                is_at_path = (
                    written.endswith(f"/{folder}") or paths.join(paths.parent(file), written) == folder
                )
                if rule.string("name") == entry.name or (written and is_at_path):
                    return file if rule.string("enabled") == "false" else None
        return None

    def _agent(self, found: Found) -> Entry:
        fields, fault = found.document.data
        if fault:
            return found.refused(Reason(Cause.UNREADABLE, f"It is not valid TOML: {fault.message}."))
        if role := role_layered_by(self.view, found.entry.path):
            return found.listed(*role)._replace(precedence=self.nearest_wins(found))
        for key in ("name", "description", "developer_instructions"):
            if refusal := text_fault(fields, key):
                return found.refused(refusal._replace(remedy=f"Give {key} as text.", is_confirmed=False))
        entry = found.listed(fields.string("name"), fields.string("description"))
        return entry._replace(precedence=self.nearest_wins(found))

    def listing_line(self, entry: Entry) -> str:
        return f"- {entry.name}: {entry.description} (file: {entry.seen_as})\n"

    def within_budgets(self, entries: list[Entry]) -> tuple[list[Entry], list[Budget]]:
        entries, chain_budget = self._within_chain_budget(entries)
        entries, skill_budget = self._within_listing_budget(entries)
        return entries, chain_budget + skill_budget

    def _within_chain_budget(self, entries: list[Entry]) -> tuple[list[Entry], list[Budget]]:
        """One budget for all files, spent root first."""
        limit = self._count("project_doc_max_bytes")
        if limit is None:
            limit = int(self.view.settings.thresholds.get(MEMORY_BYTES.name, MEMORY_BYTES.default))
        used, first_cut, kept = 0, "", []
        for entry in entries:
            size = self.view.document(entry.path).size if entry.loads is Loads.START else 0
            is_cut = size > 0 and used + size > limit
            first_cut = first_cut or (entry.path if is_cut else "")
            kept.append(self._cut(entry, limit - used, limit, first_cut) if is_cut else entry)
            used += size
        return kept, [Budget("instructions", "bytes", limit, used, first_cut)] if used else []

    def _cut(self, entry: Entry, left: int, limit: int, first_cut: str) -> Entry:
        remedy = f"Shorten the files above it, or raise project_doc_max_bytes in {_CONFIGURATION}."
        if not limit:
            return entry.refused(
                Reason(Cause.DISABLED, "project_doc_max_bytes is 0.", "Remove that setting.")
            )
        if left <= 0:
            text = f"The files above it use up Codex's {limit:,} bytes."
            return entry.refused(Reason(Cause.OVER_BUDGET, text, remedy, first_cut))
        document = self.view.document(entry.path)
        offset = len(document.text.encode("utf-8", "replace")[:left].decode("utf-8", "ignore"))
        line = document.lines.line_of(offset) + 1
        lost = document.size - left
        return entry._replace(
            cut=Cut(offset, line, f"Cut in line {line:,}: its last {lost:,} bytes are lost.")
        )

    def _within_listing_budget(self, entries: list[Entry]) -> tuple[list[Entry], list[Budget]]:
        """Descriptions shrink evenly. If the names and paths alone are too long, the last skills are left out."""
        tokens = self._count("skills", "max_context_tokens")
        limit = min(tokens, _MOST_LISTING_TOKENS) * BYTES_IN_A_TOKEN if tokens else _LISTING_CHARACTERS
        lengths = [len(entry.description) for entry in entries if is_listed_skill(entry)]
        longest = _even_share(lengths, limit - listing_size(entries, self.listing_line) + sum(lengths))
        left, kept = limit, []
        for entry in entries:
            fitted = entry
            if is_listed_skill(entry):
                if len(entry.description) > longest:
                    why = f"The listing is full, so its description is cut to about {longest:,} characters."
                    fitted = shortened(entry, longest, why)
                left -= len(self.listing_line(fitted))
                if left < 0:
                    reason = Reason(
                        Cause.OVER_BUDGET, "The listing is full.", "Raise skills.max_context_tokens."
                    )
                    fitted = entry.refused(reason)._replace(loads=Loads.MANUAL)
            kept.append(fitted)
        return kept, listing_budget(limit, entries, kept, self.listing_line)


def _even_share(lengths: list[int], room: int) -> int:
    """The length to which the longer texts must be cut for all to fit."""
    for index, length in enumerate(sorted(lengths)):
        share = max(room, 0) // (len(lengths) - index)
        if length > share:
            return share
        room -= length
    return max(lengths, default=0)
