"""Pieces of the rules' examples, and their sources."""

MEMORY_DOCS = "Claude Code documentation, memory files (2026-08-22)"
SKILL_DOCS = "Claude Code documentation, skills (2026-08-22)"
PLUGIN_DOCS = "Claude Code documentation, plugins (2026-08-22)"
AGENT_DOCS = "Claude Code documentation, subagents (2026-08-22)"
HOOK_DOCS = "Claude Code documentation, hooks and settings (2026-08-22)"
SKILL_SPEC = "The Agent Skills specification"

SKILL = "skills/notes/SKILL.md"
INSTALLED_SKILL = ".claude/skills/notes/SKILL.md"
AGENT = ".claude/agents/counter.md"
COMMAND = ".claude/commands/stock.md"

DESCRIPTION = "description: Counts the crates in a barn."
GUIDE = {"docs/guide.md": "# Guide\n\n## Set-up\n\nRun make.\n"}
MANIFEST = {".claude-plugin/plugin.json": '{"name": "orchard"}\n'}


def skill_text(body: str) -> str:
    return f"---\nname: notes\ndescription: Drafts release notes.\n---\n\n# Notes\n\n{body}\n"


def with_fields(*lines: str, body: str = "Count the crates.") -> str:
    return "\n".join(("---", *lines, "---", "", body, ""))


def agent_with(*lines: str) -> str:
    return with_fields("name: counter", DESCRIPTION, *lines)
