"""Adding what the entries of a plan import."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator

from skill_lsp.hosts.api import Host
from skill_lsp.hosts.entries import Cause, Entry, Loads, Reason
from skill_lsp.hosts.session import Session
from skill_lsp.loading.host_imports import imports_for
from skill_lsp.loading.imports import direct_imports
from skill_lsp.model.kinds import INVOCABLE, Kind


def with_imports(host: Host, session: Session, entries: list[Entry], all_files: bool) -> list[Entry]:
    """Each imported file follows its importer. With `all_files`, those of files that do not load are added too."""
    best = {entry.path: entry for entry in entries}
    for standing in ((loads.rank, is_untouched) for loads in Loads for is_untouched in (False, True)):
        # Breadth first, so that each file is reached in the fewest hops.
        queue = deque(entry for entry in best.values() if _standing(entry) == standing)
        while queue:
            importer = queue.popleft()
            if importer.loads is Loads.NEVER and not all_files:
                continue
            for imported in _imported_by(host, session, importer):
                known = best.get(imported.path)
                if known and not _improves(imported, known):
                    continue
                best[imported.path] = imported._replace(kind=known.kind) if known else imported
                if _standing(imported) == standing:
                    queue.append(imported)
    return _in_tree_order(best)


def _standing(entry: Entry) -> tuple[int, bool]:
    return entry.loads.rank, not entry.is_touched


def _improves(imported: Entry, known: Entry) -> bool:
    if imported.loads is known.loads is Loads.NEVER:
        # That a loaded file tries to import it says more than that the host does not look for it.
        is_attempt = imported.reason.cause is not Cause.IMPORTER_NOT_LOADED
        return is_attempt and known.reason.cause is Cause.FOREIGN
    return _standing(imported) < _standing(known)


def _imported_by(host: Host, session: Session, importer: Entry) -> Iterator[Entry]:
    view, source = session.view, importer.path
    reason = Reason(Cause.IMPORTED, f"Imported by {source}.", culprit=source)
    entry = Entry("", Kind.IMPORTED, importer.loads, reason, importer=source, hops=importer.hops + 1)
    entry = entry._replace(trigger=importer.trigger, is_touched=importer.is_touched)
    if importer.loads not in (Loads.START, Loads.ON_DEMAND) or importer.kind in INVOCABLE:
        entry = _of_waiting_file(importer, entry)
        yield from (entry._replace(path=path, seen_as=path) for path in direct_imports(view, source))
        return
    found = sorted(imports_for(view, host, source), key=lambda each: not each.loads)
    for each in found:
        if each.target is None or not view.is_file(each.target):
            continue
        imported = entry._replace(path=each.target, seen_as=each.target)
        if each.refusal:
            if each.refusal.cause not in (Cause.IN_CODE, Cause.IN_COMMENT):
                line = view.document(source).lines.line_of(each.span.start) + 1
                text = f"Its import at {source}:{line} fails. {each.refusal.text}"
                yield imported.refused(each.refusal._replace(text=text, culprit=source))
        elif host.hop_limit is not None and imported.hops > host.hop_limit:
            text = f"{source} imports it, but {host.name} stops after {host.hop_limit} imports in a row."
            yield imported.refused(
                Reason(Cause.TOO_DEEP, text, "Import it from higher up the chain.", source)
            )
        elif excluded := session.exclusion(each.target):
            yield imported.refused(excluded)
        else:
            yield imported


def _of_waiting_file(importer: Entry, entry: Entry) -> Entry:
    """For what a file imports whose own text is not in the conversation."""
    source = importer.path
    if importer.loads is Loads.NEVER:
        text = f"{source} imports it, but does not load."
        return entry.refused(Reason(Cause.IMPORTER_NOT_LOADED, text, culprit=source))
    text = f"{source} names it, so it is read only once that is used."
    reason = Reason(Cause.BY_REQUEST, text, culprit=source)
    return entry._replace(loads=Loads.MANUAL, reason=reason, trigger=None, is_touched=False)


def _in_tree_order(entries: dict[str, Entry]) -> list[Entry]:
    children: dict[str, list[Entry]] = {}
    for entry in entries.values():
        children.setdefault(entry.importer, []).append(entry)
    ordered = {}
    pending = children.get("", [])[::-1]
    while pending:
        entry = pending.pop()
        ordered[entry.path] = entry
        pending += children.get(entry.path, [])[::-1]
    return list((ordered | entries).values())
