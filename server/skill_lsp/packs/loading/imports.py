"""Imports of files that exist, which a host in use still does not load."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from skill_lsp.hosts.api import Host
from skill_lsp.hosts.entries import Cause, Loads, Reason
from skill_lsp.loading.host_imports import HostImport, imports_for
from skill_lsp.loading.hosts_in_use import owner_of
from skill_lsp.loading.plan import instructions_at
from skill_lsp.loading.readers import home_folder, reading_from, reading_of
from skill_lsp.model import paths
from skill_lsp.model.findings import Related, Severity
from skill_lsp.model.kinds import Kind
from skill_lsp.model.spelling import count
from skill_lsp.model.text import Span
from skill_lsp.packs.loading.import_fixes import respelling
from skill_lsp.packs.loading.samples import OBSERVED
from skill_lsp.rules.api import Example, File, Problem, once_a_check, rule
from skill_lsp.rules.readings import hosts_do, in_use, in_use_or_possible, names_of_hosts

# Code and comments are how an author keeps an import from loading, and a missing file is another rule's.
_REPORTED = frozenset(
    {Cause.NO_IMPORTS, Cause.IN_HTML, Cause.BAD_LEAD, Cause.BAD_START, Cause.MISREAD, Cause.FILE_TYPE}
)
_MOST_RELATED = 10
_LOOK_BEHIND = 60
_FORBIDS_READING = r"(?i)(?:\bnever|\bnot|n['’]t) (?:read|open|load|import|print)\W+$"
_TELLS_HOW_TO_FOLLOW = r"(?i)\b(?:file references?|lazy[- ]load\w*|references? (?:like|such as) `?@)"


class _Failure(NamedTuple):
    host: Host
    found: HostImport
    reason: Reason


_GUIDE = {"docs/guide.md": "# Guide\n"}


@rule(
    "HL-01",
    "import-not-loaded",
    kinds={Kind.MEMORY, Kind.RULE, Kind.IMPORTED},
    severity="warning",
    fix="unsafe",
    summary="A host in use does not load an import, although the file exists.",
    rationale="Each host has its own grammar for `@path`, and Codex and OpenCode have none. The model gets the "
    "path, or a comment in its place, and not the file's text.",
    remedy="Put the import on a line of its own, with blank lines around it. For a host without imports, put the "
    "text in the file itself, or tell the agent when to read the other file.",
    provenance=OBSERVED,
    bad=Example(
        {"GEMINI.md": "# Orchard\n\nFollow «@docs/guide.md».\n", **_GUIDE},
        fixed={"GEMINI.md": "# Orchard\n\nFollow @docs/guide.md .\n"},
    ),
    good=Example({"GEMINI.md": "# Orchard\n\nFollow @docs/guide.md in all work.\n", **_GUIDE}),
)
def import_not_loaded(file: File) -> Iterator[Problem]:
    if "@" not in file.text:
        return
    by_place: dict[Span, list[_Failure]] = {}
    for host in in_use_or_possible(file):
        for failure in _failures(file, host):
            by_place.setdefault(failure.found.span, []).append(failure)
    # That a host has no imports is one fault, however many the file holds.
    unexpanded = []
    for _, failures in sorted(by_place.items()):
        if all(each.reason.cause is Cause.NO_IMPORTS for each in failures):
            unexpanded.append(failures)
        else:
            yield _problem(file, failures, [])
    if unexpanded:
        first = next((each for each in unexpanded if _severity(file, each) == "warning"), unexpanded[0])
        yield _problem(file, first, [each[0].found.span for each in unexpanded if each is not first])


@once_a_check
def _reported_missing(file: File) -> set[int]:
    return {each.reference.span.start for each in file.references if each.resolution.miss}


def _failures(file: File, host: Host) -> Iterator[_Failure]:
    view = file.view
    failures = [
        _Failure(host, found, found.refusal)
        for found in imports_for(view, host, file.path)
        if found.refusal
        and found.refusal.cause in _REPORTED
        and found.span.start not in _reported_missing(file)
        if found.target and found.target != file.path and view.is_file(found.target)
        if not _is_forbidden(file, found)
    ]
    if not failures or reading_of(view, host, file.path).loads is Loads.NEVER:
        return
    home = home_folder(view, file.path)
    loaded_here = {found.target for found in imports_for(view, host, file.path) if found.loads}
    for failure in failures:
        target = failure.found.target or ""
        if target not in loaded_here and reading_from(view, host, target, home).loads is Loads.NEVER:
            yield failure


def _is_forbidden(file: File, found: HostImport) -> bool:
    """As in "Never read @secrets.md!", which works better as it is."""
    start = found.span.start
    before = file.text[max(file.doc.lines.line_at(start).start, start - _LOOK_BEHIND) : start]
    return bool(re.search(_FORBIDS_READING, before))


def _problem(file: File, failures: list[_Failure], others: list[Span]) -> Problem:
    found = failures[0].found
    hosts = [each.host for each in failures]
    lead = "" if in_use(file) else "If used here, "
    sentences = [f"{lead}{hosts_do(hosts, 'does', 'do')} not load {found.target}.", *_reasons(failures)]
    if others:
        sentences.append(f"The same goes for {count(len(others), 'more import')} in this file.")
    fixes = respelling(file, found, _readers(file)) if in_use(file) else ()
    if not fixes:
        sentences.append(failures[0].reason.remedy)
    related = (Related(file.path, file.doc.lines.range(span), "Not loaded either") for span in others)
    severity = _severity(file, failures)
    return Problem(found.span, " ".join(sentences), fixes, severity, related=tuple(related)[:_MOST_RELATED])


def _reasons(failures: list[_Failure]) -> Iterator[str]:
    by_text: dict[str, list[_Failure]] = {}
    for each in failures:
        is_unexpanded = each.reason.cause is Cause.NO_IMPORTS
        by_text.setdefault("" if is_unexpanded else each.reason.text, []).append(each)
    for text, group in by_text.items():
        hosts = [each.host for each in group]
        if not text:
            subject = names_of_hosts(hosts) if len(by_text) > 1 else "It" if len(hosts) == 1 else "They"
            yield f"{subject} {'leaves' if len(hosts) == 1 else 'leave'} an import here as plain text."
        elif len(by_text) > 1 and hosts[0].name not in text:
            yield f"{names_of_hosts(hosts)}: {text}"
        else:
            yield text
    if not any(each.reason.is_confirmed for each in failures):
        yield "This is unconfirmed."


def _readers(file: File) -> list[Host]:
    """Those that a fix must work in: all that load this file and expand its imports."""
    expanding = (host for host in in_use(file) if host.expands_imports_in(file.role.seen_as, file.kind))
    return [host for host in expanding if reading_of(file.view, host, file.path).loads is not Loads.NEVER]


def _severity(file: File, failures: list[_Failure]) -> Severity:
    return "warning" if in_use(file) and any(_matters(file, each) for each in failures) else "info"


def _matters(file: File, failure: _Failure) -> bool:
    if not failure.reason.is_confirmed or _reads_in_passing(file, failure.host):
        return False
    if any(link.span.holds(failure.found.span.start) for link in file.doc.links):
        return False  # The agent can follow the link.
    if failure.reason.cause is not Cause.NO_IMPORTS:
        return True
    # In a sentence, the path of a source file is a pointer that the agent can follow when it needs to.
    line = file.doc.lines.line_at(failure.found.span.start).of(file.text)
    stands_alone = line.strip(" \t-*") == failure.found.span.of(file.text)
    is_instructions = stands_alone or paths.is_markdown(failure.found.target or "")
    return is_instructions and not re.search(_TELLS_HOW_TO_FOLLOW, file.text)


def _reads_in_passing(file: File, host: Host) -> bool:
    """Whether the file is written for another host, and this one has instructions besides."""
    start = reading_of(file.view, host, file.path)
    plan = instructions_at(file.view, host, home_folder(file.view, file.path))
    while start.importer and (importer := plan.entry(start.importer)) and importer.hops < start.hops:
        start = importer
    if owner_of(start.seen_as) in (None, host):
        return False
    loaded = (entry for entry in plan.entries if entry.loads is Loads.START and not entry.importer)
    return any(owner_of(entry.seen_as) in (None, host) for entry in loaded)
