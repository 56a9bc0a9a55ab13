"""The skills, commands, agents and bundles of a workspace."""

from __future__ import annotations

from typing import NamedTuple

from skill_lsp.db.view import View
from skill_lsp.index.bundles import bundle_name, is_bundle
from skill_lsp.index.names import all_names
from skill_lsp.index.roles import is_for_people, is_test_data
from skill_lsp.loading.costs import Cost, cost_of
from skill_lsp.model import paths
from skill_lsp.model.quoting import one_line

BUNDLE = "bundle"


class Component(NamedTuple):
    kind: str
    """A kind of `INVOCABLE`, or `BUNDLE`."""
    name: str
    path: str


def components(view: View) -> list[Component]:
    """Those known so far, each under the name that the host lists."""
    found = [Component(name.kind, name.qualified, name.path) for name in all_names(view) if not name.is_alias]
    found += [
        Component(BUNDLE, one_line(bundle_name(view, folder)), folder)
        for folder in view.all_folders()
        if is_bundle(view, folder) and not is_test_data(view, paths.child(folder, "x"))
    ]
    return sorted(found)


def description_of(view: View, component: Component) -> str:
    return one_line(view.document(component.path).fields.string("description").strip())


def component_cost(view: View, component: Component) -> Cost:
    """A bundle has no text of its own: its Markdown files stand as what it loads."""
    if component.kind != BUNDLE:
        return cost_of(view, component.path)
    files = (
        path
        for path in view.files_under(component.path)
        if paths.is_markdown(path) and not is_for_people(path)
    )
    return Cost(0, {path: view.document(path).tokens for path in files})
