"""The hosts' own configuration files."""

from skill_lsp.packs.config.files import kind_of
from skill_lsp.rules.pack import Pack

PACK = Pack(
    "host-config",
    "Settings, permissions, hooks, MCP servers and manifests. Always on.",
    kind_of=kind_of,
)
