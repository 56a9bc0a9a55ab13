"""Absent files that are as often meant as not. Each test gives its doubt, worded to follow "though"."""

from __future__ import annotations

import re

from skill_lsp.index.kits import has_installer
from skill_lsp.model import paths
from skill_lsp.model.kinds import PARTS, Kind
from skill_lsp.resolve.bases import folders_holding
from skill_lsp.resolve.missing_path import ANY_SKILLS_FILE, SAMPLE_FOLDERS, own_folder_of
from skill_lsp.resolve.near_misses import is_common_name
from skill_lsp.resolve.resolution import Miss, Origin
from skill_lsp.resolve.resolver import Resolved
from skill_lsp.rules.api import File, once_a_check
from skill_lsp.syntax.boilerplate import is_a_tools_boilerplate
from skill_lsp.syntax.intent import intent_of, lead_in, says_see
from skill_lsp.syntax.markdown.references import Reference

_BESIDE_THE_SKILL = r"\.\./[\w-]+/"
_TRANSLATIONS = r"(?:^|[/_-])(?:i18n|l10n|locales|translations)/[a-z]{2}(?:[-_]\w+)?/"
_AGENTS_NOTES = r"(?:^|/)\.\w+/memory/"
_OUTSIDE_FOLDER = r"(?i)\b(?:see|at|in|under) `(?:~|/Users|/home)/(?!\.)[\w./-]+/`"
_MAKES_A_SYMLINK = r"\bln -\w*s\w* $"
_INSTALLS = r"(?i)(?<![a-z])(?:set-?up|install|bootstrap|sync)"
_OF_A_SITE = r"assets/(?:s?css|sass|js|fonts|icons|images|img)/"
_FEWEST_MENTIONS_OF_A_GUIDE = 4
_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
_FEWEST_OF_A_LAYOUT = 3
_FEWEST_OF_A_COPIED_PAGE = 4
_LINES_OF_A_MANUAL = 1000


def why_doubtful(file: File, found: Resolved) -> str:
    if found.reference.kind == "import":
        return _may_be_an_agents_note(file, found) or _is_memory_to_install(file, found)
    if found.reference.zone == "data":
        return _may_be_installed_at_the_start(file, found)
    if doubt := (
        _is_in_a_copy(file)
        or _is_in_a_tools_block(file, found)
        or _is_built_into_a_plugin(file, found)
        or _is_written_for_its_installed_place(file, found)
        or _may_show_how_to_write_a_skill(file, found)
    ):
        return doubt
    if found.reference.kind == "link":
        if file.kind in PARTS and paths.suffix(found.reference.target).lower() in _IMAGES:
            return "an agent reads the page without it"
        return "this page seems to be copied from elsewhere" if _is_a_copied_page(file) else ""
    return (
        _may_be_the_users(file, found)
        or _may_be_a_sites_asset(file, found)
        or _may_start_elsewhere(file, found)
        or _may_mean_another_folder_by_its_variable(file, found)
        or _may_start_from_a_folder_above(file, found)
        or _is_listed_for_a_folder_outside(file, found)
        or _may_be_found_where_it_is_used(file, found)
    )


def _may_be_installed_at_the_start(file: File, found: Resolved) -> str:
    """Its folder holds nothing but a script that sets things up, and that runs first."""
    reference, resolution = found
    starting = file.doc.data.root.get("hooks", "SessionStart")
    if reference.form != "hook" or not starting or starting.span.holds(reference.span.start):
        return ""
    beside = list(file.view.listing(paths.parent(resolution.expected)))
    if len(beside) != 1:
        return ""
    is_an_installer = re.search(_INSTALLS, beside[0]) and beside[0] in starting.span.of(file.text)
    return "the SessionStart hook may install it" if is_an_installer else ""


def _is_in_a_tools_block(file: File, found: Resolved) -> str:
    is_boilerplate = is_a_tools_boilerplate(file.doc, found.reference.span)
    return "a tool writes this block into every project" if is_boilerplate else ""


def _may_show_how_to_write_a_skill(file: File, found: Resolved) -> str:
    """A guide quotes what a skill might say, or only mentions such a path, and no file of that name is near."""
    reference, resolution = found
    has_a_prefix = resolution.base and resolution.base.prefix
    if file.role.skill is None or resolution.guesses.candidates or has_a_prefix:
        return ""
    is_sample = _is_quoted(file, found) or (_is_about_skills(file) and _is_only_mentioned(file, reference))
    return "it may be a sample of what a skill says" if is_sample else ""


def _is_only_mentioned(file: File, reference: Reference) -> bool:
    if reference.kind != "path" or says_see(file.doc, reference):
        return False
    return intent_of(file.doc, reference) not in ("read", "run")


def _is_quoted(file: File, found: Resolved) -> bool:
    """It stands in a sentence in quotation marks, and not in a command's argument."""
    span = found.reference.span
    line = file.doc.lines.line_at(span.start)
    opener = file.text.rfind('"', line.start, span.start)
    if opener < 0 or found.reference.zone == "fence" or file.text.find('"', span.end, line.end) < 0:
        return False
    starts_a_sentence = file.text[opener + 1].isupper() and " " in file.text[opener : span.start]
    return starts_a_sentence and (opener == line.start or file.text[opener - 1].isspace())


@once_a_check
def _is_about_skills(file: File) -> bool:
    return len(re.findall(ANY_SKILLS_FILE, file.text)) >= _FEWEST_MENTIONS_OF_A_GUIDE


def _may_mean_another_folder_by_its_variable(file: File, found: Resolved) -> str:
    """The skill has the file, and the text computes the variable or writes the skill's name after it."""
    reference, resolution = found
    prefix = resolution.base.prefix if resolution.base else ""
    variable = re.search(r"[\w-]+", prefix)
    is_here = any(paths.name(each) == paths.name(reference.target) for each in resolution.guesses.candidates)
    if not variable or variable[0].startswith("CLAUDE_") or not is_here:
        return ""
    is_computed = any(f"{variable[0]}={start}" in file.text for start in ("$(", '"$('))
    is_above_the_skill = reference.target.startswith(f"{prefix}{paths.name(file.role.skill or '')}/")
    return f"{variable[0]} may stand for another folder" if is_computed or is_above_the_skill else ""


def _may_start_from_a_folder_above(file: File, found: Resolved) -> str:
    """A page deep in `references/` writes the paths of its neighbours from there."""
    skill, written = file.role.skill, found.reference.target
    if skill is None or written.startswith("."):
        return ""
    between = (folder for folder in paths.ancestors(file.path) if paths.is_within(folder, skill))
    home = next((folder for folder in between if file.view.is_file(paths.child(folder, written))), None)
    return f"it is there if it starts from {home}" if home else ""


def _may_be_a_sites_asset(file: File, found: Resolved) -> str:
    """Sites and apps have an `assets/` too, with a folder for each kind."""
    written = found.reference.target
    has_moved = any(
        each.endswith(written.removeprefix("assets")) for each in found.resolution.guesses.candidates
    )
    is_of_a_site = re.match(_OF_A_SITE, written) and not has_moved
    has_assets = file.view.is_folder(paths.child(file.role.skill or "", "assets"))
    return "it may be another project's file" if is_of_a_site and not has_assets else ""


def _may_be_found_where_it_is_used(file: File, found: Resolved) -> str:
    """Only a skill surely has a folder of its own, and only once it is installed."""
    reference, resolution = found
    if not resolution.base or resolution.base.prefix or not (folder := own_folder_of(reference.target)):
        return ""
    holders = folders_holding(file.view, reference.target.removeprefix("./"))
    if file.role.skill is None:
        has_the_folder = file.view.is_folder(paths.child(resolution.base.folder, folder))
        has_such_files = has_the_folder or holders or resolution.guesses.candidates
        return "it may belong to a skill from elsewhere" if file.role.in_plugin and not has_such_files else ""
    homes = [each for each in holders if not file.view.is_file(f"{each}/SKILL.md")]
    is_elsewhere = homes and not file.role.is_loaded and not resolution.guesses.is_sure
    return f"it is there if the skill is used in {homes[0]}" if is_elsewhere else ""


def _is_listed_for_a_folder_outside(file: File, found: Resolved) -> str:
    reference, resolution = found
    if (resolution.base and resolution.base.prefix) or reference.target.startswith("references/"):
        return ""
    lead = lead_in(file.doc, reference.span.start)
    is_outside = re.search(_OUTSIDE_FOLDER, lead) and not resolution.guesses.candidates
    return "it may lie in the folder that its list is about" if is_outside else ""


def _may_be_an_agents_note(file: File, found: Resolved) -> str:
    if file.kind is Kind.MEMORY or found.resolution.guesses.is_sure:
        return ""
    return "an agent may write it as it works" if re.search(_AGENTS_NOTES, found.resolution.expected) else ""


def _is_memory_to_install(file: File, found: Resolved) -> str:
    if found.resolution.miss is Miss.MISSING and found.resolution.guesses.candidates:
        return ""
    is_kept_aside = file.kind is Kind.MEMORY and "/" in file.path and file.role.host_folder is None
    is_for_users = is_kept_aside and (has_installer(file.view) or bool(file.role.plugin))
    return "it may be there once this file is installed" if is_for_users else ""


def _is_in_a_copy(file: File) -> str:
    is_exported_rule = file.kind is Kind.RULE and file.path.endswith(".mdc") and not file.role.is_loaded
    is_translated = not file.role.is_loaded and re.search(_TRANSLATIONS, file.path)
    is_a_copy = file.role.is_unloaded_copy or is_exported_rule or is_translated
    return "no host loads this copy from here" if is_a_copy else ""


@once_a_check
def _is_a_copied_page(file: File) -> bool:
    """It has several links to files, and none is here or anywhere near."""
    if file.kind not in PARTS and not (file.kind is Kind.RULE and file.doc.line_count > _LINES_OF_A_MANUAL):
        return False
    links = [each for each in file.references if each.reference.kind == "link" and each.reference.target]
    if any(each.resolution.target or each.resolution.guesses.candidates for each in links):
        return False
    return len({each.reference.target for each in links if each.resolution.miss}) >= _FEWEST_OF_A_COPIED_PAGE


def _is_built_into_a_plugin(file: File, found: Resolved) -> str:
    """A source tree uses the plugin's variable, and another folder holds the file."""
    base = found.resolution.base
    if not base or not base.prefix or base.origin is not Origin.PLUGIN or file.role.in_plugin:
        return ""
    rest = found.reference.target[len(base.prefix) :]
    return (
        "it may be there once the plugin is built" if "/" in rest and folders_holding(file.view, rest) else ""
    )


def _is_written_for_its_installed_place(file: File, found: Resolved) -> str:
    """A source collection's installer may put a shared folder beside its skills."""
    start = re.match(_BESIDE_THE_SKILL, found.reference.target)
    if file.role.is_loaded or file.kind is not Kind.SKILL or not start:
        return ""
    alike = {
        reference.target
        for reference, resolution in file.references
        if reference.target.startswith(start[0]) and resolution.miss and resolution.guesses.candidates
    }
    return "it may be there once the skill is installed" if len(alike) >= _FEWEST_OF_A_LAYOUT else ""


def _may_be_the_users(file: File, found: Resolved) -> str:
    """With no file like it here, only its place or a "see" says that it ships with the skill."""
    (reference, resolution), role = found, file.role
    if not resolution.base or any(not _is_a_template(each) for each in resolution.guesses.candidates):
        return ""
    if resolution.base.origin is Origin.INSTALLED_SKILL:
        is_doubtful = role.in_plugin and resolution.base.folder != role.skill and reference.target[0] in ".~"
    elif reference.target.startswith("../"):
        is_doubtful = not file.view.is_folder(paths.parent(resolution.expected)) and not (
            reference.target.endswith("/SKILL.md") or paths.is_within(resolution.expected, role.skill or "")
        )
    else:
        is_own_document = reference.target.startswith("references/") and paths.is_markdown(reference.target)
        is_evident = is_own_document or resolution.base.prefix or reference.zone == "fence"
        is_pointed_to = says_see(file.doc, reference) and not resolution.guesses.candidates
        is_doubtful = file.kind in PARTS and not is_evident and not is_pointed_to
    return "it may be another project's file" if is_doubtful else ""


def _is_a_template(path: str) -> bool:
    """A namesake there is what gets copied to the written place."""
    return not SAMPLE_FOLDERS.isdisjoint(path.split("/"))


def _may_start_elsewhere(file: File, found: Resolved) -> str:
    """Notes on code quote its imports, and any project has a dot-file or a common name further up."""
    written, start = found.reference.target, found.reference.span.start
    if re.search(_MAKES_A_SYMLINK, file.text[file.doc.lines.line_at(start).start : start]):
        return "a symlink's target starts from the link's folder"
    if not written.startswith("../"):
        return ""
    if paths.is_markdown(written):
        is_doubtful = written.lstrip("./") == "README.md" and file.role.skill is not None
    else:
        is_common = is_common_name(paths.name(written)) or bool(re.search(r"/\.\w", written))
        # As a package's configuration names that of its monorepo.
        is_bare = written.startswith("../../") and "/" not in written.lstrip("./")
        is_doubtful = is_common or is_bare or file.kind in (Kind.MEMORY, Kind.RULE)
    return "it may be written from another folder" if is_doubtful else ""
