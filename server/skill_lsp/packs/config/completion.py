"""Completion in configuration files, and in the hooks of frontmatter."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping

from skill_lsp.hosts.config import claude_permissions, nouns
from skill_lsp.hosts.config.contents import Hooks, Matched
from skill_lsp.hosts.config.files import PLUGIN_VARIABLES
from skill_lsp.hosts.registry import host_of
from skill_lsp.index.names import all_names, nearest_first
from skill_lsp.model import paths
from skill_lsp.model.kinds import INVOCABLE, Kind
from skill_lsp.model.source import from_text
from skill_lsp.packs.config.editing import readable_configs
from skill_lsp.packs.config.navigation import known_plugins, known_servers, known_styles, servers_by_key
from skill_lsp.packs.config.places import START, plugin_of
from skill_lsp.packs.config.plugins import home_of, source_folder
from skill_lsp.packs.config.reading import Config
from skill_lsp.packs.config.written_names import NAMED_KINDS
from skill_lsp.packs.config.written_paths import PathReader
from skill_lsp.rules.completion import STOP, Completions, Cursor, Item
from skill_lsp.rules.data_completion import DataCompleter, entries_of
from skill_lsp.rules.data_spots import Notation, Spot, find_spot
from skill_lsp.rules.data_writing import Outline
from skill_lsp.rules.known_files import may_be_hook_script
from skill_lsp.schema.shape import Shape
from skill_lsp.syntax.data.nodes import Node
from skill_lsp.syntax.document import Document

_NOTATIONS: dict[str, Notation] = {"markdown": "yaml", "toml": "toml"}

Offer = tuple[str, Iterable[Item]]


def complete(cursor: Cursor) -> Completions | None:
    configs: list[Config] = []

    def read(marked: str) -> Iterator[tuple[Shape, Node]]:
        document = Document(from_text(marked), cursor.document.format)
        configs[:] = readable_configs(cursor.view, cursor.role, document)
        return ((config.shape, config.root) for config in configs)

    spot = find_spot(cursor, _NOTATIONS.get(cursor.document.format, "json"), read)
    if not spot:
        return None
    root = spot.part.owners[0][0] if spot.part.owners else spot.part.node
    return _Completer(cursor, spot, next(config for config in configs if config.root is root)).complete()


def _handler(hooks: Hooks, kind: str) -> dict[str, Outline]:
    named_type: dict[str, Outline] = {} if kind == hooks.default_type else {"type": kind}
    return named_type | dict.fromkeys(hooks.needs[kind], STOP)


def _entry(hooks: Hooks, shape: Shape) -> Outline:
    """An item of an event's list."""
    handler = _handler(hooks, "command")
    matcher = shape.fields["matcher"]
    narrowed: dict[str, Outline] = {"matcher": STOP} if matcher.values else {}
    return narrowed | (handler if hooks.is_flat else {"hooks": [handler]})


class _Completer(DataCompleter):
    def __init__(self, cursor: Cursor, spot: Spot, config: Config) -> None:
        super().__init__(cursor, spot)
        self._view, self._role, self._config = cursor.view, cursor.role, config
        self._paths = PathReader(cursor.view, cursor.role, cursor.document.text)

    def outlines(self, shape: Shape) -> Mapping[str, Outline]:
        hooks, servers = self._config.contents.hooks, self._config.contents.servers
        if hooks and shape.noun == nouns.HOOK_EVENT and shape.each:
            return {"hooks": [_entry(hooks, shape.each)]}
        if hooks and shape.noun == nouns.HOOK_GROUP:
            return {"hook": _entry(hooks, shape)}
        if hooks and shape.noun == nouns.HOOK_HANDLER:
            lacking = {
                kind for key in self.spot.part.keys if key in hooks.events for kind in hooks.events[key].lacks
            }
            return {f"{kind} hook": _handler(hooks, kind) for kind in hooks.needs if kind not in lacking}
        if servers and shape.noun == nouns.SERVER:
            local: Outline = {"command": STOP, "args": [None]}
            if servers.local_type:
                local = {"type": servers.local_type, "command": [STOP]}
            typed: dict[str, Outline] = {"type": servers.remote_type} if servers.remote_type else {}
            return {"local server": local, "remote server": typed | {"url": STOP}}
        return {}

    def names(self) -> Offer:
        typed, noun = self.spot.typed, self.spot.part.noun
        if noun == nouns.PERMISSION_RULE:
            return self._in_rule(typed)
        if noun == nouns.MATCHER:
            return self._in_matcher(typed)
        if noun in (nouns.COMMAND, nouns.PROGRAM, nouns.ARGUMENT):
            return self._in_command(typed.rpartition(" ")[2])
        if noun in (nouns.COMPONENT, nouns.PLUGIN_SOURCE):
            return typed, self._in_manifest(typed, noun)
        if noun in (nouns.PATH, nouns.NEIGHBOUR):
            start = self._paths.project if noun == nouns.PATH else paths.parent(self._role.path)
            return typed, self._entries(start, typed)
        return typed, self._named(noun)

    def _entries(self, start: str | None, typed: str) -> Iterable[Item]:
        return () if start is None or typed.startswith(("/", "~")) else entries_of(self._view, start, typed)

    def _named(self, noun: str) -> Iterator[Item]:
        view, role, built_ins = self._view, self._role, host_of(self._role).built_ins
        if noun in NAMED_KINDS:
            own = [name for name in all_names(view) if name.kind in NAMED_KINDS[noun] and not name.is_alias]
            yield from (Item(name.qualified, "name", name.path) for name in nearest_first(own, role.path))
            provided = built_ins.agents if noun == nouns.AGENT else built_ins.skills
            yield from (Item(name, "name", "built in") for name in sorted(provided))
        elif noun == nouns.STYLE:
            yield from (Item(name, "name", path) for name, path in known_styles(view, role).items())
        elif noun == nouns.SERVER_NAME:
            yield from (Item(name, "name", each.path) for name, each in servers_by_key(view, role).items())
        elif noun in (nouns.PLUGIN_NAME, nouns.DEPENDENCY):
            yield from (
                Item(name, "name", each.path) for name, each in known_plugins(view, role, noun).items()
            )
        elif noun == nouns.MODEL:
            yield from (Item(name, "value") for name in claude_permissions.MODELS)

    def _server_tools(self, ending: str) -> Iterator[Item]:
        for name, place in known_servers(self._view, self._role).items():
            yield Item(
                f"{claude_permissions.MCP_PREFIX}{name}{ending}",
                "name",
                f"All tools of a server in {place.path}",
            )

    def _in_rule(self, typed: str) -> Offer:
        tool, bracket, specifier = typed.partition("(")
        if not bracket:
            takes = claude_permissions.SPECIFIERS
            calls = [Item(f"{name}(…)", "value", takes[name], insertion=f"{name}({STOP})") for name in takes]
            whole = (Item(name, "value", "Every call") for name in sorted(claude_permissions.TOOLS))
            return typed, [*calls, *self._server_tools(""), *whole]
        items: Iterable[Item] = ()
        if tool in claude_permissions.PATH_TOOLS:
            is_rooted = specifier.startswith("/") and not specifier.startswith("//")
            lead = "/" if is_rooted else "" if "/" in specifier else "./"
            entries = list(self._entries(self._paths.project, specifier.removeprefix(lead)))
            items = [each._replace(label=lead + each.label) for each in entries]
            if specifier.endswith("/"):
                items.insert(0, Item(f"{specifier}**", "value", "Everything in this folder"))
        elif tool in claude_permissions.COMMAND_TOOLS:
            items = (Item(command, "value") for command in claude_permissions.USUAL_COMMANDS)
        elif tool == "WebFetch" and ":" not in specifier:
            items = [Item("domain:", "value", "Then a host name", insertion=f"domain:{STOP}")]
        elif tool in claude_permissions.NAME_TOOLS:
            items = self._named(claude_permissions.NAME_TOOLS[tool])
        closing = "" if ")" in self.cursor.after else ")"
        return specifier, (
            each
            if each.category == "folder"
            else each._replace(insertion=(each.insertion or each.label) + closing)
            for each in items
        )

    def _in_matcher(self, typed: str) -> Offer:
        *earlier, last = re.split(r"[|(]", typed)
        hooks, part = self._config.contents.hooks, self.spot.part
        items = [Item(value, "value") for value in part.shape.values if value not in earlier]
        events = (
            (hooks.events[key] for key in part.keys if key in hooks.events)
            if hooks and hooks.mcp_prefix
            else ()
        )
        if any(event.matched is Matched.TOOL for event in events):
            items += self._server_tools("__.*")
        return last, items

    def _in_command(self, word: str) -> Offer:
        if found := re.match(rf'(?x) (?:\\?")? (?: {START} | (?=\./) )', word):
            rest = word[found.end() :]
            return rest, self._entries(self._paths.start_of(found, self._paths.project), rest)
        if self.spot.part.noun != nouns.COMMAND:
            return word, self._entries(self._paths.project, word) if "/" in word else ()
        return word, self._scripts()

    def _scripts(self) -> Iterator[Item]:
        """Each written so that it is found wherever the agent has moved to."""
        hooks, plugin = self._config.contents.hooks, plugin_of(self._role)
        folder = self._paths.project if plugin is None else plugin
        if folder is None:
            return
        variable = hooks.project_variables[0] if hooks and hooks.follows_cd else ""
        variable = PLUGIN_VARIABLES[0] if plugin is not None else variable
        quote = "" if self._role.kind in INVOCABLE else '"'  # A value in YAML cannot go on after its quotes.
        lead = f"{quote}${{{variable}}}{quote}/" if variable else "./"
        inside = (
            paths.relative(path, folder) for path in self._view.all_files() if paths.is_within(path, folder)
        )
        scripts = (path for path in inside if may_be_hook_script(path) and re.fullmatch(r"[\w./-]+", path))
        for script in sorted(scripts, key=lambda path: ("hooks/" not in path, path)):
            yield Item(script, "file", insertion=lead + script)

    def _in_manifest(self, typed: str, noun: str) -> Iterable[Item]:
        start: str | None = home_of(self._role.path)
        entry = next((node for node, _ in self.spot.part.owners[1:] if node.get("source")), None)
        if noun == nouns.COMPONENT and self._role.kind is Kind.MARKETPLACE:
            start = source_folder(self._role.path, self._config.root, entry) if entry else None
        lead = "" if typed.startswith("./") else "./"
        return (each._replace(label=lead + each.label) for each in self._entries(start, typed))
