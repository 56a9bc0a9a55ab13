"""Thin prompts."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.model.kinds import Kind
from skill_lsp.model.settings import Threshold
from skill_lsp.model.spelling import count
from skill_lsp.model.text import Span
from skill_lsp.packs.gradient.lines import body_lines, reference_count
from skill_lsp.packs.gradient.samples import PROVENANCE, in_bundle
from skill_lsp.rules.api import Example, File, Problem, rule

INLINE_LINES = Threshold("gradient-inline-lines", 5, "the most inline lines in a section of a prompt")
DENSITY = Threshold("gradient-density", 0.5, "the reference density that a prompt has to exceed")
DENSITY_FAILURE = Threshold(
    "gradient-density-failure", 0.3, "the density under which the report's metric fails"
)

_PROMPT = "tidy/prompts/review-workflow.md"
_IMPORTS = "@~/.claude/tidy/spec/naming-spec.md\n@~/.claude/tidy/context/naming-guide.md\n"
_THIN = Example(in_bundle(_PROMPT, f"# Review\n\n{_IMPORTS}"))


def _is_prompt(file: File) -> bool:
    return file.role.layer == "prompts"


def _crowded_sections(file: File) -> list[tuple[Span, int]]:
    """First lines and inline line counts. A section ends at the next heading of any level."""
    sections: list[tuple[Span, int]] = []
    for line in body_lines(file.view, file.path):
        if line.kind == "heading" or not sections:
            sections.append((line.span, 0))
        if line.kind in ("text", "code", "table header"):
            sections[-1] = sections[-1][0], sections[-1][1] + 1
    return [section for section in sections if section[1] > file.limit(INLINE_LINES)]


@rule(
    "GR-08",
    "inline-content",
    kinds={Kind.BUNDLE_FILE},
    severity="warning",
    applies=_is_prompt,
    absorbs=("GR-09",),
    thresholds=(INLINE_LINES,),
    summary="A section of a prompt has more than five lines of its own content.",
    rationale="A prompt only says what to load and in which order. Knowledge kept in it cannot be reused.",
    remedy="Move rules to `spec/` and guidance to `context/`, and import them.",
    provenance=PROVENANCE,
    bad=Example(
        in_bundle(_PROMPT, "«# Review»\n\n- Verbs\n- Nouns\n- Constants\n- Modules\n- Tests\n- Flags\n")
    ),
    good=_THIN,
)
def inline_content(file: File) -> Iterator[Problem]:
    most = file.limit(INLINE_LINES)
    for span, lines in _crowded_sections(file):
        yield Problem(
            span, f"This section has {lines} inline lines, and a prompt's section has at most {most:g}."
        )


@rule(
    "GR-09",
    "low-reference-density",
    kinds={Kind.BUNDLE_FILE},
    severity="info",
    applies=_is_prompt,
    thresholds=(DENSITY, DENSITY_FAILURE),
    summary="Imports and delegations make up half of a prompt's non-blank lines, or less.",
    rationale="A prompt that is mostly its own text is doing the work of a spec or a guide.",
    remedy="Move the text to a lower layer and import it.",
    provenance=PROVENANCE,
    bad=Example(
        in_bundle(_PROMPT, "«# Review»\n\nCheck each name.\n\n@~/.claude/tidy/spec/naming-spec.md\n")
    ),
    good=_THIN,
)
def low_reference_density(file: File) -> Iterator[Problem]:
    references, lines = reference_count(file.doc), len(body_lines(file.view, file.path))
    if lines and references / lines <= (least := file.limit(DENSITY)):
        crowded = _crowded_sections(file)
        yield Problem(
            crowded[0][0] if crowded else file.doc.head,
            f"This prompt has {count(references, 'reference')} in {count(lines, 'non-blank line')}, "
            f"a density of {references / lines:.2f}. The target is over {least:g}.",
        )
