"""Scripts, targets and paths, in the shell commands of a project's own instructions."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.ide.completion.targets import complete_path
from skill_lsp.model.source import from_text
from skill_lsp.repo.invocations import RUNNERS, reach_of
from skill_lsp.repo.scope import speaks_of_repository
from skill_lsp.rules.completion import Completions, Cursor, Item, fits
from skill_lsp.syntax.code_scan import TAKE_A_FOLDER, code_scan
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.markdown.commands import Command, Word

_REST_OF_WORD = "zzz"
"""It stands for what is not typed yet, so that there is a word, and one that no runner has built in."""


def complete_command(cursor: Cursor) -> Completions | None:
    if not speaks_of_repository(cursor.view, cursor.role) or not (command := _command_so_far(cursor)):
        return None
    *earlier, last = command.words
    typed = last.text.removesuffix(_REST_OF_WORD)
    if items := [item for item in _runnable(cursor, command) if fits(typed, item.label)]:
        return cursor.offer(typed, items)
    takes_a_folder = bool(earlier) and earlier[-1].text in TAKE_A_FOLDER
    is_path = "/" in typed and not typed.startswith(("/", "-")) and ":" not in typed
    if (takes_a_folder or is_path) and (earlier or command.is_shell):
        return complete_path(cursor, typed, command.within, only_folders=takes_a_folder)
    return None


def _command_so_far(cursor: Cursor) -> Command | None:
    """The one that ends at the cursor, with the `cd`s before it. Its code span may not be closed yet."""
    document = cursor.document
    if fence := next((each for each in document.fences if each.body.touches(cursor.offset)), None):
        start, closer = f"~~~~{fence.language}\n{document.text[fence.body.start : cursor.offset]}", "\n~~~~"
    elif cursor.before.count("`") % 2:
        start, closer = "`" + cursor.before.rpartition("`")[2], "`"
    else:
        return None
    draft = Document(from_text(start + _REST_OF_WORD + closer))
    end = len(start) + len(_REST_OF_WORD)
    return next((each for each in code_scan(draft).commands if each.words[-1].span.end == end), None)


def _runnable(cursor: Cursor, command: Command) -> Iterator[Item]:
    """Without the names that would start a built-in instead, as `test` does after `bun`."""
    if not (runner := RUNNERS.get(command.program)) or len(command.words) < 2:
        return
    *arguments, last = command.words[1:]

    def is_called(name: str) -> bool:
        word = Word(name, last.span)
        return any(call.name == word for call in runner.calls(command.program, [*arguments, word]))

    for call in runner.calls(command.program, command.words[1:]):
        if call.name != last:
            continue
        for manifest in reach_of(cursor.view, cursor.role, runner, command, call).likely:
            for name, definition in runner.offer(cursor.view, manifest).named.items():
                if is_called(name):
                    yield Item(name, "name", f"{definition.manifest}: {definition.body}".rstrip(": "))
