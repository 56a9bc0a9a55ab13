"""Valid data, which random pieces seldom make, and the features that must bear any half-typed text."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skill_lsp.engine.checking import CRASH_RULE
from skill_lsp.ide.completion import complete
from skill_lsp.ide.definition import find_definition
from skill_lsp.ide.hover import hover_at
from skill_lsp.syntax.data.json_text import parse_json
from skill_lsp.syntax.data.toml_text import parse_toml
from support.configuration import MANIFEST, MARKETPLACE, SETTINGS, checked
from support.renames import moved

TEXTS = st.text("ab /*#\"'\\\n,é=", max_size=6)


def values(keys, scalars):
    return st.dictionaries(
        keys,
        st.recursive(
            scalars,
            lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
            max_leaves=12,
        ),
        max_size=4,
    )


PLAIN = values(TEXTS, TEXTS | st.integers(-9, 9999) | st.booleans())


@given(PLAIN, st.sampled_from(["", ' // a "', " /* ], */"]))
def test_json_with_comments_gives_back_its_values_and_their_places(value, comment):
    text = json.dumps(value, indent=1).replace("\n", f"{comment}\n")
    root, fault = parse_json(text, comments=True)
    assert not fault and root.plain() == value
    assert all(json.loads(node.span.of(text)) == node.plain() for node in root.walk() if node.text)


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {as_toml(each)}" for key, each in value.items()) + "}"
    return f"[{', '.join(map(as_toml, value))}]" if isinstance(value, list) else json.dumps(value)


@given(st.dictionaries(TEXTS, PLAIN, max_size=3))
def test_toml_gives_back_its_values_and_their_places(tables):
    text = "".join(
        f"[{json.dumps(name)}] # a\n"
        + "".join(f"{json.dumps(key)} = {as_toml(each)}\n" for key, each in table.items())
        for name, table in tables.items()
    )
    root, fault = parse_toml(text)
    assert not fault and root.plain() == tables
    assert all(json.loads(node.span.of(text)) == node.plain() for node in root.walk() if node.text)


KEYS = """hooks PreToolUse BeforeTool stop matcher type command args timeout if permissions allow deny mcpServers mcp
    servers env url name plugins source version agents strict dependencies enabledPlugins channels server cwd agent"""
WORDS = [
    "",
    "command",
    "http",
    "Bash(",
    "Read(./a/**)",
    "mcp__a",
    "./a",
    "sh a/b.sh",
    "${A",
    "a@b",
    "..",
    "Agent(a)",
]
CONFIGURATIONS = values(st.sampled_from(KEYS.split()), st.sampled_from([*WORDS, 0, 5000, -1.5, True, None]))
PATHS = [
    SETTINGS, MANIFEST, MARKETPLACE, "hooks/hooks.json", ".mcp.json", ".gemini/settings.json", ".cursor/hooks.json",
    "opencode.json",
]  # fmt: skip


@pytest.mark.parametrize("path", PATHS)
@settings(max_examples=25)
@given(value=CONFIGURATIONS, data=st.data())
def test_any_value_in_any_place_and_any_cut_is_borne(path, value, data):
    whole = json.dumps(value)
    offset = data.draw(st.integers(0, len(whole)))
    for text in (whole, whole[:offset]):
        files = {MANIFEST: '{"name": "a"}', "a/b.sh": "", path: text}
        sandbox = checked(files)
        assert CRASH_RULE not in sandbox.rules()
        found = complete(sandbox.view, path, offset)
        assert not found or all(found.span.end + item.overwrites <= len(text) for item in found.items)
        hover_at(sandbox.view, path, offset, [])
        find_definition(sandbox.view, path, offset)
    json.loads(moved(files | {path: whole}, {"a": "c"})[path])
