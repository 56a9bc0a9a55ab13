"""A miss that gets no finding says why."""

from skill_lsp.ide.previews import preview_reference
from support.workspaces import Sandbox


def test_the_hover_of_an_unreported_miss_gives_the_reason():
    sandbox = Sandbox({"CLAUDE.md": "See [the guide](../../guide.md).\n"})
    assert sandbox.loud() == []
    _, markdown = preview_reference(sandbox.view, "CLAUDE.md", 20)
    assert "not reported, because it leads out of the workspace" in markdown
