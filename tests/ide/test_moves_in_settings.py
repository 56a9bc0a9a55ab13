"""A move keeps `.skill-lsp.yaml` on the files that it named."""

import pytest

from skill_lsp.ide.rename import follow_moves
from skill_lsp.refactor.leftovers import OldNames
from support.renames import moved
from support.workspaces import Sandbox

CONFIG = ".skill-lsp.yaml"
FILES = {"CLAUDE.md": "", "docs/old/a.md": "", "docs/accepted.json": ""}


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        ("baseline: docs/accepted.json # why", "docs", "ci", "baseline: ci/accepted.json # why"),
        ("baseline: docs/accepted.json", "docs/accepted.json", "b.json", "baseline: b.json"),
        ("vendored: [docs/old/, '!./docs/old/a.md']", "docs", "x", "vendored: [x/old/, '!./x/old/a.md']"),
        ("exclude: docs/**/*.md\r\n", "docs", "my docs", "exclude: my docs/**/*.md\r\n"),
        ("exclude: [docs/old/]", "docs/old", "attic", "exclude: [/attic/]"),
        ("exclude: ['!docs/old']", "docs/old", "attic", "exclude: ['!/attic']"),
        ('overrides:\n- files: ["/CLAUDE.md"]', "CLAUDE.md", "a/b.md", 'overrides:\n- files: ["/a/b.md"]'),
    ],
)
def test_a_path_follows(before, old, new, after):
    assert moved({**FILES, CONFIG: before}, {old: new})[CONFIG] == after


@pytest.mark.parametrize(
    ("text", "new"),
    [
        ("exclude: [docs, docs/, '**/docs/old', docs*/old, docs2/old]", "manual"),
        ("runtime-paths: [docs/out]\nknown-names: [docs/a]", "manual"),
        ("exclude: &both [docs/out]\nruntime-paths: *both", "manual"),
        ('exclude: ["docs\\/old"]', "manual"),
        ("exclude: [docs/old", "manual"),
        ("exclude: [docs/old]", "a, b"),
        ("exclude: [docs/old]", "[id]"),
    ],
)
def test_what_is_not_certain_stays(text, new):
    assert moved({**FILES, CONFIG: text}, {"docs": new})[CONFIG] == text


def test_only_what_stays_is_listed():
    view = Sandbox({**FILES, CONFIG: "baseline: docs/accepted.json\nexclude: [docs/]\n"}).view
    names = OldNames(follow_moves(view, {"docs": "manual"}))
    assert [each.line for each in names.in_searched_files()] == ["exclude: [docs/]"]
    assert CONFIG not in names.other_files()
