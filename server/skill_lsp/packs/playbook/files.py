"""Which files are playbooks and evaluation cases, and which cases belong to which playbook."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skill_lsp.db.facts import Facts, FactTable
from skill_lsp.db.stages import LINK_UP
from skill_lsp.db.view import View, remembered
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind, declare_kind

if TYPE_CHECKING:
    from skill_lsp.packs.playbook.case_format import Case
    from skill_lsp.packs.playbook.format import Playbook
    from skill_lsp.syntax.data.nodes import Fault

PLAYBOOK = declare_kind("playbook", is_entry=True)
PLAYBOOK_CASE = declare_kind("playbook case")

PLAYBOOK_SUFFIX = ".playbook.md"
CASE_SUFFIXES = (".playbook-case.yaml", ".playbook-case.yml")
PLAYBOOK_KINDS = frozenset({PLAYBOOK, Kind.COMMAND, Kind.SKILL})

CASES = FactTable[bool]("playbook-cases", LINK_UP)
"""By playbook: the cases that target it."""


def playbook_kind(_: View, path: str) -> Kind | None:
    if path.endswith(PLAYBOOK_SUFFIX):
        return PLAYBOOK
    return PLAYBOOK_CASE if path.endswith(CASE_SUFFIXES) else None


def is_playbook(view: View, path: str, kind: Kind) -> bool:
    if kind not in PLAYBOOK_KINDS or kind is PLAYBOOK:
        return kind is PLAYBOOK
    document = view.document(path)
    node = document.fields.get("playbook")
    if not node or not document.frontmatter:
        return False
    # `playbook: deploy` is somebody else's key, but a map that does not parse yet is ours.
    return node.type == "map" or any(damage.value is node for damage in document.frontmatter.damaged)


@remembered
def playbook_at(view: View, path: str) -> Playbook:
    from skill_lsp.packs.playbook.reading import read_playbook

    return read_playbook(view.document(path))


@remembered
def case_at(view: View, path: str) -> Case | Fault:
    from skill_lsp.packs.playbook.case_format import read_case

    return read_case(view.document(path))


def named_beside(view: View, path: str, written: str) -> str | None:
    """What a path written in a playbook or a case leads to, if that exists inside the workspace."""
    joined = paths.join(paths.parent(path), written) if written and not written.startswith("/") else None
    entry = view.entry(joined) if joined is not None else None
    return entry.path if entry and not entry.outside else None


def target_of(view: View, case_path: str) -> str | None:
    """Also of a malformed case, which must still count against its playbook."""
    return named_beside(view, case_path, view.document(case_path).data.root.string("target", "playbook"))


def case_facts(view: View, case_path: str) -> Facts:
    target = target_of(view, case_path)
    return CASES.entry(target, True) if target else {}


def cases_of(view: View, path: str) -> list[str]:
    return sorted(view.facts(CASES, path))
