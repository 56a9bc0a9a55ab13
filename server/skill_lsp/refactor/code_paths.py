"""Respelling the paths in commands, diagrams and code spans. One that cannot be kept right is left as it is."""

from __future__ import annotations

import re

from skill_lsp.index.roles import role_of
from skill_lsp.model import paths
from skill_lsp.refactor.trial import Trial
from skill_lsp.resolve.missing_path import SCRIPT_SUFFIXES
from skill_lsp.resolve.resolution import Base, Origin
from skill_lsp.resolve.resolver import Resolved
from skill_lsp.syntax.code_scan import PLAIN_PATH, code_scan
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.markdown.commands import Command
from skill_lsp.syntax.markdown.references import Reference

CODE_FORMS = ("span", "command", "diagram")
_SPECIAL_TO_A_SHELL = r"[^\w./@+,%:=-]"


def update_code_path(trial: Trial, path: str, found: Resolved, base: Base) -> None:
    reference = found.reference
    goal = trial.moved(base.follow(reference.target) or "")
    start = _start_afterwards(trial, path, base, goal)
    if start.follow(reference.target) == goal:
        return
    written = start.spell(goal, reference.target)
    if reference.form == "diagram":
        if written.count("/") != reference.target.count("/") or written.startswith("../"):
            return  # It belongs on another branch.
    elif command := command_around(trial.before.document(path), reference):
        write_word(trial, path, command, reference, written)
        return
    if PLAIN_PATH.fullmatch(written):
        trial.replace(path, reference.target_span, written)


def _start_afterwards(trial: Trial, path: str, base: Base, goal: str) -> Base:
    carried = base._replace(folder=trial.moved(base.folder))
    if base.origin not in (Origin.FILE, Origin.PACKAGE):
        return carried
    moved = trial.moved(path)
    if paths.is_within(goal, carried.folder) and paths.is_within(moved, carried.folder):
        return carried
    # A reader tries the file's folder first, then those around it.
    holder = next(folder for folder in paths.ancestors(moved) if paths.is_within(goal, folder))
    project = role_of(trial.after, moved).project
    return Base(Origin.PROJECT, holder if holder == project else "")


def command_around(document: Document, reference: Reference) -> Command | None:
    """None also for a line of a listing, which only starts with a path."""
    if reference.kind != "path" or reference.zone not in ("fence", "code"):
        return None
    command = code_scan(document).command_of.get(reference.span.start)
    if not command or command.is_shell or command.words[0].span.start != reference.span.start:
        return command
    is_run = reference.target.endswith(SCRIPT_SUFFIXES) or reference.target.startswith("./")
    return command if is_run else None


def write_word(trial: Trial, path: str, command: Command, reference: Reference, written: str) -> None:
    """So that a shell still takes it for one word, and for that path."""
    text, span = trial.before.document(path).text, reference.target_span
    is_program = command.words[0].span.start == span.start
    if (is_program and "/" not in written) or written.startswith("-"):
        written = f"./{written}"
    special = _special_in(written)
    quote = text[span.start - 1] if text[span.start - 1] in "'\"" else ""
    if not special or special == _special_in(span.of(text)):
        trial.replace(path, span, written)
    elif re.search(r"""['"`\\|\n]""", written) or _special_in(span.of(text)):
        return  # Quotes would not hold it, or would switch off a variable or a pattern.
    elif not quote:
        trial.replace(path, span, f'"{written}"' if set(special) == {" "} else f"'{written}'")
    elif quote == "'" or not re.search("[$!]", written):
        trial.replace(path, span, written)


def _special_in(written: str) -> list[str]:
    return re.findall(_SPECIAL_TO_A_SHELL, written)
