"""Scans for links, imports and what may be a path."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.model.text import Span
from skill_lsp.syntax.markdown import inline
from skill_lsp.syntax.markdown.references import EXTENSIONS, Reference
from skill_lsp.syntax.markdown.scannable import Scannable

_LONGEST_PATH = 300
# Dashes, curly quotes, the ellipsis, arrows, box drawing, and the punctuation of East Asian scripts.
_WIDE_PUNCTUATION = (
    "\u2013\u2014\u2018-\u201f\u2026\u2190-\u21ff\u2500-\u257f\u3000-\u3004\u3008-\u301f\uff00-\uff20"
)
_IMPORT = re.compile(
    rf"""@ (?<![\w@/\\.\])}}+=-]@)                      # not inside an address or a longer word
        ( (?: \\[ ]                                     # an escaped space
            | [^\s`'"(),;|@{_WIDE_PUNCTUATION}] ){{1,1000}} )""",
    re.VERBOSE,
)
_END_OF_IMPORT = re.compile(
    r"""</\w | <br                                      # a tag
      | (?: (?<=\.md) | (?<=\.mdc) )
        (?: [^\x00-\x7f]                                # a script that is written without spaces
          | _++ [.:!?*\\]*+ (?=$|</\w|<br) )            # the end of emphasis""",
    re.VERBOSE,
)
_EXTENSION = re.compile(
    rf"""\.(?:{EXTENSIONS}) (?![A-Za-z0-9_(-])
        (?:\.[A-Za-z]++)*+  # a.md.tmpl
        (?![/(])            # and no folder or call""",
    re.VERBOSE,
)
# A regular expression cannot run leftwards, so this is matched against reversed text, closers first.
_PATH_READ_LEFTWARDS = re.compile(
    r"""(?: [\w\u0300-\u036f./~$%+@\\-]  # a character of a path, or an accent on one
          | \} [^{}\s]* \{               # {variable}
          | (?<=[/._-])                  # only where a separator follows in the text:
            (?: > [^<>\s]* <             #   <placeholder>
              | \] [^\[\]\s]* \[         #   [placeholder]
              | \*+ )                    #   a glob
        )*+""",
    re.VERBOSE,
)
_ROOTED = re.compile(
    r"""(?: ~ | \$\{?[A-Z_]+\}? | \{baseDir\} )
        /[\w./-]*+
        (?![{<\[*$])  # and no placeholder or glob""",
    re.VERBOSE,
)
_WHOLE_SPAN = re.compile(
    r"""[\w.-]+ (?:/[\w.-]+)* /[\w.-]*                                 # docs/guide, docs/
      | [\w-]+ (?:/[\w-]+)* / (?:[\w-]+[ ]){1,4} [\w-]+\.[a-z]{1,4}    # docs/house style.md""",
    re.VERBOSE,
)
_GLUED_PROSE = re.compile(r"[^\x00-\x7f]+(?=[A-Za-z.~$][\w.-]*/)")
_EMPHASIS_BEFORE_DOT = re.compile(r"\*\*(?=\.[^/]*/)|\*(?=\.\.?/)")
_FRAGMENT = re.compile(r"#([\w-]+)")
_FROM_THE_PROJECT = "mdc:"
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:|//")


def links(document: Scannable) -> Iterator[Reference]:
    """Also link syntax in code, which navigates though it does not render."""
    text = document.text
    found = list(document.links)
    if "](" in text:
        code = [fence.body for fence in document.fences] + [span.content for span in document.code_spans]
        for block in code:
            if text.find("](", block.start, block.end) >= 0:
                found += inline.find_links(text, text, block, {})
    return (_from_link(document, link) for link in found if link.destination.start < link.destination.end)


def _from_link(document: Scannable, link: inline.Link) -> Reference:
    start, end = link.destination
    written, zone = document.text[start:end], document.zone(link.span.start)
    span = link.span if link.form == "use" else link.destination
    form = "angle" if link.form != "use" and document.text[start - 1] == "<" else link.form
    if link.form == "inline" and written.startswith(_FROM_THE_PROJECT):
        start, written, form = start + len(_FROM_THE_PROJECT), written.removeprefix(_FROM_THE_PROJECT), "mdc"
    if _SCHEME.match(written):
        return Reference("link", span, written, link.destination, zone, "external")
    address, mark, anchor = written.partition("#")
    anchor_span = Span(start + len(address) + 1, end) if mark else None
    path = address.partition("?")[0]
    path_span = Span(start, start + len(path))
    return Reference("link", span, _decode(path), path_span, zone, form, _decode(anchor), anchor_span)


def _decode(written: str) -> str:
    if "\\" in written:
        written = re.sub(r"\\([()\[\]<> _*#])", r"\1", written)
    if "&" in written:
        written = written.replace("&amp;", "&")
    if "%" in written:
        from urllib.parse import unquote

        written = unquote(written)
    return written


def imports(document: Scannable) -> Iterator[Reference]:
    for match in _IMPORT.finditer(document.text):
        path, mark, anchor = _without_trailing_text(match[1]).partition("#")
        if not mark:
            path = re.sub(r":\d[\d:-]*$", "", path)  # A line number or a range of lines.
        if not path:
            continue
        start = match.start(1)
        end = start + len(path)
        anchor_span = Span(end + 1, end + 1 + len(anchor)) if mark else None
        span = Span(start - 1, anchor_span.end if anchor_span else end)
        target, zone = path.replace("\\ ", " "), document.zone(start)
        yield Reference("import", span, target, Span(start, end), zone, "", anchor, anchor_span)


def _without_trailing_text(written: str) -> str:
    written = _END_OF_IMPORT.split(written[:_LONGEST_PATH], maxsplit=1)[0].rstrip(".:!?*\\")
    for opener, closer in ("[]", "<>", "{}"):
        if closer in written and opener not in written:
            written = written.partition(closer)[0]
    return written


def in_code_spans(document: Scannable) -> Iterator[Reference]:
    """A span that is a path as a whole needs no extension."""
    for _, content in document.code_spans:
        written = content.of(document.text)
        if "/" in written and len(written) < _LONGEST_PATH and _WHOLE_SPAN.fullmatch(written):
            yield Reference("path", content, written, content, document.zone(content.start))


def with_extensions(document: Scannable) -> Iterator[Reference]:
    """Found from the extension leftwards, which skips most of the text at the speed of `find`."""
    text = document.text
    for match in _EXTENSION.finditer(text):
        dot, end = match.span()
        if (start := _start_of_path(text, dot, end)) is None:
            continue
        fragment = _FRAGMENT.match(text, end)
        anchor, anchor_span = (fragment[1], Span(*fragment.span(1))) if fragment else ("", None)
        span, zone = Span(start, fragment.end() if fragment else end), document.zone(start)
        yield Reference("path", span, text[start:end], Span(start, end), zone, "", anchor, anchor_span)


def _start_of_path(text: str, dot: int, end: int) -> int | None:
    """None for an extension that stands alone, and for a web address."""
    leftwards = _PATH_READ_LEFTWARDS.match(text[max(0, dot - _LONGEST_PATH) : dot + 1][::-1])
    start = dot + 1 - leftwards.end() if leftwards else dot
    written = text[start:end]
    if start == dot or written.startswith("//") or (written[0] == "/" and text[start - 1 : start] == ":"):
        return None
    not_of_the_path = _GLUED_PROSE.match(written) or _EMPHASIS_BEFORE_DOT.match(written)
    return start + not_of_the_path.end() if not_of_the_path else start


def rooted(document: Scannable) -> Iterator[Reference]:
    text = document.text
    if "~/" not in text and "$" not in text and "{baseDir}" not in text:
        return
    for match in _ROOTED.finditer(text):
        written = match[0].rstrip(".")
        span = Span(match.start(), match.start() + len(written))
        yield Reference("path", span, written, span, document.zone(span.start))
