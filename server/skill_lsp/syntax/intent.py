"""What the words around a reference say of it: read this, make this, or only imagine it."""

from __future__ import annotations

import re
from bisect import bisect_left
from typing import Literal

from skill_lsp.model.text import Span
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.markdown.references import Reference

Intent = Literal["example", "optional", "create", "read", "run", "listed", "mention"]

_REACH = 300
_BETWEEN_CELLS = r"(?<!\\)\|"
_SENTENCE_END = r"(?i)(?<!e\.g)(?<!i\.e)(?<!etc)(?<!\d)[.!?。][*_]*\s"
_EXAMPLE = (
    r"(?i)\be\.g\b|\bfor (?:example\b(?! \w+s,)|instance\b)|\bsuch as\b"
    r"|\b(?:like|say|replaces(?: old)?|the (?:deleted|removed|former|old))\W*$"
    r"|\b(?:suppose|imagine|hypothetical)"
    r"|(?:^|[(|])\W*(?:examples?|samples?|bad|good|wrong|correct|incorrect|before|after|syntax|format|usage)\W{0,2}:"
    r"|[❌✗✘]|\b(?:not|never|instead of|rather than|formerly|previously|was)\W*$|\bdo(?: not|n't) (?:use|write)\b"
    r"|例如|例:|例："
)
_DISOWNS_AFTER = (
    r"(?i)\W*\((?:an? )?(?:example|hypothetical)\)|[`* ]*\|[* ]*(?:removed|deleted|retired|planned)[* ]*\|"
    r"|\W*or (?:equivalent|similar)\b"
    r"|\W*(?:in|of|from)\s+the[\s>]+(?!(?:same|current|main|project)\b)[\w-]+[\s>]+(?:mono)?repo(?:sitory)?\b(?! root)"
)
_IN_A_QUOTED_SENTENCE = r'(?:^|\s)"\w+(?: \w+){2}[^"]*$'
_SAMPLE_IN_CODE = r"""\be\.g\b[^`\n]*$|[\w!](?<!Read)\(["']$"""
"""A code span that holds a whole sentence, or a call in some program."""
_HYPOTHETICAL = r"(?i)\b(?:would|could|might)\b"
# The reference stands in the sentence as "it". "If tests are missing, read it" leaves no doubt of the file.
_OPTIONAL = (
    r"(?i)\b(?:if|when|where|once|unless|whether)\W+"
    r"(?:(?:it|they|one|any|either|these|those|(?:\w+ ){0,2}files?|an?|the)\b[^.;,]{0,40}?)?"
    r"\b(?:exists?|present|available|found|missing|absent|there is|it has|you have)\b|\bif any\b"
    r"|\(optional\b|\boptionally\b|\boptional(?: \w+)?\W*(?::|it\b)|\bis optional\b|\bmay (?:not )?exist|\bnot yet\b"
    r"|\b(?:not|non) impl[eé]ment|未实现|未実装|\bcoming soon\b|\(planned\)"
    r"|\bto be (?:created|written|added|generated)\b"
    r"|\b(?:is|are|be|gets?) (?:created|generated|written)\b"
    r"|\b(?:is|was|were|been) \**(?:removed|deleted|gone)\b|\(when \w+\)|\bno longer\b|\bdoes(?: not|n't) exist\b"
)
_VERBS = (
    r"(?i)\b(?:(?P<create>creat(?:e|es|ed|ing)|generat(?:e|es|ed|ing)|writ(?:e|es|ing|ten)|sav(?:e|es|ed|ing)|outputs?"
    r"|produc(?:e|es|ed)|add(?:s|ed)?|emits?|scaffolds?|mov(?:e|ed|ing)|put|place|stor(?:e|es|ed)|append|extract"
    r"|record|log|renam(?:e|ed)|delete|remove)"
    r"|(?P<read>see|read|refer to|consult|load|follow|open|review|copy|references?(?=\W{0,2}:)"
    r"|(?:covered|documented|described|defined|detailed|explained|listed|found|lives?|are|is"
    r"|details|template|available) (?:in|at))"
    r"|(?P<run>run|execute|invoke|call|use|using|source|python3?|bash|node))\b(?![-/])"
    r"|(?P<see>参见|参考|详见|参照|参閱|참조|\bveja\b|\bconsulte\b|\bsiehe\b|\bvoir\b|\bсм\.)"
)
_ITEM_START = r"[ \t>]*(?:[-*+]|\d+[.)]|\|)[ \t]+[*_`]*$"
_AFTER_A_LABEL = r"[ \t>]*(?:[-*+]|\d+[.)])?[ \t]*(\*\*|__)[^*\n]+\1[ \t:：—–→-]*`*$"
_ANOTHER_SKILL = (
    r"(?i)\b(?:(?:with)?in an?|an?other|each|every|any|new|target|generated|your) skill(?:['’]s)?\b"
)
_ITEM_ON_A_SKILL = r"[-*+\s]*`([a-z]+(?:-[a-z]+)+)`[^.`]*\([^()]*$"
"""An item that starts with a skill's name, and has that skill's files in brackets."""
_RESOURCE_LEAD = (
    r"(?i)\b(?:resources?|references?|assets|scripts|templates|modules|see also|further reading|related"
    r"|(?:supporting|bundled|additional|included|skill) files)\b"
)
_ORDERS_TO_MAKE = r"(?i)\W*(?:generate|create|write|produce|scaffold)\b[^.]*:$"
_PLANNED_LEAD = r"(?i)^\W*(?:future|planned|upcoming|later|to ?do|to be \w+ed|coming soon)\b[^.]{0,30}$"
_EXAMPLE_LEAD = (
    r"(?i)\be\.g\b|\bfor (?:example|instance)\b|\bsuch as\b|^\W*(?:an? )?example\b(?! files)|\bexample\W*$"
)
_EXAMPLES_LEAD = r"(?i)\W*examples[*_]*:[*_]*"
_COLUMN_OF_THE_PAST = r"""(?ix) \W* (?:
    (?: old | original | previous(?:ly)? | former(?:ly)? | before | was | deprecated | legacy | removed | retired
      | wrong | bad | incorrect | avoid | don['’]t | instead\ of ) \b (?! \ \w+ing\b )
    | 旧 | 舊 | 変更前 | 이전 | 기존 )"""


def intent_of(document: Document, reference: Reference) -> Intent:
    before, after = _sentence(document, reference)
    if _is_marked_as_an_example(document, reference, before, after):
        return "example"
    if re.search(_OPTIONAL, f"{before} it {after}") or _is_guarded_above(document, reference):
        return "optional"
    lead = lead_in(document, reference.span.start)
    if re.search(_PLANNED_LEAD, lead):
        return "optional"
    if (
        reference.kind == "path"
        and lead.endswith(":")
        and re.search(_OPTIONAL, re.split(_SENTENCE_END, lead)[-1])
    ):
        return "optional"
    verbs = list(re.finditer(_VERBS, before))
    verb = verbs[-1].lastgroup if verbs else None
    if verb in ("read", "see"):
        is_copied_to = verbs[-1][0].lower() == "copy" and re.search(r"\b(?:in)?to\W*$", before)
        return "create" if is_copied_to else "read"
    if reference.kind == "path" and re.search(_HYPOTHETICAL, f"{before} {after}"):
        return "example"
    # A link's words say what its target is about, so only a verb right before it speaks of the file.
    if verb == "create" and (
        reference.kind == "path" or _is_object_of(verbs[-1][0], before[verbs[-1].end() :])
    ):
        return "create"
    if re.search(_EXAMPLE_LEAD, lead):
        return "example"
    # Items under "Examples:" may list shipped files, but a path further on in one is part of the example.
    if (
        reference.kind == "path"
        and re.fullmatch(_EXAMPLES_LEAD, lead)
        and not starts_item(document, reference)
    ):
        return "example"
    if verb == "run":
        return "run"
    if reference.kind == "path" and re.match(_ORDERS_TO_MAKE, lead) and is_set_apart(document, reference):
        return "create"
    if starts_item(document, reference):
        leading_verbs = [found.lastgroup for found in re.finditer(_VERBS, lead)]
        if leading_verbs[-1:] == ["create"] and reference.kind == "path":
            return "create"
        if re.search(_RESOURCE_LEAD, lead) or leading_verbs[-1:] == ["read"]:
            return "listed"
    # Only skills have a `references/` folder, so one of its files under a label or in a list is a resource.
    is_offered = starts_item(document, reference) or re.search(r"(?i)(?::|\bcheck)[\s*_]*$", before)
    return (
        "listed"
        if is_offered and reference.target.removeprefix("./").startswith("references/")
        else "mention"
    )


def _is_marked_as_an_example(document: Document, reference: Reference, before: str, after: str) -> bool:
    start = reference.span.start
    if re.search(_EXAMPLE, before) or re.match(_DISOWNS_AFTER, after):
        return True
    if reference.kind == "path" and re.search(_IN_A_QUOTED_SENTENCE, before) and '"' in after:
        return True
    if reference.zone == "code" and re.search(_SAMPLE_IN_CODE, document.text[max(0, start - 80) : start]):
        return True
    return bool(re.match(_COLUMN_OF_THE_PAST, column_title(document, start)))


def table_at(document: Document, offset: int) -> Span | None:
    tables = document.blocks.tables
    index = bisect_left(tables, ((offset + 1,),)) - 1
    return tables[index].span if index >= 0 and tables[index].span.touches(offset) else None


def column_title(document: Document, offset: int) -> str:
    if not (table := table_at(document, offset)):
        return ""
    header = document.lines.line_at(table.start).of(document.text)
    before = document.text[document.lines.line_at(offset).start : offset]
    titles = re.split(_BETWEEN_CELLS, header)
    column = len(re.findall(_BETWEEN_CELLS, before))
    return titles[column] if column < len(titles) else ""


def _is_guarded_above(document: Document, reference: Reference) -> bool:
    """The line before says "If `x` exists, load it:", of the same path."""
    above = _line_before(document, document.lines.line_at(reference.span.start).start)
    before, path, after = above.partition(reference.target or "\n")
    return bool(path and re.search(_OPTIONAL, f"{before} it {after}".replace("`", "")))


def is_set_apart(document: Document, reference: Reference) -> bool:
    """Alone in a table's cell, first in a list's item, or right after a bold label."""
    (start, end), line = reference.span, document.lines.line_at(reference.span.start)
    before = document.text[max(line.start, start - _REACH) : start]
    after = document.text[end : min(line.end, end + _REACH)]
    is_a_cell = re.search(r"\|[ *`]*$", before) and re.match(r"[ *`]*(?:\||$)", after)
    return bool(is_a_cell or re.match(_AFTER_A_LABEL, before)) or starts_item(document, reference)


def speaks_of_another_skill(document: Document, reference: Reference) -> bool:
    """Its sentence, or what leads into its list, is about skills at large or one that is being made."""
    lead = lead_in(document, reference.span.start)
    if re.search(_ANOTHER_SKILL, f"{lead}\n{_sentence(document, reference)[0]}"):
        return True
    item = document.text[document.block_at(reference.span.start).start : reference.span.start][-_REACH:]
    named = re.match(_ITEM_ON_A_SKILL, item)
    return named is not None and named[1] != document.fields.string("name")


def is_under_an_example(document: Document, offset: int) -> bool:
    """The line that leads into its fence calls it an example, or says that it may be absent."""
    fence = next(fence for fence in document.fences if fence.span.holds(offset))
    lead = _line_before(document, fence.span.start)
    return any(re.search(pattern, lead) for pattern in (_EXAMPLE_LEAD, _OPTIONAL, _ANOTHER_SKILL, "[❌✗✘]"))


def says_see(document: Document, reference: Reference) -> bool:
    """ "See" points the reader at something shipped, where "open" or "load" may mean the user's own file."""
    return bool(
        re.search(
            r"(?i)\b(?:(?<!can )see|refer to|references?|templates?|bundled|included)\b",
            _sentence(document, reference)[0],
        )
    )


def _is_object_of(verb: str, gap: str) -> bool:
    if verb.lower().startswith(("sav", "writ", "output")) and re.fullmatch(
        r"(?: [\w-]+){1,4} (?:to|as|into)\W*", gap
    ):
        return True
    return bool(
        re.fullmatch(r"(?i)(?:\W+(?:it|them|an?|the|new|file|results?|reports?|to|in|into|as|at))*\W*", gap)
    )


def starts_item(document: Document, reference: Reference) -> bool:
    """Whether a reference is the first thing in a list item or a table row."""
    line = document.lines.line_at(reference.span.start)
    if reference.span.start - line.start > _REACH:
        return False
    return bool(re.match(_ITEM_START, document.text[line.start : reference.span.start]))


def lead_in(document: Document, offset: int) -> str:
    """The line of text or the heading that introduces the list or table around an offset."""
    items = document.blocks.items
    index = bisect_left(items, ((offset + 1,),)) - 1
    if index >= 0 and items[index].span.touches(offset):
        return _line_before(document, items[index].list_start)
    table = table_at(document, offset)
    return _line_before(document, table.start) if table else ""


def _line_before(document: Document, start: int) -> str:
    return document.text[max(0, start - _REACH) : start].rstrip().rpartition("\n")[2]


def words_around(document: Document, span: Span) -> str:
    """Its heading, what leads into its list, table or fence, and its own paragraph or line."""
    text, heading = document.text, document.heading_above(span.start)
    fence = next((fence for fence in document.fences if fence.span.holds(span.start)), None)
    block = document.lines.line_at(span.start) if fence else document.block_at(span.start)
    lead = _line_before(document, fence.span.start) if fence else lead_in(document, span.start)
    title = heading.text if heading and heading != document.title else ""
    # The folders of another path speak of that path alone.
    beside = re.sub(r"\S+/\S*\.\w+", " ", f"{text[block.start : span.start]} {text[span.end : block.end]}")
    return f"{title} {lead} {beside}"


def _sentence(document: Document, reference: Reference) -> tuple[str, str]:
    """The sentence on either side of a reference, without code, other paths or link labels."""
    start, end = reference.span
    block = document.block_at(start)
    reach = Span(max(block.start, start - _REACH), min(max(block.end, end), end + _REACH))
    text = document.codeless if reference.zone in ("prose", "code") else document.text
    before, after = text[reach.start : start], text[end : reach.end]
    if reference.kind == "link":
        before = re.sub(r"!?\[[^\[\]]*\]\(<?$", "", before)
    before, after = (re.sub(r"\[[^\[\]]*\]\([^()]*\)|\S+/\S+", " ", side) for side in (before, after))
    # A line that opens with a bold label or an import stands alone, though Markdown joins it to the last.
    before = re.split(rf"{_SENTENCE_END}|\n(?=\*\*|@|$)", before)[-1]
    return before, re.split(rf"{_SENTENCE_END}|\n(?=\*\*|@| *$)", after)[0]
