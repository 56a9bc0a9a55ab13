"""Permission rules that are malformed, match nothing, or are overruled."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.hosts.config import claude_permissions as host
from skill_lsp.hosts.config.files import SETTINGS
from skill_lsp.model import paths
from skill_lsp.model.findings import Related, Severity
from skill_lsp.model.kinds import INVOCABLE, Kind
from skill_lsp.model.quoting import one_line
from skill_lsp.model.text import Span
from skill_lsp.packs.config.handlers import handlers_in
from skill_lsp.packs.config.permission_rules import (
    PermissionRule,
    command_covers,
    parse_rule,
    path_covers,
    split_rules,
    wildcard_matches,
)
from skill_lsp.packs.config.reading import WITH_CONFIGURATION, configs_in, near_miss, replacement, strings_in
from skill_lsp.packs.config.samples import SETTINGS_DOCS, with_permissions
from skill_lsp.rules.api import Example, File, Problem, once_a_check, rule
from skill_lsp.rules.messages import did_you_mean
from skill_lsp.syntax.data.nodes import Node

_MOST_COMPARED = 500
"""Rules of the stronger lists. Each rule is held against all of these."""
_OUTCOMES = {
    "deny": "denies nothing",
    "ask": "never asks",
    "allow": "allows nothing",
    "if": "never lets the hook run",
}


class Written(NamedTuple):
    list_name: str
    """Empty in a field that only chooses tools."""
    text: str
    span: Span
    rule: PermissionRule


def _in_settings(root: Node) -> list[Written]:
    return [
        Written(name, node.text, node.inner, parse_rule(node.text))
        for name in host.LISTS
        for node in strings_in(root.get("permissions", name))
        if node.text[:1].isalpha() or node.text[:1] in ("*", "(")  # Anything else is a comment.
    ]


def _in_frontmatter(file: File) -> Iterator[Written]:
    schema, frontmatter = file.host.schema_for(file.role), file.doc.frontmatter
    if (
        file.role.host != SETTINGS.host
        or file.role.is_unloaded_copy
        or not schema
        or not frontmatter
        or frontmatter.fault
    ):
        return
    for field, list_name in host.FRONTMATTER_LISTS.items():
        value = file.doc.fields.get(field) if field in schema.fields else None
        if not value:
            continue
        scalars = value.scalars()
        # In [A(x, y)], YAML divides the rule at its comma.
        is_cut_by_yaml = (
            value.style == "[" and sum(each.text.count("(") - each.text.count(")") for each in scalars) == 0
        )
        for node in scalars:
            at = node.span.start
            for part in split_rules(node.text):
                text = part.of(node.text)
                found = file.text.find(text, at, node.span.end)
                at = max(at, found + len(text)) if found >= 0 else at
                parsed = parse_rule(text)
                if parsed.tool and not (parsed.fault and is_cut_by_yaml):
                    yield Written(list_name, text, Span(found, at) if found >= 0 else node.span, parsed)


@once_a_check
def written_rules(file: File) -> list[Written]:
    found = list(_in_frontmatter(file)) if file.kind in INVOCABLE else []
    for config in configs_in(file):
        if config.contents.has_permission_rules:
            found += _in_settings(config.root)
    for handler in handlers_in(file):
        if (
            handler.hooks.has_conditions
            and (node := handler.node.get("if"))
            and node.type == "string"
            and node.text
        ):
            found.append(Written("if", node.text, node.inner, parse_rule(node.text)))
    return found


@rule(
    "CF-20",
    "malformed-permission-rule",
    kinds=WITH_CONFIGURATION,
    severity="warning",
    summary="A permission rule is not `Tool` or `Tool(pattern)`, in settings, in `allowed-tools` or in a hook's `if`.",
    rationale="The host skips it. In `allowed-tools`, an unclosed bracket also swallows the rules after it.",
    remedy="Write one rule for each entry, and close its bracket.",
    provenance=SETTINGS_DOCS,
    bad=Example(with_permissions('"deny": ["«Bash(git push *»"]')),
    good=Example(with_permissions('"deny": ["Bash(git push *)"]')),
)
def malformed_permission_rule(file: File) -> Iterator[Problem]:
    for written in written_rules(file):
        if written.rule.fault:
            outcome = _OUTCOMES.get(written.list_name, "names no tool")
            yield Problem(written.span, f"This rule {written.rule.fault}, so it {outcome}.")


def _covers(wider: PermissionRule, narrower: PermissionRule) -> bool:
    if wider.fault or narrower.fault:
        return False
    if wider.is_whole_tool:
        is_its_server = wider.tool.startswith(host.MCP_PREFIX) and narrower.tool.startswith(f"{wider.tool}__")
        return is_its_server or wildcard_matches(wider.tool, narrower.tool)
    if wider.tool != narrower.tool or not wider.specifier or not narrower.specifier:
        return False
    if wider.tool in host.COMMAND_TOOLS:
        return command_covers(wider.specifier, narrower.specifier)
    if wider.tool in host.PATH_TOOLS:
        return path_covers(wider.specifier, narrower.specifier)
    return wider.specifier == narrower.specifier


def _has_working_twin(file: File, written: Written, meant: str) -> bool:
    """The same list already holds the rule that was meant, so this one is only clutter."""
    twins = [parse_rule(meant)]
    if written.list_name == "deny" and twins[0].tool in host.PATH_TOOLS:
        twins.append(twins[0]._replace(tool=host.PATH_TOOLS[0]))  # What cannot be read cannot be edited.
    others = [each.rule for each in written_rules(file) if each.list_name == written.list_name]
    return any(_covers(other, twin) for other in others[:_MOST_COMPARED] for twin in twins)


def _unknown_tool(file: File, written: Written) -> host.Unmatchable | None:
    """LD-07 judges the names in frontmatter."""
    tool = written.rule.tool
    is_known = (
        tool in host.KNOWN_TOOLS or tool in file.settings.known_names or tool.startswith(host.MCP_PREFIX)
    )
    if is_known or "*" in tool or file.kind in INVOCABLE:
        return None
    meant = near_miss(tool, host.TOOLS)
    return host.Unmatchable(
        f"There is no known tool {tool}", meant + written.text[len(tool) :] if meant else ""
    )


def _never_matching(file: File, written: Written) -> Problem | None:
    tool, specifier, _ = written.rule
    if written.list_name == "if" and tool in host.PATHS_CHECKED_AS:
        return None  # A condition is held against the tool that fired.
    if written.list_name == "allow" and tool in host.NEED_NO_APPROVAL:
        return None

    def may_exist(name: str) -> bool:
        folder = paths.child(file.role.project, name)
        return file.view.exists(folder) or file.view.is_ignored(paths.child(folder, "any"))

    unknown = _unknown_tool(file, written)
    if not (found := unknown or host.unmatchable(tool, specifier, written.list_name, may_exist)):
        return None
    has_twin = bool(found.meant) and _has_working_twin(file, written, found.meant)
    if has_twin and tool in host.PATHS_CHECKED_AS:
        return None  # People list each tool that writes, to be safe.
    severity: Severity = "warning"
    # The host writes most of these itself, and one that fails only costs a prompt.
    is_remembered_answer = written.list_name == "allow" and ".local." in paths.name(file.path)
    is_another_hosts = file.kind in INVOCABLE and written.list_name == "allow" and "*:" in tool
    if is_remembered_answer or is_another_hosts or (unknown and not found.meant) or has_twin:
        severity = "info"
    # Only the author may make an allow rule start to allow.
    is_manual = written.list_name == "allow" or severity == "info" or not found.is_sure
    # That ending is a command's wildcard, and would match no path under the right tool either.
    meant = "" if tool in host.PATHS_CHECKED_AS and found.meant.endswith(":*)") else found.meant
    fixes = replacement(file.text, written.span, written.text, meant, manual=is_manual) if meant else ()
    message = (
        f"{found.reason}, so this rule {_OUTCOMES[written.list_name]}.{did_you_mean(one_line(meant, 80))}"
    )
    return Problem(written.span, message, fixes, severity)


@rule(
    "CF-21",
    "permission-rule-never-matches",
    kinds=WITH_CONFIGURATION,
    severity="warning",
    fix="unsafe",
    summary="A permission rule is well formed and can match nothing.",
    rationale="`Write(.env)`, `Read(/etc/passwd)` and `WebFetch(https://example.com)` look like protection and give none.",
    remedy="Put paths on `Read` or `Edit`, absolute ones with `//`. Give `WebFetch` a `domain:`. Keep `:*` for the end.",
    provenance=SETTINGS_DOCS,
    bad=Example(
        with_permissions('"deny": ["«Write(.env)»"]'), fixed=with_permissions('"deny": ["Edit(.env)"]')
    ),
    good=Example(with_permissions('"deny": ["Edit(.env)"]')),
)
def permission_rule_never_matches(file: File) -> Iterator[Problem]:
    for written in written_rules(file):
        if written.list_name and not written.rule.fault and (problem := _never_matching(file, written)):
            yield problem


def _stronger_rules(file: File) -> list[tuple[str, Written]]:
    """With the file of each: this one, or the shared settings beside it."""
    found = [(file.path, each) for each in written_rules(file)]
    shared = paths.child(paths.parent(file.path), host.SHARED_SETTINGS)
    if shared != file.path and not (data := file.view.document(shared).data).fault:
        found += [(shared, each) for each in _in_settings(data.root)]
    stronger = [(path, each) for path, each in found if each.list_name in ("deny", "ask")]
    if any((each.rule.specifier or "").startswith("!") for _, each in stronger):
        stronger = [(path, each) for path, each in stronger if each.rule.tool not in host.PATH_TOOLS]
    return stronger[:_MOST_COMPARED]


@rule(
    "CF-22",
    "overruled-permission-rule",
    kinds={Kind.SETTINGS},
    severity="warning",
    summary="Everything that an allow rule matches is also matched by a deny or an ask rule.",
    rationale="Deny wins over ask, and ask over allow, however specific the allow rule is. It cannot make an exception.",
    remedy="Narrow the deny or ask rule, or remove the allow rule.",
    provenance=SETTINGS_DOCS,
    bad=Example(with_permissions('"allow": ["«Bash(git push origin docs)»"], "deny": ["Bash(git push *)"]')),
    good=Example(with_permissions('"allow": ["Bash(git *)"], "deny": ["Bash(git push *)"]')),
)
def overruled_permission_rule(file: File) -> Iterator[Problem]:
    allowed = [each for each in written_rules(file) if each.list_name == "allow"]
    stronger = _stronger_rules(file) if allowed else []
    for written in allowed[: 10 * _MOST_COMPARED]:
        for path, other in stronger:
            if _covers(other.rule, written.rule):
                outcome = "are still refused" if other.list_name == "deny" else "still need confirming"
                where = "" if path == file.path else f" in {paths.name(path)}"
                message = f"The {other.list_name} rule {one_line(other.text, 80)}{where} wins, so these calls {outcome}."
                place = file.view.document(path).lines.range(other.span)
                yield Problem(written.span, message, related=(Related(path, place, "The rule that wins"),))
                break
