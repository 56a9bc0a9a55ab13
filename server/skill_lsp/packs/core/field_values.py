"""Values that a field does not take."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from unicodedata import normalize

from skill_lsp.hosts.frontmatter import SWITCH
from skill_lsp.hosts.registry import schema_for
from skill_lsp.model import paths
from skill_lsp.model.edits import Edit, Fix
from skill_lsp.model.findings import Severity
from skill_lsp.model.kinds import Kind
from skill_lsp.model.quoting import one_line
from skill_lsp.model.settings import Threshold
from skill_lsp.model.spelling import is_typo
from skill_lsp.model.text import Span
from skill_lsp.packs.core.field_text import listed_names, quoted
from skill_lsp.packs.core.frontmatter_syntax import WITH_FIELDS, has_known_fields, has_schema, other_addressee
from skill_lsp.packs.core.placement import is_part_of_another_skill
from skill_lsp.packs.core.samples import (
    AGENT,
    AGENT_DOCS,
    DESCRIPTION,
    SKILL_DOCS,
    SKILL_SPEC,
    agent_with,
    with_fields,
)
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.rules.messages import listed
from skill_lsp.schema.shape import Shape
from skill_lsp.schema.validation import Cause, mismatches
from skill_lsp.syntax.data.nodes import Node

NAME_CHARACTERS = Threshold("skill-name-characters", 64, "the most characters in a skill's name")
DESCRIPTION_CHARACTERS = Threshold(
    "description-characters", 1024, "the most characters in a skill's description"
)
COMPATIBILITY_CHARACTERS = Threshold(
    "compatibility-characters", 500, "the most characters in `compatibility`"
)

_WITHOUT_EFFECT = ("metadata", "license", "compatibility", "argument-hint")
_NAMES_FOR_THE_DEFAULT = {
    "context": ("main", "inline", "inherit", "default"),
    "memory": ("none",),
    "isolation": ("none",),
}
_SHOWN_VALUE = 60


def _typo_of(word: str, choices: Iterable[str]) -> str | None:
    """The choice that differs in case, in separators or by one letter."""
    bare = re.sub(r"[-_ ]", "", word.lower())
    by_bare = {choice.lower().replace("-", ""): choice for choice in choices}
    return by_bare.get(bare) or next(
        (choice for other, choice in by_bare.items() if is_typo(bare, other) or _lacks_a_letter(bare, other)),
        None,
    )


def _lacks_a_letter(word: str, meant: str) -> bool:
    """As `Bsh` does. Among so few choices that is telling, even in a short word."""
    return len(word) == 3 and any(word == meant[:at] + meant[at + 1 :] for at in range(1, len(meant)))


def _unknown(
    span: Span, word: str, choices: Iterable[str], message: str, severity: Severity, is_slip: bool = False
) -> Problem:
    """With `is_slip`, a near miss is a warning even where a word that is merely unknown may be new."""
    if not (meant := _typo_of(word, choices)):
        return Problem(span, message, severity=severity)
    severity = "warning" if is_slip else severity
    fix = Fix(f"Change to {meant}", (Edit(span, meant),), manual=severity == "hint")
    return Problem(span, f"{message} Did you mean {meant}?", (fix,), severity)


def _wrong_type(file: File, field: Shape, key: Node, value: Node) -> Problem:
    # A source tree's `tools` map is another host's way to write it.
    is_harmless = key.text in _WITHOUT_EFFECT or (field.noun == "tool" and not file.role.is_loaded)
    severity: Severity = "info" if is_harmless else "warning"
    found = f"a {value.type}" if value.type in ("list", "map") else f'"{one_line(value.text, _SHOWN_VALUE)}"'
    message = f"{key.text} takes {field.type.expects}, not {found}."
    written = value.span.of(file.text)
    if "\n" in written or value.style in ("|", ">"):
        return Problem(key.span, message, severity=severity)
    if field.type is SWITCH:
        return _unknown(value.span, value.text, ("true", "false"), message, severity)
    can_quote = key.text in ("description", "when_to_use", "argument-hint") and value.style in ("[", "{")
    fixes = (Fix("Quote the value", (Edit(value.span, quoted(written)),)),) if can_quote else ()
    return Problem(value.span, message, fixes, severity)


def _unknown_tools(file: File, field: Shape, value: Node) -> Iterator[Problem]:
    mcp_prefix = file.host.built_ins.mcp_tool_prefix
    names = list(listed_names(file.text, value))
    # In a source tree, `read, edit` are the names of another host, unless the list has ours too.
    is_for_this_host = file.role.is_loaded or any(name in field.values for name, _ in names)
    known = (*field.values, *field.also_accepts, *file.settings.known_names)
    unknown = [
        each for each in names if each[0] not in known and not (mcp_prefix and each[0].startswith(mcp_prefix))
    ]
    if unknown and (other := other_addressee(file)):
        shown = listed([name for name, _ in unknown])
        message = (
            f"This file is written for {other.name}. {file.host.name} loads it too, and has no tool {shown}."
        )
        yield Problem(unknown[0][1], message, severity="info")
        return
    for name, span in unknown:
        # Other hosts write `web_fetch`, and a skill may be meant for those too.
        is_portable = (
            file.kind is Kind.SKILL and file.role.host_folder is None and re.fullmatch(r"[a-z]+_[a-z]+", name)
        )
        is_slip = is_for_this_host and not file.role.is_unloaded_copy and not is_portable
        yield _unknown(
            span, name, field.values, f"{file.host.name} has no built-in tool {name}.", "hint", is_slip
        )


def _outside_its_set(file: File, field: Shape, key: Node, value: Node) -> Iterator[Problem]:
    word = value.text.strip()
    if not word or word in (*field.values, *field.also_accepts, *file.settings.known_names):
        return
    span, shown = (value.span if value.style in ("|", ">") else value.inner), one_line(word, _SHOWN_VALUE)
    is_slip = not file.role.is_unloaded_copy
    if field.noun == "model":
        is_full_id = any(character.isdigit() or character in "/:" for character in word)
        if not is_full_id and word.lower() not in field.values:
            yield _unknown(
                span, word, field.values, f"{shown} is no model alias or full ID.", "hint", is_slip
            )
    elif word in _NAMES_FOR_THE_DEFAULT.get(key.text, ()):
        message = f'{key.text} takes {", ".join(field.values)}. For "{word}", leave the field out.'
        yield Problem(span, message, severity="hint")
    elif key.text == "color" or not (field.is_open or (key.text == "effort" and value.type == "number")):
        message = f'{key.text} takes {", ".join(field.values)}; "{shown}" is none of them.'
        problem = _unknown(span, word, field.values, message, "hint" if field.is_open else "warning", is_slip)
        # A colour changes nothing that the agent gets.
        yield problem._replace(severity="hint") if key.text == "color" else problem


def _value_problems(file: File, field: Shape, key: Node, value: Node) -> Iterator[Problem]:
    mismatch = next(mismatches(field, value, key), None)
    if mismatch and mismatch.cause is Cause.WRONG_TYPE:
        yield _wrong_type(file, field, key, value)
    elif mismatch and mismatch.cause is Cause.UNKNOWN_VALUE:
        yield from _outside_its_set(file, field, key, value)
    elif mismatch:
        yield Problem(value.span, mismatch.detail)
    elif field.noun == "tool":
        yield from _unknown_tools(file, field, value)
    elif key.text == "paths":
        for glob in value.scalars():
            if re.search(r"(?<!\\)\[", glob.text.rpartition("]")[2]):
                yield Problem(glob.span, "This glob has a [ that is never closed, so it matches nothing.")


@rule(
    "LD-07",
    "invalid-value",
    kinds=WITH_FIELDS,
    severity="warning",
    fix="unsafe",
    applies=has_known_fields,
    summary="A value has the wrong type, or is not one that its field takes. A colour is a hint, and so "
    "is an unknown tool or model, unless it is a near miss.",
    rationale="The host falls back on the field's default, which is often the opposite of what was meant.",
    remedy="Use one of the listed values. List a value that is newer than skill-lsp under `known-names`.",
    provenance=f"{SKILL_DOCS}; {AGENT_DOCS}; the documentation of Cursor and Copilot",
    bad=Example(
        {AGENT: agent_with("permissionMode: «accept-edits»")},
        fixed={AGENT: agent_with("permissionMode: acceptEdits")},
    ),
    good=Example({AGENT: agent_with("permissionMode: acceptEdits")}),
)
def invalid_value(file: File) -> Iterator[Problem]:
    schema, frontmatter = schema_for(file.role), file.doc.frontmatter
    if not schema or not frontmatter:
        return
    damaged = {damage.key.text for damage in frontmatter.damaged}
    for key, value in frontmatter.fields.pairs:
        if not (field := schema.fields.get(key.text)) or key.text in damaged or value.type == "null":
            continue
        if key.text == "model" and value.type == "list" and other_addressee(file):
            continue  # Copilot takes a list of models.
        is_template = file.text.startswith(("{{", "${", "<<", "<%"), value.inner.start)
        if not is_template and not (schema.is_read_by_line and field.type is not SWITCH):
            yield from _value_problems(file, field, key, value)


def _name_fault(name: str, most: float) -> str | None:
    if len(name) > most:
        return f"has {len(name):,} characters, and {most:g} are allowed"
    if name != name.lower() or not name.replace("-", "").isalnum():
        return "may hold only lower-case letters, digits and hyphens"
    return "has a hyphen at an end, or two in a row" if "--" in f"-{name}-" else None


def _is_qualified(file: File, name: str, folder: str) -> bool:
    """As `orchard-notes` in `notes/`. A plugin's host takes any name, and its author chose this one."""
    shorter, longer = sorted((name, folder), key=len)
    return (
        file.role.in_plugin and not file.host.enforces_skill_specification and f"-{shorter}-" in f"-{longer}-"
    )


def _name_problem(file: File, value: Node, severity: Severity) -> Iterator[Problem]:
    name, most = normalize("NFKC", value.text.strip()), file.limit(NAME_CHARACTERS)
    home = paths.parent(file.role.seen_as)
    # The folder of a repository or plugin that is one skill is named by whoever installs it.
    is_named_later = home in ("", file.role.plugin) or (
        paths.name(home) in ("skill", "template") and not file.role.is_loaded
    )
    folder = "" if is_named_later else normalize("NFKC", paths.name(home))
    fault = _name_fault(name, most)
    if not fault and folder and name != folder and not _is_qualified(file, name, folder):
        fault = f"must be its folder's, {folder}"
    if not fault:
        return
    fixes: tuple[Fix, ...] = ()
    if folder and not _name_fault(folder, most) and value.style not in ("|", ">"):
        # Claude Code accepts the name as it is, and others may invoke the skill by it.
        fixes = (
            Fix(f"Change the name to {folder}", (Edit(value.inner, folder),), manual=severity == "info"),
        )
    yield Problem(value.span, f"By the Agent Skills specification, this name {fault}.", fixes, severity)


_PORTABLE_SKILL = ".agents/skills/notes/SKILL.md"


@rule(
    "LD-12",
    "agent-skills-limits",
    kinds={Kind.SKILL},
    severity="warning",
    fix="unsafe",
    applies=has_schema,
    thresholds=(NAME_CHARACTERS, DESCRIPTION_CHARACTERS, COMPATIBILITY_CHARACTERS),
    summary="A skill's name or description breaks the Agent Skills limits. For Claude Code, which allows it, this is advice.",
    rationale="Hosts that follow the specification, its validator and uploads reject such a skill.",
    remedy="Name it as its folder, in lower case with hyphens. Keep the description to 1,024 characters.",
    provenance=SKILL_SPEC,
    bad=Example(
        {_PORTABLE_SKILL: with_fields("name: «Release Notes»", DESCRIPTION)},
        fixed={_PORTABLE_SKILL: with_fields("name: notes", DESCRIPTION)},
    ),
    good=Example({_PORTABLE_SKILL: with_fields("name: notes", DESCRIPTION)}),
)
def agent_skills_limits(file: File) -> Iterator[Problem]:
    fields, frontmatter = file.doc.fields, file.doc.frontmatter
    if not frontmatter or is_part_of_another_skill(file.view, file.role):
        return
    damaged = {damage.key.text for damage in frontmatter.damaged}
    severity: Severity = "warning" if file.host.enforces_skill_specification else "info"
    if fields.string("name").strip() and "name" not in damaged and (name := fields.get("name")):
        yield from _name_problem(file, name, severity)
    for key, threshold in (
        ("description", DESCRIPTION_CHARACTERS),
        ("compatibility", COMPATIBILITY_CHARACTERS),
    ):
        length, most = len(fields.string(key).strip()), file.limit(threshold)
        if length > most and (pair := fields.pair(key)):
            message = (
                f"The {key} has {length:,} characters, and the Agent Skills specification allows {most:,g}."
            )
            yield Problem(pair[0].span, message, severity=severity)
