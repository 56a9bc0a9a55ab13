"""References that point at nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.model import paths
from skill_lsp.model.edits import CreateFile, Edit, Fix, insert
from skill_lsp.model.kinds import MANIFESTS, PARTS, PROMPTS, Kind
from skill_lsp.model.spelling import MOST_GUESSES, Guesses, certainly, guess
from skill_lsp.model.text import Span
from skill_lsp.packs.core.doubts import why_doubtful
from skill_lsp.packs.core.samples import (
    GUIDE,
    MANIFEST,
    MEMORY_DOCS,
    PLUGIN_DOCS,
    SKILL,
    SKILL_DOCS,
    SKILL_SPEC,
    skill_text,
)  # fmt: skip
from skill_lsp.resolve.bases import imports_strictly
from skill_lsp.resolve.escaping import escape_target
from skill_lsp.resolve.missing_path import is_in_sample
from skill_lsp.resolve.referrers import anchors_of
from skill_lsp.resolve.resolution import Miss, Origin
from skill_lsp.resolve.resolver import Resolved
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.rules.messages import did_you_mean
from skill_lsp.syntax.intent import intent_of
from skill_lsp.syntax.markdown.anchors import match_anchor

_EXISTENCE_ITEMS = ("U-07", "SK-06", "SK-08")
_MOST_ANCHORS_COMPARED = 500
_LINES = r"L?\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?"


def _faulty(file: File, *misses: Miss, kind: str = "") -> Iterator[Resolved]:
    for found in file.references:
        if (
            found.resolution.miss in misses
            and kind in ("", found.reference.kind)
            and found.reference.form != "use"
        ):
            yield found


def _respell(file: File, found: Resolved, safe: bool = False) -> tuple[Fix, ...]:
    reference, resolution = found
    old = reference.target_span.of(file.text)
    return tuple(
        Fix(
            f"Change to {meant}",
            (Edit(reference.target_span, escape_target(reference, old, meant)),),
            safe=safe,
            manual=not resolution.guesses.is_sure,
        )
        for meant in resolution.guesses.candidates
    )


def _checklist_items(file: File, expected: str) -> tuple[str, ...]:
    skill = file.role.skill
    inner = paths.relative(expected, skill).partition("/")[0] if skill is not None else ""
    return {"modules": ("U-07", "SK-06"), "references": ("U-07", "SK-08")}.get(inner, ("U-07",))


def _missing(file: File, found: Resolved, consequence: str) -> Problem:
    reference, resolution = found
    expected = resolution.expected
    fixes = _respell(file, found)
    if paths.is_markdown(expected) and resolution.miss is Miss.MISSING:
        title = re.sub(r"[-_]+", " ", paths.stem(expected)).capitalize()
        fixes += (Fix(f"Create {expected}", operations=(CreateFile(expected, f"# {title}\n"),), manual=True),)
    message = f"{expected} does not exist, so {consequence}."
    if doubt := why_doubtful(file, found):
        message = f"{expected} does not exist, though {doubt}."
        fixes = tuple(fix._replace(manual=True) for fix in fixes)
    if resolution.miss is Miss.WRONG_BASE and expected.startswith("/"):
        message += " An import that starts with a slash starts from the root of the disk."
    elif resolution.miss is Miss.WRONG_BASE:
        message += " An import here starts from this file's folder, not from the project's root."
    message += did_you_mean(*resolution.guesses.candidates)
    also = () if reference.zone == "data" else _checklist_items(file, expected)
    return Problem(reference.span, message, fixes, "info" if doubt else None, also=also)


@rule(
    "REF-01",
    "broken-import",
    kinds=PROMPTS,
    severity="error",
    fix="unsafe",
    covers=_EXISTENCE_ITEMS,
    summary="An `@` import points at nothing.",
    rationale="The host skips it without a word, and the agent works without those instructions.",
    remedy="Correct the path or create the file. In memory files and rules, a path starts from the importing file.",
    provenance=MEMORY_DOCS,
    bad=Example(
        {"CLAUDE.md": "# Orchard\n\nSee «@docs/gide.md»\n", **GUIDE},
        fixed={"CLAUDE.md": "# Orchard\n\nSee @docs/guide.md\n"},
    ),
    good=Example({"CLAUDE.md": "# Orchard\n\nSee @docs/guide.md\n", **GUIDE}),
)
def broken_import(file: File) -> Iterator[Problem]:
    for found in _faulty(file, Miss.MISSING, Miss.WRONG_BASE, kind="import"):
        yield _missing(file, found, "nothing is imported")


@rule(
    "REF-02",
    "broken-link",
    kinds=PROMPTS,
    severity="error",
    fix="unsafe",
    covers=_EXISTENCE_ITEMS,
    summary="A link or an image points at nothing. In a copy that no host loads it is an info, and one that "
    "works only from another folder is a hint.",
    rationale="An agent that follows the link finds no file, and goes on without it.",
    remedy="Correct the path, create the file or remove the link.",
    provenance=SKILL_SPEC,
    bad=Example(
        {"CLAUDE.md": "# Orchard\n\nRead [the guide](«doc/guide.md»).\n", **GUIDE},
        fixed={"CLAUDE.md": "# Orchard\n\nRead [the guide](docs/guide.md).\n"},
    ),
    good=Example({"CLAUDE.md": "# Orchard\n\nRead [the guide](docs/guide.md).\n", **GUIDE}),
)
def broken_link(file: File) -> Iterator[Problem]:
    for found in _faulty(file, Miss.MISSING, kind="link"):
        yield _missing(file, found, "the link leads nowhere")
    for reference, resolution in file.references:
        base = resolution.base
        if (
            reference.kind != "link"
            or reference.zone != "prose"
            or reference.form in ("use", "mdc")
            or not resolution.resolves
        ):
            continue
        if base and not base.prefix and not _is_a_natural_start(file, base.origin):
            message = (
                f"This link works from {base.origin}, but a Markdown viewer starts from this file's folder."
            )
            yield Problem(reference.span, message, severity="hint")


def _is_a_natural_start(file: File, origin: Origin) -> bool:
    """An agent starts from the root, and a file in a host's folder is written for it and not for a viewer."""
    if origin is Origin.PROJECT and file.role.host_folder is not None:
        return True
    return origin in (Origin.FILE, Origin.SKILL) or is_in_sample(file.role)


def _anchors_meant(written: str, anchors: list[str]) -> Guesses:
    """A heading whose words are the same has only been renumbered or punctuated."""

    def words(anchor: str) -> str:
        return re.sub(r"^[\W\d_]+|[\W_]", "", anchor.lower())

    if written.isdigit():
        numbered = tuple(anchor for anchor in anchors if anchor.startswith(f"{written}-"))
        return Guesses(numbered[:MOST_GUESSES], is_sure=len(numbered) == 1)
    same_words = [anchor for anchor in anchors if words(anchor) == words(written) != ""]
    return certainly(same_words[0]) if len(same_words) == 1 else guess(written, anchors, 0.75)


@rule(
    "REF-03",
    "broken-anchor",
    kinds=PROMPTS,
    severity="warning",
    fix="unsafe",
    summary="An `#anchor` matches no heading or id in its file. Within one of a skill's other files, "
    "or where it only lacks a heading's emoji, it is an info.",
    rationale="The section was renamed or removed, so the reader is sent to the wrong place.",
    remedy="Use the heading's slug: lower case, no punctuation, hyphens for spaces.",
    provenance="GitHub's rules for heading anchors",
    bad=Example(
        {"CLAUDE.md": "# Orchard\n\nRead [the guide](docs/guide.md«#setup»).\n", **GUIDE},
        fixed={"CLAUDE.md": "# Orchard\n\nRead [the guide](docs/guide.md#set-up).\n"},
    ),
    good=Example({"CLAUDE.md": "# Orchard\n\nRead [the guide](docs/guide.md#set-up).\n", **GUIDE}),
)
def broken_anchor(file: File) -> Iterator[Problem]:
    for reference, resolution in file.references:
        target, span = resolution.target, reference.anchor_span
        if not (span and target and resolution.resolves and paths.is_markdown(target)):
            continue
        if reference.zone != "prose" or reference.kind == "path" or reference.form == "use":
            continue
        # After an import, a bare number is a line. In a link it is an anchor like any other.
        names_lines = re.fullmatch(_LINES, reference.anchor)
        if names_lines and not (reference.kind == "link" and reference.anchor.isdigit()):
            continue
        if re.fullmatch(r"|top|.*[{<\[*$].*", reference.anchor):
            continue
        anchors = anchors_of(file.view, target)
        if match_anchor(reference.anchor, anchors) or (not anchors and file.view.document(target).fault):
            continue
        if target == file.path and intent_of(file.doc, reference) == "example":
            continue
        message = f"{'This file' if target == file.path else target} has no heading for #{reference.anchor}."
        guesses = _anchors_meant(reference.anchor, list(anchors)[:_MOST_ANCHORS_COMPARED])
        message += did_you_mean(*(f"#{meant}" for meant in guesses.candidates))
        fixes = tuple(
            Fix(f"Change to #{meant}", (Edit(span, meant),), manual=not guesses.is_sure)
            for meant in guesses.candidates
        )
        # Whoever has opened a reference page has all of it, so a link within it costs little.
        lacks_an_emoji = any(re.sub(r"^\W+", "", meant) == reference.anchor for meant in guesses.candidates)
        is_minor = target == file.path and (file.kind is Kind.SKILL_FILE or lacks_an_emoji)
        yield Problem(Span(span.start - 1, span.end), message, fixes, "info" if is_minor else None)


@rule(
    "REF-04",
    "missing-resource",
    kinds=PROMPTS,
    severity="warning",
    fix="unsafe",
    covers=_EXISTENCE_ITEMS,
    summary="The text says to read or run a file of the skill, plugin or bundle, and there is no such file. "
    "Where it may be another project's, it is an info.",
    rationale="The agent looks for it, fails, and improvises what the file should have said.",
    remedy="Add the file, correct the path or drop the mention. List run-time files under `runtime-paths`.",
    provenance=SKILL_SPEC,
    bad=Example(
        {SKILL: skill_text("See `«references/tones.md»`."), "skills/notes/references/tone.md": "# Tone\n"},
        fixed={SKILL: skill_text("See `references/tone.md`.")},
    ),
    good=Example(
        {SKILL: skill_text("See `references/tone.md`."), "skills/notes/references/tone.md": "# Tone\n"}
    ),
)
def missing_resource(file: File) -> Iterator[Problem]:
    for found in _faulty(file, Miss.MISSING, kind="path"):
        yield _missing(file, found, "the agent will not find it")


@rule(
    "REF-05",
    "unknown-name",
    kinds=PROMPTS,
    severity="warning",
    fix="unsafe",
    summary="A command, skill or agent does not exist, though its namespace or a name like it is this workspace's.",
    rationale="Invoking it fails. Usually it was renamed or removed and this mention stayed.",
    remedy="Use the current name. List names that are provided elsewhere under `known-names`.",
    provenance=SKILL_DOCS,
    bad=Example(
        {
            "commands/ship.md": "# Ship\n\nRun «/orchard:relase» first.\n",
            "commands/release.md": "# Release\n",
            **MANIFEST,
        },
        fixed={"commands/ship.md": "# Ship\n\nRun /orchard:release first.\n"},
    ),
    good=Example(
        {
            "commands/ship.md": "# Ship\n\nRun /orchard:release first.\n",
            "commands/release.md": "# Release\n",
            **MANIFEST,
        }
    ),
)
def unknown_name(file: File) -> Iterator[Problem]:
    for found in _faulty(file, Miss.UNKNOWN_NAME):
        reference, resolution = found
        what = {"slash": "command or skill", "agent": "agent", "skill": "skill"}.get(
            reference.form.removeprefix("the "), "skill, command or agent"
        )
        hint = did_you_mean(*resolution.guesses.candidates)
        yield Problem(
            reference.span,
            f"This workspace has no {what} named {reference.target}.{hint}",
            _respell(file, found),
        )


@rule(
    "REF-06",
    "wrong-case",
    kinds=PROMPTS | MANIFESTS,
    severity="warning",
    fix="safe",
    covers=_EXISTENCE_ITEMS,
    summary="A path differs from the file's in letter case.",
    rationale="It works on macOS and Windows and fails on Linux, so usually first in CI or on a colleague's machine.",
    remedy="Write the path as it is on disk.",
    provenance="Case-sensitive file systems",
    bad=Example(
        {"CLAUDE.md": "# Orchard\n\n«@docs/Guide.md»\n", **GUIDE},
        fixed={"CLAUDE.md": "# Orchard\n\n@docs/guide.md\n"},
    ),
    good=Example({"CLAUDE.md": "# Orchard\n\n@docs/guide.md\n", **GUIDE}),
)
def wrong_case(file: File) -> Iterator[Problem]:
    for found in _faulty(file, Miss.WRONG_CASE):
        message = (
            f"On disk this is {found.resolution.suggestion}, so it is not found where letter case matters."
        )
        also = _checklist_items(file, found.resolution.expected)
        fixes = _respell(file, found, safe=True)
        if file.kind in PARTS and is_in_sample(file.role):
            # The path may be that of the made-up project which the sample shows.
            fixes = tuple(fix._replace(safe=False, manual=True) for fix in fixes)
        yield Problem(found.reference.span, message, fixes, also=also)


_BUNDLE = {
    "tidy/spec/naming-spec.md": "# Naming\n",
    "tidy/prompts/review.md": "@~/.claude/tidy/spec/naming-spec.md\n",
}


@rule(
    "REF-07",
    "wrong-bundle",
    kinds=PROMPTS,
    severity="error",
    fix="safe",
    covers=("U-07",),
    summary="A path names another bundle, while the rest of it is in this workspace's bundle.",
    rationale="The bundle was renamed and this path was not, so after installation it points at nothing.",
    remedy="Use the bundle's name. If it really is another bundle, list that under `known-names`.",
    provenance="Gradient architecture",
    bad=Example(
        {"commands/review.md": "«@~/.claude/neat/prompts/review.md»\n", **_BUNDLE},
        fixed={"commands/review.md": "@~/.claude/tidy/prompts/review.md\n"},
    ),
    good=Example({"commands/review.md": "@~/.claude/tidy/prompts/review.md\n", **_BUNDLE}),
)
def wrong_bundle(file: File) -> Iterator[Problem]:
    for found in _faulty(file, Miss.WRONG_BUNDLE):
        resolution = found.resolution
        message = (
            f"This workspace has no bundle named {resolution.expected}. The file is {resolution.suggestion}."
        )
        yield Problem(found.reference.span, message, _respell(file, found, safe=True), also=("U-07",))


@rule(
    "REF-10",
    "import-cut-short",
    kinds=PROMPTS,
    severity="warning",
    fix="safe",
    applies=lambda file: imports_strictly(file.view, file.role),
    summary="A memory import is cut short by a space, or ends in a colon that its host takes for a part of it.",
    rationale="The host reads the path up to the next space, so it looks for another file and loads nothing.",
    remedy="Put a backslash before each space in the path, and a space before a colon that follows it.",
    provenance=f"{MEMORY_DOCS}, and public bug reports",
    bad=Example(
        {"GEMINI.md": "# Orchard\n\nFollow «@docs/guide.md:» it is short.\n", **GUIDE},
        fixed={"GEMINI.md": "# Orchard\n\nFollow @docs/guide.md : it is short.\n"},
    ),
    good=Example(
        {"CLAUDE.md": "# Orchard\n\nFollow @team\\ docs/guide.md\n", "team docs/guide.md": "# Guide\n"}
    ),
)
def import_cut_short(file: File) -> Iterator[Problem]:
    for reference, resolution in _faulty(file, Miss.CUT_SHORT):
        start, end = reference.span
        if not resolution.suggestion:
            fix = Fix("Put a space before the colon", (insert(end, " "),), safe=True)
            message = f"The colon becomes part of the path, so {resolution.expected} is not imported."
            yield Problem(Span(start, end + 1), message, (fix,))
            continue
        rest = resolution.suggestion[len(reference.target) :]
        escapes = tuple(insert(end + at, "\\") for at, character in enumerate(rest) if character == " ")
        fixes = (Fix("Escape the spaces", escapes, safe=True),) if file.host.escapes_spaces else ()
        message = f"The path ends at the space, so {resolution.expected} is not imported."
        yield Problem(Span(start, end + len(rest)), message, fixes)


def _manifest(commands: str) -> dict[str, str]:
    return {".claude-plugin/plugin.json": f'{{"name": "orchard", "commands": "{commands}"}}\n'}


@rule(
    "REF-14",
    "missing-manifest-path",
    kinds=MANIFESTS,
    severity="error",
    fix="unsafe",
    summary="A path in a manifest, a marketplace entry or a hook command points at nothing.",
    rationale="The plugin installs without that part, or the hook fails each time that it fires.",
    remedy="Correct the path. It starts from the folder that holds `.claude-plugin/`.",
    provenance=PLUGIN_DOCS,
    bad=Example(
        {**_manifest("«./extra/shp.md»"), "extra/ship.md": "# Ship\n"}, fixed=_manifest("./extra/ship.md")
    ),
    good=Example({**_manifest("./extra/ship.md"), "extra/ship.md": "# Ship\n"}),
)
def missing_manifest_path(file: File) -> Iterator[Problem]:
    consequences = {"hook": "the command fails", "source": "the plugin cannot be installed"}
    for found in _faulty(file, Miss.MISSING):
        yield _missing(file, found, consequences.get(found.reference.form, "the plugin cannot load it"))
