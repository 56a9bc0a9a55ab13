"""Matchers that cannot match."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.hosts.config.contents import Hooks, Matched, MatcherSyntax
from skill_lsp.model.findings import Severity
from skill_lsp.packs.config.handlers import Entry, entries_in, scripts_of
from skill_lsp.packs.config.matchers import Alternative, Matcher, parse_matcher
from skill_lsp.packs.config.reading import WITH_CONFIGURATION, near_miss, replacement, span_in
from skill_lsp.packs.config.samples import HOOK_DOCS, running, with_hook
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.rules.messages import did_you_mean, listed
from skill_lsp.syntax.data.nodes import Node

_MEANS_ALWAYS = ("", "*", ".*", ".+", "**", "all", "always", "true")
_MEANS_THE_USUAL_END = ("end_turn",)
_MOST_ALTERNATIVES = 100
_NAME_ALONE = "A matcher is compared with the tool's name alone, not with its command or path"


class _Dead(NamedTuple):
    """Why an alternative matches nothing."""

    reason: str
    meant: str | None = None
    severity: Severity = "warning"


def _dead_for_tools(hooks: Hooks, matcher: Matcher, alternative: Alternative) -> _Dead | None:
    word = alternative.text.removeprefix("^").removesuffix("$")
    call = re.fullmatch(r"(\w+)(?:\([a-z].*\)|:.+)", word)
    if alternative.needs_more_than_a_name or (call and call[1] in hooks.tools and call[1][0].isupper()):
        return _Dead(_NAME_ALONE)
    if hooks.mcp_prefix and word.startswith(hooks.mcp_prefix):
        is_server = matcher.is_list_of_names and "__" not in word.removeprefix(hooks.mcp_prefix).rstrip("_")
        meant = (
            f"{word.rstrip('_')}__.*" if len(matcher.alternatives) == 1 and word != hooks.mcp_prefix else None
        )
        return (
            _Dead("No tool has exactly this name: a server's tools need __.* after it", meant)
            if is_server
            else None
        )
    is_part_of_a_name = not matcher.is_list_of_names and any(word in tool for tool in hooks.tools)
    if not word.isidentifier() or word in hooks.tools or is_part_of_a_name:
        return None
    meant = hooks.tools_of_others.get(word) or near_miss(word, hooks.tools)
    return _Dead(f"There is no tool {word}", meant) if meant else None


def _dead_for_values(entry: Entry, matcher: Matcher, alternative: Alternative) -> _Dead | None:
    word, values = alternative.text, entry.event.values
    is_part_of_a_value = not matcher.is_list_of_names and any(word in value for value in values)
    if not re.fullmatch(r"[\w -]+", word) or word in values or is_part_of_a_value:
        return None
    meant = near_miss(word, values)
    may_be_new = "_" in word or any(each.text in values for each in matcher.alternatives)
    reason = f"{entry.event_name} is matched against {listed(values, 'or')}"
    return _Dead(reason, meant, "info" if may_be_new and not meant else "warning")


def _dead_alternatives(file: File, entry: Entry, node: Node, matcher: Matcher) -> Iterator[Problem]:
    written = {each.text.strip("^$") for each in matcher.alternatives}
    for alternative in matcher.alternatives[:_MOST_ALTERNATIVES]:
        if entry.event.matched is Matched.TOOL:
            dead = _dead_for_tools(entry.hooks, matcher, alternative)
        else:
            dead = _dead_for_values(entry, matcher, alternative)
        # Beside the right spelling, another one is there for another host.
        if not dead or dead.meant in written or alternative.text in file.settings.known_names:
            continue
        is_as_written = node.inner.of(file.text) == node.text
        start = node.inner.start
        span = span_in(file.text, node, alternative.text)
        if is_as_written:
            span = span._replace(start=start + alternative.span.start, end=start + alternative.span.end)
        outcome = "these hooks never run" if len(written) == 1 else "this part never matches"
        can_fix = is_as_written and alternative.text.isidentifier()
        fixes = replacement(file.text, span, alternative.text, dead.meant) if dead.meant and can_fix else ()
        yield Problem(span, f"{dead.reason}, so {outcome}.{did_you_mean(dead.meant)}", fixes, dead.severity)


def _tests_for_itself(file: File, entry: Entry, matcher: str) -> bool:
    """Whether each hook's code has all of the matcher's words. A script's name is no test."""
    words = re.findall(r"/?\w{3,}", re.sub(r"\\\w", " ", matcher))[:_MOST_ALTERNATIVES]
    codes = (
        "\n".join(filter(None, scripts_of(file, each))) if each.launches else each.node.string("command")
        for each in entry.handlers
    )
    return bool(words) and all(word in code for code in codes for word in words)


def _matcher_problems(file: File, entry: Entry, node: Node) -> Iterator[Problem]:
    matched, syntax, text = entry.event.matched, entry.hooks.matcher_syntax, node.text.strip()
    if text in ("", "*"):
        return
    if matched is Matched.NOTHING:
        if not entry.hooks.is_flat and text.lower() not in (*_MEANS_ALWAYS, entry.event_name.lower()):
            is_harmless = text in _MEANS_THE_USUAL_END or _tests_for_itself(file, entry, text)
            message = f"{entry.event_name} ignores matchers, so these hooks run every time."
            yield Problem(node.inner, message, severity="info" if is_harmless else None)
    elif matched is Matched.FILE_NAME:
        if "*" in text:
            yield Problem(
                node.inner, f"{entry.event_name} watches literal file names, so a glob watches nothing."
            )
    elif syntax is MatcherSyntax.PATTERN_FOR_TOOLS and matched is not Matched.TOOL:
        if entry.event.values and text not in entry.event.values:
            choices = listed(entry.event.values, "or")
            message = (
                f"{entry.event_name} takes exactly one of {choices}, or no matcher, so these hooks never run."
            )
            yield Problem(node.inner, message)
    else:
        matcher = parse_matcher(node.text, has_name_lists=syntax is MatcherSyntax.NAMES_OR_PATTERN)
        # Hosts that are not written in JavaScript take flags such as (?i).
        if matcher.fault and not (syntax is MatcherSyntax.PATTERN and "(?" in text):
            is_a_rule = "(" in text and text.endswith(")") and text.partition("(")[0] in entry.hooks.tools
            reason = _NAME_ALONE if is_a_rule else f"This is no regular expression ({matcher.fault})"
            yield Problem(node.inner, f"{reason}, so these hooks never run.")
        elif matched is not Matched.OTHER:
            yield from _dead_alternatives(file, entry, node, matcher)


_LINT = running("make lint")


@rule(
    "CF-12",
    "matcher-never-matches",
    kinds=WITH_CONFIGURATION,
    severity="warning",
    fix="unsafe",
    summary="A hook's matcher is an invalid pattern, can match nothing, or stands on an event that ignores it.",
    rationale="A matcher sees only a tool's name, in its exact case. `bash`, `Bash(git *)` and `*.ts` guard nothing.",
    remedy="Match the tool's name, and test its input with `if` or in the script.",
    provenance=HOOK_DOCS,
    bad=Example(with_hook(_LINT, matcher="«bash»"), fixed=with_hook(_LINT)),
    good=Example(with_hook(_LINT)),
)
def matcher_never_matches(file: File) -> Iterator[Problem]:
    for entry in entries_in(file):
        if (node := entry.node.get("matcher")) and node.type == "string":
            yield from _matcher_problems(file, entry, node)
