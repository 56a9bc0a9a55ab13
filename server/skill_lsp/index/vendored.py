"""Files that the workspace holds but its author does not keep: installed packs, archives and copied pages."""

from __future__ import annotations

import io
import re
from itertools import pairwise

from skill_lsp.db.view import View, remembered
from skill_lsp.hosts.registry import host_folders
from skill_lsp.index.roles import role_of
from skill_lsp.model import globs, paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.roles import MANIFEST_FOLDER

CONFIGURED = "named under `vendored`"
ARCHIVED = "archived"
TEMPLATE = "a template"
_BMAD = "installed by BMAD"
_MARKED = "marked in .gitattributes"
TEST_RECORD = "test data, or the record of a run"
_THIRD_PARTY = "in a folder of third-party code"
_COPIED = "generated or scraped"

_LOCK_FILES = ("skills-lock.json", ".agents/.skill-lock.json")
"""A project's, and that of a home folder."""
_BMAD_FOLDERS = ("_bmad", ".bmad", ".bmad-core")
_FILES_OF_TOOLS = {
    "Task Master": r"(?:^|/)(?:\.taskmaster/|\.\w+/(?:rules/taskmaster|commands/tm)/)",
    "OpenSpec": r"(?:^|/)(?:openspec/AGENTS\.md$|\.\w+/\w+/(?:openspec|opsx)[-/])",
    "Spec Kit": r"(?:^|/)(?:\.specify/(?:templates|scripts)/|\.\w+/\w+/speckit[-.])",
    "Squad": r"(?:^|/)(?:\.squad(?:/|-)templates/|\.github/agents/squad\.agent\.md$)",
    "Agent OS": r"(?:^|/)\.agent-os/instructions/",
    "Convex": r"(?:^|/)\.\w+/\w+/convex(?:[_-]rules\.mdc?|\.instructions\.md)$",
}
"""What a tool's `init` writes into a project, and its next update overwrites."""
_OF_THIRD_PARTIES = r"^(?:vendor|vendored|third[_-]party)/[^/]+/|/vendor/[\w-]+\.(?:com|org|io|in|dev)/"
"""Go keeps them by their web address, in any module."""
_INSTALLED_SKILL = r"(?:^|/)((?:\.[^/]+/(?:[^/]+/)?|agent/)skills/([^/]+))/"
_LINGUIST = r"([-!]?)linguist-(vendored|generated)(?:=(\w+))?"

_SHELVED = "archives?|archived|backups?|bak|old|deprecated|retired|attic"
_DATE = r"[-_.]?\d{4}[\d_.t-]*"
_CERTAIN_ARCHIVE = (
    rf"[._]+(?:{_SHELVED})(?:[-_.].*)?|archived|.+\.(?:bak|backup|old|orig)(?:{_DATE})?"
    rf"|(?:.+[-_.])?(?:{_SHELVED}){_DATE}|(?:\.\w+|skills|commands|agents|rules)[-_](?:{_SHELVED})"
)
_SNAPSHOT = rf"(?:^|[/_.-])(?:{_SHELVED})/\d{{4}}-?\d\d[^/]*$|(?:^|/)(?:agents|commands|skills)/legacy$"
"""A dated folder in one such as `team-archives`, or a group of prompts that are no longer kept."""
_SHELVED_FILE = r"(?i)\.(?:legacy|snapshot|old|bak|backup|orig)\.md$"
_CODE_FOLDERS = {
    "src",
    "app",
    "apps",
    "packages",
    "services",
    "lib",
    "libs",
    "internal",
    "pkg",
    "crates",
    "cmd",
}

_OF_TESTS = r"""(?ix) (?:^|/) (?: evals? | evaluations? | tests? | test-[\w-]+ | runs | results | transcripts | benchmarks?
    | snapshots | changelogs? | \.[\w-]+ | 20\d\d-?\d\d-?\d\d [^/]* ) /"""
_FIXTURES = (
    r"(?:^|/)(?:Fixtures|TestData|[\w-]+[-_]fixtures|fixtures[-_][\w-]+"
    r"|^(?:benchmarks?|evals?)/(?:runs|results)|\.evals?|[\w-]*skill-snapshot|[\w-]+-workspace/iteration-\d+)/"
)
_SKELETON = r"(?:^|/)templates?/[\w-]*(?:skeleton|starter|boilerplate|skill-template|template-skill)[\w-]*/"
_TEMPLATE_NAME = (
    r"(?i)\.(?:template|tmpl|tpl)\.mdc?$|^_+template\.mdc?$|^(?:skill|\w+-agent)[-_]template\.md$"
)
_MIRRORED_SITE = r"/references/(?:[\w-]+-)?docs/[^/]+/|/(?:captured|scraped|crawled|upstream)/"
_COPIED_BY_TYPEDOC = r"(?:^|/)docs?/(?:.*/)?_media/"
_HEAD_LENGTH = 1200
_COPIED_PAGE = (
    r"(?im)^[^\w\n]*(?:url|source|source[ _]url|url source|(?:scraped|fetched|crawled|mirrored)[ _]from)"
    r"[*_]*:[*_ \t]*[\"<]?https?://\S+[ \t]*(?:-->)?$"
    r"|^#+ .*\[\W*\]\(#|^title: .* \| |^\s+\W?og:\w"  # A site's permalinks and page titles.
    r"|\]\(/[a-z][\w/-]*(?:#[\w-]+)?\)"  # A link from the site's root.
    r"|^\*\*(?:pages:\*\* \d+|url:\*\* \S+)$"
    r"|^[^\w\n]*(?:(?:this|the) \w+ (?:is|was|has been) )?(?:auto-?|automatically )generated\b[^\n]*\b(?:by|from|not edit)\b"
    r"|^[^\w\n]*(?:\w+ ){0,3}(?:auto-?)?generated\b[^\n]*\bdo not (?:edit|modify)\b"
)


def why_vendored(view: View, path: str) -> str:
    """Words that follow "The file is", or "" for the author's own. The last pattern of `vendored` that fits wins."""
    for pattern in reversed(view.settings.vendored):
        if globs.compiled((pattern.removeprefix("!"),)).cover(path):
            return "" if pattern.startswith("!") else CONFIGURED
    return (
        _installed_by(view, path)
        or (_MARKED if _is_marked(view, path) else "")
        or (_THIRD_PARTY if re.search(_OF_THIRD_PARTIES, path) else "")
        or (ARCHIVED if is_in_archive(view, paths.parent(path)) or _is_an_earlier_version(view, path) else "")
        or (TEMPLATE if re.search(_TEMPLATE_NAME, paths.name(path)) else "")
        or (TEMPLATE if re.search(_SKELETON, path) else "")
        or (TEST_RECORD if _is_test_record(view, path) else "")
        or (_COPIED if _is_copied_page(view, path) else "")
    )


def _installed_by(view: View, path: str) -> str:
    if tool := next((name for name, pattern in _FILES_OF_TOOLS.items() if re.search(pattern, path)), None):
        return f"installed by {tool}"
    parts = path.split("/")
    # BMAD keeps the project's own changes to it in `custom`.
    if any(folder in _BMAD_FOLDERS and inner != "custom" for folder, inner in pairwise(parts)):
        return _BMAD
    if not (skill := re.search(_INSTALLED_SKILL, path)):
        return ""
    project, name = path[: skill.start()], skill[2].lower()
    for lock in _LOCK_FILES:
        if name in _locked_skills(view, paths.child(project, lock)):
            return f"listed in {lock}"
    return _BMAD if name in _bmad_skills(view, project) else ""


@remembered
def _locked_skills(view: View, lock: str) -> frozenset[str]:
    """By the name of their folder. One that comes from a local path is the author's."""
    if not view.is_file(lock):
        return frozenset()
    skills = view.document(lock).data.root.get("skills")
    return frozenset(
        re.sub(r"[^a-z0-9._]+", "-", name.text.lower()).strip(".-")
        for name, entry in (skills.pairs if skills else ())
        if entry.string("sourceType") != "local"
    )


@remembered
def _bmad_skills(view: View, project: str) -> frozenset[str]:
    if not view.is_file(manifest := paths.child(project, "_bmad/_config/skill-manifest.csv")):
        return frozenset()
    import csv

    names: set[str] = set()
    try:
        for row in csv.DictReader(io.StringIO(view.document(manifest).text)):
            names.update((row.get(column) or "").strip().lower() for column in ("canonicalId", "name"))
    except csv.Error:
        pass  # The rows before the fault still count.
    return frozenset(names)


def _is_marked(view: View, path: str) -> bool:
    """As git has it: for each attribute, the last line of the nearest file decides."""
    verdicts: dict[str, bool] = {}
    for folder in paths.ancestors(path):
        for pattern, attribute, is_set in reversed(_linguist_lines(view, folder)):
            if globs.compiled((pattern,)).verdict(paths.relative(path, folder), False):
                verdicts.setdefault(attribute, is_set)
    return any(verdicts.values())


@remembered
def _linguist_lines(view: View, folder: str) -> list[tuple[str, str, bool]]:
    if not view.is_file(file := paths.child(folder, ".gitattributes")):
        return []
    lines = []
    for line in view.document(file).text.split("\n"):
        pattern, *attributes = line.split() or [""]
        # `*` or `*.md` at the top tunes the repository's language statistics, and says nothing of who wrote what.
        is_sweeping = not folder and re.fullmatch(r"[*/]+(?:\.[\w*]+)?", pattern)
        for attribute in attributes:
            if found := re.fullmatch(_LINGUIST, attribute):
                is_set = not found[1] and found[3] != "false"
                lines += [] if is_set and is_sweeping else [(pattern, found[2], is_set)]
    return lines


@remembered
def is_in_archive(view: View, folder: str) -> bool:
    return bool(folder) and (_is_archive(view, folder) or is_in_archive(view, paths.parent(folder)))


def _is_archive(view: View, folder: str) -> bool:
    """A skill, a plugin, a group of commands or a module of the code may well be called `backup`."""
    name = paths.name(folder).lower()
    is_certain = re.fullmatch(_CERTAIN_ARCHIVE, name) or re.search(_SNAPSHOT, folder.lower())
    if not is_certain and not re.fullmatch(_SHELVED, name):
        return False
    if any(view.exists(f"{folder}/{mark}") for mark in ("SKILL.md", MANIFEST_FOLDER)):
        return False
    above = folder.lower().split("/")[:-1]
    if is_certain or (above and above[-1] in host_folders()):
        return True
    if _CODE_FOLDERS.intersection(above) or (name.startswith("backup") and above[-1:] == ["commands"]):
        return False
    return not (view.is_folder(f"{folder}/src") or any(map(_is_code, view.listing(folder))))


def _is_an_earlier_version(view: View, path: str) -> bool:
    """A command or a rule that a host loads may well be called `db.backup.md`."""
    if not re.search(_SHELVED_FILE, path):
        return False
    role = role_of(view, path)
    return role.kind is Kind.SKILL_FILE or not role.is_loaded


def _is_code(name: str) -> bool:
    return name in ("package.json", "Cargo.toml", "pyproject.toml", "go.mod", "__init__.py", "mod.rs")


def _is_test_record(view: View, path: str) -> bool:
    """What tries a skill or an agent out, or shows how that went, is no instruction."""
    role = role_of(view, path)
    if re.search(_FIXTURES, path):
        return True
    if role.kind is Kind.AGENT:
        is_source = role.host_folder is None and not role.in_plugin
        return is_source and path.startswith("examples/") and paths.parent(path) != role.collection
    home = {Kind.SKILL_FILE: role.skill, Kind.BUNDLE_FILE: role.bundle}.get(role.kind)
    return home is not None and bool(re.search(_OF_TESTS, paths.relative(path, home)))


def _is_copied_page(view: View, path: str) -> bool:
    """A generated skill or memory file is still the author's, who mends its source."""
    if _is_compiled_from_rules(view, path) or re.search(_COPIED_BY_TYPEDOC, path):
        return True
    if not paths.is_markdown(path) or not view.is_file(path) or role_of(view, path).kind.is_entry:
        return False
    if re.fullmatch(r"llms(?:-\w+)?|.+[-.]html", paths.stem(path)) or re.search(_MIRRORED_SITE, path):
        return True
    head = view.document(path).text[:_HEAD_LENGTH].partition("\n```")[0]
    return bool(re.search(_COPIED_PAGE, "\n".join(head.split("\n")[:15])))


def _is_compiled_from_rules(view: View, path: str) -> bool:
    """A common kind of skill builds one `AGENTS.md` out of its many small rules."""
    folder = paths.parent(path)
    if not re.fullmatch(r"AGENTS(?:\.\w+)?\.md", paths.name(path)) or not view.is_file(
        paths.child(folder, "SKILL.md")
    ):
        return False
    return any(
        view.is_file(paths.child(folder, f"{parts}/_sections.md")) for parts in ("rules", "references")
    )
