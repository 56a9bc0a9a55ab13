"""References that work here and nowhere else."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.index.roles import role_of
from skill_lsp.model import paths
from skill_lsp.model.kinds import INVOCABLE, MANIFESTS, PROMPTS, Kind
from skill_lsp.model.text import Span
from skill_lsp.packs.core.samples import GUIDE, PLUGIN_DOCS, SKILL_SPEC, skill_text
from skill_lsp.resolve.resolution import Origin
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.syntax.intent import intent_of

_PLUGIN_SKILL = "orchard/skills/notes/SKILL.md"
_PLUGIN = {"orchard/.claude-plugin/plugin.json": '{"name": "orchard"}\n'}
_HOME_PATH = re.compile(r"(?:/Users/|/home/|\b[A-Z]:[\\/]+(?:Users[\\/]+)?)([\w.-]+)[\\/][\w./\\-]*\w")
_STAND_INS = re.compile(
    r"(?i)user(?:name)?|you|your.*|me|name|example|foo|alice|bob|jane|john|dev|node|runner|ubuntu|agent|vscode|linuxbrew|app|shared|claude|path|windows|temp|x+|\.+"
)
_MADE_UP = r"(?i)[\\/](?:foo|bar|some|other|example|(?:my|your)[\w-]*|\.\.\.)(?:[\\/]|$)|Users[\\/]+dev$"
_GIVES_AN_EXAMPLE = r"(?i)\be\.g\b|\bexample\b|\bsuch as\b|\b(?:like|not|never)\W*$|❌"
_BACKSLASHED = re.compile(r"[\w.-]+(?:\\[\w.-]+)+\.\w{1,4}\b")


@rule(
    "REF-11",
    "leaves-plugin",
    kinds=PROMPTS | {Kind.PLUGIN, Kind.HOOKS},
    severity="warning",
    applies=lambda file: file.role.in_plugin,
    summary="A reference leads out of its plugin. A link to a skill, command or agent there is an info.",
    rationale="Installing copies the plugin's folder alone, so the target is absent for everyone who installs it.",
    remedy="Move or copy the file into the plugin, symlink it there, or link to its web address.",
    provenance=PLUGIN_DOCS,
    bad=Example(
        {_PLUGIN_SKILL: skill_text("Follow [the guide](«../../../docs/guide.md»)."), **_PLUGIN, **GUIDE}
    ),
    good=Example(
        {
            _PLUGIN_SKILL: skill_text("Follow [the guide](../../guide.md)."),
            **_PLUGIN,
            "orchard/guide.md": "# Guide\n",
        }
    ),
)
def leaves_plugin(file: File) -> Iterator[Problem]:
    plugin = file.role.plugin or ""
    for reference, resolution in file.references:
        base = resolution.base
        if not (base and resolution.resolves and "../" in reference.target) or reference.form == "use":
            continue
        is_live = reference.zone in ("prose", "data") or (
            reference.zone == "code" and reference.kind == "path"
        )
        if (
            not is_live
            or base.origin is Origin.PROJECT
            or paths.is_within(base.follow(reference.target) or "", plugin)
        ):
            continue
        if reference.zone == "data" or intent_of(file.doc, reference) not in ("example", "optional"):
            message = f"{resolution.target or 'The root'} lies outside this plugin, so it is absent once that is installed."
            # Another plugin's skill or agent can still be asked for by its name.
            is_named = (
                reference.kind != "import" and role_of(file.view, resolution.target or "").kind in INVOCABLE
            )
            yield Problem(
                reference.span, message, severity="info" if is_named and reference.zone != "data" else None
            )


@rule(
    "REF-12",
    "machine-path",
    kinds=PROMPTS | MANIFESTS,
    severity="info",
    applies=lambda file: ".local." not in paths.name(file.path),
    summary="A path is tied to one machine: a home folder, a drive or backslashes.",
    rationale="It fails for everyone else who uses the file.",
    remedy="Use a relative path with forward slashes, `~/`, or a variable such as `${CLAUDE_PROJECT_DIR}`.",
    provenance=SKILL_SPEC,
    bad=Example({"CLAUDE.md": "# Orchard\n\nRead `«/Users/mk/orchard/docs/guide.md»`.\n", **GUIDE}),
    good=Example({"CLAUDE.md": "# Orchard\n\nRead `docs/guide.md`.\n", **GUIDE}),
)
def machine_path(file: File) -> Iterator[Problem]:
    text, document = file.text, file.doc
    if "/Users/" in text or "/home/" in text or ":\\" in text:
        for match in _HOME_PATH.finditer(text):
            is_in_url = re.search(r"[\w.]$", text[max(0, match.start() - 1) : match.start()])
            if (
                not is_in_url
                and not _STAND_INS.fullmatch(match[1])
                and document.zone(match.start()) != "fence"
                and not _is_an_illustration(file, match)
            ):
                yield Problem(Span(*match.span()), "This path exists on one machine only.")
    for reference in document.references if "\\" in text else ():
        if reference.target.lower().endswith(paths.WINDOWS_PROGRAM_SUFFIXES):
            continue
        if reference.zone in ("prose", "code") and _BACKSLASHED.fullmatch(reference.target):
            portable = reference.target.replace("\\", "/")
            homes = (paths.parent(file.path), file.role.skill or "", "")
            if any(file.view.exists(paths.join(home, portable) or "\0") for home in homes):
                yield Problem(reference.span, f"Backslashes work on Windows only. Write {portable}.")


def _is_an_illustration(file: File, path: re.Match[str]) -> bool:
    """Made up, given as an example, a program's usual place, or the home of its account in a container."""
    before = file.text[file.doc.lines.line_at(path.start()).start : path.start()]
    is_a_service = path[0].startswith("/home/") and path[1] == paths.name(file.role.skill or "")
    is_a_program = path[0].lower().endswith((".exe", ".dll")) and "Users" not in path[0]
    return (
        is_a_service
        or is_a_program
        or bool(re.search(_MADE_UP, path[0]) or re.search(_GIVES_AN_EXAMPLE, before))
    )
