"""`skill-lsp/changed`, and the inventory that is kept between requests."""

import contextlib

from skill_lsp.engine.configuration import Configuration
from skill_lsp.lsp import inventory
from skill_lsp.lsp.root import Buffer, Root
from support.wire import serving
from support.workspaces import write_files

REVIEW, SHIP = ".claude/commands/review.md", ".claude/commands/ship.md"
FILES = {
    REVIEW: "Apply @docs/style.md\n",
    SHIP: "Tag the commit.\n",
    "docs/style.md": "# Style\n",
    "README.md": "# Orchard\n",
}
LONGER = "# Style\n\nName a function after what it returns.\n"


@contextlib.contextmanager
def following(root):
    with serving(write_files(root, FILES)) as wire:
        wire.initialize(capabilities={"experimental": {"skill-lsp": {"changes": True}}})
        wire.items = {item["name"]: item for item in wire.ask("skill-lsp/inventory")["result"]["items"]}
        for path in (REVIEW, SHIP):
            wire.ask("skill-lsp/render", **wire.document(path))
        wire.received.clear()
        yield wire


def news(wire):
    (changed,) = wire.until(lambda: wire.sent("skill-lsp/changed"))
    wire.received.clear()
    return changed


def test_an_import_that_changes_on_disk_outdates_only_what_loads_it(tmp_path):
    with following(tmp_path) as wire:
        wire.open("README.md")
        wire.send(wire.edit("README.md", 2, "# An orchard\n"))
        write_files(tmp_path, {"docs/style.md": LONGER})
        changed = news(wire)
        assert changed["outdated"] == [{"request": "render", **wire.document(REVIEW)}]
        (item,) = changed["items"]
        assert item["name"] == "review" and item["totalTokens"] > wire.items["review"]["totalTokens"]
        assert item in wire.ask("skill-lsp/inventory")["result"]["items"]


def test_typing_brings_the_item_each_time_and_a_new_file_outdates_the_list(tmp_path):
    with following(tmp_path) as wire:
        wire.open(SHIP)
        for version in (2, 3):
            wire.send(wire.edit(SHIP, version, LONGER * version))
            changed = news(wire)
            assert [item["name"] for item in changed["items"]] == ["ship"]
            assert "inventory" not in [each["request"] for each in changed["outdated"]]
        write_files(tmp_path, {".claude/commands/plan.md": "Plan it.\n"})
        assert {"request": "inventory", "uri": None} in news(wire)["outdated"]


def test_a_refused_page_is_outdated_when_its_file_arrives(tmp_path):
    with following(tmp_path) as wire:
        assert "error" in wire.ask("skill-lsp/render", **wire.document("CLAUDE.md"))
        write_files(tmp_path, {"CLAUDE.md": "# Orchard\n"})
        assert {"request": "render", **wire.document("CLAUDE.md")} in news(wire)["outdated"]


def test_other_settings_outdate_every_page(tmp_path):
    with following(tmp_path) as wire:
        wire.notify("workspace/didChangeConfiguration", settings={"skill-lsp": {"preset": "strict"}})
        assert [each["request"] for each in news(wire)["outdated"]] == ["render", "render"]


async def test_only_changed_items_are_worked_out_again(tmp_path, monkeypatch):
    worked_out, real = [], inventory.component_cost
    monkeypatch.setattr(
        inventory, "component_cost", lambda view, each: worked_out.append(each.name) or real(view, each)
    )
    root = Root(str(write_files(tmp_path, FILES)), "utf-16", Configuration())
    kept = inventory.Inventory(root)
    first = await kept.items()
    root.workspace.trim(0)
    assert await kept.items() == first and worked_out == ["review", "ship"]

    root.edit("docs/style.md", Buffer("file:///docs/style.md", 1, LONGER))
    assert await kept.items() != first and worked_out == ["review", "ship", "review"]
