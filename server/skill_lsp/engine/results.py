"""All that is reported on one file: what its rules find, and what crashed on it."""

from __future__ import annotations

from skill_lsp.db.stages import NotIndexedError
from skill_lsp.db.view import View
from skill_lsp.engine.checking import CRASH_RULE, Result, check_file, describe_crash, findings_on_path
from skill_lsp.engine.indexing import crashes_of
from skill_lsp.model import globs
from skill_lsp.model.kinds import Kind
from skill_lsp.rules.api import File


def results_of(view: View, path: str) -> list[Result]:
    if globs.compiled(view.settings.exclude).cover(path):
        return []
    crashes, results = crashes_of(view, path), []
    try:
        file = File(view, path)
        if file.kind is not Kind.OTHER and view.is_file(path):
            results = check_file(file)
    except NotIndexedError:
        return []
    except Exception as error:
        crashes.append(f"{describe_crash('Checking', error)}: {error}")
    crash_findings = findings_on_path(view.settings, CRASH_RULE, path, crashes)
    return [Result(finding, ()) for finding in crash_findings] + results
