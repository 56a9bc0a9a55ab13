"""What the hosts themselves require."""

from skill_lsp.rules.pack import Pack

PACK = Pack(
    "core",
    "References, loading, sizes and secrets, from the hosts' documentation. Always on.",
    modules=(
        "broken_references",
        "import_graph",
        "portability",
        "placement",
        "frontmatter_syntax",
        "field_names",
        "field_values",
        "name_clashes",
        "agent_tools",
        "substitutions",
        "json_and_hooks",
        "readability",
        "symlinks",
        "sizes",
        "secrets",
        "self_checks",
    ),
)
