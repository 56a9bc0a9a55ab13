"""Skills in a folder where a host in use does not look."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from skill_lsp.db.view import View, remembered
from skill_lsp.hosts.api import Host
from skill_lsp.hosts.collections import SKILL_FILE
from skill_lsp.hosts.entries import Cause
from skill_lsp.hosts.registry import hosts as known_hosts
from skill_lsp.index.names import all_names, last_part
from skill_lsp.index.plugins import plugin_at
from skill_lsp.index.vendored import why_vendored
from skill_lsp.loading.hosts_in_use import owner_of
from skill_lsp.loading.readers import home_folder
from skill_lsp.model import paths
from skill_lsp.model.files import FOLDER, LINK
from skill_lsp.model.findings import Severity
from skill_lsp.model.kinds import Kind
from skill_lsp.model.roles import MANIFEST_FOLDER
from skill_lsp.packs.loading.samples import DOCUMENTED, SHARED_SKILL, USES_CLAUDE, with_fields
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.rules.messages import listed
from skill_lsp.rules.readings import hosts_do, in_use, own_readings

_MOST_NAMED = 4


class Skills(NamedTuple):
    folders: list[str]
    """The names of the folders in a collection, in order."""
    first: str
    """The path of the first skill that is no symlink."""


class _Gap(NamedTuple):
    """The skills of one collection that a host has no skill of the same name for."""

    names: list[str]
    reported_at: str
    """The first of them that is the author's own, as a finding in an installed one is folded away."""
    places: list[str]
    """Where the host would find them."""
    is_optional: bool
    """The host has its own choice of skills, or nothing beside these is set up for it but a plugin."""


@remembered
def skills_beside(view: View, collection: str) -> Skills:
    """From the listing, as asking for each skill's file would tie every skill to all the others."""
    listing = view.listing(collection)
    names = sorted(name for name, flags in listing.items() if flags & (FOLDER | LINK) and name[0] not in "._")
    own = [name for name in names if not listing[name] & LINK]
    return Skills(names, _first_skill(view, collection, own))


def _first_skill(view: View, collection: str, names: Iterable[str]) -> str:
    return next(filter(view.is_file, (f"{collection}/{name}/{SKILL_FILE}" for name in names)), "")


@remembered
def _gap(view: View, host: Host, collection: str, home: str) -> _Gap | None:
    session = host.started_in(view, home)
    relative = [each.folder for each in session.all_collections() if each.kind is Kind.SKILL]
    places = [paths.child(home, folder) for folder in relative]
    # A script may fill a folder that git ignores.
    on_the_way = (paths.child(above, folder) for above in session.way for folder in relative)
    if (
        not places
        or collection in places
        or any(view.is_ignored(f"{each}/x/{SKILL_FILE}") for each in on_the_way)
    ):
        return None
    # Where git has no symlinks, a link to a folder is a small file.
    if any(view.is_file(place) for place in places):
        return None
    present = {name for place in places for name in view.listing(place) if not name.startswith(".")}
    # Generators give a host without commands or agents a skill in place of each.
    others = (each.folder for each in session.all_collections() if each.kind in (Kind.COMMAND, Kind.AGENT))
    covered = {name.partition(".")[0] for each in others for name in view.listing(paths.child(home, each))}
    # Copies of a skill in several folders are one gap, which the first folder reports.
    earlier = (place for place in _places_of_all_hosts(home) if place < collection)
    covered |= present.union(*map(view.listing, earlier))
    if plugin_at(view, home):
        covered.update(view.listing(paths.child(home, "skills")))
    signs = (sign for sign in host.signs if sign != MANIFEST_FOLDER)
    is_worked_with = view.settings.hosts or any(view.exists(paths.child(home, sign)) for sign in signs)
    listing = view.listing(collection)
    absent = [name for name in skills_beside(view, collection).folders if name not in covered]
    if absent and MANIFEST_FOLDER in host.signs:
        published = _names_in_plugins(view)
        own = [name for name in absent if published.isdisjoint((name, name.rpartition("--")[2]))]
        # A folder that is mostly copies is generated, and the rest are left from an earlier run.
        absent = own if 2 * len(own) >= len(absent) else []
    names = [name for name in absent if not listing[name] & LINK]
    authors = (name for name in names if not why_vendored(view, f"{collection}/{name}/{SKILL_FILE}"))
    first = _first_skill(view, collection, authors) or _first_skill(view, collection, names)
    return _Gap(names, first, places, bool(present) or not is_worked_with)


@remembered
def _names_in_plugins(view: View) -> frozenset[str]:
    """As a generator would name their copies for a host that has only skills."""
    names = [(name.plugin, last_part(name.name)) for name in all_names(view) if name.plugin]
    return frozenset(each for plugin, name in names for each in (name, f"{plugin}-{name}"))


def _places_of_all_hosts(home: str) -> list[str]:
    readers = (
        host for host in known_hosts().values() if host.is_modelled or host.enforces_skill_specification
    )
    return [paths.child(home, f"{folder}/skills") for host in readers for folder in host.folders]


def _fewest_places(gaps: list[_Gap]) -> list[str]:
    """One folder may serve several hosts."""
    chosen: list[str] = []
    for gap in sorted(gaps, key=lambda gap: len(gap.places)):
        if not set(chosen) & set(gap.places):
            chosen.append(gap.places[0])
    return chosen


@rule(
    "HL-06",
    "skill-not-found",
    kinds={Kind.SKILL},
    severity="warning",
    applies=lambda file: file.role.host_folder is not None and file.role.collection is not None,
    summary="A host in use does not look in this folder of skills, and has no skills of these names. It is a "
    "warning for the shared `.agents/skills` beside that host's own files, and otherwise advice.",
    rationale="Claude Code reads only `.claude/skills`, which Codex and Gemini CLI do not read.",
    remedy="Keep skills in `.agents/skills`, and make `.claude/skills` a symlink to it.",
    provenance=DOCUMENTED,
    bad=Example({SHARED_SKILL: with_fields().replace("---", "«---»", 1), **USES_CLAUDE}),
    good=Example({".claude/skills/notes/SKILL.md": with_fields(), **USES_CLAUDE}),
)
def skill_not_found(file: File) -> Iterator[Problem]:
    view, collection = file.view, file.role.collection or ""
    if owner_of(file.role.seen_as) is None and not file.host.enforces_skill_specification:
        return  # It belongs to a host that is not modelled.
    home = home_folder(view, file.path)
    gaps = {
        host: gap
        for host in in_use(file)
        if (gap := _gap(view, host, collection, home)) and gap.reported_at == file.role.seen_as
    }
    if not gaps:
        return
    hosts = [
        host for host, entry in own_readings(file) if host in gaps and entry.reason.cause is Cause.FOREIGN
    ]
    if not hosts:
        return
    names = [name for name in gaps[hosts[0]].names if view.is_file(f"{collection}/{name}/{SKILL_FILE}")]
    shown = names[:_MOST_NAMED] + ([f"{len(names) - _MOST_NAMED:,} more"] if len(names) > _MOST_NAMED else [])
    places = listed(_fewest_places([gaps[host] for host in hosts]))
    message = (
        f"{hosts_do(hosts, 'does', 'do')} not look in {collection}, and so {'lacks' if len(hosts) == 1 else 'lack'} "
        f"{listed(shown)}. Link or copy {'it' if len(names) == 1 else 'them'} into {places}."
    )
    yield Problem(file.doc.head, message, severity=_severity(file, [gaps[host] for host in hosts]))


def _severity(file: File, gaps: list[_Gap]) -> Severity:
    if owner_of(file.role.seen_as):
        is_read = any(entry.reason.cause is not Cause.FOREIGN for _, entry in own_readings(file))
        return "info" if is_read else "warning"
    return "info" if all(gap.is_optional for gap in gaps) else "warning"
