"""OpenCode."""

from __future__ import annotations

from skill_lsp.hosts.api import Host


class OpenCode(Host):
    id = "opencode"
    name = "OpenCode"
    folders = (".opencode",)


HOSTS = (OpenCode(),)
