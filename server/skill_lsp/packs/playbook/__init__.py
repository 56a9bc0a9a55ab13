"""Playbooks: versioned prompts with inputs, a range of autonomy and static evaluation cases."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from skill_lsp.db.view import View
from skill_lsp.packs.playbook.files import (
    PLAYBOOK_CASE,
    PLAYBOOK_SUFFIX,
    case_facts,
    is_playbook,
    playbook_kind,
)
from skill_lsp.rules.api import File, Outcome
from skill_lsp.rules.pack import Pack, PackLink, PackSymbol, Scorecard, Subcommand

if TYPE_CHECKING:
    from skill_lsp.rules.commands import Command, Filler
    from skill_lsp.rules.completion import Completions, Cursor


def _detect(file: File) -> bool:
    if file.text.startswith("+++\n"):
        return False  # Frontmatter in TOML is another tool's format under the same name.
    return file.kind is PLAYBOOK_CASE or is_playbook(file.view, file.path, file.kind)


def _links(file: File) -> Iterable[PackLink]:
    if not _detect(file):
        return ()
    from skill_lsp.packs.playbook.links import links

    return links(file)


def _scorecard(file: File, outcomes: list[Outcome]) -> Scorecard | None:
    if not is_playbook(file.view, file.path, file.kind):
        return None
    from skill_lsp.packs.playbook.scorecard import scorecard

    return scorecard(file, outcomes)


def _complete(cursor: Cursor) -> Completions | None:
    if "{{" not in cursor.before:
        return None
    from skill_lsp.packs.playbook.completion import complete_variable

    return complete_variable(cursor)


def _symbol_at(view: View, path: str, offset: int) -> PackSymbol | None:
    from skill_lsp.packs.playbook.renaming import variable_at

    return variable_at(view, path, offset)


def _eval_command() -> Command:
    from skill_lsp.packs.playbook import eval_command

    return eval_command


def _filler() -> Filler:
    from skill_lsp.packs.playbook import filling

    return filling


PACK = Pack(
    "playbook",
    "Playbooks and their evaluation cases. On in a `*.playbook.md` file and where frontmatter has a `playbook:` map. "
    "PR, SA and VA can be selected for any command, skill or agent.",
    modules=("sections", "metadata", "clarity", "safety", "validation", "cases"),
    detect=_detect,
    facts=lambda file: case_facts(file.view, file.path) if file.kind is PLAYBOOK_CASE else {},
    kind_of=playbook_kind,
    claimed_suffixes=(PLAYBOOK_SUFFIX,),
    frontmatter_keys=("playbook",),
    links=_links,
    complete=_complete,
    symbol_at=_symbol_at,
    commands=(Subcommand("eval", "Run the static evaluation cases of playbooks", _eval_command),),
    filler=_filler,
    scorecard=_scorecard,
)
