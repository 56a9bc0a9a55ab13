"""What holds for any text, by scanner. The fuzzer in `fuzz/` and the seeded tests both check these."""

import re
from itertools import pairwise

from skill_lsp.model.source import decode, from_text
from skill_lsp.model.text import LineIndex, Span, from_units, to_units
from skill_lsp.packs.playbook.template import parse_template
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.intent import intent_of
from skill_lsp.syntax.suppressions import find_suppressions
from support.configuration_properties import PARSERS

_BLOCKS = [
    "\n",
    "\n\n",
    " ",
    "    ",
    "\t",
    "a",
    "é",
    "😀",
    "`",
    "```",
    "~~~",
    "> ",
    "- ",
    "2. ",
    "# ",
    "---\n",
]


def _lies_in(span, text):
    return 0 <= span.start <= span.end <= len(text)


def references(raw):
    document = Document(from_text(raw))
    text = document.text
    assert len(document.codeless) == len(document.prose) == len(document.lower_prose) == len(text)
    for found in document.references:
        assert _lies_in(found.span, text) and _lies_in(found.target_span, text)
        written = found.target_span.of(text)
        assert written == found.target or re.search(r"[\\&%]", written)
        intent_of(document, found)
    assert all(first.span.end <= second.span.start for first, second in pairwise(document.references))
    assert all(heading.text_span.of(text) == heading.text for heading in document.headings)
    assert all(_lies_in(span, text) for span in document.anchors.values())
    assert all(_lies_in(fence.span, text) and _lies_in(fence.body, text) for fence in document.fences)


def positions(raw):
    saved = raw.encode("utf-8", "surrogateescape")
    source = decode(saved)
    if source.fault:
        return
    assert source.encode() == saved
    seen, as_saved = LineIndex(source.text), LineIndex(source.raw)
    assert len(seen) == len(as_saved)
    for number in range(len(seen)):
        line, span = seen.line_text(number), seen.line_span(number)
        assert len(line) == len(as_saved.line_text(number))
        assert seen.span(seen.range(span)) == span
        for encoding in ("utf-8", "utf-16", "utf-32"):
            for column in (len(line) // 2, len(line)):
                assert from_units(line, to_units(line, column, encoding), encoding) == column


def frontmatter(raw):
    document = Document(from_text(f"---\nfirst: kept\nsecond: x\n{raw}\n---\n"))
    found = document.frontmatter
    assert _lies_in(found.span, document.text)
    assert found.fields.pairs[0][0].text == "first" and found.fields.pairs[0][1].text == "kept"
    assert all(_lies_in(node.span, found.span.of(document.text)) for node in found.fields.walk())
    assert not found.fault or _lies_in(found.fault.span, document.text)
    assert all(_lies_in(damage.fault.span, document.text) for damage in found.damaged)
    found.fields.plain()


def suppressions(raw):
    for format in ("markdown", "yaml"):
        document = Document(from_text(raw), format)
        for found in find_suppressions(document)[0]:
            assert _lies_in(found.span, document.text) and "skill-lsp:" in found.span.of(document.text)
            assert document.lines.line_of(found.span.start) in found.lines
            for word, span in found.rules:
                assert span.of(document.text) == word and found.span.start < span.start < found.span.end


def templates(raw):
    text = from_text(raw).text
    template = parse_template(text)
    assert all(tag.name_span.of(text) == tag.name for tag in template.uses)
    if template.fault:
        assert _lies_in(template.fault.span, text)
        return
    for value in ("", "{{a}}"):
        edits = template.fill({tag.name: value for tag in template.tags}).edits
        spans = [Span(0, 0), *(edit.span for edit in edits), Span(len(text), len(text))]
        assert all(first.start <= first.end <= second.start for first, second in pairwise(spans))


SCANNERS = {
    "references": (references, [
        *_BLOCKS, "@", "/", ".md", "../", "~/", "[", "]", "](", ")", "]: ", "<", ">", "#", "|", "|-|\n",
        "=\n", "\\", "%20", "a:b", "**", "<!--", "-->", "skills: ", "subagent_type: ",
    ]),
    "positions": (positions, [
        "\n", "\r", "\r\n", "\ufeff", "a", "é", "😀", "\u2028", "\x85", "\udce9", "\udc81", "\0",
    ]),
    "frontmatter": (frontmatter, [
        "\n", " ", "  ", "\t", "a", "b: ", "- ", "? ", "[", "]", "{", "}", ",", '"', "'", "|", ">", "&a ",
        "*a", "!", "#", "\\", "\\U", "1", ".", "...", "---", "%", "\x85",
    ]),
    "suppressions": (suppressions, [
        *_BLOCKS, "<!--", "-->", "<!-- skill-lsp: ", "# skill-lsp: ", "ignore ", "ignore-file ", "REF-01",
        ",", " -- ", "(", "a: b\n",
    ]),
    "templates": (templates, [
        "\n", " ", "\t", "a", "{{", "}}", "{{a}}", "{{#a}}", "{{^a}}", "{{/a}}", "{{#b}}", "{{/b}}", "\\",
        "$",
    ]),
    **PARSERS,
}  # fmt: skip
"""Each property, with the pieces of text that mean something to its scanner."""
