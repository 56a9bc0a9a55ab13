"""The digests with which a case pins its prompt and its fixture."""

from __future__ import annotations

from hashlib import sha256

from skill_lsp.db.view import View, remembered
from skill_lsp.model import paths

_LEFT_BY_FILE_MANAGERS = (".ds_store", "thumbs.db", "ehthumbs.db", "desktop.ini")


def digest(text: str) -> str:
    return f"sha256:{sha256(text.encode('utf-8', 'surrogatepass')).hexdigest()}"


@remembered
def fixture_digests(view: View, fixture: str) -> list[str]:
    """The one to store, then those that earlier releases gave for the same content.

    They counted what a file manager leaves behind, and left out tracked files that an ignore pattern matches.
    """
    if not view.is_folder(fixture):
        return [digest(_row(view, fixture, fixture))]
    rows = {path: _row(view, fixture, path) for path in view.files_under(fixture)}
    litter = {path for path in rows if _is_litter(paths.name(path))}
    matched = {path for path in rows if _is_matched_by_ignore_pattern(view, path)}
    return [
        digest("".join(row for path, row in rows.items() if path not in left_out))
        for left_out in (litter, set(), matched, matched | litter)
    ]


def _row(view: View, fixture: str, path: str) -> str:
    """Of name and text, so it is the same with any line endings. A binary file counts by its size."""
    source = view.document(path).source
    return f"{path[len(fixture) :]}\0{view.size(path) if source.fault else digest(source.text)}\n"


def _is_litter(name: str) -> bool:
    return name.lower() in _LEFT_BY_FILE_MANAGERS or name.startswith("._")


def _is_matched_by_ignore_pattern(view: View, path: str) -> bool:
    if any(map(view.conventions.is_expected_to_be_ignored, path.split("/")[-2:])):
        return False
    # A tracked file is never ignored, but the same pattern still covers a path below it.
    return view.is_ignored(f"{path}/below")
