"""Shared instructions that a host passes over, because it takes another file in their place."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from skill_lsp.db.view import View, remembered
from skill_lsp.hosts.api import Host
from skill_lsp.hosts.entries import Cause, Entry
from skill_lsp.index.flattened_links import flattened_target
from skill_lsp.index.kits import is_a_kit
from skill_lsp.index.roles import is_a_tools_copy, placed_role
from skill_lsp.loading.hosts_in_use import owner_of
from skill_lsp.loading.imports import importers_of, loaded_by
from skill_lsp.loading.judging import judge
from skill_lsp.loading.readers import home_folder
from skill_lsp.model import paths
from skill_lsp.model.edits import CreateFile, Fix
from skill_lsp.model.findings import Related, Severity
from skill_lsp.model.kinds import Kind
from skill_lsp.model.spelling import count
from skill_lsp.model.text import FILE_START
from skill_lsp.packs.loading.samples import DOCUMENTED, OBSERVED
from skill_lsp.resolve.missing_path import is_in_sample
from skill_lsp.resolve.referrers import REFERRERS
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.rules.appending import append_section
from skill_lsp.rules.readings import hosts_do, in_use, own_readings
from skill_lsp.rules.wording import words_of
from skill_lsp.syntax.document import Document

_LONGEST_STUB = 600
"""Characters. A longer file may well be all that its host needs."""
_SHARE_OF_A_COPY = 0.5
_MOST_AGENTS_IN_PASSING = 5
_MOST_RELATED = 10
_PERSONA_FILE = "SOUL.md"
_SENDS_THE_READER = (
    r"(?i)\b(?:read|see|follow|refer|consult|load)\b(?:(?![.;] ).){0,60}?NAME"
    # "See it for routing" points at one topic, which the agent looks up when it comes to it.
    r"(?!\S* for (?![^.;]*\b(?:rules|instructions|guid\w+|conventions|standards|everything|details|context)\b))"
    r"|\b(?:source of truth|canonical|authoritative)\b"
)
_LEAVES_IT_FOR_LATER = (
    r"(?i)\bon[- ]demand\b|\b(?:when|if|as) needed\b|\b(?:not|never|don't) (?:read|load|import)\b"
)
_MEANS_NESTED_FILES = (
    r"(?i)\b(?:its|their|each|every|nearest|closest|nested|scoped|per-\w+)\b"
    r"|\bsub-?(?:director|folder|project)|[*>}]/"
)

_RULES = {"AGENTS.md": "# Rules\n\nUse pnpm, never npm.\n"}


@rule(
    "HL-02",
    "hidden-instructions",
    kinds={Kind.MEMORY},
    severity="warning",
    fix="unsafe",
    absorbs=("WF-06",),
    summary="A host in use skips an `AGENTS.md`, because a `CLAUDE.md` or an `AGENTS.override.md` takes its place.",
    rationale="A link or a sentence that points at the hidden file loads nothing, and one `CLAUDE.md` at the root "
    "also hides every nested `AGENTS.md` from Claude Code. Two full files, one for each host, are only advice.",
    remedy="Beside each `AGENTS.md`, keep a `CLAUDE.md` that holds `@AGENTS.md`. An override must repeat what it needs.",
    provenance=f"{OBSERVED}; {DOCUMENTED}",
    bad=Example(
        {"CLAUDE.md": "«# Orchard»\n\nThe rules are in AGENTS.md.\n", **_RULES},
        fixed={"CLAUDE.md": "# Orchard\n\nThe rules are in AGENTS.md.\n\n@AGENTS.md\n"},
    ),
    good=Example({"CLAUDE.md": "# Orchard\n\n@AGENTS.md\n", **_RULES}),
)
def hidden_instructions(file: File) -> Iterator[Problem]:
    if file.text.strip() and not flattened_target(file.view, file.path):
        yield from _hiding_a_neighbour(file)
        yield from _hidden_by_another(file)


def _is_shared_and_hidden(entry: Entry) -> bool:
    """That one host skips the file of another is no fault."""
    return entry.reason.cause is Cause.HIDDEN and owner_of(entry.seen_as) is None


def _is_a_skills_template(file: File) -> bool:
    """It is for other projects, where it may lie beside other files."""
    holders = (folder for folder in paths.ancestors(file.path) if folder)
    return is_in_sample(file.role) and any(file.view.is_file(f"{folder}/SKILL.md") for folder in holders)


def _hiding_a_neighbour(file: File) -> Iterator[Problem]:
    view, home = file.view, home_folder(file.view, file.path)
    host = owner_of(file.role.seen_as)
    if host is None or host not in in_use(file) or _is_a_skills_template(file):
        return
    session = host.started_in(view, home)
    found = (view.entry(paths.child(home, name)) for name in session.all_memory_names())
    neighbours = [each.path for each in found if each and not each.is_folder and not each.outside]
    for path in dict.fromkeys(neighbours):
        entry = judge(session, path)
        if not _is_shared_and_hidden(entry) or entry.reason.culprit != file.role.seen_as:
            continue
        # An import that fails is reported where it stands.
        is_imported = any(
            path in loaded_by(view, each) for each in (*neighbours, *session.instruction_files())
        )
        if not is_imported and (severity := _loss(file, path)):
            yield _hiding(file, host, entry, severity)


def only_points_to(text: str, written: str) -> bool:
    return len(text) <= _LONGEST_STUB and written in text


def _loss(file: File, path: str) -> Severity | None:
    """None where the hidden file has nothing of its own to say."""
    hidden = file.view.document(path)
    if not hidden.text.strip() or flattened_target(file.view, path) or _is_mostly_in(hidden, file.doc):
        return None
    is_pointer = only_points_to(hidden.text, paths.name(file.path))
    is_made_from_it = re.search(
        rf"(?i)generated\b.*{re.escape(paths.name(file.path))}", hidden.text[:_LONGEST_STUB]
    )
    if is_pointer or is_made_from_it or file.path in loaded_by(file.view, path):
        return None
    naming = [line for line in file.text.split("\n") if paths.name(path) in line]
    if any(re.search(_LEAVES_IT_FOR_LATER, line) for line in naming):
        return None
    sending = _SENDS_THE_READER.replace("NAME", re.escape(paths.name(path)))
    is_relied_on = any(re.search(sending, line) for line in naming)
    if is_relied_on or len(file.text) <= _LONGEST_STUB:
        return "info" if is_in_sample(file.role) else "warning"
    return None if _leaves_host_to(hidden, paths.name(file.path)) else "info"


def _leaves_host_to(hidden: Document, name: str) -> bool:
    """As in "Claude uses CLAUDE.md": the author knows that the host has a file of its own."""
    host = rf"(?i)(?<![\w./-]){re.escape(name.partition('.')[0])}(?![\w/-]|\.\w)"
    return any(name in line and re.search(host, line) for line in hidden.text.split("\n"))


def _is_mostly_in(part: Document, whole: Document) -> bool:
    pairs = set(pairwise(words_of(part.text)))
    return len(pairs.intersection(pairwise(words_of(whole.text)))) >= _SHARE_OF_A_COPY * len(pairs)


def _hiding(file: File, host: Host, hidden: Entry, severity: Severity) -> Problem:
    message = f"{host.name} reads this file in place of {hidden.seen_as}, so it does not load what that says."
    fixes: tuple[Fix, ...] = ()
    if host.expands_imports_in(file.role.seen_as, file.kind):
        line = f"@{paths.relative(hidden.seen_as, paths.parent(file.path))}"
        message += f" Only the import {line} would load it."
        if file.role.seen_as == file.path and (edit := append_section(file.doc, f"{line}\n")):
            # Beside a full file of its own, the import may bring in rules that contradict it.
            fixes = (Fix(f"Import {hidden.seen_as}", (edit,), manual=len(file.text) > _LONGEST_STUB),)
    else:
        message += f" {hidden.reason.remedy}"
    related = (Related(hidden.path, FILE_START, "The hidden file"),)
    return Problem(file.doc.head, message, fixes, severity, related=related)


def _hidden_by_another(file: File) -> Iterator[Problem]:
    """By a file further up, or by an empty one, which has no text to hold the finding."""
    view, home = file.view, home_folder(file.view, file.path)
    if paths.name(home).startswith(".") or is_a_tools_copy(file.role) or is_in_sample(file.role):
        return  # For a host that is not modelled, or for another project.
    if home and view.is_file(paths.child(home, _PERSONA_FILE)):
        return  # The workspace of an assistant, which loads its own files.
    readings = [
        (host, entry)
        for host, entry in own_readings(file)
        if _is_shared_and_hidden(entry)
        if home_folder(view, entry.reason.culprit) != home or _is_empty(view, entry.reason.culprit)
    ]
    if not readings or importers_of(view, file.path) or _is_a_catalogue_of_agents(file):
        return
    host, entry = readings[0]
    culprit = entry.reason.culprit
    hosts = [each for each, _ in readings]
    message = f"{hosts_do(hosts, 'does', 'do')} not load this file, because {entry.reason.text} {entry.reason.remedy}"
    is_signposted = bool(view.facts(REFERRERS, file.path))
    is_minor = home_folder(view, culprit) != home and (
        is_signposted
        or _keeps_a_file_for_each_host(view, culprit, paths.name(file.path))
        or _sends_to_nested_files(view, culprit, paths.name(file.path))
    )
    # Such a file may be kept from loading on purpose, or be part of some tool's data.
    is_aside = is_minor or any(part.startswith(".") for part in home.split("/"))
    # A whole tree of them is one mistake, of which the outermost warns.
    alike = [] if is_minor else _hidden_unawares(view, host, culprit, paths.name(file.path))
    is_minor = is_minor or file.path in alike[1:]
    others = alike[1:] if alike[:1] == [file.path] else []
    if others:
        message += f" The same goes for {count(len(others), 'more file')} of this name."
    related = (
        Related(culprit, FILE_START, "The file that hides it"),
        *(Related(path, FILE_START, "Hidden too") for path in others[:_MOST_RELATED]),
    )
    # For those who lack the private file, a new memory file would start to hide the shared ones.
    is_private = any(each.is_private and each.name == paths.name(culprit) for each in host.locations)
    fixes = () if is_private else _importer_beside(file, host, home, manual=is_aside)
    yield Problem(file.doc.head, message, fixes, "info" if is_minor else "warning", related=related)


def _is_a_catalogue_of_agents(file: File) -> bool:
    """An `AGENTS.md` that names many of a plugin's or a kit's agents describes them to people."""
    folder = paths.parent(file.path)
    if folder not in (file.role.plugin, "docs") and not is_a_kit(file.view):
        return False
    shelves = [paths.child(folder, "agents")]
    if folder != file.role.plugin:
        shelves += ["agents", ".claude/agents"]
    agents = [paths.stem(name) for shelf in shelves for name in file.view.listing(shelf)]
    named = sum(name in file.text for name in agents)
    return len(agents) > 1 and named > min(len(agents) / 2, _MOST_AGENTS_IN_PASSING)


def _is_empty(view: View, path: str) -> bool:
    entry, document = view.entry(path), view.document(path)
    return bool(entry and not entry.outside and not document.source.fault and not document.text.strip())


@remembered
def _hidden_unawares(view: View, host: Host, culprit: str, name: str) -> list[str]:
    """The files of one name that the culprit hides and nothing refers to, the outermost first."""
    session = host.started_in(view, home_folder(view, culprit))
    roles = (placed_role(view, path) for path in view.named(name) if view.size(path))
    hidden = (
        role.path
        for role in roles
        if role.kind is Kind.MEMORY and session.judge(role).reason.culprit == culprit
    )
    unknown = (path for path in hidden if not view.facts(REFERRERS, path) and _is_below(path, session.folder))
    return sorted(unknown, key=lambda path: (path.count("/"), path))


def _is_below(path: str, folder: str) -> bool:
    own = paths.parent(path)
    return own != folder and not paths.name(own).startswith(".")


def _sends_to_nested_files(view: View, memory_file: str, name: str) -> bool:
    """As in "Before changing a package, read its AGENTS.md"."""
    entry = view.entry(memory_file)
    loaded = (entry.path, *loaded_by(view, entry.path)) if entry else ()
    naming = (line for path in loaded for line in view.document(path).text.split("\n") if name in line)
    return any(re.search(_MEANS_NESTED_FILES, line) for line in naming)


def _keeps_a_file_for_each_host(view: View, own: str, shared_name: str) -> bool:
    shared = view.entry(paths.child(home_folder(view, own), shared_name))
    entry = view.entry(own)
    return bool(shared and entry and shared.path not in (entry.path, *loaded_by(view, entry.path)))


def _importer_beside(file: File, host: Host, home: str, *, manual: bool) -> tuple[Fix, ...]:
    path = paths.child(home, host.started_in(file.view, home).all_memory_names()[0])
    if not host.expands_imports_in(path, Kind.MEMORY) or file.view.exists(path):
        return ()
    created = CreateFile(path, f"@{paths.relative(file.role.seen_as, home)}\n")
    return (Fix(f"Create {path}, which imports it", operations=(created,), manual=manual),)
