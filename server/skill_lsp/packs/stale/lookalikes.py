"""Absent paths that are no fault. Each test gives its reason, worded to follow "because"."""

from __future__ import annotations

import re

from skill_lsp.index.territory import is_in_absent_submodule
from skill_lsp.model import globs, paths
from skill_lsp.packs.stale.survey import Survey
from skill_lsp.packs.stale.wording import is_said_to_be_absent, is_said_to_be_made
from skill_lsp.repo.elsewhere import ending_in
from skill_lsp.repo.whereabouts import in_other_languages, topmost_absent
from skill_lsp.resolve.bases import entered_folders
from skill_lsp.resolve.misses import may_be_generated, reads_as_placeholder
from skill_lsp.rules.api import File
from skill_lsp.syntax.intent import intent_of, words_around
from skill_lsp.syntax.markdown.commands import Command
from skill_lsp.syntax.markdown.references import Reference

_STAND_IN = r"""(?x)
    (?:^|[/_.-]) (?: [Mm]y | [Yy]our | [Nn]ew | [Ss]ome | [Ff]oo | Xx+ ) (?: [A-Z_.-] | / | $ )
  | (?:^|[/_.-]) (?: MY | YOUR ) [_-] | (?:^|/) (?: my | your | changed ) -? (?: package | pkg | module ) $
  | (?:^|/) (?: \w+_ )? (?: my | new | your ) [a-z]+ (?:_test)? \.
  | (?:^|[/_-]) (?: [Ee]xample | [Ss]ample | [Ss]pecific | [Ss]omething | [Ww]hatever ) (?: [A-Z_./-] | $ )
  | (?:^|/) (?: task | file | item | step | feature | story | test | page ) [-_]? 0* [123] \.
  | [_-](?:name\b|file\.) | [a-z]Name(?![a-z]) | (?:^|/) \(\w+\)\.
  | XX | \dX_ | xx | NN | YY(?:YY|MM) | (?:^|/) \d{6,8}-\d{4}- | abc | 123
  | [_-][XYN][./] | (?:^|/) ba[rz]\. | (?:^|[/_-]) [A-Z]*(?:NAME|SLUG) \b
  | \bv?x\.y | \.x\b | \b[xyz]\. | /[xyz](?:/|$) | (?:\b|test_)(?:feature|module|component)\."""
_LOCAL_OR_BUILT = r"""(?ix)
    (?:^|/) [._]? (?: git | node_modules | dist | build | out | outputs? | target | coverage | tmp | temp | cache | logs?
                  | venv | vendor | gen | generated | uploads | backups? | artifacts | reports | results | bin | obj
                  | next | worktrees | archive | screenshots ) (?:/|$)
  | (?:^|/) \.env (?! .* (?:example|sample|template) ) | \.local\b | google-?services?[.-]
  | (?:credentials|secrets?)\.(?:json|ya?ml) | \.(?:log|db|sqlite3?|lock|pem|key|bak|pid)$"""
_AGENTS_NOTES = r"(?:^|/)\.\w+/(?:(?:agent-)?memory|sessions)/"
_RECORDS_OF_RUNS = r"(?:^|/)(?:reports|screenshots|logs|outputs)/(?:.*/)?[^/]*\.(?:md|png|jpe?g|pdf)$"
_JVM_BUILD_FILES = ("build.gradle", "build.gradle.kts", "pom.xml")
_LONGEST_NAME = 255
_SEVERAL = 3
_SLASH_COMMAND = r"/[\w:-]+"
_MAKE_FILES = ("mkdir", "touch", "tee", "ln")
_NEED_NO_FILE = ("rm", "git", "echo", "curl", "wget", "docker", "ssh", "test", "[")
_MAY_FAIL = r"2> ?/dev/null|\|\| *true\b"
_COPIES = ("cp", "mv", "copy", "rsync", "scp")
_WRITES_TO = (
    r"-o|-O|--?(?:out|dest|target|save|log|report|export|write|template|example)\S*|init|new|create|add"
)


def why_not_stale(survey: Survey, reference: Reference, expected: str) -> str:
    file = survey.file
    return (
        _is_no_real_path(file, reference, expected)
        or why_made_elsewhere(file, expected, reference.target.removeprefix("./"))
        or _is_not_read_by_its_command(survey, reference)
        or _is_disowned(file, reference)
        or _is_in_another_repository(survey, reference)
    )


def _is_no_real_path(file: File, reference: Reference, expected: str) -> str:
    written = reference.target
    absent = topmost_absent(file.view, expected)
    unknown = expected[len(paths.parent(absent)) :][-len(written) - 1 :]
    lacks_a_number = file.text.startswith("##", reference.span.end)
    if reads_as_placeholder(unknown) or re.search(_STAND_IN, unknown) or lacks_a_number:
        return "it reads as a placeholder"
    if paths.name(expected) in file.view.listing(paths.parent(expected)):
        return "it is a symlink, whose target may be installed later"
    if re.search(r"\.\w{2,4}/\.?\w{2,4}$", written) and file.view.is_file(paths.parent(expected)):
        return "it names two files, by their two extensions"
    if _lists_folders(file, written):
        return "it lists several folders, with slashes between them"
    if file.text.startswith("(", reference.span.end):
        return "it names a function"
    if written.startswith(".") and written.rstrip("/").count("/") == 1 and f"~/{written}" in file.text:
        return "it is a place where any project may keep a tool's files, as the home folder may"
    if _is_short_for_an_entry(file, reference, expected):
        return "it is the start of a longer name that is there"
    if _is_a_package_in_its_module(file, expected):
        return "it names a module and a package in it, without the source folders between"
    if _has_its_timestamp_cut(file, expected):
        return "it is there, with more digits in its timestamp"
    if written.endswith("/") or not (others := in_other_languages(file.view, expected)):
        return ""
    suffix = paths.suffix(written)
    is_compiled_import = suffix == ".js" and "import" in words_around(file.doc, reference.span).lower()
    if not suffix or is_compiled_import or any(paths.stem(other) == paths.name(expected) for other in others):
        return "it names a module, as an import does"
    return "" if re.fullmatch(r"\.[a-z][a-z0-9]{0,4}", suffix) else "it names a member of a module"


def _lists_folders(file: File, written: str) -> bool:
    names = written.split("/")
    if len(names) < _SEVERAL or not all(names):
        return False
    homes = list(paths.ancestors(file.path))
    if any(file.view.is_folder(paths.child(home, "/".join(names[:2]))) for home in homes):
        return False
    return any(all(file.view.is_folder(paths.child(home, name)) for name in names) for home in homes)


def _is_short_for_an_entry(file: File, reference: Reference, expected: str) -> bool:
    """`adr/003` for `adr/003-queues.md`, or the first word of a name that has spaces."""
    name, following = paths.name(expected), file.text[reference.span.end : reference.span.end + _LONGEST_NAME]
    rests = (each[len(name) :] for each in file.view.listing(paths.parent(expected)) if each.startswith(name))
    return any(
        (name.isdigit() and rest[:1] in ("-", "_")) or (rest.startswith(" ") and following.startswith(rest))
        for rest in rests
    )


def _is_a_package_in_its_module(file: File, expected: str) -> bool:
    """`core/model` for `core/src/main/kotlin/com/kiln/model`."""
    module = paths.parent(topmost_absent(file.view, expected))
    if not any(file.view.is_file(paths.child(module, name)) for name in _JVM_BUILD_FILES):
        return False
    sources = rf"{re.escape(paths.child(module, 'src'))}/\w+/(?:java|kotlin|scala)/"
    found = ending_in(file.view, paths.relative(expected, module), file.path)
    return any(re.match(sources, path) for path in found)


def _has_its_timestamp_cut(file: File, expected: str) -> bool:
    parts = re.fullmatch(r"(\d{4,})(\D.*)", paths.name(expected))
    names = file.view.listing(paths.parent(expected)) if parts else ()
    return parts is not None and any(name.startswith(parts[1]) and name.endswith(parts[2]) for name in names)


def why_made_elsewhere(file: File, expected: str, written: str = "") -> str:
    view = file.view
    runtime_paths = globs.compiled(view.settings.runtime_paths)
    if runtime_paths.cover(expected) or runtime_paths.cover(written):
        return "it is listed under runtime-paths"
    # A folder that git would hold nothing of is not in a checkout.
    places = [place for place in (expected, paths.join("", written)) if place]
    inside = [f"{place}/file" for place in places if not paths.suffix(place)]
    if any(may_be_generated(view, path, file.path) for path in (*places, *inside)):
        return "git ignores it, so it may be generated"
    if is_in_absent_submodule(view, expected):
        return "it lies in a submodule that is not checked out"
    absent = topmost_absent(view, expected)
    holder = paths.parent(absent)
    if not paths.suffix(absent) and view.is_file(f"{absent}.meta"):
        return "Unity keeps a record of its folder, which git leaves out while it is empty"
    if re.search(_AGENTS_NOTES, expected):
        return "agents write there as they work"
    if re.search(_RECORDS_OF_RUNS, expected):
        return "runs leave their records there"
    if expected.startswith(".git/") or re.search(_LOCAL_OR_BUILT, expected[len(holder) :]):
        return "it looks like something that is built or kept locally"
    if not holder and absent != expected and ("." in absent or absent == view.root_name):
        return "it starts with a tool's folder, a web address or the project's own name"
    if holder and set(view.listing(holder)) <= {".gitkeep", ".keep", ".gitignore"}:
        return "its folder is empty: a submodule, or one that is filled later"
    if any(view.exists(f"{expected}.{ending}") for ending in ("example", "sample", "template", "dist", "in")):
        return "it is made from the template beside it"
    if view.exists(f"{expected.removesuffix(paths.suffix(expected))}.example{paths.suffix(expected)}"):
        return "it is made from the template beside it"
    return ""


def _is_not_read_by_its_command(survey: Survey, reference: Reference) -> str:
    command = survey.code.command_of.get(reference.span.start)
    if not command or reference.form == "diagram":
        return ""
    if re.fullmatch(_SLASH_COMMAND, command.program):
        return "it is a sample argument of a slash command"
    if command.within and not entered_folders(survey.file.view, survey.file.role, command.within):
        return "its command runs in a folder that is not here"
    if re.search(_MAY_FAIL, survey.file.doc.lines.line_at(reference.span.start).of(survey.file.text)):
        return "its command only looks whether it is there"
    return "its command does not need it to be here" if command.program in _NEED_NO_FILE else ""


def is_to_be_made(survey: Survey, reference: Reference) -> bool:
    command = survey.code.command_of.get(reference.span.start)
    if command and reference.form != "diagram" and _is_written_by(command, reference):
        return True
    return is_said_to_be_made(survey.file.doc, reference.span)


def _is_written_by(command: Command, reference: Reference) -> bool:
    words = command.words
    index = next(at for at, word in enumerate(words) if word.span.touches(reference.span.start))
    if words[index].is_redirected_to or command.program in _MAKE_FILES:
        return True
    if command.program in _COPIES:
        return index == len(words) - 1
    return any(re.fullmatch(_WRITES_TO, word.text) for word in words[max(1, index - 1) : index + 1])


def _is_in_another_repository(survey: Survey, reference: Reference) -> str:
    """The words around it name a folder that the file writes as a place, and that is nowhere here."""
    if not survey.other_places:
        return ""
    words = set(re.findall(r"[\w.-]*\w", words_around(survey.file.doc, reference.span)))
    others = survey.other_places - set(reference.target.split("/"))
    return "it is said to lie in a folder that is not here" if others & words else ""


def _is_disowned(file: File, reference: Reference) -> str:
    if is_said_to_be_absent(file.doc, reference.span):
        return "the text speaks of it as gone, forbidden or imagined"
    if reference.zone != "fence" and intent_of(file.doc, reference) in ("example", "optional", "create"):
        return "the text gives it as an example, as optional or as something to create"
    return ""
