"""Finding the files that may refer to something. READMEs and the like are not indexed, so their text is searched."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from skill_lsp.db.view import View, remembered
from skill_lsp.hosts.registry import host_folders
from skill_lsp.index.roles import is_test_data, placed_role, role_of
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.roles import Role
from skill_lsp.model.text import Span
from skill_lsp.repo.elsewhere import ending_in
from skill_lsp.resolve.bases import is_of_a_project
from skill_lsp.resolve.near_misses import COMMON_NAMES
from skill_lsp.resolve.referrers import REFERRERS
from skill_lsp.resolve.resolution import Origin
from skill_lsp.resolve.resolver import Resolved, resolve, resolved_references
from skill_lsp.syntax.code_scan import code_scan
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.formats import format_of
from skill_lsp.syntax.intent import words_around
from skill_lsp.syntax.markdown.inline import Link
from skill_lsp.syntax.markdown.references import FILE_NAME, Reference

_LABEL_DECORATION = "`*_ \n"
_BEFORE_PATTERN = re.compile(r"((?:\$\{\w+\}/)?(?:[\w.~$-]+/)+)[\w.-]*(?:[*{<\[]|\$\{)")
_PROJECT_FOLDERS = frozenset({
    "docs", "doc", "src", "lib", "app", "test", "tests", "build", "dist", "config", "public", *host_folders(),
})  # fmt: skip


def is_searched(view: View, path: str) -> bool:
    """All Markdown, and the JSON and YAML that is checked."""
    return paths.is_markdown(path) or (
        format_of(path) != "text" and placed_role(view, path).kind is not Kind.OTHER
    )


def files_holding(view: View, words: Iterable[str]) -> list[str]:
    """Files that may hold one of these words, however it is escaped."""
    plain = {max(re.split(r"[^A-Za-z0-9.-]", word), key=len) for word in words}
    if not plain:
        return []
    texts = ((path, view.document(path).text) for path in view.all_files() if is_searched(view, path))
    return sorted(path for path, text in texts if any(word in text for word in plain))


def possible_referrers(view: View, targets: Iterable[str], words: Iterable[str]) -> set[str]:
    indexed = {source for target in targets for source in view.facts(REFERRERS, target)}
    return indexed.union(files_holding(view, words))


def firm_references(view: View, path: str) -> Iterator[Resolved]:
    """Those that an edit may rest on."""
    sure = (found for found in likely_references(view, path) if not found.resolution.is_guess)
    return (found for found in sure if not _may_mean_a_namesake(view, path, found))


def _may_mean_a_namesake(view: View, path: str, found: Resolved) -> bool:
    """In a repository of packages, `package.json` may be any of theirs, and `src/a.ts` that of the one named."""
    (reference, resolution), role = found, role_of(view, path)
    base = resolution.base
    if reference.kind != "path" or not base or base.prefix or reference.target.startswith("../"):
        return False
    if base.origin not in (Origin.FILE, Origin.PACKAGE, Origin.PROJECT) or not is_of_a_project(role):
        return False
    written = reference.target.removeprefix("./").rstrip("/")
    rivals = [
        each.removesuffix(written).rstrip("/")
        for each in ending_in(view, written, path)
        if not paths.is_within(each, resolution.target or "")
        and paths.is_within(each, base.folder)
        and not is_test_data(view, each)
    ]
    document, start = view.document(path), reference.span.start
    if not rivals or (
        written == reference.target.rstrip("/")
        and "/" not in written
        and start not in code_scan(document).command_of
    ):
        return bool(rivals)
    words = set(re.findall(r"[\w.-]*\w", words_around(document, reference.span).lower()))
    return any(paths.name(folder).lower() in words for folder in rivals)


def likely_references(view: View, path: str) -> Iterator[Resolved]:
    """A file's references that have a target, less those that resolve only by coincidence."""
    document, role = view.document(path), role_of(view, path)
    found = [each for each in resolved_references(view, path) if each.resolution.target is not None]
    links = inline_links(view, path)
    in_label = bytearray(len(document.text) + 1)
    for each in found:
        if (link := links.get(each.reference.span)) and (label := repeated_path(document, link, each)):
            in_label[label.start : label.end] = b"\1" * (label.end - label.start)
    for each in found:
        if not in_label[each.reference.target_span.start] and not _is_of_any_project(view, role, each):
            yield each


def pattern_folders(view: View, path: str) -> Iterator[Resolved]:
    """The folders that globs and placeholders start with: the `docs/` of `docs/*.md`."""
    document, role = view.document(path), role_of(view, path)
    for reference in (*document.references, *_spans_without_an_extension(role, document)):
        match = _BEFORE_PATTERN.match(reference.target) if reference.kind != "name" else None
        start = reference.target_span.start
        if not match or not document.text.startswith(match[1], start):
            continue
        folder = reference._replace(target=match[1], target_span=Span(start, start + len(match[1])))
        found = Resolved(folder, resolve(view, role, document, folder))
        is_certain = found.resolution.resolves and not found.resolution.is_guess
        if is_certain and not (
            _is_of_any_project(view, role, found) or _may_mean_a_namesake(view, path, found)
        ):
            yield found


def _spans_without_an_extension(role: Role, document: Document) -> Iterator[Reference]:
    """`packages/*` and `src/features/<name>/` are no references, yet name a project's folders."""
    for _, content in document.code_spans if is_of_a_project(role) else ():
        written = content.of(document.text)
        if " " not in written and not FILE_NAME.search(written):
            yield Reference("path", content, written, content, "code")


def _is_of_any_project(view: View, role: Role, found: Resolved) -> bool:
    """In a distributed prompt, `README.md` and `tests/` are its user's, though this repository has them too."""
    reference, (target, base, *_) = found
    is_distributed = role.host_folder is None and role.kind not in (Kind.OTHER, Kind.MEMORY, Kind.IMPORTED)
    if not is_distributed or reference.kind != "path" or not base or base.prefix:
        return False
    if base.origin in (Origin.FILE, Origin.SKILL):
        return False
    written = reference.target.lower().removeprefix("./")
    return written in COMMON_NAMES or (
        written.partition("/")[0] in _PROJECT_FOLDERS and view.is_folder(target or "")
    )


@remembered
def inline_links(view: View, path: str) -> dict[Span, Link]:
    """By destination, which is the span of the link's reference."""
    return {link.destination: link for link in view.document(path).links if link.form == "inline"}


def label_span(document: Document, link: Link) -> Span:
    """A link's label, without backticks or emphasis around it."""
    label = link.label.of(document.text)
    start = link.label.start + len(label) - len(label.lstrip(_LABEL_DECORATION))
    return Span(start, start + len(label.strip(_LABEL_DECORATION)))


def repeated_path(document: Document, link: Link, found: Resolved) -> Span | None:
    """The part of a label that only repeats where its link leads, in full or by its last parts."""
    span = label_span(document, link)
    label = span.of(document.text).partition("#")[0]
    if not ("." in label or "/" in label):
        return None
    written = (found.reference.target, found.reference.target_span.of(document.text))
    if label in written or f"/{found.resolution.target}".endswith("/" + label.removeprefix("./").rstrip("/")):
        return Span(span.start, span.start + len(label))
    return None
