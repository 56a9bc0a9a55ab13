"""Frontmatter, recovered key by key so that one bad value hides no other."""

from __future__ import annotations

import re
from typing import NamedTuple

from skill_lsp.model.text import Span
from skill_lsp.syntax.data.nodes import TOO_COMPLEX, Fault, Node
from skill_lsp.syntax.data.yaml_text import parse_yaml

MAX_FRONTMATTER_LENGTH = 64 * 1024

_OPENER = re.compile(r"(\s*?)^---[ \t]*\n", re.MULTILINE)
_CLOSER = re.compile(r"^---[ \t]*$", re.MULTILINE)
_LONG_CLOSER = re.compile(r"^-{4,}+[ \t]*$", re.MULTILINE)
_KEY = re.compile(r"^([A-Za-z_][\w.-]*+)[ \t]*:(?:[ \t]+|$)", re.MULTILINE)


class Damage(NamedTuple):
    """A key whose value is not YAML. The value stands in `Frontmatter.fields` as a plain string."""

    key: Node
    value: Node
    fault: Fault


class Frontmatter(NamedTuple):
    span: Span
    """From the opening `---` to the end of the closing one. Not at 0 when blank lines come first."""
    content: Span
    fields: Node
    """Always a map."""
    fault: Fault | None = None
    damaged: tuple[Damage, ...] = ()
    closed: bool = True


def parse_frontmatter(text: str) -> Frontmatter | None:
    opener = _OPENER.match(text)
    if not opener:
        return None
    first, start = opener.end(1), opener.end()
    closer = _find_closer(text, start)
    if (first or not closer) and not _KEY.match(text, start):
        return None
    if not closer:
        gap = text.find("\n\n", start)
        content = Span(start, len(text) if gap < 0 else gap)
        fields, damaged = _recover(text, content)
        fault = Fault(Span(first, first + 3), "it has no closing ---")
        return Frontmatter(Span(first, content.end), content, fields, fault, damaged, closed=False)
    span, content = Span(first, closer.end()), Span(start, closer.start())
    if content.end - start > MAX_FRONTMATTER_LENGTH:
        fault = Fault(Span(first, first + 3), f"it is longer than {MAX_FRONTMATTER_LENGTH // 1024} KB")
        return Frontmatter(span, content, Node("map", content), fault)
    root, yaml_fault = parse_yaml(content.of(text), start)
    if not yaml_fault and root.type in ("map", "null"):
        return Frontmatter(span, content, root if root.type == "map" else Node("map", content))
    fields, damaged = _recover(text, content)
    if not fields.pairs and not re.search(r"^\s*[\w\"'-]+[ \t]*[:=]", content.of(text), re.MULTILINE):
        return None  # Prose between two thematic breaks.
    if yaml_fault and yaml_fault.message == TOO_COMPLEX:
        # Read alone, each key of an alias bomb would only seem to lack its anchor.
        damaged = tuple(damage for damage in damaged if damage.fault.message == TOO_COMPLEX)
    fault = yaml_fault or Fault(root.span, "it is not a map of keys and values")
    return Frontmatter(span, content, fields, fault, damaged)


def _find_closer(text: str, start: int) -> re.Match[str] | None:
    """Formatters draw it out to a longer rule, which most hosts accept. That stands right under the last field."""
    closer = _CLOSER.search(text, start)
    gap = text.find("\n\n", start)
    end = min(len(text) if gap < 0 else gap, closer.start() if closer else len(text))
    rule = _LONG_CLOSER.search(text, start, end)
    return rule if rule and not _KEY.search(text, rule.end(), end) else closer


def _recover(text: str, content: Span) -> tuple[Node, tuple[Damage, ...]]:
    limit = min(content.end, content.start + MAX_FRONTMATTER_LENGTH)
    keys = list(_KEY.finditer(text, content.start, limit))
    pairs: list[tuple[Node, Node]] = []
    damaged = []
    for match, end in zip(keys, [*(key.start() for key in keys[1:]), limit], strict=False):
        root, fault = parse_yaml(text[match.start() : end], match.start())
        if not fault:
            pairs += root.pairs
            continue
        raw = text[match.end() : end].rstrip()
        key = Node("string", Span(*match.span(1)), match[1])
        words = "" if fault.message == TOO_COMPLEX else " ".join(raw.split())
        value = Node("string", Span(match.end(), match.end() + len(raw)), words)
        pairs.append((key, value))
        damaged.append(Damage(key, value, fault))
    return Node("map", content, pairs=tuple(pairs)), tuple(damaged)
