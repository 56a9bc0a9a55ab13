"""The files of an AgenticWorkflow project, and what its state file records.

Other tools also write `state.json` and `workflow.md`, so a name alone never makes a file one of these.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from skill_lsp.db.view import View, remembered
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind, declare_kind
from skill_lsp.syntax.data.nodes import EMPTY_MAP, Node

WORKFLOW_KIND = declare_kind("workflow")
STATE_KIND = declare_kind("workflow state")
LOG_KIND = declare_kind("workflow log")
OUTPUT_KIND = declare_kind("workflow output")
KNOWLEDGE_KIND = declare_kind("domain knowledge")

STATE_NAMES = ("state.yaml", "state.yml", "state.json")
WORKFLOW_NAME = "workflow.md"
KNOWLEDGE_NAME = "domain-knowledge.yaml"
GATES = ("verification", "pacs", "review")

_LOG_NAMES = {
    "verification-logs": r"verify",
    "pacs-logs": r"(?:[\w-]+-)?pacs",
    "review-logs": r"review",
    "diagnosis-logs": r"(verification|pacs|review)(?:-.*)?",
    "autopilot-logs": r"decision",
}
RUN_TIME_NAMES = (*STATE_NAMES, *_LOG_NAMES)
"""A run writes these, so git is often told to ignore them."""
_USUAL_WORKFLOW_PLACES = (WORKFLOW_NAME, f"prompt/{WORKFLOW_NAME}")


class Log(NamedTuple):
    project: str
    type: str
    """Its folder, without `-logs`."""
    step: int
    gate: str
    """For a diagnosis, the gate that failed. Otherwise its type."""


class Recorded(NamedTuple):
    """One entry of the state's `outputs`."""

    step: int
    suffix: str
    key: Node
    value: Node
    path: str | None
    """None where the value is no path in the workspace."""

    @property
    def is_translation(self) -> bool:
        return self.suffix.rpartition("-")[2] == "ko"


class State(NamedTuple):
    path: str
    project: str
    fields: Node
    """What lies under `workflow:`, or the whole of a flat file."""
    outputs: list[Recorded]
    by_step: dict[int, dict[str, Recorded]]
    """Then by suffix."""
    is_readable: bool

    def output(self, step: int, suffix: str = "") -> Recorded | None:
        return self.by_step.get(step, {}).get(suffix)


class Output(NamedTuple):
    project: str
    step: int
    suffix: str
    """That of its key, or for a translation that of its source's."""
    is_translation: bool


def workflow_kind(view: View, path: str) -> Kind | None:
    folder, _, name = path.rpartition("/")
    if name in STATE_NAMES and state_path(view, project_of_state(path)) == path:
        return STATE_KIND
    if name.lower() == WORKFLOW_NAME and _is_workflow(view, path):
        return WORKFLOW_KIND
    if name == KNOWLEDGE_NAME and (state_path(view, folder) or _shows_a_run(view, folder)):
        return KNOWLEDGE_KIND
    if folder.endswith("-logs") and log_at(path):
        return LOG_KIND
    named = _named_by_states(view).get(path)
    return OUTPUT_KIND if isinstance(named, Output) else named


def log_at(path: str) -> Log | None:
    folder, _, name = path.rpartition("/")
    ending = _LOG_NAMES.get(paths.name(folder))
    if not ending or not (match := re.fullmatch(rf"step-([0-9]{{1,6}})-{ending}\.md", name)):
        return None
    log_type = paths.name(folder).removesuffix("-logs")
    return Log(paths.parent(folder), log_type, int(match[1]), match[2] if match.lastindex == 2 else log_type)


@remembered
def logs_in(view: View, project: str) -> dict[str, Log]:
    """By path, in order of name."""
    folders = (paths.child(project, name) for name in _LOG_NAMES)
    found = (f"{folder}/{name}" for folder in folders for name in sorted(view.listing(folder)))
    return {path: log for path in found if (log := log_at(path))}


def output_at(view: View, path: str) -> Output | None:
    named = _named_by_states(view).get(path)
    return named if isinstance(named, Output) else None


def project_around(view: View, path: str) -> str | None:
    """The nearest folder above a file that has a state file."""
    return next((folder for folder in paths.ancestors(path) if state_path(view, folder)), None)


@remembered
def workflow_path(view: View, project: str) -> str | None:
    """The project's workflow: in a usual place, else the only one below it."""
    for place in _USUAL_WORKFLOW_PLACES:
        if view.is_file(path := paths.child(project, place)) and _is_workflow(view, path):
            return path
    own = (path for path in view.named(WORKFLOW_NAME) if project_around(view, path) == project)
    found = [path for path in own if _reads_as_workflow(view, path)]
    return found[0] if len(found) == 1 else None


def _is_workflow(view: View, path: str) -> bool:
    if _reads_as_workflow(view, path):
        return True
    project = project_around(view, path)
    return project is not None and paths.relative(path, project).lower() in _USUAL_WORKFLOW_PLACES


@remembered
def _reads_as_workflow(view: View, path: str) -> bool:
    """Many documents have these three stages. It takes the convention's section, or its steps as well."""
    document = view.document(path)
    text = document.text.lower()
    has_agents = "@" in text and re.search(r"^[ \t]{0,8}[-*+] [*_ ]{0,4}agent[*_: `]{1,8}@", text, re.M)
    if not has_agents and "inherited dna" not in text:
        return False
    outline = " ".join(heading.text.lower() for heading in document.headings if heading.level <= 2)
    stages = sum(stage in outline for stage in ("research", "planning", "implementation"))
    return "inherited dna" in outline or bool(has_agents and stages >= 2)


def _shows_a_run(view: View, project: str) -> bool:
    places = (paths.child(project, place) for place in _USUAL_WORKFLOW_PLACES)
    return bool(logs_in(view, project)) or any(_reads_as_workflow(view, path) for path in places)


def project_of_state(path: str) -> str:
    folder = paths.parent(path)
    return paths.parent(folder) if paths.name(folder) == ".claude" else folder


@remembered
def state_path(view: View, project: str) -> str | None:
    """The first that exists, as upstream reads them."""
    for folder in (".claude/", ""):
        for name in STATE_NAMES:
            path = paths.child(project, folder + name)
            if view.is_file(path) and _is_state(view, project, path, in_host_folder=bool(folder)):
                return path
    return None


def _is_state(view: View, project: str, path: str, in_host_folder: bool) -> bool:
    if not (in_host_folder or view.is_folder(paths.child(project, ".claude")) or _shows_a_run(view, project)):
        return False
    text = view.document(path).text
    if "current_step" in text:
        own_words = r"\b(?:auto_approved_steps|pacs|parent_genome|step-\d+)[\"']?:"
        is_nested = in_host_folder and re.search(r"^workflow:[ \t]*(?:#.*)?$|\"workflow\": ?\{", text, re.M)
        if re.search(own_words, text) or (is_nested and re.search(r"\boutputs\"?:", text)):
            return True
    # Beside a workflow or its logs, even a file that is cut short is the state.
    return (in_host_folder or "current_step" in text) and _shows_a_run(view, project)


@remembered
def state_of(view: View, project: str) -> State | None:
    if (path := state_path(view, project)) is None:
        return None
    document = view.document(path)
    root, fault = document.data
    nested = root.get("workflow")
    # In the flat layout, `workflow` may hold the name.
    fields = nested if nested and (nested.type == "map" or not root.pair("current_step")) else root
    if fault or document.source.fault or fields.type != "map":
        return State(path, project, EMPTY_MAP, [], {}, is_readable=False)
    by_step: dict[int, dict[str, Recorded]] = {}
    for key, value in (fields.get("outputs") or root.get("outputs") or EMPTY_MAP).pairs:
        if match := re.fullmatch(r"step-([0-9]{1,6})(?:-(.+))?", key.text):
            entry = Recorded(int(match[1]), match[2] or "", key, value, path_in(project, value))
            by_step.setdefault(entry.step, {})[entry.suffix] = entry
    outputs = [entry for entries in by_step.values() for entry in entries.values()]
    return State(path, project, fields, outputs, by_step, is_readable=True)


def path_in(project: str, value: Node | None) -> str | None:
    """Where a value of the state leads. Notes such as "approved", addresses and patterns lead nowhere."""
    if value is None or value.type != "string" or len(value.text) > 500:
        return None
    written = value.text.replace("\\", "/")
    if re.search(r"^[/~]|[:*{}<>$,\n\0]|\s\(", written) or not re.search(r"/|\.\w+$", written):
        return None
    return None if written.lower() == "n/a" else paths.join(project, written)


def knowledge_path(view: View, project: str) -> str:
    state = state_of(view, project)
    named = path_in(project, state.fields.get("domain_knowledge", "file")) if state else None
    return named or paths.child(project, KNOWLEDGE_NAME)


def translation_of(view: View, state: State, source: Recorded) -> str | None:
    """By its own key, else beside the source, else in `translations/`."""
    if own := state.output(source.step, f"{source.suffix}-ko".lstrip("-")):
        return own.path if own.path and view.is_file(own.path) else None
    if source.path and view.is_file(
        sibling := source.path.removesuffix(paths.suffix(source.path)) + ".ko.md"
    ):
        return sibling
    return None if source.suffix else _gathered_translations(view, state.project).get(source.step)


@remembered
def _gathered_translations(view: View, project: str) -> dict[int, str]:
    folder = paths.child(project, "translations")
    names = sorted(view.listing(folder), reverse=True)
    matches = (re.fullmatch(r"step-([0-9]{1,6})(?![0-9]).*\.ko\.md", name) for name in names)
    return {int(match[1]): f"{folder}/{match[0]}" for match in matches if match}


@remembered
def _named_by_states(view: View) -> dict[str, Output | Kind]:
    """One answer for the workspace, so that a file costs one look-up where there is no workflow."""
    projects = {project_of_state(path) for name in STATE_NAMES for path in view.named(name)}
    named: dict[str, Output | Kind] = {}
    # The root's `.claude/` may be git-ignored, and is then not among the files found by name.
    for project in sorted(projects | ({""} if view.is_folder(".claude") else set())):
        if not (state := state_of(view, project)):
            continue
        for entry in state.outputs:
            suffix = entry.suffix[:-3] if entry.is_translation else entry.suffix
            found = [(entry.path, entry.is_translation)]
            found += [] if entry.is_translation else [(translation_of(view, state, entry), True)]
            for path, is_translation in found:
                if path and paths.is_markdown(path):
                    # A file that several steps revise is held to the last of them.
                    earlier = named.get(path)
                    if not isinstance(earlier, Output) or earlier.step < entry.step:
                        named[path] = Output(project, entry.step, suffix, is_translation)
        if (knowledge := knowledge_path(view, project)).endswith((".yaml", ".yml", ".json")):
            named[knowledge] = KNOWLEDGE_KIND
    return named
