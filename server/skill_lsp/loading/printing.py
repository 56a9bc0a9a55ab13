"""The text that a load plan gives the model."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.db.view import View
from skill_lsp.hosts.entries import Entry
from skill_lsp.hosts.session import Session
from skill_lsp.loading.plan import LoadPlan, text_of
from skill_lsp.loading.rendering import marker, why_withheld
from skill_lsp.model.quoting import printable


def plan_text(view: View, plan: LoadPlan) -> str:
    """Each file whole and in the order of loading, then the listing. The host's own framing is left out."""
    session = plan.host.started_in(view, plan.folder)
    texts = [piece for entry in plan.entries if entry.has_text_loaded for piece in _pieces(session, entry)]
    listed = [text_of(session, entry) for entry in plan.entries if entry.tokens and not entry.has_text_loaded]
    return "".join(texts) + (
        marker("listed by name and description") + printable("".join(listed)) if listed else ""
    )


def _pieces(session: Session, entry: Entry) -> Iterator[str]:
    if withheld := why_withheld(session.view, entry.path):
        yield marker(withheld) + "\n"
        return
    # Masked before the cut, which could leave too little of a secret to recognise it.
    text = printable(text_of(session, entry._replace(cut=None)))
    yield marker(entry.path)
    yield text[: entry.cut.offset if entry.cut else None].strip("\n") + "\n"
    yield marker(entry.cut.text) + "\n" if entry.cut else "\n"
