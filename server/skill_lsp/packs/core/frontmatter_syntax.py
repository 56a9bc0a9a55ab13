"""Frontmatter that a host cannot parse, or parses to something else than was written."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.hosts.api import Host
from skill_lsp.hosts.entries import Cause
from skill_lsp.hosts.frontmatter import Rejected, has_reserved_start, one_line_value
from skill_lsp.hosts.registry import modelled_hosts, schema_for
from skill_lsp.model.edits import Edit, Fix
from skill_lsp.model.findings import Related
from skill_lsp.model.kinds import INVOCABLE, MANIFESTS, Kind
from skill_lsp.model.source import from_text
from skill_lsp.model.text import Span
from skill_lsp.packs.core.field_slips import slip_at
from skill_lsp.packs.core.field_text import quoted
from skill_lsp.packs.core.samples import (
    AGENT_DOCS,
    COMMAND,
    DESCRIPTION,
    INSTALLED_SKILL,
    SKILL_DOCS,
    SKILL_SPEC,
    with_fields,
)
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.rules.readings import consequence_here, dropping, hosts_do
from skill_lsp.syntax.data.nodes import Node
from skill_lsp.syntax.document import Document

WITH_FIELDS = INVOCABLE | {Kind.RULE, Kind.STYLE}

_FREE_TEXT = ("description", "when_to_use", "argument-hint")
_CAUSES = {"[": "text after a closing bracket", **dict.fromkeys("\"'", "text after a closing quote")}
_LATE_OPENER = re.compile(r"^[ \t]*---[ \t]*\n(?=([\w-]+):)", re.MULTILINE)
_WRAPPED = re.compile(r"\s*+((?:(?:`{3,}+|~{3,}+)[\w -]*+\n){1,3})\n?---[ \t]*\n([\w-]+):")
_DIRECTIVE = r"(?m)^(?:\{[{%]|<[<%])[^:\s]*\s*:?.*(?:[%}]\}|[%>]>)[ \t]*$"
_SEARCHED_HEAD = 2000
_COMMENT = re.compile(r"([ \t]*)(#.*)")
_OPEN_ENDED = re.compile(r"(?i)(?:\b(?:a|an|the|with|by|of|or|and|to|in|for|as|at|like)|[,(])$")


def has_schema(file: File) -> bool:
    return schema_for(file.role) is not None


def other_addressee(file: File) -> Host | None:
    """The host for which a file in a plugin or a source tree is written, if not the usual one."""
    if file.role.host_folder is not None:
        return None
    others = (host for host in modelled_hosts().values() if host is not file.host)
    return next((host for host in others if host.claims(file.role, file.doc.fields)), None)


def has_known_fields(file: File) -> bool:
    if not has_schema(file) or file.role.is_loaded:
        return has_schema(file)
    # `.tool/agents/` belongs to a host that is not modelled.
    is_of_another_tool = file.kind is Kind.AGENT and re.search(r"(?:^|/)\.\w[\w-]*/agents/", file.path)
    return not other_addressee(file) and not is_of_another_tool


def parse_fault(file: File) -> Rejected | None:
    """The first fault of the frontmatter that its host does not get past."""
    verdict = file.host.frontmatter(file.doc, file.kind)
    return verdict if isinstance(verdict, Rejected) else None


def displaced_opener(file: File) -> tuple[Span, str] | None:
    """Fields that were meant as frontmatter, but that no `---` opens on line 1."""
    document, schema = file.doc, schema_for(file.role)
    if frontmatter := document.frontmatter:
        start = frontmatter.span.start
        return (Span(start, start + 3), "does not start on line 1") if start else None
    if openers := _wrapping_fences(file):
        return document.lines.line_at(openers.start), "is inside a code fence"
    head = file.text[:_SEARCHED_HEAD]
    if not schema or "\n---" not in head:
        return None
    if (unopened := re.match(r"([\w-]+):.*\n(?:.+\n)*?---", head)) and unopened[1] in schema.fields:
        return document.lines.line_span(0), "has no opening ---"
    opener = _LATE_OPENER.search(head)
    if not opener or opener[1] not in schema.fields or file.text.find("\n---", opener.end()) < 0:
        return None
    if re.sub(r"(?s:<!--.*?-->)|(?m:^#.*)", "", head[: opener.start()]).strip():
        return None
    return document.lines.line_at(opener.start()), "does not start at the very top of the file"


def _quote(file: File, span: Span, safe: bool = False) -> Fix:
    return Fix("Quote the value", (Edit(span, quoted(span.of(file.text))),), safe=safe)


def _quote_before_comment(file: File, line: Span, safe: bool = False) -> Fix:
    """A comment stays outside the quotes. Where a ` # ` may or may not start one, the fix is a guess."""
    value = line.of(file.text)
    for gap in re.finditer(r"(?<![ \t])[ \t]+(?=#)", value):
        before = value[: gap.start()]
        is_enclosed = before.count('"') % 2 or before.count("`") % 2 or before.count("[") > before.count("]")
        if not is_enclosed and _is_evident_comment(before, gap[0], value[gap.end() :]):
            return _quote(file, Span(line.start, line.start + gap.start()), safe)
        safe = safe and not value.startswith("# ", gap.end())
    return _quote(file, line, safe)


def _is_evident_comment(value: str, gap: str, comment: str) -> bool:
    if comment[:2] in ("# ", "#\t", "#"):
        reads_on = comment.startswith("# of ") or _OPEN_ENDED.search(value[-10:])
        return len(gap) > 1 or not reads_on
    return bool(re.match(r"#+ ?(?:TODO|FIXME|NOTE)\b", comment))


def _wrapping_fences(file: File) -> Span | None:
    """The fence lines that stand above the frontmatter of a file that was pasted from a chat."""
    match, schema = _WRAPPED.match(file.text), schema_for(file.role)
    return Span(*match.span(1)) if match and schema and match[2] in schema.fields else None


def _unwrap(file: File, openers: Span) -> tuple[Fix, ...]:
    """Only where as many fences end the file, and what they hold has none left open."""
    count = openers.of(file.text).count("\n")
    lines = file.text.rstrip().rsplit("\n", count)
    if not all(re.fullmatch(r"`{3,}|~{3,}", line.strip()) for line in lines[1:]):
        return ()
    end = len(lines[0]) + 1
    inside = Document(from_text(file.text[openers.end : end]))
    if not all(fence.closed for fence in inside.fences):
        return ()
    edits = Edit(Span(0, openers.end), ""), Edit(Span(end, len(file.text)), "")
    return (Fix("Remove the fence around the file", edits),)


def _is_filled_in_by_an_installer(file: File) -> bool:
    """No host loads it from here, and a line of its frontmatter is a template's directive."""
    frontmatter = file.doc.frontmatter
    return not file.role.is_loaded and bool(
        frontmatter and re.search(_DIRECTIVE, frontmatter.content.of(file.text))
    )


@rule(
    "LD-02",
    "unparsable-frontmatter",
    kinds=WITH_FIELDS,
    severity="error",
    fix="unsafe",
    applies=has_schema,
    absorbs=("U-11",),
    stops_loading=True,
    summary="The host cannot parse the frontmatter, or it does not start on line 1.",
    rationale="An agent is then skipped, and a skill or command loads without its description or any other field.",
    remedy="Put `---` on line 1 and after the last field. Quote a value with special characters, or use a `>` block.",
    provenance=f"{SKILL_DOCS}; {AGENT_DOCS}; {SKILL_SPEC}",
    bad=Example(
        {INSTALLED_SKILL: "\n«---»" + with_fields(DESCRIPTION)[3:]},
        fixed={INSTALLED_SKILL: with_fields(DESCRIPTION)},
    ),
    good=Example({INSTALLED_SKILL: with_fields(DESCRIPTION)}),
)
def unparsable_frontmatter(file: File) -> Iterator[Problem]:
    displaced, found = displaced_opener(file), parse_fault(file)
    if (not displaced and not found) or _is_filled_in_by_an_installer(file):
        return
    usual, strict_hosts = file.host.without_frontmatter(file.role), dropping(file, Cause.BAD_FRONTMATTER)
    severity, consequence = consequence_here(file, usual, strict_hosts) or usual
    if displaced:
        span, cause = displaced
        blank_lines = Fix("Remove the blank lines above it", (Edit(Span(0, span.start), ""),))
        fixes: tuple[Fix, ...] = (blank_lines,) if file.doc.frontmatter else ()
        if openers := _wrapping_fences(file):
            fixes = _unwrap(file, openers)
        yield Problem(span, f"The frontmatter {cause}, so {consequence}.", fixes, severity)
    elif found:
        fault, damage = found
        if (schema := schema_for(file.role)) and (slip := slip_at(file.doc, schema, fault.span)):
            message = f"The frontmatter cannot be parsed, as {slip.cause}, so {consequence}."
            yield Problem(fault.span, message, (slip.fix,), severity)
            return
        if not damage:
            message = f"The frontmatter cannot be parsed ({fault.message}), so {consequence}."
            yield Problem(fault.span, message, severity=severity)
            return
        line = one_line_value(file.doc, damage)
        value = line.of(file.text) if line else ""
        is_reserved = has_reserved_start(value)
        if is_reserved and file.host.repairs_yaml and not strict_hosts:
            # The host is known to repair some one-line values, but not exactly which.
            consequence, severity = "the fields may be ignored", "warning"
        can_quote = is_reserved or (value[:1].isalnum() and value.isprintable())
        advice = " Quote the value." if can_quote else ""
        written = damage.value.span.of(file.text)
        # A value that starts under its key, with a key of its own, is meant as a map.
        is_prose = damage.value.text[:1].isalnum() and not re.match(r"\n\s*[\w-]+:\s", written)
        if "\n" in written and is_prose and not line:
            advice = " Text of several lines needs a > after the key, with every line indented."
        yield Problem(
            fault.span,
            f"The value of {damage.key.text} is not valid YAML ({fault.message}), so {consequence}.{advice}",
            (_quote_before_comment(file, line),) if line and can_quote else (),
            severity,
        )


@rule(
    "LD-03",
    "lenient-frontmatter",
    kinds=WITH_FIELDS,
    severity="info",
    fix="safe",
    applies=lambda file: file.host.repairs_yaml,
    summary="A value is not valid YAML, though Claude Code tolerates it. A warning if a host in use does not.",
    rationale="Other hosts, validators and uploads parse strictly, and reject the whole file.",
    remedy="Put the value in quotes.",
    provenance=f"{SKILL_DOCS}; {SKILL_SPEC}",
    bad=Example(
        {COMMAND: with_fields("argument-hint: «[barn] [unit]»")},
        fixed={COMMAND: with_fields('argument-hint: "[barn] [unit]"')},
    ),
    good=Example({COMMAND: with_fields('argument-hint: "[barn] [unit]"')}),
)
def lenient_frontmatter(file: File) -> Iterator[Problem]:
    frontmatter = file.doc.frontmatter
    if not frontmatter or not frontmatter.closed:
        return
    for damage in frontmatter.damaged:
        span = one_line_value(file.doc, damage)
        if span and file.host.tolerates(file.kind, damage.key.text, value := span.of(file.text)):
            if value[0] in "\"'" and damage.key.text not in _FREE_TEXT:
                message = (
                    f"Strict YAML rejects text after a closing quote. {file.host.name} keeps the quotes as text, "
                    "so those entries may name no tool. Put the whole list in [ ]."
                )
                yield Problem(span, message, severity="warning")
                continue
            cause = _CAUSES.get(value[0], "a colon and a space")
            strict = [] if parse_fault(file) else dropping(file, Cause.BAD_FRONTMATTER)
            if not strict and _is_for_this_host_alone(file, value):
                continue
            outcome = f" {hosts_do(strict, 'drops', 'drop')} this {file.kind}." if strict else ""
            message = (
                f"Strict YAML rejects an unquoted value with {cause}, though {file.host.name} tolerates it."
            )
            fix = _quote_before_comment(file, span, safe=True)
            yield Problem(span, message + outcome, (fix,), "warning" if strict else None)


def _is_for_this_host_alone(file: File, value: str) -> bool:
    """No other reads a plugin's commands, and the host itself writes an agent's examples so."""
    if file.kind is Kind.COMMAND:
        return file.role.in_plugin
    return file.kind is Kind.AGENT and file.role.is_loaded and ("<example>" in value or "\\n" in value)


def cut_text(file: File, value: Node) -> Span | None:
    """What YAML takes for a comment after a plain value, unless it evidently is one."""
    if value.style or value.type in ("map", "list"):
        return None
    if not (match := _COMMENT.match(file.text, value.span.end)) or not match[1]:
        return None
    comment = match[2].rstrip()
    if _is_evident_comment(value.text, match[1], comment):
        return None
    return Span(match.start(2), match.start(2) + len(comment))


def _repeated_keys(file: File, root: Node) -> Iterator[Problem]:
    judged: set[Span] = set()  # An alias brings the same map up again.
    for node in root.walk():
        if len(node.pairs) < 2 or node.span in judged:
            continue
        judged.add(node.span)
        last = {key.text: (key, value) for key, value in node.pairs}
        for key, value in node.pairs:
            later_key, later_value = last[key.text]
            if later_key is key or not key.text[:1].isalpha() or "comment" in key.text.lower():
                continue
            place = file.doc.lines.range(later_key.span)
            is_lost = value.plain() != later_value.plain()
            outcome = "this value is lost" if is_lost else "strict parsers reject the file"
            yield Problem(
                key.span,
                f"{key.text} is set again on line {place.line + 1}, so {outcome}.",
                severity="warning" if is_lost else "info",
                related=(Related(file.path, place, "The value that counts"),),
            )


@rule(
    "LD-04",
    "lost-value",
    kinds=WITH_FIELDS | MANIFESTS,
    severity="warning",
    fix="unsafe",
    applies=lambda file: file.kind in MANIFESTS or has_schema(file),
    summary="Part of a description is taken for a comment, or a key is repeated.",
    rationale="YAML drops everything from a space and `#` on, and a later key replaces an earlier one. Nothing says so.",
    remedy="Quote a value that holds ` #`. Merge repeated keys into one.",
    provenance="The YAML 1.2 specification",
    bad=Example(
        {COMMAND: with_fields("description: Posts the count to «#barns each day.»")},
        fixed={COMMAND: with_fields('description: "Posts the count to #barns each day."')},
    ),
    good=Example({COMMAND: with_fields('description: "Posts the count to #barns each day."')}),
)
def lost_value(file: File) -> Iterator[Problem]:
    if file.kind in MANIFESTS:
        yield from _repeated_keys(file, file.doc.data.root)
        return
    schema = schema_for(file.role)
    is_yaml = not (schema and schema.is_read_by_line)
    for key in _FREE_TEXT:
        if is_yaml and (value := file.doc.fields.get(key)) and (cut := cut_text(file, value)):
            whole = Span(value.span.start if value.text else cut.start, cut.end)
            message = f"YAML takes this for a comment, so it is missing from the {key}."
            yield Problem(cut, message, (_quote(file, whole),))
    # In damaged frontmatter, lines of prose are recovered as if they were keys.
    if not parse_fault(file):
        yield from _repeated_keys(file, file.doc.fields)
