"""References into other roots are worked out again only when something that they rest on has changed."""

import pytest

from skill_lsp.engine.configuration import Configuration
from skill_lsp.lsp import crossings
from skill_lsp.lsp.crossing_watch import CrossingWatch
from skill_lsp.lsp.root import Buffer, Place, Root
from support.workspaces import write_files

FILES = {
    "shop/CLAUDE.md": "@../shared/style.md\n",
    "shop/.claude/commands/tag.md": "Tag it.\n",
    "shared/style.md": "# Style\n",
    "shared/other.md": "# Other\n",
}


class Window:
    def __init__(self, folder):
        self.roots = [Root(str(folder / name), "utf-16", Configuration()) for name in ("shop", "shared")]
        for root in self.roots:
            root.shown_folders[""] = root.folder
        self.open_files = {"memory": Place(self.roots[0], "CLAUDE.md")}
        self.watch = CrossingWatch(self)

    def root_at(self, absolute):
        return next((root for root in self.roots if root.project.disk.relative(absolute) is not None), None)

    def has_changed(self):
        for root in self.roots:
            root.sync()
            root.workspace.settle()
            root.unanswered.clear()
            root.workspace.trim(0)
        return bool(self.watch.changed_among(self.open_files))


@pytest.fixture
def window(tmp_path):
    window = Window(write_files(tmp_path, FILES))
    assert window.has_changed()
    return window


@pytest.fixture
def scanned(monkeypatch):
    paths, original = [], crossings.outward_references
    monkeypatch.setattr(
        crossings, "outward_references", lambda view, path: paths.append(path) or original(view, path)
    )
    return paths


def test_typing_elsewhere_reads_nothing(window, scanned):
    shop, shared = window.roots
    shop.edit(".claude/commands/tag.md", Buffer("tag", 1, "Tag it now.\n"))
    shared.edit("other.md", Buffer("other", 1, "# Another\n"))
    assert not window.has_changed() and not scanned
    shared.edit("style.md", Buffer("style", 1, "Be brief. " * 20))
    assert window.has_changed() and scanned


def test_a_single_root_looks_for_nothing(window, scanned):
    window.roots.pop()
    assert window.has_changed()
    assert not crossings.crossings(window, window.open_files["memory"])
    assert not window.has_changed() and not scanned


def test_other_settings_and_a_closed_folder_are_followed(window):
    shop, shared = window.roots
    shop.edit("CLAUDE.md", Buffer("memory", 1, "@../shared/gone.md\n"))
    assert window.has_changed()
    shared.configure(Configuration({"runtime_paths": ("gone.md",)}))
    assert window.has_changed()
    shared.configure(Configuration())
    assert window.has_changed()
    shared.shown_folders.clear()
    assert window.has_changed()


async def test_a_symlink_on_the_way_is_followed(window, tmp_path):
    (style := tmp_path / "shared/style.md").unlink()
    for target in ("other.md", "gone.md"):
        style.unlink(missing_ok=True)
        style.symlink_to(target)
        await window.roots[1].look_at_disk()
        assert window.has_changed()
