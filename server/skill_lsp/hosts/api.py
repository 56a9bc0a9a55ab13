"""What a host is. The defaults are those of one of which only the folder is known."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from enum import Enum, auto
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from skill_lsp.hosts.frontmatter import Accepted, Rejected, Schema, one_line_value
from skill_lsp.hosts.globs import GlobDialect
from skill_lsp.model import paths
from skill_lsp.model.findings import Severity
from skill_lsp.model.kinds import Kind
from skill_lsp.model.lazy import lazy
from skill_lsp.model.roles import Role
from skill_lsp.model.settings import Threshold
from skill_lsp.model.text import Span
from skill_lsp.syntax.data.nodes import Fault, Node
from skill_lsp.syntax.data.yaml_text import parse_yaml
from skill_lsp.syntax.document import Document

if TYPE_CHECKING:
    from skill_lsp.db.view import View
    from skill_lsp.hosts.entries import Mention, Reason
    from skill_lsp.hosts.session import Session


class Where(Enum):
    """What a location's name is, and where it counts."""

    COLLECTION = auto()
    """A folder in the host's own folder, with Markdown at any depth."""
    OWN_FILE = auto()
    """A file directly in the host's own folder."""
    FILE = auto()
    """A file in any folder."""
    ROOT_FILE = auto()
    """A file at the root, whose name means something else further down."""
    OWN_ENDING = auto()
    """The ending of a file anywhere under the host's own folder."""
    LOOSE_ENDING = auto()
    """Likewise, and elsewhere outside any collection that a host loads."""
    ENDING = auto()
    """The ending of a file in any folder."""


class Location(NamedTuple):
    """Where a host looks, and what it expects there."""

    where: Where
    name: str
    kind: Kind
    schema: Schema | None = None
    is_private: bool = False
    """Meant to be git-ignored, and so checked even then."""
    may_differ_in_case: bool = False
    """At a project's top it is recognised in any letter case, as it then loads on macOS and Windows."""


def usual_collections(schemas: Mapping[Kind, Schema] = MappingProxyType({})) -> tuple[Location, ...]:
    """The folders that hosts commonly have, for one whose own list is not known to be complete."""
    kinds = {
        "skills": Kind.SKILL, "commands": Kind.COMMAND, "prompts": Kind.COMMAND, "agents": Kind.AGENT,
        "chatmodes": Kind.AGENT, "rules": Kind.RULE, "instructions": Kind.RULE, "steering": Kind.RULE,
        "output-styles": Kind.STYLE,
    }  # fmt: skip
    return tuple(Location(Where.COLLECTION, name, kind, schemas.get(kind)) for name, kind in kinds.items())


class Import(NamedTuple):
    span: Span
    """With its `@`."""
    path: str
    """As the host reads it."""


class Consequence(NamedTuple):
    severity: Severity
    text: str
    """What the host then does, worded to follow "so"."""


class BuiltIns(NamedTuple):
    """Names that the host provides."""

    commands: frozenset[str] = frozenset()
    skills: frozenset[str] = frozenset()
    agents: frozenset[str] = frozenset()
    hook_events: frozenset[str] = frozenset()
    mcp_tool_prefix: str = ""


class RuleEnding(NamedTuple):
    """The ending that a host's rules must have."""

    ending: str
    reason: str
    is_meant_as_rule: Callable[[Document], bool]
    """Whether a file with another ending evidently expects to be loaded."""
    fills_its_folder: bool = False
    """Whether any Markdown in `rules/` is meant as a rule, so that a whole folder of them is one mistake."""


class Host:
    id: str
    name: str
    """As people write it."""
    folders: tuple[str, ...]
    """Its own, such as `.claude`."""
    locations: tuple[Location, ...] = usual_collections()
    built_ins = BuiltIns()
    thresholds: tuple[Threshold, ...] = ()
    """Those of `oversize`."""

    is_modelled = False
    """Whether `started_in` says what it loads."""
    signs: tuple[str, ...] = ()
    """Files and folders that show a project to use this host and no other."""
    rule_globs: GlobDialect | None = None

    hop_limit: int | None = None
    """How many imports deep it goes from a memory file or a rule, where a limit is known."""
    imports_from_own_folder = False
    """Whether an import in its memory files and rules starts from that file's folder, and from nowhere else."""
    imports_from_home = False
    """Whether an import may start with `~/`."""
    escapes_spaces = True
    """Whether a backslash keeps a space in an import's path."""
    drops_comments = False
    """Whether HTML comments in memory files are kept from the model."""
    expands_prompts = False
    """Whether it puts arguments, path variables and the output of shell commands into skills and commands."""
    preloads_skills = False
    """Whether an agent's `skills` are loaded with it."""
    repairs_yaml = False
    """Whether it mends some values that strict YAML rejects."""
    cuts_descriptions = False
    """Whether its listing of skills shows only the start of a long description."""
    ends_frontmatter_at_any_dashes = False
    """Whether three dashes end the frontmatter even inside a value."""
    manual_skill_file: tuple[str, str] | None = None
    """The name and the text of a file in a skill's folder that keeps the model from starting it."""
    needs_unique_names = False
    needs_flat_skills = False
    """Whether a skill's folder must lie directly in `skills/`."""
    names_commands_by_field = False
    """Whether a command's `name` counts, rather than its file's."""
    enforces_skill_specification = False
    advises_short_rules = False
    rule_ending: RuleEnding | None = None

    def schema_of(self, kind: Kind) -> Schema | None:
        """None where it reads no frontmatter in such files, or we do not know their fields."""
        return self._schemas.get(kind)

    def schema_for(self, role: Role) -> Schema | None:
        return self.schema_of(role.kind)

    @lazy
    def _schemas(self) -> dict[Kind, Schema]:
        return {location.kind: location.schema for location in self.locations if location.schema}

    def started_in(self, view: View, folder: str) -> Session:
        """A modelled host imports its subclass here, so that a warm check does not pay for it."""
        raise NotImplementedError(f"What {self.name} loads is not modelled")

    def discover(self, view: View, folder: str) -> Iterable[str]:
        """The files that it comes upon when started in a folder, in its own order."""
        session = self.started_in(view, folder)
        return (*session.instruction_files(), *session.invocable_files())

    def expands_imports_in(self, path: str, kind: Kind) -> bool:
        """Whether it does so in a memory file or a rule, and so in all that those import."""
        return not self.is_modelled

    def mentions(self, document: Document) -> Iterable[Mention]:
        """Each `@` of a file in which it expands imports, by its own grammar."""
        from skill_lsp.hosts.entries import Mention

        return (Mention(*each) for each in self.imports(document, Kind.MEMORY))

    def import_folders(self, role: Role) -> list[str]:
        """Where the path of an import may start."""
        return [paths.parent(role.path), paths.parent(role.seen_as)]

    def target_refusal(self, written: str) -> Reason | None:
        """Why it imports no file of this name."""
        return None

    def possible_imports(self, document: Document, kind: Kind) -> Iterable[Import]:
        return self.imports(document, kind)

    def imports(self, document: Document, kind: Kind) -> Iterable[Import]:
        """What this host, or another that reads its files, might take for an import. The index follows these."""
        found = (each for each in document.references if each.kind == "import" and each.zone == "prose")
        return (Import(each.span, each.target) for each in found)

    def frontmatter(self, document: Document, kind: Kind) -> Accepted | Rejected:
        """Rejected at the first fault that it does not get past."""
        parsed = document.frontmatter
        if not parsed or not parsed.fault:
            return Accepted(document.fields)
        if not parsed.closed or not parsed.damaged:
            return Rejected(parsed.fault)
        for damage in parsed.damaged:
            line = one_line_value(document, damage)
            if not line or not self.tolerates(kind, damage.key.text, line.of(document.text)):
                return Rejected(damage.fault, damage)
        start = parsed.content.start
        before_first_key, fault = parse_yaml(
            document.text[start : parsed.fields.pairs[0][0].span.start], start
        )
        if not fault and before_first_key.type not in ("null", "map"):
            fault = Fault(before_first_key.span, "this line is not a key and a value")
        return Rejected(fault) if fault else Accepted(parsed.fields)

    def claims(self, role: Role, fields: Node) -> bool:
        """Whether a file that is not in its own folder is evidently written for it."""
        endings = (each for each in self.locations if each.where is Where.LOOSE_ENDING)
        return any(each.kind is role.kind and role.path.endswith(each.name) for each in endings)

    def tolerates(self, kind: Kind, key: str, value: str) -> bool:
        """Whether it reads a one-line value that is not YAML."""
        schema = self.schema_of(kind)
        return schema is not None and schema.is_read_by_line

    def without_frontmatter(self, role: Role) -> Consequence:
        """Where no document says what happens, it is only a warning."""
        return Consequence("warning", "its fields may be ignored")

    def without_field(self, role: Role, fields: Node, name: str) -> Consequence | None:
        """For a skill's or an agent's `name` or `description`. None if it does no harm."""
        schema = self.schema_of(role.kind)
        is_required = schema is not None and name in schema.fields and schema.fields[name].required
        return Consequence("warning", f"{self.name} may not offer it") if is_required else None

    def oversize(self, document: Document, kind: Kind, limit: Callable[[Threshold], float]) -> str | None:
        """How a file exceeds the size at which it is cut or refused."""
        return None
