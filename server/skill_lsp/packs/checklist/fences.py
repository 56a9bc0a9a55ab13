"""The universal item on code fences, and how sure each of its fixes is."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.model.edits import Edit, Fix, insert
from skill_lsp.model.findings import Related, Severity
from skill_lsp.model.kinds import PARTS
from skill_lsp.model.text import Span
from skill_lsp.packs.checklist.source import ARTIFACTS, PROVENANCE, memory
from skill_lsp.packs.checklist.template import is_published
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.syntax.markdown.blocks import Fence

_MOST_OF_A_FILE = 0.9
_FEWEST_LINES_ABOVE_A_TEMPLATE = 15
# A fence at the very top, over frontmatter or a title.
_WRAPPER = re.compile(
    r"\s*+(`{3,}+)(?:`*+(?:markdown|md|mdc|instructions|prompt|chatagent|skill)?\n++)++(?:---\n|# )"
)


@rule(
    "U-11",
    "unclosed-fence",
    kinds=ARTIFACTS,
    severity="warning",
    fix="unsafe",
    summary="A code fence is never closed, often because a fence inside another ended the outer one. In a "
    "skill's other files, only one that swallows a `##` section is reported. Nested fences are an info unless "
    "an import follows, and so is a Markdown or JSON template that ends the file.",
    rationale="All that follows counts as code, so imports there are skipped and instructions read as a sample.",
    remedy="Close the fence. Around a sample that has fences of its own, use more backticks.",
    provenance=PROVENANCE,
    bad=Example(
        memory("# Orchard\n\n«```»markdown\nRun:\n```sh\nmake\n```\n```\n"),
        fixed=memory("# Orchard\n\n````markdown\nRun:\n```sh\nmake\n```\n````\n"),
    ),
    good=Example(memory("# Orchard\n\n````markdown\nRun:\n```sh\nmake\n```\n````\n")),
)
def unclosed_fence(file: File) -> Iterator[Problem]:
    document, text = file.doc, file.text
    last = document.strict_fences[-1] if document.strict_fences else None
    # A fence in a list item or a quote ends with its container, which is harmless.
    if not last or last.closed or text[last.span.end :].strip():
        return
    opener = Span(start := text.index(last.marker, last.span.start), start + len(last.marker))
    if file.kind in PARTS and not _swallows_a_section(file, last) and not is_published(file, "U-11"):
        return  # A page is read as it stands, and one that ends in a sample loses nothing.
    is_harmless = _ends_with_the_sample(file, last) and (
        file.kind in PARTS or _is_a_short_tail(file, last) or _is_only_stray(file, opener)
    )
    is_harmless = is_harmless or _is_a_closing_template(file, last, opener)
    severity: Severity | None = "info" if is_harmless else None
    if wrapper := _WRAPPER.match(text, document.body_start):
        # Mending the fences would hide that the instructions are all code.
        message = "This fence was pasted around the whole file, which then counts as code. Remove it and its partner."
        yield Problem(Span(*wrapper.span(1)), message)
    elif document.nests and all(fence.closed for fence in document.fences):
        line = document.lines.line_of(opener.start) + 1
        message = f"This fence holds fences of the same length, which end it early and leave the one on line {line} open."
        related = (Related(file.path, document.lines.range(opener), "Left open"),)
        if _only_the_model_reads_on(file, document.nests[0].opener):
            severity = "info"
        yield Problem(document.nests[-1].opener, message, (_lengthen(file),), severity, related=related)
    elif _looks_like_closer(text, opener):
        message = "This fence has no partner, so the rest of the file counts as code. It is stray, or one above is missing."
        yield Problem(opener, message, _remove_or_close(file, last, opener), severity)
    else:
        message = "This fence is never closed, so the rest of the file counts as code."
        yield Problem(opener, message, (_close(file, last, opener),), severity)


def _is_a_short_tail(file: File, last: Fence) -> bool:
    """With nested fences, only the template that ends the file is read amiss, and no instruction is lost."""
    if nests := file.doc.nests:
        follows_the_instructions = (
            file.doc.lines.line_of(nests[0].opener.start) >= _FEWEST_LINES_ABOVE_A_TEMPLATE
        )
        return follows_the_instructions and not file.text[nests[0].closer.end :].strip()
    return last.span.start > _MOST_OF_A_FILE * len(file.text)


def _is_a_closing_template(file: File, last: Fence, opener: Span) -> bool:
    """The rest of the file is the document or the data that the agent is to write."""
    body, has_sections = last.body.of(file.text).strip(), _swallows_a_section(file, last)
    is_whole_data = last.language == "json" and body.endswith(("}", "]")) and not has_sections
    is_a_document = last.language in ("markdown", "md") and (
        body.startswith(("#", "---")) or not has_sections
    )
    return (is_whole_data or is_a_document) and _only_the_model_reads_on(file, opener)


def _only_the_model_reads_on(file: File, marker: Span) -> bool:
    """A model pairs fences by their sense. A host that looks for imports goes by the letter, as the template does."""
    return not _has_imports_after(file, marker) and not is_published(file, "U-11")


def _is_only_stray(file: File, opener: Span) -> bool:
    """It closes nothing, and no fence above is missing, as that would leave a closer taken for an opener."""
    document = file.doc
    is_opened_by_a_closer = (
        not fence.language and fence.body.of(file.text).startswith("\n")
        for fence in document.strict_fences[:-1]
    )
    is_stray = _looks_like_closer(file.text, opener) and not document.nests
    return is_stray and not _has_imports_after(file, opener) and not any(is_opened_by_a_closer)


def _has_imports_after(file: File, marker: Span) -> bool:
    return any(each.kind == "import" and each.span > marker for each in file.doc.references)


def _ends_with_the_sample(file: File, last: Fence) -> bool:
    """It swallows no further paragraph or section."""
    return "\n\n" not in last.body.of(file.text).strip() and not _swallows_a_section(file, last)


def _swallows_a_section(file: File, last: Fence) -> bool:
    return re.search(r"(?m)^#{2,6} ", last.body.of(file.text)) is not None


def _looks_like_closer(text: str, marker: Span) -> bool:
    """It has no language, and no text right under it."""
    return re.compile(r"[ \t]*(?:\Z|\n[ \t>]*(?:\n|\Z|</))").match(text, marker.end) is not None


def _lengthen(file: File) -> Fix:
    """Where a marker looks like the opposite of what it is taken for, only the author can pair them."""
    text, nests = file.text, file.doc.nests
    edits = tuple(
        Edit(marker, text[marker.start] * (max(end - start for start, end in nest.inner) + 1))
        for nest in nests
        for marker in (nest.opener, nest.closer)
    )
    is_sure = all(
        _looks_like_closer(text, nest.closer) and not _looks_like_closer(text, nest.opener) for nest in nests
    )
    return Fix("Lengthen the outer fence", edits, manual=not is_sure)


def _close(file: File, fence: Fence, opener: Span) -> Fix:
    """Closing at the end would bury any later sections in code for good, and hide that it happened."""
    text = file.text
    closer = re.sub(r"[^>\s]", " ", text[fence.span.start : opener.start]) + fence.marker + "\n"
    holds_fences = fence.marker[:3] in fence.body.of(text)
    heading = re.compile(r"\n\n#{2,6} \S").search(text, *fence.body)
    if heading and fence.language not in ("markdown", "md"):
        edit = insert(heading.start() + 1, closer)
        return Fix("Close the fence before the next heading", (edit,), manual=holds_fences)
    edit = insert(len(text), "\n" * (not text.endswith("\n")) + closer)
    return Fix("Close the fence at the end of the file", (edit,), manual=holds_fences)


def _remove_or_close(file: File, fence: Fence, opener: Span) -> tuple[Fix, ...]:
    """With text below it, the fault may lie further up, and either fix would only hide it."""
    if not fence.body.of(file.text).strip():
        return (Fix("Remove the stray fence", (Edit(Span(fence.span.start, len(file.text)), ""),)),)
    line = Span(fence.span.start, file.doc.lines.line_at(opener.start).end + 1)
    removal = Fix("Remove the stray fence", (Edit(line, ""),), manual=True)
    return removal, _close(file, fence, opener)._replace(manual=True)
