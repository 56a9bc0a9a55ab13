"""What the checklist's rules share."""

from skill_lsp.model import paths
from skill_lsp.model.kinds import PARTS, PROMPTS, Kind
from skill_lsp.packs.checklist.files import RESEARCH
from skill_lsp.resolve.missing_path import is_a_form, is_in_sample
from skill_lsp.rules.api import File, once_a_check
from skill_lsp.rules.registry import packs

PROVENANCE = "The pre-flight checklist of @dzhechkov/skills-bto"
ARTIFACTS = PROMPTS | {RESEARCH}

SKILL = "skills/notes/SKILL.md"
SKILL_TEXT = "---\nname: notes\ndescription: Drafts release notes.\n---\n\n«# Notes»\n\nList the changes.\n"
COMMAND = ".claude/commands/tag.md"
COMMAND_TEXT = "«# Tag»\n\nTag the release.\n"


@once_a_check
def _is_thin_command(file: File) -> bool:
    return any(pack.keeps_thin(file) for pack in packs() if pack.keeps_thin)


def is_full_document(file: File) -> bool:
    """A convention may want a command to be one import. Then it is not asked for a title, a size or any CM item."""
    return file.kind is not Kind.COMMAND or not _is_thin_command(file)


def memory(text: str) -> dict[str, str]:
    return {"CLAUDE.md": text}


def is_finished_text(file: File) -> bool:
    """A template or an example is meant to have blanks and repeats. Its scorecard still counts them."""
    if file.is_scored:
        return True
    if file.kind in PARTS:
        holds_examples = paths.stem(file.path).lower() == "examples"
        return not (holds_examples or is_in_sample(file.role) or is_a_form(file.doc))
    is_among_templates = file.kind in (Kind.AGENT, Kind.COMMAND) and "/templates/" in file.path
    return not (is_among_templates or (file.kind is Kind.SKILL and is_in_sample(file.role)))
