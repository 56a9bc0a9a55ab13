"""The formats of files. A new one is a parser in `data/` and a row here."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from skill_lsp.model.paths import MARKDOWN_SUFFIXES, is_markdown
from skill_lsp.syntax.data.nodes import Data
from skill_lsp.syntax.data.yaml_text import parse_yaml


class DataFormat(NamedTuple):
    suffixes: tuple[str, ...]
    """Empty for a dialect that only its reader can tell, through `Document.data_as`."""
    parse: Callable[[str], Data]


def _json(*, comments: bool = False, trailing_commas: bool = False) -> Callable[[str], Data]:
    def parse(text: str) -> Data:
        from skill_lsp.syntax.data.json_text import parse_json

        return parse_json(text, comments=comments, trailing_commas=trailing_commas)

    return parse


def _toml(text: str) -> Data:
    from skill_lsp.syntax.data.toml_text import parse_toml

    return parse_toml(text)


# A parser is imported on its first use, so that a run pays for none that it does not need.
DATA_FORMATS = {
    "json": DataFormat((".json",), _json()),
    "json-with-comments": DataFormat((), _json(comments=True)),
    "jsonc": DataFormat((".jsonc",), _json(comments=True, trailing_commas=True)),
    "toml": DataFormat((".toml",), _toml),
    "yaml": DataFormat((".yaml", ".yml"), parse_yaml),
}


def format_of(path: str) -> str:
    """ "markdown", a key of `DATA_FORMATS`, or "text"."""
    if is_markdown(path):
        return "markdown"
    return next((name for name, each in DATA_FORMATS.items() if path.endswith(each.suffixes)), "text")


def indexed_suffixes() -> tuple[str, ...]:
    """A file with any other suffix is never an agent file."""
    data_suffixes = (suffix for each in DATA_FORMATS.values() for suffix in each.suffixes)
    return (*MARKDOWN_SUFFIXES, ".MD", ".Md", *data_suffixes)
