"""What Claude Code loads. Sources: its documentation of v2.1.240, that of `AGENTS.md` in 2.1.277, and
observations of 2.1.358."""

from __future__ import annotations

from collections.abc import Sequence

from skill_lsp.hosts.budgets import is_listed_skill, listing_budget, listing_size, shortened
from skill_lsp.hosts.claude.reading import read_parts
from skill_lsp.hosts.claude.settings import ProjectSettings
from skill_lsp.hosts.collections import Collection
from skill_lsp.hosts.entries import Budget, Cause, Entry, Loads, Reason, Trigger
from skill_lsp.hosts.fields import first_line, text_fault
from skill_lsp.hosts.globs import CLAUDE_PATHS
from skill_lsp.hosts.session import OFFERED, Found, Session, waits_for
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.lazy import lazy
from skill_lsp.model.roles import Role
from skill_lsp.model.text import Span
from skill_lsp.syntax.data.nodes import Node
from skill_lsp.syntax.document import Document

_OWN_NAMES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_FALLBACK_NAMES = ("AGENTS.md", ".claude/AGENTS.md")
_LARGEST_MEMORY_FILE = 4 * 1024 * 1024
_LONGEST_DESCRIPTION = 1536
_LONGEST_FIRST_LINE = 100
_CONTEXT_CHARACTERS = 800_000
"""A window of 200,000 tokens."""
_LISTING_FRACTION = 0.01
_SKILLS = Collection(".claude/skills", Kind.SKILL, depths=range(1, 2), is_found_below=True)
_COMMANDS = Collection(".claude/commands", Kind.COMMAND)
_AGENTS = Collection(".claude/agents", Kind.AGENT)
_RULES = Collection(".claude/rules", Kind.RULE, is_found_below=True)
_STYLES = Collection(".claude/output-styles", Kind.STYLE)
_IN_PLUGINS = {each.kind: each for each in (_SKILLS, _COMMANDS, _AGENTS)}


class ClaudeSession(Session):
    memory_names = (*_OWN_NAMES, *_FALLBACK_NAMES)
    collections = (_SKILLS, _COMMANDS, _AGENTS, _RULES, _STYLES)
    """A skill wins over a command of its name, as it comes first."""

    @lazy
    def _repository_way(self) -> list[str]:
        return Session(self.host_name, self.view, self.folder).way

    @lazy
    def _settings(self) -> ProjectSettings:
        return ProjectSettings(self.view, self._repository_way[0], self.folder)

    def ends_search(self, folder: str) -> bool:
        """Memory is read up to the top of the file system."""
        return False

    def searched_folders(self, collection: Collection) -> Sequence[str]:
        return self.way if collection.kind is Kind.RULE else self._repository_way

    def judge(self, role: Role) -> Entry:
        """A folder among the skills that has a manifest loads as a plugin, with its own components."""
        place = _SKILLS.split(role.plugin or "") if role.in_plugin and role.seen_as == role.path else None
        collection = _IN_PLUGINS.get(role.kind)
        if not place or "/" in place[1] or not collection or role.collection is None:
            return super().judge(role)
        inner = paths.relative(role.path, role.collection)
        entry = Entry(role.path, role.kind, Loads.LISTED, OFFERED, role.seen_as)
        entry = self.judge_found(Found(entry, self.view.document(role.path), place[0], inner, collection))
        return entry._replace(name=entry.name and f"{place[1]}:{entry.name}")

    def memory_refusal(self, path: str, owner: str, name: str) -> Reason | None:
        if name in _FALLBACK_NAMES and (own := self.first_file([owner, *reversed(self.way)], _OWN_NAMES)):
            return Reason(Cause.HIDDEN, f"{own} hides it.", self._remedy_by_import(path, owner), own)
        if self.view.size(path) > _LARGEST_MEMORY_FILE:
            return Reason(Cause.OVER_BUDGET, "It is larger than 4 MiB.", "Shorten it.")
        return self.exclusion(path)

    def _remedy_by_import(self, path: str, owner: str) -> str:
        importer = self.first_file([owner], _OWN_NAMES[:2]) or paths.child(owner, "CLAUDE.md")
        return f"Put @{paths.relative(path, paths.parent(importer))} in {importer}."

    def memory_remedy(self, entry: Entry) -> str:
        return self._remedy_by_import(
            entry.seen_as, paths.parent(entry.seen_as).removesuffix(".github").rstrip("/")
        )

    def exclusion(self, path: str) -> Reason | None:
        if file := self._settings.excluding(path):
            return Reason(
                Cause.DISABLED, f"claudeMdExcludes in {file} matches it.", "Remove that pattern.", file
            )
        return None

    def left_out(self, document: Document) -> list[Span]:
        """The frontmatter, and comments that start a line."""
        lines = document.lines
        blocks = (each for each in document.comments if lines.range(each).column < 4)
        at_line_starts = (
            each for each in blocks if not document.text[lines.line_at(each.start).start : each.start].strip()
        )
        return [Span(0, document.body_start), *at_line_starts]

    def read(self, found: Found) -> Entry:
        if found.entry.kind is Kind.RULE:
            return self._rule(found)
        if found.entry.kind is Kind.AGENT:
            return self._agent(found)
        if found.entry.kind is Kind.STYLE:
            return self._style(found)
        return self._skill(found)

    def _rule(self, found: Found) -> Entry:
        if excluded := self.exclusion(found.entry.seen_as):
            return found.refused(excluded)
        if trigger := _trigger(found, read_parts(found.document.text).fields):
            return waits_for(found.entry, trigger)
        return found.loads(Loads.START, Reason(Cause.ALWAYS_ON, "A rule that no paths limit."))

    def _agent(self, found: Found) -> Entry:
        fields, _, fault = read_parts(found.document.text)
        if f"/{_SKILLS.folder}/" in f"/{found.entry.seen_as}":
            # A plugin's agent needs no field.
            return found.listed(
                fields.string("name") or paths.stem(found.inner), fields.string("description").strip()
            )
        if fault := fault or text_fault(fields, "name") or text_fault(fields, "description"):
            return found.refused(fault)
        name = fields.string("name")
        if ":" in name or name.startswith("-"):
            text = "Its name has a colon, or starts with a hyphen."
            return found.refused(Reason(Cause.BAD_FIELD, text, "Rename it.", field="name"))
        if file := self._settings.denying(f"Agent({name})", f"Task({name})", "Agent", "Task"):
            return found.refused(_denied(file))
        return found.listed(name, fields.string("description").strip())._replace(
            precedence=self.nearest_wins(found)
        )

    def _style(self, found: Found) -> Entry:
        name = read_parts(found.document.text).fields.string("name") or paths.stem(found.inner)
        chosen = self._settings.get("outputStyle")
        if chosen and chosen.value.text == name:
            reason = Reason(Cause.CONFIGURED, f"outputStyle in {chosen.file} names it.", culprit=chosen.file)
            return found.loads(Loads.START, reason)._replace(name=name)
        return found.manual(name, "Only when the user picks this style.", "Name it in outputStyle.")

    def _skill(self, found: Found) -> Entry:
        """Or a command, which is a skill in one file."""
        fields, body, _ = read_parts(found.document.text)
        name = found.name_by_place.replace("/", ":")
        entry = self._offer(found, name, fields, body)
        if entry.loads is Loads.LISTED and entry.kind is Kind.SKILL and (trigger := _trigger(found, fields)):
            entry = waits_for(entry, trigger)
        # Skills of one name in two folders both stay, under longer names.
        return entry._replace(precedence=(self.collections.index(found.collection),), scope=found.owner)

    def _offer(self, found: Found, name: str, fields: Node, body: str) -> Entry:
        if file := self._settings.denying(f"Skill({name})", f"Skill({name} *)", "Skill"):
            return found.loads(Loads.MANUAL, _denied(file))._replace(name=name)
        file, override = self._settings.get("skillOverrides", name) or ("", None)
        choice = override.text if override else "on"
        overridden = Reason(
            Cause.DISABLED, f"skillOverrides in {file} sets it to {choice}.", "Set it to on.", file
        )
        if choice == "off":
            return found.refused(overridden)
        if choice == "user-invocable-only":
            return found.loads(Loads.MANUAL, overridden)._replace(name=name)
        if fields.is_true("disable-model-invocation"):
            why = f"Only as /{name}: disable-model-invocation is set."
            return found.manual(name, why, "Remove disable-model-invocation.")
        if choice == "name-only":
            return found.listed(name, "")._replace(reason=overridden)
        description = fields.string("description").strip() or first_line(body)[:_LONGEST_FIRST_LINE]
        entry = found.listed(
            name, " - ".join(filter(None, (description, fields.string("when_to_use").strip())))
        )
        longest = int(self._settings.number("skillListingMaxDescChars", _LONGEST_DESCRIPTION))
        if len(entry.description) > longest:
            return shortened(entry, longest, f"Its description is cut after {longest:,} characters.")
        return entry

    def within_budgets(self, entries: list[Entry]) -> tuple[list[Entry], list[Budget]]:
        """Every name stays. The least used skills lose their descriptions, and here the last stand for those."""
        if not any(map(is_listed_skill, entries)):
            return entries, []
        limit = round(
            _CONTEXT_CHARACTERS * self._settings.number("skillListingBudgetFraction", _LISTING_FRACTION)
        )
        excess = listing_size(entries, self.listing_line) - limit
        why = "The listing is full, so it may lose its description: the least used skills do first."
        kept = []
        for entry in reversed(entries):
            is_cut = excess > 0 and is_listed_skill(entry) and entry.description
            excess -= len(entry.description) if is_cut else 0
            kept.append(shortened(entry, 0, why) if is_cut else entry)
        kept.reverse()
        return kept, listing_budget(limit, entries, kept, self.listing_line)


def _trigger(found: Found, fields: Node) -> Trigger | None:
    patterns = CLAUDE_PATHS.patterns(fields)
    return Trigger(found.owner, patterns, CLAUDE_PATHS) if patterns else None


def _denied(file: str) -> Reason:
    return Reason(
        Cause.DISABLED, f"A deny rule in {file} keeps it from the model.", "Remove that rule.", file
    )
