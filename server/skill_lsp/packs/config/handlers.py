"""The hooks in a configuration, one handler at a time, whatever the host's layout."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.hosts.config.contents import Event, Hooks
from skill_lsp.packs.config import script_reading
from skill_lsp.packs.config.places import place_of
from skill_lsp.packs.config.reading import Config, configs_in, strings_in
from skill_lsp.packs.config.shell import Command, Launch, commands_in, launches_in
from skill_lsp.rules.api import File, once_a_check
from skill_lsp.syntax.data.nodes import EMPTY_MAP, Node


class Entry(NamedTuple):
    """An item of an event's list, or a handler inside one."""

    config: Config
    hooks: Hooks
    event_name: str
    node: Node

    @property
    def event(self) -> Event:
        return self.hooks.events[self.event_name]

    @property
    def type(self) -> str:
        return self.node.string("type") or self.hooks.default_type

    @property
    def handlers(self) -> list[Entry]:
        if self.hooks.is_flat:
            return [self]
        inner = self.node.get("hooks") or EMPTY_MAP
        return [self._replace(node=node) for node in inner.items if node.type == "map"]

    @property
    def command(self) -> Node | None:
        command = self.node.get("command")
        return command if command and command.type == "string" and self.type == "command" else None

    @property
    def launches(self) -> list[Launch]:
        if not (command := self.command):
            return []
        if arguments := self.node.get("args"):
            return launches_in([Command((command.text, *(each.text for each in strings_in(arguments))))])
        return launches_in(commands_in(command.text))


def entries_of(config: Config) -> Iterator[Entry]:
    if not (hooks := config.contents.hooks):
        return
    for name, entries in {key.text: value for key, value in config.events.pairs}.items():
        if name in hooks.events:
            yield from (Entry(config, hooks, name, node) for node in entries.items if node.type == "map")


def handlers_of(config: Config) -> Iterator[Entry]:
    return (handler for entry in entries_of(config) for handler in entry.handlers)


def scripts_of(file: File, handler: Entry) -> list[str | None]:
    """Their code, or None for one that is not in the workspace."""
    places = (place_of(file.view, file.role, handler.hooks, launch.written) for launch in handler.launches)
    return [
        script_reading.without_comments(file.view.document(place.path).text)
        if place and file.view.is_file(place.path)
        else None
        for place in places
    ]


@once_a_check
def entries_in(file: File) -> list[Entry]:
    return [entry for config in configs_in(file) for entry in entries_of(config)]


@once_a_check
def handlers_in(file: File) -> list[Entry]:
    return [handler for config in configs_in(file) for handler in handlers_of(config)]
