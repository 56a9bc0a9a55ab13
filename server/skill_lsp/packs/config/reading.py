"""A file's configuration, read in its host's dialect and joined with its shape."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from skill_lsp.db.view import View
from skill_lsp.hosts.config.contents import Contents
from skill_lsp.hosts.config.files import (
    INLINE_HOOKS,
    LSP_SERVERS,
    MARKETPLACE,
    MCP_SERVERS,
    OTHER_PLUGIN_MARKS,
    PLUGIN_MANIFEST,
    ConfigFile,
)
from skill_lsp.model import paths
from skill_lsp.model.edits import Edit, Fix
from skill_lsp.model.kinds import INVOCABLE, Kind
from skill_lsp.model.roles import MANIFEST_FOLDER, Role
from skill_lsp.model.spelling import is_evident_typo, is_typo
from skill_lsp.model.text import Span
from skill_lsp.packs.config.files import CONFIGURING, config_file_of
from skill_lsp.rules.api import File, once_a_check
from skill_lsp.schema.shape import Shape
from skill_lsp.syntax.data.nodes import EMPTY_MAP, Fault, Node
from skill_lsp.syntax.document import Document

WITH_CONFIGURATION = CONFIGURING | INVOCABLE | {Kind.PLUGIN, Kind.MARKETPLACE}


class Config(NamedTuple):
    """A whole file, or the hooks or servers inside a manifest or frontmatter."""

    about: ConfigFile
    root: Node
    shape: Shape
    fault: Fault | None = None
    is_bare: bool = False
    """The root is itself the map of events or of servers."""

    @property
    def contents(self) -> Contents:
        return self.about.contents

    @property
    def events(self) -> Node:
        if not self.contents.hooks:
            return EMPTY_MAP
        return self.root if self.is_bare else self.root.get("hooks") or EMPTY_MAP

    @property
    def servers(self) -> Node:
        if not (servers := self.contents.servers):
            return EMPTY_MAP
        return self.root if self.is_bare else self.root.get(servers.key) or EMPTY_MAP


def config_of(file: File) -> Config | None:
    """For a configuration file. With a fault, its root holds what could be read."""
    return read_config(file.view, file.role)


def read_config(view: View, role: Role) -> Config | None:
    about = config_file_of(view, role)
    return config_from(about, view.document(role.path)) if about else None


def config_from(about: ConfigFile, document: Document) -> Config:
    root, fault = document.data_as(about.dialect)
    if about is MCP_SERVERS and _is_bare_map_of_servers(root):
        return bare_config(about, root, "mcpServers")._replace(fault=fault)
    return Config(about, root, about.contents.shape, fault)


def _is_bare_map_of_servers(root: Node) -> bool:
    has_server = any(value.get("command") or value.get("url") for _, value in root.pairs)
    return has_server and not root.get("mcpServers")


def bare_config(about: ConfigFile, root: Node, key: str) -> Config:
    return Config(about, root, about.contents.shape.fields[key], is_bare=True)


@once_a_check
def configs_in(file: File) -> list[Config]:
    """All that the host can read in a file, and does."""
    if file.kind in INVOCABLE:
        return list(_in_frontmatter(file))
    config = config_of(file)
    if not config or config.fault or config.root.type != "map" or config.about.belongs_at:
        return []
    return [] if _is_another_hosts(file, config) else [config, *inline_configs(config)]


def _in_frontmatter(file: File) -> Iterator[Config]:
    frontmatter, hooks = file.doc.frontmatter, file.doc.fields.get("hooks")
    if not frontmatter or frontmatter.fault or not hooks or hooks.type != "map":
        return
    is_ignored = file.role.is_unloaded_copy or (file.kind is Kind.AGENT and file.role.in_plugin)
    if file.role.host == INLINE_HOOKS.host and not is_ignored:
        yield bare_config(INLINE_HOOKS, hooks, "hooks")


def inline_configs(config: Config) -> Iterator[Config]:
    """The hooks and servers that a manifest or a marketplace defines itself."""
    root = config.root
    if config.about not in (PLUGIN_MANIFEST, MARKETPLACE):
        return
    for owner in (root.get("plugins") or EMPTY_MAP).items if config.about is MARKETPLACE else (root,):
        if (hooks := owner.get("hooks")) and hooks.type == "map":
            yield bare_config(INLINE_HOOKS, hooks.get("hooks") or hooks, "hooks")
        if (servers := owner.get("mcpServers")) and servers.type == "map":
            yield bare_config(MCP_SERVERS, servers, "mcpServers")
        if (servers := owner.get("lspServers")) and servers.type == "map":
            yield Config(LSP_SERVERS, servers, LSP_SERVERS.contents.shape)


def _is_another_hosts(file: File, config: Config) -> bool:
    folder = paths.parent(file.path)
    if config.about is not MCP_SERVERS or file.view.exists(paths.child(folder, MANIFEST_FOLDER)):
        return False
    return any(file.view.exists(paths.child(folder, mark)) for mark in OTHER_PLUGIN_MARKS)


def strings_in(node: Node | None) -> list[Node]:
    return [item for item in node.items if item.type == "string"] if node else []


def item_before(owner: Node, item: Node) -> str:
    index = bisect_left(owner.items, item.span.start, key=lambda each: each.span.start)
    return owner.items[index - 1].text if index else ""


def span_in(text: str, node: Node, part: str) -> Span:
    """Where a part of a string is written; all of the string if escapes hide it."""
    at = text.find(part, *node.span) if part else -1
    return Span(at, at + len(part)) if at >= 0 else node.span


def replacement(text: str, span: Span, old: str, new: str, *, manual: bool = False) -> tuple[Fix, ...]:
    """Nothing where escapes make the written text differ from the value."""
    if span.of(text) != old:
        return ()
    return (Fix(f"Change to {new}", (Edit(span, new),), manual=manual or _is_switched_off(old, new)),)


def _is_switched_off(written: str, meant: str) -> bool:
    """JSON has no comments, so people spoil a name on purpose, as in `hooks_` or `xhooks`."""
    is_marked = written.strip("_-~") != written and meant.strip("_-~") == meant
    return is_marked or written.lower() in (f"x{meant}".lower(), f"{meant}x".lower())


def near_miss(word: str, choices: Iterable[str]) -> str | None:
    """Of a host's own words, the one that differs in letter case, in separators or by one letter."""
    by_bare, written = {_bare(choice): choice for choice in sorted(choices)}, _bare(word)
    typos = (choice for other, choice in by_bare.items() if is_typo(written, other))
    return by_bare.get(written) or next(typos, None)


def near_name(name: str, choices: Iterable[str]) -> str | None:
    """Stricter, for names that people choose: `db-ro` and `db-rw` are two servers. None if several are near."""
    words = _in_words(name)
    near = {each for each in choices if is_same_name(name, each) or is_evident_typo(words, _in_words(each))}
    return near.pop() if len(near) == 1 else None


def is_same_name(first: str, second: str) -> bool:
    """But for letter case and separators."""
    return _bare(first) == _bare(second)


def has_key_like(owner: Node, *names: str) -> bool:
    """A misspelt key has a finding of its own, so it is not also reported as missing."""
    return any(near_miss(key.text, names) for key, _ in owner.pairs)


def _bare(text: str) -> str:
    return text[:1].lower() + text[1:].lower().replace("-", "").replace("_", "").replace(" ", "")


def _in_words(name: str) -> str:
    return re.sub(r"[_ ]|(?<=[a-z])(?=[A-Z])", "-", name).lower()
