"""Everything that a file names, whatever the words around it, and what each leads to."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

from skill_lsp.db.view import View, remembered
from skill_lsp.index.roles import role_of
from skill_lsp.model.roles import Role
from skill_lsp.model.text import Span
from skill_lsp.repo.elsewhere import ending_in
from skill_lsp.repo.invocations import invocations
from skill_lsp.repo.rule_globs import first_match, rule_globs
from skill_lsp.repo.scope import speaks_of_repository
from skill_lsp.resolve.resolver import Resolved, references_in, resolve


class Citation(NamedTuple):
    kind: Literal["import", "link", "path", "name", "script", "target", "glob"]
    span: Span
    text: str
    target: str | None
    """A file or folder, the manifest of a script or target, or the first match of a glob."""
    is_guess: bool = False
    """It is found only by its last parts, or in a manifest that the command does not lead to."""
    found: Resolved | None = None
    """For the kinds that the resolver knows."""


@remembered
def citations(view: View, path: str) -> list[Citation]:
    """In order of position. Raises `NotIndexedError` before names are known."""
    role = role_of(view, path)
    found = list(_references(view, role))
    if speaks_of_repository(view, role):
        of_code = [*_invocations(view, path), *_globs(view, role)]
        claimed = {offset for each in of_code for offset in range(*each.span)}
        found = [each for each in found if each.span.start not in claimed] + of_code
    return sorted(found, key=lambda citation: citation.span)


def _references(view: View, role: Role) -> Iterator[Citation]:
    document = view.document(role.path)
    for reference in references_in(role, document):
        found = with_guess(view, role, Resolved(reference, resolve(view, role, document, reference)))
        target = found.resolution.target
        yield Citation(
            reference.kind, reference.span, reference.target, target, found.resolution.is_guess, found
        )


def with_guess(view: View, role: Role, found: Resolved) -> Resolved:
    """A path that starts from none of the usual folders leads to the nearest that ends like it."""
    reference, resolution = found
    if resolution.target is not None or resolution.miss or reference.kind != "path":
        return found
    if reference.form == "diagram" or not speaks_of_repository(view, role):
        return found
    target = next(iter(ending_in(view, reference.target, role.path)), None)
    return Resolved(reference, resolution._replace(target=target, is_guess=True)) if target else found


def _invocations(view: View, path: str) -> Iterator[Citation]:
    for each in invocations(view, path):
        manifest = each.definition.manifest if each.definition else None
        yield Citation(each.runner.noun, each.call.name.span, each.call.name.text, manifest, each.is_guess)


def _globs(view: View, role: Role) -> Iterator[Citation]:
    for glob in rule_globs(role, view.document(role.path)):
        yield Citation("glob", glob.span, glob.pattern, first_match(view, role, glob.pattern))
