"""One version of one file, parsed on demand and at most once."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from typing import NamedTuple

from skill_lsp.model.lazy import lazy
from skill_lsp.model.source import Source
from skill_lsp.model.text import LineIndex, Span, estimate_tokens, utf8_size
from skill_lsp.syntax.data.nodes import EMPTY_MAP, Data, Node, TooComplexError
from skill_lsp.syntax.formats import DATA_FORMATS
from skill_lsp.syntax.limits import TOO_TANGLED, excess
from skill_lsp.syntax.markdown import inline
from skill_lsp.syntax.markdown.anchors import Anchors, find_anchors
from skill_lsp.syntax.markdown.blocks import Blocks, Fence, Heading
from skill_lsp.syntax.markdown.frontmatter import Frontmatter, parse_frontmatter
from skill_lsp.syntax.markdown.nesting import Nest, find_nests, hide_inner_markers
from skill_lsp.syntax.markdown.parser import parse_blocks
from skill_lsp.syntax.markdown.references import Reference, Zone
from skill_lsp.syntax.markdown.scanner import scan_references


class _Parsed(NamedTuple):
    meant: Blocks
    strict_fences: list[Fence]
    nests: list[Nest]
    fault: str = ""


class Document:
    def __init__(self, source: Source, format: str = "markdown") -> None:
        self.source = source
        self.text = source.text
        self.format = format
        self._data: dict[str, Data] = {}

    @lazy
    def lines(self) -> LineIndex:
        return LineIndex(self.text)

    @lazy
    def size(self) -> int:
        """Bytes as UTF-8 with LF endings, so the same however the file was saved."""
        return utf8_size(self.text)

    @lazy
    def tokens(self) -> int:
        return estimate_tokens(self.text)

    @property
    def line_count(self) -> int:
        return self.text.count("\n") + (self.text[-1:] not in ("", "\n"))

    @property
    def data(self) -> Data:
        """The whole of a file in one of the data formats."""
        return self.data_as(self.format)

    def data_as(self, format: str) -> Data:
        """In the dialect of its reader, a key of `DATA_FORMATS`: some hosts allow comments in a `.json` file."""
        if format not in self._data:
            data_format = DATA_FORMATS.get(format)
            self._data[format] = data_format.parse(self.text) if data_format else Data(EMPTY_MAP)
        return self._data[format]

    @lazy
    def frontmatter(self) -> Frontmatter | None:
        return parse_frontmatter(self.text) if self.format == "markdown" else None

    @lazy
    def fields(self) -> Node:
        return self.frontmatter.fields if self.frontmatter else EMPTY_MAP

    @lazy
    def body_start(self) -> int:
        return min(self.frontmatter.span.end + 1, len(self.text)) if self.frontmatter else 0

    @lazy
    def _parsed(self) -> _Parsed:
        nothing = _Parsed(Blocks([], [], [], [], [], []), [], [])
        if self.format != "markdown" or self.body_start == len(self.text):
            return nothing
        if fault := excess(self.text):
            return nothing._replace(fault=fault)
        try:
            meant = strict = parse_blocks(self.text, self.lines, self.body_start)
            if nests := find_nests(self.text, strict.fences):
                meant = parse_blocks(hide_inner_markers(self.text, nests), self.lines, self.body_start)
        except TooComplexError:
            return nothing._replace(fault=TOO_TANGLED)
        return _Parsed(meant, strict.fences, nests)

    @property
    def fault(self) -> str:
        """Why it has no blocks and no references, worded to follow "The file". Frontmatter is still read."""
        return self.source.fault or self._parsed.fault

    @lazy
    def blocks(self) -> Blocks:
        """The structure that the author meant: a template with nested fences is one fence."""
        return self._parsed.meant

    @property
    def strict_fences(self) -> list[Fence]:
        """The fences that a CommonMark parser sees."""
        return self._parsed.strict_fences

    @property
    def nests(self) -> list[Nest]:
        return self._parsed.nests

    @property
    def fences(self) -> list[Fence]:
        return self.blocks.fences

    @lazy
    def headings(self) -> list[Heading]:
        if not self.comments:
            return self.blocks.headings
        return [heading for heading in self.blocks.headings if self.zone(heading.span.start) != "comment"]

    @lazy
    def title(self) -> Heading | None:
        return next((heading for heading in self.headings if heading.level == 1), None)

    @lazy
    def head(self) -> Span:
        """Where a finding about something missing sits: the title, else the first line with text."""
        if self.title:
            return self.lines.line_at(self.title.span.start)
        return self.lines.line_at(len(self.text) - len(self.text.lstrip()) if self.text.strip() else 0)

    @lazy
    def _heading_starts(self) -> list[int]:
        return [heading.span.start for heading in self.headings]

    def has_content(self, heading: Heading) -> bool:
        return bool(self.section(heading).of(self.text).strip())

    def section(self, heading: Heading) -> Span:
        """What lies under a heading, subsections included."""
        end = len(self.text)
        for index in range(bisect_right(self._heading_starts, heading.span.start), len(self.headings)):
            if self.headings[index].level <= heading.level:
                end = self.headings[index].span.start
                break
        return Span(min(heading.span.end + 1, end), end)

    def heading_above(self, offset: int) -> Heading | None:
        index = bisect_right(self._heading_starts, offset)
        return self.headings[index - 1] if index else None

    @lazy
    def inline_blocks(self) -> list[Span]:
        """Paragraphs, headings and table rows, in order."""
        spans = [*self.blocks.paragraphs, *(heading.span for heading in self.blocks.headings)]
        for table in self.blocks.tables:
            first, last = self.lines.line_of(table.span.start), self.lines.line_of(table.span.end)
            spans += map(self.lines.line_span, range(first, last + 1))
        return sorted(spans)

    def block_at(self, offset: int) -> Span:
        """The paragraph, heading or table row around an offset, else its line."""
        index = bisect_left(self.inline_blocks, (offset + 1,)) - 1
        if index >= 0 and self.inline_blocks[index].touches(offset):
            return self.inline_blocks[index]
        return self.lines.line_at(offset)

    @lazy
    def code_spans(self) -> list[inline.CodeSpan]:
        text = self.text
        blocks = [block for block in self.inline_blocks if "`" in text[block[0] : block[1]]]
        return [span for block in blocks for span in inline.find_code_spans(text, block)]

    @lazy
    def _code(self) -> list[tuple[Span, Zone]]:
        zones: list[tuple[Span, Zone]] = [(Span(0, self.body_start), "frontmatter")]
        zones += [(fence.span, "fence") for fence in self.fences]
        zones += [(code.span, "code") for code in self.code_spans]
        return sorted(zones)

    @lazy
    def codeless(self) -> str:
        """The text with frontmatter, fences and code spans blanked. Offsets stay."""
        return inline.blank(self.text, (span for span, _ in self._code))

    @lazy
    def comments(self) -> list[Span]:
        return inline.find_comments(self.codeless) if "<!--" in self.text and not self.fault else []

    @lazy
    def prose(self) -> str:
        """`codeless` with comments blanked too."""
        return inline.blank(self.codeless, self.comments) if self.comments else self.codeless

    @lazy
    def lower_prose(self) -> str:
        """`prose` in lower case, at the same offsets."""
        return self.prose.replace("İ", "I").lower()

    def zone(self, offset: int) -> Zone:
        if self.comments:
            index = bisect_left(self.comments, (offset + 1,)) - 1
            if index >= 0 and offset < self.comments[index].end:
                return "comment"
        index = bisect_left(self._code, ((offset + 1,),)) - 1
        return self._code[index][1] if index >= 0 and offset < self._code[index][0].end else "prose"

    @lazy
    def links(self) -> list[inline.Link]:
        """Links that render as links, and link definitions."""
        text = self.text
        links = [link for block in self.blocks.definitions if (link := inline.find_definition(text, block))]
        defined = {inline.label_key(link.label.of(text)): link for link in reversed(links)}
        mark = "]" if defined else "]("
        if mark in text:
            for block in self.inline_blocks:
                if text.find(mark, block[0], block[1]) >= 0:
                    links += inline.find_links(self.codeless, text, block, defined)
        return links

    @lazy
    def anchors(self) -> Anchors:
        return find_anchors(self.headings, "" if self.fault else self.prose)

    @lazy
    def _scanned(self) -> tuple[list[Reference], int | None]:
        return scan_references(self) if self.format == "markdown" and not self.fault else ([], None)

    @property
    def references(self) -> list[Reference]:
        return self._scanned[0]

    @property
    def references_end(self) -> int | None:
        """Where `references` stops short, if there are too many."""
        return self._scanned[1]
