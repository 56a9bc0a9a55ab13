"""Long work on the view lets the event loop run, and never mixes two states of the workspace."""

import asyncio

import pytest

from skill_lsp.engine.configuration import Configuration
from skill_lsp.lsp import root as root_module
from skill_lsp.lsp import slices
from skill_lsp.lsp.answers import Topic
from skill_lsp.lsp.inventory import Inventory
from skill_lsp.lsp.root import Buffer, Root
from support.workspaces import write_files

FILES = {f".claude/commands/step-{number}.md": "Old\n" for number in range(5)}
FIRST = next(iter(FILES))


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setattr(slices, "SLICE_SECONDS", 0)
    root = Root(str(write_files(tmp_path, FILES)), "utf-16", Configuration())
    root.workspace.settle()
    return root


async def begun(root, seen):
    """A task that reads every file into `seen`, stopped after the first."""

    def read_all():
        seen.clear()
        seen.extend(root.view.document(path) for path in FILES)
        return [document.text for document in seen]

    task = asyncio.create_task(root.work_out(read_all))
    while not seen:
        await asyncio.sleep(0)
    assert len(seen) < len(FILES)
    return task


async def test_an_edit_to_what_was_read_starts_the_work_anew(root):
    task = await begun(root, [])
    root.edit(FIRST, Buffer("file:///first", 1, "New\n"))
    assert await task == ["New\n", *["Old\n"] * 4]


async def test_steady_edits_do_not_put_the_answer_off_for_ever(root):
    task, version = await begun(root, seen := []), 0
    while not task.done() and version < 100:
        if seen:
            seen.clear()
            root.edit(FIRST, Buffer("file:///first", version := version + 1, f"{version}\n"))
        await asyncio.sleep(0)
    assert task.result()[0] == f"{version}\n"


async def test_cancelled_work_stops(root):
    task = await begun(root, seen := [])
    task.cancel()
    await asyncio.wait([task])
    assert task.cancelled() and len(seen) < len(FILES)
    assert root.view.document(FIRST).text == "Old\n"


async def test_parsed_text_is_kept_until_the_work_is_done(root, monkeypatch):
    monkeypatch.setattr(root_module, "_HELD_CHARACTERS", 0)
    task = await begun(root, seen := [])
    root.trim()
    assert root.view.document(FIRST) is seen[0]
    await task
    root.trim()
    assert root.view.document(FIRST) is not seen[0]


async def test_a_kept_item_of_the_inventory_follows_the_spelling_of_its_tab(root):
    inventory = Inventory(root)
    first = await inventory.items()
    assert all(old is new for old, new in zip(first, await inventory.items(), strict=True))
    root.edit(FIRST, Buffer("file:///first", 1, "Old\n"))
    assert (await inventory.items())[0]["uri"] == "file:///first"


async def test_two_requests_for_one_topic_may_overlap(root):
    def read_all(view):
        return [view.document(path).text for path in FILES]

    both = [root.followed(topic := Topic("context"), read_all) for _ in range(2)]
    assert await asyncio.gather(*both) == [["Old\n"] * 5] * 2
    root.edit(FIRST, Buffer("file:///first", 1, "New\n"))
    root.sync()
    assert root.answers.outdated == {topic}
