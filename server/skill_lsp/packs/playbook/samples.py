"""Pieces of the rules' examples, and their sources."""

from textwrap import indent

from skill_lsp.rules.api import Example

CATALOGUE = "DevRunbook's linter catalogue"
OWN_FORMAT = "skill-lsp's playbook format"
PATH = "tidy.playbook.md"


def playbook_text(body: str, fields: str = "version: 1.0.0") -> str:
    return f"---\nplaybook:\n{indent(fields, '  ')}\n---\n\n{body}\n"


def sample(body: str, fields: str = "version: 1.0.0", fixed: str = "") -> Example:
    return Example(
        {PATH: playbook_text(body, fields)}, {PATH: playbook_text(fixed, fields)} if fixed else None
    )
