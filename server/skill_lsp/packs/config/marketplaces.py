"""Marketplaces that disagree with their plugins."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from skill_lsp.db.view import View, remembered
from skill_lsp.hosts.config import claude_plugins as host
from skill_lsp.index.plugins import MANIFEST, MARKETPLACE
from skill_lsp.model import paths
from skill_lsp.model.findings import Related
from skill_lsp.model.kinds import Kind
from skill_lsp.packs.config.plugins import (
    Listing,
    home_of,
    manifest_of,
    marketplace_around,
    marketplace_at,
)
from skill_lsp.packs.config.reading import replacement
from skill_lsp.packs.config.samples import PLUGIN_DOCS, with_marketplace
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.syntax.data.nodes import EMPTY_MAP, Node

_SET_ASIDE = (
    r"(?i)^[._]|template|example|sample|skeleton|starter|test|draft|deprecated|local|private|internal"
)
_WITHDRAWN = r"(?i)\b(?:retired|deprecated|archived|moved|superseded|unlisted|no longer)\b"
_MOST_FORGOTTEN = 3
_FEWEST_NEGLECTED = 4
_PRESS = '{"name": "press", "source": "./plugins/press"}'
_PRESS_MANIFEST = {f"plugins/press/{MANIFEST}": '{"name": "press", "version": "1.3.0"}\n'}


def _with_version(version: str) -> dict[str, str]:
    return with_marketplace(f'{_PRESS[:-1]}, "version": "{version}"}}')


def _in_manifest(file: File, folder: str, node: Node, message: str) -> tuple[Related, ...]:
    path = paths.child(folder, MANIFEST)
    return (Related(path, file.view.document(path).lines.range(node.span), message),)


def _rank(version: str) -> tuple[list[int], bool]:
    """A release comes after its previews, and those count as equal."""
    found = re.search(r"([0-9]{1,18}(?:\.[0-9]{1,18})*)([^+]*)", version)
    numbers = [int(number) for number in found[1].split(".")] if found else []
    return numbers + [0] * (3 - len(numbers)), bool(found and not found[2])


def _are_versions_neglected(view: View, listings: Collection[Listing]) -> bool:
    """All entries have the same one, or many lag behind their manifests."""
    versions = {each.node.string("version") for each in listings} - {""}
    lagging = sum(
        _rank(entry.string("version")) < _rank(manifest_of(view, folder).string("version"))
        for entry, folder in listings
        if folder is not None and entry.string("version")
    )
    return lagging >= _FEWEST_NEGLECTED or (len(versions) == 1 and len(listings) >= _FEWEST_NEGLECTED)


def _disagreements(file: File, listing: Listing, is_neglected: bool) -> Iterator[Problem]:
    entry, folder = listing
    if folder is None:
        return
    manifest = manifest_of(file.view, folder)
    ours, theirs = entry.get("version"), manifest.get("version")
    if ours and theirs and ours.type == theirs.type == "string" and ours.text != theirs.text:
        is_plain = re.fullmatch(r"[\w.+-]+", theirs.text)
        # Whoever raised the entry's version wants the manifest's to follow.
        may_be_ahead = _rank(ours.text) >= _rank(theirs.text)
        yield Problem(
            ours.inner,
            f"The plugin's own manifest says {theirs.text}, and that version wins, so this one is ignored.",
            replacement(file.text, ours.inner, ours.text, theirs.text, manual=may_be_ahead)
            if is_plain
            else (),
            "info" if not may_be_ahead and is_neglected else None,
            related=_in_manifest(file, folder, theirs, "The version that counts"),
        )
    strict = entry.get("strict")
    declared = next(filter(None, map(manifest.pair, host.COMPONENTS)), None)
    if strict and strict.text == "false" and declared:
        # The conflict is certain only where both name components.
        yield Problem(
            strict.span,
            f"With strict false, the {declared[0].text} in plugin.json is a conflict, so the plugin does not load.",
            severity="error" if any(map(entry.get, host.COMPONENTS)) else "warning",
            related=_in_manifest(file, folder, declared[0], "Declared here"),
        )


@rule(
    "CF-42",
    "entry-contradicts-manifest",
    kinds={Kind.MARKETPLACE},
    severity="warning",
    fix="unsafe",
    summary="A marketplace entry has another version than its plugin, or `strict: false` for one that names components. "
    "An older version is an info where nobody keeps the entries up, or the marketplace came with a copied skill.",
    rationale="The manifest's version wins, so raising only the entry's sends no update. The second stops the plugin.",
    remedy="Keep the version in `plugin.json` alone. Name components in one of the two files.",
    provenance=PLUGIN_DOCS,
    bad=Example({**_with_version("«1.2.0»"), **_PRESS_MANIFEST}, fixed=_with_version("1.3.0")),
    good=Example({**_with_version("1.3.0"), **_PRESS_MANIFEST}),
)
def entry_contradicts_manifest(file: File) -> Iterator[Problem]:
    marketplace = marketplace_at(file.view, file.path)
    listings = marketplace.listings if marketplace else ()
    is_neglected = _are_versions_neglected(file.view, listings) or _came_with_a_copied_skill(file)
    for listing in listings:
        yield from _disagreements(file, listing, is_neglected)


def _came_with_a_copied_skill(file: File) -> bool:
    """A repository that is one skill was put among the skills here, so nobody installs from its marketplace."""
    folder = home_of(file.path)
    return "skills" in folder.split("/")[:-1] and file.view.is_file(paths.child(folder, "SKILL.md"))


@rule(
    "CF-43",
    "taken-plugin-name",
    kinds={Kind.MARKETPLACE},
    severity="error",
    summary="Two plugins of a marketplace have one name, or the marketplace has a reserved one.",
    rationale="Only one plugin can be installed by that name, and a marketplace with a reserved name cannot be added.",
    remedy="Choose another name.",
    provenance=PLUGIN_DOCS,
    bad=Example(
        {**with_marketplace(f'{_PRESS}, {{"name": "«press»", "source": "./plugins"}}'), **_PRESS_MANIFEST}
    ),
    good=Example({**with_marketplace(_PRESS), **_PRESS_MANIFEST}),
)
def taken_plugin_name(file: File) -> Iterator[Problem]:
    if not (marketplace := marketplace_at(file.view, file.path)):
        return
    own, owner = marketplace.root.get("name"), marketplace.root.string("owner", "name")
    if own and own.text in host.RESERVED_MARKETPLACES and host.RESERVED_FOR not in owner.lower():
        message = (
            f"{own.text} is reserved for Anthropic, so this marketplace cannot be added from anywhere else."
        )
        yield Problem(own.inner, message, severity="warning")
    first: dict[str, Node] = {}
    for entry, _ in marketplace.listings:
        if (name := entry.get("name")) and name.text and first.setdefault(name.text, name) is not name:
            place = file.doc.lines.range(first[name.text].span)
            message = (
                f"Line {place.line + 1} already lists a plugin {name.text}, so only one can be installed."
            )
            yield Problem(name.inner, message, related=(Related(file.path, place, "The first of this name"),))


@remembered
def _unlisted_in(view: View, shelf: str) -> list[str]:
    """The plugins that are left out, in a folder whose others are listed."""
    if not (marketplace := marketplace_around(view, shelf)):
        return []
    listed = {each.folder for each in marketplace.listings if each.folder}
    if not any(paths.parent(folder) == shelf for folder in listed):
        return []
    renames = marketplace.root.get("renames") or EMPTY_MAP
    known = {*marketplace.plugins, *(key.text for key, _ in renames.pairs)}
    folders = (paths.child(shelf, name) for name in view.listing(shelf) if not re.search(_SET_ASIDE, name))
    return [
        folder
        for folder in folders
        if folder not in listed and (name := manifest_of(view, folder).string("name")) and name not in known
    ]


def _is_advertised(view: View, folder: str, name: str) -> bool:
    """Without that, it may well be held back."""
    marketplace = marketplace_around(view, folder)
    readme = view.document(paths.child(home_of(marketplace.path), "README.md")).text if marketplace else ""
    lines = re.findall(rf"(?m)^.*(?<![\w-]){re.escape(name)}(?![\w-]).*", readme)
    return bool(lines) and not any(re.search(_WITHDRAWN, line) for line in lines)


_CIDER = f"plugins/cider/{MANIFEST}"


@rule(
    "CF-44",
    "unlisted-plugin",
    kinds={Kind.PLUGIN},
    severity="warning",
    summary="A plugin lies among those of a marketplace, which does not list it. Advice, unless the README offers it.",
    rationale="Nobody can install it.",
    remedy="Add it to `plugins` in `marketplace.json`.",
    provenance=PLUGIN_DOCS,
    bad=Example(
        {
            _CIDER: '{"name": "«cider»"}\n',
            "README.md": "Install cider.\n",
            **with_marketplace(_PRESS),
            **_PRESS_MANIFEST,
        }
    ),
    good=Example({**_PRESS_MANIFEST, **with_marketplace(_PRESS)}),
)
def unlisted_plugin(file: File) -> Iterator[Problem]:
    folder = home_of(file.path)
    if not folder or file.view.is_file(paths.child(folder, MARKETPLACE)):
        return
    unlisted = _unlisted_in(file.view, paths.parent(folder))
    if folder in unlisted and (name := file.doc.data.root.get("name")):
        message = f"The marketplace lists the plugins beside {name.text} and not this one, so nobody can install it."
        is_forgotten = len(unlisted) <= _MOST_FORGOTTEN and _is_advertised(file.view, folder, name.text)
        yield Problem(name.inner, message, severity="warning" if is_forgotten else "info")
