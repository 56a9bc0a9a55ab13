"""What the hosts themselves require."""

from skill_lsp.db.facts import Facts
from skill_lsp.rules.api import File
from skill_lsp.rules.pack import Pack


def _facts(file: File) -> Facts:
    from skill_lsp.packs.core.descriptions import description_facts
    from skill_lsp.packs.core.listed_files import listing_facts

    return description_facts(file) | listing_facts(file)


PACK = Pack(
    "core",
    "References, loading, sizes and secrets, from the hosts' documentation. Always on.",
    facts=_facts,
    modules=(
        "broken_references",
        "import_graph",
        "portability",
        "placement",
        "frontmatter_syntax",
        "field_names",
        "field_values",
        "descriptions",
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
