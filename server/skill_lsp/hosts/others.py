"""Hosts of which only the folder is known. Their references are checked, and their frontmatter is not."""

from __future__ import annotations

from skill_lsp.hosts.api import Host


class _KnownByFolder(Host):
    def __init__(self, name: str, folder: str) -> None:
        self.id, self.name, self.folders = name.lower(), name, (folder,)


HOSTS = (
    _KnownByFolder("Kiro", ".kiro"),
    _KnownByFolder("Windsurf", ".windsurf"),
    _KnownByFolder("Qwen", ".qwen"),
    _KnownByFolder("Trae", ".trae"),
    _KnownByFolder("Roo", ".roo"),
    _KnownByFolder("Antigravity", ".agent"),
    _KnownByFolder("Factory", ".factory"),
    _KnownByFolder("CodeBuddy", ".codebuddy"),
)
