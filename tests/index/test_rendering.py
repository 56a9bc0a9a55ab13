import pytest

from skill_lsp.loading import rendering
from skill_lsp.loading.costs import cost_of
from skill_lsp.loading.rendering import render
from support.workspaces import Sandbox

COMMAND = ".claude/commands/ship.md"
TOKEN = "ghp_" + "a1B2" * 9


def plain(files, path="CLAUDE.md"):
    return render(Sandbox(files).view, path, markers=False)


def test_an_import_on_its_own_line_gives_way_to_the_file():
    files = {"CLAUDE.md": "Top\n@docs/a.md\nEnd\n", "docs/a.md": "A\n@b.md", "docs/b.md": "B"}
    assert plain(files) == ("Top\nA\nB\nEnd\n", [], False)


def test_an_import_in_a_sentence_stays_and_the_files_follow_in_order():
    files = {"CLAUDE.md": "See @b.md and @a.md\nfirst.\n\nEnd", "a.md": "A\n", "b.md": "B\n"}
    assert plain(files).text == "See @b.md and @a.md\nfirst.\nB\nA\n\nEnd\n"


def test_markers_name_each_file():
    view = Sandbox({"CLAUDE.md": "@a.md\n@a.md\n", "a.md": "A\n"}).view
    assert render(view, "CLAUDE.md").text == (
        "<!-- start of a.md -->\nA\n<!-- end of a.md -->\n<!-- a.md is already loaded above -->\n"
    )


def test_code_links_and_folders_are_not_expanded():
    text = "`@a.md` [a](a.md) @docs/\n\n```\n@a.md\n```\n"
    assert plain({"CLAUDE.md": text, "a.md": "A\n", "docs/b.md": "B\n"}).text == text


def test_frontmatter_is_dropped_and_a_bundle_maps_to_its_source():
    text = b"\xef\xbb\xbf---\r\ndescription: Ship\r\n---\r\n\r\n@~/.claude/kit/a.md\r\n"
    assert plain({"commands/ship.md": text, "kit/a.md": b"A\r\n"}, "commands/ship.md").text == "A\n"


@pytest.mark.parametrize(("path", "is_kept"), [("CLAUDE.md", False), ("GEMINI.md", True), (COMMAND, True)])
def test_only_claude_memory_loses_its_block_comments(path, is_kept):
    assert ("note" in plain({path: "A\n\n<!-- a\nnote -->\nB\n"}, path).text) is is_kept


def test_a_cycle_stops_with_a_note():
    text, notes, _ = plain({"CLAUDE.md": "Top\n@a.md\n", "a.md": "A\n@CLAUDE.md\n"})
    assert text == "Top\nA\n"
    assert ["cycle" in note for note in notes] == [True]


def test_a_broken_import_stays_as_text_with_a_note():
    text, notes, _ = plain({"CLAUDE.md": "@docs/gone.md\n", "docs/a.md": ""})
    assert (text, notes) == (
        "@docs/gone.md\n",
        ["@docs/gone.md in CLAUDE.md is broken, so it stays as text."],
    )


@pytest.mark.parametrize(("path", "hops"), [("CLAUDE.md", 4), ("GEMINI.md", 5), (COMMAND, 1200)])
def test_the_host_limit_of_hops_holds_for_text_and_cost(path, hops):
    last = 1200 if path == COMMAND else 7
    files = {f"d/{n}.md": f"N{n}\n" + f"@./{n + 1}.md\n" * (n < last) for n in range(1, last + 1)}
    view = Sandbox({path: "@d/1.md\n", **files}, select="REF-01").view
    assert render(view, path, markers=False).text.split() == [f"N{n}" for n in range(1, hops + 1)]
    assert len(cost_of(view, path).loads) == hops


def test_a_graph_that_doubles_at_each_level_gives_each_file_once():
    files = {
        f"d/{side}{n}.md": f"{side}{n}\n" + f"@a{n + 1}.md\n@b{n + 1}.md\n" * (n < 59)
        for n in range(60)
        for side in "ab"
    }
    words = plain({COMMAND: "@d/a0.md\n@d/b0.md\n", **files}, COMMAND).text.split()
    assert len(words) == len(set(words)) == 120


def test_output_is_cut_at_the_limit_without_exposing_half_a_secret(monkeypatch):
    monkeypatch.setattr(rendering, "MAX_RENDERED_LENGTH", 20)
    text, notes, is_cut = plain({"CLAUDE.md": f"{TOKEN}\n@a.md\n", "a.md": "A\n"})
    assert (text, len(notes), is_cut) == ("ghp_" + "*" * 16 + "\n", 1, True)


def test_secrets_controls_and_binaries_stay_out():
    files = {"a.md": f"{TOKEN}\x1b[2J\n", ".env": "PASSWORD=swordfish\n", "b.log": b"\x89PNG\0\0\0"}
    text, notes, _ = plain({"CLAUDE.md": "@a.md\n@./.env\n@b.log\n", **files})
    assert text == "ghp_" + "*" * 36 + "\ufffd[2J\n"
    assert len(notes) == 2
