"""Renaming in a `Sandbox`. In a text, ‸ marks the cursor."""

from skill_lsp.ide.rename import follow_moves, rename
from skill_lsp.ide.subjects import subject_at
from skill_lsp.model.edits import apply_edits
from skill_lsp.refactor.moves import moved_path
from support.workspaces import Sandbox


def at_cursor(files, **settings):
    """The workspace, and what the cursor is on."""
    sandbox = Sandbox({path: text.replace("‸", "") for path, text in files.items()}, "REF", **settings)
    (path,) = (path for path, text in files.items() if "‸" in text)
    return sandbox, subject_at(sandbox.view, path, files[path].replace("\r\n", "\n").index("‸"))


def applied(sandbox, edits, moves):
    """Every file's text once an editor has made the edits and then the moves."""
    return {
        moved_path(path, moves): apply_edits(sandbox.overlay.read(path), edits.get(path, ())).raw
        for path in sandbox.texts()
    }


def renamed(files, new_name, **settings):
    sandbox, subject = at_cursor(files, **settings)
    return applied(sandbox, *rename(sandbox.view, subject, new_name))


def moved(files, moves):
    sandbox = Sandbox(files, "REF")
    return applied(sandbox, follow_moves(sandbox.view, moves).edits, moves)


def prompt(name, body=""):
    return f"---\nname: {name}\ndescription: Does one thing.\n---\n{body}"
