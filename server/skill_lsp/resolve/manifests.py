"""Paths in plugin manifests, marketplaces and hook commands."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.db.view import View
from skill_lsp.index.bundles import is_home
from skill_lsp.index.territory import is_in_absent_submodule
from skill_lsp.model import globs, paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.roles import Role
from skill_lsp.model.spelling import Guesses, certainly
from skill_lsp.model.text import Span
from skill_lsp.resolve.bases import bases_for
from skill_lsp.resolve.near_misses import likeliest, near_misses
from skill_lsp.resolve.resolution import UNKNOWN, Base, Miss, Origin, Resolution
from skill_lsp.syntax.data.nodes import Node
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.markdown.references import Reference
from skill_lsp.syntax.remote_commands import runs_elsewhere

_PATH_FIELDS = (
    "skills",
    "commands",
    "agents",
    "workflows",
    "outputStyles",
    "hooks",
    "mcpServers",
    "lspServers",
)
_LOOK_BEHIND = 400
_MOST_WORDS = 40
_COMMAND_PATH = re.compile(
    r"""(?:(?:\$\{?CLAUDE_(?:PLUGIN_ROOT|PROJECT_DIR)\}?(?:\\")?|~|\$HOME)/|(?<![\w/.}"~-])(?=\./|\.claude/)|(?<=")(?=\./|\.claude/))"""
    r"""[\w./-]++(?![$*{])"""
)


def manifest_references(role: Role, document: Document) -> list[Reference]:
    root, text = document.data.root, document.text
    found = list(_command_paths(root, text))
    if role.kind is Kind.PLUGIN:
        found += _component_paths(root, text)
    elif role.kind is Kind.MARKETPLACE:
        for entry in plugins.items if (plugins := root.get("plugins")) else ():
            if (source := entry.get("source")) and source.type == "string":
                found += [_reference(source, "source"), *_component_paths(entry, text)]
    return sorted({reference.span: reference for reference in found}.values(), key=lambda found: found.span)


def _reference(node: Node, form: str) -> Reference:
    return Reference("path", node.inner, node.text, node.inner, "data", form)


def _component_paths(owner: Node, text: str) -> Iterator[Reference]:
    fields = [
        *(owner.get(key) for key in _PATH_FIELDS),
        *(owner.get("experimental", key) for key in ("themes", "monitors")),
    ]
    for field in filter(None, fields):
        yield from (_reference(node, "manifest") for node in field.scalars() if node.type == "string")


def _command_paths(root: Node, text: str) -> Iterator[Reference]:
    for owner in root.walk():
        if (command := owner.get("command")) is None or owner.string("type") != "command":
            continue
        nodes = [command]
        if args := owner.get("args"):
            nodes += args.items
        for index, node in enumerate(nodes):
            for match in _COMMAND_PATH.finditer(text, *node.span):
                span = Span(*match.span())
                before = text[max(node.span.start, span.start - _LOOK_BEHIND) : span.start]
                earlier = (each.text for each in nodes[max(0, index - _MOST_WORDS) : index])
                if "CLAUDE_" not in match[0] and runs_elsewhere(" ".join((*earlier, before))):
                    continue
                if not _is_cut_at_a_space(text, span, is_argument=node is not command):
                    yield Reference("path", span, match[0].replace('\\"', ""), span, "data", "hook")


def _is_cut_at_a_space(text: str, span: Span, is_argument: bool) -> bool:
    """As `./docs` is in `./docs\\ old` and `"./docs old"`."""
    if text.startswith("\\\\ ", span.end):
        return True
    is_one_word = is_argument or text.endswith(("'", '\\"'), 0, span.start)
    return is_one_word and text.startswith(" ", span.end) and not paths.suffix(span.of(text))


def resolve_manifest_path(view: View, role: Role, document: Document, reference: Reference) -> Resolution:
    written = reference.target
    bases = _bases(view, role, document, reference)
    for base in bases:
        if (path := base.follow(written)) is not None and (entry := view.entry(path)):
            return UNKNOWN if entry.outside else Resolution(entry.path, base)
    expected = bases[0].follow(written) if bases else None
    if not expected or re.search(r"[*{<]|^[a-z]+:", written[len(bases[0].prefix) :]):
        return UNKNOWN
    base = bases[0]
    if real := view.in_other_case(expected):
        return Resolution(real, base, Miss.WRONG_CASE, expected, certainly(base.spell(real, written)))
    if view.is_ignored(expected) or globs.compiled(view.settings.runtime_paths).cover(expected):
        return UNKNOWN
    if is_in_absent_submodule(view, expected):
        return UNKNOWN
    if reference.form == "hook" and not _must_exist(view, role, document, reference, base):
        return UNKNOWN
    near = near_misses(view, base, written)
    meant = near if near.candidates else likeliest(view, role, expected)
    inside = tuple(
        base.spell(path, written) for path in meant.candidates if paths.is_within(path, base.folder)
    )
    return Resolution(None, base, Miss.MISSING, expected, Guesses(inside, meant.is_sure and bool(inside)))


def _bases(view: View, role: Role, document: Document, reference: Reference) -> list[Base]:
    written = reference.target
    home = paths.parent(paths.parent(role.path))
    if role.kind is Kind.MARKETPLACE:
        root = document.data.root
        entry = plugins.child_at(reference.span.start) if (plugins := root.get("plugins")) else None
        source = entry.string("source") if entry else ""
        is_short = "/" not in source and source != "."
        shelf = paths.join(home, root.string("metadata", "pluginRoot")) if is_short else home
        if reference.form == "source" or shelf is None:
            return [] if shelf is None else [Base(Origin.PROJECT, shelf)]
        folder = paths.join(shelf, source) if source else None
        if folder is None or not view.is_folder(folder):
            return []
        role, home = role._replace(plugin=folder), folder
    if written.startswith(("$", "~")):
        return list(bases_for(view, role, reference))
    return [Base(Origin.PLUGIN, home) if reference.form == "manifest" else Base(Origin.PROJECT, role.project)]


def _must_exist(view: View, role: Role, document: Document, reference: Reference, base: Base) -> bool:
    """Only the program that a hook runs; not what it tests for, writes or finds after a `cd`."""
    if base.origin is Origin.PROJECT and (role.host_folder is None or is_home(view)):
        return False
    if base.origin not in (Origin.PROJECT, Origin.PLUGIN) and not is_home(view):
        return False
    command = document.data.root
    while child := command.child_at(reference.span.start):
        command = child
    if (
        re.search(r"\[\[? |\btest -|\|\||\bcd |\bmkdir\b|\btouch\b", command.text)
        or "node_modules" in reference.target
    ):
        return False
    before = document.text[command.inner.start : reference.span.start].replace('\\"', "").rstrip("' ")
    if before.endswith(">"):
        return False
    is_script = reference.target.endswith((".sh", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".ps1", ".cmd"))
    return is_script or (
        not before and not paths.suffix(reference.target) and "/bin/" not in reference.target
    )
