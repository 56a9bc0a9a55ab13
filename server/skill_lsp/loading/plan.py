"""What a host gives its model when it is started in a folder, and why not the rest."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from skill_lsp.db.view import View, remembered
from skill_lsp.hosts.api import Host
from skill_lsp.hosts.entries import Budget, Entry, Loads
from skill_lsp.hosts.session import Session
from skill_lsp.index.roles import is_test_data, placed_role
from skill_lsp.loading.following import with_imports
from skill_lsp.loading.judging import judge, kind_of_data_file, real_paths, without_clashes, without_copies
from skill_lsp.model import paths
from skill_lsp.model.kinds import INVOCABLE, Kind
from skill_lsp.model.text import estimate_tokens
from skill_lsp.syntax.formats import indexed_suffixes

_LISTED_KINDS = frozenset({*INVOCABLE, Kind.MEMORY, Kind.RULE, Kind.STYLE})


class LoadPlan(NamedTuple):
    host: Host
    folder: str
    touching: str
    entries: list[Entry]
    """In the order of loading, each import after its importer."""
    budgets: list[Budget]

    @property
    def tokens(self) -> int:
        return sum(entry.tokens for entry in self.entries)

    def entry(self, path: str) -> Entry | None:
        return next((entry for entry in self.entries if path in (entry.path, entry.seen_as)), None)


@remembered
def load_plan(view: View, host: Host, folder: str, touching: str = "") -> LoadPlan:
    """With an entry for every agent file, so any change to one asks it again. Rules want a smaller plan."""
    session = host.started_in(view, folder)
    files = real_paths(session, (*host.discover(view, folder), *_agent_files(session)))
    plan = plan_of(host, session, files, touching, all_files=True)
    return plan._replace(entries=sorted(plan.entries, key=lambda entry: entry.loads.rank))


@remembered
def instructions_at(view: View, host: Host, folder: str) -> LoadPlan:
    """Only the memory files and rules on the way to a folder, and their imports."""
    session = host.started_in(view, folder)
    return plan_of(host, session, real_paths(session, session.instruction_files()))


@remembered
def listing_at(view: View, host: Host, folder: str) -> LoadPlan:
    """Only the skills, commands and agents on the way to a folder."""
    session = host.started_in(view, folder)
    judged = [judge(session, path) for path in real_paths(session, session.invocable_files())]
    entries, budgets = session.within_budgets(without_clashes(judged))
    return LoadPlan(host, folder, "", [with_tokens(session, entry) for entry in entries], budgets)


def only_file(view: View, plan: LoadPlan, path: str) -> LoadPlan:
    """With that file's entry alone, also if it is no agent file."""
    session = plan.host.started_in(view, plan.folder)
    real = next(iter(real_paths(session, [path])), path)
    entry = plan.entry(real) or with_tokens(session, judge(session, real))
    return plan._replace(entries=[entry], budgets=[])


def plan_of(
    host: Host, session: Session, files: Iterable[str], touching: str = "", all_files: bool = False
) -> LoadPlan:
    """As if these were the only agent files."""
    entries = without_clashes([_touched(judge(session, path), touching) for path in files])
    if session.sends_copies_once:
        entries = without_copies(session, entries)
    entries, budgets = session.within_budgets(with_imports(host, session, entries, all_files))
    return LoadPlan(host, session.folder, touching, [with_tokens(session, each) for each in entries], budgets)


def _agent_files(session: Session) -> Iterator[str]:
    """Those of every host, and those that are memory files to this one alone."""
    view = session.view
    memory_names = {paths.name(name) for name in session.all_memory_names()}
    suffixes = indexed_suffixes()
    for path in sorted({*view.all_files(), *view.symlinks()}):
        if paths.name(path) in memory_names:
            if not is_test_data(view, path) and placed_role(view, path).kind is not Kind.SKILL_FILE:
                yield path
        elif path.endswith(suffixes):
            kind = placed_role(view, path).kind
            is_listed = kind in _LISTED_KINDS or (kind is Kind.STRAY and _is_meant_as_skill(view, path))
            if is_listed or (kind_of_data_file(view, path) and not is_test_data(view, path)):
                yield path


def _is_meant_as_skill(view: View, path: str) -> bool:
    """Other Markdown among skills is material for them."""
    return paths.name(path).lower() == "skill.md" or bool(view.document(path).fields.get("description"))


def _touched(entry: Entry, path: str) -> Entry:
    return (
        entry._replace(is_touched=True) if path and entry.trigger and entry.trigger.fires_on(path) else entry
    )


def with_tokens(session: Session, entry: Entry) -> Entry:
    size = session.view.document(entry.path).tokens
    return entry._replace(tokens=estimate_tokens(text_of(session, entry)), size=size)


def text_of(session: Session, entry: Entry) -> str:
    """What the model gets of one entry, with no secret masked yet."""
    if not entry.has_text_loaded:
        return session.listing_line(entry) if entry.loads is Loads.LISTED or entry.is_touched else ""
    document = session.view.document(entry.path)
    pieces, position = [], 0
    for span in session.left_out(document):
        pieces.append(document.text[position : span.start])
        position = span.end
    return "".join(pieces) + document.text[position : entry.cut.offset if entry.cut else None]
