"""Fields that are missing, and fields that the host does not read."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from skill_lsp.hosts.api import Consequence
from skill_lsp.hosts.entries import Cause
from skill_lsp.hosts.frontmatter import Schema
from skill_lsp.hosts.registry import hosts, schema_for
from skill_lsp.index.plugins import folder_name
from skill_lsp.model import paths
from skill_lsp.model.edits import Edit, Fix, insert
from skill_lsp.model.findings import Severity
from skill_lsp.model.kinds import INVOCABLE, Kind
from skill_lsp.model.spelling import is_typo
from skill_lsp.packs.core.field_text import listed_names, quoted
from skill_lsp.packs.core.frontmatter_syntax import (
    WITH_FIELDS,
    cut_text,
    displaced_opener,
    has_known_fields,
    other_addressee,
    parse_fault,
)
from skill_lsp.packs.core.placement import is_part_of_another_skill, is_supporting_material
from skill_lsp.packs.core.samples import (
    AGENT,
    AGENT_DOCS,
    DESCRIPTION,
    PLUGIN_DOCS,
    SKILL_DOCS,
    SKILL_SPEC,
    agent_with,
    with_fields,
)
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.rules.readings import consequence_here, dropping
from skill_lsp.rules.registry import packs
from skill_lsp.schema.shape import Shape
from skill_lsp.schema.validation import is_blank
from skill_lsp.syntax.data.nodes import Node

# Each set holds one idea as the hosts and kinds of file spell it, without hyphens or capitals.
_COUNTERPARTS = ({"tools", "allowedtools"}, {"paths", "globs", "applyto"})
# One typo from a field, yet words that people mean.
_OWN_WORDS = frozenset({"mode", "modes", "models", "content", "agent", "agents", "names", "argument"})
# Fields of other kinds of file that only describe, so that nothing is lost when they are ignored.
_DESCRIPTIVE = frozenset(
    {"name", "description", "metadata", "license", "compatibility", "color", "argument-hint", "when_to_use"}
)
# Keys of which an author expects an effect, without hyphens or capitals. Others are records, such as `version`.
_MEANT_TO_ACT = (
    r"trigger|activat|invo[kc]|^auto(?:load|run)|always|^when|glob|^paths|applyto|tool|^model$|permission|sandbox|readonly"
    r"|temperature|timeout|^max|^disable|^enable|^hid|^subtask"
)
# OpenCode's and Cursor's. A file outside any host's folder may be written for those too.
_OF_OTHER_HOSTS = ("subtask", "hidden", "temperature", "readonly")
_IGNORED_IN_PLUGINS = ("permissionMode", "mcpServers", "hooks")
_DEFAULTS = {
    ("user-invocable", "true"),
    ("disable-model-invocation", "false"),
    ("paths", "*"),
    ("paths", "**/*"),
}
_LINE_ABOVE_FRONTMATTER = r".+\n+---[ \t]*\n(?:name|description):"
_LONGEST_DRAFT = 300


def _bare(key: str) -> str:
    return key.lower().replace("-", "").replace("_", "").replace(" ", "")


@lru_cache(maxsize=1024)
def _field_meant(key: str, host: str, kind: Kind) -> str | None:
    bare = _bare(key)
    schema = hosts()[host].schema_of(kind)
    fields = schema.fields if schema else {}
    known = {_bare(name): name for name, field in fields.items() if field.is_documented}
    if bare in known:
        return known[bare]
    for spellings in _COUNTERPARTS:
        if bare in spellings:
            return next((name for other, name in known.items() if other in spellings), None)
    if bare in _OWN_WORDS:
        return None
    return next((name for other, name in known.items() if is_typo(bare, other)), None)


def _need(file: File, name: str) -> Consequence | None:
    """What follows from a missing field here."""
    if name == "name" and _lies_in_another_hosts_sources(file):
        return None
    usual = file.host.without_field(file.role, file.doc.fields, name)
    hosts = dropping(file, Cause.MISSING_FIELD, name)
    if not file.doc.frontmatter:
        hosts += dropping(file, Cause.BAD_FRONTMATTER)
    need = consequence_here(file, usual, hosts)
    if need and need.severity == "warning" and not hosts and _can_do_without(file, name):
        need = need._replace(severity="info")
    return None if need and (_is_no_agent_at_all(file) or _is_a_mere_document(file)) else need


def _lies_in_another_hosts_sources(file: File) -> bool:
    """As in `<host>/agents/`. That host may name an agent after its file."""
    owner = paths.name(paths.parent(file.role.collection or ""))
    return file.kind is Kind.AGENT and not file.role.is_loaded and owner in hosts() and owner != file.host.id


def _can_do_without(file: File, name: str) -> bool:
    """A skill's folder gives it a name, and some skills are never chosen by their description."""
    if file.kind is not Kind.SKILL:
        return False
    return name == "name" or _is_titled_as_a_command(file) or _may_have_its_own_loader(file)


def _is_titled_as_a_command(file: File) -> bool:
    """`# /notes: drafts release notes` is typed by the user, and its title says what it does."""
    title = file.doc.title
    return title is not None and bool(re.match(r"/[\w:-]+\W+\w", title.text))


def _may_have_its_own_loader(file: File) -> bool:
    """A `SKILL.md` with no frontmatter, deep in a program or in the hidden folder of some other tool."""
    if file.role.is_loaded or file.doc.frontmatter:
        return False
    is_among_skills = any(folder.endswith("skills") for folder in file.path.split("/"))
    is_embedded = re.search(r"/(?:embed\w*[-_]\w+|embedded|templates)/", file.path) is not None
    is_in_a_program = file.path.count("/") > 2 and (is_embedded or not is_among_skills)
    return file.path.startswith(".") or is_in_a_program


def _is_a_mere_document(file: File) -> bool:
    """A `SKILL.md` with no frontmatter among a project's documents, or beside the skills, is read by its path."""
    is_in_docs = file.path.startswith("docs/") and file.role.collection is None
    is_an_index = not file.role.is_loaded and paths.name(paths.parent(file.path)) == "skills"
    return file.kind is Kind.SKILL and (is_in_docs or is_an_index) and not file.doc.frontmatter


def _is_no_agent_at_all(file: File) -> bool:
    """A document among agents has none of an agent's fields, and needs none."""
    role = file.role
    if role.kind is not Kind.AGENT:
        return False
    is_nested = paths.parent(role.seen_as) != role.collection
    if pairs := file.doc.fields.pairs:
        schema = schema_for(role)
        return (is_nested or not role.is_loaded) and not any(
            schema and key.text in schema.fields for key, _ in pairs
        )
    return not role.is_loaded or is_nested or is_supporting_material(file.view, file.path)


def _draft(file: File, name: str) -> str | None:
    """A value for the author to improve: the file's own name, or its opening sentence."""
    if name == "name":
        is_skill = file.kind is Kind.SKILL
        own = folder_name(file.view, paths.parent(file.path)) if is_skill else paths.stem(file.path)
        return own if re.fullmatch(r"[a-z][a-z0-9-]*", own) else None
    for paragraph in file.doc.blocks.paragraphs[:1]:
        sentence = re.split(r"(?<=[.!?。])\s", paragraph.of(file.text), maxsplit=1)[0]
        words = " ".join(sentence.split())
        is_second_frontmatter = re.match(r"[a-z][\w-]*: ", words)
        leads_into_a_list = words.endswith((":", "："))
        if (
            words[:1].isalpha()
            and not (is_second_frontmatter or leads_into_a_list)
            and len(words) <= _LONGEST_DRAFT
            and words.isprintable()
        ):
            return quoted(words)
    return None


def _add_fields(file: File, names: list[str]) -> tuple[Fix, ...]:
    drafts = {name: _draft(file, name) for name in names}
    frontmatter = file.doc.frontmatter
    if not all(drafts.values()) or any(file.doc.fields.get(name) for name in names):
        return ()
    lines = "".join(f"{name}: {draft}\n" for name, draft in drafts.items())
    if not frontmatter:
        edit = insert(0, f"---\n{lines}---\n\n")
    elif all(file.text[key.span.start - 1] == "\n" for key, _ in frontmatter.fields.pairs):
        edit = insert(frontmatter.content.start if "name" in names else frontmatter.content.end, lines)
    else:
        return ()
    return (Fix(f"Add {' and '.join(names)}", (edit,), manual=_may_be_a_page_for_agents(file)),)


def _may_be_a_page_for_agents(file: File) -> bool:
    """It lies in a subfolder and has no more than a description. A name would make an agent of it."""
    is_nested = file.kind is Kind.AGENT and paths.parent(file.role.seen_as) != file.role.collection
    return is_nested and all(key.text == "description" for key, _ in file.doc.fields.pairs)


def _missing_from_manifest(file: File) -> Iterator[Problem]:
    root, fault = file.doc.data
    if fault or root.type != "map":
        return
    needed = ("name",) if file.kind is Kind.PLUGIN else ("name", "owner", "plugins")
    if missing := [key for key in needed if not root.get(key)]:
        message = f"This {file.kind} has no {' or '.join(missing)}, so Claude Code refuses to load it."
        yield Problem(file.doc.head, message, severity="error")
    entries = root.get("plugins") if file.kind is Kind.MARKETPLACE else None
    for entry in entries.items if entries else ():
        if entry.pairs and (missing := [key for key in ("name", "source") if not entry.get(key)]):
            message = f"This entry has no {' or '.join(missing)}, so its plugin cannot be installed."
            yield Problem(entry.pairs[0][0].span, message, severity="error")


def _is_missing(file: File, name: str) -> bool:
    frontmatter = file.doc.frontmatter
    if value := file.doc.fields.get(name):
        has_no_text = value.type == "null" or (value.type == "string" and not value.text.strip())
        return has_no_text and not cut_text(file, value) and not parse_fault(file)
    if frontmatter and parse_fault(file):
        content = frontmatter.content.of(file.text)
        return frontmatter.closed and bool(frontmatter.damaged) and name not in content
    return True


@rule(
    "LD-05",
    "missing-field",
    kinds={Kind.SKILL, Kind.AGENT, Kind.PLUGIN, Kind.MARKETPLACE},
    severity="error",
    fix="unsafe",
    applies=lambda file: file.doc.format == "json" or has_known_fields(file),
    stops_loading=True,
    summary="A field that the host needs is missing or empty.",
    rationale="An agent without a name or a description is skipped. A skill without a description is seldom chosen.",
    remedy="Add the field. A description says what the file does and when to use it.",
    provenance=f"{AGENT_DOCS}; {PLUGIN_DOCS}; {SKILL_SPEC}",
    bad=Example({AGENT: "«---»" + with_fields(DESCRIPTION)[3:]}, fixed={AGENT: agent_with()}),
    good=Example({AGENT: agent_with()}),
)
def missing_field(file: File) -> Iterator[Problem]:
    if not (schema := schema_for(file.role)):
        yield from _missing_from_manifest(file)
        return
    missing = [name for name in ("name", "description") if _is_missing(file, name)]
    if not missing or not file.text.strip() or displaced_opener(file):
        return
    needs = {name: need for name in missing if (need := _need(file, name))}
    if not needs or (file.kind is Kind.SKILL and is_part_of_another_skill(file.view, file.role)):
        return
    for key, _ in file.doc.fields.pairs:
        is_known = key.text in schema.fields
        meant = key.text if is_known else _field_meant(key.text, file.role.host, file.kind)
        if meant and (need := needs.pop(meant, None)):
            yield Problem(
                key.span, f"This {schema.noun} has no {meant}, so {need.text}.", severity=need.severity
            )
    if needs:
        severity, consequence = list(needs.values())[-1]
        span = file.doc.lines.line_span(0) if file.doc.frontmatter else file.doc.head
        message = f"This {schema.noun} has no {' or '.join(needs)}, so {consequence}."
        if re.match(_LINE_ABOVE_FRONTMATTER, file.text) and not file.doc.frontmatter:
            yield Problem(span, f"{message} The fields below count only if --- is line 1.", severity=severity)
        else:
            yield Problem(span, message, _add_fields(file, list(needs)), severity)


def _keys_of_packs() -> list[str]:
    return [key for pack in packs() for key in pack.frontmatter_keys]


def _other_owner(file: File, key: str) -> Schema | None:
    """The host's other kind of file in which this key has an effect."""
    if key in _DESCRIPTIVE or file.kind not in INVOCABLE:
        return None
    others = (file.host.schema_of(kind) for kind in (Kind.SKILL, Kind.AGENT))
    return next(
        (other for other in others if other and (field := other.fields.get(key)) and field.is_documented),
        None,
    )


def _holds_something_else(file: File, key: Node, meant: Shape) -> bool:
    """Catalogues of skills use `tools` for the hosts or programs that a skill works with."""
    value = file.doc.fields.get(key.text)
    if file.kind is Kind.AGENT or _bare(key.text) != "tools" or not value or not meant.values:
        return False
    known = [*meant.values, *meant.also_accepts]
    names = [name for name, _ in listed_names(file.text, value)]
    if file.role.is_loaded:  # In a source tree, `read, write` are the tools of some other runtime.
        known, names = [name.lower() for name in known], [name.lower() for name in names]
    prefix = file.host.built_ins.mcp_tool_prefix
    return not any(name in known or name.startswith(prefix) for name in names)


def _unknown_key(file: File, schema: Schema, key: Node) -> Problem | None:
    role, written = file.role, key.text
    if (other := other_addressee(file)) and _field_meant(written, other.id, role.kind):
        return None
    meant = _field_meant(written, role.host, role.kind)
    ignored = f"{schema.host} ignores {written} in this {schema.noun}"
    if meant and schema.is_complete and _holds_something_else(file, key, schema.fields[meant]):
        return None
    if meant and _asks_for_the_default(file, key, meant):
        return None
    # A file that has both spellings, or a rule that is not installed, may be serving another host.
    may_serve_another = role.kind is Kind.RULE and role.host_folder is None
    if meant and not file.doc.fields.get(meant) and not may_serve_another:
        if not schema.is_complete:
            return _misspelled_in_open_schema(key, meant)
        effect = (
            " Without it the agent may use every tool."
            if meant == "tools" and role.kind is Kind.AGENT
            else ""
        )
        # A list of tools that was meant to restrict would become one that approves.
        widens = (_bare(written), meant) == ("tools", "allowed-tools")
        if widens:
            effect = " That approves tools in advance; disallowed-tools takes them away."
        fix = Fix(f"Rename to {meant}", (Edit(key.inner, meant),), manual=widens)
        return Problem(key.span, f"{ignored}: the field is {meant}.{effect}", (fix,))
    if not schema.is_complete:
        return None
    if not meant and (owner := _other_owner(file, written)):
        if (written, file.doc.fields.string(written)) == ("context", "fork"):
            return None  # An agent has a context of its own anyway.
        return Problem(key.span, f"{ignored}: it is a field of {owner.noun}s.")
    may_be_another_hosts = written in _OF_OTHER_HOSTS and role.host_folder is None
    if may_be_another_hosts or not re.search(_MEANT_TO_ACT, _bare(written)):
        return None
    advice = " Keys of your own can go under metadata." if "metadata" in schema.fields else ""
    return Problem(key.span, f"{ignored}.{advice}", severity="hint")


def _asks_for_the_default(file: File, key: Node, meant: str) -> bool:
    """Then nothing is lost, though the host ignores it."""
    value = file.doc.fields.get(key.text)
    if meant == "paths" and is_blank(value):
        return True
    texts = [each.text.lower() for each in value.scalars()] if value else []
    return bool(texts) and all((meant, text) in _DEFAULTS for text in texts)


def _misspelled_in_open_schema(key: Node, meant: str) -> Problem | None:
    if _bare(key.text) == "tools":
        return None
    fix = Fix(f"Rename to {meant}", (Edit(key.inner, meant),))
    return Problem(key.span, f"{key.text} is no field of a skill. Did you mean {meant}?", (fix,))


@rule(
    "LD-06",
    "unknown-field",
    kinds=WITH_FIELDS,
    severity="warning",
    fix="unsafe",
    applies=has_known_fields,
    absorbs=("LD-05",),
    summary="The host does not read this field: a warning for a misspelling or another kind's field, and a hint for "
    "one that is meant to act, such as `triggers`. Records such as `version` are left alone, and so is what "
    "asks for the default.",
    rationale="It is ignored without a word. An agent with `allowed-tools` in place of `tools` may use every tool.",
    remedy="Use the host's name for the field. List a field that is newer than skill-lsp under `known-names`.",
    provenance=f"{SKILL_DOCS}; {AGENT_DOCS}; the documentation of Cursor and Copilot",
    bad=Example(
        {AGENT: agent_with("«allowed-tools»: Read, Grep")}, fixed={AGENT: agent_with("tools: Read, Grep")}
    ),
    good=Example({AGENT: agent_with("tools: Read, Grep")}),
)
def unknown_field(file: File) -> Iterator[Problem]:
    if not (schema := schema_for(file.role)):
        return
    is_damaged = parse_fault(file) is not None
    for key, value in file.doc.fields.pairs:
        if key.text in schema.fields:
            is_ignored = key.text in _IGNORED_IN_PLUGINS and file.kind is Kind.AGENT and file.role.in_plugin
            if is_ignored and value.text != "default":
                # In a host's folder it is the project's agent too, and there the field works.
                severity: Severity | None = "info" if file.path.startswith(".claude/") else None
                yield Problem(
                    key.span, f"Claude Code ignores {key.text} in a plugin's agent.", severity=severity
                )
        elif key.text not in ("", "<<", *_keys_of_packs(), *file.settings.known_names) and (
            problem := _unknown_key(file, schema, key)
        ):
            # In damaged frontmatter, lines of prose are recovered as if they were keys.
            may_be_prose = problem.severity == "hint" or not key.text[0].islower()
            if not (may_be_prose and is_damaged):
                is_advice = problem.severity is None and (file.role.is_unloaded_copy or other_addressee(file))
                yield problem._replace(severity="info") if is_advice else problem
