"""Everywhere that a bundle's name is written, apart from the folder itself."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.db.view import View
from skill_lsp.index.bundles import bundle_name, is_bundle, source_folder
from skill_lsp.index.plugins import MANIFEST, MARKETPLACE, Plugin, plugin_at
from skill_lsp.model import paths
from skill_lsp.model.text import Span
from skill_lsp.refactor.search import files_holding
from skill_lsp.refactor.trial import Trial

_SCRIPTS = ("install.sh", "uninstall.sh", "install.ps1", "Makefile", "makefile", "GNUmakefile")
_END = r"(?![\w-]|\.\w)"
# The repository keeps its name when the bundle in it is renamed.
_ABOUT_REPOSITORY = re.compile(r"(?i)^[^=]*(?:repo|url|github|remote)\w*\s*[:?+]?=")
_ASSIGNED = re.compile(r"""\w\s*[:?+]?=\s*["']?(?:\$\{\w+:-)?$""")
_COPIES = re.compile(r"\b(?:cp|rsync|ln|find|test -d)\b|\[ -d ")

Places = Iterator[tuple[str, Span]]


def renamed_bundles(trial: Trial) -> dict[str, str]:
    """The new name by each bundle's folder. A name that the settings give does not follow its folder."""
    view = trial.before
    return {
        old: paths.name(new)
        for old, new in trial.moves.items()
        if paths.name(old) != paths.name(new)
        and view.is_folder(old)
        and is_bundle(view, old)
        and old not in view.settings.bundles.values()
    }


def namesake_plugin(view: View, folder: str) -> Plugin | None:
    """The plugin that ships a bundle, if it has the same name."""
    plugins = (plugin_at(view, home) for home in (folder, *paths.ancestors(folder)))
    plugin = next(filter(None, plugins), None)
    return plugin if plugin and plugin.name == bundle_name(view, folder) else None


def manifest_names(view: View, folder: str) -> Places:
    if not (plugin := namesake_plugin(view, folder)):
        return
    owners = [(path := paths.child(plugin.folder, MANIFEST), view.document(path).data.root)]
    for above in (plugin.folder, *paths.ancestors(plugin.folder)):
        entries = view.document(path := paths.child(above, MARKETPLACE)).data.root.get("plugins")
        owners += [(path, entry) for entry in (entries.items if entries else ())]
    for path, owner in owners:
        if (node := owner.get("name")) and node.text == plugin.name:
            yield path, node.inner


def bundle_mentions(view: View, folder: str, within: list[str] | None = None) -> Places:
    """In installed paths, whether or not they resolve, in `/plugin:` prefixes and in the install scripts."""
    name = bundle_name(view, folder)
    word = re.escape(name)
    installed = re.compile(rf"\.claude/({word}){_END}|(?<![\w./-])\./({word})/")
    plugin = namesake_plugin(view, folder)
    prefixed = re.compile(rf"(?<![\w/.:-])/({word}):|(?<![\w/.:@-])({word})@(?=[A-Za-z])")
    scripts = [
        path
        for home in dict.fromkeys((paths.parent(folder), folder, plugin.folder if plugin else folder))
        for script in _SCRIPTS
        if (entry := view.entry(path := paths.child(home, script))) and entry == (path, False, False)
    ]
    for path in within or (*files_holding(view, [name]), *scripts):
        document = view.document(path)
        text, spans = document.text, set()
        if source_folder(view, name, paths.parent(path)) == folder:
            spans |= {Span(*match.span(match.lastindex or 0)) for match in installed.finditer(text)}
        for match in prefixed.finditer(text) if plugin else ():
            # `name@owner` is a plugin's identifier only where the text speaks of plugins.
            if (
                match[1]
                or "plugin" in text[max(0, match.start() - 80) : match.start()].rpartition("\n")[2].lower()
            ):
                spans.add(Span(*match.span(match.lastindex or 0)))
        if path in scripts:
            spans.update(_script_names(view, folder, name, text))
        yield from ((path, span) for span in sorted(spans))


def _script_names(view: View, folder: str, name: str, text: str) -> Iterator[Span]:
    """A script is read as text: the name as a variable's value or as a folder, but never in an address."""
    for match in re.finditer(rf"(?<![\w.-]){re.escape(name)}{_END}", text):
        before = text[max(0, match.start() - 300) : match.start()].rpartition("\n")[2]
        after = text[match.end() : match.end() + 300].partition("\n")[0]
        if _ABOUT_REPOSITORY.match(before) or re.search(r"(?:://|git@)\S*$", before):
            continue
        member = re.match(r"/([\w.-]+)", after)
        if member:
            is_bundle_name = view.exists(paths.child(folder, member[1]))
        elif before.endswith("/"):
            is_bundle_name = bool(re.search(r"""(?i)(?:claude\w*[)}"']*|(?<![\w.])\.)/$""", before))
        else:
            is_value = _ASSIGNED.search(before) and re.match(r"""/?\}?["']?\s*(?:[#;]|$)""", after)
            is_bundle_name = bool(is_value or (_COPIES.search(before) and "echo" not in before))
        if is_bundle_name:
            yield Span(*match.span())


def update_plugin_names(trial: Trial) -> None:
    for folder, name in renamed_bundles(trial).items():
        if plugin := namesake_plugin(trial.before, folder):
            trial.renamed_plugins.add(plugin.folder)
        for path, span in manifest_names(trial.before, folder):
            trial.replace(path, span, name)


def update_bundle_mentions(trial: Trial) -> None:
    for folder, name in renamed_bundles(trial).items():
        for path, span in bundle_mentions(trial.before, folder):
            trial.replace(path, span, name)
