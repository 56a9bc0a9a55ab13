"""The keys under which questions are logged. A change names the keys that now have another answer."""

from __future__ import annotations

from skill_lsp.model import paths

IGNORE_RULES_KEY = "ignore:"
LINKS_KEY = "links:"
SCOPES_KEY = "scopes:"
ALL_FILES_KEY = "files:"


def listing_key(folder: str) -> str:
    return f"list:{folder}"


def name_key(name: str) -> str:
    return f"named:{paths.fold(name)}"


def content_key(path: str) -> str:
    return f"text:{path}"


def path_of_content_key(key: str) -> str | None:
    return key.removeprefix("text:") if key.startswith("text:") else None


def entry_keys(path: str) -> tuple[str, ...]:
    """The questions whose answer changes when a path appears or goes."""
    folder, name = paths.parent(path), paths.name(path)
    return paths.fold(path), listing_key(folder), name_key(name), content_key(path)
