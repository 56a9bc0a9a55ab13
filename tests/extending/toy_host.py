"""A whole host in one module: its folder, its memory file, and commands with fields of their own."""

from skill_lsp.hosts.api import Host, Import, Location, Where
from skill_lsp.hosts.frontmatter import Schema
from skill_lsp.model.kinds import Kind
from skill_lsp.schema.shape import SCALAR, Shape

SPELL = Schema(
    "Wizard",
    "spell",
    "The wizard's book",
    "2026-01-01",
    {"element": Shape(SCALAR, "What the spell is made of.", ("fire", "water"))},
)


class Wizard(Host):
    id = "wizard"
    name = "Wizard"
    folders = (".wizard",)
    locations = (
        Location(Where.FILE, "WIZARD.md", Kind.MEMORY),
        Location(Where.COLLECTION, "spells", Kind.COMMAND, SPELL),
    )
    hop_limit = 1

    def imports(self, document, kind):
        """Only at the start of a line."""
        found = (each for each in document.references if each.kind == "import")
        return [
            Import(each.span, each.target) for each in found if not document.lines.range(each.span).column
        ]


HOSTS = (Wizard(),)
