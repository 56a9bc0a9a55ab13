"""Edits that leave JSON valid and laid out as it was."""

from __future__ import annotations

from skill_lsp.model.edits import Edit, insert
from skill_lsp.model.text import Span
from skill_lsp.syntax.data.nodes import Node


def without_member(owner: Node, value: Node) -> Edit:
    """Remove an item of a list, or the pair that has this value, with one comma."""
    members = [(item.span, item) for item in owner.items]
    members += [(Span(key.span.start, each.span.end), each) for key, each in owner.pairs]
    index = next(index for index, (_, each) in enumerate(members) if each is value)
    span = members[index][0]
    if index:
        return Edit(Span(members[index - 1][0].end, span.end), "")
    return Edit(Span(span.start, members[1][0].start) if len(members) > 1 else span, "")


def member_after(text: str, member: Span, written: str) -> Edit:
    """After an item or a pair, and on a line of its own if that has one."""
    lead = text[text.rfind("\n", 0, member.start) + 1 : member.start]
    return insert(member.end, f", {written}" if lead.strip() else f",\n{lead}{written}")
