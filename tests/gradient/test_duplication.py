"""Repeated passages, and keeping them and the consumer counts up to date."""

import textwrap

import pytest

from support.gradient import AGENT, CLEAN, GUIDE, PASSAGE, PROMPT, REWORDED, SPEC, bundle_with, found
from support.random_edits import assert_incremental_equals_fresh
from support.workspaces import write_files

OTHER_GUIDE = "tidy/context/naming-guide.md"
LINES = PASSAGE.splitlines(keepends=True)


def with_copy(text, path=GUIDE):
    return {path: f"{CLEAN[path]}\n## Copy\n\n{text}"}


def test_copies_name_the_lowest_layer_and_link_to_each_other():
    sandbox = bundle_with(with_copy(PASSAGE) | with_copy(PASSAGE, AGENT))
    in_agent, in_guide = found(sandbox, "GR-13")
    assert (
        in_agent.message
        == f"3 lines here repeat {SPEC} from its line 5. That is the source of truth: its layer is lowest."
    )
    assert [related.path for related in in_agent.related] == [SPEC, GUIDE]
    assert [related.path for related in in_guide.related] == [SPEC, AGENT]
    assert {sandbox.flagged(related) for related in in_agent.related} == {PASSAGE.strip()}


@pytest.mark.parametrize(
    "copy",
    [
        REWORDED,
        PASSAGE.upper(),
        textwrap.fill(PASSAGE.replace("- ", ""), 50) + "\n",
        "".join(reversed(LINES)),
        f"{LINES[0]}- Mind the surrounding module's habits too.\n{LINES[1]}{LINES[2]}",
    ],
    ids=["reworded", "capitals", "rewrapped", "reordered", "interrupted"],
)
def test_light_changes_do_not_hide_a_copy(copy):
    assert [finding.path for finding in found(bundle_with(with_copy(copy)), "GR-13")] == [GUIDE]


@pytest.mark.parametrize(
    "shared",
    [
        "First shared sentence about naming things.\nSecond shared sentence about choosing words.\n",
        "| Long column name | Other column name | Third |\n|---|---|---|\n\n---\n\n***\n\n- Yes\n- No\n- Maybe\n",
        "@~/.claude/tidy/spec/naming-spec.md\n@~/.claude/tidy/spec/commits-spec.md\nRun /tidy:load-standards first.\n",
        "### When to use this guide\n\n### What comes after this guide\n\n### Where to find more help\n",
        "<!--\nWritten by the platform team here\nSynchronised from the handbook weekly\nAsk before changing anything\n-->\n",
        "Copyright 2026 The Tidy Authors\nLicensed under the Apache License 2.0\nAll rights reserved in every country\n",
        "```python\n" + "".join(f"from tidy.part{n} import first, second\n" for n in range(8)) + "```\n",
    ],
    ids=["two lines", "layout", "references", "headings", "comment", "notice", "imports in code"],
)
def test_boilerplate_is_no_duplication(shared):
    assert found(bundle_with(with_copy(shared) | with_copy(shared, OTHER_GUIDE)), "GR-13") == []


def test_frontmatter_is_no_duplication():
    head = "---\n" + "".join(f"key{number}: {line[2:]}" for number, line in enumerate(LINES)) + "---\n"
    assert found(bundle_with({GUIDE: head + CLEAN[GUIDE]}), "GR-13") == []


def test_repeated_example_and_text_without_spaces():
    code = "```python\n" + "".join(f"total{n} = price * rate{n} + fee\n" for n in range(6)) + "```\n"
    chinese = "函数的名称必须以动词开头。\n判断函数读起来像一个问题。\n转换函数只写出它的结果。\n"
    for shared in (code, chinese):
        assert len(found(bundle_with(with_copy(shared) | with_copy(shared, OTHER_GUIDE)), "GR-13")) == 1


def test_bundles_are_compared_only_with_themselves():
    second = {
        path.replace("tidy", "neat"): text.replace("tidy", "neat")
        for path, text in CLEAN.items()
        if path.startswith("tidy/")
    }
    assert found(bundle_with(second), "GR-13") == []


def test_whole_section_or_file_becomes_an_import():
    sandbox = bundle_with(with_copy(f"{PASSAGE}\n---\n\n## Next\n\nOwn text.\n") | {OTHER_GUIDE: CLEAN[SPEC]})
    sandbox.fix(unsafe=True, rule="GR-13")
    assert sandbox.texts()[GUIDE].endswith(f"## Copy\n\n@~/.claude/{SPEC}\n\n---\n\n## Next\n\nOwn text.\n")
    assert sandbox.texts()[OTHER_GUIDE] == f"# Naming\n\n@~/.claude/{SPEC}\n"
    assert sandbox.loud() == []


@pytest.mark.parametrize(
    "copy", [REWORDED, f"{PASSAGE}- Be brief.\n", PASSAGE.replace("starts", "never starts")]
)
def test_no_fix_that_would_lose_a_word(copy):
    assert [finding.fix for finding in found(bundle_with(with_copy(copy)), "GR-13")] == [None]


def test_no_fix_that_would_make_a_cycle():
    changes = with_copy(
        f"{PASSAGE}\n## More\n\n@~/.claude/tidy/spec/z-spec.md\n", "tidy/spec/commits-spec.md"
    )
    changes |= {SPEC: "# Naming\n", "tidy/spec/z-spec.md": f"# Z\n\n{PASSAGE}"}
    assert [finding.fix for finding in found(bundle_with(changes), "GR-13")] == [None]


def test_editing_the_source_updates_the_copy():
    sandbox = bundle_with(with_copy(PASSAGE))
    sandbox.write(SPEC, f"\n\n{CLEAN[SPEC]}")
    assert found(sandbox, "GR-13")[0].related[0].range.line == 6
    sandbox.write(SPEC, CLEAN[SPEC].replace(PASSAGE, ""))
    assert found(sandbox, "GR-13") == []
    sandbox.write(SPEC, CLEAN[SPEC])
    assert [finding.path for finding in found(sandbox, "GR-13")] == [GUIDE]


@pytest.mark.parametrize(
    "path", [OTHER_GUIDE, PROMPT, "agents/commit-writer.md", "tidy/spec/commits-spec.md"]
)
def test_typing_unrelated_prose_rechecks_no_other_file(path):
    sandbox = bundle_with(with_copy(PASSAGE))
    sandbox.workspace.take_rechecked()
    sandbox.write(path, f"{CLEAN[path]}\nBadgers dig at dusk.\n")
    assert sandbox.workspace.take_rechecked() == {path}


def test_passage_in_every_file_links_to_a_few():
    guides = {f"tidy/context/n{number:02}-guide.md": PASSAGE for number in range(30)}
    findings = found(bundle_with(guides), "GR-13")
    assert [finding.path for finding in findings] == sorted(guides)
    assert {(finding.related[0].path, len(finding.related)) for finding in findings} == {(SPEC, 4)}


@pytest.mark.parametrize("seed", range(3))
def test_incremental_equals_fresh(tmp_path, seed):
    write_files(tmp_path, CLEAN | with_copy(PASSAGE) | with_copy(REWORDED, AGENT))
    lines = [
        PASSAGE,
        REWORDED,
        "Run /tidy:load-standards now.",
        "@./tidy/spec/naming-spec.md",
        "@../spec/naming-spec.md",
    ]
    names = [
        f"{folder}/new.md" for folder in ("tidy/spec", "tidy/context", "tidy/prompts", "agents", "neat/spec")
    ]
    assert_incremental_equals_fresh(tmp_path, seed, extra_lines=lines * 2, extra_names=names)
