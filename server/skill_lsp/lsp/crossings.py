"""References from one folder of a multi-root workspace into another, which has a root of its own.

The other root answers for the target, with its unsaved edits. No rename or move edits across.
"""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterator
from typing import NamedTuple, Protocol

from skill_lsp.ide.costs import Hint, describe_cost
from skill_lsp.ide.definition import target_of
from skill_lsp.loading.costs import Cost, about_tokens, cost_of, loaded_files
from skill_lsp.loading.expansion import expansion_from
from skill_lsp.lsp.root import Place, Root
from skill_lsp.model.text import Location, Span
from skill_lsp.resolve.outward import Outward, outward_references
from skill_lsp.resolve.resolution import Resolution
from skill_lsp.resolve.resolver import Resolved


class Roots(Protocol):
    @property
    def roots(self) -> list[Root]: ...

    def root_at(self, absolute: str) -> Root | None:
        """The innermost root that holds a real path."""


class Crossing(NamedTuple):
    outward: Outward
    there: Place
    """Where it points, whether or not anything is there."""

    @property
    def span(self) -> Span:
        return self.outward.reference.span

    @property
    def target(self) -> Location | None:
        """In the other root."""
        view = self.there.view
        entry = view.entry(self.there.path)
        if not entry or entry.outside:
            return None
        return target_of(view, Resolved(self.outward.reference, Resolution(entry.path)))

    @property
    def cost(self) -> Cost | None:
        """None unless it is an import that loads."""
        view = self.there.view
        target = self.target if self.outward.is_import and view.is_file(self.there.path) else None
        return cost_of(view, target.path) if target and not view.document(target.path).fault else None

    def spell(self, path: str) -> str:
        """A path of the other root, as this reference would write it."""
        rest = posixpath.relpath("/" + path, "/" + self.there.path)
        return posixpath.normpath(posixpath.join(self.outward.reference.target, rest))


def crossings(roots: Roots, place: Place) -> list[Crossing]:
    """Only into the client's workspace folders: nothing else outside a root is read."""
    if len(roots.roots) < 2:
        return []
    found: dict[Span, Crossing] = {}
    for outward in outward_references(place.view, place.path):
        absolute = os.path.realpath(os.path.join(place.root.folder, *outward.path.split("/")))
        other = roots.root_at(absolute)
        path = other.project.disk.relative(absolute) if other else None
        if not other or path is None or other is place.root or other.refusal or not other.shows(path):
            continue
        other.sync()
        known = found.get(outward.reference.span)
        if not known or (other.view.exists(path) and not known.target):
            found[outward.reference.span] = Crossing(outward, Place(other, path))
    return list(found.values())


def crossing_at(roots: Roots, place: Place, offset: int) -> Crossing | None:
    return next((each for each in crossings(roots, place) if each.span.touches(offset)), None)


def crossing_hints(roots: Roots, place: Place, within: Span) -> Iterator[Hint]:
    for crossing in crossings(roots, place):
        if within.touches(crossing.span.end) and (cost := crossing.cost):
            yield Hint(crossing.span, about_tokens(cost.total), f"Estimated: {describe_cost(cost)}")


def loaded_across(roots: Roots, place: Place) -> dict[str, int]:
    """The tokens of each file that a file and its imports load from other roots, by URI."""
    if len(roots.roots) < 2:
        return {}
    loads: dict[str, int] = {}
    for path in loaded_files(expansion_from(place.view, place.path), place.path):
        for crossing in crossings(roots, Place(place.root, path)):
            if cost := crossing.cost:
                root, target = crossing.there
                loads |= {root.uri(each): tokens for each, tokens in {target: cost.own, **cost.loads}.items()}
    return loads
