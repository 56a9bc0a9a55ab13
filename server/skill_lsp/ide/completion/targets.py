"""Paths and anchors: after `@`, in links, and in code spans."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain, islice
from urllib.parse import unquote

from skill_lsp.hosts.registry import host_of
from skill_lsp.ide.completion.names import name_items
from skill_lsp.ide.completion.styles import Speller, draft, rooted_bases, target_of
from skill_lsp.index.roles import is_test_data
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.secrets import mask_secrets
from skill_lsp.resolve.bases import bases_for
from skill_lsp.resolve.escaping import escape_target
from skill_lsp.rules.completion import MAX_ITEMS, Completions, Cursor, Item, fits, rank
from skill_lsp.syntax.markdown.references import ReferenceKind

_LINK_OPENER = r"(?:\]\(\s*|^ {0,3}\[[^\]^]+\]:\s*)"
_OPENINGS: tuple[tuple[ReferenceKind, str, re.Pattern[str]], ...] = (
    ("link", "angle", re.compile(_LINK_OPENER + r"<([^<>]*)$")),
    ("link", "mdc", re.compile(r"\]\(mdc:([^\s()]*)$")),
    ("link", "inline", re.compile(_LINK_OPENER + r"([^\s()]*)$")),
    ("import", "", re.compile(r"""(?<![\w@/\\.\])}+=-])@((?:\\ |[^\s`'"(),;|@])*)$""")),
    ("path", "", re.compile(r"(?<![^\s(\[*|])`([\w.~$][\w.~${}-]*+/[\w./#-]*)$")),
)
_FILES_SPELLED = MAX_ITEMS // 2


def complete_target(cursor: Cursor) -> Completions | None:
    before = cursor.before
    for kind, form, opening in _OPENINGS:
        if (match := opening.search(before)) and not cursor.in_fence:
            return _Target(cursor, kind, form).complete(match[1])
    return None


def complete_path(cursor: Cursor, typed: str, within: tuple[str, ...], only_folders: bool) -> Completions:
    """A word of a command. `within` is where its `cd`s lead."""
    found = _Target(cursor, "path", "command", within).complete(typed)
    items = (item for item in found.items if item.category == "folder" or not only_folders)
    return found._replace(items=[item for item in items if re.fullmatch(r"[\w./@+${}~-]+", item.label)])


def complete_glob(cursor: Cursor) -> Completions | None:
    """The folders that a rule's glob starts with, which count from the project's root as an `mdc:` link does."""
    dialect = host_of(cursor.role).rule_globs if cursor.role.kind is Kind.RULE else None
    value = cursor.document.fields.get(dialect.key) if dialect else None
    match = re.search(r"""[\s"',\[]([\w./-]+)$""", cursor.before)
    if not value or not match or not value.span.touches(cursor.offset):
        return None
    return _Target(cursor, "path", "mdc").complete(match[1])


class _Target:
    def __init__(self, cursor: Cursor, kind: ReferenceKind, form: str, within: tuple[str, ...] = ()) -> None:
        self.cursor, self.view, self.kind, self.form = cursor, cursor.view, kind, form
        self.within = within

    def complete(self, typed: str) -> Completions:
        path, mark, anchor = typed.partition("#")
        if re.match(r"[A-Za-z][\w+.-]+:/|mailto:|//", typed):
            return self.cursor.offer(typed, ())
        path = unquote(path) if self.kind == "link" else path.replace("\\ ", " ")
        if mark:
            return self.cursor.offer(anchor, self._anchors(path, unquote(anchor)))
        reference = draft(self.cursor, self.kind, path)._replace(form=self.form)
        items = (
            item._replace(label=escape_target(reference, typed, item.label)) for item in self._paths(path)
        )
        if self.kind == "import" and "/" not in typed:
            agents = name_items(self.cursor, typed, {Kind.AGENT}, "agent-")
            return self.cursor.offer(typed, chain(items, agents))
        return self.cursor.offer(typed, items)

    def _anchors(self, written: str, typed: str) -> Iterator[Item]:
        target = target_of(self.cursor, self.kind, written)
        if target is not None:
            document = self.view.document(target)
            for anchor, span in document.anchors.items() if document.format == "markdown" else ():
                heading = span.of(document.text)
                # A slug is in lower case, which would slip a secret in a heading past the mask.
                if anchor and fits(typed, anchor) and mask_secrets(heading) == heading:
                    yield Item(anchor, "anchor", heading)

    def _paths(self, typed: str) -> Iterator[Item]:
        """A typed folder is listed as written. Without one, files anywhere come in the workspace's style."""
        roots = [
            Item(base.prefix, "folder", base.origin)
            for base in rooted_bases(self.cursor, self.kind)
            if base.prefix.startswith(typed) and base.prefix != typed and (typed or self.kind == "import")
        ]
        yield from roots
        listed = dict(islice(self._entries(typed), MAX_ITEMS))
        if self.kind == "path" or self.form == "mdc" or ("/" in typed and (listed or roots)):
            yield from listed.values()
        else:
            styled = dict(self._anywhere(typed))
            yield from styled.values()
            yield from (item for path, item in listed.items() if path not in styled)

    def _entries(self, typed: str) -> Iterator[tuple[str, Item]]:
        head = typed[: typed.rfind("/") + 1]
        stem = typed[len(head) :]
        reference = draft(self.cursor, self.kind, head + "x")._replace(form=self.form, within=self.within)
        bases = bases_for(self.view, self.cursor.role, reference)
        # A link is relative to its file for every reader but us, so other bases are not encouraged.
        takes_any = bool(head) and self.kind != "link" and self.form != "mdc" and not self.within
        for base in (base for index, base in enumerate(bases) if takes_any or not index or base.prefix):
            folder = base.follow(head)
            names = self.view.listing(folder) if folder is not None else ()
            for name in sorted(names, key=lambda name: (rank(stem, name), name)):
                if (
                    not fits(stem, name)
                    or name == ".git"
                    or (name[0] == "." and not stem and name != ".claude")
                ):
                    continue
                entry = self.view.entry(paths.child(folder or "", name))
                if entry and not entry.outside and entry.path != self.cursor.role.path:
                    label = head + name + "/" * entry.is_folder
                    yield entry.path, Item(label, "folder" if entry.is_folder else "file", entry.path)

    def _anywhere(self, typed: str) -> Iterator[tuple[str, Item]]:
        own = self.cursor.role.path
        candidates = (
            path
            for path in self.view.all_files()
            if fits(typed, path)
            and paths.is_markdown(path)
            and path != own
            and not is_test_data(self.view, path)
        )
        speller = Speller(self.cursor, self.kind)
        for path in speller.likeliest(candidates, typed, _FILES_SPELLED):
            if written := speller.spell(path):
                yield path, Item(written, "file", path)
