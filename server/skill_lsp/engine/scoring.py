"""Scoring: a file's rules run as in a check, and the most specific pack turns the outcomes into a card."""

from __future__ import annotations

from collections.abc import Callable, Collection

from skill_lsp.db.stages import NotIndexedError
from skill_lsp.db.view import View
from skill_lsp.engine.checking import active_rules, run_rules
from skill_lsp.engine.workspace import Workspace
from skill_lsp.index.roles import role_of
from skill_lsp.model import globs
from skill_lsp.model.kinds import Kind
from skill_lsp.model.quoting import one_line
from skill_lsp.rules.api import File
from skill_lsp.rules.pack import Pack, Scorecard
from skill_lsp.rules.registry import pack_of, packs

_PARTS = (Kind.SKILL_FILE, Kind.IMPORTED)
"""Parts of another file's artifact. They get a card of their own only when named."""


def score_workspace(
    workspace: Workspace, covers: Callable[[str], bool], named: Collection[str]
) -> dict[str, Scorecard]:
    view, covered = workspace.view, filter(covers, workspace.agent_files())
    wanted = (path for path in covered if path in named or role_of(view, path).kind not in _PARTS)
    return {path: card for path in wanted if (card := score_file(view, path))}


def score_file(view: View, path: str, is_asked: bool = True) -> Scorecard | None:
    """None for a file that no pack scores, and while the index is too incomplete to tell.

    Outcomes are taken before suppression and folding, so a finding that is not shown still fails its item.
    """
    try:
        return _score(File(view, path, is_scored=True), is_asked) if view.is_file(path) else None
    except NotIndexedError:
        return None


def _score(file: File, is_asked: bool) -> Scorecard | None:
    if file.kind is Kind.OTHER or globs.compiled(file.settings.exclude).cover(file.path):
        return None
    rules = active_rules(file)
    active = set(map(pack_of, rules))
    if file.doc.format != "markdown":
        active &= {pack.name for pack in packs() if pack.scores_data}
    if not is_asked:
        active -= {pack.name for pack in unfollowed_packs(file)}
    # Conventions come after the checklist, and their own card wins over it.
    scorers = [
        (pack.name, pack.scorecard) for pack in reversed(packs()) if pack.scorecard and pack.name in active
    ]
    if not scorers:
        return None
    if file.doc.fault or not file.text.strip():
        return _beyond_scoring(scorers[0][0], f"the file {file.doc.fault or 'is empty'}")
    if not file.text[file.doc.body_start :].strip():
        return _beyond_scoring(scorers[0][0], "the file has only frontmatter")
    outcomes = list(run_rules(file, rules))
    return next((card for _, scorer in scorers if (card := scorer(file, outcomes))), None)


def unfollowed_packs(file: File) -> list[Pack]:
    """Those of which only a part is on for this file, though nobody has turned them off."""
    return [
        pack
        for pack in packs()
        if pack.is_followed and file.settings.packs.get(pack.name) != "off" and not pack.is_followed(file)
    ]


def _beyond_scoring(pack: str, reason: str) -> Scorecard:
    """Most items look for something wrong, so a file with nothing in it would pass them."""
    reason = one_line(reason)
    return Scorecard(
        pack, "FAIL", 0, f"0% FAIL: {reason}", [f"Status: FAIL, because {reason}."], {"reason": reason}
    )


def scorecard_text(path: str, card: Scorecard) -> str:
    """What the command line prints and the editor shows."""
    lines = [f"{path}: {card.headline}", *(f"  {line}".rstrip() for line in card.lines)]
    return "\n".join(map(one_line, lines))
