"""Pieces of the rules' examples, and their sources."""

OBSERVED = "Observations of Claude Code 2.1.358, Codex 0.177.3, Copilot CLI 1.0.102, Gemini CLI 0.72.0 and OpenCode 1.19.5"
DOCUMENTED = "The documentation of the six hosts, and the source of Codex, Gemini CLI and OpenCode"

USES_CLAUDE = {"CLAUDE.md": "# Orchard\n\nRun make.\n"}
USES_CODEX = {".codex/config.toml": 'model_reasoning_effort = "high"\n'}
SHARED_SKILL = ".agents/skills/notes/SKILL.md"


def with_fields(*lines: str, name: str = "notes", description: str = "Drafts release notes.") -> str:
    fields = (f"name: {name}", f"description: {description}", *lines)
    return "\n".join(("---", *fields, "---", "", "List the changes.", ""))
