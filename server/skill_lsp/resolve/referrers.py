"""What a file tells the rest of the workspace. It holds no positions, so typing prose changes none of it."""

from __future__ import annotations

from zlib import crc32

from skill_lsp.db.view import LINK_UP, Facts, FactTable, View
from skill_lsp.index.bundles import bundle_facts
from skill_lsp.index.names import name_facts
from skill_lsp.index.roles import placed_role
from skill_lsp.loading.imports import import_facts
from skill_lsp.model.kinds import PROMPTS, Role
from skill_lsp.resolve.resolver import resolved_references
from skill_lsp.syntax.markdown.anchors import Anchors

REFERRERS = FactTable("referrers", LINK_UP)
"""By target: the other checked files that refer to it in any form."""
HEADINGS = FactTable("headings", LINK_UP)
"""By path: a checksum of its anchors."""


def declared_facts(view: View, path: str) -> Facts:
    """What can be told from a file's place and frontmatter, without parsing its Markdown."""
    role = placed_role(view, path)
    return name_facts(view, role) | bundle_facts(view, path) if role.kind in PROMPTS else {}


def linked_facts(view: View, role: Role) -> Facts:
    document = view.document(role.path)
    targets = {found.resolution.target for found in resolved_references(view, role.path)}
    facts = {REFERRERS.key(target): "" for target in targets if target and target != role.path}
    if document.format == "markdown":
        outline = [heading.text for heading in document.headings]
        explicit = (
            list(document.anchors)
            if "id=" in document.text or "name=" in document.text or "{#" in document.text
            else []
        )
        facts[HEADINGS.key(role.path)] = f"{crc32(repr((outline, explicit)).encode()):x}"
    return facts | import_facts(view, role)


def anchors_of(view: View, path: str) -> Anchors:
    """Only the names are a logged question: a rule must not report the spans."""
    has_fact = view.facts_so_far(HEADINGS, path)
    return (view.unlogged_document(path) if has_fact else view.document(path)).anchors
