"""The hosts' own configuration files."""

from skill_lsp.packs.config.files import kind_of
from skill_lsp.rules.pack import Pack

PACK = Pack(
    "host-config",
    "Settings, permissions, hooks, MCP servers and manifests. Always on.",
    modules=(
        "whole_files",
        "keys_and_values",
        "hook_structure",
        "hook_matching",
        "timeouts",
        "hook_paths",
        "hook_scripts",
        "permissions",
        "servers",
        "names",
        "plugin_names",
        "placeholders",
        "manifests",
        "marketplaces",
        "secrets",
    ),
    kind_of=kind_of,
)
