"""A small clean bundle for the rules' examples to stand in."""

PROVENANCE = "Gradient architecture"

BUNDLE = {
    "tidy/spec/naming-spec.md": "# Naming\n\nA function's name is a verb.\n",
    "tidy/context/naming-guide.md": "# Naming guide\n\n@~/.claude/tidy/spec/naming-spec.md\n",
    "tidy/prompts/load-naming.md": "@~/.claude/tidy/context/naming-guide.md\n",
}


def in_bundle(path: str, text: str, others: dict[str, str] | None = None) -> dict[str, str]:
    rest = BUNDLE | (others or {})
    return {path: text} | {other: content for other, content in rest.items() if other != path}
