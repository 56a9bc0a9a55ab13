"""Respelling the paths in commands, diagrams and code spans. One that cannot be kept right is left as it is."""

from __future__ import annotations

import re

from skill_lsp.index.roles import role_of
from skill_lsp.model import paths
from skill_lsp.model.text import Span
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
_HAND_THEIR_WORDS_TO_A_SHELL = ("ssh", "eval", "watch", "su", "parallel", "tmux", "trap")
_SHELL_WITH_A_SCRIPT = r"(?i)(?:^|[ /])(?:\w*sh|cmd)(?:\.exe)? (?:\S+ )*?(?:-\w*c|/c|-command) "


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
    elif _is_split_again(command, span):
        return
    elif not quote:
        trial.replace(path, span, f'"{written}"' if set(special) == {" "} else f"'{written}'")
    elif quote == "'" or not re.search("[$!]", written):
        trial.replace(path, span, written)


def _is_split_again(command: Command, path: Span) -> bool:
    """A second shell takes the quotes for gone: `ssh host cat "a b"`, `sh -c "a b"`."""
    *before, word = (each for each in command.words if each.span.start <= path.start)
    if " " in word.text or any(each.text in _HAND_THEIR_WORDS_TO_A_SHELL for each in before):
        return True
    return bool(re.search(_SHELL_WITH_A_SCRIPT, "".join(f"{each.text} " for each in before)))


def would_break_code(document: Document, reference: Reference, written: str) -> bool:
    """For a path that is no word of a command, as in `FOO=path`. Nobody can tell which quotes would hold it."""
    if reference.kind != "path" or reference.zone not in ("fence", "code"):
        return False
    start, end = reference.span
    opening, closing = document.text[max(start - 2, 0) : start], document.text[end : end + 1]
    if reference.zone == "code" and opening[-1:] == closing == "`" and opening != "!`":
        return False  # A code span of its own, which no host runs.
    added = set(_special_in(re.sub(r"^\$\{\w+\}/", "", written))) - set(_special_in(document.text[start:end]))
    return bool(added)


def _special_in(written: str) -> list[str]:
    return re.findall(_SPECIAL_TO_A_SHELL, written)
