"""Where a file stands among the folders that hosts know."""

from __future__ import annotations

from typing import NamedTuple

from skill_lsp.model.kinds import Kind

MANIFEST_FOLDER = ".claude-plugin"
LAYERS = ("spec", "context", "prompts")
"""The layers of a Gradient bundle, lowest first."""


class Role(NamedTuple):
    """Folders are None where the file lies in no such thing; "" is the workspace root."""

    path: str
    kind: Kind
    host: str
    """The ID of the host whose file it is, and whose fields it is held to. Others may read it too."""
    collection: str | None = None
    """The `skills/`, `commands/`, `agents/` or `rules/` folder that holds it."""
    host_folder: str | None = None
    """The `.claude/` or the like that it is installed in."""
    plugin: str | None = None
    """The enclosing plugin, even where the plugin would not load this file."""
    skill: str | None = None
    bundle: str | None = None
    project: str = ""
    """The folder that holds its host folder, else the root."""
    in_plugin: bool = False
    """A part of `plugin` itself, rather than a translation or a project file beside it."""
    seen_as: str = ""
    """The symlink through which a host finds it, else its own path."""

    @property
    def is_loaded(self) -> bool:
        """Whether a host reads it from here, as opposed to a source collection that gets installed later."""
        return self.in_plugin or self.host_folder is not None or self.kind is Kind.MEMORY

    @property
    def is_unloaded_copy(self) -> bool:
        """A translation or an example: it lies in a plugin that does not load it."""
        return self.plugin is not None and not self.is_loaded

    @property
    def layer(self) -> str | None:
        """Its Gradient layer, if it lies in one."""
        if self.bundle is None:
            return None
        first, slash, _ = self.path[len(self.bundle) :].lstrip("/").partition("/")
        return first if slash and first in LAYERS else None
