"""The few paths in fenced code that are no sample: what a skill or plugin runs or cites of its own."""

from __future__ import annotations

import re

from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.resolve.missing_path import SCRIPT_SUFFIXES, MissingPath, own_folder_of
from skill_lsp.resolve.resolution import Base, Origin
from skill_lsp.syntax.code_scan import code_scan
from skill_lsp.syntax.intent import is_under_an_example

_COMMENT_THAT_SAYS_SEE = r"(?i)(?:#|//|--)\s*(?:see|refer to)(?: also)?:?\s+$"
_INTERPRETER = r"python[\d.]*|py|(?:ba|z)?sh|source|node|bun|deno|npx|tsx|ruby|pwsh|uv|run|-\w+"


def is_live_in_a_fence(miss: MissingPath) -> bool:
    skill = miss.role.skill
    if any(base.origin is Origin.INSTALLED_SKILL and base.folder == skill for base in miss.bases):
        return miss.written.endswith(SCRIPT_SUFFIXES)
    return _is_cited_by_a_comment(miss) or _is_a_script_of_its_own(miss)


def _is_cited_by_a_comment(miss: MissingPath) -> bool:
    if miss.role.skill is None or not own_folder_of(miss.written):
        return False
    if not re.search(_COMMENT_THAT_SAYS_SEE, miss.text_before(80).rpartition("\n")[2]):
        return False
    fence = next(fence for fence in miss.document.fences if fence.span.holds(miss.reference.span.start))
    return fence.language not in ("markdown", "md")


def _is_a_script_of_its_own(miss: MissingPath) -> bool:
    if not miss.written.endswith(SCRIPT_SUFFIXES) or miss.is_in_sample or not (base := _home_of(miss)):
        return False
    if not _is_run(miss, base) or is_under_an_example(miss.document, miss.reference.span.start):
        return False
    if base.prefix and base.origin is Origin.SKILL:
        return miss.role.kind is Kind.SKILL or not miss.may_teach_skills
    # Users have `scripts/` too, and plugins teach how to write one. So its folder must hold the like.
    folder = paths.parent(base.follow(miss.written) or "")
    alike = [name for name in miss.view.listing(folder) if paths.suffix(name) == paths.suffix(miss.written)]
    if not alike or miss.may_teach_skills:
        return False
    if base.prefix:
        return True
    is_renamed = any(_words_of(name) & _words_of(miss.written) for name in alike)
    return miss.role.kind is Kind.SKILL and (is_renamed or miss.siblings_are_there)


def _words_of(path: str) -> set[str]:
    return set(re.split(r"[-_.]", paths.stem(path).lower()))


def _home_of(miss: MissingPath) -> Base | None:
    first = miss.bases[0] if miss.bases else None
    if first and first.prefix:
        return first if first.origin in (Origin.SKILL, Origin.PLUGIN) else None
    is_own = miss.role.skill is not None and own_folder_of(miss.written) == "scripts"
    return Base(Origin.SKILL, miss.role.skill or "") if is_own else None


def _is_run(miss: MissingPath, base: Base) -> bool:
    """It is the program of a command, or what an interpreter is given."""
    start = miss.reference.span.start
    command = code_scan(miss.document).command_of.get(start)
    if not command or (not base.prefix and (command.within or not command.is_shell)):
        return False
    return all(re.fullmatch(_INTERPRETER, word.text) for word in command.words if word.span.start < start)
