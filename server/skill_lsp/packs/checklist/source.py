"""What the checklist's rules share."""

from skill_lsp.model.kinds import PROMPTS, Kind
from skill_lsp.rules.api import File, once_a_check
from skill_lsp.rules.gradient_layout import gradient_bundle

PROVENANCE = "The pre-flight checklist of @dzhechkov/skills-bto"
ARTIFACTS = PROMPTS | {Kind.RESEARCH}

SKILL = "skills/notes/SKILL.md"
SKILL_TEXT = "---\nname: notes\ndescription: Drafts release notes.\n---\n\n«# Notes»\n\nList the changes.\n"
COMMAND = ".claude/commands/tag.md"
COMMAND_TEXT = "«# Tag»\n\nTag the release.\n"


@once_a_check
def _is_thin_command(file: File) -> bool:
    return gradient_bundle(file.view, file.role) is not None


def is_full_document(file: File) -> bool:
    """Gradient wants a command to be one import, so it is not asked for a title, a size or any CM item."""
    return file.kind is not Kind.COMMAND or not _is_thin_command(file)


def memory(text: str) -> dict[str, str]:
    return {"CLAUDE.md": text}
