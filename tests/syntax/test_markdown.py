"""Our shortcuts and scanners, held to markdown-it-py and PyYAML themselves."""

from itertools import product

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from skill_lsp.model.source import from_text
from skill_lsp.model.text import LineIndex
from skill_lsp.syntax.data.yaml_text import load_yaml, parse_yaml
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.markdown.anchors import slug
from skill_lsp.syntax.markdown.commonmark import line_blocks
from skill_lsp.syntax.markdown.parser import parse_blocks, place_blocks
from skill_lsp.syntax.markdown.simple_shapes import simple_blocks

LEADS = ["", "", "", "", " ", "  ", "    ", "\t", "> ", "- ", "* ", "1. ", "2. ", "10) ", "  - ", "- - "]
RESTS = ["", "", "", "words", "**bold**", "`code`", "[ ] do", "# Title", "## Two ##", "#tag",
         "```", "```sh", "````", "~~~", "``` a`b", "---", "===",
         "***", "[a]: b.md", '"title"', "<step>", "3 words", "-", "| a | b |\n|---|---|", "| c \\| d |"]  # fmt: skip


def parsed(text):
    return Document(from_text(text))


@settings(max_examples=800)
@given(
    st.lists(st.tuples(st.sampled_from(LEADS), st.sampled_from(RESTS)), max_size=9),
    st.sampled_from(["", "\n"]),
)
def test_parsing_by_shapes_equals_parsing_the_whole(lines, ending):
    # markdown-it-py reads a list marker into a table's first cell or not by what came before.
    text = "\n".join(("" if "|---" in rest else lead) + rest for lead, rest in lines).rstrip(" \t>") + ending
    index = LineIndex(text)
    assert parse_blocks(text, index, 0) == place_blocks(text, index, [(0, line_blocks(text))])


SHAPES = ["", "x", "  x", "     x", "# x", "- x", "* x", "12. x", "1) x", "---", "***", "|x|x|", "|x|", "x|x", "||",
          "|x|x|\n|---|:-:|", "|x|\n| - |", "|x|\n|-|-|"]  # fmt: skip


def test_simple_shapes_are_read_as_the_library_reads_them():
    texts = ["\n".join(lines) + "\n" for length in (1, 2, 3, 4) for lines in product(SHAPES, repeat=length)]
    simple = {text: blocks for text in texts if (blocks := simple_blocks(text)) is not None}
    assert len(simple) > 500
    assert simple == {text: line_blocks(text) for text in simple}


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from(
            ["a", " ", "`", "``", "\\`", "[x](y.md)", "![i](<p q.png>)", '[t](z.md "T")', "\\[", "]", "(b)"]
        )
    )
)
def test_code_spans_and_links_equal_markdown_it(parts):
    text = "Text " + "".join(parts)
    parser = MarkdownIt("commonmark")
    parser.normalizeLink = lambda url: url
    tokens = parser.parse(text)[1].children
    document = parsed(text)
    assert [code.content.of(text).strip() for code in document.code_spans] == [
        token.content.strip() for token in tokens if token.type == "code_inline"
    ]
    assert [link.destination.of(text) for link in document.links] == [
        token.attrs.get("href") or token.attrs["src"]
        for token in tokens
        if token.type in ("link_open", "image")
    ]


@pytest.mark.parametrize(
    "text",
    [
        "name: ship\ndescription: Ships it, in C#.\n",
        'name: "ship: fast"\nversion: 1.10\nquiet: true',
        'tools: [Read, "Bash(ls, cat)"]\n',
        "paths:\n  - src/a.ts\n  - 2\nname: ship\n",
    ],
)
def test_ordinary_frontmatter_takes_the_shortcut(text, monkeypatch):
    loaded = load_yaml(text, 4)
    monkeypatch.setattr(yaml, "compose", lambda *_: pytest.fail("The loader ran"))
    assert parse_yaml(text, 4) == loaded


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from(
            ["a: ", "b-c: ", "word", " ", ":", "#", '"', "'", "\n", "1.10", "true", "null", "é", "[", "-"]
        )
    )
)
def test_the_frontmatter_shortcut_equals_the_loader(parts):
    text = "name: " + "".join(parts) + "\n"
    assert parse_yaml(text, 4) == load_yaml(text, 4)


@given(
    st.lists(st.sampled_from(["a", "1", '"b, c"', "d e ", "f: g", "- h", "", "i#j"]), min_size=1, max_size=3),
    st.sampled_from(["", "  "]),
)
def test_the_shortcut_for_lists_equals_the_loader(items, indent):
    for text in (
        f"tools: [{', '.join(items)}]\nx: y\n",
        "paths:\n" + "".join(f"{indent}- {item}\n" for item in items) + "x: y",
    ):
        assert parse_yaml(text, 4) == load_yaml(text, 4)


def test_one_bad_value_hides_no_other_key():
    frontmatter = parsed("---\nname: ship\nargument-hint: [a] [b]\ntools:\n  - Read\n---\n").frontmatter
    assert frontmatter.fields.plain() == {"name": "ship", "argument-hint": "[a] [b]", "tools": ["Read"]}
    assert [damage.key.text for damage in frontmatter.damaged] == ["argument-hint"]


@pytest.mark.parametrize(
    "text",
    [
        "```markdown\n# Plan\n```sh\nmake\n```\n@sample.md\n```\n\n@real.md\n",
        "```markdown\n# Plan\n\nOutput:\n```\n@sample.md\n```\n```\n\n@real.md\n",
        "```markdown\n## Layout\n```\n@sample.md\n```\n```\n\n@real.md\n",
        "<step>\n```sh\nmake\n\n@sample.md\n```\n</step>\n\n@real.md\n",
        "~~~\n```\n@sample.md\n~~~\n@real.md",
        "<!--\n@sample.md\n-->\n@real.md\n",
    ],
)
def test_samples_are_told_from_prose(text):
    assert [found.target for found in parsed(text).references if found.zone == "prose"] == ["real.md"]


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("6. Plan / RFC-driven DAG", "6-plan--rfc-driven-dag"),
        ("🚀 Quick start!", "-quick-start"),
        ("`snake_case` and _emphasis_", "snake_case-and-emphasis"),
        ("[Linked](x.md) Q&amp;A", "linked-qa"),
        ("Обзор 概要 हिन्दी", "обзор-概要-हिन्दी"),
    ],
)
def test_slugs_are_githubs(heading, expected):
    assert slug(heading) == expected


def test_repeated_headings_and_explicit_ids_are_anchors():
    assert list(parsed('# A\n\nA\n---\n\n<a id="b"></a>\n').anchors) == ["a", "a-1", "b"]
