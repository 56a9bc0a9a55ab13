"""The hooks in a configuration, one handler at a time, whatever the host's layout."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.hosts.config.contents import Event, Hooks
from skill_lsp.packs.config.reading import Config, configs_in, strings_in
from skill_lsp.packs.config.shell import Command, Launch, commands_in, launches_in
from skill_lsp.rules.api import File, once_a_check
from skill_lsp.syntax.data.nodes import Node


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
    for entry in entries_of(config):
        if entry.hooks.is_flat:
            yield entry
        elif inner := entry.node.get("hooks"):
            yield from (entry._replace(node=node) for node in inner.items if node.type == "map")


@once_a_check
def entries_in(file: File) -> list[Entry]:
    return [entry for config in configs_in(file) for entry in entries_of(config)]


@once_a_check
def handlers_in(file: File) -> list[Entry]:
    return [handler for config in configs_in(file) for handler in handlers_of(config)]
