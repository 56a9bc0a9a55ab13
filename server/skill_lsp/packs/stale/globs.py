"""Rules that are scoped to files which the repository does not have."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import islice

from skill_lsp.index.territory import absent_submodules
from skill_lsp.loading.readers import reading_of
from skill_lsp.model import paths
from skill_lsp.model.edits import Edit, Fix
from skill_lsp.model.globs import compiled
from skill_lsp.model.kinds import Kind
from skill_lsp.model.spelling import Guesses
from skill_lsp.packs.stale.lookalikes import why_made_elsewhere
from skill_lsp.packs.stale.survey import PROVENANCE, is_held_to_the_code, is_unknown_to_history
from skill_lsp.repo.rule_globs import RuleGlob, first_match, matching_files, rule_globs
from skill_lsp.repo.whereabouts import whereabouts
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.rules.messages import did_you_mean

_PLACES_OF_ANOTHER_PROJECT = 3
_MOST_FILES_COMPARED = 200
_CODE = {"apps/planner/schedule.py": ""}


def _rule(glob: str) -> dict[str, str]:
    return {
        ".github/instructions/python.instructions.md": f'---\napplyTo: "{glob}"\n---\n\nStore temperatures in Celsius.\n'
    }


@rule(
    "ST-04",
    "stale-glob",
    kinds={Kind.RULE},
    severity="warning",
    fix="unsafe",
    applies=is_held_to_the_code,
    summary="None of a rule's globs matches a file, or one names a folder that is gone.",
    rationale="The host loads the rule only for files that match, so the code that it was written for goes without it.",
    remedy="Point the glob at where the files are now, or delete the rule.",
    provenance=PROVENANCE,
    bad=Example({**_rule("«apps/old/planner/**/*.py»"), **_CODE}, fixed=_rule("apps/planner/**/*.py")),
    good=Example({**_rule("apps/planner/**/*.py"), **_CODE}),
)
def stale_glob(file: File) -> Iterator[Problem]:
    globs = rule_globs(file.role, file.doc)
    unmatched = [glob for glob in globs if not first_match(file.view, file.role, glob.pattern)]
    judged = [glob for glob in unmatched if _can_be_judged(file, glob)]
    if not judged:
        return
    is_scoped = reading_of(file.view, file.host, file.path).trigger is not None
    is_dead = is_scoped and len(judged) == len(globs)
    gone = [glob for glob in judged if not file.view.exists(_place_of(file, glob))]
    guesses = {glob: _respellings(file, glob, _place_of(file, glob)) for glob in gone}
    moved = [glob for glob in gone if guesses[glob].candidates]
    traceless = [glob for glob in gone if glob not in moved and _may_have_been_here(file, glob)]
    for glob in moved:
        is_covered = _is_covered(file, glob, guesses[glob], globs)
        # A single name, such as `data/`, turns up somewhere in most repositories.
        is_particular = "/" in glob.fixed_part
        is_sure = (is_particular and not is_covered) or (is_dead and len(globs) == 1)
        if is_particular or not is_covered:
            yield _gone(file, glob, guesses[glob], is_dead, is_strong=is_scoped and is_sure)
    if not is_dead:
        # Beside globs that match, it is as often a spare or a plan.
        yield from (_gone(file, glob, guesses[glob], is_dead, is_strong=False) for glob in traceless)
    elif bare := next((glob for glob in judged if _lacks_its_asterisks(file, glob)), None):
        yield _bare_extension(bare)
    elif not gone:
        yield _dead(file, judged)
    elif not moved:
        glob = (traceless or gone)[0]
        # One for a tool's folder, such as `.github/workflows`, waits for that tool to be set up.
        waits_for_a_tool = re.fullmatch(r"\.github/workflows/?", glob.fixed_part)
        is_strong = not waits_for_a_tool and (bool(traceless) or _was_written_for_this_code(globs, gone))
        yield _gone(file, glob, guesses[glob], is_dead, is_strong and not _may_be_planned(file, gone))


def _may_be_planned(file: File, gone: list[RuleGlob]) -> bool:
    """No commit has had any of the places, as in a template for projects to come."""
    return all(is_unknown_to_history(file, _place_of(file, glob)) for glob in gone)


def _was_written_for_this_code(globs: list[RuleGlob], gone: list[RuleGlob]) -> bool:
    """A rule for many places, none of which has left a trace, is for other projects. `**/*.test.ts` may yet match."""
    return len(gone) < _PLACES_OF_ANOTHER_PROJECT and all(glob.fixed_part for glob in globs)


def _bare_extension(glob: RuleGlob) -> Problem:
    meant = f"**/*{glob.pattern.lstrip('/')}"
    message = f"{glob.pattern} matches only a file of just that name, so the rule is never loaded."
    fix = Fix(f"Change to {meant}", (Edit(glob.span, meant),), manual=True)
    return Problem(glob.span, message + did_you_mean(meant), (fix,))


def _lacks_its_asterisks(file: File, glob: RuleGlob) -> bool:
    """As `.py` does, where there are such files."""
    extension = re.fullmatch(r"/?(\.\w+)", glob.pattern)
    return extension is not None and bool(first_match(file.view, file.role, f"**/*{extension[1]}"))


def _is_covered(file: File, glob: RuleGlob, guesses: Guesses, globs: list[RuleGlob]) -> bool:
    """Another of the rule's globs takes in the new place, so nothing goes without the rule."""
    matches = (matching_files(file.view, file.role, pattern) for pattern in guesses.candidates)
    files = [path for each in matches for path in islice(each, _MOST_FILES_COMPARED)]
    others = compiled(tuple(each.pattern for each in globs if each != glob))
    return all(others.cover(paths.relative(path, file.role.project)) for path in files)


def _dead(file: File, globs: list[RuleGlob]) -> Problem:
    """With no folder in it, a glob may wait for the first file of its kind."""
    deeper = (glob for glob in globs if first_match(file.view, file.role, f"**/{glob.pattern}"))
    if glob := next((glob for glob in deeper if "/" not in glob.pattern), None):
        meant = f"**/{glob.pattern}"
        message = f"No file at the project's root matches {glob.pattern}, so the rule may never be loaded."
        fix = Fix(f"Change to {meant}", (Edit(glob.span, meant),), manual=True)
        return Problem(glob.span, message + did_you_mean(meant), (fix,), severity="info")
    glob = next((glob for glob in globs if glob.fixed_part), globs[0])
    subject = glob.pattern if len(globs) == 1 else "any of these globs"
    message = f"No file matches {subject}, so the rule is never loaded."
    return Problem(glob.span, message, severity=None if glob.fixed_part else "info")


def _place_of(file: File, glob: RuleGlob) -> str:
    return paths.join(file.role.project, glob.fixed_part) or ""


def _can_be_judged(file: File, glob: RuleGlob) -> bool:
    """Not prose, a placeholder or a way out of the project, and not for files that git leaves out."""
    if re.search(r"[\s<>$~\\()|\"']|\.\./|\{\{", glob.pattern):
        return False
    if _matches_from_the_workspace(file, glob) or _may_match_in_a_submodule(file, glob):
        return False
    if glob.fixed_part and file.view.is_file(f"{_place_of(file, glob)}/.gitkeep"):
        return False  # Its folder is filled later.
    sample = paths.child(
        file.role.project, re.sub(r"\*+", "file", glob.pattern).removeprefix("./").strip("/")
    )
    return not (
        glob.fixed_part and why_made_elsewhere(file, _place_of(file, glob))
    ) and not file.view.is_ignored(sample)


def _matches_from_the_workspace(file: File, glob: RuleGlob) -> bool:
    dialect = file.host.rule_globs
    if not (file.role.project and dialect and dialect.may_start_at_the_workspace):
        return False
    return first_match(file.view, file.role._replace(project=""), glob.pattern) is not None


def _may_match_in_a_submodule(file: File, glob: RuleGlob) -> bool:
    """Its first folder is one that is not checked out."""
    first = glob.pattern.removeprefix("./").partition("/")[0]
    folders = (paths.relative(each, file.role.project) for each in absent_submodules(file.view))
    return "/" in glob.pattern and any(fnmatchcase(folder.partition("/")[0], first) for folder in folders)


def _may_have_been_here(file: File, glob: RuleGlob) -> bool:
    """It names a folder inside one that exists."""
    is_inner_folder = glob.fixed_part != glob.pattern and "/" in glob.fixed_part
    return is_inner_folder and file.view.is_folder(paths.parent(_place_of(file, glob)))


def _gone(file: File, glob: RuleGlob, guesses: Guesses, is_dead: bool, is_strong: bool) -> Problem:
    place = _place_of(file, glob)
    consequence = "so the rule is never loaded" if is_dead else "so this glob matches nothing"
    fixes = tuple(
        Fix(f"Change to {meant}", (Edit(glob.span, meant),), manual=not (guesses.is_sure and is_strong))
        for meant in guesses.candidates
    )
    message = f"{place} does not exist, {consequence}.{did_you_mean(*guesses.candidates)}"
    return Problem(glob.span, message, fixes, severity=None if is_strong else "info")


def _respellings(file: File, glob: RuleGlob, place: str) -> Guesses:
    """Only those that would match a file."""
    found = whereabouts(file.view, place, file.path)
    folders = (paths.relative(path, file.role.project) for path in found.candidates)
    patterns = (
        glob.pattern.replace(glob.fixed_part, folder, 1)
        for folder in folders
        if re.fullmatch(r"[\w./-]+", folder)
    )
    working = tuple(pattern for pattern in patterns if first_match(file.view, file.role, pattern))
    return Guesses(working, found.is_sure and bool(working))
