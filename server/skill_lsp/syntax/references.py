"""Everything in a Markdown text that may refer to a file or a name.

Scanning is generous. Whether a candidate resolves, and whether a miss matters, is for the resolver.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from skill_lsp.model.text import Span
from skill_lsp.syntax import inline
from skill_lsp.syntax.limits import MOST_REFERENCES

if TYPE_CHECKING:
    from skill_lsp.syntax.document import Document

Zone = Literal["prose", "code", "fence", "frontmatter", "comment", "data"]
ReferenceKind = Literal["import", "link", "path", "name"]

EXTENSIONS = (
    "md|mdc|mdx|markdown|txt|rst|json|jsonc|jsonl|yaml|yml|toml|xml|csv|tsv|ini|cfg|conf|py|ipynb|js|mjs|cjs|ts|mts|"
    "tsx|jsx|sh|bash|zsh|ps1|bat|cmd|rb|go|rs|java|kt|swift|php|lua|sql|html|css|scss|vue|svg|png|jpg|jpeg|gif|webp|"
    "pdf|docx|xlsx|pptx|dot|tf|proto|graphql|template|tmpl|tpl|j2|hbs|MD"
)
FILE_NAME = re.compile(rf"[^/.]\.(?:{EXTENSIONS})$")

_WIDE_PUNCTUATION = (
    "\u2013\u2014\u2018-\u201f\u2026\u2190-\u21ff\u2500-\u257f\u3000-\u3004\u3008-\u301f\uff00-\uff20"
)
_AT = re.compile(rf"""@(?<![\w@/\\.\])}}+=-]@)((?:\\ |[^\s`'"(),;|@{_WIDE_PUNCTUATION}]){{1,1000}})""")
_AT_TAIL = re.compile(r"</\w|<br|(?<=\.md)(?:[^\x00-\x7f]|_++[.:!?*\\]*+(?=$|</\w|<br))")
_EXTENSION = re.compile(rf"\.(?:{EXTENSIONS})(?![A-Za-z0-9_(-])(?:\.[A-Za-z]++)*+(?![/(])")
_ROOTED = re.compile(r"(?:~|\$\{?[A-Z_]+\}?|\{baseDir\})/[\w./-]*+(?![{<\[*$])")
_PATH_BACKWARDS = re.compile(
    r"(?:[\w\u0300-\u036f./~$%+@\\-]|\}[^{}\s]*\{|(?<=[/._-])(?:>[^<>\s]*<|\][^\[\]\s]*\[|\*+))*+"
)
_SPAN_PATH = re.compile(r"[\w.-]+(?:/[\w.-]+)*/[\w.-]*|[\w-]+(?:/[\w-]+)*/(?:[\w-]+ ){1,4}[\w-]+\.[a-z]{1,4}")
_FRAGMENT = re.compile(r"#([\w-]+)")
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:|//")
_SLASH_NAME = re.compile(r"/(?<![^\s`\"'(\[*|]/)([A-Za-z][\w-]*+(?::[\w-]++)*+)(?![/\\]|\.\w)", re.ASCII)
_QUALIFIER = re.compile(r":(?<=[a-z0-9]:)[a-z][a-z0-9-]*+(?::[a-z][a-z0-9-]*+)*+(?![\w/@=(]|\.\w)", re.ASCII)
_WORD_BACKWARDS = re.compile(r"[a-z0-9-]++(?![\w/:.@$])", re.ASCII)
_SUBAGENT = re.compile(
    r"""subagent_type["'`*]*[ \t]*[:=][ \t*]*["'`]?([A-Za-z][\w:-]*+)(?![{<\[$])""", re.ASCII
)
_NAME = re.compile(r"[a-z][a-z0-9]*(?:-[a-z0-9]+)*")
_NOUN_AFTER_NAME = re.compile(
    r"`+\**[ \n](?:(?P<skill>[Ss]kill)|(?P<agent>(?:sub-?)?agent))(?![\w-]| names?\b)"
)
_KEBAB_WORD = re.compile(r"[a-z][a-z0-9]*(?:-[a-z0-9]+)+")


class Reference(NamedTuple):
    kind: ReferenceKind
    span: Span
    """As the reader sees it, with any `@`, `/` and anchor."""
    target: str
    """The path or name, decoded, without its anchor."""
    target_span: Span
    zone: Zone
    form: str = ""
    """Links: "inline", "angle", "definition", or "use" of a definition (its target lies there).
    Names: "slash", "qualified", "agent", "skill", "the skill" or "the agent" for a code span
    before that noun, or "word" for any other code span that may be one.
    Paths in JSON: "manifest", "source" or "hook"."""
    anchor: str = ""
    anchor_span: Span | None = None


def scan_references(document: Document) -> tuple[list[Reference], int | None]:
    """In order of position, and the offset from which they are left out if there are too many.

    Where two scans claim the same text, the earlier scan keeps it.
    """
    taken = bytearray(len(document.text) + 1)
    references = []
    for scan in (
        _links, _field_names, _subagents, _imports, _span_contents, _paths, _rooted_paths, _slash_names,
        _qualified_names,
    ):  # fmt: skip
        room = MOST_REFERENCES + 1
        for reference in scan(document):
            start, end = reference.span
            if taken.find(1, start, end) < 0:
                taken[start:end] = b"\1" * (end - start)
                if reference.form != "external":
                    references.append(reference)
                    if not (room := room - 1):
                        break
    references.sort(key=lambda found: found.span)
    rest = references[MOST_REFERENCES:]
    return references[:MOST_REFERENCES], rest[0].span.start if rest else None


def _links(document: Document) -> Iterator[Reference]:
    text = document.text
    links = list(document.links)
    for block in (
        *(fence.body for fence in document.fences),
        *(code.content for code in document.code_spans),
    ):
        if text.find("](", block[0], block[1]) >= 0:
            links += inline.find_links(text, text, block, {})
    for link in links:
        start, end = link.destination
        written = text[start:end]
        if not written:
            continue
        span = link.span if link.form == "use" else link.destination
        zone = document.zone(link.span.start)
        if _SCHEME.match(written):
            yield Reference("link", span, written, link.destination, zone, "external")
            continue
        form = "angle" if link.form != "use" and text[start - 1] == "<" else link.form
        path, mark, anchor = written.partition("#")
        anchor_span = Span(start + len(path) + 1, end) if mark else None
        path = path.partition("?")[0]
        yield Reference(
            "link",
            span,
            _decode(path),
            Span(start, start + len(path)),
            zone,
            form,
            _decode(anchor),
            anchor_span,
        )


def _decode(written: str) -> str:
    if "\\" in written:
        written = re.sub(r"\\([()\[\]<> _*#])", r"\1", written)
    if "&" in written:
        written = written.replace("&amp;", "&")
    if "%" in written:
        from urllib.parse import unquote

        written = unquote(written)
    return written


def _imports(document: Document) -> Iterator[Reference]:
    for match in _AT.finditer(document.text):
        written = _AT_TAIL.split(match[1][:300], maxsplit=1)[0].rstrip(".:!?*\\")
        for opener, closer in ("[]", "<>", "{}"):
            if closer in written and opener not in written:
                written = written.partition(closer)[0]
        path, mark, anchor = written.partition("#")
        path = path if mark else re.sub(r":\d[\d:-]*$", "", path)
        if not path:
            continue
        start = match.start(1)
        end = start + len(path)
        anchor_span = Span(end + 1, end + 1 + len(anchor)) if mark else None
        span = Span(start - 1, anchor_span.end if anchor_span else end)
        zone = document.zone(start)
        yield Reference(
            "import", span, path.replace("\\ ", " "), Span(start, end), zone, "", anchor, anchor_span
        )


def _span_contents(document: Document) -> Iterator[Reference]:
    """A code span that is, as a whole, a path or what could be a name."""
    for _, content in document.code_spans:
        written = content.of(document.text)
        if "/" in written:
            if len(written) < 300 and _SPAN_PATH.fullmatch(written):
                yield Reference("path", content, written, content, document.zone(content.start))
        elif (noun := _NOUN_AFTER_NAME.match(document.text, content.end)) and _NAME.fullmatch(written):
            form = f"the {noun.lastgroup}"
            yield Reference("name", content, written, content, document.zone(content.start), form)
        elif "-" in written and _KEBAB_WORD.fullmatch(written):
            yield Reference("name", content, written, content, document.zone(content.start), "word")


def _paths(document: Document) -> Iterator[Reference]:
    """Found from the extension backwards, which skips most of the text at the speed of `find`."""
    text = document.text
    for match in _EXTENSION.finditer(text):
        dot, end = match.span()
        before = _PATH_BACKWARDS.match(text[max(0, dot - 300) : dot + 1][::-1])
        start = dot + 1 - (before.end() if before else 1)
        written = text[start:end]
        if start == dot or written.startswith("//") or (written[0] == "/" and text[start - 1 : start] == ":"):
            continue
        if not written[0].isascii() and (glued := re.match(r"[^\x00-\x7f]+(?=[A-Za-z.~$][\w.-]*/)", written)):
            start += glued.end()  # Scripts written without spaces run right up to a path.
        elif bold := re.match(r"\*\*(?=\.[^/]*/)|\*(?=\.\.?/)", written):
            start += bold.end()  # Emphasis around `../x.md`, not a glob.
        fragment = _FRAGMENT.match(text, end)
        anchor, anchor_span = (fragment[1], Span(*fragment.span(1))) if fragment else ("", None)
        span = Span(start, fragment.end() if fragment else end)
        yield Reference(
            "path", span, text[start:end], Span(start, end), document.zone(start), "", anchor, anchor_span
        )


def _rooted_paths(document: Document) -> Iterator[Reference]:
    text = document.text
    if "~/" in text or "$" in text or "{baseDir}" in text:
        for match in _ROOTED.finditer(text):
            written = match[0].rstrip(".")
            span = Span(match.start(), match.start() + len(written))
            yield Reference("path", span, written, span, document.zone(span.start))


def _field_names(document: Document) -> Iterator[Reference]:
    for key in ("skills", "agent"):
        field = document.fields.get(key)
        for node in field.scalars() if field else ():
            for match in re.finditer(r"[^\s,|>\[\]]+", node.inner.of(document.text)):
                span = Span(node.inner.start + match.start(), node.inner.start + match.end())
                yield Reference("name", span, match[0], span, "frontmatter", key.rstrip("s"))


def _subagents(document: Document) -> Iterator[Reference]:
    for match in _SUBAGENT.finditer(document.text):
        name = match[1].rstrip(":")
        span = Span(match.start(1), match.start(1) + len(name))
        yield Reference("name", span, name, span, document.zone(span.start), "agent")


def _slash_names(document: Document) -> Iterator[Reference]:
    text = document.text
    for match in _SLASH_NAME.finditer(text):
        yield Reference(
            "name", Span(*match.span()), match[1], Span(*match.span(1)), document.zone(match.start()), "slash"
        )


def _qualified_names(document: Document) -> Iterator[Reference]:
    text = document.text
    for match in _QUALIFIER.finditer(text):
        colon = match.start()
        if word := _WORD_BACKWARDS.match(text[max(0, colon - 80) : colon][::-1]):
            span = Span(colon - word.end(), match.end())
            yield Reference("name", span, span.of(text), span, document.zone(colon), "qualified")
