"""What the host does with the key, rule or matcher under the cursor."""

from __future__ import annotations

from skill_lsp.hosts.config import claude_permissions, nouns
from skill_lsp.hosts.config.contents import Matched, MatcherSyntax
from skill_lsp.model.quoting import markdown_code, markdown_text
from skill_lsp.model.text import Span
from skill_lsp.packs.config.editing import readable_configs
from skill_lsp.packs.config.matchers import parse_matcher
from skill_lsp.packs.config.navigation import links
from skill_lsp.packs.config.permission_rules import command_with_any_arguments, parse_rule
from skill_lsp.packs.config.reading import Config
from skill_lsp.rules.api import File
from skill_lsp.rules.data_hover import describe_part, part_at
from skill_lsp.rules.messages import listed
from skill_lsp.schema.parts import Part

_EFFECTS = {"deny": "Refuses", "ask": "Asks before", "allow": "Allows", "if": "Runs the hook for"}
_MOST_NAMES = 12


def _commands(specifier: str) -> str:
    if command := command_with_any_arguments(specifier):
        return f"the command {markdown_code(command)}, with or without arguments"
    if "*" in specifier:
        return f"commands that match {markdown_code(specifier)}, where `*` is any text"
    return f"exactly the command {markdown_code(specifier)}"


def _files(tool: str, specifier: str) -> str:
    starts = {"//": "the root of the disk", "~/": "the home folder", "/": "the project's folder"}
    start = next(
        (place for lead, place in starts.items() if specifier.startswith(lead)), "the starting folder"
    )
    where = f"from {start}" if "/" in specifier.rstrip("/") else "at any depth"
    return f"{tool.lower()}ing what matches {markdown_code(specifier)}, {where}"


def _rule_in_words(part: Part) -> str:
    """Nothing for one that cannot match: its finding says why."""
    tool, specifier, fault = rule = parse_rule(part.node.text)
    list_name = part.keys[-1]
    if fault or claude_permissions.unmatchable(tool, specifier, list_name, lambda name: False):
        return ""
    if rule.is_whole_tool or not specifier:
        is_server = tool.startswith(claude_permissions.MCP_PREFIX) and tool.count("__") == 1
        calls = f"every {'tool' if is_server else 'call'} of {markdown_code(tool)}"
    elif tool in claude_permissions.COMMAND_TOOLS:
        calls = _commands(specifier)
    elif tool in claude_permissions.PATH_TOOLS:
        calls = _files(tool, specifier)
    else:
        calls = f"calls of {markdown_code(tool)} that match {markdown_code(specifier)}"
    return f"{_EFFECTS[list_name]} {calls}."


def _matcher_in_words(config: Config, part: Part) -> str:
    hooks = config.contents.hooks
    event = next((hooks.events[key] for key in part.keys if key in hooks.events), None) if hooks else None
    if not hooks or not event or event.matched is not Matched.TOOL:
        return ""
    matcher = parse_matcher(
        part.node.text, has_name_lists=hooks.matcher_syntax is MatcherSyntax.NAMES_OR_PATTERN
    )
    if matcher.is_list_of_names and matcher.alternatives:
        names = [markdown_code(each.text) for each in matcher.alternatives[:_MOST_NAMES]]
        return f"Fires for a tool that is called exactly {listed(names, 'or')}."
    if matcher.fault:
        return ""
    return (
        "A regular expression, searched for in the tool's name."
        if matcher.alternatives
        else "Fires for every tool."
    )


def _paragraphs(file: File, config: Config, part: Part, offset: int) -> list[str]:
    paragraphs = describe_part(part, config.about.host_name)
    ignored = config.contents.ignored.get(".".join(part.keys))
    if paragraphs and ignored and not ignored.values and part.shape.is_documented:
        paragraphs.append(markdown_text(f"This {ignored.reason}."))
    if not part.is_key and part.noun == nouns.PERMISSION_RULE:
        paragraphs.append(_rule_in_words(part))
    elif not part.is_key and part.noun == nouns.MATCHER:
        paragraphs.append(_matcher_in_words(config, part))
    # A reference has a preview of its own.
    if not any(each.reference.span.touches(offset) for each in file.references):
        targets = (link.target.path for link in links(file) if link.span.touches(offset))
        paragraphs += [f"Leads to {markdown_code(target)}." for target in targets][:1]
    return list(filter(None, paragraphs))


def hover(file: File, offset: int) -> tuple[Span, str] | None:
    for config in readable_configs(file.view, file.role, file.doc):
        if part := part_at(config.shape, config.root, offset):
            paragraphs = _paragraphs(file, config, part, offset)
            return (part.node.span, "\n\n".join(paragraphs)) if paragraphs else None
    return None
