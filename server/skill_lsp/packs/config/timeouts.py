"""Timeouts in the wrong unit."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.hosts.config.contents import Unit
from skill_lsp.packs.config.handlers import handlers_in
from skill_lsp.packs.config.reading import WITH_CONFIGURATION, Config, configs_in, replacement
from skill_lsp.packs.config.samples import HOOK_DOCS, SERVER_DOCS, running, with_hook
from skill_lsp.packs.config.sharing import for_each_host
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.syntax.data.nodes import Node

_LINT = running("make lint")


def _in_other_unit(file: File, config: Config, owner: Node, unit: Unit) -> Iterator[Problem]:
    node = owner.get("timeout")
    if not node or node.type != "number" or not node.text.isdecimal():
        return
    value, host = int(node.text), config.about.host_name
    # Long waits that are meant come in whole minutes, such as 1800; these come in thousands.
    if unit == "seconds" and value >= 1000 and value % 1000 == 0:
        wait = f"{value // 60} minutes" if value < 2 * 3600 else f"{value // 3600:,} hours"
        message = f"{host} counts this in seconds, so a hook that hangs is given {wait}."
        meant = value // 1000
    elif unit == "milliseconds" and value > 0 and (value < 100 or (value <= 900 and value % 60 == 0)):
        message = (
            f"{host} counts this in milliseconds, so it does not give the {value} seconds that it seems to."
        )
        meant = value * 1000
    else:
        return
    yield Problem(
        node.span,
        f"{message} Did you mean {meant}?",
        replacement(file.text, node.span, node.text, str(meant)),
    )


@rule(
    "CF-14",
    "timeout-unit",
    kinds=WITH_CONFIGURATION,
    severity="warning",
    fix="unsafe",
    summary="A timeout is evidently in milliseconds where the host counts seconds, or the reverse.",
    rationale="A hook then hangs for hours, or is killed before it starts.",
    remedy="Give hooks seconds, except in Gemini CLI. Give MCP servers milliseconds.",
    provenance=f"{HOOK_DOCS}; {SERVER_DOCS}",
    bad=Example(with_hook(_LINT + ', "timeout": «5000»'), fixed=with_hook(_LINT + ', "timeout": 5')),
    good=Example(with_hook(_LINT + ', "timeout": 900')),
)
@for_each_host
def timeout_unit(file: File) -> Iterator[Problem]:
    for handler in handlers_in(file):
        yield from _in_other_unit(file, handler.config, handler.node, handler.hooks.unit)
    for config in configs_in(file):
        if (servers := config.contents.servers) and servers.unit:
            for _, server in config.servers.pairs:
                yield from _in_other_unit(file, config, server, servers.unit)
