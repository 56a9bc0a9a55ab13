"""Something in a text that may refer to a file or a name."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from skill_lsp.model.text import Span

Zone = Literal["prose", "code", "fence", "frontmatter", "comment", "data"]
ReferenceKind = Literal["import", "link", "path", "name"]

EXTENSIONS = (
    "md|mdc|mdx|markdown|txt|rst|json|jsonc|jsonl|yaml|yml|toml|xml|csv|tsv|ini|cfg|conf|py|ipynb|js|mjs|cjs|ts|mts|"
    "tsx|jsx|sh|bash|zsh|ps1|bat|cmd|rb|go|rs|java|kt|swift|php|lua|sql|html|css|scss|vue|svg|png|jpg|jpeg|gif|webp|"
    "pdf|docx|xlsx|pptx|dot|tf|proto|graphql|template|tmpl|tpl|j2|hbs|MD"
)
FILE_NAME = re.compile(rf"[^/.]\.(?:{EXTENSIONS})$")


class Reference(NamedTuple):
    kind: ReferenceKind
    span: Span
    """As the reader sees it, with any `@`, `/` and anchor."""
    target: str
    """The path or name, decoded, without its anchor."""
    target_span: Span
    zone: Zone
    form: str = ""
    """Links: "inline", "angle", "mdc" (from the project's root), "definition", or "use" of a definition (its target lies there).
    Names: "slash", "qualified", "agent", "skill", "the skill" or "the agent" for a code span
    before that noun, or "word" for any other code span that may be one.
    Paths in JSON: "manifest", "source" or "hook".
    Paths that only a project's own files are scanned for: "span", "command" or "diagram"."""
    anchor: str = ""
    anchor_span: Span | None = None
    within: tuple[str, ...] = ()
    """For a word of a command: where earlier `cd`s may have led, as written."""
