"""Whether a path that points at nothing is worth reporting. In doubt, it is not, and the result says why."""

from __future__ import annotations

import re

from skill_lsp.db.stages import DECLARE
from skill_lsp.db.view import View
from skill_lsp.index.territory import is_in_absent_submodule
from skill_lsp.model import globs, paths
from skill_lsp.model.roles import Role
from skill_lsp.model.spelling import NO_GUESSES
from skill_lsp.resolve.expected_place import expected_base
from skill_lsp.resolve.fenced import is_live_in_a_fence
from skill_lsp.resolve.missing_path import MissingPath
from skill_lsp.resolve.near_misses import likeliest
from skill_lsp.resolve.nearly_right import nearly_right
from skill_lsp.resolve.resolution import Base, Miss, Origin, Resolution
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.markdown.references import Reference

_PLACEHOLDER = re.compile(
    r"""[{}<>\[\]*$|…] | \.\.\. | path/to | path-to- | %s
      | (?:^|[/_.-]) (?:X{2,}|x{3,}|N{2,}|YYYY\w*|foo|bar\.|baz|xyz|your|my) (?:[/_.-]|$)  # a stand-in word in a name
      | [A-Z][_-] (?:ID|NAME|SLUG|[XN]-name) \. | (?:^|/) (?:SCRIPT|FILE|NAME) \. | (?:script|file|skill|feature)[_-]name\.
      | (?:^|/) (?: file | file-?name | name | url | link | path | X | x | N | some-?\w*  # a stand-in as a whole name
                  | (?:skill|plugin|agent|command|project)-name ) (?:[/.]|$)""",
    re.VERBOSE,
)
_CODE_HOST_PAGE = re.compile(
    r"(?:^|/)\.\./(?:issues|pulls?|wiki|releases|actions|discussions|blob|tree|commits?)(?:/|$)"
)
_CHEZMOI_ATTRIBUTES = r"(?:(?:create|private|readonly|empty|executable|symlink|literal)_)*"
_MARKED_AS = {
    "example": "the text gives it as an example",
    "optional": "the text says that it may be absent",
    "create": "the text says to create it",
}


def judge_miss(
    view: View, role: Role, document: Document, reference: Reference, bases: list[Base]
) -> Resolution:
    # Most of a workspace's misses end here, before anything is worked out for them.
    if reason := _is_not_live(reference) or _is_bare_name(role, reference):
        return Resolution(reason=reason)
    miss = MissingPath(view, role, document, reference, bases)
    if reason := _is_sample_code(miss) or _is_placeholder(miss):
        return Resolution(reason=reason)
    if reference.kind == "path":
        view.require(DECLARE)
    resolution = nearly_right(miss) or _absent(miss)
    if resolution.miss and (reason := _need_not_exist(miss, resolution)):
        return Resolution(resolution.target, resolution.base, reason=reason)
    return resolution


def _is_not_live(reference: Reference) -> str:
    if reference.zone in ("frontmatter", "comment"):
        return "it stands in the frontmatter or a comment"
    if reference.zone != "prose" and reference.kind != "path":
        return "it stands in code"
    return ""


def _is_bare_name(role: Role, reference: Reference) -> str:
    """A skill may list its files by their names."""
    may_be_listed = role.skill is not None and "." in reference.target
    if reference.kind == "path" and "/" not in reference.target and not may_be_listed:
        return "a bare name may be any project's file"
    return ""


def _is_sample_code(miss: MissingPath) -> str:
    if miss.reference.zone == "fence" and not is_live_in_a_fence(miss):
        return "it stands in code"
    return ""


def reads_as_placeholder(written: str) -> bool:
    return bool(_PLACEHOLDER.search(written))


def _is_placeholder(miss: MissingPath) -> str:
    prefix = max((base.prefix for base in miss.bases), key=len, default="")
    if reads_as_placeholder(miss.written[len(prefix) :]) or "\\" in miss.written:
        return "it reads as a placeholder or a pattern"
    if miss.reference.kind == "import" and miss.document.text.startswith("@", miss.reference.span.end):
        return "it is one of several annotations"
    if _CODE_HOST_PAGE.search(miss.written):
        return "it leads to a page of the code host"
    return ""


def _absent(miss: MissingPath) -> Resolution:
    base = expected_base(miss)
    if isinstance(base, str):
        return Resolution(reason=base)
    if not (expected := base.follow(miss.written)):
        return Resolution(reason="it leads out of the workspace")
    callers = (each.follow(miss.written) for each in miss.bases if each.origin is Origin.CALLER)
    guesses = (likeliest(miss.view, miss.role, path) for path in (expected, *callers) if path)
    return miss.as_missing(base, next((each for each in guesses if each.candidates), NO_GUESSES))


def may_be_generated(view: View, absent: str, source: str) -> bool:
    """Git ignores it. That says nothing where git ignores the file that names it, or a folder of both."""
    if not view.is_ignored(absent) or view.is_ignored(source):
        return False
    shared = "/".join(source.split("/")[: paths.shared_depth(source, absent)])
    return not shared or not view.is_ignored(shared)


def _is_kept_by_chezmoi(view: View, absent: str) -> bool:
    """As `executable_a.sh` and `a.md.tmpl` are, in a folder such as `dot_claude`."""
    if not re.search(r"(?:^|[/_])dot_\w+/", absent):
        return False
    source_name = rf"{_CHEZMOI_ATTRIBUTES}{re.escape(paths.name(absent))}(?:\.tmpl|\.literal)*"
    return any(re.fullmatch(source_name, name) for name in view.listing(paths.parent(absent)))


def _need_not_exist(miss: MissingPath, resolution: Resolution) -> str:
    view, runtime_paths = miss.view, globs.compiled(miss.view.settings.runtime_paths)
    if runtime_paths.cover(resolution.expected) or runtime_paths.cover(miss.written.removeprefix("./")):
        return "it is listed under runtime-paths"
    if miss.reference.kind == "path" and miss.is_in_a_label:
        return "it is the label of a link, which is judged by where it leads"
    is_absent = resolution.miss is Miss.MISSING
    if is_absent and may_be_generated(view, resolution.expected, miss.role.path):
        return "git ignores it, so it may be generated"
    if is_absent and _is_kept_by_chezmoi(view, resolution.expected):
        return "chezmoi keeps it under a longer name until it is installed"
    if is_absent and is_in_absent_submodule(view, resolution.expected):
        return "it lies in a submodule that is not checked out"
    # An import or a link that is a letter from a real file is no made-up example.
    if miss.reference.zone == "fence" or (not is_absent and miss.reference.kind != "path"):
        return ""
    if is_absent and not resolution.guesses.candidates and miss.is_made_on_another_line:
        return _MARKED_AS["create"]
    return _MARKED_AS.get(miss.intent, "")
