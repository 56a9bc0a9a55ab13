"""The script, target or rule's glob under a cursor: where it leads, and what to say of it."""

from __future__ import annotations

from itertools import islice

from skill_lsp.db.view import View
from skill_lsp.hosts.registry import host_of
from skill_lsp.index.roles import role_of
from skill_lsp.model.quoting import markdown_block, markdown_code
from skill_lsp.model.spelling import count
from skill_lsp.model.text import Location, Span
from skill_lsp.repo.invocations import Invocation, invocations
from skill_lsp.repo.rule_globs import RuleGlob, first_match, matching_files, rule_globs
from skill_lsp.repo.scope import speaks_of_repository
from skill_lsp.rules.pack import PackLink

_LINES_SHOWN = 10
_MOST_FILES_COUNTED = 1_000


def _invocation_at(view: View, path: str, offset: int) -> Invocation | None:
    if not speaks_of_repository(view, role_of(view, path)):
        return None
    return next((each for each in invocations(view, path) if each.call.name.span.touches(offset)), None)


def _glob_at(view: View, path: str, offset: int) -> RuleGlob | None:
    role = role_of(view, path)
    globs = rule_globs(role, view.document(path)) if speaks_of_repository(view, role) else []
    return next((glob for glob in globs if glob.span.touches(offset)), None)


def definition_in_code(view: View, path: str, offset: int) -> PackLink | None:
    """A script or target leads to its line in the manifest, and a glob to its first file."""
    if (invocation := _invocation_at(view, path, offset)) and (found := invocation.definition):
        place = view.document(found.manifest).lines.range(found.span)
        return PackLink(invocation.call.name.span, Location(found.manifest, place))
    glob = _glob_at(view, path, offset)
    first = first_match(view, role_of(view, path), glob.pattern) if glob else None
    return PackLink(glob.span, Location(first)) if glob and first else None


def preview_invocation(view: View, path: str, offset: int) -> tuple[Span, str] | None:
    invocation = _invocation_at(view, path, offset)
    if not invocation or not (found := invocation.definition):
        return None
    line = view.document(found.manifest).lines.line_of(found.span.start) + 1
    parts = [
        f"{markdown_code(found.name)} · {invocation.runner.noun} in {markdown_code(found.manifest)}, line {line}"
    ]
    if invocation.is_guess:
        parts.append("The command does not say that it runs in that folder.")
    if found.body:
        parts.append(_first_of(found.body.split("\n"), "sh"))
    return invocation.call.name.span, "\n\n".join(parts)


def preview_glob(view: View, path: str, offset: int) -> tuple[Span, str] | None:
    if not (glob := _glob_at(view, path, offset)):
        return None
    role = role_of(view, path)
    files = list(islice(matching_files(view, role, glob.pattern), _MOST_FILES_COUNTED + 1))
    amount = count(len(files), "file") if files else "no file"
    if len(files) > _MOST_FILES_COUNTED:
        amount = f"more than {count(_MOST_FILES_COUNTED, 'file')}"
    title = f"{markdown_code(glob.pattern)} matches {amount} in {host_of(role).name}."
    return glob.span, f"{title}\n\n{_first_of(files, 'text')}" if files else title


def _first_of(lines: list[str], language: str) -> str:
    shown = lines[:_LINES_SHOWN] + ["…"] * (len(lines) > _LINES_SHOWN)
    return markdown_block("\n".join(shown), language)
