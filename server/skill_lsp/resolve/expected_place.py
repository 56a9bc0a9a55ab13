"""Where an absent file was evidently meant to be. Each function gives that base, or the reason for silence."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.hosts.registry import host_folders
from skill_lsp.index.bundles import is_home
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.roles import Role
from skill_lsp.resolve.bases import folders_holding, is_rooted
from skill_lsp.resolve.missing_path import OWN_FOLDERS, SCRIPT_SUFFIXES, MissingPath, own_folder_of
from skill_lsp.resolve.near_misses import COMMON_NAMES, misspellings
from skill_lsp.resolve.resolution import Base, Origin
from skill_lsp.syntax.intent import is_set_apart, lead_in, says_see, speaks_of_another_skill, starts_item
from skill_lsp.syntax.markdown.references import FILE_NAME

_STATE_WORD = r"(?:cache|state|logs?|tmp|temp|history|sessions?|outputs?|data|node_modules|dist|build)"
_STATE = re.compile(
    rf"""(?:^|/) \.?{_STATE_WORD} (?: / | \.(?:json|ya?ml|txt|csv) )  # cache/x.md, state.json
       | [._-] (?:cache|state|local|log) \.                           # settings.local.json""",
    re.IGNORECASE | re.VERBOSE,
)
_STAND_IN_LABEL = r"(?i)\[(?:alt|alt text|link text|text|label|title|description)\]\($"
_WEB_ADDRESS = r"www\.|[\w-]+\.(?:com|org|net|io|dev|ai)/"
_OWNER_BEFORE = r"""(?ix)
    (?: (?<!this\ skill) (?<!the\ skill) (?<!this\ plugin) ['’]s  # the SDK's
      | \b(?:your|their|its|project|repo) )
    \s+ [`*]* $"""
_SKILL_BEFORE = r"`[a-z]+(?:-[a-z]+)+`(?: skill)?\s+\(?`$"
_OWNER_AFTER = r"""(?ix)
    [`*]* \s+ \(? (?:in|from|of) \s+ (?!this\ (?:skill|plugin))
    [^.,;]{0,40} \b(?:repo|project|sdk|package|upstream|skill)"""

_IN_A_SAMPLE = "it stands in a template or an example"
_NO_FILE_NAME = "it does not look like a file's name"
_MADE_AT_RUN_TIME = "it looks like a file that is made at run time"
_OF_THE_USER = "it may be a file of the user's project"
_NOT_ASKED_FOR = "the text does not say to read or run it"
_WANTED = ("read", "run", "listed")


def expected_base(miss: MissingPath) -> Base | str:
    mapped = _for_mapped_path(miss, miss.bases[0]) if miss.bases and miss.bases[0].prefix else None
    if isinstance(mapped, Base) or is_rooted(miss.written):
        return mapped or "its start lies outside the workspace"
    if miss.is_in_sample:
        return _IN_A_SAMPLE
    return {"import": _for_import, "link": _for_link, "path": _for_path}[miss.reference.kind](miss)


def _for_mapped_path(miss: MissingPath, base: Base) -> Base | str:
    """Where the variable, bundle or installed skill is this workspace's, its members can be known."""
    rest = miss.written[len(base.prefix) :]
    if base.prefix == "/":
        return base if _is_a_link_to_our_page(miss, rest) else _OF_THE_USER
    if not miss.is_ours(base) or (base.origin is Origin.PROJECT and not miss.is_in_project_file):
        return _OF_THE_USER
    if _is_the_files_own_variable(miss, base.prefix):
        return _OF_THE_USER
    if _STATE.search(rest):
        return _MADE_AT_RUN_TIME
    if miss.reference.kind != "path":
        return base if FILE_NAME.search(rest) else _NO_FILE_NAME
    is_shipped = rest.endswith((".md", *SCRIPT_SUFFIXES)) or (own_folder_of(rest) and FILE_NAME.search(rest))
    if not is_shipped or base.origin is Origin.INSTALLED:
        return _MADE_AT_RUN_TIME
    if _shows_how_to_write_a_skill(miss, base, rest):
        return _IN_A_SAMPLE
    is_exact = base.origin in (Origin.SKILL, Origin.INSTALLED_BUNDLE) or miss.reference.zone == "fence"
    return base if is_exact or miss.intent in _WANTED else _NOT_ASKED_FOR


def _is_a_link_to_our_page(miss: MissingPath, path: str) -> bool:
    view = miss.view
    if miss.reference.kind != "link" or not path.endswith(".md") or not miss.is_in_project_file:
        return False
    if not view.is_folder(path.partition("/")[0]):
        return False
    if miss.role.kind is not Kind.SKILL_FILE:
        return True
    # A skill's pages are often copied from a site, whose `/docs` is not this project's.
    return view.is_folder(paths.parent(path)) or any(view.named(paths.name(path)))


def _shows_how_to_write_a_skill(miss: MissingPath, base: Base, rest: str) -> bool:
    """Its section is about a skill's files, and this skill has no such folder."""
    has_folder = miss.view.is_folder(paths.parent(paths.child(base.folder, rest)))
    if "/" not in rest and miss.role.kind is Kind.SKILL_FILE:
        has_folder = False  # Its root says nothing, as every skill has one.
    return miss.reference.zone != "fence" and not has_folder and miss.may_teach_skills


def _is_the_files_own_variable(miss: MissingPath, prefix: str) -> bool:
    """`{baseDir}` is the skill's folder, unless the file speaks of a `baseDir` of its own."""
    variable = re.search(r"(?i)(?<=[${])base_?dir", prefix)
    return bool(variable and re.search(rf"`{variable[0]}`|\b{variable[0]} ?=", miss.document.text))


def _for_import(miss: MissingPath) -> Base | str:
    written, first = miss.written, miss.first_part
    if written.endswith("/"):
        return "no host imports a folder"
    base = next((base for base in miss.bases if not base.prefix), None)
    if not base or not (FILE_NAME.search(written) or (_is_relative(written) and miss.is_strict_import)):
        return _NO_FILE_NAME
    has_folder = "/" in written and miss.has_first_part(base.folder)
    # A kit's own repository may have the folder that its commands make in the user's project.
    is_ours = has_folder and (miss.is_in_project_file or miss.is_strict_import)
    if _is_dot_folder(first) and not is_ours and first not in host_folders():
        return _MADE_AT_RUN_TIME
    if miss.is_in_project_file or (miss.is_strict_import and is_home(miss.view)):
        return _for_import_in_project(miss, base, has_folder)
    return _for_distributed_import(miss, has_folder)


def _for_import_in_project(miss: MissingPath, base: Base, has_folder: bool) -> Base | str:
    written = miss.written
    if paths.is_markdown(written) or _is_relative(written) or has_folder:
        return base if miss.is_strict_import or "/" in written or miss.intent == "read" else _NOT_ASKED_FOR
    stands_alone = miss.document.lines.line_at(miss.reference.span.start) == miss.reference.span
    expected = base.follow(written)
    if stands_alone or (expected and misspellings(miss.view, expected)):
        return base
    return "it may be a package or a handle"


def _for_distributed_import(miss: MissingPath, has_folder: bool) -> Base | str:
    """Its root is the user's project, so only what evidently ships with it can be missing."""
    written, is_document = miss.written, paths.is_markdown(miss.written)
    is_common = paths.name(written).lower() in COMMON_NAMES
    if is_document and _is_relative(written) and not is_common and not has_folder:
        return miss.own_base
    if miss.role.skill is not None and own_folder_of(written):
        return Base(Origin.SKILL, miss.role.skill)
    if is_document and written.startswith("../"):
        return miss.own_base
    if not is_document or "/" not in written or miss.first_part == "docs":
        return _OF_THE_USER
    return next((base for base in miss.bases if miss.has_first_part(base.folder)), _OF_THE_USER)


def _for_link(miss: MissingPath) -> Base | str:
    written = miss.written
    if miss.reference.form == "mdc":
        return _for_link_from_the_project(miss)
    is_folder = _is_relative(written) and written.endswith("/")
    is_dot_file = re.fullmatch(r"\.(?!env(?:\.local)?$)\w[\w.-]*", paths.name(written))
    is_other_file = miss.is_in_project_file and (is_dot_file or ("/" in written and paths.suffix(written)))
    if not (FILE_NAME.search(written) or is_folder or is_other_file):
        return _NO_FILE_NAME
    if "/" not in written and re.search(_STAND_IN_LABEL, miss.text_before(20)):
        return "it shows how a link is written"
    if _is_among_what_it_writes(miss):
        return _OF_THE_USER
    if re.match(_WEB_ADDRESS, written):
        return "it looks like a web address"
    is_ours = miss.view.is_folder(miss.first_part) or (is_dot_file and miss.is_in_project_file)
    return _MADE_AT_RUN_TIME if _is_dot_folder(miss.first_part) and not is_ours else miss.own_base


def _is_among_what_it_writes(miss: MissingPath) -> bool:
    """An agent that is shipped to write documents shows how they link to each other, by their bare names."""
    role = miss.role
    if role.kind not in (Kind.AGENT, Kind.COMMAND) or miss.is_in_project_file or "/" in miss.written:
        return False
    folder = paths.parent(role.path)
    siblings = {
        each.target for each in miss.document.references if each.kind == "link" and "/" not in each.target
    }
    found = [
        name
        for name in siblings
        if name and (any(miss.view.named(name)) or misspellings(miss.view, f"{folder}/{name}"))
    ]
    return len(siblings) > 1 and not found


def _for_link_from_the_project(miss: MissingPath) -> Base | str:
    if not miss.is_in_project_file:
        return _OF_THE_USER
    if paths.name(miss.written) in (".env", ".env.local"):
        return _MADE_AT_RUN_TIME
    rest = miss.written.partition("/")[2]
    is_telling = "/" in rest or miss.first_part == miss.view.root_name
    if is_telling and not miss.has_first_part(miss.role.project) and miss.view.exists(rest.rstrip("/")):
        return "it starts with the name of this project's own folder"
    return Base(Origin.PROJECT, miss.role.project)


def _for_path(miss: MissingPath) -> Base | str:
    written = miss.written
    if not FILE_NAME.search(written):
        return _NO_FILE_NAME
    if "/" not in written:
        return _for_listed_name(miss)
    if _STATE.search(written):
        return _MADE_AT_RUN_TIME
    folder = own_folder_of(written)
    return _for_resource(miss, folder) if folder else _for_document(miss)


def _for_listed_name(miss: MissingPath) -> Base | str:
    """A bare name in a list that is introduced as the content of one of the skill's folders."""
    if miss.role.skill is None or not starts_item(miss.document, miss.reference):
        return _OF_THE_USER
    lead = lead_in(miss.document, miss.reference.span.start)
    folder = re.search(rf"(?<![\w/-])({'|'.join(OWN_FOLDERS)})/(?![\w{{<])", lead)
    if not folder or miss.intent != "listed":
        return _OF_THE_USER
    return Base(Origin.NAMED, paths.child(miss.role.skill, folder[1]))


def _for_resource(miss: MissingPath, folder: str) -> Base | str:
    """A path into one of `OWN_FOLDERS`."""
    if not (base := _owner_of_resources(miss.role)):
        return _OF_THE_USER
    if miss.reference.zone == "fence":
        return base
    if miss.intent not in _WANTED and not _is_offered(miss, base):
        return _NOT_ASKED_FOR
    if _is_said_to_be_elsewhere(miss) or speaks_of_another_skill(miss.document, miss.reference):
        return _OF_THE_USER
    if folder == "references" and _may_be_another_skills_page(miss, base):
        return _OF_THE_USER
    if miss.is_short_for_a_longer_path:
        return "the file names another folder for it"
    if _is_for_skills_alone(miss):
        return base
    has_folder = base.folder != "" and miss.has_first_part(base.folder)
    if miss.role.skill is None:
        return base if has_folder and miss.intent != "run" else _OF_THE_USER
    if has_folder:
        return base
    if miss.intent == "run" or folder == "examples":
        return _OF_THE_USER
    is_shipped = (
        paths.is_markdown(miss.written) or miss.intent == "listed" or says_see(miss.document, miss.reference)
    )
    return base if is_shipped else _OF_THE_USER


def _may_be_another_skills_page(miss: MissingPath, base: Base) -> bool:
    """That of a skill named right before it, or of one that the page teaches to write."""
    is_suggested = miss.is_on_a_page_about_skills or re.search(_SKILL_BEFORE, miss.text_before(60))
    return bool(is_suggested) and not misspellings(miss.view, base.follow(miss.written) or "")


def _is_for_skills_alone(miss: MissingPath) -> bool:
    """Users' projects have `scripts/` and the like too, but hardly these."""
    if miss.first_part == "reference":
        return miss.role.kind is Kind.SKILL and paths.is_markdown(miss.written) and not miss.may_teach_skills
    return miss.first_part == "references"


def _is_offered(miss: MissingPath, base: Base) -> bool:
    """Whatever the verb and its language, by where the path stands and by what else the file names."""
    if miss.intent != "mention" or miss.role.skill is None or miss.may_teach_skills:
        return False
    if folders_holding(miss.view, miss.written.removeprefix("./")):
        return False  # The words around it may name the skill that has it.
    is_document, is_apart = paths.is_markdown(miss.written), is_set_apart(miss.document, miss.reference)
    if _is_for_skills_alone(miss) and is_document:
        return is_apart or miss.role.kind is Kind.SKILL
    return is_apart and miss.has_first_part(base.folder) and (is_document or miss.siblings_are_there)


def _owner_of_resources(role: Role) -> Base | None:
    if role.skill is not None:
        return Base(Origin.SKILL, role.skill)
    if role.bundle is not None:
        return Base(Origin.BUNDLE, role.bundle)
    return Base(Origin.PLUGIN, role.plugin) if role.in_plugin and role.plugin is not None else None


def _for_document(miss: MissingPath) -> Base | str:
    """A document to read, in a folder that is evidently this skill's, this plugin's or this project's."""
    if not paths.is_markdown(miss.written) or miss.reference.zone == "fence":
        return _OF_THE_USER
    homes = (
        base
        for base in _homes_of_documents(miss)
        if miss.first_part == ".." or miss.has_first_part(base.folder)
    )
    if not (base := next(homes, None)):
        return _OF_THE_USER
    if miss.intent not in ("read", "listed"):
        return _NOT_ASKED_FOR
    return _OF_THE_USER if _is_said_to_be_elsewhere(miss) else base


def _homes_of_documents(miss: MissingPath) -> Iterator[Base]:
    role, first = miss.role, miss.first_part
    here = Base(Origin.FILE, paths.parent(role.path))
    if first == "..":
        if role.skill or role.bundle or role.in_plugin:
            yield here
    elif role.kind is Kind.MEMORY and miss.is_in_project_file:
        yield from (here, Base(Origin.PROJECT, role.project))
    elif first != "docs":
        if role.skill:
            yield Base(Origin.SKILL, role.skill)
        if first in ("skills", "agents", "commands", "rules") and role.in_plugin and role.plugin is not None:
            yield Base(Origin.PLUGIN, role.plugin)


def _is_said_to_be_elsewhere(miss: MissingPath) -> bool:
    """As in "the SDK's `examples/x.ts`" or "`scripts/x.sh` in your repository"."""
    end = miss.reference.span.end
    after = miss.document.text[end : end + 60]
    return bool(re.search(_OWNER_BEFORE, miss.text_before(60)) or re.match(_OWNER_AFTER, after))


def _is_relative(written: str) -> bool:
    return written.startswith(("./", "../"))


def _is_dot_folder(name: str) -> bool:
    return name.startswith(".") and name != ".."
