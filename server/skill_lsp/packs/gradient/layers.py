"""What belongs in each layer, and the direction of imports between them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.index.roles import role_of
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.roles import LAYERS, Role
from skill_lsp.model.settings import Threshold
from skill_lsp.model.text import Span
from skill_lsp.packs.gradient.consumers import delegations
from skill_lsp.packs.gradient.layout import layer_of
from skill_lsp.packs.gradient.lines import length_of, written_imports
from skill_lsp.packs.gradient.samples import BUNDLE, PROVENANCE, in_bundle
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.rules.wording import Phrase, heading_words

CONTEXT_LINES = Threshold(
    "gradient-context-lines", 500, "the number of lines that a context file stays under"
)
PROMPT_LINES = Threshold("gradient-prompt-lines", 200, "the number of lines that a prompt stays under")
EXAMPLE_LINES = Threshold("gradient-example-lines", 10, "the most lines of a working example in a spec")

_ORDER = (*LAYERS, "commands")
_GUIDE = "tidy/context/naming-guide.md"
_SPEC = "tidy/spec/naming-spec.md"
# A spec is where formats are laid out, so only a program counts as a working example.
_PROGRAMS = frozenset({
    "python", "py", "javascript", "js", "jsx", "typescript", "ts", "tsx", "bash", "sh", "shell", "zsh", "powershell",
    "go", "rust", "java", "kotlin", "swift", "ruby", "php", "c", "cpp", "csharp", "lua", "sql", "scala", "dart",
})  # fmt: skip
_HOW_TO = (
    r"how to\b|step by step\b|(?:step|passo) 1\b|tutorial\b|walkthrough\b|getting started\b|quick ?start\b"
)
_DEFINITION = (
    r"(?:.* )?(?:(?:syntax|format|schema) (?:definition|specification|rules)|grammar)$|(?:syntax|format)$"
)
_DEFINES = Phrase("syntax|format|schema|grammar", r" (?:is defined as|is as follows|must be as follows|is:)")


def runs_upward(importer: Role, imported: Role) -> bool:
    own, other = layer_of(importer), layer_of(imported)
    return own in _ORDER and other in _ORDER and _ORDER.index(other) > _ORDER.index(own)


@rule(
    "GR-03",
    "layer-direction",
    kinds={Kind.BUNDLE_FILE},
    severity="error",
    absorbs=("GR-04", "REF-08"),
    summary="An import runs against the direction spec ← context ← prompts ← commands.",
    rationale="A lower layer that loads a higher one can no longer be used alone, and drags it into every prompt.",
    remedy="Remove the import and let a prompt load both files, or move the shared text down a layer.",
    provenance=PROVENANCE,
    bad=Example(
        in_bundle("tidy/spec/tests-spec.md", "# Tests\n\n«@~/.claude/tidy/context/naming-guide.md»\n")
    ),
    good=Example(in_bundle("tidy/spec/tests-spec.md", "# Tests\n\n@~/.claude/tidy/spec/naming-spec.md\n")),
)
def layer_direction(file: File) -> Iterator[Problem]:
    for found in file.references:
        target = found.resolution.target
        if found.loads and target and runs_upward(file.role, other := role_of(file.view, target)):
            message = f"This file is in {file.role.layer}/ but imports {target} from the higher layer {layer_of(other)}/."
            yield Problem(found.reference.span, message)


@rule(
    "GR-10",
    "long-layer-file",
    kinds={Kind.BUNDLE_FILE},
    severity="warning",
    applies=lambda file: file.role.layer in ("context", "prompts"),
    absorbs=("GR-09",),
    thresholds=(CONTEXT_LINES, PROMPT_LINES),
    summary="A context file has 500 lines or more, or a prompt 200 or more.",
    rationale="An import loads the whole file, so whoever needs one part of it pays for all.",
    remedy="Split it by topic, and import only the parts that each prompt needs.",
    provenance=PROVENANCE,
    bad=Example(
        in_bundle(_GUIDE, "«# Naming guide»\n\n@~/.claude/tidy/spec/naming-spec.md\n\nPrefer short verbs.\n"),
        thresholds={CONTEXT_LINES.name: 5},
    ),
    good=Example(in_bundle(_GUIDE, BUNDLE[_GUIDE]), thresholds={CONTEXT_LINES.name: 5}),
)
def long_layer_file(file: File) -> Iterator[Problem]:
    what, limit = (
        ("prompt", PROMPT_LINES) if file.role.layer == "prompts" else ("context file", CONTEXT_LINES)
    )
    if (lines := length_of(file.doc)) >= (under := file.limit(limit)):
        yield Problem(file.doc.head, f"This {what} has {lines:,} lines, and should stay under {under:g}.")


@rule(
    "GR-11",
    "applied-content-in-spec",
    kinds={Kind.BUNDLE_FILE},
    severity="info",
    applies=lambda file: file.role.layer == "spec",
    absorbs=("GR-14",),
    thresholds=(EXAMPLE_LINES,),
    summary="A spec holds a working example of over ten lines, how-to steps or orchestration.",
    rationale="A spec says what is true. Everything that imports it for the rules also gets the tutorial.",
    remedy="Move examples and steps to `context/`, and orchestration to `prompts/`.",
    provenance=PROVENANCE,
    bad=Example(in_bundle(_SPEC, "# Naming\n\n«## How to rename a function»\n\n1. Find its callers.\n")),
    good=Example(in_bundle(_SPEC, BUNDLE[_SPEC])),
)
def applied_content_in_spec(file: File) -> Iterator[Problem]:
    document = file.doc
    for fence in document.fences:
        lines = sum(bool(line.strip()) for line in fence.body.of(file.text).split("\n"))
        if fence.language in _PROGRAMS and lines > file.limit(EXAMPLE_LINES):
            message = f"This working example has {lines} lines of code. It belongs in context/."
            yield Problem(document.lines.line_at(fence.span.start), message)
    covered = 0
    for heading in document.headings:
        if heading.span.start >= covered and re.match(_HOW_TO, heading_words(heading)):
            covered = document.section(heading).end
            yield Problem(heading.span, "These are how-to steps. They belong in context/.")
    for reference in delegations(document):
        yield Problem(reference.span, "Running a command is orchestration. It belongs in prompts/.")


@rule(
    "GR-12",
    "context-without-spec",
    kinds={Kind.BUNDLE_FILE},
    severity="info",
    applies=lambda file: file.role.layer == "context",
    summary="A context file imports no spec, or defines a syntax or format itself.",
    rationale="Context shows how to apply the specs. Without them it becomes a second set of rules.",
    remedy="Import the spec that the file applies, and move definitions there.",
    provenance=PROVENANCE,
    bad=Example(in_bundle(_GUIDE, "«# Naming guide»\n\nPrefer short verbs.\n")),
    good=Example(in_bundle(_GUIDE, BUNDLE[_GUIDE])),
)
def context_without_spec(file: File) -> Iterator[Problem]:
    document = file.doc
    has_specs = file.view.is_folder(paths.child(file.role.bundle or "", "spec"))
    names_spec = any("spec" in found.target.lower().split("/")[:-1] for found in written_imports(document))
    if has_specs and not names_spec and not delegations(document):
        yield Problem(document.head, "This context file imports no spec.")
    definitions: list[Span] = [
        heading.span for heading in document.headings if re.match(_DEFINITION, heading_words(heading))
    ]
    for span in definitions or _DEFINES.find(document):
        yield Problem(span, "This defines a syntax or format. Define it in spec/ and import it here.")
