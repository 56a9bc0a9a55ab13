"""The manual's commands print what it says, and its links lead somewhere."""

import os
import shutil
from urllib.parse import unquote

import pytest

from skill_lsp.model.source import from_text
from skill_lsp.syntax.document import Document
from support.consoles import printed_by, steps_of
from support.git import commit
from support.workspaces import FIXTURES, REPOSITORY

STARTING_POINTS = {
    "README.md": "monorepo",
    "docs/guides/skill-author.md": None,
    "docs/guides/repository-maintainer.md": "monorepo",
    "docs/guides/marketplace-maintainer.md": "marketplace",
}
PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").rglob("*.md"))]


@pytest.mark.skipif(os.name == "nt", reason="The commands are for a POSIX shell.")
@pytest.mark.parametrize("page", STARTING_POINTS)
def test_commands_print_what_the_page_shows(tmp_path, page):
    if fixture := STARTING_POINTS[page]:
        commit(shutil.copytree(FIXTURES / fixture, tmp_path, dirs_exist_ok=True))
    steps = steps_of((REPOSITORY / page).read_text("utf-8"))
    assert steps
    for command, shown in steps:
        assert printed_by(command, tmp_path) == shown, command


def document(file):
    return Document(from_text(file.read_text("utf-8")))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(REPOSITORY).as_posix())
def test_links_lead_somewhere(page):
    broken = []
    for link in document(page).references:
        if link.kind == "link" and link.zone == "prose" and link.form != "use" and "://" not in link.target:
            target = page.parent / unquote(link.target) if link.target else page
            if not target.exists() or (link.anchor and link.anchor not in document(target).anchors):
                broken.append(f"{link.target}#{link.anchor}")
    assert broken == []
