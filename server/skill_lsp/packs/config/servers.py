"""MCP servers that do not start, or start without their variables."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.hosts.config.contents import Servers
from skill_lsp.model.edits import Fix, insert
from skill_lsp.model.kinds import Kind
from skill_lsp.packs.config.files import CONFIGURATION
from skill_lsp.packs.config.places import shows_use_of_host
from skill_lsp.packs.config.reading import (
    Config,
    configs_in,
    has_key_like,
    item_before,
    near_miss,
    replacement,
    span_in,
)
from skill_lsp.packs.config.samples import SERVER_DOCS, with_server
from skill_lsp.packs.config.sharing import for_each_host
from skill_lsp.packs.config.shell import is_for_a_shell
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.syntax.data.nodes import EMPTY_MAP, Node

_KINDS = {CONFIGURATION, Kind.PLUGIN, Kind.MARKETPLACE}
_WITH_ARGUMENTS = r"(?:npx|bunx|uvx|uv|node|bun|deno|python3?|docker|npm|pnpm|php|java|dotnet|go|cargo) \S"
_EXPANDS_BY_ITSELF = r"(?:.*/)?(?:sh|bash|zsh|cmd|pwsh|powershell|mcp-remote)(?:@.*|\.exe)?"
_EXPANDED_KEYS = ("command", "args", "env", "environment", "url", "httpUrl", "headers", "http_headers")


def _servers(file: File) -> Iterator[tuple[Config, Servers, Node, Node]]:
    """Each with its name. One that is switched off is left out."""
    for config in configs_in(file):
        for name, server in config.servers.pairs:
            is_off = server.is_true("disabled") or server.string("enabled") == "false"
            if config.contents.servers and server.type == "map" and name.text[:1].isalnum() and not is_off:
                yield config, config.contents.servers, name, server


def _is_in_plugin(file: File) -> bool:
    """A manifest is optional, so a file below the root may be a plugin's too."""
    return file.kind is not CONFIGURATION or file.role.plugin is not None or "/" in file.role.seen_as


def _without_type(config: Config, name: Node, server: Node, meant: str) -> Problem:
    # An address that ends in /sse speaks the older protocol, which some hosts name apart.
    is_certain = not server.string("url").rstrip("/").endswith("sse")
    edit = insert(server.pairs[0][0].span.start, f'"type": "{meant}", ')
    fixes = (Fix(f"Add the type {meant}", (edit,), manual=not is_certain),)
    return Problem(
        name.span, f"This server needs a type, such as {meant}, so {config.about.if_invalid}.", fixes
    )


def _why_not_started(
    file: File, config: Config, rules: Servers, name: Node, server: Node
) -> Iterator[Problem]:
    outcome, command, kind = config.about.if_invalid, server.get("command"), server.string("type")
    has_address = any(server.get(key) for key in rules.addresses)
    if name.text in rules.reserved_names:
        yield Problem(name.span, f"The name {name.text} is reserved, so {outcome}.")
    elif not command and not has_address:
        is_misspelt = any(
            near_miss(config.contents.keys_of_others.get(key.text, key.text), ("command", "url"))
            for key, _ in server.pairs
        )
        if not rules.is_merged and not is_misspelt and kind != "sdk":
            yield Problem(name.span, f"This server has no command and no url, so {outcome}.")
    elif not kind and (meant := rules.local_type if command else rules.remote_type):
        if not has_key_like(server, "type"):
            yield _without_type(config, name, server, meant)
    elif kind in ("stdio", "local") and not command:
        yield Problem(name.span, f"A {kind} server needs a command, so {outcome}.")
    elif kind in ("http", "sse", "remote") and not has_address:
        yield Problem(name.span, f"A server of type {kind} needs a url, so {outcome}.")
    elif (
        command
        and not rules.splits_command
        and not rules.local_type
        and re.match(_WITH_ARGUMENTS, command.text)
    ):
        message = "All of this is taken for a program's name, so the server does not start. Put the arguments in args."
        yield Problem(command.span, message)


_REMOTE = '"url": "https://logs.example.com/mcp"'


@rule(
    "CF-30",
    "server-cannot-start",
    kinds=_KINDS,
    severity="warning",
    fix="unsafe",
    summary="An MCP server lacks its type, command or address, has a reserved name, or stands outside `mcpServers`.",
    rationale="The host skips it, and its tools are just not there.",
    remedy="Give a remote server its `type` and `url`, and a local one its `command` and `args`.",
    provenance=SERVER_DOCS,
    bad=Example(
        with_server(f'«"logs"»: {{{_REMOTE}}}'), fixed=with_server(f'"logs": {{"type": "http", {_REMOTE}}}')
    ),
    good=Example(with_server(f'"logs": {{"type": "http", {_REMOTE}}}')),
)
@for_each_host
def server_cannot_start(file: File) -> Iterator[Problem]:
    for config, rules, name, server in _servers(file):
        if config.is_bare and not _is_in_plugin(file):
            message = f"A project's servers belong under {rules.key}, so {config.about.if_invalid}."
            yield Problem(
                name.span, message, severity="warning" if shows_use_of_host(file, config) else "info"
            )
        else:
            yield from _why_not_started(file, config, rules, name, server)


def _expanded_strings(server: Node) -> Iterator[Node]:
    """Those in which only the host can replace a variable."""
    words = [each.text for key in ("command", "args") for each in (server.get(key) or EMPTY_MAP).scalars()]
    has_own_expansion = any(re.fullmatch(_EXPANDS_BY_ITSELF, word) for word in words)
    for key, value in server.pairs:
        if key.text in _EXPANDED_KEYS and not (has_own_expansion and key.text in ("command", "args")):
            strings = (node for node in value.walk() if node.type == "string")
            yield from (node for node in strings if not is_for_a_shell(node.text, item_before(value, node)))


def _left_as_text(file: File, config: Config, rules: Servers, node: Node) -> Iterator[Problem]:
    host, (spelling, foreign) = config.about.host_name, rules.variables
    for found in re.finditer(foreign, node.text):
        span = span_in(file.text, node, found[0])
        meant = spelling.replace("NAME", found[found.lastindex]) if found.lastindex and spelling else ""
        hint = f" Write {meant}." if meant else ""
        fixes = replacement(file.text, span, found[0], meant) if meant else ()
        yield Problem(
            span, f"{host} does not expand {found[0]}, so the server gets it as it stands.{hint}", fixes
        )
        return
    for name in () if _is_in_plugin(file) else rules.unset_outside_plugins:
        if (written := f"${{{name}}}") in node.text:
            span = span_in(file.text, node, written)
            message = (
                f"{name} is not set when this file is read, so it stays as it stands. Give it a default."
            )
            yield Problem(span, message, replacement(file.text, span, written, f"${{{name}:-.}}"))
    if rules.declares_inputs:
        declared = {each.string("id") for each in (config.root.get("inputs") or EMPTY_MAP).items}
        for found in re.finditer(r"\$\{input:([\w.-]+)\}", node.text):
            if found[1] not in declared:
                message = f"inputs has no entry with the id {found[1]}, so {host} cannot ask for its value."
                yield Problem(span_in(file.text, node, found[0]), message)


def _with_token(value: str) -> dict[str, str]:
    return with_server(f'"logs": {{"command": "logs-server", "env": {{"TOKEN": "{value}"}}}}')


@rule(
    "CF-31",
    "unexpanded-variable",
    kinds=_KINDS,
    severity="warning",
    fix="unsafe",
    summary="An MCP server's definition has a variable in another host's syntax, or one that is never set.",
    rationale="The server gets the variable's name in place of its value, and fails to sign in or to find its files.",
    remedy="Write `${NAME}` for Claude Code and Gemini CLI, `${env:NAME}` for Cursor and VS Code, and `{env:NAME}` for "
    "OpenCode. Codex expands nothing: use `env_vars` or `bearer_token_env_var`.",
    provenance=SERVER_DOCS,
    bad=Example(_with_token("«${env:LOGS_TOKEN}»"), fixed=_with_token("${LOGS_TOKEN}")),
    good=Example(_with_token("${LOGS_TOKEN}")),
)
@for_each_host
def unexpanded_variable(file: File) -> Iterator[Problem]:
    for config, rules, _, server in _servers(file):
        for node in _expanded_strings(server):
            yield from _left_as_text(file, config, rules, node)
