"""The budget of a listing of skills."""

from __future__ import annotations

from collections.abc import Callable

from skill_lsp.hosts.entries import Budget, Cut, Entry, Loads
from skill_lsp.model.kinds import Kind

SKILL_LISTING = "skill listing"


def is_listed_skill(entry: Entry) -> bool:
    return entry.loads is Loads.LISTED and entry.kind in (Kind.SKILL, Kind.COMMAND)


def listing_size(entries: list[Entry], line: Callable[[Entry], str]) -> int:
    return sum(len(line(entry)) for entry in entries if is_listed_skill(entry))


def shortened(entry: Entry, length: int, why: str) -> Entry:
    return entry._replace(description=entry.description[:length], cut=Cut(length, 0, why))


def listing_budget(
    limit: int, whole: list[Entry], cut: list[Entry], line: Callable[[Entry], str]
) -> list[Budget]:
    """None where nothing is listed."""
    used = listing_size(whole, line)
    first_cut = next((after.path for before, after in zip(whole, cut, strict=True) if before != after), "")
    return [Budget(SKILL_LISTING, "characters", limit, used, first_cut, is_exact=False)] if used else []


def as_tags(entry: Entry) -> str:
    """The form of listing that the Agent Skills specification suggests."""
    parts = {"name": entry.name, "description": entry.description, "location": entry.seen_as}
    return "<skill>" + "".join(f"<{tag}>{text}</{tag}>" for tag, text in parts.items()) + "</skill>\n"
