"""What a path that points at nothing probably meant."""

from __future__ import annotations

import re

from skill_lsp.db.view import View
from skill_lsp.index.bundles import SHARED_FOLDERS, bundle_name, is_bundle, source_folder
from skill_lsp.index.territory import territory_of
from skill_lsp.model import paths
from skill_lsp.model.roles import Role
from skill_lsp.model.spelling import MOST_GUESSES, Guesses, certainly, is_evident_typo, is_typo, similar
from skill_lsp.resolve.bases import INSTALLED_FOLDER, folders_holding
from skill_lsp.resolve.resolution import Base, Miss, Origin, Resolution

_SAME_FORMAT = (
    {".md", ".mdc", ".mdx", ".markdown", ".txt"},
    {".yaml", ".yml"},
    {".js", ".mjs", ".cjs"},
    {".jpg", ".jpeg"},
)
MEMORY_NAMES = frozenset({"claude.md", "claude.local.md", "agents.md", "gemini.md"})
# Names that every project has, so that finding one elsewhere says nothing.
COMMON_NAMES = MEMORY_NAMES | {
    "readme.md", "skill.md", "index.md", "changelog.md", "contributing.md", "package.json", "plugin.json",
    "settings.json",
}  # fmt: skip


# Frameworks and languages give these to a file in every folder.
_COMMON_STEMS = frozenset({
    "index", "main", "mod", "lib", "__init__", "page", "route", "layout", "types", "utils", "config", "app", "src",
    "test", "tests", "error",
})  # fmt: skip


def is_common_name(name: str) -> bool:
    return name.lower() in COMMON_NAMES or (paths.stem(name) in _COMMON_STEMS and not paths.is_markdown(name))


def near_misses(view: View, base: Base, written: str) -> Guesses:
    """Existing paths that differ by their extension or by their number of `../`."""
    found = _in_other_formats(view, base.follow(written)) or _at_other_depths(view, base, written)
    return Guesses(tuple(found[:MOST_GUESSES]), is_sure=len(found) == 1)


def _in_other_formats(view: View, expected: str | None) -> list[str]:
    if not expected:
        return []
    suffix = paths.suffix(expected)
    stem = expected.removesuffix(suffix)
    others = next((sorted(group) for group in _SAME_FORMAT if suffix in group), [] if suffix else [".md"])
    return [stem + other for other in others if view.is_file(stem + other)]


def _at_other_depths(view: View, base: Base, written: str) -> list[str]:
    rest = written[len(base.prefix) :].removeprefix("./")
    bare = re.sub(r"^(?:\.\./)+", "", rest)
    climbs = (len(rest) - len(bare)) // len("../")
    if not climbs or not bare.strip("./"):
        return []
    depths = (depth for depth in (climbs + 1, climbs - 1, climbs + 2, climbs - 2) if depth >= 0)
    tried = (paths.join(base.folder, "../" * depth + bare) for depth in depths)
    return [path for path in tried if path and view.exists(path)]


def misspellings(view: View, expected: str) -> list[str]:
    """Existing paths that are one typo away, in the first part that is missing."""
    missing = next((part for part in paths.descent(expected) if not view.exists(part)), None)
    if missing is None:
        return []
    folder, rest = paths.parent(missing), expected[len(missing) :]
    names = (name for name in sorted(view.listing(folder)) if is_typo(paths.name(missing), name))
    return [path for name in names if view.exists(path := paths.child(folder, name) + rest)]


def likeliest(view: View, role: Role, expected: str) -> Guesses:
    """For a path known to be broken: a typo, a file of that name elsewhere, or else similar neighbours."""
    typos = [path for path in misspellings(view, expected) if path != role.path]
    found = list(dict.fromkeys([*typos, *_namesakes(view, role, expected)]))
    if not found:
        return Guesses(tuple(_similar_neighbours(view, role, expected)))
    is_sure = len(found) == 1 and (
        is_evident_typo(expected, found[0]) if typos else _is_near(view, expected, found[0])
    )
    return Guesses(tuple(found[:MOST_GUESSES]), is_sure)


def _is_near(view: View, expected: str, namesake: str) -> bool:
    """Under the last folder of the path that exists, or in a folder of the same name."""
    folder = next(folder for folder in paths.ancestors(expected) if view.is_folder(folder))
    return paths.is_within(namesake, folder) or expected.split("/")[-2:] == namesake.split("/")[-2:]


def _namesakes(view: View, role: Role, expected: str) -> list[str]:
    """Nearest first. Another skill's `references/x.md` is that skill's own matter, whatever it is called."""
    name = paths.name(expected)
    tail = "/".join(expected.split("/")[-2:]) if is_common_name(name) else name
    home = role.skill if role.skill is not None and paths.is_within(expected, role.skill) else ""
    territory = territory_of(view, role.path)
    found = [
        path
        for path in view.named(name)
        if f"/{path}".endswith(f"/{tail}") and path != role.path and paths.is_within(path, home)
        if territory_of(view, path) == territory
    ]
    return sorted(found, key=lambda path: (-paths.shared_depth(path, expected), path.count("/"), path))


def _similar_neighbours(view: View, role: Role, expected: str) -> list[str]:
    folder = next(folder for folder in paths.ancestors(expected) if view.is_folder(folder))
    suffix = paths.suffix(expected)
    wanted = paths.relative(expected, folder).replace("/", "-").removesuffix(suffix)
    stems = [paths.stem(other) for other in view.listing(folder) if paths.suffix(other) == suffix]
    same_numbers = [stem for stem in stems if re.findall(r"\d+", stem) == re.findall(r"\d+", wanted)]
    found = (paths.child(folder, stem + suffix) for stem in similar(wanted, same_numbers, 0.88, MOST_GUESSES))
    return [path for path in found if path != role.path]


def wrong_bundle(view: View, role: Role, written: str) -> Resolution | None:
    """A path whose bundle is not this workspace's, while the rest of it is in one that is."""
    match = INSTALLED_FOLDER.match(written) or re.match(r"\./([\w-][\w.-]*)/", written)
    if not match or match[1] in SHARED_FOLDERS or match[1] in view.settings.known_names:
        return None
    name, rest = match[1], written[match.end() :]
    if "/" not in rest or source_folder(view, name, paths.parent(role.path)) is not None:
        return None
    holders = folders_holding(view, rest)
    bundles = [
        folder
        for folder in holders
        if paths.is_within(role.path, paths.parent(folder)) and is_bundle(view, folder)
    ]
    if len(bundles) != 1:
        return None
    bundle = bundles[0]
    base, target = Base(Origin.INSTALLED_BUNDLE, bundle, match[0]), f"{bundle}/{rest}"
    installer = view.document(paths.child(paths.parent(bundle), "install.sh")).text
    if re.search(rf"(?:\.claude|CLAUDE_DIR\}}?\"?)/{re.escape(name)}(?![\w.-])", installer):
        return Resolution(target, base)  # It really is installed under that name.
    suggestion = written[: match.start(1)] + bundle_name(view, bundle) + written[match.end(1) :]
    return Resolution(target, base, Miss.WRONG_BUNDLE, name, certainly(suggestion))
