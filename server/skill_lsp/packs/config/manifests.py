"""Paths in manifests that lead somewhere, and that the host still refuses."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.hosts.config import claude_plugins as host
from skill_lsp.hosts.config.files import MARKETPLACE, PLUGIN_MANIFEST
from skill_lsp.index.plugins import MANIFEST
from skill_lsp.index.roles import is_for_people
from skill_lsp.model import paths
from skill_lsp.model.edits import Edit, Fix
from skill_lsp.model.kinds import Kind
from skill_lsp.model.text import Span
from skill_lsp.packs.config.json_edits import without_member
from skill_lsp.packs.config.plugins import home_of, marketplace_at
from skill_lsp.packs.config.reading import replacement
from skill_lsp.packs.config.samples import PLUGIN_DOCS, with_manifest
from skill_lsp.rules.api import Example, File, Problem, once_a_check, rule
from skill_lsp.syntax.data.nodes import EMPTY_MAP, Node

_VARIABLE = r"^\$\{?CLAUDE_PLUGIN_ROOT\}?/"


def _written_paths(owner: Node, field: str) -> list[Node]:
    return [node for node in (owner.get(field) or EMPTY_MAP).scalars() if node.type == "string"]


@once_a_check
def _misses(file: File) -> set[Span]:
    return {each.reference.span for each in file.references if each.resolution.miss}


def _is_reported_missing(file: File, node: Node) -> bool:
    """By REF-14."""
    return node.inner in _misses(file)


def _outcome(file: File) -> str:
    return (PLUGIN_MANIFEST if file.kind is Kind.PLUGIN else MARKETPLACE).if_invalid


def _wrong_start(file: File, node: Node, whole: str) -> Problem | None:
    written = node.text
    if ".." in written.split("/"):
        return Problem(node.inner, f"A path cannot leave the {whole} with .., so {_outcome(file)}.")
    if written.startswith("./"):
        return None
    rest = re.sub(_VARIABLE, "", written)
    is_plain = re.fullmatch(r"[\w.][\w./-]*", rest)
    fixes = (
        replacement(file.text, node.inner, written, "./" if rest == "." else f"./{rest}") if is_plain else ()
    )
    return Problem(node.inner, f"This path must start with ./, so {_outcome(file)}.", fixes)


def _files_in_place_of_folder(file: File, folder: str | None, field: Node, node: Node) -> tuple[Fix, ...]:
    inner = None if folder is None else paths.join(folder, node.text)
    if inner is None or folder is None:
        return ()
    view = file.view
    if any(paths.is_within(link, inner) for link in view.symlinks()):
        return ()  # The list would lack the agents behind it.
    # A plugin's agent needs no field.
    written = [
        f"./{paths.relative(path, folder)}"
        for path in view.files_under(inner)
        if path.endswith(".md") and (not is_for_people(path) or view.document(path).fields.get("description"))
    ]
    if not written or not all(re.fullmatch(r"[\w./ -]+", each) for each in written):
        return ()
    text = ", ".join(f'"{each}"' for each in written)
    return (Fix("List the files", (Edit(node.span, f"[{text}]" if field is node else text),)),)


def _component_faults(file: File, owner: Node, folder: str | None) -> Iterator[Problem]:
    for field in host.COMPONENTS:
        for node in _written_paths(owner, field):
            is_allowed = (field, node.text) == ("skills", ".") or node.text.startswith("{{")
            is_bundle = field == "mcpServers" and "://" in node.text
            if is_allowed or is_bundle or _is_reported_missing(file, node):
                continue
            endings = host.ENDINGS.get(field)
            if endings and not node.text.endswith(endings) and ".." not in node.text:
                value = owner.get(field) or node
                fixes = _files_in_place_of_folder(file, folder, value, node) if field == "agents" else ()
                message = f"{field} takes the paths of {endings[0]} files only, so {_outcome(file)}."
                yield Problem(node.inner, message, fixes)
            elif problem := _wrong_start(file, node, "plugin"):
                yield problem


def _source_fault(file: File, root: Node, node: Node) -> Problem | None:
    is_bare = "/" not in node.text and node.text != ".."
    if (
        node.text == "."
        or (is_bare and root.string("metadata", "pluginRoot"))
        or _is_reported_missing(file, node)
    ):
        return None
    if ":" in node.text:
        message = (
            f'A source elsewhere is a map, such as {{"source": "url", "url": ...}}, so {_outcome(file)}.'
        )
        return Problem(node.inner, message)
    return _wrong_start(file, node, "marketplace")


_COMMAND = {"extra/ship.md": "# Ship\n"}


@rule(
    "CF-40",
    "refused-manifest-path",
    kinds={Kind.PLUGIN, Kind.MARKETPLACE},
    severity="error",
    fix="unsafe",
    stops_loading=True,
    summary="A path in a manifest or a marketplace lacks its `./`, has `..`, or names a folder where files are wanted.",
    rationale="The manifest fails validation, so nothing of the plugin loads.",
    remedy="Begin each path with `./`. Under `agents`, list each file, or leave the field out to load `agents/`.",
    provenance=PLUGIN_DOCS,
    bad=Example(
        {**with_manifest('"commands": "«extra/ship.md»"'), **_COMMAND},
        fixed=with_manifest('"commands": "./extra/ship.md"'),
    ),
    good=Example({**with_manifest('"commands": "./extra/ship.md"'), **_COMMAND}),
)
def refused_manifest_path(file: File) -> Iterator[Problem]:
    if file.kind is Kind.PLUGIN and not file.doc.data.fault:
        yield from _component_faults(file, file.doc.data.root, home_of(file.path))
    elif file.kind is Kind.MARKETPLACE and (marketplace := marketplace_at(file.view, file.path)):
        for entry, folder in marketplace.listings:
            yield from _component_faults(file, entry, folder)
            for node in _written_paths(entry, "source"):
                if node.text and (problem := _source_fault(file, marketplace.root, node)):
                    yield problem


_HOOKS = {host.DEFAULT_HOOKS: '{"hooks": {}}\n'}
_ONLY_NAME = {MANIFEST: '{"name": "orchard"}\n'}


@rule(
    "CF-41",
    "hooks-loaded-twice",
    kinds={Kind.PLUGIN},
    severity="warning",
    fix="unsafe",
    summary="A manifest lists `hooks/hooks.json`, which is loaded without being named.",
    rationale="Claude Code reports a duplicate hooks file, and marks the plugin as failed to load.",
    remedy="List only other files under `hooks`.",
    provenance="Users' reports to Claude Code's issue tracker; its documentation does not say so",
    bad=Example({**with_manifest(f'"hooks": "«./{host.DEFAULT_HOOKS}»"'), **_HOOKS}, fixed=_ONLY_NAME),
    good=Example({**_ONLY_NAME, **_HOOKS}),
)
def hooks_loaded_twice(file: File) -> Iterator[Problem]:
    root, fault = file.doc.data
    if fault or not (field := root.get("hooks")):
        return
    for node in _written_paths(root, "hooks"):
        if paths.join("", node.text) == host.DEFAULT_HOOKS and not _is_reported_missing(file, node):
            edit = without_member(field, node) if len(field.items) > 1 else without_member(root, field)
            message = f"{host.DEFAULT_HOOKS} is loaded anyway, so naming it gives a duplicate-file error on loading."
            yield Problem(node.inner, message, (Fix("Remove it", (edit,)),))
